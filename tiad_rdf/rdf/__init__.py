"""Namespaces, IRIs, N-Triples, SPARQL, licences and the OntoLex that we write."""
