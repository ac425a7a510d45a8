"""Finding words by their first letters or a near spelling, whatever their accents, case and hyphens."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from tiad_rdf.model.wordgraph import Floats
from tiad_rdf.model.words import Word

# Accents, Hebrew and Arabic vowel points, and the dot of Catalan l·l. Other scripts' marks are letters.
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f·]")
# Letters that Unicode does not decompose, as people type them on a keyboard that lacks them.
_PLAIN = str.maketrans(
    {"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i"}
    | dict.fromkeys("’ʼ", "'")
    | dict.fromkeys("-‐–—", " ")
)
_DOUBLED = re.compile(r"(.)\1")
_LONGEST_TYPO = 40


def fold(text: str) -> str:
    if text.isascii():
        return text.lower().replace("-", " ")
    return _MARKS.sub(
        "", unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    ).translate(_PLAIN)


class Hit(NamedTuple):
    """A word that was found. The best sort first."""

    slips: float
    rarity: float
    word: Word


class WordIndex:
    """Words in the order of their folded forms. Of words that match alike, the weightiest comes first."""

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

    def resembling(self, text: str) -> Iterator[Hit]:
        """Yield the words that are one or two slips away from some text. A doubled letter is half a slip."""
        key = fold(text)
        if not 2 < len(key) <= _LONGEST_TYPO:
            return
        most, single = 1 if len(key) < 5 else 2, _DOUBLED.sub(r"\1", key)
        for length in range(len(key) - most, len(key) + most + 1):
            choices = self._by_length.get(length, ())
            for other, slips, _ in process.extract(
                key, choices, scorer=OSA.distance, score_cutoff=most, limit=None
            ):
                cost = min(slips, 0.5 + OSA.distance(single, _DOUBLED.sub(r"\1", other)))
                # Two slips reach a great many words, and few people mistake the first letter.
                if slips and (cost < 2 or other[0] == key[0]):
                    yield from (self._hit(place, cost) for place in self._places(other))

    @cached_property
    def _by_length(self) -> dict[int, list[str]]:
        keys = defaultdict(list)
        for key in dict.fromkeys(self._keys):
            keys[len(key)].append(key)
        return keys

    def _places(self, key: str) -> range:
        return range(bisect_left(self._keys, key), bisect_left(self._keys, f"{key}\0"))

    def _hit(self, place: int, slips: float = 0) -> Hit:
        return Hit(slips, -float(self._weights[place]), self.words[place])
