"""How often a term and a candidate stand in the two sides of one translated sentence of the bundled corpus.

Concepts tell which words are right. The corpus tells which of them translators usually take.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from tiad_rdf.inventory.arrays import Array
from tiad_rdf.model.tokens import tokenise
from tiad_rdf.model.words import Word
from tiad_rdf.runtime.resources import CORPUS, CORPUS_LANGUAGES
from tiad_rdf.scoring.matrices import row_dots
from tiad_rdf.topics.aligned import Aligned, CorpusHalf
from tiad_rdf.topics.corpora import align, find_corpora

SENTENCES = CORPUS / "tatoeba.topics"
"""Everyday sentences. The other bundled corpora add nothing to them here."""


class Cooccurrence:
    """Counts the sentences that hold terms and target words.

    A pair of languages is read when it is first needed.
    """

    def __init__(self, target: str) -> None:
        self._target = target
        self._aligned: dict[str, Aligned] = {}

    def counts(self, terms: Sequence[Word], forms: Sequence[str]) -> tuple[Array, Array, Array]:
        """Return for each pair the number of sentences with the term, with the target word, and with both."""
        with_term, with_word, with_both = np.zeros((3, len(terms)))
        if self._target not in CORPUS_LANGUAGES:
            return with_term, with_word, with_both
        for language in sorted({term.language for term in terms} & CORPUS_LANGUAGES):
            if language not in self._aligned:
                self._aligned[language] = align(find_corpora([SENTENCES]), language, self._target)
            aligned = self._aligned[language]
            pairs = [pair for pair, term in enumerate(terms) if term.language == language]
            left, left_rows = _sentences(aligned.side(language), [terms[pair].form for pair in pairs])
            right, right_rows = _sentences(aligned.side(self._target), [forms[pair] for pair in pairs])
            with_term[pairs] = np.diff(left.indptr)[left_rows]
            with_word[pairs] = np.diff(right.indptr)[right_rows]
            with_both[pairs] = row_dots(left, left_rows, right, right_rows)
        return with_term, with_word, with_both


def _sentences(side: CorpusHalf, forms: list[str]) -> tuple[sparse.csr_array, Array]:
    """Return the distinct forms by the sentences that hold all their words, and each form's row.

    The corpus is of lemmas, as a dictionary is, so the slow lemmatiser is not needed.
    """
    rows: dict[str, int] = {}
    places = np.array([rows.setdefault(form, len(rows)) for form in forms])
    starts, sentences = side.counts.indptr, side.counts.indices
    held = []
    for form in rows:
        lemmas = [side.lemmas.get(token) for token in tokenise(form, side.language)]
        found = [sentences[:0] if n is None else sentences[starts[n] : starts[n + 1]] for n in lemmas]
        shared, *others = sorted(found, key=len) or [sentences[:0]]
        for other in others if len(shared) else ():
            shared = shared[other[np.minimum(np.searchsorted(other, shared), len(other) - 1)] == shared]
        held.append(shared)
    ends = np.cumsum([0, *map(len, held)])
    entries = np.ones(ends[-1], np.float32), np.concatenate(held), ends
    return sparse.csr_array(entries, shape=(len(held), side.counts.shape[1])), places
