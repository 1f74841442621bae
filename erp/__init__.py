"""The layer for accounting-system connectors. It holds no code yet."""
