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
"""The most rows that a query may give. Real pairs of languages have a few hundred thousand paths."""

# These stand in place of a word's number.
NO_PIVOT = -1
_NOT_HELD = -2
_WRONG_LANGUAGE = -3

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
        if isinstance(paths, str) and _SELECT.search(paths):
            query = cls("query", paths)
        else:
            query = cls(*queries.read(paths, "paths"))
        try:
            queries.check(query.text)
        except TiadError as error:
            raise TiadError(f"{query.name}: {error}") from error
        if "service" not in skeleton(query.text).lower():  # An empty graph would still call the service.
            query.solutions(ox.Store())
        return query

    def solutions(self, engine: ox.Store) -> ox.QuerySolutions:
        """Run it, and refuse it if it does not select the variables that it must."""
        answer = engine.query(self.text, prefixes=PREFIXES)
        if isinstance(answer, ox.QuerySolutions):
            selected = {variable.value for variable in answer.variables}
            if "source" in selected and "target" in selected:
                return answer
        raise TiadError(
            f"{self.name} must SELECT ?source and ?target, and may select ?pivot. "
            "queries/paths/ has examples."
        )


class _Rows(NamedTuple):
    """The rows of a query's answer, as three columns of word numbers."""

    sources: Ids
    pivots: Ids
    targets: Ids

    def have_end(self, number: int) -> Flags:
        """Tell which rows have a number as their source or their target."""
        return np.asarray((self.sources == number) | (self.targets == number))

    def without(self, dropped: Flags) -> "_Rows":
        return _Rows(self.sources[~dropped], self.pivots[~dropped], self.targets[~dropped])


def select_words(snapshot: Snapshot, query: PathQuery, graph: WordGraph, source: str, target: str) -> Ids:
    """Return the source, pivot and target of each of a query's rows that may be a candidate, one a row.

    `graph` is the evidence. A row is left out, with a warning, if it rests on something that is not.
    """
    query = query._replace(text=sparql.with_languages(query.text, source, target))
    with progress.step(f"Running {query.name}"):
        numbers = np.fromiter(_numbers(snapshot, query, graph, source, target), np.int32)
    rows = _Rows(*numbers.reshape(-1, len(_Rows._fields)).T)
    foreign = rows.have_end(_WRONG_LANGUAGE)
    if len(foreign) and foreign.all():
        raise TiadError(
            f"No row of {query.name} has a ?source in {source} and a ?target in {target}. Change its "
            'languages, or give them as VALUES (?from ?to) { ("en" "fr") }, which is filled in for each run.'
        )
    _report(query, foreign, f"they do not lead from {source} to {target}")
    rows = rows.without(foreign)
    unheld = rows.have_end(_NOT_HELD)
    _report(query, unheld, "only the direct dictionary or a saved run holds one of their words")
    rows = rows.without(unheld)
    circular = _circular(snapshot, graph, rows, source, target)
    _report(query, circular, "their paths follow the direct dictionary or a saved run, which are no evidence")
    rows = rows.without(circular)
    rows.pivots[rows.pivots == _NOT_HELD] = NO_PIVOT
    _warn_of_unseen_paths(snapshot, query, graph, rows, source, target)
    return np.column_stack(rows)


def _numbers(
    snapshot: Snapshot, query: PathQuery, graph: WordGraph, source: str, target: str
) -> Iterator[int]:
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
        if language is not None and word.language != language:
            return _WRONG_LANGUAGE
        found = graph.find(word)
        return found if found >= 0 else _NOT_HELD

    # Each variable has the language that its words must be in, and the numbers of the terms seen so far.
    columns: list[tuple[str, str | None, dict[object, int]]]
    columns = [("source", source, {}), ("pivot", None, {}), ("target", target, {})]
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


def _circular(snapshot: Snapshot, graph: WordGraph, rows: _Rows, source: str, target: str) -> Flags:
    """Tell which rows take a step that is no link of the evidence, where something else could supply it."""
    not_evidence = {pair for part in snapshot.contents.of_kind("run") for pair in part.sizes}
    if _has_direct_dictionary(snapshot, source, target):
        not_evidence.add(_in_order(source, target))
    if not not_evidence:
        return np.zeros(len(rows.pivots), bool)
    circular: Flags = rows.pivots == _NOT_HELD
    for words, language in ((rows.sources, source), (rows.targets, target)):
        for pivot_language, span in graph.spans.items():
            places = np.flatnonzero((rows.pivots >= span.start) & (rows.pivots < span.stop))
            if len(places) and _in_order(language, pivot_language) in not_evidence:
                circular[places] |= graph.adjacency[words[places], rows.pivots[places]] == 0
    return circular


def _has_direct_dictionary(snapshot: Snapshot, source: str, target: str) -> bool:
    return _in_order(source, target) in snapshot.word_graph.dictionaries


def _in_order(language: str, other: str) -> tuple[str, str]:
    return min(language, other), max(language, other)


def _warn_of_unseen_paths(
    snapshot: Snapshot, query: PathQuery, graph: WordGraph, rows: _Rows, source: str, target: str
) -> None:
    """Say what the rows with no ?pivot may have come from, since their paths are unknown."""
    visible = [f"the saved run {part.name}" for part in snapshot.contents.of_kind("run")]
    if _has_direct_dictionary(snapshot, source, target):
        visible.insert(0, f"the direct {source}-{target} dictionary")
    pathless = rows.without(rows.pivots != NO_PIVOT)
    if not visible or not len(pathless.sources):
        return
    sources, targets = np.unique([pathless.sources, pathless.targets], axis=1)
    shared_pivots = row_dots(graph.adjacency, sources, graph.adjacency, targets)
    unjoined = int((shared_pivots == 0).sum())
    if unjoined:
        _log.warning(
            "No pivot word joins %s of the candidates of %s, which can see %s. If they came from there, "
            "they are not inferred from the other dictionaries. The scorer sees only those.",
            f"{unjoined:,}",
            query.name,
            some(visible, 2),
        )


def _report(query: PathQuery, dropped: Flags, cause: str) -> None:
    count = int(dropped.sum())
    if count:
        _log.warning("%s of the rows of %s are left out: %s.", f"{count:,}", query.name, cause)
