"""A pairing's candidates, and all the evidence on each as a table of numbers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from tiad_rdf.model.wordgraph import Flags, Floats, Ids
from tiad_rdf.scoring.ranker import spelling, structure
from tiad_rdf.scoring.ranker.cooccurrence import Cooccurrence
from tiad_rdf.scoring.ranker.matrices import (
    Matrix,
    Pairs,
    masked,
    pruned_product,
    rows_of,
    sample,
    strongest,
    union,
)
from tiad_rdf.scoring.ranker.pairing import Pairing
from tiad_rdf.scoring.ranker.structure import Feature

_BY_WALKS = 8
_BY_SPELLING = 3
_BY_CORPUS = 5

_GROUPS: dict[str, Callable[[Pairing, Pairs], Iterator[Feature]]] = {
    "walks": structure.walks,
    "otic": structure.otic,
    "oneta": structure.oneta,
    "senses": structure.pivot_senses,
    "words": structure.words,
    "cognates": spelling.cognates,
    "endings": spelling.endings,
}
_CONTESTED = ("neighbourhoods", "edits", "look-alike", "corpus cosine", "aligned")
"""The features that are also compared with those of each word's other candidates."""


@dataclass(frozen=True, eq=False)
class Table:
    """Candidates, as numbers in the pairing's graph, with a row of values for each."""

    first: Ids
    second: Ids
    values: Floats
    names: tuple[tuple[str, str], ...]
    """Each column's group and feature. A feature that each word has takes two columns."""

    @property
    def mirror(self) -> Ids:
        """The order of the columns in which the two words have changed places."""
        order = np.arange(len(self.names))
        for column in range(1, len(order)):
            if self.names[column] == self.names[column - 1]:
                order[column - 1 : column + 1] = column, column - 1
        return order

    def rows(self, kept: Ids | Flags) -> "Table":
        return Table(self.first[kept], self.second[kept], self.values[kept], self.names)

    def columns(self, wanted: Callable[[str], bool]) -> "Table":
        """Keep the features of the groups that pass a test."""
        kept = [column for column, (group, _) in enumerate(self.names) if wanted(group)]
        return Table(self.first, self.second, self.values[:, kept], tuple(self.names[n] for n in kept))


def tabulate(pairing: Pairing, corpus: Cooccurrence | None = None, also: Pairs | None = None) -> Table:
    """Find and describe the candidates. Those in `also`, as numbers in the graph, are always among them."""
    first, second = pairing.sides
    alike = (
        spelling.look_alikes(pairing, first, second),
        spelling.look_alikes(pairing, second, first).T.tocsr(),
    )
    found = [
        _best(pairing, pairing.pivoted),
        _best(pairing, alike[0] + alike[1], _BY_SPELLING),
        _best(pairing, _by_walks(pairing), _BY_WALKS),
    ]
    if corpus is not None:
        found.append(_best(pairing, corpus.associated(), _BY_CORPUS))
    if also is not None:
        found.append((also[0] - first.span.start, also[1] - second.span.start))
    pairs = union(*found)

    def evidence() -> Iterator[tuple[str, Feature]]:
        for group, describe in _GROUPS.items():
            yield from ((group, feature) for feature in describe(pairing, pairs))
        one, other = (sample(matrix, *pairs) for matrix in alike)
        yield "cognates", ("look-alikes", one, other)
        yield "cognates", ("look-alike", one + other)
        if corpus is not None:
            yield from (("corpus", feature) for feature in corpus.features(pairs))

    names, columns = [], []
    for group, feature in evidence():
        for name, *values in (feature, *(_rivalry(pairs, *feature) if feature[0] in _CONTESTED else ())):
            names += [(group, name)] * len(values)
            # Counts and weights have long tails, which a network learns badly from.
            columns += [np.log1p(np.sqrt(np.asarray(own, np.float32))).astype(np.float16) for own in values]
    return Table(first.words[pairs[0]], second.words[pairs[1]], np.stack(columns).T, tuple(names))


def _by_walks(pairing: Pairing) -> Matrix:
    first, second = (side.neighbourhood for side in pairing.sides)
    forward = pruned_product(first, second.T.tocsr(), 2 * _BY_WALKS)
    return forward.maximum(pruned_product(second, first.T.tocsr(), 2 * _BY_WALKS).T)


def _best(pairing: Pairing, weights: Matrix, count: int | None = None) -> Pairs:
    """Return the pairs of one part of speech: all, or those among the best few of either word."""
    first, second = pairing.sides
    weights = masked(
        weights, pairing.graph.agree(first.words[rows_of(weights)], second.words[weights.indices])
    )
    if count is not None:
        weights = strongest(weights, count) + strongest(weights.T.tocsr(), count).T
    return rows_of(weights), weights.indices


def _rivalry(pairs: Pairs, name: str, values: np.ndarray, *_: np.ndarray) -> Iterator[Feature]:
    """Compare each candidate's value with those of the candidates that share a word with it."""
    values = values.astype(np.float32)
    best, total = [], []
    for words in pairs:
        greatest = np.zeros(words.max(initial=0) + 1, np.float32)
        np.maximum.at(greatest, words, values)
        best.append(np.maximum(greatest[words], 1e-12))
        total.append(np.maximum(np.bincount(words, values)[words], 1e-12))
    yield f"best {name}", best[0], best[1]
    yield f"{name} against the best", values / best[0], values / best[1]
    yield f"{name} against all", values / total[0], values / total[1]
