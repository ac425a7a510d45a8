"""Replacing named graphs in a user's triple store, by the Graph Store Protocol or SPARQL Update."""

import logging
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlencode, urlsplit

from tiad_rdf.errors import TiadError
from tiad_rdf.files.cache import short_hash
from tiad_rdf.files.remote import Remote
from tiad_rdf.model.run import Run
from tiad_rdf.publishing.edition import Edition, StatementCount
from tiad_rdf.publishing.lasting import EarlierRun
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.client import Client
from tiad_rdf.rdf.iris import is_iri
from tiad_rdf.rdf.turtle import parsed
from tiad_rdf.rdf.vocab import ONTOLEX, PREFIXES, TIAD, VOID
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.wording import counted

_log = logging.getLogger(__name__)

_STATEMENTS_AN_UPDATE = 1000
"""Virtuoso refuses an update that compiles to over 10,000 lines of SQL."""
# Where a server takes data, with the paths of its query service and of its update service.
_SERVICES = {
    r"/(store|update|data)": ("/query", "/update"),  # Oxigraph and Fuseki
    r"/sparql-graph-crud(-auth)?": (r"/sparql\1", r"/sparql\1"),  # Virtuoso
    r"/(statements|rdf-graphs/service)": ("", "/statements"),  # RDF4J and GraphDB
}
_ACCENTED = re.compile(rf'^\S+ <{ONTOLEX}writtenRep> "[ -~]*+[^ -~\n].*\n'.encode(), re.MULTILINE)
_WORDS_CHECKED = 24
_OF_A_RUN = ("source", "target", "name", "activity")
_RUN_PATTERN = (
    f"?run a <{TIAD}Run> ; <{TIAD}sourceLanguage> ?source ; <{TIAD}targetLanguage> ?target ; "
    f"<{TIAD}name> ?name ; <{PREFIXES['prov']}wasGeneratedBy> ?activity"
)


