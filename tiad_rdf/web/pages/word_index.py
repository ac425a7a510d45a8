"""Finding words by their first letters or a near spelling, whatever their accents, case and hyphens."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from tiad_rdf.model.typed import fold
from tiad_rdf.model.wordgraph import Floats
from tiad_rdf.model.words import Word

_DOUBLED = re.compile(r"(.)\1")
_SHORTEST_TYPO = 3
_SHORTEST_WITH_TWO_SLIPS = 5
_LONGEST_TYPO = 40

# The cost of a slip says how unlikely it is, in powers of ten. A word has few ways to lose, swap or double
# a letter, and some 25 times as many to gain a wrong one.
_DOUBLING = 1.5
_LOST_OR_SWAPPED = 2.0
_WRONG_LETTER = 3.4
_FIRST_LETTER = 0.4
"""Added where the slip is in the first letter, which few people mistake."""


class Hit(NamedTuple):
    """A word that was found. The best sort first."""

    cost: float
    """How unlikely it is to be the word meant, in powers of ten: that of any slips, less its weight."""
    word: Word


class WordIndex:
    """Words in the order of their folded forms. A word's weight says how likely it is, in powers of ten."""

    def __init__(self, words: Sequence[Word], weights: Floats) -> None:
        keys = [fold(word.form) for word in words]
        order = sorted(range(len(words)), key=keys.__getitem__)
        self.words = [words[place] for place in order]
        self._keys = [keys[place] for place in order]
        self._weights = weights[order]
        self._languages = np.array([word.language for word in self.words], str)

    def __contains__(self, word: Word) -> bool:
        return any(hit.word == word for hit in self.equal(word.form))

    def equal(self, text: str) -> list[Hit]:
        """Return the words that are spelt so, once folded."""
        return [self._hit(place) for place in self._places(fold(text))]

    def starting(self, text: str, language: str, count: int) -> list[Hit]:
        """Return the best words that start with some text."""
        key = fold(text)
        start, stop = bisect_left(self._keys, key), bisect_left(self._keys, f"{key}\U0010ffff")
        places = np.argsort(-self._weights[start:stop], kind="stable") + start
        if language:
            places = places[self._languages[places] == language]
        return [self._hit(place) for place in places[:count]]

    def resembling(self, text: str, language: str, most_slips: int) -> Iterator[Hit]:
        """Yield a language's words that are a few slips away from some text. Short text gets one at most."""
        key = fold(text)
        if not _SHORTEST_TYPO <= len(key) <= _LONGEST_TYPO:
            return
        most = most_slips if len(key) >= _SHORTEST_WITH_TWO_SLIPS else 1
        for length in range(len(key) - most, len(key) + most + 1):
            choices = self._by_length.get((language, length), ())
            near = process.extract(key, choices, scorer=OSA.distance, score_cutoff=most, limit=None)
            for other, slips, _ in near:
                # Two slips reach a great many words, so those must start alike.
                if slips == 1 or (slips > 1 and other[0] == key[0]):
                    hits = (self._hit(place, _cost(key, other, slips)) for place in self._places(other))
                    yield from (hit for hit in hits if hit.word.language == language)

    @cached_property
    def _by_length(self) -> dict[tuple[str, int], list[str]]:
        """The distinct keys, by their language and their length."""
        keys: dict[tuple[str, int], list[str]] = defaultdict(list)
        for key, word in zip(self._keys, self.words, strict=True):
            alike = keys[word.language, len(key)]
            if not alike or alike[-1] != key:
                alike.append(key)
        return keys

    def _places(self, key: str) -> range:
        return range(bisect_left(self._keys, key), bisect_left(self._keys, f"{key}\0"))

    def _hit(self, place: int, slips_cost: float = 0) -> Hit:
        return Hit(slips_cost - float(self._weights[place]), self.words[place])


def _cost(typed: str, meant: str, slips: int) -> float:
    """Return how unlikely it is that a few slips turn one spelling into another."""
    other_slips = OSA.distance(_DOUBLED.sub(r"\1", typed), _DOUBLED.sub(r"\1", meant))
    if other_slips < slips:
        return _DOUBLING + other_slips * _WRONG_LETTER
    is_lost = len(meant) - len(typed) == slips
    is_swapped = sorted(typed) == sorted(meant)
    cost = slips * (_LOST_OR_SWAPPED if is_lost or is_swapped else _WRONG_LETTER)
    if slips > 1:
        cost = max(cost, _LOST_OR_SWAPPED + _WRONG_LETTER)
    return cost if typed[0] == meant[0] else cost + _FIRST_LETTER
