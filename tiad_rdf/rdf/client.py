"""SELECT queries to a remote endpoint, whose replies are whole or refused."""

import io
from collections.abc import Sequence
from email.message import Message
from typing import Any, NamedTuple, cast
from urllib.parse import urlencode
from urllib.response import addinfourl

from SPARQLWrapper import JSON, QueryResult, SPARQLWrapper

from tiad_rdf.errors import TiadError
from tiad_rdf.files.remote import Remote, Reply
from tiad_rdf.rdf.ntriples import literal

Solution = dict[str, str]
"""One row of a result: each bound variable's value, written as N-Triples writes it."""

_RESULTS = "application/sparql-results+json"
_HEADERS = {"Content-Type": "application/x-www-form-urlencoded", "Accept": f"{_RESULTS}, application/json"}

# Left to itself, Virtuoso may join a translation's two ends in an order that takes hours.
_AS_WRITTEN = 'DEFINE sql:select-option "order"\n'


class SelectResult(NamedTuple):
    rows: list[Solution]
    partial: bool
    """Whether the server says that it stopped early. A cap on rows may cut a reply with no such sign."""


class Client:
    """SPARQLWrapper holds each query and decodes its result, and `Remote` carries them.

    SPARQLWrapper's own transport retries nothing, and follows a redirect to any host with the credentials.
    """

    def __init__(self, remote: Remote, graphs: Sequence[str] = ()) -> None:
        self._remote = remote
        self._is_virtuoso = False
        self._wrapper = SPARQLWrapper(remote.url, returnFormat=JSON)
        for graph in graphs:
            self._wrapper.addParameter("default-graph-uri", graph)

    def select(self, query: str) -> SelectResult:
        reply = self._send_to_virtuoso(query) if self._is_virtuoso else self._send(query)
        self._is_virtuoso = reply.headers.get("Server", "").startswith("Virtuoso")
        try:
            bindings = _decoded(reply)["results"]["bindings"]
            rows = [{name: _term(value) for name, value in row.items()} for row in bindings]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            said = self._remote.excerpt(reply.body[:65536].decode(errors="replace"))
            raise self._remote.error(
                f"the reply is cut short, or is not a SPARQL result in JSON ({said or 'it is empty'}). "
                "Check that this is the address of the query service, which often ends in /sparql."
            ) from None
        # Virtuoso's signs of a query that ran out of time.
        timed_out = "X-SPARQL-Anytime" in reply.headers or reply.headers.get("X-SQL-State") == "S1TAT"
        return SelectResult(rows, reply.status == 206 or timed_out)

    def _send_to_virtuoso(self, query: str) -> Reply:
        """Virtuoso refuses a plan that it expects to be slow, and may then find a better one itself."""
        for pragma in (_AS_WRITTEN, ""):
            try:
                return self._send(pragma + query)
            except TiadError as error:
                if "estimated execution time" not in str(error):
                    raise
        raise self._remote.error(
            "Virtuoso expects a query to take longer than it allows. Name fewer graphs, "
            "or raise MaxQueryCostEstimationTime in its virtuoso.ini."
        )

    def _send(self, query: str) -> Reply:
        self._wrapper.setQuery(query)
        form = urlencode({"query": self._wrapper.queryString, **self._wrapper.parameters}, doseq=True)
        return self._remote.send("POST", form.encode(), _HEADERS)


def _decoded(reply: Reply) -> Any:
    """Read a reply as the JSON that was asked for, whatever type the server gives it."""
    headers = Message()
    headers["Content-Type"] = _RESULTS
    return QueryResult((cast(Any, addinfourl(io.BytesIO(reply.body), headers, "")), JSON)).convert()


def _term(value: dict[str, str]) -> str:
    if value["type"] == "uri":
        return f"<{value['value']}>"
    if value["type"] == "bnode":
        return f"_:{value['value']}"
    return literal(value["value"], value.get("xml:lang", ""))
