"""Pivot paths, found by the SPARQL queries in queries/, and the languages that they may pass through."""

import hashlib
import logging
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
import pyoxigraph as ox
from scipy.sparse import csgraph, csr_array

from tiad_rdf.errors import TiadError
from tiad_rdf.files.cache import Arrays, cached
from tiad_rdf.inference.path_queries import NO_PIVOT, PathQuery, select_words
from tiad_rdf.model.pos import POS_KINDS, pos_covers
from tiad_rdf.model.wordgraph import Ids, WordGraph, keys
from tiad_rdf.rdf import sparql
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.vocab import TIAD
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.scoring.protocol import MAX_PATHS_PER_PIVOT, PivotPaths
from tiad_rdf.store.snapshot import Snapshot

_log = logging.getLogger(__name__)


USUAL_PIVOTS = ("ca", "es")


class PathSource(Protocol):
    """As much of a store's snapshot as the shipped queries and the scorers need."""

    @property
    def word_graph(self) -> WordGraph: ...

    @property
    def cache(self) -> Path | None: ...


@dataclass(frozen=True, eq=False)
class Paths:
    """Paths of three words, as numbers in a word graph, sorted by source, target and pivot."""

    sources: Ids
    targets: Ids
    pivots: Ids
    """NO_PIVOT where a user's query gave a pair and no path."""

    @classmethod
    def of(cls, rows: Ids) -> "Paths":
        """Return the distinct ones among rows of source, pivot and target."""
        rows = rows[np.lexsort((rows[:, 1], rows[:, 2], rows[:, 0]))]
        first = np.ones(len(rows), bool)
        first[1:] = np.diff(rows, axis=0).any(axis=1)
        sources, pivots, targets = rows[first].T
        return cls(sources, targets, pivots)

    def candidates(self) -> tuple[Ids, Ids]:
        """Return the distinct pairs of ends."""
        first = np.ones(len(self.sources), bool)
        first[1:] = (np.diff(self.sources) != 0) | (np.diff(self.targets) != 0)
        return self.sources[first], self.targets[first]

    def between(self, graph: WordGraph, sources: Ids, targets: Ids) -> list[PivotPaths]:
        """Return each pair's paths as words."""
        whole = self.pivots != NO_PIVOT
        own, wanted = keys(self.sources[whole], self.targets[whole]), keys(sources, targets)
        starts, stops = np.searchsorted(own, wanted, "left"), np.searchsorted(own, wanted, "right")
        single = [(word,) for word in graph.words(self.pivots[whole])]
        return [
            tuple(single[start:stop]) for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)
        ]


def linking(dictionaries: Collection[tuple[str, str]], source: str, target: str) -> list[str]:
    """Return the languages that have a dictionary with both of two others."""
    pairs = {pair for ordered in dictionaries for pair in (ordered, ordered[::-1])}
    return sorted(pivot for first, pivot in pairs if first == source and (pivot, target) in pairs)


def choose_pivots(
    graph: WordGraph, source: str, target: str, asked: Sequence[str], *, every: bool
) -> tuple[str, ...]:
    """Return the pivot languages: those asked for, else `every` one, else Spanish and Catalan."""
    possible = linking(graph.dictionaries, source, target)
    if ends := {source, target}.intersection(asked):
        raise TiadError(
            f"The pivot cannot be {ends.pop()}, which is an end of the pair. Choose a third language."
        )
    idle = sorted(set(asked).difference(possible))
    if every and connected(graph, source, target, asked or graph.languages):
        return tuple(sorted(set(asked or graph.languages) - {source, target}))
    if not possible or (asked and len(idle) == len(set(asked))):
        through = f" through {' or '.join(idle)}" if idle else ""
        if possible:
            remedy = f"Try --pivot {' or '.join(possible)}."
        elif every:
            remedy = "Load a dictionary that links them."
        elif connected(graph, source, target, graph.languages):
            remedy = "Longer paths exist: try --scorer ranker."
        else:  # The dictionaries that touch neither end may not have been read.
            remedy = "Try --scorer ranker, which follows longer paths, or load a dictionary that links them."
        raise TiadError(
            f"There is no path from {source} to {target}{through}: a pivot language needs a dictionary "
            f"with each. {remedy}"
        )
    if idle:
        _log.warning("No path from %s to %s goes through %s.", source, target, " or ".join(idle))
    return tuple(pivot for pivot in possible if pivot in (asked or USUAL_PIVOTS)) or tuple(possible)


