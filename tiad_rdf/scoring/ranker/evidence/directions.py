"""Evidence from Apertium's direction marks: a word's rarer translations are used only towards it."""

from collections.abc import Iterator

import numpy as np

from tiad_rdf.scoring.matrices import dots, rows_of, sample, valued
from tiad_rdf.scoring.ranker.evidence.base import Candidates, EvidenceKind, Feature
from tiad_rdf.scoring.ranker.pairing import Pairing

_MARKED_WEIGHT = 0.02
"""Of a step against a mark, where a free step weighs 1."""


class Directions(EvidenceKind):
    @classmethod
    def present(cls, pairing: Pairing) -> bool:
        forbidden = pairing.graph.forbidden
        return any(forbidden[side.span].nnz or forbidden[:, side.span].nnz for side in pairing.sides)

    def features(self, candidates: Candidates) -> Iterator[Feature]:
        pairing, pairs, links = self.pairing, candidates.pairs, self.pairing.links
        marked = sample(pairing.graph.forbidden, rows_of(links), links.indices)
        yield "marks", np.ones(len(candidates))
        yield "chance", *pairing.chances(pairing.choice_by(np.where(marked, _MARKED_WEIGHT, 1)), pairs)

        free = valued(links, 1 - marked)
        leaving = [free[side.span] for side in pairing.sides]
        arriving = [free[:, side.span].T.tocsr() for side in pairing.sides]
        paths = np.maximum(dots(pairing.sides[0].links, pairing.sides[1].links, pairs), 1)
        yield "free paths", dots(leaving[0], arriving[1], pairs), dots(arriving[0], leaving[1], pairs)
        for name, steps in (("free to leave", leaving), ("free to arrive", arriving)):
            first, second = pairing.sides
            yield (
                name,
                dots(steps[0], second.links, pairs) / paths,
                dots(first.links, steps[1], pairs) / paths,
            )
        for name, steps in (("marked to leave", leaving), ("marked to arrive", arriving)):
            degrees = (np.maximum(pairing.degree[side.span], 1) for side in pairing.sides)
            one, other = (1 - own.sum(axis=1) / degree for own, degree in zip(steps, degrees, strict=True))
            yield name, one[pairs[0]], other[pairs[1]]
