"""Scoring predicted translations against a gold standard, by the procedure of the TIAD shared task."""

import logging
import math
import warnings
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import compress
from os import PathLike
from typing import NamedTuple

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.inference.filters import Filters, WordList
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.pos import find_pos
from tiad_rdf.model.wordgraph import Floats, Ids
from tiad_rdf.model.words import Translation
from tiad_rdf.sources.tables.rows import Row, read_rows

_log = logging.getLogger(__name__)

Rows = StrPath | Iterable[Translation | Row | tuple[str, str, str] | tuple[str, str, str, float]]
"""A table's path, translations, or tuples of source, target, part of speech and perhaps confidence."""


SWEEP = tuple(step / 10 for step in range(11))
"""The thresholds at which TIAD reports each system."""


_Word = tuple[str, str]
"""A written form and its part of speech."""


class _Pair(NamedTuple):
    """A translation without its confidence, which is what a prediction and the gold must agree on."""

    source: str
    target: str
    pos: str

    @property
    def source_word(self) -> _Word:
        return self.source, self.pos

    @property
    def target_word(self) -> _Word:
        return self.target, self.pos


class Point(NamedTuple):
    """The measures of the predictions whose confidence is at least a threshold."""

    threshold: float
    precision: float
    recall: float
    f1: float
    coverage: float
    """The share of the gold's source words that have a prediction."""
    kept: int
    correct: int


class WordCounts(NamedTuple):
    """How one source word of the gold fared. Every measure is made from the sums of these."""

    gold: int
    kept: int
    correct: int
    is_covered: bool
    is_first_right: bool


class WordOutcomes(NamedTuple):
    """How each source word of the gold fared, which is what the bootstrap draws from."""

    words: tuple[_Word, ...]
    """The gold's source words, each a form and a part of speech, sorted."""
    counts: Ids
    """A row for each word, with a column for each field of `WordCounts`."""


@dataclass(frozen=True)
class Evaluation:
    """A system's measures at one threshold, and at each higher one."""

    threshold: float
    precision: float
    recall: float
    f1: float
    coverage: float
    kept: int
    """The distinct predictions that pass the filter and the threshold."""
    correct: int
    gold_size: int
    curve: tuple[Point, ...] = field(repr=False)
    """A point for each distinct confidence among the kept predictions, highest first."""
    first_choice: float
    """The share of the gold's source words whose most confident prediction is in the gold.

    No threshold applies and no target is filtered out. A word with no prediction counts as wrong."""
    by_word: WordOutcomes = field(repr=False, compare=False)

    @property
    def average_precision(self) -> float:
        """The area under the precision-recall curve. Tied predictions enter together."""
        areas = []
        earlier_recall = 0.0
        for point in self.curve:
            areas.append((point.recall - earlier_recall) * point.precision)
            earlier_recall = point.recall
        return math.fsum(areas)

    def recall_at(self, precision: float) -> float:
        """Return the highest recall that any threshold gives with at least this precision."""
        return max((point.recall for point in self.curve if point.precision >= precision), default=0.0)

    def at(self, threshold: float) -> Point:
        """Return the measures at a threshold. One below the evaluation's own brings back no predictions."""
        return _at(self.curve, threshold)

    def sweep(self, thresholds: Iterable[float] = SWEEP) -> list[Point]:
        """Return the measures at each of these thresholds that is not below the evaluation's own."""
        return [self.at(threshold) for threshold in thresholds if threshold >= self.threshold]


def evaluate(
    predictions: Rows,
    gold: Rows,
    *,
    threshold: float = 0.0,
    source_only: bool = False,
    ignore_pos: bool = False,
    words: WordList | None = None,
    pos: str | Iterable[str] = (),
) -> Evaluation:
    """Score predictions against a gold standard.

    Only predictions whose source and target are both words of the gold are judged, as in TIAD since 2021;
    with `source_only`, those whose source is, as in 2019. A word is its form with its part of speech, unless
    `ignore_pos`. A repeated prediction counts once, with its highest confidence. `words` and `pos` keep only
    some of the gold's source words, as they do in `infer`.
    """
    if math.isnan(threshold):
        raise TiadError("The threshold is not a number. Give one from 0 to 1.")
    filters = Filters.given(words=words, pos=pos)
    if filters.pos and ignore_pos:
        raise TiadError("Parts of speech cannot be both chosen and ignored. Give --pos or --ignore-pos.")
    truth = set(_confidences(gold, ignore_pos, scored=False))
    if not truth:
        raise TiadError(
            f"{_label(gold, 'The gold standard')} holds no translations, so nothing can be scored."
        )
    targets = {pair.target_word for pair in truth}
    predicted = _confidences(predictions, ignore_pos, scored=True)
    _warn_of_mismatch(_label(predictions, "The predictions"), predicted, truth)
    truth = _asked_for(truth, filters)
    if not truth:
        raise TiadError(f"{_label(gold, 'The gold standard')} holds none of the words that were asked for.")
    sources = {pair.source_word for pair in truth}

    def is_judged(pair: _Pair) -> bool:
        return pair.source_word in sources and (source_only or pair.target_word in targets)

    kept = [pair for pair, confidence in predicted.items() if confidence >= threshold and is_judged(pair)]
    kept.sort(key=predicted.__getitem__, reverse=True)
    curve = _curve(kept, predicted, truth, len(sources))
    counts = _count_by_word(truth, kept, predicted)
    return Evaluation(
        **_at(curve, threshold)._asdict(),
        gold_size=len(truth),
        curve=curve,
        first_choice=sum(word.is_first_right for word in counts.values()) / len(counts),
        by_word=WordOutcomes(tuple(counts), np.array(list(counts.values()), np.int64)),
    )


