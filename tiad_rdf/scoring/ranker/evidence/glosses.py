"""Evidence from a headword's own entry: which of its senses and gloss words lead to a candidate."""

from collections.abc import Iterator

import numpy as np

from tiad_rdf.model.wordgraph import Flags, Floats, Ids, keys
from tiad_rdf.scoring.matrices import Matrix, Pairs, greatest_in_group, places_in, rows_of, strongest, union
from tiad_rdf.scoring.ranker.evidence.base import Candidates, EvidenceKind, Feature
from tiad_rdf.scoring.ranker.glosses import EXACT, HEAD_WORD, VARIANT
from tiad_rdf.scoring.ranker.pairing import Pairing

_PROPOSED = 20
_WITNESS = 0.2
"""The confidence from which a route counts as a witness."""


class Glosses(EvidenceKind):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__(pairing)
        assert pairing.glosses
        self._routes = routes = pairing.glosses
        first, second = pairing.sides
        self._heads_are_second = bool(routes.head[0] >= second.span.start)
        head_side, target_side = (second, first) if self._heads_are_second else (first, second)
        self._heads = routes.head - head_side.span.start
        self._targets = routes.target - target_side.span.start
        self._shape = len(head_side.words), len(target_side.words)

    @classmethod
    def present(cls, pairing: Pairing) -> bool:
        return pairing.glosses is not None

    def proposals(self) -> Iterator[Pairs]:
        """Propose each headword's best, and each sense's. After a fallback, the part of speech may differ."""
        routes = self._routes
        weights = Matrix((routes.weight + 1e-9, (self._heads, self._targets)), shape=self._shape)
        best = strongest(weights, _PROPOSED)
        yield self._as_pairs(rows_of(best), best.indices)
        order = np.argsort(-routes.weight, kind="stable")
        _, firsts = np.unique(keys(routes.head, routes.sense)[order], return_index=True)
        yield self._as_pairs(self._heads[order[firsts]], self._targets[order[firsts]])

    def features(self, candidates: Candidates) -> Iterator[Feature]:
        routes, side = self._routes, int(self._heads_are_second)
        over = _OverRoutes(candidates, self._as_pairs(self._heads, self._targets))
        senses = self._count_for_heads(routes.sense)[candidates.pairs[side]]
        none = np.zeros(len(candidates), bool)
        yield ("glossed side", none, senses > 0) if side else ("glossed side", senses > 0, none)
        yield "senses", senses
        yield "gloss words", self._count_for_heads(routes.gloss)[candidates.pairs[side]]
        yield from candidates.against_rivals("weight", over.total(routes.weight))

        def surest(is_counted: Flags) -> Floats:
            return over.greatest(np.where(is_counted, routes.confidence, 0))

        for name, fallback in (("exact", EXACT), ("variant", VARIANT), ("head word", HEAD_WORD)):
            confidence = surest(routes.fallback == fallback)
            yield name, confidence
            yield f"best {name}", candidates.best(side, confidence)
        unordered = over.total(np.where(routes.fallback == HEAD_WORD, 0, routes.confidence**2))
        yield "in any order", unordered
        yield "in any order, against the best", unordered / (candidates.best(side, unordered) + 0.01)
        against_best = routes.confidence / greatest_in_group(routes.base, routes.confidence)
        yield "first for its gloss", over.greatest(against_best**8)
        yield "first word", surest(routes.place == 1)
        yield "first sense", surest(routes.sense == 1)
        yield "first of all", surest((routes.sense == 1) & (routes.place == 1))
        yield "earliest sense", over.greatest(1 / routes.sense)
        yield "earliest place", over.greatest(1 / routes.place)
        is_direct = over.greatest(routes.is_direct)
        yield "direct", is_direct
        yield "joined", over.greatest(routes.is_joined)
        yield "has direct", candidates.best(side, is_direct)
        is_witness = routes.confidence > _WITNESS
        yield "witnesses", over.distinct(routes.gloss, is_witness)
        yield "senses that agree", over.distinct(routes.sense, is_witness)
        yield "other part of speech", ~self.pairing.graph.agree(*candidates.words)

    def _as_pairs(self, heads: Ids, targets: Ids) -> Pairs:
        return (targets, heads) if self._heads_are_second else (heads, targets)

    def _count_for_heads(self, values: Ids) -> Floats:
        """Return for each headword the number of distinct values among its routes."""
        heads, _ = union((self._heads, values))
        return np.bincount(heads, minlength=self._shape[0]).astype(float)


class _OverRoutes:
    """Sums up values that the routes have, for each candidate that they lead to."""

    def __init__(self, candidates: Candidates, route_ends: Pairs) -> None:
        places = places_in(keys(*candidates.pairs), keys(*route_ends))
        self._leads_to_one = places >= 0
        self._places = places[self._leads_to_one]
        self._count = len(candidates)

    def total(self, values: np.ndarray) -> Floats:
        return np.bincount(self._places, values[self._leads_to_one], self._count).astype(float)

    def greatest(self, values: np.ndarray) -> Floats:
        found = np.zeros(self._count)
        np.maximum.at(found, self._places, values[self._leads_to_one].astype(float))
        return found

    def distinct(self, values: Ids, is_counted: Flags) -> Floats:
        counted = is_counted[self._leads_to_one]
        places, _ = union((self._places[counted], values[self._leads_to_one][counted]))
        return np.bincount(places, minlength=self._count).astype(float)
