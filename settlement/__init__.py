"""What is owed: bills, their revisions and their lines."""
