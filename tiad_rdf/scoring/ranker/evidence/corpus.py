"""Evidence from an aligned corpus: ONETA over its topics, and a word alignment of its documents."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from tiad_rdf.model.wordgraph import Floats, Ids, keys
from tiad_rdf.scoring import matrices
from tiad_rdf.scoring.matrices import (
    Matrix,
    Pairs,
    SharedEntries,
    masked,
    membership,
    rows_of,
    strongest,
    valued,
)
from tiad_rdf.scoring.oneta.scorer import CORPUS_SOLVER
from tiad_rdf.scoring.oneta.spaces import CorpusSpace
from tiad_rdf.scoring.ranker.evidence.base import Candidates, EvidenceKind, Feature
from tiad_rdf.scoring.ranker.pairing import Pairing
from tiad_rdf.topics.aligned import CorpusHalf

_log = logging.getLogger(__name__)

MAX_MEETINGS = 1_000_000_000
"""Of a corpus whose documents hold more pairs of lemmas than this, an even sample is used."""

_PROPOSED = 5
_ASSOCIATES = 12
_MIN_COSINE = 0.03
_ROUNDS = 4
_MAX_LEMMAS = 4
"""Of a multiword, the rarest are looked for."""
_SOLVER = replace(CORPUS_SOLVER, kernel_size=50)
"""A small kernel ranks single words as well as a large one, and is far quicker on so many candidates."""


@dataclass(frozen=True, eq=False)
class _Terms:
    """A term is a lemma, or a multiword's lemmas. Words that differ in part of speech alone share one."""

    of_word: Ids
    vectors: Matrix
    """Terms × documents, with rows of unit length."""

    @property
    def documents(self) -> Ids:
        return np.asarray(np.diff(self.vectors.indptr))


