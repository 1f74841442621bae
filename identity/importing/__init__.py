"""The import kinds `parties`, `products` and `aliases`."""
