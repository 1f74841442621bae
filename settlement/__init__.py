"""What is owed: bills and their versions, notes, payments, approvals and controls."""
