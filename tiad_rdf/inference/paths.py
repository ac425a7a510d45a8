"""Pivot paths, found by the SPARQL queries in queries/, and the languages that they may pass through.

The queries run on a copy in memory of only the statements that they read, which is many times faster than
the store's index, and needs none. A user's own query runs on the whole graph: see `path_queries`.
"""

import logging
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyoxigraph as ox

from tiad_rdf.errors import TiadError
from tiad_rdf.files.cache import Arrays, cached
from tiad_rdf.inference.path_queries import NO_PIVOT, PathQuery, select_words
from tiad_rdf.model.languages import language_name
from tiad_rdf.model.pos import POS_KINDS, pos_covers
from tiad_rdf.model.wordgraph import MAX_PATHS_PER_PIVOT, Ids, WordGraph, connected, keys
from tiad_rdf.rdf import sparql
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.vocab import TIAD
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.runtime.resources import BUNDLED_LANGUAGES
from tiad_rdf.runtime.wording import some
from tiad_rdf.scoring.matrices import union
from tiad_rdf.scoring.protocol import PivotPaths
from tiad_rdf.store.senses import StatedSenses
from tiad_rdf.store.snapshot import Snapshot

_log = logging.getLogger(__name__)


USUAL_PIVOTS = ("ca", "es")
_MAX_SUGGESTED = 4

Languages = tuple[str, str]
"""A source and a target language."""


class Detached(NamedTuple):
    """As much of a store's snapshot as the shipped queries and the scorers need. A worker can be sent it."""

    word_graph: WordGraph
    cache: Path | None
    senses: StatedSenses


PathSource = Snapshot | Detached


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
        sources, pivots, targets = rows.T
        rows = rows[np.lexsort((pivots, targets, sources))]
        is_new = np.ones(len(rows), bool)
        is_new[1:] = np.diff(rows, axis=0).any(axis=1)
        sources, pivots, targets = rows[is_new].T
        return cls(sources, targets, pivots)

    def candidates(self) -> tuple[Ids, Ids]:
        """Return the distinct pairs of ends."""
        return union((self.sources, self.targets))

    def between(self, graph: WordGraph, sources: Ids, targets: Ids) -> list[PivotPaths]:
        """Return each pair's paths as words."""
        has_pivot = self.pivots != NO_PIVOT
        held = keys(self.sources[has_pivot], self.targets[has_pivot])
        wanted = keys(sources, targets)
        starts = np.searchsorted(held, wanted, "left")
        stops = np.searchsorted(held, wanted, "right")
        single = [(word,) for word in graph.words(self.pivots[has_pivot])]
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
    ends = {source, target}.intersection(asked)
    if ends:
        raise TiadError(
            f"The pivot cannot be {ends.pop()}, which is an end of the pair. Choose a third language."
        )
    idle = sorted(set(asked).difference(possible))
    if every and connected(graph.dictionaries, source, target, asked or graph.languages):
        return tuple(sorted(set(asked or graph.languages) - {source, target}))
    if not possible or (asked and len(idle) == len(set(asked))):
        through = f" through {' or '.join(idle)}" if idle else ""
        if possible:
            remedy = f"Try --pivot {' or '.join(possible)}."
        elif connected(graph.dictionaries, source, target, graph.languages):
            remedy = "Longer paths exist, which the default scorer follows."
        else:
            remedy = missing_dictionary(graph.dictionaries, source, target)
        raise TiadError(
            f"There is no path from {source} to {target}{through}: a pivot language needs a dictionary "
            f"with each. {remedy}"
        )
    if idle:
        _log.warning("No path from %s to %s goes through %s.", source, target, " or ".join(idle))
    return tuple(pivot for pivot in possible if pivot in (asked or USUAL_PIVOTS)) or tuple(possible)


def missing_dictionary(dictionaries: Collection[Languages], source: str, target: str) -> str:
    """Say which dictionary would connect two languages, and where such can be had."""
    others = [pair for pair in dictionaries if set(pair) != {source, target}]
    held = {code for pair in others for code in pair}
    # The language that we know least needs a dictionary with a neighbour of the other.
    lone, known = sorted((source, target), key=lambda code: (code in held, code in BUNDLED_LANGUAGES))
    neighbours = {code for pair in others if known in pair for code in pair} - {known}
    partners = sorted(neighbours or {"en", "es"} - {lone, known})[:_MAX_SUGGESTED]
    return (
        f"Add a dictionary between {language_name(lone)} and {' or '.join(map(language_name, partners))}. "
        "FreeDict (freedict.org), WikDict (wikdict.com), Wiktionary's extracts (kaikki.org) and Apertium "
        "(github.com/apertium) have many."
    )


