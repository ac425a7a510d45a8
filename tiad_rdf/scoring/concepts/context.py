"""How well the rest of a gloss, such as its note, fits each concept of a term.

Both are compared in English.
"""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse

from tiad_rdf.inventory.bundled import Inventory
from tiad_rdf.inventory.concepts import NO_CONCEPT, Kind

Stems = dict[str, float]
"""English stems, each with a weight up to 1."""

_FUNCTION_WORDS = """a about an and any another are as at be become been being by certain e eg especially etc
for from g get has have having her his i ie in into is it its kind like no not of off on one oneself or other
out over s sb so some somebody someone something sort sp sth such than that the their thing this to type up
use used usually various very when which who with you your n v adj adv tr intr"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
_ENDINGS = re.compile(r"(?<=\w{3})(?:ies|ied|ing|ical|al|ed|es|(?<!s)s|e|y)$")
_HYPERNYM_LEVELS = 5
_ALL_LEVELS = 20
"""WordNet is no deeper."""


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    return _ENDINGS.sub("", _ENDINGS.sub("", word))


def stems(text: str) -> set[str]:
    """Return the content words of an English text, without their commonest endings."""
    return {_stem(word) for word in re.findall("[a-z]+", text.lower()) if word not in FUNCTION_WORDS}


def _add(weights: Stems, added: Iterable[str], weight: float) -> None:
    for stem in added:
        if weights.get(stem, 0) < weight:
            weights[stem] = weight


class Descriptions:
    """English stems that describe concepts and words. Each is worked out once."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._concepts = inventory.concepts
        self._of_concept: dict[int, Stems] = {}
        self._names: dict[int, set[str]] = {}
        self._of_word: dict[tuple[str, str], Stems] = {}

    def fit(self, context: Stems, concept: int) -> float:
        """Return the weight of the stems that a context shares with a concept's description."""
        description = self.of_concept(concept)
        return sum(weight * description[stem] for stem, weight in context.items() if stem in description)

    def classes_in(self, notes: Iterable[str], language: str) -> frozenset[int]:
        """Return the synsets that whole notes name, as `(animal)` does and `(of an animal)` does not."""
        named = {concept for note in notes for concept in self._inventory.concepts_of(note, language)}
        return frozenset(concept for concept in named if self._concepts.kind[concept] == Kind.SYNSET)

    def is_kind_of(self, concept: int, classes: frozenset[int]) -> bool:
        """Tell whether one of some synsets is above a concept, however far."""
        return bool(classes) and not classes.isdisjoint(self._hypernyms(concept, _ALL_LEVELS))

    def of_concept(self, concept: int) -> Stems:
        """Describe a concept by its definition and names, and less by the concepts above and below it."""
        if concept in self._of_concept:
            return self._of_concept[concept]
        description: Stems = {}
        broader = int(self._concepts.broader[concept])
        if self._concepts.kind[concept] == Kind.SYNSET:
            for level, hypernym in enumerate(self._hypernyms(concept)):
                _add(description, self._names_of(hypernym), 0.8 * 0.85**level)
            for hyponym in self._hyponyms(concept):
                _add(description, self._names_of(hyponym), 0.4)
        elif broader != NO_CONCEPT:
            description = {stem: 0.6 * weight for stem, weight in self.of_concept(broader).items()}
        _add(description, self._names_of(concept) | stems(self._concepts.wording(concept).definition), 1)
        self._of_concept[concept] = description
        return description

    def of_text(self, text: str, language: str) -> Stems:
        """Describe a note by the English for its words, and less by their hypernyms: a fish is an animal."""
        description: Stems = {}
        for word in re.findall(r"[^\s,;:.()'’/]+", text.lower()):
            if (word, language) not in self._of_word:
                self._of_word[word, language] = self._describe_word(word, language)
            for stem, weight in self._of_word[word, language].items():
                _add(description, [stem], weight)
        return description

    def _describe_word(self, word: str, language: str) -> Stems:
        is_function_word = word in FUNCTION_WORDS if language == "en" else word.isascii() and len(word) < 3
        if is_function_word:
            return {}
        description = dict.fromkeys(stems(word), 1.0) if language == "en" else {}
        found = self._inventory.concepts_of(word, language)
        found = found or self._inventory.concepts_of(word.removesuffix("s"), language)
        commonest = sorted(found, key=lambda concept: (-int(self._concepts.languages[concept]), concept))
        if language != "en":
            for concept in commonest[:3]:
                _add(description, self._names_of(concept), 0.7)
        synsets = [concept for concept in commonest if self._concepts.kind[concept] == Kind.SYNSET]
        for hypernym in self._hypernyms(synsets[0]) if synsets else ():
            _add(description, self._names_of(hypernym), 0.25)
        return description

    def _names_of(self, concept: int) -> set[str]:
        if concept not in self._names:
            forms = self._inventory.lexicon("en").forms
            usual = (
                forms[word] for word, weight in self._inventory.words_for(concept, "en") if weight > 0.15
            )
            self._names[concept] = stems(" ".join(usual))
        return self._names[concept]

    def _hypernyms(self, synset: int, levels: int = _HYPERNYM_LEVELS) -> list[int]:
        chain: list[int] = []
        while len(chain) < levels and self._concepts.broader[synset] != NO_CONCEPT:
            synset = int(self._concepts.broader[synset])
            chain.append(synset)
        return chain

    def _hyponyms(self, synset: int) -> list[int]:
        """Return a synset's hyponyms, unless they are so many that one would fit any note."""
        starts = self._narrower.indptr
        found: list[int] = self._narrower.indices[starts[synset] : starts[synset + 1]].tolist()
        return found if len(found) <= 6 else []

    @cached_property
    def _narrower(self) -> sparse.csr_array:
        broader, size = self._concepts.broader, len(self._concepts)
        below = np.flatnonzero((self._concepts.kind == Kind.SYNSET) & (broader != NO_CONCEPT))
        return sparse.csr_array((np.ones(len(below), bool), (broader[below], below)), shape=(size, size))
