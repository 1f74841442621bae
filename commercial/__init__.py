"""The layer for orders, quotes and goods receipts. It holds no code yet."""
