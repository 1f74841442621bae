"""Organizations, their members, and the database rules that keep one's rows from another."""