class Cooccurrence(EvidenceKind):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__(pairing)
        aligned = pairing.resources.corpora.aligned(*pairing.languages)
        self._space = CorpusSpace(pairing.graph, aligned, _SOLVER)
        counted = [aligned.side(side.language) for side in pairing.sides]
        lengths = [np.bincount(half.counts.indices, minlength=len(aligned)) for half in counted]
        stride = int(lengths[0] @ lengths[1]) // MAX_MEETINGS + 1
        if stride > 1:
            _log.info("The corpus is large, so the ranker reads one document in %d.", stride)
        # To meet in a short document says more than to meet in a long one.
        weights = (lengths[0] + lengths[1] + 10.0) ** -0.5
        self._terms = [
            _terms(half, side.forms, weights, stride)
            for half, side in zip(counted, pairing.sides, strict=True)
        ]
        self._corpus = np.repeat(
            np.arange(len(aligned.topics), dtype=np.int16), list(map(len, aligned.topics))
        )[::stride]
        first, second = (terms.vectors for terms in self._terms)
        near = matrices.pruned_product(first, second.T.tocsr(), 3 * _ASSOCIATES, _MIN_COSINE)
        self._near = strongest(near, _ASSOCIATES).maximum(strongest(near.T.tocsr(), _ASSOCIATES).T)

    @classmethod
    def present(cls, pairing: Pairing) -> bool:
        return bool(pairing.resources.corpora.aligned(*pairing.languages))

    def proposals(self) -> Iterator[Pairs]:
        """Propose by the cosine of two words' documents, which counts for less if they seldom meet."""
        (first, second), near = self._terms, self._near
        met = near.data * np.sqrt(
            first.documents[rows_of(near)] * second.documents[near.indices].astype(float)
        )
        near = valued(near, near.data * (met - 1) / (met + 2))
        near = membership(first.of_word) @ masked(near, near.data > 0.02) @ membership(second.of_word).T
        yield self.best_pairs(near, _PROPOSED)

    def features(self, candidates: Candidates) -> Iterator[Feature]:
        cosines = np.abs(self._space.cosines(*self.pairing.languages, *candidates.words))
        candidates.cosines["corpus"] = cosines
        first, second = self._terms
        first_words, second_words = candidates.pairs
        asked = first.of_word[first_words], second.of_word[second_words]
        # Each term's associates compete for its documents too, though they may be no candidates.
        rows, columns = matrices.union(asked, (rows_of(self._near), self._near.indices))
        wanted = np.searchsorted(keys(rows, columns), keys(*asked))
        shared = matrices.shared_entries(first.vectors, second.vectors, (rows, columns))
        first_sizes, second_sizes = first.documents[rows] + 1.0, second.documents[columns] + 1.0

        met = np.bincount(shared.pair, minlength=len(rows))
        yield "documents", first_sizes[wanted] - 1, second_sizes[wanted] - 1
        yield "shared documents", met[wanted]
        yield from candidates.against_rivals("oneta", np.nan_to_num(cosines))
        yield "share of documents", (met / first_sizes)[wanted], (met / second_sizes)[wanted]
        yield "lift", (met / (1 + first_sizes * second_sizes / len(self._corpus)))[wanted]
        yield "corpora", self._corpora_of_pairs(shared, len(rows))[wanted]

        mean_sizes = np.sqrt(first_sizes * second_sizes)
        links = self._alignments(shared, mean_sizes)
        yield from candidates.against_rivals("aligned", (links / mean_sizes)[wanted])
        yield "alignments", links[wanted]
        yield "share aligned", (links / first_sizes)[wanted], (links / second_sizes)[wanted]
        yield "aligned when met", (links / (met + 0.5))[wanted]

    def _corpora_of_pairs(self, shared: SharedEntries, count: int) -> Ids:
        """Return in how many of the corpora each pair of terms meets."""
        starts_pair = np.diff(shared.pair, prepend=-1) != 0
        starts_corpus = np.diff(self._corpus[shared.column], prepend=-1) != 0
        return np.bincount(shared.pair[starts_pair | starts_corpus], minlength=count)

    def _alignments(self, shared: SharedEntries, mean_sizes: Floats) -> Floats:
        """Return how often each pair of terms is expected to be aligned, in the documents where they meet.

        As in IBM Model 1 (Brown and others, 1993), the terms of a document share out each term of its
        translation, so that "of" no longer claims every word. Here both directions must agree.
        """
        first, second = self._terms
        products = first.vectors.data[shared.in_first] * second.vectors.data[shared.in_second]
        strength = links = np.bincount(shared.pair, products, len(mean_sizes)).astype(float)
        for _ in range(_ROUNDS):
            claim = strength[shared.pair]
            rivals = np.sqrt(np.bincount(shared.in_first, claim) + 0.01)[shared.in_first]
            rivals *= np.sqrt(np.bincount(shared.in_second, claim) + 0.01)[shared.in_second]
            claim /= rivals
            links = np.bincount(shared.pair, claim, len(mean_sizes)).astype(float)
            strength = links / mean_sizes
        return links


def _terms(counted: CorpusHalf, forms: list[str], weights: Floats, stride: int) -> _Terms:
    """Return the terms of some forms, as vectors over every `stride`th document."""
    lemmas = counted.terms(forms)
    numbers: dict[bytes, int] = {}
    spelt = (lemmas.indices[start:stop].tobytes() for start, stop in pairwise(lemmas.indptr.tolist()))
    of_word = np.array([numbers.setdefault(term, len(numbers)) for term in spelt])
    _, first_words = np.unique(of_word, return_index=True)
    terms = lemmas[first_words].sign().astype(np.float32)
    present = (counted.counts[:, ::stride] if stride > 1 else counted.counts).sign().astype(np.float32)
    # A multiword is in those documents of its rarest lemma that hold its other lemmas too.
    rarest_first = terms.indices[np.lexsort((np.diff(present.indptr)[terms.indices], rows_of(terms)))]
    sizes, starts = np.diff(terms.indptr), terms.indptr[:-1]
    found = present[rarest_first[starts[sizes > 0]]]
    ends = found.indptr[np.append(0, np.cumsum(sizes > 0))]
    held = Matrix((found.data, found.indices, ends), shape=(len(sizes), present.shape[1]))
    for place in range(1, min(sizes.max(initial=0), _MAX_LEMMAS)):
        rows, kept = rows_of(held), np.ones(held.nnz, bool)
        longer = np.flatnonzero(sizes[rows] > place)
        next_lemmas = rarest_first[starts[rows[longer]] + place]
        kept[longer] = matrices.sample(present, next_lemmas, held.indices[longer]) > 0
        held = masked(held, kept)
    return _Terms(of_word, matrices.unit_rows(valued(held, weights[::stride][held.indices])))