class TripleStore:
    """The services of one server. Every request may be repeated, as `Remote` needs."""

    def __init__(
        self,
        graph_store: str | None,
        update: str | None,
        endpoint: str | None,
        graph: str | None,
        timeout: float,
    ) -> None:
        if graph is not None and not is_iri(graph):
            raise TiadError(
                f"The graph's name {graph!r} is not an IRI. Give one such as https://example.org/en-fr."
            )
        self._graph = graph
        query, usual_update = _services(update or graph_store or "")
        urls = [url for url in (graph_store, update, endpoint or query) if url]
        self._graph_store = Remote(graph_store, timeout, beside=urls) if graph_store else None
        self._update = Remote(update or usual_update, timeout, beside=urls)
        self._is_update_guessed = not update
        if self._graph_store and re.search(r"[?&](graph|default)\b", self._graph_store.url):
            raise self._graph_store.error(
                "give the service's address alone, and name the graph with --graph."
            )
        self._endpoint: Remote | None = Remote(endpoint or query, timeout, beside=urls)
        self._is_endpoint_guessed = not endpoint

    def held_runs(self, base: str, *, replace: bool) -> dict[str, EarlierRun]:
        """Return the runs under a base that earlier uploads left where this one may go, by their keys.

        This is the first request, so it also finds out whether there is a query service.
        """
        assert self._endpoint
        graph = f"<{self._graph}>" if self._graph else "?graph"
        query = f"SELECT * WHERE {{ GRAPH {graph} {{ {_RUN_PATTERN} }} }}"
        try:
            rows = Client(self._endpoint).select(query).rows
        except TiadError as error:
            if not self._is_endpoint_guessed:
                raise
            if not replace:
                raise TiadError(
                    f"{error}\nThat address was taken for the query service, which checks the upload. "
                    "If it is elsewhere, give --endpoint. If there is none, --replace uploads unchecked."
                ) from error
            _log.warning("No query service was found, so the upload is not checked. Give it with --endpoint.")
            self._endpoint = None
            return {}
        held = {}
        for row in rows:
            source, target, name, activity = (ntriples.value(row.get(column, "")) for column in _OF_A_RUN)
            is_in_its_place = self._graph or row.get("graph") == row.get("run")
            if is_in_its_place and activity.startswith(f"{base}run/"):
                held[f"{source}-{target}/{name}"] = EarlierRun.of_activity(activity, base)
        return held

    def plan(self, edition: Edition, *, replace: bool) -> dict[str, list[Run]]:
        """Return the runs for each graph, having checked that it holds at most earlier uploads of them."""
        graphs: dict[str, list[Run]] = {}
        for run in edition.runs:
            graphs.setdefault(self._graph or edition.iri_of(run), []).append(run)
        if self._endpoint and not replace:
            for graph, runs in graphs.items():
                self._check_ours(graph, [edition.iri_of(run) for run in runs])
        return graphs

    def upload(self, graph: str, turtle: Sequence[str]) -> int:
        """Make a graph hold just some pieces of Turtle, and return its number of statements."""
        # The graph keeps its old content until the new is there in full.
        staging = f"urn:tiad-rdf:staging:{short_hash(graph)}"
        try:
            self._drop(staging)
        except TiadError:
            if not self._is_update_guessed:
                raise
            _log.info(
                "The server takes no SPARQL Update, so <%s> is incomplete until the upload ends.", graph
            )
            return self._fill(graph, graph, turtle)
        try:
            size = self._fill(staging, graph, turtle)
            # A MOVE that is sent twice would find its source gone, and Virtuoso would then empty the graph.
            with progress.step("Replacing the graph"):
                self._run(f"COPY <{staging}> TO <{graph}>".encode())
            self._check_size(graph, size)
        except BaseException:
            with suppress(TiadError):
                self._drop(staging)
            raise
        self._drop(staging)
        return size

    def _fill(self, graph: str, name: str, turtle: Sequence[str]) -> int:
        """Send a graph, first of all with its own size, by which a later upload notices additions."""
        sent, accented = StatementCount(), list[bytes]()
        for block in sent.blocks(turtle):
            accented += _ACCENTED.findall(block)
        size = len(sent) + 1
        blocks = ntriples.blocks_of(parsed([f"<{name}> void:triples {size} .", *turtle]))
        with progress.step("Uploading", size) as advance:
            for number, block in enumerate(blocks):
                self._send(graph, block, is_first=number == 0)
                advance(block.count(b"\n"))
        self._check_size(graph, size)
        self._check_words(graph, accented)
        return size

    def _send(self, graph: str, block: bytes, *, is_first: bool) -> None:
        """Send one part of a graph. A whole dictionary is past the size of request that servers take."""
        if self._graph_store:
            # N-Triples is also Turtle, the one syntax that the protocol's servers all read.
            headers, name = {"Content-Type": "text/turtle; charset=utf-8"}, urlencode({"graph": graph})
            self._graph_store.send("PUT" if is_first else "POST", block, headers, name)
            return
        lines = block.splitlines(keepends=True)
        for start in range(0, len(lines), _STATEMENTS_AN_UPDATE):
            statements = b"".join(lines[start : start + _STATEMENTS_AN_UPDATE])
            self._run(b"INSERT DATA { GRAPH <%b> {\n%b} }" % (graph.encode(), statements))

    def _drop(self, graph: str) -> None:
        self._run(f"DROP SILENT GRAPH <{graph}>".encode())

    def _run(self, update: bytes) -> None:
        # Without the charset, Blazegraph reads ISO-8859-1.
        headers = {"Content-Type": "application/sparql-update; charset=utf-8"}
        try:
            self._update.send("POST", update, headers)
        except TiadError as error:
            if "SR325" not in str(error):
                raise
            # A whole dictionary is past Virtuoso's limit on a transaction, so it is told to commit each row.
            self._update.send("POST", b"DEFINE sql:log-enable 3 " + update, headers)

    def _check_ours(self, graph: str, run_iris: Sequence[str]) -> None:
        """Refuse a graph that holds another run, or more statements than its last upload sent."""
        size = self._count(graph)
        if not size:
            return
        held = self._select(f"SELECT ?run WHERE {{ GRAPH <{graph}> {{ ?run a <{TIAD}Run> }} }} LIMIT 1000")
        sent = self._select(f"SELECT ?size WHERE {{ GRAPH <{graph}> {{ <{graph}> <{VOID}triples> ?size }} }}")
        others = sorted(set(held).difference(run_iris))
        accounted_for = max(map(int, filter(str.isdecimal, sent)), default=0) if held else 0
        if others or size > accounted_for:
            strays = f"{counted(size - accounted_for, 'statement')} that no upload accounts for"
            content = f"another run, <{others[0]}>" if others else strays
            raise TiadError(
                f"The graph <{graph}> holds {content}, and an upload replaces all that it holds. "
                "Choose another --graph, or give --replace."
            )

    def _check_size(self, graph: str, sent: int) -> None:
        if not self._endpoint:
            return
        held = self._count(graph)
        if held != sent:
            raise self._endpoint.error(
                f"{sent:,} statements were sent, but the server shows {held:,}. "
                "Check that the addresses belong to one store, and that the account may write to it."
            )

    def _check_words(self, graph: str, lines: list[bytes]) -> None:
        """Read back a spread of the forms that are not ASCII. A wrong charset leaves every count right."""
        if not (self._endpoint and lines):
            return
        # Those with the highest bytes have the characters that a server is likeliest to lose.
        stride = math.ceil(len(lines) / _WORDS_CHECKED)
        sample = [*lines[::stride], max(lines, key=max)]
        sent = {(form, ntriples.value(text)) for form, _, text in ntriples.statements(b"".join(sample))}
        forms = " ".join(sorted({form for form, _ in sent}))
        pattern = f"VALUES ?form {{ {forms} }} GRAPH <{graph}> {{ ?form <{ONTOLEX}writtenRep> ?text }}"
        rows = Client(self._endpoint).select(f"SELECT ?form ?text WHERE {{ {pattern} }}").rows
        held = {(row.get("form"), ntriples.value(row.get("text", ""))) for row in rows}
        for form, text in sorted(sent - held):
            shown = next((f"has it as {other!r}" for node, other in held if node == form), "lacks it")
            raise self._endpoint.error(
                f"the word {text!r} was sent, but the server {shown}. Set it to read requests as UTF-8."
            )

    def _count(self, graph: str) -> int:
        assert self._endpoint
        found = self._select(f"SELECT (COUNT(*) AS ?n) WHERE {{ GRAPH <{graph}> {{ ?s ?p ?o }} }}")
        if not all(map(str.isdecimal, found)):
            raise self._endpoint.error("its answer to a count is not a number. Check the URL.")
        return sum(map(int, found))

    def _select(self, query: str) -> list[str]:
        """Return the values of a query's one column."""
        assert self._endpoint
        rows = Client(self._endpoint).select(query).rows
        return [ntriples.value(term) for row in rows for term in row.values()]


def _services(url: str) -> Sequence[str]:
    """Return where the known servers take queries and updates, given where they take data."""
    parts = urlsplit(url.strip())
    for ending, paths in _SERVICES.items():
        if re.search(f"{ending}/?$", parts.path):
            return [parts._replace(path=re.sub(f"{ending}/?$", path, parts.path)).geturl() for path in paths]
    return url, url
