"""Candidates from the user's own SPARQL query, which runs on the whole graph and is never cached."""

import logging
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyoxigraph as ox

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.model.wordgraph import Flags, Ids, WordGraph
from tiad_rdf.rdf import sparql
from tiad_rdf.rdf.sparql import skeleton
from tiad_rdf.rdf.vocab import PREFIXES
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.wording import some
from tiad_rdf.scoring.matrices import row_dots
from tiad_rdf.sparql import queries
from tiad_rdf.sparql.index import index_of
from tiad_rdf.store.snapshot import Snapshot

_log = logging.getLogger(__name__)

MAX_ROWS = 5_000_000
"""Of a query's answer. Real pairs of languages have a few hundred thousand paths."""
NO_PIVOT, _NOT_HELD, _NO_END = -1, -2, -3

_SELECT = re.compile(r"\bselect\b.*\{", re.IGNORECASE | re.DOTALL)


class PathQuery(NamedTuple):
    """A SELECT query for the word nodes ?source, ?target and perhaps ?pivot."""

    name: str
    text: str

    @classmethod
    def given(cls, paths: "StrPath | PathQuery") -> "PathQuery":
        """Take a file, the name of an example in queries/paths/, or the text of a query, and check it."""
        if isinstance(paths, PathQuery):
            return paths
        is_text = isinstance(paths, str) and _SELECT.search(paths)
        query = cls("query", str(paths)) if is_text else cls(*queries.read(paths, "paths"))
        try:
            queries.check(query.text)
        except TiadError as error:
            raise TiadError(f"{query.name}: {error}") from error
        if "service" not in skeleton(query.text).lower():  # An empty graph would still call the service.
            query.solutions(ox.Store())
        return query

    def solutions(self, engine: ox.Store) -> ox.QuerySolutions:
        answer = engine.query(self.text, prefixes=PREFIXES)
        if not isinstance(answer, ox.QuerySolutions) or not {"source", "target"} <= {
            variable.value for variable in answer.variables
        }:
            raise TiadError(
                f"{self.name} must SELECT ?source and ?target, and may select ?pivot. "
                "queries/paths/ has examples."
            )
        return answer


def select_words(snapshot: Snapshot, query: PathQuery, graph: WordGraph, source: str, target: str) -> Ids:
    """Return the source, pivot and target of each of a query's rows that may be a candidate, one a row.

    `graph` is the evidence. A row is left out, with a warning, if it rests on something that is not.
    """
    query = query._replace(text=sparql.with_languages(query.text, source, target))
    with progress.step(f"Running {query.name}"):
        rows: Ids = np.fromiter(_numbers(snapshot, query, graph, (source, target)), np.int32).reshape(-1, 3)
    ends = rows[:, ::2]
    foreign = (ends == _NO_END).any(axis=1)
    if len(rows) and foreign.all():
        raise TiadError(
            f"No row of {query.name} has a ?source in {source} and a ?target in {target}. Change its "
            'languages, or give them as VALUES (?from ?to) { ("en" "fr") }, which is filled in for each run.'
        )
    _report(query, foreign, f"they do not lead from {source} to {target}")
    unheld = ~foreign & (ends == _NOT_HELD).any(axis=1)
    _report(query, unheld, "only the direct dictionary or a saved run holds one of their words")
    rows = rows[~foreign & ~unheld]
    circular = _circular(snapshot, graph, rows, source, target)
    _report(query, circular, "their paths follow the direct dictionary or a saved run, which are no evidence")
    rows = rows[~circular]
    rows[:, 1] = np.maximum(rows[:, 1], NO_PIVOT)
    _warn_of_unseen_paths(snapshot, query, graph, rows, (source, target))
    return np.asarray(rows)


def _numbers(snapshot: Snapshot, query: PathQuery, graph: WordGraph, ends: tuple[str, str]) -> Iterator[int]:
    """Yield each row's source, pivot and target as numbers in a graph, or as what is wrong with them."""
    iris = snapshot.contents.iris

    def number(term: object, variable: str, language: str | None) -> int:
        if term is None and language is None:
            return NO_PIVOT
        iri = term.value if isinstance(term, ox.NamedNode) else ""
        if not iri.startswith(f"{iris.base}word/") or iri.removeprefix(iris.base).count("/") != 2:
            raise TiadError(
                f"{query.name} gives {'nothing' if term is None else str(term)[:200]} as ?{variable}, which "
                f"must be a word node. From an OntoLex entry, reach one by: ?{variable} tiad:entry ?entry"
            )
        word = iris.word_at(iri)
        if language not in (None, word.language):
            return _NO_END
        return found if (found := graph.find(word)) >= 0 else _NOT_HELD

    columns: list[tuple[str, str | None, dict[object, int]]]
    columns = [("source", ends[0], {}), ("pivot", None, {}), ("target", ends[1], {})]
    try:
        for count, solution in enumerate(query.solutions(index_of(snapshot).engine)):
            if count == MAX_ROWS:
                raise TiadError(
                    f"{query.name} gives over {MAX_ROWS:,} rows, the limit. "
                    "Check that its patterns join ?source to ?target."
                )
            for variable, language, seen in columns:
                term = solution[variable]
                if term not in seen:
                    seen[term] = number(term, variable, language)
                yield seen[term]
    except (SyntaxError, RuntimeError) as error:
        raise TiadError(f"{query.name} failed: {error}") from error


def _circular(snapshot: Snapshot, graph: WordGraph, rows: Ids, source: str, target: str) -> Flags:
    """Tell which rows take a step that is no link of the evidence, where something else could supply it."""
    others = {pair for part in snapshot.contents.of_kind("run") for pair in part.sizes}
    others |= {(min(source, target), max(source, target))} & snapshot.word_graph.dictionaries.keys()
    circular: Flags = (rows[:, 1] == _NOT_HELD) & bool(others)
    for column, end in ((0, source), (2, target)):
        for language, span in graph.spans.items():
            own = np.flatnonzero((rows[:, 1] >= span.start) & (rows[:, 1] < span.stop))
            if len(own) and (min(end, language), max(end, language)) in others:
                circular[own] |= graph.adjacency[rows[own, column], rows[own, 1]] == 0
    return circular


def _warn_of_unseen_paths(
    snapshot: Snapshot, query: PathQuery, graph: WordGraph, rows: Ids, ends: tuple[str, str]
) -> None:
    """Without ?pivot a row's path is unknown, so say what it may have come from."""
    visible = [f"the saved run {part.name}" for part in snapshot.contents.of_kind("run")]
    if (min(ends), max(ends)) in snapshot.word_graph.dictionaries:
        visible.insert(0, "the direct {}-{} dictionary".format(*ends))
    pairs = np.unique(rows[rows[:, 1] == NO_PIVOT, ::2], axis=0)
    if not visible or not len(pairs):
        return
    if unjoined := int((row_dots(graph.adjacency, pairs[:, 0], graph.adjacency, pairs[:, 1]) == 0).sum()):
        _log.warning(
            "No pivot word joins %s of the candidates of %s, which can see %s. If they came from there, "
            "they are not inferred from the other dictionaries. The scorer sees only those.",
            f"{unjoined:,}",
            query.name,
            some(visible, 2),
        )


def _report(query: PathQuery, dropped: Flags, cause: str) -> None:
    if count := int(dropped.sum()):
        _log.warning("%s of the rows of %s are left out: %s.", f"{count:,}", query.name, cause)
