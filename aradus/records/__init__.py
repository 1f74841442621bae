"""The shared identity of business records, and their history."""
