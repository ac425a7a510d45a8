"""A saved run, arranged for looking up, counting and reviewing."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from tiad_rdf.model.verdicts import Pair, Verdict, pair
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.rdf.iris import Iris, slug
from tiad_rdf.writers.result import Result

STEPS = 100
"""The threshold moves in hundredths."""


class Tally(NamedTuple):
    """What a download would hold at each step of the threshold, and how far the review has come."""

    translations: list[int]
    headwords: list[int]
    accepted: int
    rejected: int

    @property
    def heights(self) -> list[float]:
        """A histogram of the confidences, from 0 to 1. Its scale is the square root, as many rows tie."""
        sizes = [count - after for count, after in pairwise([*self.translations, 0])]
        largest = max(*sizes, 1)
        return [math.sqrt(size / largest) for size in sizes]


class ShelvedRun:
    def __init__(self, result: Result) -> None:
        self.result = result
        """As it was saved, so with the pairs that were rejected since."""
        self.path = Iris("").run(result.source, result.target, result.name)
        self.queue = sorted(result.translations, key=lambda row: row.confidence)
        """The least certain first."""
        self.by_word: dict[Word, list[Translation]] = {}
        for row in result.translations:
            self.by_word.setdefault(row.source, []).append(row)
            self.by_word.setdefault(row.target, []).append(row)
        self._tallied: tuple[Mapping[Pair, Verdict], Tally] | None = None

    def path_of(self, row: Translation) -> str:
        """Return the place of a row's own page, whichever way the row is turned."""
        ends = row[:2] if row.source.language == self.result.source else (row.target, row.source)
        return f"{self.path}/{slug(ends[0])}/{slug(ends[1])}"

    def find(self, source: Word, target: Word) -> Translation | None:
        return next((row for row in self.by_word.get(source, ()) if row[:2] == (source, target)), None)

    def place(self, threshold: float) -> int:
        """Return where in the queue the rows that reach a threshold start."""
        return bisect_left(self.queue, threshold, key=lambda row: row.confidence)

    def judged(self, verdicts: Mapping[Pair, Verdict]) -> list[Verdict]:
        """Return the verdicts on this run's rows."""
        return [
            verdict for words, verdict in verdicts.items() if self.find(*words) or self.find(*words[::-1])
        ]

    def tally(self, verdicts: Mapping[Pair, Verdict]) -> Tally:
        if self._tallied and self._tallied[0] is verdicts:
            return self._tallied[1]
        judged = self.judged(verdicts)
        rejected = {verdict[:2] for verdict in judged if not verdict.accepted}
        kept = [row for row in self.queue if not rejected or pair(row.source, row.target) not in rejected]
        best = {row.source: row.confidence for row in kept}
        counts = _at_least(row.confidence for row in kept), _at_least(best.values())
        tally = Tally(*counts, len(judged) - len(rejected), len(rejected))
        self._tallied = verdicts, tally
        return tally

    def senses(self, word: Word) -> list[list[Translation]]:
        """Return a word's rows, each turned to start from it, in groups. The most confident come first.

        The groups are the scorer's senses, if it gave the word any. Otherwise translations that share a pivot
        word stand together.
        """
        rows = [row if row.source == word else _turned(row) for row in self.by_word.get(word, ())]
        rows.sort(key=lambda row: (-row.confidence, row.target))
        labels = [row.sense for row in rows]
        groups = defaultdict(list)
        for label, row in zip(_by_pivots(rows) if None in labels else labels, rows, strict=True):
            groups[label].append(row)
        return list(groups.values())


def _at_least(confidences: Iterable[float]) -> list[int]:
    ordered = sorted(confidences)
    return [len(ordered) - bisect_left(ordered, step / STEPS) for step in range(STEPS + 1)]


def _turned(row: Translation) -> Translation:
    paths = tuple(path[::-1] for path in row.paths)
    return row._replace(source=row.target, target=row.source, paths=paths, sense=None)


def _by_pivots(rows: list[Translation]) -> list[int]:
    """Put each row in the first group that it shares a pivot with, so a weak row cannot merge two senses."""
    owners: dict[Word, int] = {}
    labels = []
    for place, row in enumerate(rows):
        pivots = [word for path in row.paths for word in path]
        labels.append(min((owners[word] for word in pivots if word in owners), default=place))
        for word in pivots:
            owners.setdefault(word, labels[-1])
    return labels
