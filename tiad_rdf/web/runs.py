"""A saved run, arranged for looking up and counting under the verdicts of the moment."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from tiad_rdf.model.run import reviewed, under_verdicts
from tiad_rdf.model.verdicts import Pair, VerdictsByKey, key_of
from tiad_rdf.model.words import Sense, Translation, Word
from tiad_rdf.rdf.iris import row_path, run_path
from tiad_rdf.web.verdicts import VerdictState
from tiad_rdf.writers.result import Result

STEPS = 100
"""The threshold moves in hundredths."""


class Progress(NamedTuple):
    """How many of a scorer's rows have a verdict. Each sense of a pair counts on its own."""

    accepted: int
    rejected: int
    total: int

    @property
    def judged(self) -> int:
        return self.accepted + self.rejected

    @property
    def percent(self) -> int:
        """The share that is judged, rounded down, so that 100 means every row."""
        return 100 * self.judged // self.total if self.total else 100


class DownloadCounts(NamedTuple):
    """What a run's download holds at each step of the threshold, and how far the review has come."""

    rows: list[Translation]
    """Each pair once, the least certain first. A row that is checked stays at any threshold."""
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

    def margin(self, threshold: float, most: int) -> tuple[list[Translation], list[Translation]]:
        """Return the weakest rows that a threshold keeps, and the strongest that it drops, best first."""
        place = place_of(self.rows, threshold)
        below, above = self.rows[:place], self.rows[place : place + most]
        kept = [row for row in below if row.checked][-most:] + above
        dropped = [row for row in below if not row.checked][-most:]
        return kept[::-1], dropped[::-1]


class Group(NamedTuple):
    """Translations of one word that a page shows together."""

    rows: list[Translation]
    number: int | None = None
    """Its number among the word's senses, if it is one of them."""
    sense: Sense | None = None
    """The sense that its rows translate, as the source dictionary states it."""


