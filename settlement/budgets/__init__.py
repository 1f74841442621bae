"""What was planned to be spent, and which bills it was spent on."""
