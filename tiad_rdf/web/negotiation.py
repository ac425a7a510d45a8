"""Choosing a reply's format, and writing RDF in it."""

from collections.abc import Iterable, Mapping

import mimeparse
import pyoxigraph as ox
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from tiad_rdf.rdf.vocab import PREFIXES

HTML = "text/html"

# Each table maps what a client may ask for to what it gets. Of equal choices, the first wins.
TABLES = {
    "application/sparql-results+json": "application/sparql-results+json",
    "application/sparql-results+xml": "application/sparql-results+xml",
    "text/csv": "text/csv",
    "text/tab-separated-values": "text/tab-separated-values",
    "application/json": "application/sparql-results+json",
    "application/xml": "application/sparql-results+xml",
}
GRAPHS = {
    "text/turtle": "text/turtle",
    "application/ld+json": "application/ld+json",
    "application/n-triples": "application/n-triples",
    "application/rdf+xml": "application/rdf+xml",
    "application/json": "application/ld+json",
    "application/xml": "application/rdf+xml",
    "application/x-turtle": "text/turtle",
    "text/n3": "text/turtle",
}
_BY_NAME = {
    "html": HTML,
    "ttl": "text/turtle",
    "jsonld": "application/ld+json",
    "nt": "application/n-triples",
    "rdf": "application/rdf+xml",
}


def accepted(request: Request, offers: Mapping[str, str]) -> str:
    """Return the media type that a request likes best, or "" if it accepts none."""
    header = ",".join(request.headers.getlist("accept")).lower().strip() or "*/*"
    try:
        return offers.get(mimeparse.best_match(list(offers)[::-1], header), "")
    except ValueError:
        raise HTTPException(400, "The Accept header is not a list of media types.") from None


def representation(request: Request, *, html_first: bool = True) -> str:
    """Return the media type for a resource: HTML or a syntax of RDF. `?format=` overrides Accept."""
    if (name := request.query_params.get("format")) is not None:
        if name not in _BY_NAME:
            raise HTTPException(400, f"The format must be one of {', '.join(_BY_NAME)}.")
        return _BY_NAME[name]
    media_type = accepted(request, {HTML: HTML, **GRAPHS} if html_first else {**GRAPHS, HTML: HTML})
    if not media_type:
        raise HTTPException(406, f"This resource comes as {', '.join(_BY_NAME.values())}.")
    return media_type


def rdf_response(statements: Iterable[ox.Quad], media_type: str) -> Response:
    body = ox.serialize(statements, format=ox.RdfFormat.from_media_type(media_type), prefixes=PREFIXES)
    return Response(body, media_type=media_type)
