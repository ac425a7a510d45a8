"""Reviewers' verdicts on word pairs."""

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
    """Whether the reviewer supplied the pair. It is accepted, and belongs to every run of its languages."""
    preferred_for: tuple[str, ...] = ()
    """The sorted languages of the words for which the other is the preferred translation. It is accepted."""

    def is_certain_from(self, language: str) -> bool:
        """Tell whether the pair belongs, with confidence 1, in every dictionary from a language."""
        return self.accepted and (self.added or language in self.preferred_for)


def pair(one: Word, other: Word) -> Pair:
    """Return the key of two words' verdict."""
    return (one, other) if one.language < other.language else (other, one)
