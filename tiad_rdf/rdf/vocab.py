"""The namespaces that we read and write."""

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
DCT = "http://purl.org/dc/terms/"
DCAT = "http://www.w3.org/ns/dcat#"
FOAF = "http://xmlns.com/foaf/0.1/"
PROV = "http://www.w3.org/ns/prov#"
VOID = "http://rdfs.org/ns/void#"
ONTOLEX = "http://www.w3.org/ns/lemon/ontolex#"
VARTRANS = "http://www.w3.org/ns/lemon/vartrans#"
LIME = "http://www.w3.org/ns/lemon/lime#"
LEXINFO = "http://www.lexinfo.net/ontology/2.0/lexinfo#"
LEXINFO3 = "http://www.lexinfo.net/ontology/3.0/lexinfo#"
TIAD = "urn:tiad-rdf:vocab:"
"""Our own terms, defined in ontology/tiad.ttl. It is a URN because we own no domain."""

PREFIXES = {
    "dcat": DCAT,
    "dct": DCT,
    "foaf": FOAF,
    "lexinfo": LEXINFO,
    "lexinfo3": LEXINFO3,
    "lime": LIME,
    "ontolex": ONTOLEX,
    "owl": OWL,
    "prov": PROV,
    "rdf": RDF,
    "rdfs": RDFS,
    "tiad": TIAD,
    "vartrans": VARTRANS,
    "void": VOID,
    "xsd": XSD,
}
"""Used in the Turtle that we write, and declared for users' queries."""
