"""A saved run, arranged for looking up and counting under the verdicts of the moment."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from tiad_rdf.model.run import reviewed, under_verdicts
from tiad_rdf.model.verdicts import Pair, Verdict, VerdictsByKey
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.rdf.iris import run_path, slug
from tiad_rdf.web.verdicts import VerdictState
from tiad_rdf.writers.result import Result

STEPS = 100
"""The threshold moves in hundredths."""


class DownloadCounts(NamedTuple):
    """What a run's download holds at each step of the threshold, and how far the review has come."""

    rows: list[Translation]
    """The least certain first."""
    translations: list[int]
    headwords: list[int]
    accepted: int
    rejected: int
    added: int

    @property
    def heights(self) -> list[float]:
        """A histogram of the confidences, from 0 to 1. Its scale is the square root, as many rows tie."""
        sizes = [count - after for count, after in pairwise([*self.translations, 0])]
        largest = max(*sizes, 1)
        return [math.sqrt(size / largest) for size in sizes]


class ServedRun:
    def __init__(self, result: Result, stale: str) -> None:
        self.result = result
        """As its scorer gave it, with no verdicts."""
        self.stale = stale
        """How its sources have changed since it was inferred, or ""."""
        self.path = run_path(result.key)
        self.queue = _least_certain_first(result)
        self.by_word: dict[Word, list[Translation]] = {}
        for row in result.translations:
            self.by_word.setdefault(row.source, []).append(row)
            self.by_word.setdefault(row.target, []).append(row)
        self._download: tuple[VerdictsByKey, DownloadCounts] | None = None

    def other_language(self, word: Word) -> str | None:
        """Return the language that it translates a word to or from, if any."""
        source, target = self.result.source, self.result.target
        return {source: target, target: source}.get(word.language)

    def ends(self, one: Word, other: Word) -> Pair:
        """Return two words as source and target."""
        return (one, other) if one.language == self.result.source else (other, one)

    def path_of(self, row: Translation) -> str:
        """Return the place of a row's own page, whichever way the row is turned."""
        return "/".join([self.path, *map(slug, self.ends(row.source, row.target))])

    def find(self, one: Word, other: Word) -> Translation | None:
        """Return the scorer's row for two words, given in either order."""
        ends = self.ends(one, other)
        return next((row for row in self.by_word.get(ends[0], ()) if row[:2] == ends), None)

    def judged(self, verdicts: VerdictState) -> list[Verdict]:
        """Return the verdicts on the scorer's rows."""
        return [verdict for words, verdict in self.own(verdicts).items() if self.find(*words.pair)]

    def own(self, verdicts: VerdictState) -> VerdictsByKey:
        """Return the verdicts on its two languages."""
        return verdicts.between(self.result.source, self.result.target)

    def download(self, verdicts: VerdictState) -> DownloadCounts:
        own, cached = self.own(verdicts), self._download
        if cached and (cached[0] is own or cached[0] == own):
            return cached[1]
        rows, judged = _least_certain_first(reviewed(self.result, own)), self.judged(verdicts)
        best = {row.source: row.confidence for row in rows}
        counts = _at_least(row.confidence for row in rows), _at_least(best.values())
        rejected = sum(not verdict.accepted for verdict in judged)
        made = DownloadCounts(
            rows, *counts, len(judged) - rejected, rejected, len(rows) + rejected - len(self.queue)
        )
        self._download = own, made
        return made

    def candidates(self, word: Word, verdicts: VerdictState) -> list[Translation]:
        """Return a word's rows, turned to start from it: the scorer's by its confidence, then added ones.

        Rejected rows are among them, and no verdict moves one. Confidences are those of a download.
        """
        scored = sorted(self.by_word.get(word, ()), key=lambda row: (-row.confidence, row[:2]))
        own = {key: verdict for key, verdict in verdicts.of(word).items() if key in self.own(verdicts)}
        rows = {row[:2]: row for row in (*scored, *under_verdicts(scored, own, self.result.source)[0])}
        return [row if row.source == word else row.turned() for row in rows.values()]

    def has_translation(self, word: Word, verdicts: VerdictState) -> bool:
        return bool(self.standing(word, verdicts)) if verdicts.of(word) else word in self.by_word

    def standing(self, word: Word, verdicts: VerdictState, *, rejected: bool = False) -> list[Translation]:
        """Return a word's translations, the preferred one first and then by confidence."""
        rows = self.candidates(word, verdicts)
        rows.sort(key=lambda row: (verdicts.mark(word, row.target) != "preferred", -row.confidence))
        return [row for row in rows if rejected or verdicts.mark(word, row.target) != "rejected"]


def senses(rows: Sequence[Translation]) -> list[list[Translation]]:
    """Group the rows of one word by the run's senses. Rows that have none stand together."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.sense].append(row)
    return list(groups.values())


def place_of(rows: Sequence[Translation], threshold: float) -> int:
    """Return where, in rows of rising confidence, those that reach a threshold start."""
    return bisect_left(rows, threshold, key=lambda row: row.confidence)


def _least_certain_first(rows: Iterable[Translation]) -> list[Translation]:
    return sorted(rows, key=lambda row: row.confidence)


def _at_least(confidences: Iterable[float]) -> list[int]:
    ordered = sorted(confidences)
    return [len(ordered) - bisect_left(ordered, step / STEPS) for step in range(STEPS + 1)]
