"""Dictionaries behind a SPARQL endpoint."""
