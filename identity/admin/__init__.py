from identity.admin import aliases, parties, products, reference

__all__ = ["aliases", "parties", "products", "reference"]
