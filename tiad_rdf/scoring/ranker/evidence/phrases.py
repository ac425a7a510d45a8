"""Evidence on multiwords: whether the parts of the one translate the parts of the other."""

from collections.abc import Iterator

import numpy as np

from tiad_rdf.scoring.matrices import Matrix, row_dots, shares
from tiad_rdf.scoring.ranker.evidence.base import Candidates, EvidenceKind, Feature
from tiad_rdf.scoring.ranker.pairing import Side

_MIN_LETTERS = 4
"""Shorter parts are mostly articles and prepositions."""
_STEM = 5
"""The letters of a part that are compared, so that its inflection matters little."""


class Phrases(EvidenceKind):
    def features(self, candidates: Candidates) -> Iterator[Feature]:
        pairing, blanks = self.pairing, self.pairing.letters.blanks
        parts = [_parts(side) for side in pairing.sides]
        single = [
            own.multiply((blanks[side.span] == 0)[:, None]).tocsr()
            for own, side in zip(parts, pairing.sides, strict=True)
        ]
        translates = single[0].T @ pairing.pivoted @ single[1]
        asked = np.flatnonzero(blanks[candidates.words[0]] + blanks[candidates.words[1]])
        first, second = (own[asked] for own in candidates.pairs)
        found = np.zeros((2, len(candidates)), np.float32)
        found[0, asked] = row_dots(shares(parts[0]), first, (parts[1] @ translates.T).sign(), second)
        found[1, asked] = row_dots((parts[0] @ translates).sign(), first, shares(parts[1]), second)
        yield "parts translated", found[0], found[1]


def _parts(side: Side) -> Matrix:
    """Return words × the stems of their parts."""
    numbers: dict[str, int] = {}
    cells = [
        (row, numbers.setdefault(part[:_STEM], len(numbers)))
        for row, form in enumerate(side.forms)
        for part in form.replace("-", " ").split()
        if len(part) >= _MIN_LETTERS
    ]
    rows, columns = np.array(cells, np.int32).reshape(-1, 2).T
    return Matrix(
        (np.ones(len(rows), np.float32), (rows, columns)), shape=(len(side.forms), len(numbers) + 1)
    )
