"""The best paths between two words that no single pivot joins."""

import heapq
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tiad_rdf.model.wordgraph import WordGraph

MAX_STEPS = 6
_PATHS = 3
_BEAM = 200


class _Walk(NamedTuple):
    weight: float
    words: tuple[int, ...]
    """All that it passes, from its start to its end."""


_Walks = dict[int, _Walk]
"""For each word reached, the best walk there."""


class Routes:
    """A path weighs more the fewer translations its pivots have."""

    def __init__(self, graph: WordGraph, languages: Collection[str]) -> None:
        self._graph = graph
        self._open = np.isin(graph.languages, list(languages))[graph.language]
        self._walks = lru_cache(maxsize=4096)(self._extend)
        self._onward = lru_cache(maxsize=65536)(self._neighbours)

    def between(self, source: int, target: int) -> list[tuple[int, ...]]:
        """Return the pivots of the best of the shortest paths."""
        if source > target:
            return [path[::-1] for path in self.between(target, source)]
        for steps in range(2, MAX_STEPS + 1):
            there, back = self._walks(source, steps - steps // 2), self._walks(target, steps // 2)
            found = []
            for meeting in there.keys() & back.keys():
                one, other = there[meeting], back[meeting]
                path = (*one.words, *reversed(other.words[:-1]))
                if len(set(path)) == len(path):
                    found.append((-one.weight * other.weight, path))
            if found:
                return [path[1:-1] for _, path in heapq.nsmallest(_PATHS, found)]
        return []

    def is_open(self, word: int) -> bool:
        return bool(self._open[word])

    def _neighbours(self, word: int) -> list[int]:
        linked = self._graph.neighbours(word)
        found: list[int] = linked[self._open[linked]].tolist()
        return found

    def _extend(self, start: int, steps: int) -> _Walks:
        """Return the weightiest walks of a number of steps."""
        if not steps:
            return {start: _Walk(1.0, (start,))}
        walks: _Walks = {}
        for end, walk in self._walks(start, steps - 1).items():
            onward = self._onward(end)
            weight = walk.weight / max(len(onward), 1)
            for reached in onward:
                is_better = reached not in walks or walks[reached].weight < weight
                if is_better and reached not in walk.words:
                    walks[reached] = _Walk(weight, (*walk.words, reached))
        if len(walks) <= _BEAM:
            return walks
        return {end: walks[end] for end in heapq.nlargest(_BEAM, walks, key=lambda end: walks[end].weight)}
