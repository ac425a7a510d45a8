"""A store as an RDF graph: its statements, Oxigraph's index of them, and queries."""
