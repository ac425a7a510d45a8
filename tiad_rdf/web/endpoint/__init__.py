"""The SPARQL endpoint, and IRIs that resolve."""
