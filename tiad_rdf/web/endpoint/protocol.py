"""/sparql, by the SPARQL 1.1 Protocol."""

from urllib.parse import parse_qs

import pyoxigraph as ox
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from tiad_rdf.rdf.iris import is_iri
from tiad_rdf.rdf.turtle import filled, parsed
from tiad_rdf.web import parameters
from tiad_rdf.web.endpoint.worker import QueryRequest
from tiad_rdf.web.limits import MAX_QUERY_BYTES, MAX_REQUEST_BYTES, MAX_UPLOAD_MB, MB
from tiad_rdf.web.site import Site, site_of

_TOO_LONG = f"A query may have at most {MAX_QUERY_BYTES >> 10} KB."
_READ_ONLY = "This endpoint is read-only. Change the store with tiad-rdf load, infer --save or remove."


async def sparql(request: Request) -> Response:
    site = site_of(request)
    try:
        fields = await _fields(request)
    except UnicodeError:
        raise HTTPException(400, "The request is not in UTF-8.") from None
    if "update" in fields:
        raise HTTPException(403, _READ_ONLY)
    if "query" not in fields and request.method != "POST" and "query" not in request.query_params:
        return _service_description(request, site)
    if len(fields.get("query", ())) != 1:
        raise HTTPException(400, "Give exactly one query.")
    (query,) = fields["query"]
    if len(query.encode()) > MAX_QUERY_BYTES:
        raise HTTPException(413, _TOO_LONG)
    default_graphs, named_graphs = fields.get("default-graph-uri", []), fields.get("named-graph-uri", [])
    if not all(map(is_iri, default_graphs + named_graphs)):
        raise HTTPException(400, "default-graph-uri and named-graph-uri must be absolute IRIs.")
    table_type = parameters.accepted(request, parameters.TABLES)
    graph_type = parameters.accepted(request, parameters.GRAPHS)
    job = QueryRequest(query, site.iris.base, default_graphs, named_graphs, table_type, graph_type)
    index = await site.index.awaited()
    answer = await request.app.state.pool.run(index, job, request.is_disconnected)
    return Response(answer.body, answer.status, media_type=answer.media_type)


async def read_upload(request: Request) -> bytes:
    return await read_body(request, MAX_UPLOAD_MB * MB, f"An upload may have at most {MAX_UPLOAD_MB} MB.")


async def read_body(request: Request, limit: int = MAX_REQUEST_BYTES, refusal: str = _TOO_LONG) -> bytes:
    body = bytearray()
    async for block in request.stream():
        body += block
        if len(body) > limit:
            raise HTTPException(413, refusal)
    return bytes(body)


def content_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


async def _fields(request: Request) -> dict[str, list[str]]:
    """Return the request's parameters, decoded once. Empty ones, as HTML forms send them, are left out."""
    encoded, direct = request.scope["query_string"], []
    if request.method == "POST":
        match content_type(request):
            case "application/x-www-form-urlencoded":
                encoded += b"&" + await read_body(request)
            case "application/sparql-query":
                direct = [(await read_body(request)).decode("utf-8-sig")]
            case "application/sparql-update":
                raise HTTPException(403, _READ_ONLY)
            case _:
                raise HTTPException(
                    415, "Post application/sparql-query or application/x-www-form-urlencoded."
                )
    fields = parse_qs(encoded.decode(), errors="strict")
    return {**fields, "query": fields.get("query", []) + direct} if direct else fields


def _service_description(request: Request, site: Site) -> Response:
    media_type = parameters.representation(request, html_first=False)
    if media_type == parameters.HTML:
        return RedirectResponse("query", 303)
    return parameters.rdf_response(service_statements(site.iris.base), media_type)


def service_statements(base: str) -> list[ox.Quad]:
    return list(parsed([filled("service.ttl", base=base)]))
