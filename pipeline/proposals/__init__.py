"""What the machine proposed, and what was decided about it."""
