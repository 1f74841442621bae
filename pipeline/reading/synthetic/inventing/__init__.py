"""Invents content from a seed."""
