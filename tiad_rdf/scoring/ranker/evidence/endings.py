"""Evidence from how often two endings go together in other pairs that a pivot joins, as -ly and -ment do."""

from collections.abc import Iterator

import numpy as np

from tiad_rdf.model.wordgraph import Floats, Ids, keys
from tiad_rdf.scoring.ranker.evidence.base import Candidates, EvidenceKind, Feature
from tiad_rdf.scoring.ranker.letters import KEY_LETTERS, first_letters
from tiad_rdf.scoring.ranker.matrices import sample


class Endings(EvidenceKind):
    def features(self, candidates: Candidates) -> Iterator[Feature]:
        letters, ends = self.pairing.letters, candidates.words
        trust = np.minimum(sample(self.pairing.pivoted, *candidates.pairs), 1)
        last = [letters.tail[words] >> 6 * (KEY_LETTERS - 3) for words in ends]
        together = _among_others(keys(*last), trust)
        yield (
            "together",
            together / (_among_others(last[0], trust) + 1),
            together / (_among_others(last[1], trust) + 1),
        )

        start = letters.common_start(*ends)
        akin = np.flatnonzero(start >= 3)
        rests = (first_letters(letters.tail[w[akin]], letters.length[w[akin]] - start[akin]) for w in ends)
        change = keys(*(np.unique(rest, return_inverse=True)[1] for rest in rests))
        seen, tried = np.zeros((2, len(start)))
        seen[akin] = _among_others(change, trust[akin])
        tried[akin] = _among_others(change, np.ones(len(akin)))
        yield "same change", seen
        yield "change's record", seen / (tried + 2)


def _among_others(groups: Ids, values: Floats) -> Floats:
    _, places = np.unique(groups, return_inverse=True)
    return np.asarray(np.maximum(np.bincount(places, values)[places] - values, 0))
