"""Reviewers' verdicts on word pairs, and what one verdict does to another."""

from typing import NamedTuple

from tiad_rdf.model.words import Word

Pair = tuple[Word, Word]


class Verdict(NamedTuple):
    """A judgement on two words, which holds in both directions and for every run."""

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

    def is_certain_from(self, language: str) -> bool:
        """Tell whether the pair has confidence 1 in every dictionary from a language, whatever its score."""
        return self.accepted and (self.added or language in self.preferred_for)

    def ends(self, source: str) -> Pair:
        """Return its two words, that of a language first."""
        return (self.first, self.second) if self.first.language == source else (self.second, self.first)

    def contradicts(self, earlier: "Verdict") -> bool:
        """Tell whether it would undo an earlier verdict on its own pair, or a rival's preference."""
        is_same_pair = self[:2] == earlier[:2]
        keeps_preferences = set(self.preferred_for) >= set(earlier.preferred_for)
        return not (is_same_pair and self.accepted == earlier.accepted and keeps_preferences)


def pair(one: Word, other: Word) -> Pair:
    """Return the key of two words' verdict."""
    return (one, other) if one.language < other.language else (other, one)


def mark_of(verdict: Verdict | None, word: Word) -> str:
    """Name a verdict as one of its words sees it: `rejected`, `preferred`, `added`, `accepted` or ""."""
    if verdict is None:
        return ""
    if not verdict.accepted:
        return "rejected"
    return "preferred" if word.language in verdict.preferred_for else "added" if verdict.added else "accepted"


def described(words: Pair, verdict: Verdict | None) -> str:
    """Say what was last done to a pair, such as `bank → banc was rejected by Ana`."""
    if verdict and len(verdict.preferred_for) == 1:
        words = verdict.ends(verdict.preferred_for[0])
    done = f"was {mark_of(verdict, words[0])}" if verdict else "had its verdict withdrawn"
    by = f" by {verdict.reviewer}" if verdict and verdict.reviewer else ""
    return f"{words[0].form} → {words[1].form} {done}{by}"
