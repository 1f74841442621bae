"""Events that commit with the change they report, and their delivery to subscribers."""
