"""Pivot paths, found by the SPARQL queries in queries/, and the languages that they may pass through."""

import logging
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csgraph, csr_array

from tiad_rdf.errors import TiadError
from tiad_rdf.model.wordgraph import Ids, WordGraph, keys
from tiad_rdf.rdf import sparql
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.scoring.protocol import MAX_PATHS_PER_PIVOT, PivotPaths
from tiad_rdf.store import working
from tiad_rdf.store.index import Arrays
from tiad_rdf.store.snapshot import Snapshot

_log = logging.getLogger(__name__)

USUAL_PIVOTS = ("ca", "es")


@dataclass(frozen=True, eq=False)
class Paths:
    """Paths of three words, as numbers in a word graph, sorted by source, target and pivot."""

    sources: Ids
    targets: Ids
    pivots: Ids

    def candidates(self) -> tuple[Ids, Ids]:
        """Return the distinct pairs of ends."""
        first = np.ones(len(self.sources), bool)
        first[1:] = (np.diff(self.sources) != 0) | (np.diff(self.targets) != 0)
        return self.sources[first], self.targets[first]

    def places(self, sources: Ids, targets: Ids) -> tuple[Ids, Ids]:
        """Return where each pair's paths start and stop."""
        own, wanted = keys(self.sources, self.targets), keys(sources, targets)
        return np.searchsorted(own, wanted, "left"), np.searchsorted(own, wanted, "right")

    def between(self, graph: WordGraph, sources: Ids, targets: Ids) -> list[PivotPaths]:
        """Return each pair's paths as words."""
        starts, stops = self.places(sources, targets)
        single = [(word,) for word in graph.words(self.pivots)]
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
    if every and _connected(graph, source, target, asked or graph.languages):
        return tuple(sorted(set(asked or graph.languages) - {source, target}))
    if not possible or (asked and len(idle) == len(set(asked))):
        through = f" through {' or '.join(idle)}" if idle else ""
        remedy = f"Try --pivot {' or '.join(possible)}." if possible else "Load a dictionary that links them."
        if not possible and not every and _connected(graph, source, target, graph.languages):
            remedy = "Longer paths exist: try --scorer ranker."
        raise TiadError(
            f"There is no path from {source} to {target}{through}: a pivot language needs a dictionary "
            f"with each. {remedy}"
        )
    if idle:
        _log.warning("No path from %s to %s goes through %s.", source, target, " or ".join(idle))
    return tuple(pivot for pivot in possible if pivot in (asked or USUAL_PIVOTS)) or tuple(possible)


def _connected(graph: WordGraph, source: str, target: str, through: Iterable[str]) -> bool:
    places = {language: place for place, language in enumerate({source, target, *through})}
    links = np.zeros((len(places), len(places)))
    for first, second in graph.dictionaries:
        if first in places and second in places:
            links[places[first], places[second]] = 1
    _, component = csgraph.connected_components(csr_array(links), directed=False)
    return bool(component[places[source]] == component[places[target]])


def find_paths(
    snapshot: Snapshot, graph: WordGraph, source: str, target: str, pivots: Iterable[str]
) -> Paths:
    """Return every path through one word of the pivot languages, hubs excepted."""
    tables = [np.empty((0, 3), np.int32)]
    for pivot in sorted(set(pivots).intersection(linking(graph.dictionaries, source, target))):
        languages = source, pivot, target
        hubs = _hubs(graph, *languages)
        # Numbered within each language, rows hold for as long as those languages have the same words.
        spans = [graph.span(language) for language in languages]
        name = f"paths {languages} {[span.stop - span.start for span in spans]}"
        rows = snapshot.cached(name, partial(_query, snapshot, graph, languages, hubs))["rows"]
        tables.append(rows.astype(np.int32) + np.array([span.start for span in spans], np.int32))
    sources, middles, targets = np.concatenate(tables).T
    order = np.lexsort((middles, targets, sources))
    return Paths(sources[order], targets[order], middles[order])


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


@without_collector()
def _query(snapshot: Snapshot, graph: WordGraph, languages: tuple[str, str, str], hubs: list[int]) -> Arrays:
    iris = snapshot.contents.iris
    tags = graph.pos[graph.span(languages[1])]
    untagged = bool(tags.any() and not tags.all())
    names = ["pivot-paths", *(["untagged-pivot-paths"] if untagged else [])]
    excluded = [iris.word(word) for word in graph.words(hubs)]
    numbers: dict[str, int] = {}
    found = [np.empty(0, np.int32)]
    with progress.step("Finding paths {}-{}-{}".format(*languages)):
        engine = working.path_engine(snapshot.contents, *languages, untagged=untagged)
        for name in names:
            for batch in sparql.select_iris(engine, sparql.load_query(name, languages, excluded)):
                found.append(np.array([numbers.setdefault(iri, len(numbers)) for iri in batch], np.int32))
        places = {language: _places(graph, language) for language in languages}
        ids = [places[language][form, pos] for form, pos, language in map(iris.word_at, numbers)]
    return {"rows": np.unique(np.array(ids, np.int32)[np.concatenate(found)].reshape(-1, 3), axis=0)}


def _places(graph: WordGraph, language: str) -> dict[tuple[str, str], int]:
    """Return the place of each form and part of speech among a language's words."""
    span = graph.span(language)
    tags = np.array(graph.pos_names, object)[graph.pos[span]]
    return {word: place for place, word in enumerate(zip(graph.forms[span], tags, strict=True))}
