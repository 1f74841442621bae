"""Settling which party a document names."""
