"""The screen on which a person checks a reading."""
