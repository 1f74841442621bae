"""Versioned settings that say what may be automated, from the whole organization down to a field."""
