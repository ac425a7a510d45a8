"""Finding words by their first letters, whatever their accents and case."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Collection
from itertools import islice

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.wordgraph import WordGraph
from tiad_rdf.model.words import Word

# Accents, Hebrew and Arabic vowel points, and the dot of Catalan l·l. Other scripts' marks are letters.
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f·]")
# Letters that Unicode does not decompose, as people type them on a keyboard that lacks them.
_PLAIN = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "’": "'"})
_LONGEST_TYPO = 40


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _MARKS.sub(
        "", unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    ).translate(_PLAIN)


class WordIndex:
    """The words of the dictionaries and the runs, in the order of their folded forms."""

    def __init__(self, graph: WordGraph, inferred: Collection[Word]) -> None:
        words = graph.words(np.arange(len(graph)))
        words += sorted(set(inferred).difference(words))
        links = np.zeros(len(words))
        links[: len(graph)] = np.diff(graph.adjacency.indptr)
        keys = [fold(word.form) for word in words]
        order = sorted(range(len(words)), key=keys.__getitem__)
        self._words = [words[place] for place in order]
        self._keys = [keys[place] for place in order]
        # A word in many dictionaries is a common one, and one with inferred translations has more to show.
        self._weights = (links + [1000 * (word in inferred) for word in words])[order]
        self._languages = np.array([word.language for word in self._words], str)

    def starting(self, text: str, language: str, count: int) -> list[Word]:
        """Return the best words that start with some text: whole matches first, as typed before folded."""
        text = normal_form(text)
        key = fold(text)
        if not key:
            return []
        start, stop = bisect_left(self._keys, key), bisect_left(self._keys, f"{key}\U0010ffff")
        weights = self._weights[start:stop].copy()
        whole = [place for place in self._equal(key) if language in ("", self._words[place].language)]
        whole.sort(key=lambda place: (self._words[place].form != text, -self._weights[place]))
        # Half of the places, since a few letters are a word in many languages.
        for rank, place in enumerate(whole[: count // 2]):
            weights[place - start] = 1e9 - rank
        places = np.argsort(-weights, kind="stable") + start
        if language:
            places = places[self._languages[places] == language]
        return [self._words[place] for place in places[:count]]

    def resembling(self, text: str, language: str, count: int) -> list[Word]:
        """Return the words that are one or two slips away from some text."""
        key = fold(normal_form(text))
        if not 2 < len(key) <= _LONGEST_TYPO:
            return []
        slips = 1 if len(key) < 6 else 2
        found = process.extract(key, self._keys, scorer=OSA.distance, score_cutoff=slips, limit=None)
        found.sort(key=lambda match: (match[1], -self._weights[match[2]]))
        words = (self._words[place] for _, _, place in found)
        return list(islice((word for word in words if language in ("", word.language)), count))

    def commonest(self, language: str, count: int) -> list[Word]:
        places = np.flatnonzero(self._languages == language)
        return [
            self._words[place] for place in places[np.argsort(-self._weights[places], kind="stable")[:count]]
        ]

    def homographs(self, word: Word) -> list[Word]:
        """Return the words with this word's form and language, itself included if it is known."""
        same = (self._words[place] for place in self._equal(fold(word.form)))
        return [other for other in same if (other.form, other.language) == (word.form, word.language)]

    def _equal(self, key: str) -> range:
        return range(bisect_left(self._keys, key), bisect_left(self._keys, f"{key}\0"))
