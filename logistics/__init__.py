"""Goods on their way: shipments, freight and tracking."""
