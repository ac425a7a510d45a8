"""From a scorer's arrays to the rows of a dictionary."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from tiad_rdf.inference.paths import Paths, PathSource
from tiad_rdf.model.run import in_order
from tiad_rdf.model.wordgraph import Floats, Ids, WordGraph, keys
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.scoring.protocol import PivotPaths, Scores, Task


@without_collector()
def translations(
    snapshot: PathSource, task: Task, paths: Paths, scores: Scores, threshold: float
) -> tuple[Translation, ...]:
    """Return the candidates that reach a threshold, as rows in order."""
    confidence: Floats = np.round(scores.confidence.astype(np.float64), 6)
    wanted = confidence >= threshold
    if task.closed:
        wanted &= np.isin(keys(scores.sources, scores.targets), keys(task.sources, task.targets))
        scores = replace(scores, long_paths=None)  # The query says what the paths are.
    kept = np.flatnonzero(wanted)
    sources, targets = task.graph.words(scores.sources[kept]), task.graph.words(scores.targets[kept])
    senses = scores.senses(kept).tolist() if scores.senses else [-1] * len(kept)
    columns = (
        sources,
        targets,
        confidence[kept].tolist(),
        _pivots(task.graph, paths, scores, kept),
        map(held_directly(snapshot.word_graph, task.source, task.target), sources, targets),
        [None if sense < 0 else sense for sense in senses],
        [False] * len(kept) if scores.fallback is None else scores.fallback[kept].tolist(),
    )
    return tuple(_distinct(sorted(map(Translation, *columns), key=in_order)))


def row_weights(
    graph: WordGraph, scores: Scores, rows: Iterable[Translation], threshold: float
) -> list[float] | None:
    """Return each row's weight in the expected precision, if the scorer gives any."""
    if scores.weights is None:
        return None
    kept = np.round(scores.confidence.astype(np.float64), 6) >= threshold
    ends = zip(graph.words(scores.sources[kept]), graph.words(scores.targets[kept]), strict=True)
    weights = dict(zip(ends, scores.weights[kept].tolist(), strict=True))
    return [weights[row[:2]] for row in rows]


def _pivots(graph: WordGraph, paths: Paths, scores: Scores, kept: Ids) -> list[PivotPaths]:
    found = paths.between(graph, scores.sources[kept], scores.targets[kept])
    if scores.long_paths:
        far = np.flatnonzero([not own for own in found])
        longer = scores.long_paths(kept[far])
        words = iter(graph.words([number for own in longer for path in own for number in path]))
        for place, own in zip(far.tolist(), longer, strict=True):
            found[place] = tuple(tuple(next(words) for _ in path) for path in own)
    return found


def held_directly(graph: WordGraph, source: str, target: str) -> Callable[[Word, Word], bool]:
    """Return a test of whether the direct dictionary holds a pair. No part of speech matches any."""
    tags = defaultdict(list)
    for one, other in zip(*map(graph.words, graph.links(source, target)), strict=True):
        tags[one.form, other.form].append(one.pos or other.pos)

    def held(one: Word, other: Word) -> bool:
        pos = one.pos or other.pos
        return any(not tag or not pos or tag == pos for tag in tags.get((one.form, other.form), ()))

    return held


def _distinct(rows: Iterable[Translation]) -> Iterator[Translation]:
    """Keep the first of rows that read alike, as a tagged and an untagged word's can."""
    seen = set()
    for row in rows:
        if (key := (row.source.form, row.target.form, row.pos)) not in seen:
            seen.add(key)
            yield row
