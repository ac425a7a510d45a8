"""Evidence from ONETA: the cosine of two words' vectors over dictionary topics."""

from collections.abc import Iterator

import numpy as np

from tiad_rdf.scoring.oneta.scorer import DICTIONARY_SOLVER
from tiad_rdf.scoring.oneta.spaces import DictionarySpace
from tiad_rdf.scoring.ranker.evidence.base import Candidates, EvidenceKind, Feature


class DictionaryTopics(EvidenceKind):
    def features(self, candidates: Candidates) -> Iterator[Feature]:
        space = DictionarySpace(self.pairing.graph, *self.pairing.languages, DICTIONARY_SOLVER)
        cosines = candidates.cosines["oneta"] = np.abs(
            space.cosines(*self.pairing.languages, *candidates.words)
        )
        yield "scored", ~np.isnan(cosines)
        yield from candidates.against_rivals("cosine", np.nan_to_num(cosines))
