"""Settings, the `aradus` command, and what every app stands on."""
