"""Bills under /v1."""
