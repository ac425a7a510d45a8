"""The best paths between two words that no single pivot joins."""

import heapq
from collections.abc import Collection
from functools import lru_cache

import numpy as np

from tiad_rdf.model.wordgraph import WordGraph

MAX_STEPS = 6
_PATHS = 3
_BEAM = 200

Walks = dict[int, tuple[float, tuple[int, ...]]]
"""For each word reached, the weight of the best walk there and all the words on it."""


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
            found = [
                (-there[word][0] * back[word][0], (*there[word][1], *back[word][1][-2::-1]))
                for word in there.keys() & back.keys()
            ]
            if simple := [path for _, path in sorted(found) if len(set(path)) == len(path)]:
                return [path[1:-1] for path in simple[:_PATHS]]
        return []

    def is_open(self, word: int) -> bool:
        return bool(self._open[word])

    def _neighbours(self, word: int) -> list[int]:
        linked = self._graph.neighbours(word)
        found: list[int] = linked[self._open[linked]].tolist()
        return found

    def _extend(self, start: int, steps: int) -> Walks:
        if not steps:
            return {start: (1.0, (start,))}
        walks: Walks = {}
        for word, (weight, path) in self._walks(start, steps - 1).items():
            onward = self._onward(word)
            for reached in onward:
                if reached not in path and (reached not in walks or walks[reached][0] < weight / len(onward)):
                    walks[reached] = weight / len(onward), (*path, reached)
        if len(walks) <= _BEAM:
            return walks
        return dict(heapq.nlargest(_BEAM, walks.items(), key=lambda walk: walk[1][0]))
