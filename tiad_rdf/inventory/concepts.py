"""The concepts: what kind each is, its definition, and the concepts near it."""

import hashlib
from bisect import bisect_right
from collections.abc import Mapping
from enum import IntEnum
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tiad_rdf.inventory.arrays import Array, starts_of, to_lines
from tiad_rdf.model.pos import pos_covers
from tiad_rdf.model.words import Concept

PARTS_OF_SPEECH = (
    "",
    "noun",
    "verb",
    "adjective",
    "adverb",
    "properNoun",
    "numeral",
    "pronoun",
    "preposition",
    "conjunction",
    "interjection",
    "determiner",
    "particle",
)
"""A concept's part of speech is stored as its place here."""

NO_CONCEPT = -1
LIKENESS_STEPS = 32
"""A likeness is stored as a whole number of these parts of 1."""


@cache
def pos_number(pos: str) -> int:
    """Return the place in PARTS_OF_SPEECH of a part of speech or of its general kind, or else 0."""
    general = "pronoun" if pos.endswith("Pronoun") else pos
    places = (
        place
        for place, name in enumerate(PARTS_OF_SPEECH)
        if name and (name == general or pos_covers(name, pos))
    )
    return next(places, 0)


class Kind(IntEnum):
    """How a source states its concepts, which decides how far each link is trusted."""

    TABLE = 0
    """A sense of an English word, with its translations."""
    SYNSET = 1
    """A wordnet's set of synonyms."""
    GLOSS = 2
    """A sense in a dictionary into English. It joins one language's words to the terms of its gloss."""


class Wording(NamedTuple):
    """A concept's line of text in the inventory."""

    name: str
    """A table's English word, or a synset's number in WordNet 3.0."""
    ili: str
    definition: str


class Concepts:
    """The concepts of all sources, numbered in one sequence.

    A source's text is read when it is first needed.
    """

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays = arrays
        self._sources = to_lines(arrays["sources"])
        self._source_starts: list[int] = starts_of(arrays["source_sizes"]).tolist()
        self._lines: dict[int, list[str]] = {}
        self.kind: Array = arrays["kind"]
        self.pos: Array = arrays["pos"]
        self.languages: Array = arrays["languages"]
        """How many languages have a word for each concept, which tells how common a meaning it is."""
        self.marks: Array = arrays["marks"]
        """The `Mark`s that hold for all of a concept's words."""

    def __len__(self) -> int:
        return len(self.kind)

    @cached_property
    def neighbours(self) -> sparse.csr_array:
        """For each concept, those that many languages name by the same words, with a likeness up to 1."""
        likeness = self.arrays["neighbour_likeness"].astype(np.float32) / LIKENESS_STEPS
        starts = starts_of(self.arrays["neighbour_counts"])
        owners = np.repeat(np.arange(len(self)), np.diff(starts))
        others = self.arrays["neighbour_steps"] + owners
        return sparse.csr_array((likeness, others, starts), shape=(len(self), len(self)))

    @cached_property
    def broader(self) -> Array:
        """Each synset's hypernym, and for a table the synset most like it. Other concepts have NO_CONCEPT."""
        return self.arrays["broader"]

    @cached_property
    def synset_numbers(self) -> dict[str, int]:
        """The concept that each of WordNet 3.0's numbers and each ILI names."""
        numbers = {}
        for number in np.flatnonzero(self.kind == Kind.SYNSET).tolist():
            wording = self.wording(number)
            numbers[wording.name] = numbers[wording.ili] = number
        return numbers

    def wording(self, number: int) -> Wording:
        source = self._source_of(number)
        if source not in self._lines:
            self._lines[source] = to_lines(self.arrays[f"text_{source}"])
        return Wording(*self._lines[source][number - self._source_starts[source]].split("\t"))

    def concept(self, number: int) -> Concept:
        """Return a concept as a run records it."""
        wording = self.wording(number)
        source = self._sources[self._source_of(number)]
        if self.kind[number] == Kind.SYNSET:
            return Concept(source, wording.name, wording.definition, wording.ili)
        definition = ": ".join(part for part in (wording.name, wording.definition) if part)
        identity = f"{PARTS_OF_SPEECH[self.pos[number]]} {definition}"
        return Concept(source, hashlib.sha256(identity.encode()).hexdigest()[:16], definition)

    def _source_of(self, number: int) -> int:
        return bisect_right(self._source_starts, number) - 1
