"""Dates, numbers, currencies, names and identifiers, recognised in plain text by their form alone."""
