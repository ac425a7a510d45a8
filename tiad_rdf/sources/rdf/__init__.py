"""Dictionaries as RDF."""
