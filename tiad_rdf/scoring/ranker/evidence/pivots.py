"""Evidence from the pivot words that the two words share."""

from collections.abc import Iterator

import numpy as np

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
        # The word that most dictionaries hold is usually the everyday one.
        popular = pairing.choice_by(pairing.degree[pairing.links.indices].astype(np.float32) ** 3)
        yield "chance by popularity", *pairing.chances(popular, pairs)
        yield from self._inverse_consultation(pairs)

    def _inverse_consultation(self, pairs: Pairs) -> Iterator[Feature]:
        """OTIC in each language that has a dictionary with both."""
        graph, (first, second) = self.pairing.graph, self.pairing.sides
        best, total, agreeing, consulted = np.zeros((4, len(pairs[0])), np.float32)
        for place in np.intersect1d(first.by_language.indices, second.by_language.indices):
            span = graph.span(graph.languages[place])
            one, other = first.links[:, span], second.links[:, span]
            sizes = np.diff(one.indptr)[pairs[0]], np.diff(other.indptr)[pairs[1]]
            overlap = 2 * dots(one, other, pairs) / np.maximum(sizes[0] + sizes[1], 1)
            best, total = np.maximum(best, overlap), total + overlap
            agreeing += overlap > 0
            consulted += np.minimum(*sizes) > 0
        yield "best otic", best
        yield "mean otic", total / np.maximum(consulted, 1)
        yield "agreeing languages", agreeing
        yield "dissenting languages", consulted - agreeing