def connected(graph: WordGraph, source: str, target: str, through: Iterable[str]) -> bool:
    places = {language: place for place, language in enumerate({source, target, *through})}
    links = np.zeros((len(places), len(places)))
    for first, second in graph.dictionaries:
        if first in places and second in places:
            links[places[first], places[second]] = 1
    _, component = csgraph.connected_components(csr_array(links), directed=False)
    return bool(component[places[source]] == component[places[target]])


def find_paths(
    snapshot: PathSource,
    graph: WordGraph,
    bridged: WordGraph,
    source: str,
    target: str,
    pivots: Iterable[str],
) -> Paths:
    """Return every path through one word of the pivot languages, hubs excepted."""
    tables: list[Ids] = [np.empty((0, 3), np.int32)]
    for pivot in sorted(set(pivots).intersection(linking(graph.dictionaries, source, target))):
        route = source, pivot, target
        hubs = _hubs(bridged, *route)
        if not is_edited():
            tables.append(select_paths(graph, route, hubs, snapshot.cache))
            continue
        whole = _whole(snapshot)
        excluded = [whole.contents.iris.word(word) for word in graph.words(hubs)]
        for name in query_names(graph, pivot):
            query = PathQuery(f"{name}.rq", sparql.load_query(name, route, excluded))
            tables.append(select_words(whole, query, graph, source, target))
    return Paths.of(np.concatenate(tables))


def queried_paths(
    snapshot: PathSource, query: PathQuery, graph: WordGraph, source: str, target: str, asked: Sequence[str]
) -> tuple[Paths, tuple[str, ...]]:
    """Return the paths that a user's query selects, through any languages asked for, and their languages."""
    rows = select_words(_whole(snapshot), query, graph, source, target)
    whole = rows[:, 1] != NO_PIVOT
    if asked and len(rows) and not whole.any():
        raise TiadError(
            f"{query.name} gives no ?pivot for --pivot to choose among. Select one, or drop the flag."
        )
    through = np.array(graph.languages, object)[graph.language[rows[:, 1]]]
    if asked:
        whole &= np.isin(through, asked)
        rows, through, whole = rows[whole], through[whole], whole[whole]
    pivots = set(through[whole]) if whole.any() else set(linking(graph.dictionaries, source, target))
    return Paths.of(rows), tuple(sorted(pivots - {source, target}))


def _whole(snapshot: PathSource) -> Snapshot:
    if not isinstance(snapshot, Snapshot):
        raise TiadError("An edited path query needs the whole store, which a worker lacks. Give --workers 1.")
    return snapshot


def _hubs(graph: WordGraph, source: str, pivot: str, target: str) -> list[int]:
    span = graph.span(pivot)
    rows = graph.adjacency[span]
    inward, onward = (np.diff(rows[:, graph.span(end)].indptr).astype(np.int64) for end in (source, target))
    hubs = (np.flatnonzero(inward * onward > MAX_PATHS_PER_PIVOT) + span.start).tolist()
    words = graph.words(hubs)
    if words:
        _log.warning(
            "No path is followed through %s in %s%s: each would join over %s pairs.",
            ", ".join(repr(word.form) for word in words[:5]),
            pivot,
            f" and {len(words) - 5:,} more words" if len(words) > 5 else "",
            f"{MAX_PATHS_PER_PIVOT:,}",
        )
    untagged = (graph.find(word._replace(pos="")) for word in words)
    return sorted({*hubs, *untagged} - {-1})


Route = tuple[str, str, str]
"""A source, a pivot and a target language."""

