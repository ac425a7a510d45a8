"""What a request asks for: its parameters, and the format of its reply."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

import mimeparse
import pyoxigraph as ox
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from tiad_rdf.rdf.turtle import SYNTAXES
from tiad_rdf.rdf.vocab import PREFIXES
from tiad_rdf.web.runs import ServedRun
from tiad_rdf.web.site import site_of

T = TypeVar("T")

PAGE_SIZE = 100


class Paged(NamedTuple, Generic[T]):
    items: Sequence[T]
    number: int
    last: int
    total: int


def run_of(request: Request) -> ServedRun:
    """Return the run that `?run=` names."""
    runs, key = site_of(request).runs, request.query_params.get("run", "")
    if key not in runs:
        raise HTTPException(404, f"The store has no run named {key!r}. It has: {', '.join(runs) or 'none'}.")
    return runs[key]


def run_or_first(request: Request) -> ServedRun:
    runs = site_of(request).runs
    if not runs:
        raise HTTPException(
            404, "There is nothing to review. Save a run with: tiad-rdf infer STORE ... --save"
        )
    return run_of(request) if request.query_params.get("run") else next(iter(runs.values()))


def confidence_in(request: Request, name: str, default: float) -> float:
    try:
        value = float(request.query_params.get(name) or default)
    except ValueError:
        value = math.nan
    if not 0 <= value <= 1:
        raise HTTPException(400, "The threshold must be a number from 0 to 1, such as 0.5.")
    return value


def number_in(request: Request, name: str, default: int) -> int:
    text = request.query_params.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else default


def paged(request: Request, items: Sequence[T], showing: int = 0) -> Paged[T]:
    """Return the part of a list that `?page=` asks for, or else the part that holds one place."""
    last = max(math.ceil(len(items) / PAGE_SIZE), 1)
    number = min(max(number_in(request, "page", showing // PAGE_SIZE + 1), 1), last)
    return Paged(items[(number - 1) * PAGE_SIZE : number * PAGE_SIZE], number, last, len(items))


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
_BY_NAME = {"html": HTML} | {name: SYNTAXES[f".{name}"].media_type for name in ("ttl", "jsonld", "nt", "rdf")}


def accepted(request: Request, offers: Mapping[str, str]) -> str:
    """Return the media type that a request likes best, or "" if it accepts none."""
    header = ",".join(request.headers.getlist("accept")).lower().strip() or "*/*"
    try:
        # Of equal choices, the library takes the last.
        return offers.get(mimeparse.best_match([*reversed(tuple(offers))], header), "")
    except ValueError:
        raise HTTPException(400, "The Accept header is not a list of media types.") from None


def representation(request: Request, *, html_first: bool = True) -> str:
    """Return the media type for a resource: HTML or a syntax of RDF. `?format=` overrides Accept."""
    name = request.query_params.get("format")
    if name is not None:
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
