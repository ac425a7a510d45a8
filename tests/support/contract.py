"""The namespaces and folders that users rely on, spelt apart from the package so that a change shows."""

from pathlib import Path

QUERIES, ONTOLOGY = (Path(__file__).parents[2] / name for name in ("queries", "ontology"))
PREFIXES = {
    "dcat": "http://www.w3.org/ns/dcat#",
    "dct": "http://purl.org/dc/terms/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "lexinfo": "http://www.lexinfo.net/ontology/2.0/lexinfo#",
    "lexinfo3": "http://www.lexinfo.net/ontology/3.0/lexinfo#",
    "lime": "http://www.w3.org/ns/lemon/lime#",
    "ontolex": "http://www.w3.org/ns/lemon/ontolex#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "tiad": "urn:tiad-rdf:vocab:",
    "vartrans": "http://www.w3.org/ns/lemon/vartrans#",
    "void": "http://rdfs.org/ns/void#",
    "wn": "https://globalwordnet.github.io/schemas/wn#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
DCAT, LIME, OWL, TIAD = (PREFIXES[name] for name in ("dcat", "lime", "owl", "tiad"))
VARTRANS, VOID, XSD = (PREFIXES[name] for name in ("vartrans", "void", "xsd"))
