"""The translation graph as a sparse matrix, which is how the scorers see it."""

import hashlib
import json
import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from tiad_rdf.model.pos import pos_agree, pos_covers
from tiad_rdf.model.verdicts import Pair
from tiad_rdf.model.words import Word

Ids = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

MAX_PATHS_PER_PIVOT = 10_000
"""A pivot word that would join more pairs than this is a hub, and no path is followed through it."""


@dataclass(frozen=True, eq=False)
class GlossLinks:
    """The links that glosses give. Each array has an item for each word of each gloss."""

    head: Ids
    """The number of the headword."""
    gloss: Ids
    """The number of the word in its gloss."""
    sense: Ids
    """The sense's place in the entry, from 1."""
    place: Ids
    """The gloss word's place in the sense, from 1."""
    is_verb: Flags
    """Whether the gloss cites the word as a verb, as `to turn` does."""

    @classmethod
    def from_rows(cls, rows: Ids | Sequence[Sequence[int]] = ()) -> "GlossLinks":
        """Make it from a row for each link, with the values in the order of the fields."""
        head, gloss, sense, place, is_verb = np.asarray(rows, np.int32).reshape(-1, 5).T
        return cls(head, gloss, sense, place, is_verb.astype(bool))

    def to_rows(self) -> Ids:
        """Return the rows that `from_rows` takes."""
        return np.column_stack([getattr(self, field.name) for field in fields(self)]).astype(np.int32)

    def __len__(self) -> int:
        return len(self.head)

    def __add__(self, other: "GlossLinks") -> "GlossLinks":
        return GlossLinks.from_rows(np.vstack([self.to_rows(), other.to_rows()]))

    def where(self, is_kept: Flags) -> "GlossLinks":
        return GlossLinks.from_rows(self.to_rows()[is_kept])

    def of_heads(self, span: slice) -> "GlossLinks":
        """Return the links whose headwords lie in a range of numbers, such as one language's."""
        return self.where((self.head >= span.start) & (self.head < span.stop))

    def reversed(self) -> "GlossLinks":
        """Return the dictionary read backwards, with each gloss word as a headword."""
        return replace(self, head=self.gloss, gloss=self.head, is_verb=np.zeros(len(self), bool))

    def renumbered(self, numbers: Ids) -> "GlossLinks":
        """Return the distinct links, sorted, given a new number for each word."""
        moved = replace(self, head=numbers[self.head], gloss=numbers[self.gloss])
        return GlossLinks.from_rows(np.unique(moved.to_rows(), axis=0))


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
    glosses: GlossLinks
    """Those of the links that glosses give, with their senses."""

    @classmethod
    def from_pairs(cls, pairs: Iterable[tuple[Word, Word]]) -> "WordGraph":
        """Build the graph of some word pairs."""
        numbers: dict[Word, int] = {}
        ends = np.array([numbers.setdefault(word, len(numbers)) for pair in pairs for word in pair], np.int32)
        return cls.from_numbered(list(numbers), ends.reshape(-1, 2), GlossLinks.from_rows())

    @classmethod
    def from_numbered(cls, words: Sequence[Word], links: Ids, glosses: GlossLinks) -> "WordGraph":
        """Build the graph of words in any order. `links` has a row for each link, with its words' places."""
        sort_keys = [f"{language}\0{form}\0{pos}" for form, pos, language in words]
        order = np.array(sorted(range(len(words)), key=sort_keys.__getitem__), np.intp)
        number = np.empty(len(words), np.int32)
        number[order] = np.arange(len(words))
        tags = [word.pos for word in words]
        pos_names = tuple(sorted({"", *tags}))
        codes = {name: code for code, name in enumerate(pos_names)}
        spans, start = {}, 0
        for language, size in sorted(Counter(word.language for word in words).items()):
            spans[language] = slice(start, start + size)
            start += size
        left, right = number[links].T
        return cls(
            forms=np.array([word.form for word in words], object)[order],
            pos=np.array([codes[tag] for tag in tags], np.uint8)[order],
            pos_names=pos_names,
            spans=spans,
            adjacency=_symmetric(left, right, len(words)),
            glosses=glosses.renumbered(number),
        )

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "WordGraph":
        forms = np.array(arrays["forms"].tobytes().decode().split("\n")[:-1], object)
        pos_names, spans = json.loads(arrays["names"].tobytes())
        links = np.ones(len(arrays["indices"]), np.float32), arrays["indices"], arrays["indptr"]
        spans = {language: slice(*span) for language, span in spans.items()}
        adjacency = sparse.csr_array(links, shape=(len(forms), len(forms)))
        glosses = GlossLinks.from_rows(arrays["glosses"])
        return cls(forms, arrays["pos"], tuple(pos_names), spans, adjacency, glosses)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Return it as plain arrays, for a cache. A normal form holds no line break."""
        spans = {language: (span.start, span.stop) for language, span in self.spans.items()}
        return {
            "forms": np.frombuffer("".join(f"{form}\n" for form in self.forms).encode(), np.uint8),
            "names": np.frombuffer(json.dumps([self.pos_names, spans]).encode(), np.uint8),
            "pos": self.pos,
            "indptr": self.adjacency.indptr,
            "indices": self.adjacency.indices,
            "glosses": self.glosses.to_rows(),
        }

    def __len__(self) -> int:
        return len(self.forms)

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
        """A cache key, equal only for graphs with the same words, links and glosses."""
        digest = hashlib.sha256(repr((self.spans, self.pos_names)).encode())
        digest.update("\n".join(self.forms.tolist()).encode())
        digest.update(self.pos.tobytes())
        digest.update(self.adjacency.indptr.astype(np.int64).tobytes())
        digest.update(self.adjacency.indices.astype(np.int64).tobytes())
        digest.update(self.glosses.to_rows().tobytes())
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

    def neighbours(self, word: int) -> Ids:
        """Return the numbers of a word's translations, in order."""
        return np.asarray(
            self.adjacency.indices[self.adjacency.indptr[word] : self.adjacency.indptr[word + 1]]
        )

    def share_of_form(self, language: str) -> Floats:
        """Weigh a language's homographs, in any letter case, by the square of their numbers of links."""
        numbers: dict[str, int] = {}
        span = self.span(language)
        form = np.array([numbers.setdefault(form.casefold(), len(numbers)) for form in self.forms[span]], int)
        weight = (np.diff(self.adjacency.indptr)[span] + 0.5) ** 2
        return np.asarray(weight / np.bincount(form, weight)[form])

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

    def are_reversed(self, pairs: Sequence[Pair]) -> bool:
        """Tell whether the forms of some pairs are plainly each in the other word's language."""
        sample = pairs[:: len(pairs) // 1000 + 1]
        words = [*sample, *((second, first) for first, second in sample)]
        as_given = sum(bool(self.homographs(word.form, word.language)) for word, _ in words)
        swapped = sum(bool(self.homographs(word.form, other.language)) for word, other in words)
        return swapped > 2 * as_given and swapped >= len(words) / 4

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
        return self._linked_by(self.unlinked(*self.links(first, second)).adjacency)

    def touching(self, *languages: str) -> "WordGraph":
        """Return the graph of only the dictionaries that hold one of these languages, words renumbered."""
        wanted = np.isin(self.languages, languages)[self.language]
        return self.keeping(lambda one, other: wanted[one] | wanted[other])

    def keeping(self, is_kept: Callable[[Ids, Ids], Flags]) -> "WordGraph":
        """Return the graph of the links whose two ends pass a test, words renumbered."""
        links = sparse.triu(self.adjacency, format="coo")
        kept = is_kept(links.row, links.col)
        return self._linked_by(_symmetric(links.row[kept], links.col[kept], len(self)))

    def hubs(self, source: str, target: str) -> Ids:
        """Return the pivots that would join too many pairs of two languages, or else of their own two."""
        hubs = []
        for word in np.flatnonzero(np.diff(self.adjacency.indptr) > 2 * MAX_PATHS_PER_PIVOT**0.5).tolist():
            sizes = Counter(self.languages[code] for code in self.language[self.neighbours(word)])
            pairs = sizes[source] * sizes[target] or math.prod(size for _, size in sizes.most_common(2))
            if pairs > MAX_PATHS_PER_PIVOT and self.languages[self.language[word]] not in (source, target):
                hubs.append(word)
        return np.array(hubs, np.int32)

    def bridges(self, first: str, second: str) -> list[str]:
        """Return the second language's neighbours that share a pivot language with the first.

        That with the largest dictionary comes first. If the two do share a pivot, there are none.
        """

        def neighbours(language: str) -> set[str]:
            return {code for pair in self.dictionaries if language in pair for code in pair} - {language}

        of_first, of_second = neighbours(first) - {second}, neighbours(second) - {first}
        if of_first & of_second:
            return []
        found = [language for language in sorted(of_second) if neighbours(language) & of_first]
        return sorted(found, key=lambda code: -self.dictionaries[min(code, second), max(code, second)])

    def linked(self, first: Ids, second: Ids) -> "WordGraph":
        """Return the graph with more links. Numbers are kept."""
        return replace(self, adjacency=self.adjacency.maximum(_symmetric(first, second, len(self))))

    def unlinked(self, first: Ids, second: Ids) -> "WordGraph":
        """Return the graph without some links. Numbers are kept."""
        kept = self.adjacency - _symmetric(first, second, len(self))
        kept.eliminate_zeros()
        return replace(self, adjacency=kept)

    def without_hubs(self, source: str, target: str) -> "WordGraph":
        """Return the graph without the links of its hubs. Numbers are kept."""
        hubs = self.hubs(source, target)
        rows, columns = self.adjacency[hubs].nonzero()
        return self.unlinked(hubs[rows], columns) if len(hubs) else self

    def _linked_by(self, kept: sparse.csr_array) -> "WordGraph":
        """Return the graph of some of the links, without the words that then have none."""
        ids = np.flatnonzero(np.diff(kept.indptr))
        spans = {
            language: slice(*np.searchsorted(ids, [span.start, span.stop]).tolist())
            for language, span in self.spans.items()
        }
        spans = {language: span for language, span in spans.items() if span.stop > span.start}
        used = np.union1d(self.pos[ids], [0])
        pos = np.searchsorted(used, self.pos[ids]).astype(np.uint8)
        glosses = self.glosses
        if glosses:
            glosses = glosses.where(kept[glosses.head, glosses.gloss] > 0)
        return WordGraph(
            self.forms[ids],
            pos,
            tuple(self.pos_names[code] for code in used),
            spans,
            kept[ids][:, ids].sorted_indices(),
            glosses.renumbered(np.cumsum(np.diff(kept.indptr) > 0) - 1),
        )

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
        links = (move.T @ self.adjacency @ move).tocoo()
        return replace(self, adjacency=_symmetric(links.row, links.col, len(self)))


def keys(first: Ids, second: Ids) -> Ids:
    """Return one number for each pair, which sorts as the pairs do."""
    return np.asarray((first.astype(np.int64) << 32) | second.astype(np.int64))


def _symmetric(left: Ids, right: Ids, size: int) -> sparse.csr_array:
    places = np.concatenate([left, right]).astype(np.int32), np.concatenate([right, left]).astype(np.int32)
    matrix = sparse.csr_array((np.ones(len(places[0]), np.float32), places), shape=(size, size))
    matrix.data[:] = 1
    return matrix


def connected(
    dictionaries: Collection[tuple[str, str]], source: str, target: str, through: Container[str] | None = None
) -> bool:
    """Tell whether a chain of dictionaries, other than their own, joins two languages through some others."""
    pairs = [set(pair) for pair in dictionaries if set(pair) != {source, target}]
    pairs = [
        pair for pair in pairs if through is None or all(code in through for code in pair - {source, target})
    ]
    reached = {source}
    while target not in reached:
        further = reached.union(*(pair for pair in pairs if pair & reached))
        if further == reached:
            return False
        reached = further
    return True


def numbered(graph: WordGraph, pairs: Sequence[Pair]) -> tuple[Ids, Ids]:
    """Return the first and the second words of some pairs as numbers in a graph, or -1.

    Where either the list or the graph gives no part of speech, the form decides, so a pair may give several.
    """

    @cache
    def numbers(word: Word) -> list[int]:
        namesakes = graph.homographs(word.form, word.language)
        fitting = [n for n in namesakes if not word.pos or graph.pos_names[graph.pos[n]] in (word.pos, "")]
        return fitting or [-1]

    ends = [found for one, other in pairs for found in product(numbers(one), numbers(other))]
    first, second = np.array(ends, np.int32).reshape(-1, 2).T
    return first, second
