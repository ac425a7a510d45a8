"""The namespaces that we read and write."""

PREFIXES: dict[str, str] = {}
"""Used in the Turtle that we write, and declared for users' queries."""

DCAT = PREFIXES["dcat"] = "http://www.w3.org/ns/dcat#"
DCT = PREFIXES["dct"] = "http://purl.org/dc/terms/"
PREFIXES["foaf"] = "http://xmlns.com/foaf/0.1/"
LEXINFO = PREFIXES["lexinfo"] = "http://www.lexinfo.net/ontology/2.0/lexinfo#"
LEXINFO3 = PREFIXES["lexinfo3"] = "http://www.lexinfo.net/ontology/3.0/lexinfo#"
LIME = PREFIXES["lime"] = "http://www.w3.org/ns/lemon/lime#"
ONTOLEX = PREFIXES["ontolex"] = "http://www.w3.org/ns/lemon/ontolex#"
OWL = PREFIXES["owl"] = "http://www.w3.org/2002/07/owl#"
PREFIXES["prov"] = "http://www.w3.org/ns/prov#"
RDF = PREFIXES["rdf"] = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = PREFIXES["rdfs"] = "http://www.w3.org/2000/01/rdf-schema#"
TIAD = PREFIXES["tiad"] = "urn:tiad-rdf:vocab:"
"""Our own terms, defined in ontology/tiad.ttl. It is a URN because we own no domain."""
VARTRANS = PREFIXES["vartrans"] = "http://www.w3.org/ns/lemon/vartrans#"
VOID = PREFIXES["void"] = "http://rdfs.org/ns/void#"
XSD = PREFIXES["xsd"] = "http://www.w3.org/2001/XMLSchema#"


def prefixed(iri: str) -> str:
    """Return an IRI as a name such as `tiad:rank`, or "" if it is in none of the namespaces."""
    return next((f"{name}:{iri[len(own) :]}" for name, own in PREFIXES.items() if iri.startswith(own)), "")
