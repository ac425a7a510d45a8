"""Evidence from a headword's own entry: which of its senses and gloss words lead to a candidate."""

from collections.abc import Iterator

import numpy as np

from tiad_rdf.model.wordgraph import Floats, Ids, keys
from tiad_rdf.scoring.matrices import Matrix, Pairs, rows_of, strongest
from tiad_rdf.scoring.ranker.evidence.base import Candidates, EvidenceKind, Feature
from tiad_rdf.scoring.ranker.glosses import EXACT, HEAD_WORD, VARIANT
from tiad_rdf.scoring.ranker.pairing import Pairing

_PROPOSED = 20


class Glosses(EvidenceKind):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__(pairing)
        assert pairing.glosses
        routes = self._routes = pairing.glosses
        self._side = int(routes.head[0] >= pairing.sides[1].span.start)
        own, other = pairing.sides[self._side], pairing.sides[1 - self._side]
        self._ends = routes.head - own.span.start, routes.target - other.span.start
        self._shape = len(own.words), len(other.words)

    @classmethod
    def present(cls, pairing: Pairing) -> bool:
        return pairing.glosses is not None

    def proposals(self) -> Iterator[Pairs]:
        """Propose each headword's best, and each sense's. After a fallback, the part of speech may differ."""
        routes = self._routes
        best = strongest(Matrix((routes.weight + 1e-9, self._ends), shape=self._shape), _PROPOSED)
        order = np.lexsort((-routes.weight, routes.sense, routes.head))
        firsts = order[np.unique(keys(routes.head, routes.sense)[order], return_index=True)[1]]
        for one, other in (rows_of(best), best.indices), (self._ends[0][firsts], self._ends[1][firsts]):
            yield (other, one) if self._side else (one, other)

    def features(self, candidates: Candidates) -> Iterator[Feature]:
        routes, side, heads = self._routes, self._side, candidates.pairs[self._side]
        listed, own = keys(*candidates.pairs), keys(*self._ends[:: -1 if side else 1])
        places = np.searchsorted(listed, own).clip(max=len(listed) - 1)
        held, weight, sense = listed[places] == own, routes.weight, routes.sense

        def total(values: np.ndarray) -> Floats:
            return np.bincount(places[held], values[held], len(listed)).astype(float)

        def greatest(values: np.ndarray) -> Floats:
            found = np.zeros(len(listed))
            np.maximum.at(found, places[held], values[held].astype(float))
            return found

        def distinct(values: Ids) -> Floats:
            """Count the values among the routes of some confidence."""
            pairs = np.unique(keys(places, values)[held & (routes.confidence > 0.2)])
            return np.bincount(pairs >> 32, minlength=len(listed)).astype(float)

        def of_head(values: Ids) -> Floats:
            pairs = np.unique(keys(self._ends[0], values))
            return np.bincount(pairs >> 32, minlength=self._shape[0])[heads].astype(float)

        senses = of_head(sense)
        yield "glossed side", (senses > 0) * (1 - side), (senses > 0) * side
        yield "senses", senses
        yield "gloss words", of_head(routes.gloss)
        yield from candidates.against_rivals("weight", total(weight))
        for name, fallback in (("exact", EXACT), ("variant", VARIANT), ("head word", HEAD_WORD)):
            confidence = greatest(routes.confidence * (routes.fallback == fallback))
            yield name, confidence
            yield f"best {name}", candidates.best(side, confidence)
        unordered = total(routes.confidence**2 * (routes.fallback != HEAD_WORD))
        yield "in any order", unordered
        yield "in any order, against the best", unordered / (candidates.best(side, unordered) + 0.01)
        best = np.zeros(len(self.pairing.graph), np.float32)
        np.maximum.at(best, routes.base, routes.confidence)
        yield "first for its gloss", greatest((routes.confidence / best[routes.base]) ** 8)
        yield "first word", greatest(routes.confidence * (routes.place == 1))
        yield "first sense", greatest(routes.confidence * (sense == 1))
        yield "first of all", greatest(routes.confidence * (sense * routes.place == 1))
        yield "earliest sense", greatest(1 / sense)
        yield "earliest place", greatest(1 / routes.place)
        yield "direct", greatest(routes.is_direct)
        yield "joined", greatest(routes.is_joined)
        yield "has direct", candidates.best(side, greatest(routes.is_direct))
        yield "witnesses", distinct(routes.gloss)
        yield "senses that agree", distinct(sense)
        yield "other part of speech", ~self.pairing.graph.agree(*candidates.words)
