"""Running the queries in queries/ on Oxigraph, and reading their results in bulk."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

import pyoxigraph as ox

from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.runtime.resources import QUERIES

_VALUES = re.compile(r"^( *VALUES \([^)]*\) \{)[^}]*", re.MULTILINE)
_LANGUAGES = re.compile(r"(VALUES\s*\(\s*\?from\s+\?to\s*\)\s*\{)[^}]*", re.IGNORECASE)
# Oxigraph 0.5 finds no row if such a list is empty, so each holds this placeholder.
_NO_HUB = "<urn:example:hub>"


def load_query(name: str, values: Sequence[str] = (), excluded: Sequence[str] = ()) -> str:
    """Return a query with some strings as the row of its VALUES, and some IRIs as its hubs."""
    text = (QUERIES / f"{name}.rq").read_text(encoding="utf-8")
    row = " ".join(map(literal, values))
    iris = ", ".join(str(ox.NamedNode(iri)) for iri in excluded) or _NO_HUB
    return _VALUES.sub(lambda match: f"{match[1]} ({row}) ", text.replace(_NO_HUB, iris))


def with_languages(query: str, source: str, target: str) -> str:
    """Return a user's query with two languages as the row of each `VALUES (?from ?to)` in it."""
    return _LANGUAGES.sub(lambda match: f"{match[1]} ({literal(source)} {literal(target)}) ", query)


def select_iris(engine: ox.Store, query: str) -> Iterator[list[str]]:
    """Yield a query's rows, all of whose values are IRIs, as flat batches.

    Oxigraph writes the whole table in one call, which is several times faster than a Python object a value.
    """
    solutions = engine.query(query)
    assert isinstance(solutions, ox.QuerySolutions)
    table = io.BytesIO(solutions.serialize(format=ox.QueryResultsFormat.TSV) or b"")
    table.readline()
    while lines := b"".join(islice(table, 50_000)):
        yield lines.translate(None, b"<>").decode().split()
