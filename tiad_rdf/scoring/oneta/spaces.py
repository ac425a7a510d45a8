"""Topic spaces: a graph's words as vectors over dictionary topics, or over the topics of a corpus."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tiad_rdf.model.wordgraph import Floats, Ids, WordGraph
from tiad_rdf.scoring.oneta.blocks import block_vectors
from tiad_rdf.scoring.oneta.solvers import Solver, projected_cosines, sparse_cosines
from tiad_rdf.topics.aligned import Aligned
from tiad_rdf.topics.counts import weigh, word_weights


class _Side(NamedTuple):
    """One language's half of some pairs of words."""

    matrix: sparse.csr_array
    """The language's X."""
    terms: sparse.csr_array
    """Its distinct words as documents, one a row."""
    rows: Ids
    """The row of each pair's word among those."""


class _Held(NamedTuple):
    """The topics that hold all the tokens of a word, and the values of its unit vector there."""

    topics: Ids
    values: Floats


class Space(ABC):
    """The topics of two languages, and a solver over them."""

    def __init__(self, graph: WordGraph, solver: Solver) -> None:
        self._graph = graph
        self._solver = solver

    @abstractmethod
    def _documents(self, language: str, words: Ids) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Return a language's X, and each of these words as a document d, one a row."""

    @abstractmethod
    def _label(self, topic: int) -> tuple[str, str]:
        """Return a topic's label and the name of its corpus."""

    def cosines(self, source: str, target: str, sources: Ids, targets: Ids) -> Floats:
        """Return each pair's cosine, or NaN if no topic holds one of its words."""
        if not len(sources):
            return np.empty(0)
        sides: list[_Side] = []
        # One order for both directions, so that they round alike.
        for language, words in sorted(((source, sources), (target, targets)), key=itemgetter(0)):
            distinct, rows = np.unique(words, return_inverse=True)
            matrix, terms = self._documents(language, distinct)
            sides.append(_Side(matrix, terms, rows))
        return self._cosines(*sides)

    def _cosines(self, first: _Side, second: _Side) -> Floats:
        project = self._solver.project
        return projected_cosines(
            project(first.matrix), first.terms, first.rows, project(second.matrix), second.terms, second.rows
        )

    def shared(
        self, source: str, target: str, sources: Ids, targets: Ids, limit: int
    ) -> Iterator[list[tuple[str, str, float]]]:
        """Yield for each pair the label, corpus and weight of the weightiest topics that hold both words."""
        for left, right in zip(self._held(source, sources), self._held(target, targets), strict=True):
            topics, in_left, in_right = np.intersect1d(
                left.topics, right.topics, assume_unique=True, return_indices=True
            )
            weights = left.values[in_left] * right.values[in_right]
            best = np.argsort(-weights, kind="stable")[:limit]
            yield [(*self._label(topics[place]), float(weights[place])) for place in best]

    def _held(self, language: str, words: Ids) -> list[_Held]:
        distinct, rows = np.unique(words, return_inverse=True)
        matrix, terms = self._documents(language, distinct)
        held = []
        for row, vector in enumerate(self._vectors(matrix, terms)):
            tokens = terms[[row]].indices
            topics = np.flatnonzero(np.bincount(matrix[tokens].indices) == len(tokens))
            held.append(_Held(topics, vector[topics] / (np.linalg.norm(vector) or 1)))
        return [held[row] for row in rows]

    def _vectors(self, matrix: sparse.csr_array, terms: sparse.csr_array) -> Iterator[Floats]:
        projection = self._solver.project(matrix)
        return (projection.vectors(terms[[row]])[0] for row in range(terms.shape[0]))


class DictionarySpace(Space):
    """Each word of a third language is a topic. A word is one token, whatever its spelling."""

    def __init__(self, graph: WordGraph, first: str, second: str, solver: Solver) -> None:
        super().__init__(graph, solver)
        self._topics, counts = dictionary_topics(graph, first, second)
        self._counts = dict(zip((first, second), counts, strict=True))

    def _documents(self, language: str, words: Ids) -> tuple[sparse.csr_array, sparse.csr_array]:
        matrix = weigh(self._counts[language], self._solver.weighting)
        units = sparse.eye_array(matrix.shape[0], format="csr")
        return matrix, units[words - self._graph.span(language).start]

    def _label(self, topic: int) -> tuple[str, str]:
        (word,) = self._graph.words(self._topics[[topic]])
        return f"{word.form} ({', '.join(filter(None, (word.language, word.pos)))})", ""

    def _cosines(self, first: _Side, second: _Side) -> Floats:
        if not len(self._topics):
            return np.full(len(first.rows), np.nan)
        if self._solver.name != "exact":
            return super()._cosines(first, second)
        first_vectors = block_vectors(first.matrix, first.terms.indices, self._solver.ridge)
        second_vectors = block_vectors(second.matrix, second.terms.indices, self._solver.ridge)
        return sparse_cosines(first_vectors, first.rows, second_vectors, second.rows)

    def _vectors(self, matrix: sparse.csr_array, terms: sparse.csr_array) -> Iterator[Floats]:
        if self._solver.name != "exact":
            return super()._vectors(matrix, terms)
        vectors = block_vectors(matrix, terms.indices, self._solver.ridge)
        return (vectors[[row]].toarray()[0] for row in range(terms.shape[0]))


class CorpusSpace(Space):
    """Each aligned document is a topic. A word is the lemmas of its tokens."""

    def __init__(self, graph: WordGraph, aligned: Aligned, solver: Solver) -> None:
        super().__init__(graph, solver)
        self._aligned = aligned
        self.names = [corpus.name for corpus in aligned.corpora]

    def _documents(self, language: str, words: Ids) -> tuple[sparse.csr_array, sparse.csr_array]:
        side = self._aligned.side(language)
        terms = side.terms(self._graph.forms[words].tolist())
        terms.data *= word_weights(side.counts, self._solver.weighting)[terms.indices]
        return weigh(side.counts, self._solver.weighting), terms

    def _label(self, topic: int) -> tuple[str, str]:
        corpus, label = self._aligned.label(topic)
        return label, corpus


def dictionary_topics(graph: WordGraph, first: str, second: str) -> tuple[Ids, list[sparse.csr_array]]:
    """Return the words that are topics, and words × topics for each of the two languages.

    As in an aligned corpus, a topic has a document in both.
    """
    sides = [graph.adjacency[graph.span(language)] for language in (first, second)]
    is_topic = np.ones(len(graph), bool)
    for language, side in zip((first, second), sides, strict=True):
        is_topic &= np.bincount(side.indices, minlength=len(graph)) > 0
        is_topic[graph.span(language)] = False
    topics = np.flatnonzero(is_topic)
    return topics, [side[:, topics] for side in sides]
