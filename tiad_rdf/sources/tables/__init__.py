"""Dictionaries as tables."""
