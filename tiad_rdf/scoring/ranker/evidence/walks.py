"""Evidence from paths of up to six steps: whether walks from the two words end in the same places."""

from collections.abc import Iterator

import numpy as np

from tiad_rdf.scoring.ranker.evidence.base import Candidates, EvidenceKind, Feature
from tiad_rdf.scoring.ranker.matrices import Pairs, dots, pruned_product, shares

_PROPOSED = 8


class Walks(EvidenceKind):
    def proposals(self) -> Iterator[Pairs]:
        first, second = (side.neighbourhood for side in self.pairing.sides)
        forward = pruned_product(first, second.T.tocsr(), 2 * _PROPOSED)
        backward = pruned_product(second, first.T.tocsr(), 2 * _PROPOSED)
        yield self.best_pairs(forward.maximum(backward.T), _PROPOSED)

    def features(self, candidates: Candidates) -> Iterator[Feature]:
        (first, second), pairs = self.pairing.sides, candidates.pairs
        yield from candidates.against_rivals("closeness", candidates.closeness)
        yield "three steps", dots(first.two_steps, second.one_step, pairs)
        near_first, near_second = ((side.one_step + side.two_steps).sign() for side in (first, second))
        yield (
            "reached",
            dots(shares(first.links), near_second, pairs),
            dots(near_first, shares(second.links), pairs),
        )
        shared = dots(near_first, near_second, pairs)
        sizes = np.diff(near_first.indptr)[pairs[0]], np.diff(near_second.indptr)[pairs[1]]
        yield "overlap", shared / np.maximum(sizes[0], 1), shared / np.maximum(sizes[1], 1)
