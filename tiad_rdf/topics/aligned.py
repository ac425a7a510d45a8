"""The topics that two languages share in some corpora, and dictionary words as documents over them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from scipy import sparse

from tiad_rdf.model.tokens import lemmatiser, tokenise
from tiad_rdf.model.wordgraph import Ids
from tiad_rdf.topics.counts import CountedCorpus


@lru_cache(maxsize=2**19)
def _lemmas(form: str, language: str) -> tuple[str, ...]:
    """Remembered, since the ranker asks for a language's words again for each dictionary that it hides."""
    return tuple(map(lemmatiser(language), tokenise(form, language)))


@dataclass(frozen=True, eq=False)
class CorpusHalf:
    """One language's half of the shared topics."""

    language: str
    lemmas: dict[str, int]
    counts: sparse.csr_array
    """Lemmas × topics."""

    def terms(self, forms: Sequence[str]) -> sparse.csr_array:
        """Return forms × lemmas. The row of a form is empty unless the topics hold all its tokens."""
        is_held = [*(np.diff(self.counts.indptr) > 0).tolist(), False]
        lemmas: list[int] = []
        ends = [0]
        for form in forms:
            found = [self.lemmas.get(lemma, -1) for lemma in _lemmas(form, self.language)]
            if all(is_held[lemma] for lemma in found):
                lemmas += found
            ends.append(len(lemmas))
        places = np.array(lemmas, np.int32), np.array(ends, np.int32)
        terms = sparse.csr_array((np.ones(len(lemmas)), *places), shape=(len(forms), len(self.lemmas)))
        terms.sum_duplicates()
        return terms


@dataclass(frozen=True, eq=False)
class Aligned:
    """The topics of some corpora, in order, that have a document in both of two languages."""

    corpora: tuple[CountedCorpus, ...]
    topics: tuple[Ids, ...]
    """Those of each corpus."""
    _sides: dict[str, CorpusHalf] = field(default_factory=dict)

    @classmethod
    def of(cls, corpora: Sequence[CountedCorpus], first: str, second: str) -> "Aligned":
        kept, topics = [], []
        for corpus in corpora:
            if first in corpus.counts and second in corpus.counts:
                a, b = (np.diff(corpus.counts[language].matrix.indptr) > 0 for language in (first, second))
                if (a & b).any():
                    kept.append(corpus)
                    topics.append(np.flatnonzero(a & b))
        return cls(tuple(kept), tuple(topics))

    def __len__(self) -> int:
        return sum(map(len, self.topics))

    def label(self, topic: int) -> tuple[str, str]:
        """Return the name of a topic's corpus, and its label there."""
        for corpus, topics in zip(self.corpora, self.topics, strict=True):
            if topic < len(topics):
                return corpus.name, corpus.labels[topics[topic]]
            topic -= len(topics)
        raise IndexError(topic)

    def side(self, language: str) -> CorpusHalf:
        """Return one language's counts, over the joint vocabulary of the corpora."""
        if language in self._sides:
            return self._sides[language]
        lemmas: dict[str, int] = {}
        parts: list[tuple[Ids, Ids, Ids]] = []
        for corpus, topics in zip(self.corpora, self.topics, strict=True):
            counts = corpus.counts[language]
            numbers = np.array([lemmas.setdefault(lemma, len(lemmas)) for lemma in counts.lemmas], np.int32)
            part = counts.matrix if len(topics) == len(corpus.labels) else counts.matrix[topics]
            parts.append((part.data, numbers[part.indices] if parts else part.indices, part.indptr))
        rows = [sparse.csr_array(part, shape=(len(part[2]) - 1, len(lemmas))) for part in parts]
        joined = rows[0] if len(rows) == 1 else sparse.vstack(rows, format="csr")
        return self._sides.setdefault(language, CorpusHalf(language, lemmas, joined.T.tocsr()))
