"""The best paths between two words that no single pivot joins."""

import heapq
from collections.abc import Collection

import numpy as np
from scipy.sparse.csgraph import connected_components

from tiad_rdf.model.wordgraph import WordGraph
from tiad_rdf.scoring.matrices import masked

MAX_STEPS = 6
_PATHS = 3
_BEAM = 200
_REMEMBERED = 4096
"""How many sets of walks are kept for the next pairs, which often share a word."""

_Walks = dict[int, tuple[float, tuple[int, ...]]]
"""For each word reached, the weight of the best walk there and all the words on it."""


class Routes:
    """Finds paths through some languages. A path weighs more the fewer translations its pivots have."""

    def __init__(self, graph: WordGraph, languages: Collection[str]) -> None:
        self._is_open = np.isin(graph.languages, list(languages))[graph.language]
        links = masked(graph.adjacency, self._is_open[graph.adjacency.indices])
        self._starts, self._linked = memoryview(links.indptr), memoryview(links.indices)
        _, self._component = connected_components(links, directed=False)
        self._remembered: dict[tuple[int, int], _Walks] = {}

    def between(self, source: int, target: int) -> list[tuple[int, ...]]:
        """Return the pivots of the best of the shortest paths."""
        if source > target:
            return [path[::-1] for path in self.between(target, source)]
        if self._component[source] != self._component[target]:
            return []
        for steps in range(2, MAX_STEPS + 1):
            there, back = self._walks(source, steps - steps // 2), self._walks(target, steps // 2)
            found = []
            for meeting in there.keys() & back.keys():
                (weight, words), (weight_back, words_back) = there[meeting], back[meeting]
                path = (*words, *reversed(words_back[:-1]))
                if len(set(path)) == len(path):
                    found.append((-weight * weight_back, path))
            if found:
                return [path[1:-1] for _, path in heapq.nsmallest(_PATHS, found)]
        return []

    def is_open(self, word: int) -> bool:
        return bool(self._is_open[word])

    def _walks(self, start: int, steps: int) -> _Walks:
        """Return the weightiest walks of a number of steps."""
        if not steps:
            return {start: (1.0, (start,))}
        if (start, steps) not in self._remembered:
            if len(self._remembered) >= _REMEMBERED:
                self._remembered.clear()
            self._remembered[start, steps] = self._extended(self._walks(start, steps - 1))
        return self._remembered[start, steps]

    def _extended(self, shorter: _Walks) -> _Walks:
        walks: _Walks = {}
        weights: dict[int, float] = {}
        for end, (weight_so_far, words) in shorter.items():
            onward = self._linked[self._starts[end] : self._starts[end + 1]]
            weight = weight_so_far / (len(onward) or 1)
            for reached in onward:
                if weight > weights.get(reached, 0.0) and reached not in words:
                    weights[reached] = weight
                    walks[reached] = weight, (*words, reached)
        if len(walks) <= _BEAM:
            return walks
        return {end: walks[end] for end in sorted(weights, key=weights.__getitem__, reverse=True)[:_BEAM]}
