"""Evidence from a multilingual encoder: how near the two words' vectors lie."""

from collections.abc import Iterator, Mapping

import numpy as np

from tiad_rdf.model.wordgraph import Flags, Floats, Ids
from tiad_rdf.scoring.matrices import Pairs, batches, dense_dots
from tiad_rdf.scoring.ranker.evidence.base import Candidates, EvidenceKind, Feature
from tiad_rdf.scoring.ranker.pairing import Pairing, Side, has_pos

MAX_WORDS = 50_000
"""Of a language, those with the most translations."""

_MAX_BLANKS = 2
_NEAREST = 10
_PROPOSED = 5
_TRUST = (0.2, 0.6)
"""The agreement with the graph at which an encoder begins to count, and at which it counts in full."""


class Similarity(EvidenceKind):
    long_tailed = False

    def __init__(self, pairing: Pairing) -> None:
        super().__init__(pairing)
        self._words = [encodable(pairing, side) for side in pairing.sides]
        self._vectors = list(map(self._centred, pairing.sides, self._words))
        self._nearest, self._cosines = zip(*map(self._search, range(2)), strict=True)

    @classmethod
    def present(cls, pairing: Pairing) -> bool:
        encoder = pairing.resources.encoder
        return encoder is not None and all(len(encodable(pairing, side)) > 1 for side in pairing.sides)

    def proposals(self) -> Iterator[Pairs]:
        for side in range(2):
            rows, ranks = np.nonzero(self._cosines[side][:, :_PROPOSED] > 0)
            words = self._words[side][rows]
            partners = self._words[1 - side][self._nearest[side][rows, ranks]]
            yield (partners, words) if side else (words, partners)

    def features(self, candidates: Candidates) -> Iterator[Feature]:
        held = list(map(np.isin, candidates.pairs, self._words))
        both = np.flatnonzero(held[0] & held[1])
        rows = [np.searchsorted(self._words[side], candidates.pairs[side][both]) for side in range(2)]
        cosine = dense_dots(self._vectors[0], self._vectors[1], rows)

        def spread(values: np.ndarray) -> Floats:
            whole = np.zeros(len(candidates), np.float32)
            whole[both] = values
            return whole

        near = [self._cosines[side][rows[side]] for side in range(2)]
        crowd = [cosines.mean(axis=1) for cosines in near]
        ranks = [(cosines > cosine[:, None] + 1e-4).sum(axis=1) for cosines in near]
        yield "encoded", held[0], held[1]
        yield "both encoded", spread(np.ones(len(both)))
        yield "cosine", spread(cosine)
        # Cross-domain similarity local scaling (Conneau and others, 2018) marks down words near everything.
        yield "csls", spread(2 * cosine - crowd[0] - crowd[1])
        yield "crowd", spread(crowd[0]), spread(crowd[1])
        yield "below the nearest", spread(near[0][:, 0] - cosine), spread(near[1][:, 0] - cosine)
        one, other = (spread(np.log((_NEAREST + 1) / (rank + 1))) for rank in ranks)
        yield "rank", one, other
        weight = (candidates.closeness + 0.01) * spread(np.exp(8 * cosine))
        yield "share among rivals", candidates.share(0, weight), candidates.share(1, weight)

        # A synonym of a word's likeliest translations is likely too.
        joined = self.pairing.pivoted[self._words[0]][:, self._words[1]].power(2)
        usual = _unit(joined @ self._vectors[1]), _unit(joined.T @ self._vectors[0])
        one = dense_dots(usual[0], self._vectors[1], rows)
        other = dense_dots(self._vectors[0], usual[1], rows)
        yield "like its translations", spread(one), spread(other)
        yield "translations alike", spread(dense_dots(*usual, rows))
        total = spread(np.maximum(one + other + cosine, 0))
        yield "all against the best", total - candidates.best(0, total), total - candidates.best(1, total)

    def _centred(self, side: Side, words: Ids) -> Floats:
        """Taking away a language's mean takes away what its vectors say only of the language."""
        assert self.pairing.resources.encoder
        vectors = self.pairing.resources.encoder.vectors([side.forms[n] for n in words], side.language)
        return _unit(vectors - vectors.mean(axis=0))

    def _search(self, side: int) -> tuple[Ids, Floats]:
        """Return each word's nearest of its part of speech in the other language, and their cosines."""
        graph = self.pairing.graph
        words, other = (self.pairing.sides[n].words[self._words[n]] for n in (side, 1 - side))
        nearest = np.zeros((len(words), _NEAREST), np.int32)
        cosines = np.zeros((len(words), _NEAREST), np.float32)
        for pos in np.unique(graph.pos[words]):
            rows = np.flatnonzero(graph.pos[words] == pos)
            columns = np.flatnonzero(graph.agree(words[rows[:1]], other))
            count = min(_NEAREST, len(columns))
            if not count:
                continue
            targets = self._vectors[1 - side][columns].T
            for batch in batches(np.full(len(rows), len(columns))):
                block = self._vectors[side][rows[batch]] @ targets
                top = np.argpartition(block, -count, axis=1)[:, -count:]
                top = np.take_along_axis(top, np.argsort(-np.take_along_axis(block, top, 1)), 1)
                nearest[rows[batch], :count] = columns[top]
                cosines[rows[batch], :count] = np.take_along_axis(block, top, 1)
        return nearest, cosines


def _unit(vectors: Floats) -> Floats:
    from sklearn.preprocessing import normalize  # It takes a second to import.

    return np.asarray(normalize(vectors))


def encodable(pairing: Pairing, side: Side) -> Ids:
    """Return the places of the words worth encoding, which are neither names nor long phrases."""
    is_name = has_pos(pairing.graph, "properNoun")[side.span]
    places = np.flatnonzero((pairing.letters.blanks[side.span] <= _MAX_BLANKS) & ~is_name)
    return np.sort(places[np.argsort(-pairing.degree[side.words[places]], kind="stable")[:MAX_WORDS]])


def is_trial(columns: Mapping[str, Floats]) -> Flags:
    """Pick the pairs to try an encoder on: those spelt differently, since any puts look-alikes together."""
    unlike = (columns["spelling.likeness"] < 0.35) & (columns["pivots.count"] > 0)
    return unlike & (columns["encoder.both encoded"] > 0)


def trust(columns: Mapping[str, Floats], guesses: Floats) -> float:
    """Return from 0 to 1 how well an encoder knows two languages, given trials' chances without it."""
    found = np.maximum(columns["encoder.rank.1"], columns["encoder.rank.2"]) > 0
    weights = np.maximum(guesses - 0.5, 0)
    # On a tiny graph there are few trials, and the user's choice of encoder stands.
    return float(np.interp((weights @ found + 1) / (weights.sum() + 1), _TRUST, (0, 1)))
