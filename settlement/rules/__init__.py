"""Pure rules: no database, clock or network."""
