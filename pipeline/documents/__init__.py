"""Documents, their types and their families of versions."""
