"""A concept together with its words, as a wordnet, a termbase or a word list states it."""

from collections.abc import Iterable
from typing import NamedTuple

from tiad_rdf.model.words import Concept, Entry, Word


class ConceptWords(NamedTuple):
    concept: Concept
    """A reader leaves its `source` empty, and the store fills in the dictionary's name."""
    entries: tuple[Entry, ...]
    """Those of all its languages."""

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(dict.fromkeys(entry.word for entry in self.entries))


def by_language(entries: Iterable[Entry]) -> list[list[Entry]]:
    """Return the distinct entries of each language, in the order in which the languages come."""
    groups: dict[str, list[Entry]] = {}
    for entry in dict.fromkeys(entries):
        groups.setdefault(entry.word.language, []).append(entry)
    return list(groups.values())
