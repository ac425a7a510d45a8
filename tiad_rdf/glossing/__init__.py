"""Giving a dictionary back to its author, with glosses in one more language."""
