"""Dictionaries in Apertium's own formats."""
