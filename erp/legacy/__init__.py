"""Migration from an older system."""
