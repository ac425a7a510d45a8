"""Counting the lemmas of aligned text as it streams past, and weighting the counts."""

import logging
from array import array
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tiad_rdf.model.tokens import lemmatiser, tokenise
from tiad_rdf.model.wordgraph import Floats, Ids
from tiad_rdf.runtime import progress
from tiad_rdf.topics.documents import Topic

_log = logging.getLogger(__name__)


_BATCH_TOKENS = 1_000_000
MAX_COUNT = np.iinfo(np.uint16).max


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each lemma of one language stands in each topic."""

    lemmas: list[str]
    matrix: sparse.csr_array
    """Topics × lemmas. The row of a topic with no document in this language is empty."""


@dataclass(frozen=True, eq=False)
class CountedCorpus:
    """A corpus without its text."""

    name: str
    labels: list[str]
    languages: tuple[str, ...]
    """All that the text has, counted or not."""
    counts: dict[str, Counts]


def count(name: str, topics: Iterable[Topic], languages: Collection[str] | None = None) -> CountedCorpus:
    """Count some languages of a corpus, or all. Only the counts and the vocabulary stay in memory."""
    labels: list[str] = []
    found: set[str] = set()
    counters: dict[str, _Counter] = {}
    with progress.step(f"Counting words in {name}") as advance:
        for topic in topics:
            for language, text in topic.documents.items():
                found.add(language)
                if languages is None or language in languages:
                    if language not in counters:
                        counters[language] = _Counter(language)
                    counters[language].add(len(labels), text)
            labels.append(topic.label)
            advance(1)
    if not found:
        _log.warning("%s has no text under a language's code, such as en, so it gives no topics.", name)
    counts = {language: counters.pop(language).finish(len(labels)) for language in sorted(counters)}
    return CountedCorpus(name, labels, tuple(sorted(found)), counts)


class _Vocabulary(dict[str, int]):
    """The number of each token's lemma. Each distinct token is lemmatised once."""

    def __init__(self, language: str) -> None:
        self.lemmas: dict[str, int] = {}
        self._lemmatise = lemmatiser(language)

    def __missing__(self, token: str) -> int:
        lemma = self._lemmatise(token)
        number = self.lemmas.setdefault(lemma, len(self.lemmas))
        self[token] = number
        return number


class _Counter:
    def __init__(self, language: str) -> None:
        self._language = language
        self._vocabulary = _Vocabulary(language)
        self._tokens: list[int] = []
        self._ends = [0]
        self._topics, self._sizes = array("i"), array("i")
        self._lemmas, self._counts = array("i"), array("H")

    def add(self, topic: int, text: str) -> None:
        self._tokens += map(self._vocabulary.__getitem__, tokenise(text, self._language))
        self._ends.append(len(self._tokens))
        self._topics.append(topic)
        if len(self._tokens) >= _BATCH_TOKENS:
            self._flush()

    def _flush(self) -> None:
        shape = len(self._ends) - 1, len(self._vocabulary.lemmas)
        tokens = np.array(self._tokens, np.int32)
        batch = sparse.csr_array((np.ones_like(tokens), tokens, self._ends), shape=shape)
        batch.sum_duplicates()
        self._sizes.frombytes(np.diff(batch.indptr).astype(np.int32).tobytes())
        self._lemmas.frombytes(batch.indices.astype(np.int32).tobytes())
        self._counts.frombytes(np.minimum(batch.data, MAX_COUNT).astype(np.uint16).tobytes())
        self._tokens, self._ends = [], [0]

    def finish(self, topics: int) -> Counts:
        self._flush()
        sizes = np.zeros(topics, np.int32)
        sizes[np.asarray(self._topics)] = self._sizes
        lemmas = list(self._vocabulary.lemmas)
        return Counts(
            lemmas, count_matrix(sizes, np.asarray(self._lemmas), np.asarray(self._counts), len(lemmas))
        )


def count_matrix(sizes: Ids, lemmas: Ids, counts: Ids, width: int) -> sparse.csr_array:
    """Return topics × lemmas from each topic's number of distinct lemmas, and all those lemmas in order."""
    ends = np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])
    # SciPy widens both index arrays to the wider one's type, which would double the larger array.
    ends = ends.astype(sparse.get_index_dtype(maxval=max(len(lemmas), ends[-1])))
    return sparse.csr_array((counts, lemmas, ends), shape=(len(sizes), width))


_BATCH_ENTRIES = 4_000_000


def weigh(counts: sparse.csr_array, weighting: str) -> sparse.csr_array:
    """Return X for words × topics counts. It shares their index arrays."""
    sizes = np.diff(counts.indptr)
    data = counts.data.astype(np.float64)
    idf = word_weights(counts, weighting)
    squares = np.zeros(counts.shape[1])
    for rows, cells in _batches(counts):
        data[cells] *= np.repeat(idf[rows], sizes[rows])
        squares += np.bincount(counts.indices[cells], data[cells] ** 2, len(squares))
    lengths = np.sqrt(squares)
    for _, cells in _batches(counts):
        data[cells] /= lengths[counts.indices[cells]]
    return sparse.csr_array((data, counts.indices, counts.indptr), shape=counts.shape)


def word_weights(counts: sparse.csr_array, weighting: str) -> Floats:
    """Return what one occurrence of each word weighs."""
    if weighting == "counts":
        return np.ones(counts.shape[0])
    # One more topic than there are, so that a word in all of them keeps a little weight.
    return np.asarray(np.log((counts.shape[1] + 1) / np.maximum(np.diff(counts.indptr), 1)))


def _batches(matrix: sparse.csr_array) -> Iterator[tuple[slice, slice]]:
    """Yield runs of rows with their entries, so that no temporary array is as long as the matrix."""
    cuts = np.searchsorted(matrix.indptr, range(0, matrix.nnz, _BATCH_ENTRIES)).tolist()
    for start, stop in zip(cuts, [*cuts[1:], matrix.shape[0]], strict=False):
        yield slice(start, stop), slice(matrix.indptr[start], matrix.indptr[stop])
