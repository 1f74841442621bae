"""The layer for shipments, freight and tracking. It holds no code yet."""
