"""Scoring predicted translations against a gold standard, by the procedure of the TIAD shared task."""

import logging
import math
import warnings
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike
from typing import NamedTuple

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.inference.filters import Filters, WordList
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.pos import find_pos
from tiad_rdf.model.wordgraph import Ids
from tiad_rdf.model.words import Translation
from tiad_rdf.sources.tables.rows import Row, read_rows

_log = logging.getLogger(__name__)

Rows = StrPath | Iterable[Translation | Row | tuple[str, str, str] | tuple[str, str, str, float]]
"""A table's path, translations, or tuples of source, target, part of speech and perhaps confidence."""

_Key = tuple[str, str, str]
_Source = tuple[str, str]

SWEEP = tuple(step / 10 for step in range(11))
"""The thresholds at which TIAD reports each system."""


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


class WordOutcomes(NamedTuple):
    """What the measures are sums of, for resampling."""

    words: tuple[_Source, ...]
    """The gold's source words, each a form and a part of speech, sorted."""
    counts: Ids
    """For each: its gold, kept and correct translations, and whether it has any and its first is right."""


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
        earlier = (0.0, *(point.recall for point in self.curve))
        return math.fsum(
            (p.recall - recall) * p.precision for p, recall in zip(self.curve, earlier, strict=False)
        )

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
    targets = {(target, pos) for _, target, pos in truth}
    predicted = _confidences(predictions, ignore_pos, scored=True)
    _warn_of_mismatch(_label(predictions, "The predictions"), predicted, truth)
    forms, tags = filters.forms(source for source, _, _ in truth), filters.tags
    truth = {key for key in truth if (forms is None or key[0] in forms) and (not tags or key[2] in tags)}
    if not truth:
        raise TiadError(f"{_label(gold, 'The gold standard')} holds none of the words that were asked for.")
    sources = {(source, pos) for source, _, pos in truth}
    judged = {
        (source, target, pos): confidence
        for (source, target, pos), confidence in predicted.items()
        if (source, pos) in sources and (source_only or (target, pos) in targets)
    }

    ranked = sorted((key for key in judged if judged[key] >= threshold), key=judged.__getitem__, reverse=True)
    curve = _curve(ranked, judged, truth, len(sources)) if ranked else []
    by_word = _count_by_word(truth, ranked, predicted)
    first_choice = float(by_word.counts[:, -1].mean())
    return Evaluation(*_at(tuple(curve), threshold), len(truth), tuple(curve), first_choice, by_word)


def _curve(ranked: list[_Key], confidences: dict[_Key, float], truth: set[_Key], words: int) -> list[Point]:
    from sklearn.metrics import precision_recall_curve  # It takes a second to import.

    scores, right = np.array([confidences[key] for key in ranked]), np.array([key in truth for key in ranked])
    with warnings.catch_warnings(action="ignore"):  # It warns if no prediction is right.
        precision, _, cuts = precision_recall_curve(right, scores, pos_label=True)
    best = np.sort(list({key[::2]: -confidences[key] for key in reversed(ranked)}.values()))
    kept, covered = (np.searchsorted(own, -cuts, "right") for own in (-scores, best))
    correct = np.cumsum(right)[kept - 1]
    measures = precision[:-1], correct / len(truth), 2 * correct / (kept + len(truth)), covered / words
    return list(map(Point, *(column[::-1].tolist() for column in (cuts, *measures, kept, correct))))


def _count_by_word(truth: set[_Key], kept: list[_Key], predicted: dict[_Key, float]) -> WordOutcomes:
    first: dict[_Source, _Key] = {}
    for key, confidence in predicted.items():
        # A tie goes to the earlier row, which is the one that a reader meets first.
        if confidence > predicted[first.setdefault(key[::2], key)]:
            first[key[::2]] = key
    gold, judged, right = (
        Counter(key[::2] for key in keys) for keys in (truth, kept, truth.intersection(kept))
    )
    words = tuple(sorted(gold))
    counts = [(gold[w], judged[w], right[w], w in judged, first.get(w) in truth) for w in words]
    return WordOutcomes(words, np.array(counts, np.int64))


def _at(curve: tuple[Point, ...], threshold: float) -> Point:
    count = bisect_right(curve, -threshold, key=lambda point: -point.threshold)
    return Point(threshold, *curve[count - 1][1:]) if count else Point(threshold, 0.0, 0.0, 0.0, 0.0, 0, 0)


def _confidences(rows: Rows, ignore_pos: bool, scored: bool) -> dict[_Key, float]:
    """Return the highest confidence of each distinct source, target and part of speech, in its order."""
    best: dict[_Key, float] = {}
    for row in read_rows(rows, scored=scored) if isinstance(rows, str | PathLike) else map(_row, rows):
        key = row.source, row.target, "" if ignore_pos else row.pos
        if row.confidence > best.get(key, -math.inf):
            best.pop(key, None)
            best[key] = row.confidence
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


def _warn_of_mismatch(label: str, predicted: dict[_Key, float], truth: set[_Key]) -> None:
    """Say why the figures will mislead, where the two files do not belong together as they are."""
    if not predicted:
        _log.warning("%s: there are no rows to score.", label)
        return
    if not all(0 <= confidence <= 1 for confidence in predicted.values()):
        _log.warning("%s: some confidences are outside 0 to 1, which TIAD does not allow.", label)
    matches = sum(key in truth for key in predicted)
    if sum((target, source, pos) in truth for source, target, pos in predicted) > 2 * matches:
        _log.warning("%s: source and target seem to be the other way round in the gold standard.", label)
    elif len({key[:2] for key in predicted} & {key[:2] for key in truth}) > 2 * matches:
        _log.warning("%s: the parts of speech differ from the gold standard's. Try --ignore-pos.", label)
