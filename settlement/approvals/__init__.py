"""What lets a bill be paid, and what stops it."""
