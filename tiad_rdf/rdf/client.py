"""SELECT queries to a remote endpoint, whose replies are whole or refused."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from SPARQLWrapper import JSON, POST, SPARQLWrapper

from tiad_rdf.errors import TiadError
from tiad_rdf.files.remote import Remote, Reply
from tiad_rdf.rdf.ntriples import literal

Solution = dict[str, str]
"""One row of a result: each bound variable's value, written as N-Triples writes it."""

# Left to itself, Virtuoso may join a translation's two ends in an order that takes hours.
_AS_WRITTEN = 'DEFINE sql:select-option "order"\n'


class Answer(NamedTuple):
    rows: list[Solution]
    partial: bool
    """Whether the server says that it stopped early. A cap on rows may cut a reply with no such sign."""


class Client(SPARQLWrapper):
    """SPARQLWrapper writes each request and `Remote` sends it.

    SPARQLWrapper's own transport retries nothing, and follows a redirect to any host with the credentials.
    """

    def __init__(self, remote: Remote, graphs: Sequence[str] = ()) -> None:
        super().__init__(remote.url, returnFormat=JSON)
        self._remote = remote
        self._is_virtuoso = False
        self.setMethod(POST)
        self.setOnlyConneg(True)
        for graph in graphs:
            self.addParameter("default-graph-uri", graph)

    def select(self, query: str) -> Answer:
        reply = self._send_to_virtuoso(query) if self._is_virtuoso else self._send(query)
        self._is_virtuoso = reply.headers.get("Server", "").startswith("Virtuoso")
        try:
            bindings = json.loads(reply.body)["results"]["bindings"]
            rows = [{name: _term(value) for name, value in row.items()} for row in bindings]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            said = self._remote.excerpt(reply.body[:65536].decode(errors="replace"))
            raise self._remote.error(
                f"the reply is cut short, or is not a SPARQL result in JSON ({said or 'it is empty'}). "
                "Check that this is the address of the query service, which often ends in /sparql."
            ) from None
        # Virtuoso's signs of a query that ran out of time.
        timed_out = "X-SPARQL-Anytime" in reply.headers or reply.headers["X-SQL-State"] == "S1TAT"
        return Answer(rows, reply.status == 206 or timed_out)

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
        self.setQuery(query)
        request = self._createRequest()
        assert isinstance(request.data, bytes)
        return self._remote.send("POST", request.data, dict(request.header_items()))


def _term(value: dict[str, str]) -> str:
    if value["type"] == "uri":
        return f"<{value['value']}>"
    if value["type"] == "bnode":
        return f"_:{value['value']}"
    return literal(value["value"], value.get("xml:lang", ""))