class ServedRun:
    def __init__(self, result: Result, stale: str) -> None:
        self.result = result
        """As its scorer gave it, with no verdicts."""
        self.stale = stale
        """How its sources have changed since it was inferred, or ""."""
        self.path = run_path(result.key)
        self.queue = _least_certain_first(result)
        self.sense_by_key = {sense.key: sense for sense in result.senses}
        self.senses_of: dict[Word, list[Sense]] = {}
        for sense in result.senses:
            self.senses_of.setdefault(sense.headword, []).append(sense)
        self.by_word: dict[Word, list[Translation]] = {headword: [] for headword in self.senses_of}
        """The scorer's rows that have a word at either end. A headword may have none."""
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
        source, target = self.ends(*row.pair)
        return f"{self.path}/{row_path(row._replace(source=source, target=target))}"

    def find(self, one: Word, other: Word, sense: str = "") -> Translation | None:
        """Return the scorer's row for two words, given in either order, in one sense or else in any."""
        source, target = self.ends(one, other)
        rows = (row for row in self.by_word.get(source, ()) if row.pair == (source, target))
        return next((row for row in rows if sense in ("", row.sense_key)), None)

    def relevant(self, verdicts: VerdictState) -> VerdictsByKey:
        """Return the verdicts on its two languages."""
        return verdicts.between(self.result.source, self.result.target)

    def judged_words(self, verdicts: VerdictState) -> set[Word]:
        """Return the source words that some verdict names."""
        ends = (verdict.ends(self.result.source) for verdict in self.relevant(verdicts).values())
        return {source for source, _ in ends}

    def judged_rows(self, verdicts: VerdictState) -> list[tuple[Translation, bool]]:
        """Return the scorer's rows that have a verdict, each with whether it is accepted."""
        judged = []
        for word in self.judged_words(verdicts):
            for row in self.by_word.get(word, ()):
                verdict = verdicts.on_row(row)
                if verdict:
                    judged.append((row, verdict.accepted))
        return judged

    def progress(self, verdicts: VerdictState) -> Progress:
        judged = self.judged_rows(verdicts)
        accepted = sum(is_accepted for _, is_accepted in judged)
        return Progress(accepted, len(judged) - accepted, len(self.queue))

    def download(self, verdicts: VerdictState) -> DownloadCounts:
        relevant = self.relevant(verdicts)
        if self._download:
            counted_under, counts = self._download
            if counted_under is relevant or counted_under == relevant:
                return counts
        result, progress = reviewed(self.result, relevant), self.progress(verdicts)
        rows = result.pairs()
        # The highest threshold that keeps each pair, and each headword.
        of_pairs = {row.pair: 1.0 if row.checked else row.confidence for row in rows}
        of_headwords: dict[Word, float] = defaultdict(float)
        for (headword, _), threshold in of_pairs.items():
            of_headwords[headword] = max(of_headwords[headword], threshold)
        counts = DownloadCounts(
            _least_certain_first(rows),
            translations=_at_least(of_pairs.values()),
            headwords=_at_least(of_headwords.values()),
            accepted=progress.accepted,
            rejected=progress.rejected,
            added=len(result) + progress.rejected - progress.total,
        )
        self._download = relevant, counts
        return counts

    def candidates(self, word: Word, verdicts: VerdictState) -> list[Translation]:
        """Return a word's rows, turned to start from it: the scorer's by its confidence, then added ones.

        Rejected rows are among them, and no verdict moves one. Confidences are those of a download. A row
        that is turned keeps its `source_sense`, since verdicts on it are about that sense.
        """
        if word.language == self.result.source:
            return self._candidates_from(word, verdicts)
        scored = sorted(self.by_word.get(word, ()), key=_best_first)
        judged = [verdict.ends(self.result.source) for verdict in self._naming(word, verdicts).values()]
        rows = {key_of(row): row for row in scored}
        for source in sorted({source for source, _ in judged}):
            rows |= {
                key_of(row): row for row in self._candidates_from(source, verdicts) if row.target == word
            }
        return [row.turned()._replace(source_sense=row.source_sense) for row in rows.values()]

    def standing(self, word: Word, verdicts: VerdictState, *, rejected: bool = False) -> list[Translation]:
        """Return a word's translations: the preferred one, a sense's checked ones, and then the best.

        With the `rejected` ones, the list is for a reviewer, under whose hand an accepted row must not move.
        """

        def order(row: Translation) -> tuple[bool, bool, float]:
            is_ahead = row.checked and row.source_sense is not None and not rejected
            return verdicts.mark_on(row) != "preferred", not is_ahead, -row.confidence

        rows = sorted(self.candidates(word, verdicts), key=order)
        return [row for row in rows if rejected or verdicts.mark_on(row) != "rejected"]

    def has_translation(self, word: Word, verdicts: VerdictState) -> bool:
        return bool(self.standing(word, verdicts) if verdicts.of(word) else self.by_word.get(word))

    def untranslated_senses(self, word: Word, verdicts: VerdictState) -> list[Sense]:
        rows = self.standing(word, verdicts) if verdicts.of(word) else self.by_word.get(word, [])
        translated = {row.sense_key for row in rows}
        return [sense for sense in self.senses_of.get(word, ()) if sense.key not in translated]

    def groups(self, word: Word, rows: Sequence[Translation]) -> list[Group]:
        """Group some of a word's candidates. Each stated sense has a group, even an empty one."""
        stated = [
            Group([row for row in rows if row.sense_key == sense.key], sense.number, sense)
            for sense in self.senses_of.get(word, ())
        ]
        others = senses([row for row in rows if not (stated and row.source_sense)])
        return stated + [
            Group(group, None if stated or group[0].sense is None else number)
            for number, group in enumerate(others, 1)
        ]

    def _naming(self, word: Word, verdicts: VerdictState) -> VerdictsByKey:
        relevant = self.relevant(verdicts)
        return {key: verdict for key, verdict in verdicts.of(word).items() if key in relevant}

    def _candidates_from(self, source: Word, verdicts: VerdictState) -> list[Translation]:
        scored = sorted(self.by_word.get(source, ()), key=_best_first)
        naming = self._naming(source, verdicts)
        if not naming:
            return scored
        standing, _ = under_verdicts(scored, naming, source.language, self.senses_of.get(source, ()))
        return list({(row.target, row.sense_key): row for row in (*scored, *standing)}.values())


def senses(rows: Sequence[Translation]) -> list[list[Translation]]:
    """Group the rows of one word by the run's senses or, where they have none, by shared pivots."""
    numbered = defaultdict(list)
    for row in rows:
        if row.sense is not None:
            numbered[row.sense].append(row)
    return [*numbered.values(), *_by_shared_pivots([row for row in rows if row.sense is None])]


def _by_shared_pivots(rows: list[Translation]) -> list[list[Translation]]:
    """Put each row in the first group that has one of its pivots. Rows with no path stand together."""
    groups: list[list[Translation]] = []
    place_of_pivot: dict[Word | None, int] = {}
    for row in rows:
        pivots: list[Word | None] = [path[0] for path in row.paths if path] or [None]
        place = min(place_of_pivot.get(pivot, len(groups)) for pivot in pivots)
        if place == len(groups):
            groups.append([])
        groups[place].append(row)
        for pivot in pivots:
            place_of_pivot.setdefault(pivot, place)
    return groups


def place_of(rows: Sequence[Translation], threshold: float) -> int:
    """Return where, in rows of rising confidence, those that reach a threshold start."""
    return bisect_left(rows, threshold, key=lambda row: row.confidence)


def _best_first(row: Translation) -> tuple[float, Pair]:
    return -row.confidence, row.pair


def _least_certain_first(rows: Iterable[Translation]) -> list[Translation]:
    return sorted(rows, key=lambda row: row.confidence)


def _at_least(confidences: Iterable[float]) -> list[int]:
    """Count, for each step of the threshold, the confidences that reach it."""
    ordered = sorted(confidences)
    return [len(ordered) - bisect_left(ordered, step / STEPS) for step in range(STEPS + 1)]
