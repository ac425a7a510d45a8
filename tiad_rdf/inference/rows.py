"""From a scorer's arrays to the rows of a dictionary."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from tiad_rdf.inference.paths import Paths, PathSource
from tiad_rdf.model.pos import pos_agree
from tiad_rdf.model.run import in_order
from tiad_rdf.model.wordgraph import Floats, Ids, WordGraph, keys
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.scoring.protocol import PivotPaths, Scores, Task


@without_collector()
def translations(
    snapshot: PathSource, task: Task, paths: Paths, scores: Scores, threshold: float
) -> tuple[tuple[Translation, ...], list[float] | None]:
    """Return the candidates that reach a threshold as rows in order, with any `Scores.weights` of those."""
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
    order = sorted(_one_for_each_pair(rows, task.graph), key=lambda at: in_order(rows[at]))
    return tuple(rows[at] for at in order), None if scores.weights is None else scores.weights[
        kept[order]
    ].tolist()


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


def _one_for_each_pair(rows: list[Translation], graph: WordGraph) -> Iterator[int]:
    """Yield the places of the rows to keep. A word with no part of speech gives one row with each partner."""
    seen = set()
    for at in sorted(
        range(len(rows)),
        key=lambda at: (not (rows[at].source.pos and rows[at].target.pos), -rows[at].confidence),
    ):
        row = rows[at]
        forms = row.source.form, row.target.form
        if row.source.pos and row.target.pos:
            is_kept = (*forms, row.pos) not in seen
        else:
            is_kept = (*forms, "") not in seen and not _has_false_label(row, graph)
        if is_kept:
            seen.update([(*forms, row.pos), (*forms, "")])
            yield at


def _has_false_label(row: Translation, graph: WordGraph) -> bool:
    """Tell whether an untagged word would take a part of speech that no dictionary gives its form or its pivot."""
    untagged = row.target if row.source.pos else row.source
    given = [word.pos for word in graph.words(graph.homographs(untagged.form, untagged.language)) if word.pos]
    pivots = [path[-1 if row.source.pos else 0].pos for path in row.paths]
    return bool(given) and not any(
        pos and pos_agree(pos, row.pos) for pos in given + pivots * (not row.source.pos)
    )
