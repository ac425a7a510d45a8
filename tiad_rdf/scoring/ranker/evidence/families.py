"""Evidence from word families: if a pivot joins quick and rapide, quickly and rapidement are likelier too."""

from collections.abc import Iterator

import numpy as np

from tiad_rdf.scoring.ranker.evidence.base import Candidates, EvidenceKind, Feature
from tiad_rdf.scoring.ranker.matrices import Pairs, membership, pruned_product, sample, strongest, valued
from tiad_rdf.scoring.ranker.pairing import Pairing

_STEM = 5
"""The letters that the words of a family share."""
_PROPOSED = 2
_MEMBERS = 8
"""Of a family, those with the most translations may be proposed."""


class Families(EvidenceKind):
    """A family is the words of one language that start alike, whatever their parts of speech."""

    def __init__(self, pairing: Pairing) -> None:
        super().__init__(pairing)
        stems = pairing.letters.stems(_STEM)
        self._family = [np.unique(stems[side.span], return_inverse=True)[1] for side in pairing.sides]
        self._members = first, second = [membership(own) for own in self._family]
        self._joined = (first.T @ pairing.pivoted @ second).tocsr()

    def proposals(self) -> Iterator[Pairs]:
        first, second = (
            strongest(valued(own, np.log(2 + self.pairing.degree[side.span])).T.tocsr(), _MEMBERS)
            for own, side in zip(self._members, self.pairing.sides, strict=True)
        )
        mutual = strongest(self._joined, _PROPOSED).minimum(strongest(self._joined.T.tocsr(), _PROPOSED).T)
        yield self.best_pairs(pruned_product((first.T @ mutual).tocsr(), second, 2 * _MEMBERS), _PROPOSED)

    def features(self, candidates: Candidates) -> Iterator[Feature]:
        pivoted, (first, second) = self.pairing.pivoted, candidates.pairs
        families = self._family[0][first], self._family[1][second]
        own, whole = sample(pivoted, first, second), sample(self._joined, *families)
        one = sample(pivoted @ self._members[1], first, families[1]) - own
        other = sample((self._members[0].T @ pivoted).tocsr(), families[0], second) - own
        yield "partner's relatives", np.maximum(one, 0), np.maximum(other, 0)
        yield from candidates.against_rivals("relatives", np.maximum(whole - one - other - own, 0).round(4))
        totals = self._joined.sum(axis=1)[families[0]], self._joined.sum(axis=0)[families[1]]
        yield "share", whole / (totals[0] + 0.1), whole / (totals[1] + 0.1)
