"""The rows of a dictionary, made from a scorer's arrays."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from tiad_rdf.inference.paths import Paths, PathSource
from tiad_rdf.model.pos import pos_agree
from tiad_rdf.model.run import in_order, on_sense
from tiad_rdf.model.verdicts import Pair
from tiad_rdf.model.wordgraph import Floats, Ids, WordGraph, keys
from tiad_rdf.model.words import Sense, Translation, Word
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.scoring.protocol import PivotPaths, Scores, Task


@without_collector()
def translations(
    snapshot: PathSource, task: Task, paths: Paths, scores: Scores, threshold: float
) -> tuple[tuple[Translation, ...], dict[Pair, float]]:
    """Return the candidates that reach a threshold as rows in order, and any `Scores.weights` by pair."""
    confidence: Floats = np.round(scores.confidence.astype(np.float64), 6)
    wanted = confidence >= threshold
    if scores.best_of_sense is not None:
        wanted |= scores.best_of_sense
    if task.closed:
        wanted &= np.isin(keys(scores.sources, scores.targets), keys(task.sources, task.targets))
        scores = replace(scores, long_paths=None)  # The query says what the paths are.
    kept = np.flatnonzero(wanted)
    sources, targets = task.graph.words(scores.sources[kept]), task.graph.words(scores.targets[kept])
    senses = scores.senses(kept).tolist() if scores.senses else [-1] * len(kept)
    oneta = np.full(len(kept), np.nan) if scores.oneta is None else np.round(scores.oneta[kept], 6)
    columns = (
        sources,
        targets,
        confidence[kept].tolist(),
        _pivots(task.graph, paths, scores, kept),
        map(held_directly(snapshot.word_graph, task.source, task.target), sources, targets),
        [None if sense < 0 else sense for sense in senses],
        [False] * len(kept) if scores.fallback is None else scores.fallback[kept].tolist(),
        [None if math.isnan(score) else score for score in oneta.tolist()],
    )
    rows = list(map(Translation, *columns))
    places = range(len(rows))
    sense_numbers = None if scores.sense_numbers is None else scores.sense_numbers[kept].tolist()
    placed = _on_senses(rows, task.senses, sense_numbers) if task.senses else zip(places, rows, strict=True)
    sure = [(at, row) for at, row in placed if row.paths or row.confidence >= scores.pathless_threshold]
    distinct = sorted(_one_for_each_pair(sure, task.graph), key=lambda item: in_order(item[1]))
    weights = {}
    if scores.weights is not None:
        weight_at = scores.weights[kept].tolist()
        weights = {row.pair: weight_at[at] for at, row in distinct}
    return tuple(row for _, row in distinct), weights


_PlacedRow = tuple[int, Translation]
"""A row with the place of its candidate among those that were kept."""


def _on_senses(
    rows: Sequence[Translation], senses: Iterable[Sense], numbers: Sequence[int] | None
) -> Iterator[_PlacedRow]:
    """Put each row on its sense. If the scorer knows no senses, the first step of a path tells."""
    entries: dict[Word, list[Sense]] = defaultdict(list)
    for sense in senses:
        entries[sense.headword].append(sense)
    for at, row in enumerate(rows):
        entry = entries.get(row.source, [])
        if numbers is None:
            translated = [sense for sense in entry if _starts_a_path(sense, row)]
        else:
            translated = [sense for sense in entry if sense.number == numbers[at]]
        for sense in translated:
            yield at, on_sense(row, sense)
        if not translated:
            yield at, row._replace(sense=None) if entry else row


def _starts_a_path(sense: Sense, row: Translation) -> bool:
    first_steps = {(path[0].language, path[0].form) for path in row.paths}
    return any((gloss.language, term.form) in first_steps for gloss in sense.glosses for term in gloss.terms)


def _pivots(graph: WordGraph, paths: Paths, scores: Scores, kept: Ids) -> list[PivotPaths]:
    found = paths.between(graph, scores.sources[kept], scores.targets[kept])
    if scores.sense_numbers is not None and scores.long_paths and graph.glosses:
        found = _of_their_senses(graph, found, scores.sources[kept], scores.sense_numbers[kept])
    if scores.long_paths:
        far = np.flatnonzero([not short_paths for short_paths in found])
        longer = scores.long_paths(kept[far])
        words = iter(graph.words([number for listed in longer for path in listed for number in path]))
        for place, listed in zip(far.tolist(), longer, strict=True):
            found[place] = tuple(tuple(next(words) for _ in path) for path in listed)
    return found


def _of_their_senses(
    graph: WordGraph, found: list[PivotPaths], sources: Ids, senses: Ids
) -> list[PivotPaths]:
    """Keep of each candidate's paths those that start in its sense's glosses, if it has a sense."""
    links = graph.glosses
    glossed = set(zip(links.head.tolist(), links.sense.tolist(), graph.forms[links.gloss], strict=True))
    return [
        tuple(path for path in paths if not sense or (source, sense, path[0].form) in glossed)
        for paths, source, sense in zip(found, sources.tolist(), senses.tolist(), strict=True)
    ]


def held_directly(graph: WordGraph, source: str, target: str) -> Callable[[Word, Word], bool]:
    """Return a test of whether the direct dictionary holds a pair. No part of speech matches any."""
    tags = defaultdict(list)
    for one, other in zip(*map(graph.words, graph.links(source, target)), strict=True):
        tags[one.form, other.form].append(one.pos or other.pos)

    def held(one: Word, other: Word) -> bool:
        pos = one.pos or other.pos
        return any(not tag or not pos or tag == pos for tag in tags.get((one.form, other.form), ()))

    return held


def _one_for_each_pair(placed: Iterable[_PlacedRow], graph: WordGraph) -> Iterator[_PlacedRow]:
    """Yield the rows to keep. A word with no part of speech gives one row with each partner."""

    def tagged_and_best_first(item: _PlacedRow) -> tuple[bool, float]:
        _, row = item
        return not (row.source.pos and row.target.pos), -row.confidence

    seen = set()
    for at, row in sorted(placed, key=tagged_and_best_first):
        forms = row.source.form, row.sense_key, row.target.form
        if row.source.pos and row.target.pos:
            is_kept = (*forms, row.pos) not in seen
        else:
            is_kept = (*forms, "") not in seen and not _has_false_label(row, graph)
        if is_kept:
            seen.update([(*forms, row.pos), (*forms, "")])
            yield at, row


def _has_false_label(row: Translation, graph: WordGraph) -> bool:
    """Tell whether an untagged word would take a part of speech that neither its form nor a pivot has."""
    untagged = row.target if row.source.pos else row.source
    given = [word.pos for word in graph.words(graph.homographs(untagged.form, untagged.language)) if word.pos]
    if not given:
        return False
    if not row.source.pos:
        given += [path[0].pos for path in row.paths]
    return not any(pos and pos_agree(pos, row.pos) for pos in given)
