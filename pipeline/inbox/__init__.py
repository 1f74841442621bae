"""Work items: one row in the inbox for each document."""
