"""The model's pairs as the scores of one task: in its direction, by sense, and with their paths."""

from functools import cached_property

import numpy as np

from tiad_rdf.files.cache import Arrays
from tiad_rdf.model.wordgraph import Flags, Ids, keys
from tiad_rdf.scoring import senses
from tiad_rdf.scoring.protocol import Scores, Task
from tiad_rdf.scoring.ranker.by_sense import by_sense
from tiad_rdf.scoring.ranker.glosses import GlossFollower
from tiad_rdf.scoring.ranker.routes import Routes

SENSE_FLOOR = 0.05
"""Each sense of a glossed word keeps its best translation by default, if that has this confidence."""

_LEAST_WEIGHT = 0.01


class Ranked:
    """A candidate for each source word, sense and target. The methods take the places of some of them."""

    def __init__(self, task: Task, follower: GlossFollower, pairs: Arrays) -> None:
        self._task = task
        if task.source < task.target:
            sources, targets = pairs["first"], pairs["second"]
        else:
            sources, targets = pairs["second"], pairs["first"]
        order = np.lexsort((targets, sources))
        self._pairs = {name: values[order] for name, values in pairs.items()}
        found = by_sense(task, follower, sources[order], targets[order], self._pairs["confidence"])
        self._found = found

        # A pair of no stated sense may have a route all the same: from the target's entry, or backwards.
        has_route = found.gloss >= 0
        self._head = np.where(has_route, found.source, self._of_pair("head", -1))
        self._gloss = np.where(has_route, found.gloss, self._of_pair("gloss", -1))
        self._base = np.where(has_route, found.base, self._of_pair("base", -1))
        self._sense_of_head = np.where(has_route, found.sense, self._of_pair("sense", -1))

    def scores(self) -> Scores:
        """Return the candidates that the task allows, with no threshold."""
        found, allowed = self._found, self._allowed()
        is_best = np.zeros(len(found.source), bool)
        is_best[allowed] = self._best_of_sense(allowed)
        every_candidate = Scores(
            found.source,
            found.target,
            found.confidence,
            senses=self._groups,
            long_paths=self._paths_of,
            oneta=self._of_pair("oneta", np.nan),
            best_of_sense=is_best,
            weights=self._of_pair("weight", _LEAST_WEIGHT),
            sense_numbers=found.sense,
        )
        return every_candidate.only(allowed)

    def _of_pair(self, name: str, missing: float) -> np.ndarray:
        """Return one of the pairs' arrays with an item for each candidate."""
        values = self._pairs[name]
        return np.append(values, np.array(missing, values.dtype))[self._found.pair]

    @cached_property
    def _routes(self) -> Routes:
        ends = self._task.source, self._task.target
        return Routes(self._task.graph.without_hubs(*ends), (*self._task.pivots, *ends))

    def _allowed(self) -> Ids:
        """Return the places of those that the user's query selects, or that have a path if they need one."""
        task, is_given = self._task, self._of_pair("given", False)
        if task.closed:
            return np.flatnonzero(is_given)
        closed_languages = set(task.graph.languages) - {*task.pivots, task.source, task.target}
        if task.require_path or closed_languages:
            needs_path = ~is_given
        else:
            # An affix's gloss, such as PASSADO, names a function. It only looks like a word's translation.
            forms = task.graph.forms[self._found.source].tolist()
            is_affix = np.array([form.startswith("-") or form.endswith("-") for form in forms], bool)
            needs_path = is_affix & (self._head == self._found.source) & ~is_given
        is_allowed = ~needs_path
        is_allowed[needs_path] = [bool(paths) for paths in self._paths_of(np.flatnonzero(needs_path))]
        return np.flatnonzero(is_allowed)

    def _groups(self, places: Ids) -> Ids:
        """Number the senses from 0: by the source word's entry, or else by the graph if it has no entry."""
        found, graph = self._found.where(places), self._task.graph
        numbers = found.sense - 1
        has_no_entry = ~np.isin(found.source, graph.glosses.head if self._task.senses else [])
        numbers[has_no_entry] = senses.group(graph, found.source[has_no_entry], found.target[has_no_entry])
        return numbers

    def _best_of_sense(self, places: Ids) -> Flags:
        """Tell which candidate is the best that each sense's routes lead to, if it is good enough."""
        confidence, heads = self._found.confidence[places], self._head[places]
        order = np.argsort(-confidence, kind="stable")
        _, firsts = np.unique(keys(heads, self._sense_of_head[places])[order], return_index=True)
        is_best = np.zeros(len(places), bool)
        is_best[order[firsts]] = True
        return np.asarray(is_best & (heads >= 0) & (confidence >= SENSE_FLOOR))

    def _paths_of(self, places: Ids) -> list[list[tuple[int, ...]]]:
        return [self._paths(place) for place in places.tolist()]

    def _paths(self, place: int) -> list[tuple[int, ...]]:
        """Return the pivots of a candidate's best paths, which start with its sense's gloss if they can."""
        source, target = int(self._found.source[place]), int(self._found.target[place])
        head, gloss, base = int(self._head[place]), int(self._gloss[place]), int(self._base[place])
        if head < 0 or not self._routes.is_open(gloss):
            return self._routes.between(source, target)
        far_end = target if head == source else source
        is_direct = far_end in self._task.graph.neighbours(base)
        onward = [()] if is_direct else self._routes.between(base, far_end)
        start = (gloss,) if base == gloss else (gloss, base)
        paths = [(*start, *path) for path in onward if head not in path]
        if head != source:
            paths = [path[::-1] for path in paths]
        return paths or self._paths_in_sense(source, int(self._found.sense[place]), target)

    def _paths_in_sense(self, source: int, sense: int, target: int) -> list[tuple[int, ...]]:
        """Return those of two words' best paths that start in any gloss of a sense. With no sense, all do."""
        paths = self._routes.between(source, target)
        if not sense:
            return paths
        forms = self._task.graph.forms
        return [path for path in paths if (source, sense, forms[path[0]]) in self._gloss_forms]

    @cached_property
    def _gloss_forms(self) -> set[tuple[int, int, str]]:
        """Each headword and sense with the form of each of its gloss words."""
        graph = self._task.graph
        links = graph.glosses
        return set(zip(links.head.tolist(), links.sense.tolist(), graph.forms[links.gloss], strict=True))
