"""What every kind of evidence is given and gives back."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from tiad_rdf.model.wordgraph import Floats, Ids
from tiad_rdf.scoring.matrices import Matrix, Pairs, dots, masked, rows_of, strongest
from tiad_rdf.scoring.ranker.pairing import Pairing

Feature = tuple[str, np.ndarray] | tuple[str, np.ndarray, np.ndarray]
"""A name with a value for each candidate, or with one value as seen from each of its two words."""

_TINY = 1e-12


class Candidates:
    """The pairs to describe. Two candidates that share a word are rivals."""

    def __init__(self, pairing: Pairing, pairs: Pairs) -> None:
        self._sides = first, second = pairing.sides
        self.pairs = pairs
        """Sorted, with each word as its place in its own side."""
        self.words: tuple[Ids, Ids] = first.words[pairs[0]], second.words[pairs[1]]
        """The same words as numbers in the graph."""
        self.cosines: dict[str, Floats] = {}
        """ONETA's, as the kinds `oneta` and `corpus` find them. NaN stands for a word that no topic holds."""

    def __len__(self) -> int:
        return len(self.pairs[0])

    @cached_property
    def closeness(self) -> Floats:
        """The cosine of the two words' neighbourhoods, which is 0 if no short walk joins them."""
        return dots(self._sides[0].neighbourhood, self._sides[1].neighbourhood, self.pairs)

    def best(self, side: int, values: np.ndarray) -> Floats:
        """Return for each candidate the greatest value, or 0, among those with its word on one side."""
        greatest = np.zeros(len(self._sides[side].words), np.float32)
        np.maximum.at(greatest, self.pairs[side], values.astype(np.float32))
        return greatest[self.pairs[side]]

    def share(self, side: int, values: np.ndarray) -> Floats:
        """Return each candidate's part of the sum over those with its word on one side."""
        return np.asarray(values / np.maximum(self.total(side, values), _TINY))

    def total(self, side: int, values: np.ndarray) -> Floats:
        return np.bincount(self.pairs[side], values)[self.pairs[side]].astype(np.float32)

    def against_rivals(self, name: str, values: np.ndarray) -> Iterator[Feature]:
        """Yield a feature that is never negative, and its comparisons with the rivals' values."""
        best = [np.maximum(self.best(side, values), _TINY) for side in range(2)]
        yield name, values
        yield f"best {name}", best[0], best[1]
        yield f"{name} against the best", values / best[0], values / best[1]
        yield f"{name} against all", self.share(0, values), self.share(1, values)


class EvidenceKind(ABC):
    """One kind of evidence on a pair of languages."""

    long_tailed = True
    """Whether its values are counts and weights, which the table compresses for the network's sake."""

    def __init__(self, pairing: Pairing) -> None:
        self.pairing = pairing

    @classmethod
    def present(cls, pairing: Pairing) -> bool:
        """Tell whether there is any. The model takes the features of an absent kind as 0."""
        return True

    def proposals(self) -> Iterable[Pairs]:
        """Return pairs to add to the candidates, with each word as its place in its own side."""
        return ()

    @abstractmethod
    def features(self, candidates: Candidates) -> Iterator[Feature]:
        """Yield the same names whatever the graph. Swapping the two sides swaps a feature's two values."""

    def best_pairs(self, weights: Matrix, count: int | None = None) -> Pairs:
        """Return the pairs of one part of speech: all, or those among the best few of either word."""
        first, second = self.pairing.sides
        agreeing = self.pairing.graph.agree(first.words[rows_of(weights)], second.words[weights.indices])
        weights = masked(weights, agreeing)
        if count is not None:
            weights = strongest(weights, count) + strongest(weights.T.tocsr(), count).T
        return rows_of(weights), weights.indices


def among_others(groups: Ids, values: Floats) -> Floats:
    """Return for each item the sum of the values of the others in its group."""
    _, places = np.unique(groups, return_inverse=True)
    return np.asarray(np.maximum(np.bincount(places, values)[places] - values, 0))