SHIPPED = {"pivot-paths": "5f7e91df5c295707", "untagged-pivot-paths": "d515ad45cc025dcf"}
"""The digests of the queries that the copy is made for. Change one only with `_statements` in mind."""


def query_digest(name: str) -> str:
    """Return the digest of a path query, whatever its comments, spacing and languages."""
    text = re.sub(r"(?m)^\s*#.*", "", sparql.load_query(name))
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:16]


def is_edited() -> bool:
    """Tell whether a path query in queries/ is no longer the one that was shipped."""
    return any(query_digest(name) != digest for name, digest in SHIPPED.items())


def query_names(graph: WordGraph, pivot: str) -> list[str]:
    """Return the queries to run. The second is needed only if some pivot words' tags are vaguer."""
    tags = [graph.pos_names[code] for code in np.unique(graph.pos[graph.span(pivot)])]
    return list(SHIPPED)[: 2 if any(pos_covers(one, other) for one in tags for other in tags) else 1]


def select_paths(graph: WordGraph, route: Route, hubs: Sequence[int], cache: Path | None) -> Ids:
    """Return the source, pivot and target of each path, one a row."""
    names = query_names(graph, route[1])
    key = "paths", graph.digest, route, [SHIPPED[name] for name in names], hubs
    return cached(cache, key, lambda: _select(graph, route, names, hubs))["rows"]


@without_collector()
def _select(graph: WordGraph, route: Route, names: list[str], hubs: Sequence[int]) -> Arrays:
    found = [np.empty(0, np.int32)]
    with progress.step("Finding paths {}-{}-{}".format(*route)):
        engine = ox.Store()
        statements = "".join(_statements(graph, route, untagged=len(names) > 1))
        engine.bulk_load(statements, ox.RdfFormat.N_TRIPLES, lenient=True)
        for name in names:
            query = sparql.load_query(name, route, [f"w:{hub}" for hub in hubs])
            for batch in sparql.select_iris(engine, query):
                found.append(np.array([int(iri[2:]) for iri in batch], np.int32))
    return {"rows": np.concatenate(found).reshape(-1, 3)}


def _statements(graph: WordGraph, route: Route, *, untagged: bool) -> Iterator[str]:
    """Yield the layer with numbers for words, forms and parts of speech, which the queries only compare."""
    source, pivot, target = route
    for name, first, second in (("in", source, pivot), ("on", pivot, target)):
        yield f"<l:{name}> <{TIAD}sourceLanguage> {literal(first)} .\n"
        yield f"<l:{name}> <{TIAD}targetLanguage> {literal(second)} .\n"
    codes = {name: code for code, name in enumerate(graph.pos_names)}
    for general, kind in POS_KINDS:
        if general in codes and kind in codes:
            yield f"<p:{codes[kind]}> <{TIAD}kindOf> <p:{codes[general]}> .\n"

    span = graph.span(pivot)
    forms = np.zeros(len(graph), np.int32)
    forms[span.start + 1 : span.stop] = np.cumsum(graph.forms[span][1:] != graph.forms[span][:-1])
    (sources, arrivals), (departures, targets) = graph.links(source, pivot), graph.links(pivot, target)
    # A link to a pivot form that the other dictionary lacks is on no path.
    inward, onward = np.isin(forms[arrivals], forms[departures]), np.isin(forms[departures], forms[arrivals])
    yield _triples(sources[inward], "l:in", arrivals[inward])
    yield _triples(departures[onward], "l:on", targets[onward])

    words = np.union1d(sources[inward], targets[onward])
    if untagged:
        pivots = np.union1d(arrivals[inward], departures[onward])
        yield _triples(pivots, f"{TIAD}form", forms[pivots], "f")
        words = np.union1d(words, pivots)
    tagged = words[graph.pos[words] > 0]
    yield _triples(tagged, f"{TIAD}partOfSpeech", graph.pos[tagged], "p")


def _triples(words: Ids, predicate: str, objects: Ids, scheme: str = "w") -> str:
    line = f"<w:{{}}> <{predicate}> <{scheme}:{{}}> .\n"
    return "".join(map(line.format, words.tolist(), objects.tolist()))
