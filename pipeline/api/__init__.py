"""Extractions, schemas and tasks over HTTP."""
