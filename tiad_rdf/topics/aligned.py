"""The topics that two languages share in some corpora, and dictionary words as documents over them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, repeat

import numpy as np
from scipy import sparse

from tiad_rdf.model.tokens import lemmatiser, tokenise
from tiad_rdf.model.wordgraph import Ids
from tiad_rdf.topics.counts import CountedCorpus


@lru_cache(maxsize=2**19)
def _lemmas(form: str, language: str) -> tuple[str, ...]:
    """Return a form's lemmas. They are cached, since the ranker asks again for each dictionary it hides."""
    return tuple(map(lemmatiser(language), tokenise(form, language)))


@dataclass(frozen=True, eq=False)
class CorpusHalf:
    """One language's half of the shared topics."""

    language: str
    lemmas: dict[str, int]
    counts: sparse.csr_array
    """The counts, with a row for each lemma and a column for each topic."""

    def terms(self, forms: Sequence[str]) -> sparse.csr_array:
        """Return forms × lemmas. The row of a form is empty unless the topics hold all its tokens."""
        spelt = [_lemmas(form, self.language) for form in forms]
        rows = np.repeat(np.arange(len(forms), dtype=np.int32), list(map(len, spelt)))
        columns = np.fromiter(map(self.lemmas.get, chain.from_iterable(spelt), repeat(-1)), np.int32)
        # The last item stands for -1, a lemma that no corpus has.
        is_held = np.append(np.diff(self.counts.indptr) > 0, False)
        lacks_a_token = np.bincount(rows[~is_held[columns]], minlength=len(forms)) > 0
        is_kept = ~lacks_a_token[rows]
        cells = np.ones(is_kept.sum()), (rows[is_kept], columns[is_kept])
        return sparse.csr_array(cells, shape=(len(forms), len(self.lemmas)))


@dataclass(frozen=True, eq=False)
class Aligned:
    """The topics of some corpora, in order, that have a document in both of two languages."""

    corpora: tuple[CountedCorpus, ...]
    topics: tuple[Ids, ...]
    """The numbers of those topics within each corpus."""
    _sides: dict[str, CorpusHalf] = field(default_factory=dict)

    @classmethod
    def of(cls, corpora: Sequence[CountedCorpus], first: str, second: str) -> "Aligned":
        kept, topics = [], []
        for corpus in corpora:
            if first in corpus.counts and second in corpus.counts:
                has_first = np.diff(corpus.counts[first].matrix.indptr) > 0
                has_second = np.diff(corpus.counts[second].matrix.indptr) > 0
                shared = np.flatnonzero(has_first & has_second)
                if len(shared):
                    kept.append(corpus)
                    topics.append(shared)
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
            is_first = not parts  # The first corpus's lemmas keep their numbers, which spares a copy.
            columns = part.indices if is_first else numbers[part.indices]
            parts.append((part.data, columns, part.indptr))
        rows = [
            sparse.csr_array(part, shape=(len(topics), len(lemmas)))
            for part, topics in zip(parts, self.topics, strict=True)
        ]
        joined = rows[0] if len(rows) == 1 else sparse.vstack(rows, format="csr")
        return self._sides.setdefault(language, CorpusHalf(language, lemmas, joined.T.tocsr()))
