"""Settling which parties and products a document names, and learning from the answers."""
