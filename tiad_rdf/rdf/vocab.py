"""The namespaces that we read and write."""

DCAT = "http://www.w3.org/ns/dcat#"
DCT = "http://purl.org/dc/terms/"
LEXINFO = "http://www.lexinfo.net/ontology/2.0/lexinfo#"
LEXINFO3 = "http://www.lexinfo.net/ontology/3.0/lexinfo#"
LIME = "http://www.w3.org/ns/lemon/lime#"
ONTOLEX = "http://www.w3.org/ns/lemon/ontolex#"
OWL = "http://www.w3.org/2002/07/owl#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
TIAD = "urn:tiad-rdf:vocab:"
"""Our own terms, defined in ontology/tiad.ttl. It is a URN because we own no domain."""
VARTRANS = "http://www.w3.org/ns/lemon/vartrans#"
VOID = "http://rdfs.org/ns/void#"
WN = "https://globalwordnet.github.io/schemas/wn#"
XSD = "http://www.w3.org/2001/XMLSchema#"

ILI = "http://ili.globalwordnet.org/ili/"
"""The interlingual index, as the Global WordNet Association's RDF format spells it."""

PREFIXES = {
    "dcat": DCAT,
    "dct": DCT,
    "foaf": "http://xmlns.com/foaf/0.1/",
    "lexinfo": LEXINFO,
    "lexinfo3": LEXINFO3,
    "lime": LIME,
    "ontolex": ONTOLEX,
    "owl": OWL,
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": RDF,
    "rdfs": RDFS,
    "skos": SKOS,
    "tiad": TIAD,
    "vartrans": VARTRANS,
    "void": VOID,
    "wn": WN,
    "xsd": XSD,
}
"""Used in the Turtle that we write, and declared for users' queries."""


def prefixed(iri: str) -> str:
    """Return an IRI as a name such as `tiad:rank`, or "" if it is in none of the namespaces."""
    for prefix, namespace in PREFIXES.items():
        if iri.startswith(namespace):
            return f"{prefix}:{iri.removeprefix(namespace)}"
    return ""


def expanded(names: str) -> frozenset[str]:
    """Return the IRIs of some prefixed names, which are separated by blanks."""
    parts = (name.partition(":") for name in names.split())
    return frozenset(PREFIXES[prefix] + local for prefix, _, local in parts)
