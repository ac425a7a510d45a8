"""The translation graph as a sparse matrix, which is how the scorers see it."""

import hashlib
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from tiad_rdf.model.pos import pos_agree, pos_covers
from tiad_rdf.model.words import Word

Ids = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class WordGraph:
    """Words, numbered in order of language, form and part of speech, and the links between them.

    The numbering depends on nothing but the words, so the order of loading never changes a score.
    """

    forms: NDArray[np.object_]
    pos: Ids
    """Each word's place in `pos_names`."""
    pos_names: tuple[str, ...]
    """Sorted. The first is always "", no part of speech."""
    spans: dict[str, slice]
    """The numbers of each language's words."""
    adjacency: sparse.csr_array
    """Symmetric, with a float32 1 for each link."""
    marks: sparse.csr_array | None = None
    """What `forbidden` gives, or None for a graph with no direction marks."""

    @classmethod
    def from_pairs(
        cls, pairs: Iterable[tuple[Word, Word]], forbidden: Iterable[tuple[Word, Word]] = ()
    ) -> "WordGraph":
        """Build the graph of some word pairs, some of which may be forbidden in the order given."""
        numbers: dict[Word, int] = {}
        ends = np.array([numbers.setdefault(word, len(numbers)) for pair in pairs for word in pair], np.int32)
        marks = np.array([numbers[word] for pair in forbidden for word in pair], np.int32)
        return cls.from_numbered(list(numbers), ends.reshape(-1, 2), marks.reshape(-1, 2))

    @classmethod
    def from_numbered(cls, words: Sequence[Word], links: Ids, forbidden: Ids) -> "WordGraph":
        """Build the graph of distinct words in any order. Each link is a row of two places in that list."""
        keys = [f"{word.language}\0{word.form}\0{word.pos}" for word in words]
        order = sorted(range(len(words)), key=keys.__getitem__)
        rank = np.empty(len(words), np.int32)
        rank[order] = np.arange(len(words))
        ordered = [words[place] for place in order]
        pos_names = tuple(sorted({word.pos for word in words} | {""}))
        codes = {name: code for code, name in enumerate(pos_names)}
        stops = {word.language: stop for stop, word in enumerate(ordered, 1)}
        starts = [0, *stops.values()]
        return cls(
            np.array([word.form for word in ordered], object),
            np.array([codes[word.pos] for word in ordered], np.uint8),
            pos_names,
            {language: slice(starts[i], starts[i + 1]) for i, language in enumerate(stops)},
            _symmetric(rank[links[:, 0]], rank[links[:, 1]], len(words)),
            _directed(rank[forbidden[:, 0]], rank[forbidden[:, 1]], len(words)),
        )

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def forbidden(self) -> sparse.csr_array:
        """A float32 1 at (a, b) for each link that a source dictionary uses only from b to a."""
        return sparse.csr_array(self.adjacency.shape, dtype=np.float32) if self.marks is None else self.marks

    @cached_property
    def languages(self) -> tuple[str, ...]:
        return tuple(self.spans)

    @cached_property
    def language(self) -> Ids:
        """Each word's place in `languages`."""
        sizes = [span.stop - span.start for span in self.spans.values()]
        return np.repeat(np.arange(len(sizes), dtype=np.int16), sizes)

    @cached_property
    def digest(self) -> str:
        """A key for caches, equal only for graphs with the same words, links and direction marks."""
        digest = hashlib.sha256(repr((self.spans, self.pos_names)).encode())
        digest.update("\n".join(self.forms.tolist()).encode())
        digest.update(self.pos.tobytes())
        digest.update(self.adjacency.indptr.astype(np.int64).tobytes())
        digest.update(self.adjacency.indices.astype(np.int64).tobytes())
        digest.update(keys(*self.forbidden.nonzero()).tobytes())
        return digest.hexdigest()[:24]

    @cached_property
    def dictionaries(self) -> dict[tuple[str, str], int]:
        """The number of links between each two languages that have any, the two in alphabetical order."""
        links = sparse.triu(self.adjacency, format="coo")
        count = len(self.languages)
        codes = self.language[links.row].astype(np.int64) * count + self.language[links.col]
        return {
            (self.languages[code // count], self.languages[code % count]): int(size)
            for code, size in zip(*np.unique(codes, return_counts=True), strict=True)
        }

    def span(self, language: str) -> slice:
        """Return the numbers of a language's words, which may be none."""
        return self.spans.get(language, slice(0, 0))

    def words(self, ids: Ids | Sequence[int]) -> list[Word]:
        """Return the words with these numbers."""
        ids = np.asarray(ids, np.int64)
        columns = self.forms[ids].tolist(), self.pos[ids].tolist(), self.language[ids].tolist()
        return [
            Word(form, self.pos_names[pos], self.languages[language])
            for form, pos, language in zip(*columns, strict=True)
        ]

    def homographs(self, form: str, language: str) -> range:
        """Return the numbers of the words with this form, whatever their part of speech."""
        span = self.span(language)
        start = stop = bisect_left(self.forms, form, span.start, span.stop)
        while stop < span.stop and self.forms[stop] == form:
            stop += 1
        return range(start, stop)

    def find(self, word: Word) -> int:
        """Return a word's number, or -1 if the graph lacks it."""
        same_form = self.homographs(word.form, word.language)
        return next((number for number in same_form if self.pos_names[self.pos[number]] == word.pos), -1)

    def links(self, first: str, second: str) -> tuple[Ids, Ids]:
        """Return the two ends of every link from one language to another."""
        rows, columns = self.span(first), self.span(second)
        block = self.adjacency[rows, columns].tocoo()
        return block.row + rows.start, block.col + columns.start

    def agree(self, first: Ids, second: Ids) -> Flags:
        """Tell which pairs may be a candidate: those whose parts of speech match, as `pos_agree` says."""
        return np.asarray(self._agreeing[self.pos[first], self.pos[second]])

    @cached_property
    def _agreeing(self) -> Flags:
        return np.array([[pos_agree(a, b) for b in self.pos_names] for a in self.pos_names])

    def without(self, first: str, second: str) -> "WordGraph":
        """Return the graph as if the dictionary of two languages had never been loaded, words renumbered."""
        if (min(first, second), max(first, second)) not in self.dictionaries:
            return self
        kept = self.adjacency - _symmetric(*self.links(first, second), len(self))
        kept.eliminate_zeros()
        return self._linked_by(kept)

    def touching(self, *languages: str) -> "WordGraph":
        """Return the graph of only the dictionaries that hold one of these languages, words renumbered."""
        links = sparse.triu(self.adjacency, format="coo")
        wanted = np.isin(self.languages, languages)[self.language]
        kept = wanted[links.row] | wanted[links.col]
        return self._linked_by(_symmetric(links.row[kept], links.col[kept], len(self)))

    def _linked_by(self, kept: sparse.csr_array) -> "WordGraph":
        ids = np.flatnonzero(np.diff(kept.indptr))
        spans = {
            language: slice(*np.searchsorted(ids, [span.start, span.stop]).tolist())
            for language, span in self.spans.items()
        }
        spans = {language: span for language, span in spans.items() if span.stop > span.start}
        used = np.union1d(self.pos[ids], [0])
        pos = np.searchsorted(used, self.pos[ids]).astype(np.uint8)
        matrices = (links[ids][:, ids].sorted_indices() for links in (kept, self.forbidden * kept))
        return WordGraph(self.forms[ids], pos, tuple(self.pos_names[code] for code in used), spans, *matrices)

    def bridged(self, ends: tuple[str, str]) -> "WordGraph":
        """Return the graph with each untagged or general pivot word's links moved to more exact homographs.

        This lets a word list with no parts of speech meet a dictionary that has them. Numbers are kept.
        """
        moves = []
        covers = np.array([[pos_covers(a, b) for b in self.pos_names] for a in self.pos_names])
        vague = np.flatnonzero(np.isin(self.pos, covers.nonzero()[0]))
        for number, word in zip(vague.tolist(), self.words(vague), strict=True):
            if word.language not in ends:
                same = self.homographs(word.form, word.language)
                moves += [(number, other) for other in same if covers[self.pos[number], self.pos[other]]]
        if not moves:
            return self
        old, new = np.array(moves).T
        still = np.setdiff1d(np.arange(len(self)), old)
        places = np.concatenate([old, still]), np.concatenate([new, still])
        move = sparse.csr_array((np.ones(len(places[0]), np.float32), places), shape=self.adjacency.shape)
        links, marks = ((move.T @ matrix @ move).tocoo() for matrix in (self.adjacency, self.forbidden))
        return replace(
            self,
            adjacency=_directed(links.row, links.col, len(self)),
            marks=_directed(marks.row, marks.col, len(self)),
        )


def keys(first: Ids, second: Ids) -> Ids:
    """Return one number for each pair, which sorts as the pairs do."""
    return np.asarray((first.astype(np.int64) << 32) | second.astype(np.int64))


def _symmetric(left: Ids, right: Ids, size: int) -> sparse.csr_array:
    return _directed(np.concatenate([left, right]), np.concatenate([right, left]), size)


def _directed(starts: Ids, ends: Ids, size: int) -> sparse.csr_array:
    places = starts.astype(np.int32), ends.astype(np.int32)
    matrix = sparse.csr_array((np.ones(len(places[0]), np.float32), places), shape=(size, size))
    matrix.data[:] = 1
    return matrix
