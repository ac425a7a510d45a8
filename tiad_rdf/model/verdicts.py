"""Reviewers' verdicts, which of them holds for a row, and what one verdict does to another."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from tiad_rdf.model.words import Translation, Word

Pair = tuple[Word, Word]


class VerdictKey(NamedTuple):
    """What a verdict is about. `verdict_key` makes it."""

    first: Word
    second: Word
    sense: str


class Verdict(NamedTuple):
    """A judgement on two words, in one sense or in all. It holds for every run between their languages."""

    first: Word
    """The word whose language comes first in the alphabet."""
    second: Word
    accepted: bool
    time: str
    """An xsd:dateTime in UTC."""
    reviewer: str = ""
    added: bool = False
    """Whether a reviewer supplied the pair. A rejection keeps this, so that it can be withdrawn."""
    preferred_for: tuple[str, ...] = ()
    """The sorted languages of the words for which the other is the preferred translation. It is accepted."""
    sense: str = ""
    """The `Sense.key` of the sense that was judged, or "" for every sense."""

    @property
    def key(self) -> VerdictKey:
        return verdict_key(self.first, self.second, self.sense)

    @property
    def pair(self) -> Pair:
        return self.first, self.second

    def is_certain_from(self, language: str) -> bool:
        """Tell whether the pair has confidence 1 in every dictionary from a language, whatever its score."""
        return self.accepted and (self.added or language in self.preferred_for)

    def ends(self, source: str) -> Pair:
        """Return its two words, that of the language `source` first."""
        return (self.first, self.second) if self.first.language == source else (self.second, self.first)

    def disagrees_with(self, earlier: "Verdict") -> bool:
        """Tell whether it turns round an earlier verdict on the same words, or drops its preference."""
        return self.accepted != earlier.accepted or not set(self.preferred_for) >= set(earlier.preferred_for)

    def contradicts(self, earlier: "Verdict") -> bool:
        """Tell whether it would undo an earlier verdict with its own key, or a rival's preference."""
        return self.key != earlier.key or self.disagrees_with(earlier)


VerdictsByKey = Mapping[VerdictKey, Verdict]


def pair(one: Word, other: Word) -> Pair:
    """Return two words in the order of their languages."""
    return (one, other) if one.language < other.language else (other, one)


def verdict_key(one: Word, other: Word, sense: str = "") -> VerdictKey:
    """Return the key of a verdict on two words, which may be given in either order.

    A sense fixes the part of speech, so within one the words are told apart by their forms alone.
    """
    first, second = pair(one, other)
    if sense:
        return VerdictKey(Word(first.form, "", first.language), Word(second.form, "", second.language), sense)
    return VerdictKey(first, second, "")


def key_of(row: Translation) -> VerdictKey:
    """Return the key of a verdict on exactly this row."""
    return verdict_key(row.source, row.target, row.sense_key)


class VerdictIndex:
    """Finds the verdict that holds for a row.

    A verdict on the row's own sense beats one on the pair. A row that has no sense, as in the reverse
    direction, is right if any sense accepts its pair, but is not wrong because one sense rejects it.
    """

    def __init__(self, verdicts: VerdictsByKey) -> None:
        self._verdicts = verdicts

    def on(self, row: Translation) -> Verdict | None:
        return self.on_words(row.source, row.target, row.sense_key)

    def on_words(self, one: Word, other: Word, sense: str = "") -> Verdict | None:
        if not self._verdicts:
            return None
        on_pair = self._verdicts.get(verdict_key(one, other))
        if sense:
            return self._verdicts.get(verdict_key(one, other, sense)) or on_pair
        return on_pair or self._accepted_in_a_sense.get(pair(one, other))

    @cached_property
    def _accepted_in_a_sense(self) -> dict[Pair, Verdict]:
        accepted = [verdict for verdict in self._verdicts.values() if verdict.sense and verdict.accepted]
        return {verdict.pair: verdict for verdict in sorted(accepted, key=lambda verdict: verdict.sense)}


def mark_of(verdict: Verdict | None, word: Word) -> str:
    """Name a verdict as one of its words sees it: `rejected`, `preferred`, `added`, `accepted` or ""."""
    if verdict is None:
        return ""
    if not verdict.accepted:
        return "rejected"
    if word.language in verdict.preferred_for:
        return "preferred"
    return "added" if verdict.added else "accepted"


def described(words: Pair, verdict: Verdict | None) -> str:
    """Say what was last done to a pair, such as `bank → banc was rejected by Ana`."""
    word, other = words
    if verdict is None:
        return f"{word.form} → {other.form} had its verdict withdrawn"
    if len(verdict.preferred_for) == 1:
        word, other = verdict.ends(verdict.preferred_for[0])
    by = f" by {verdict.reviewer}" if verdict.reviewer else ""
    return f"{word.form} → {other.form} was {mark_of(verdict, word)}{by}"
