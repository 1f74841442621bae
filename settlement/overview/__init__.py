"""What bills add to search, the home page and mailed notices."""
