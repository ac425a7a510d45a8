"""The process that answers queries. Oxigraph cannot cancel a query, but a process can be killed.

It reads one `QueryRequest` a line, as JSON. Its reply is a line `[status, media type, length]` and the body.
"""

import faulthandler
import io
import json
import os
import re
import signal
import sys
from typing import TYPE_CHECKING, NamedTuple

import pyoxigraph as ox

from tiad_rdf.errors import TiadError
from tiad_rdf.rdf.sparql import check_query, skeleton
from tiad_rdf.rdf.vocab import PREFIXES
from tiad_rdf.web.limits import MB

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


_PLACE = re.compile(r"error at (\d+):(\d+)")
# Among the expected tokens, the parser's own findings are the only ones that read as sentences.
_FINDING = re.compile(r"(?:expected|one of|,)\s([A-Z][A-Za-z]*(?:\s[\w*()/-]+){2,})(?=,|$)")
_PREFIXED = re.compile(r"(?<![\w.:?$-])([^\W\d_][\w.-]*|):")
_DECLARED = re.compile(r"\bPREFIX\s+([\w.-]*):", re.IGNORECASE)
_EXCERPT = 30


def place_of(error: SyntaxError) -> tuple[int, int]:
    """Return the line and column where the parser gave up, or zeros."""
    found = _PLACE.search(str(error))
    return (int(found[1]), int(found[2])) if found else (0, 0)


def explained(query: str, error: SyntaxError) -> str:
    line, column = place_of(error)
    if not line:
        return str(error)
    lines = query.split("\n")
    text = lines[line - 1] if line <= len(lines) else ""
    before, after = text[: column - 1], text[column - 1 :]
    findings = [" ".join(finding.split()) for finding in _FINDING.findall(str(error))]
    bare = skeleton(query)
    known = {"_", *PREFIXES, *_DECLARED.findall(bare)}
    unknown = [name for name in _PREFIXED.findall(bare) if name not in known]
    if unknown:
        cause = (
            f"The prefix {unknown[0]}: is not declared. Add a line PREFIX {unknown[0]}: <its namespace>, "
            f"or use one of {', '.join(PREFIXES)}"
        )
    elif findings:
        cause = findings[0]
    elif not (after + "".join(lines[line:])).strip():
        cause = "The query ends before it is complete, or its last part is not SPARQL"
    else:
        near = " ".join(f"{before[-_EXCERPT:]}{after[:_EXCERPT]}".split())
        cause = f"This is not SPARQL, at or just before “{near}”"
    return f"error at {line}:{column}. {cause}."


_SERVICE = re.compile("(?<=se)r(?=vice)", re.IGNORECASE | re.ASCII)
_GRACE_SECONDS = 5


class QueryRequest(NamedTuple):
    query: str
    base_iri: str
    default_graphs: list[str]
    named_graphs: list[str]
    table_type: str
    """The media type for the result of SELECT or ASK, or "" if the client accepts none."""
    graph_type: str
    """The same for CONSTRUCT or DESCRIBE."""


class QueryReply(NamedTuple):
    status: int
    media_type: str
    body: bytes


def refusal(status: int, message: str) -> QueryReply:
    return QueryReply(status, "text/plain", f"{message}\n".encode())


class _Capped(io.BytesIO):
    def __init__(self, megabytes: int) -> None:
        super().__init__()
        self._megabytes = megabytes

    def write(self, buffer: "ReadableBuffer", /) -> int:
        written = super().write(buffer)
        if self.tell() > self._megabytes * MB:
            raise TiadError(
                f"The result is over the limit of {self._megabytes:,} MB. Ask for less, with LIMIT."
            )
        return written


def check_no_service(query: str, base_iri: str) -> None:
    """Raise SyntaxError if a query has a SERVICE pattern, which would make Oxigraph call another server.

    Another parser could read the query differently, so Oxigraph's own decides. One letter of every "service"
    is changed. In a string, IRI, name or comment that does no harm, but the keyword no longer parses.
    """
    if not _SERVICE.search(query):
        return
    # A new spelling, or else an undeclared prefix could turn into a declared one.
    lowered = query.lower()
    letter = next((letter for letter in "qxzjkw" if f"se{letter}vice" not in lowered), None)
    if letter is None:
        raise SyntaxError("SERVICE is not allowed here, and this query may hold it")
    changed = _SERVICE.sub(lambda found: letter.upper() if found.group() == "R" else letter, query)
    try:
        ox.Store().query(changed, base_iri=base_iri, prefixes=PREFIXES)
    except SyntaxError:
        # The keyword is the cause only if the parser gets further with it than without it.
        if _parsed_up_to(query, base_iri) == _parsed_up_to(changed, base_iri):
            raise
        raise SyntaxError("SERVICE is not allowed here, since it would call another server.") from None


def _parsed_up_to(query: str, base_iri: str) -> tuple[int, int]:
    """Return how far a query parses, without running it: no query can end in a line that is a NUL."""
    try:
        ox.Store().query(f"{query}\n\0", base_iri=base_iri, prefixes=PREFIXES)
    except SyntaxError as error:
        return place_of(error)
    raise AssertionError("Oxigraph parsed a query that ends in a NUL.")


def answer(engine: ox.Store, job: QueryRequest, result_mb: int) -> QueryReply:
    """Return a query's whole result, or else none of it."""
    body = _Capped(result_mb)
    # A dataset in the request replaces the query's own (SPARQL 1.1 Protocol, 2.1.4).
    has_dataset = job.default_graphs or job.named_graphs
    try:
        check_query(job.query)
        check_no_service(job.query, job.base_iri)
        result = engine.query(
            job.query,
            base_iri=job.base_iri,
            prefixes=PREFIXES,
            default_graph=[*map(ox.NamedNode, job.default_graphs)] if has_dataset else None,
            named_graphs=[*map(ox.NamedNode, job.named_graphs)] if has_dataset else None,
        )
        media_type = job.graph_type if isinstance(result, ox.QueryTriples) else job.table_type
        if not media_type:
            return refusal(406, "This form of query has no result in a format that the Accept header allows.")
        if isinstance(result, ox.QueryTriples):
            result.serialize(body, ox.RdfFormat.from_media_type(media_type))
        else:
            result.serialize(body, ox.QueryResultsFormat.from_media_type(media_type))
    except TiadError as error:
        return refusal(422, str(error))
    except SyntaxError as error:
        return refusal(400, f"The query cannot be run: {explained(job.query, error)}")
    except (ValueError, RuntimeError) as error:
        return refusal(400, f"The query cannot be run: {error}")
    except OSError as error:
        return refusal(500, f"The result cannot be read or written: {error.strerror or error}")
    return QueryReply(200, media_type, body.getvalue())


def main(graph: str, seconds: str, result_mb: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        os.nice(5)  # Pages stay quick beside a heavy query.
    engine = ox.Store.read_only(graph)
    for line in sys.stdin.buffer:
        # Should the server die first, this ends a runaway query. It needs no interpreter lock.
        faulthandler.dump_traceback_later(float(seconds) + _GRACE_SECONDS, exit=True)
        status, media_type, body = answer(engine, QueryRequest(*json.loads(line)), int(result_mb))
        faulthandler.cancel_dump_traceback_later()
        sys.stdout.buffer.writelines([json.dumps([status, media_type, len(body)]).encode(), b"\n", body])
        sys.stdout.buffer.flush()
        del body


if __name__ == "__main__":
    main(*sys.argv[1:])
