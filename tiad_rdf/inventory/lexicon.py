"""One language's words, and their links to concepts."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntFlag
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tiad_rdf.inventory.arrays import Array, from_lines, save_arrays, starts_of, to_lines
from tiad_rdf.inventory.spelling import spelling_key


class Mark(IntFlag):
    """What a source says of a word in one sense."""

    NONE = 0
    UNUSUAL = 1
    """Slang, dated, rare, regional or the like."""
    OFFENSIVE = 2
    INDIRECT = 4
    """The source only refers from this word to another that has the sense."""
    CONFIRMED = 8
    """Two sources give the link."""
    DEFINING = 16
    """The form is the concept's short definition. It may be looked up, but is no word to write."""


class WordLink(NamedTuple):
    """That a word has a concept as one of its senses."""

    form: str
    concept: int
    place: int = 0
    """The word's place among the concept's words in its language, from 0.

    It is 0 where they have no order.
    """
    rank: int = 0
    """The sense's place in the word's entry, from 0. It is 0 where the senses have no order."""
    uses: int = 0
    """How often the word has this sense in the corpus that WordNet's makers tagged."""
    marks: int = Mark.NONE


_BYTE_COLUMNS = ("place", "rank", "uses", "marks")


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A sparse matrix of words by concepts.

    Each array but `starts` has one of `WordLink`'s fields for each link.
    """

    forms: list[str]
    """Sorted by `spelling_key`. A word's number is its place here."""
    starts: Array
    """Word `w` has the links from `starts[w]` up to `starts[w + 1]`."""
    concept: Array
    place: Array
    rank: Array
    uses: Array
    marks: Array

    @classmethod
    def from_links(cls, links: Iterable[WordLink]) -> "Lexicon":
        """Make a lexicon. Of several links between one word and one concept, the first counts."""
        by_form: dict[str, dict[int, WordLink]] = {}
        for link in links:
            by_form.setdefault(link.form, {}).setdefault(link.concept, link)
        forms = sorted(by_form, key=lambda form: (spelling_key(form), form))
        kept = [link for form in forms for _, link in sorted(by_form[form].items())]
        starts = starts_of(np.array([len(by_form[form]) for form in forms], np.int64))
        columns = {
            name: np.minimum([getattr(link, name) for link in kept], 255).astype(np.uint8)
            for name in _BYTE_COLUMNS
        }
        return cls(forms, starts, np.array([link.concept for link in kept], np.int32), **columns)

    @classmethod
    def load(cls, path: Path) -> "Lexicon":
        with np.load(path) as saved:
            concept = np.cumsum(saved["concept_steps"], dtype=np.int32)
            columns = {name: saved[name] for name in _BYTE_COLUMNS}
            return cls(to_lines(saved["forms"]), starts_of(saved["counts"]), concept, **columns)

    def save(self, path: Path) -> None:
        # A word's concepts often lie close together, so the steps between them compress better than they do.
        arrays = {
            "forms": from_lines(self.forms),
            "counts": np.diff(self.starts).astype(np.uint16),
            "concept_steps": np.diff(self.concept, prepend=0).astype(np.int32),
        }
        save_arrays(path, arrays | {name: getattr(self, name) for name in _BYTE_COLUMNS})

    def find(self, form: str) -> range:
        """Return the numbers of the words that are spelt like this one, whatever their case and hyphens."""
        key = spelling_key(form)
        start = end = bisect_left(self.forms, key, key=spelling_key)
        while end < len(self.forms) and spelling_key(self.forms[end]) == key:
            end += 1
        return range(start, end)

    def starting_with(self, start: str) -> range:
        """Return the numbers of the words whose spelling starts so."""
        key = spelling_key(start)
        first, last = (bisect_left(self.forms, text, key=spelling_key) for text in (key, key + "\U0010ffff"))
        return range(first, last)

    def links(self) -> list[WordLink]:
        """Return the links from which `from_links` would make this lexicon."""
        forms = [self.forms[word] for word in self.word.tolist()]
        columns = (getattr(self, name).tolist() for name in ("concept", *_BYTE_COLUMNS))
        return list(map(WordLink, forms, *columns))

    def links_of(self, word: int) -> slice:
        """Return where a word's links lie in the arrays."""
        return slice(self.starts[word], self.starts[word + 1])

    @cached_property
    def word(self) -> Array:
        """The number of each link's word."""
        return np.repeat(np.arange(len(self.forms), dtype=np.int32), np.diff(self.starts))

    @cached_property
    def is_word(self) -> Array:
        """Whether each form is a word, and not only a concept's short definition."""
        return np.bincount(self.word, (self.marks & Mark.DEFINING) == 0, len(self.forms)) > 0

    @cached_property
    def weight(self) -> Array:
        """How usual a name each link's word is for its concept: 1 for a plain word that is listed first."""
        weight: Array = np.maximum(0.7 ** self.place.astype(np.float32), np.float32(0.2))
        weight[(self.marks & Mark.UNUSUAL) > 0] *= 0.25
        weight[(self.marks & Mark.OFFENSIVE) > 0] *= 0.1
        weight[(self.marks & Mark.INDIRECT) > 0] *= 0.1
        weight[(self.marks & Mark.CONFIRMED) > 0] *= 2
        return weight
