"""Evidence from the user's own scores for pairs, whose scale and worth are found from the graph."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy.special import expit

from tiad_rdf.model.wordgraph import Floats, keys, numbered
from tiad_rdf.scoring.matrices import Matrix, Pairs, sample
from tiad_rdf.scoring.ranker.evidence.base import Candidates, EvidenceKind, Feature
from tiad_rdf.scoring.ranker.pairing import Pairing
from tiad_rdf.scoring.ranker.resources import PairScores

_PROPOSED = 5
_LEVELS = 6
_ROUNDS = 5
_PRIOR_PAIRS = 60
_MAX_LOG_ODDS = 5.0


class Supplied(EvidenceKind):
    """No model is fitted on these features. `log_odds` weighs them in each run."""

    long_tailed = False

    def __init__(self, pairing: Pairing) -> None:
        super().__init__(pairing)
        self._quantiles = [self._matrix(own) for own in pairing.resources.scores_for(pairing.languages)]

    @classmethod
    def present(cls, pairing: Pairing) -> bool:
        return bool(pairing.resources.scores_for(pairing.languages))

    def proposals(self) -> Iterator[Pairs]:
        return (self.best_pairs(matrix, _PROPOSED) for matrix in self._quantiles)

    def features(self, candidates: Candidates) -> Iterator[Feature]:
        for number, matrix in enumerate(self._quantiles, 1):
            quantile = sample(matrix, *candidates.pairs)
            best = [candidates.best(side, quantile) for side in range(2)]
            yield f"quantile {number}", quantile
            yield f"words covered {number}", np.sign(best[0]) + np.sign(best[1])
            yield f"best for {number}", np.sum([(quantile > 0) & (quantile == own) for own in best], axis=0)

    def _matrix(self, scores: PairScores) -> Matrix:
        """Return first words × second words: each score's rank in its file, from above 0 to 1."""
        sides = self.pairing.sides
        from scipy.stats import rankdata  # It takes half a second to import.

        first, second, rows = numbered(self.pairing.graph, list(scores.scores))
        quantiles = (rankdata(list(scores.scores.values())) / len(scores.scores))[rows]
        held = np.flatnonzero((first >= 0) & (second >= 0))
        held = held[np.argsort(-quantiles[held], kind="stable")]
        held = held[np.unique(keys(first[held], second[held]), return_index=True)[1]]
        cells = first[held] - sides[0].span.start, second[held] - sides[1].span.start
        shape = len(sides[0].words), len(sides[1].words)
        return Matrix((quantiles[held].astype(np.float32), cells), shape=shape)


def log_odds(columns: Mapping[str, Floats], guesses: Floats) -> Floats:
    """Return what the supplied scores add to the log-odds that were found without them.

    Candidates fall into classes by what a file says of them. Expectation maximisation finds how much likelier
    each class is among right pairs than among wrong ones, so noise adds little and a cost counts against.
    """
    added = np.zeros(len(guesses))
    for number in range(1, 1 + sum(name.startswith("supplied.quantile") for name in columns)):
        quantile, covered, best = (
            columns[f"supplied.{name} {number}"] for name in ("quantile", "words covered", "best for")
        )
        classes = np.where(quantile > 0, 3 * np.ceil(quantile * _LEVELS) + best, covered).astype(np.intp)
        ratio = np.zeros(classes.max(initial=0) + 1)
        for _ in range(_ROUNDS):
            right = expit(guesses + added + ratio[classes])
            # Each class starts with a few pairs that say nothing.
            ratios = (
                (np.bincount(classes, own, len(ratio)) + _PRIOR_PAIRS * own.mean()) / own.sum()
                for own in (right, 1 - right)
            )
            ratio = np.clip(np.log(np.divide(*ratios)), -_MAX_LOG_ODDS, _MAX_LOG_ODDS)
        added += ratio[classes]
    return added
