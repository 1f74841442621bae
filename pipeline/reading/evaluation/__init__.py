"""Scores the reader on labelled cases, and compares one run with another."""
