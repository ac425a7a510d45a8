"""Evidence from how common the two words are, each against the other and against its rivals."""

from collections.abc import Iterator

import numpy as np

from tiad_rdf.scoring.ranker.evidence.base import Candidates, EvidenceKind, Feature
from tiad_rdf.scoring.ranker.pairing import Pairing


class Frequency(EvidenceKind):
    """Values are on the Zipf scale, and are 0 for a language whose frequencies are unknown."""

    long_tailed = False

    @classmethod
    def present(cls, pairing: Pairing) -> bool:
        return any(side.zipf is not None for side in pairing.sides)

    def features(self, candidates: Candidates) -> Iterator[Feature]:
        first, second = (self._of_side(candidates, side) for side in range(2))
        for name in first:
            yield name, first[name], second[name]
        both = first["known"] * second["known"]
        gap = (first["lemma"] - second["lemma"]) * both
        yield "excess", np.maximum(gap, 0), np.maximum(-gap, 0)

    def _of_side(self, candidates: Candidates, place: int) -> dict[str, np.ndarray]:
        side, words = self.pairing.sides[place], candidates.pairs[place]
        partner = 1 - place
        zipf = side.zipf
        if zipf is None:
            form = lemma = floor = known = np.zeros(len(words), np.float32)
        else:
            # Counts know no part of speech, so homographs share theirs as they share their translations.
            form, lemma = zipf.form[words], (zipf.lemma + np.log10(side.share_of_form))[words]
            floor, known = np.full(len(words), zipf.floor), np.ones(len(words), np.float32)
        weight = candidates.closeness**2
        likely = weight >= candidates.best(partner, weight) / 4
        usual = candidates.total(partner, candidates.share(partner, weight + 1e-6) * lemma)
        return {
            "known": known,
            "floor": floor,
            "form": form,
            "lemma": lemma,
            "above the rivals": lemma - usual,
            "above the commonest rival": lemma - candidates.best(partner, np.where(likely, lemma, 0)),
            "share among rivals": known * candidates.share(partner, weight * 10 ** (lemma / 2)),
        }