def find_paths(
    graph: WordGraph, bridged: WordGraph, ends: Languages, pivots: Sequence[str], cache: Path | None
) -> Paths:
    """Return every path through one word of the pivot languages, hubs excepted."""
    words = [word for word in bridged.words(bridged.hubs(*ends)) if word.language in pivots]
    if words:
        names = some([f"{word.form!r} in {word.language}" for word in words])
        limit = f"{MAX_PATHS_PER_PIVOT:,}"
        _log.warning("No path is followed through %s: each would join over %s pairs.", names, limit)
    untagged = [word._replace(pos="") for word in words]
    hubs = sorted(number for number in set(map(graph.find, words + untagged)) if number >= 0)
    source, target = ends
    tables: list[Ids] = [np.empty((0, 3), np.int32)]
    for pivot in sorted(set(pivots).intersection(linking(graph.dictionaries, source, target))):
        route = source, pivot, target
        found = cached(cache, ("paths", graph.digest, route, hubs), partial(_select, graph, route, hubs))
        tables.append(found["rows"])
    return Paths.of(np.concatenate(tables))


def queried_paths(
    snapshot: PathSource, query: PathQuery, graph: WordGraph, source: str, target: str, asked: Sequence[str]
) -> tuple[Paths, tuple[str, ...]]:
    """Return the paths that a user's query selects, through any languages asked for, and their languages."""
    assert isinstance(snapshot, Snapshot)
    rows = select_words(snapshot, query, graph, source, target)
    _, pivot_words, _ = rows.T
    has_pivot = pivot_words != NO_PIVOT
    if asked and len(rows) and not has_pivot.any():
        raise TiadError(
            f"{query.name} gives no ?pivot for --pivot to choose among. Select one, or drop the flag."
        )
    languages = np.array(graph.languages, object)[graph.language[pivot_words]]
    is_followed = has_pivot & np.isin(languages, asked) if asked else has_pivot
    if asked:
        rows = rows[is_followed]
    pivots = set(languages[is_followed]) or set(linking(graph.dictionaries, source, target))
    return Paths.of(rows), tuple(sorted(pivots - {source, target}))


Route = tuple[str, str, str]
"""A source, a pivot and a target language."""


@without_collector()
def _select(graph: WordGraph, route: Route, hubs: Sequence[int]) -> Arrays:
    """Run the queries for one route, and return their rows of source, pivot and target."""
    _, pivot, _ = route
    # The second query is needed only if some pivot words have a vaguer part of speech than others.
    tags = [graph.pos_names[code] for code in np.unique(graph.pos[graph.span(pivot)])]
    has_vague_pivots = any(pos_covers(general, kind) for general in tags for kind in tags)
    names = ["pivot-paths", "untagged-pivot-paths"] if has_vague_pivots else ["pivot-paths"]
    found = [np.empty(0, np.int32)]
    with progress.step("Finding paths {}-{}-{}".format(*route)):
        engine = ox.Store()
        statements = "".join(_statements(graph, route, untagged=has_vague_pivots))
        engine.bulk_load(statements, ox.RdfFormat.N_TRIPLES, lenient=True)
        for name in names:
            query = sparql.load_query(name, route, [f"w:{hub}" for hub in hubs])
            solutions = engine.query(query)
            assert isinstance(solutions, ox.QuerySolutions)
            # Oxigraph writes a whole table several times faster than it makes a Python object for each value.
            table = solutions.serialize(format=ox.QueryResultsFormat.TSV) or b""
            _, _, rows = table.partition(b"\n")
            found.append(np.fromstring(rows.translate(None, b"<w:>").decode(), np.int32, sep=" "))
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

    forms = _form_numbers(graph, pivot)
    sources, arrivals = graph.links(source, pivot)
    departures, targets = graph.links(pivot, target)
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


def _form_numbers(graph: WordGraph, language: str) -> Ids:
    """Give each word of a language a number, which only its homographs share."""
    span = graph.span(language)
    forms = graph.forms[span]
    differs_from_previous = forms[1:] != forms[:-1]
    numbers = np.zeros(len(graph), np.int32)
    numbers[span.start + 1 : span.stop] = np.cumsum(differs_from_previous)
    return numbers


def _triples(words: Ids, predicate: str, objects: Ids, scheme: str = "w") -> str:
    line = f"<w:{{}}> <{predicate}> <{scheme}:{{}}> .\n"
    return "".join(map(line.format, words.tolist(), objects.tolist()))