def _asked_for(truth: set[_Pair], filters: Filters) -> set[_Pair]:
    """Return the gold's pairs whose source word and part of speech pass the user's filters."""
    forms = filters.forms(pair.source for pair in truth)
    if forms is not None:
        truth = {pair for pair in truth if pair.source in forms}
    tags = filters.tags
    if tags:
        truth = {pair for pair in truth if pair.pos in tags}
    return truth


def _curve(
    ranked: list[_Pair], confidences: dict[_Pair, float], truth: set[_Pair], word_count: int
) -> tuple[Point, ...]:
    """Return a point for each distinct confidence of some predictions, which come best first."""
    if not ranked:
        return ()
    from sklearn.metrics import precision_recall_curve  # It takes a second to import.

    scores = [confidences[pair] for pair in ranked]
    is_right = [pair in truth for pair in ranked]
    with warnings.catch_warnings(action="ignore"):  # It warns if no prediction is right.
        precisions, _, thresholds = precision_recall_curve(is_right, scores, pos_label=True)
    # scikit-learn's recall is over the predictions alone, and TIAD's over the whole gold.
    kept = _reaching(thresholds, scores)
    correct = _reaching(thresholds, compress(scores, is_right))
    best_of_word = {pair.source_word: confidences[pair] for pair in reversed(ranked)}
    covered = _reaching(thresholds, best_of_word.values())
    return tuple(
        Point(
            threshold=float(thresholds[place]),
            precision=float(precisions[place]),
            recall=correct[place] / len(truth),
            f1=2 * correct[place] / (kept[place] + len(truth)),
            coverage=covered[place] / word_count,
            kept=kept[place],
            correct=correct[place],
        )
        for place in reversed(range(len(thresholds)))
    )


def _reaching(thresholds: Floats, scores: Iterable[float]) -> list[int]:
    """Count, for each threshold, the scores that reach it."""
    ascending = np.sort(list(scores))
    below = np.searchsorted(ascending, thresholds)
    return list((len(ascending) - below).tolist())


def _count_by_word(
    truth: set[_Pair], kept: list[_Pair], predicted: dict[_Pair, float]
) -> dict[_Word, WordCounts]:
    """Return how each of the gold's source words fared, in sorted order."""
    first_choices: dict[_Word, _Pair] = {}
    for pair, confidence in predicted.items():
        best_so_far = first_choices.setdefault(pair.source_word, pair)
        # A tie goes to the earlier row, which is the one that a reader meets first.
        if confidence > predicted[best_so_far]:
            first_choices[pair.source_word] = pair
    gold_counts = Counter(pair.source_word for pair in truth)
    kept_counts = Counter(pair.source_word for pair in kept)
    correct_counts = Counter(pair.source_word for pair in kept if pair in truth)
    return {
        word: WordCounts(
            gold=gold_counts[word],
            kept=kept_counts[word],
            correct=correct_counts[word],
            is_covered=word in kept_counts,
            is_first_right=first_choices.get(word) in truth,
        )
        for word in sorted(gold_counts)
    }


def _at(curve: tuple[Point, ...], threshold: float) -> Point:
    """Return the measures at a threshold, which are those of the last point that reaches it."""
    reaching = bisect_right(curve, -threshold, key=lambda point: -point.threshold)
    if not reaching:
        return Point(threshold, precision=0.0, recall=0.0, f1=0.0, coverage=0.0, kept=0, correct=0)
    return curve[reaching - 1]._replace(threshold=threshold)


def _confidences(rows: Rows, ignore_pos: bool, scored: bool) -> dict[_Pair, float]:
    """Return the highest confidence of each distinct source, target and part of speech, in its order."""
    best: dict[_Pair, float] = {}
    checked_rows = read_rows(rows, scored=scored) if isinstance(rows, str | PathLike) else map(_row, rows)
    for row in checked_rows:
        pair = _Pair(row.source, row.target, "" if ignore_pos else row.pos)
        if row.confidence > best.get(pair, -math.inf):
            best.pop(pair, None)  # The pair moves to the place of its best row, which decides a tie.
            best[pair] = row.confidence
    return best


def _row(item: Translation | tuple[str, str, str] | tuple[str, str, str, float]) -> Row:
    if isinstance(item, Translation):
        return Row(item.source.form, item.target.form, item.pos, item.confidence)
    row = Row(*item)
    if not math.isfinite(row.confidence):
        raise TiadError(f"The confidence of {row.source!r} and {row.target!r} is not a number.")
    return Row(normal_form(row.source), normal_form(row.target), find_pos(row.pos) or row.pos, row.confidence)


def _label(rows: Rows, otherwise: str) -> str:
    return str(rows) if isinstance(rows, str | PathLike) else otherwise


def _warn_of_mismatch(label: str, predicted: dict[_Pair, float], truth: set[_Pair]) -> None:
    """Say why the figures will mislead, where the two files do not belong together as they are."""
    if not predicted:
        _log.warning("%s: there are no rows to score.", label)
        return
    if not all(0 <= confidence <= 1 for confidence in predicted.values()):
        _log.warning("%s: some confidences are outside 0 to 1, which TIAD does not allow.", label)
    matches = len(truth.intersection(predicted))
    reversed_matches = sum((pair.target, pair.source, pair.pos) in truth for pair in predicted)
    if reversed_matches > 2 * matches:
        _log.warning("%s: source and target seem to be the other way round in the gold standard.", label)
    elif len(_without_pos(predicted) & _without_pos(truth)) > 2 * matches:
        _log.warning("%s: the parts of speech differ from the gold standard's. Try --ignore-pos.", label)


def _without_pos(pairs: Iterable[_Pair]) -> set[tuple[str, str]]:
    return {(pair.source, pair.target) for pair in pairs}
