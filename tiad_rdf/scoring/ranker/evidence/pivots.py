"""Evidence from the pivot words that the two words share."""

from collections.abc import Iterator

from tiad_rdf.scoring.ranker.evidence.base import Candidates, EvidenceKind, Feature
from tiad_rdf.scoring.ranker.matrices import Pairs, dots, sample


class Pivots(EvidenceKind):
    def proposals(self) -> Iterator[Pairs]:
        yield self.best_pairs(self.pairing.pivoted)

    def features(self, candidates: Candidates) -> Iterator[Feature]:
        pairing, pairs = self.pairing, candidates.pairs
        yield "count", dots(pairing.sides[0].links, pairing.sides[1].links, pairs)
        yield "weight", sample(pairing.pivoted, *pairs)
        yield "chance", *pairing.chances(pairing.choice, pairs)
