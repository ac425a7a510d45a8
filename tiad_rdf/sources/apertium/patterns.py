"""The words in a transducer of lttoolbox, apart from its patterns.

Compiling merges a dictionary's words with its regular expressions and with paradigms that spell out numbers,
and nothing marks which is which. So patterns are known by their shape: a loop, a choice among a whole
class of characters, or a state through which many beginnings lead to many endings.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.sources.apertium.transducers import Label, Section, Table, read_transducer

MAX_PATHS = 3_000_000
"""Entries in one transducer, once its patterns are left out."""
PATTERNS = "patterns"

_CLASS = 20
"""So many letters that lead from one state to one other are a class. So are the ten digits."""
_CROSSING = 30
"""A state is part of a pattern if this many beginnings and this many endings of lemmas meet in it."""

Arcs = dict[int, list[tuple[int, int]]]


def plain_entries(file: InputFile, skipped: Counter[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Yield the input and output symbols of each entry, and count the places where a pattern was cut off."""
    for section in read_transducer(file):
        table, labels, finals = section.table, section.labels, section.finals
        looping, loops = _loops(table, section.size)
        in_class = _classes(table, labels, section.size) & ~looping[table[:, 1]]
        arcs = _useful(section, table[~(looping[table[:, 1]] | in_class)])
        crossings, paths = _crossings(arcs, labels, finals)
        if crossings:
            kept = [(s, t, label) for s, own in arcs.items() for t, label in own if t not in crossings]
            arcs = _useful(section, np.array(kept, dtype=np.intc).reshape(-1, 3))
            _, paths = _crossings(arcs, labels, finals)
        if paths > MAX_PATHS:
            raise TiadError(
                f"{file.label} holds over {MAX_PATHS:,} entries, the limit. Give the pair's .dix."
            )
        if cuts := loops + len(crossings) + len(np.unique(table[in_class, 1])):
            skipped[PATTERNS] += cuts
        instances = _Instances(section, looping)
        for states, path in _walk(arcs, finals):
            if not instances.holds(states, path):
                yield (
                    [symbol for label in path if (symbol := labels[label][0])],
                    [symbol for label in path if (symbol := labels[label][1])],
                )


def _useful(section: Section, table: Table) -> Arcs:
    """Return, by state, those of some arcs that lie on a path from the start to a final state."""
    finals, end = np.array(sorted(section.finals)), section.size
    sources = np.concatenate([table[:, 0], finals])
    targets = np.concatenate([table[:, 1], np.full(len(finals), end)])
    graph = _graph(sources, targets, end + 1)
    useful = np.intersect1d(
        breadth_first_order(graph, 0, return_predecessors=False),
        breadth_first_order(graph.T, end, return_predecessors=False),
    )
    arcs: Arcs = defaultdict(list)
    for source, target, label in table[np.isin(table[:, :2], useful).all(axis=1)].tolist():
        arcs[source].append((target, label))
    return dict(arcs)


class _Instances:
    """Tells the paths that avoid every loop and yet match a pattern, as `[a-z]+<web>` matches `cas<web>`.

    The beginnings of words are such paths. They stay accepted when the lemma is made longer by a loop.
    """

    def __init__(self, section: Section, looping: NDArray[np.bool_]) -> None:
        self._section, table = section, section.table
        entering = table[looping[table[:, 1]] & ~looping[table[:, 0]]]
        self._loops_from: dict[int, set[int]] = defaultdict(set)
        for source, target in np.unique(entering[:, :2], axis=0).tolist():
            self._loops_from[source].add(target)
        self._moves: dict[int, dict[int, int]] = {}

    def holds(self, states: list[int], path: list[int]) -> bool:
        return any(
            self._accepts(loop, path, position)
            for position, state in enumerate(states)
            for loop in self._loops_from.get(state, ())
        )

    def _accepts(self, state: int, path: list[int], start: int) -> bool:
        for position in range(start, len(path)):
            if state not in self._moves:
                self._moves[state] = {label: target for target, label in self._section.arcs_from(state)}
            state = self._moves[state].get(path[position], -1)
            if state < 0:
                return False
        return state in self._section.finals


def _graph(sources: NDArray[np.intc], targets: NDArray[np.intc], size: int) -> csr_array:
    return csr_array((np.ones(len(sources), dtype=bool), (sources, targets)), shape=(size, size))


def _loops(table: Table, size: int) -> tuple[NDArray[np.bool_], int]:
    """Return which states lie on a cycle, and how many separate groups they form."""
    _, component = connected_components(_graph(table[:, 0], table[:, 1], size), connection="strong")
    cyclic = np.unique(component[table[component[table[:, 0]] == component[table[:, 1]], 0]])
    return np.isin(component, cyclic), len(cyclic)


def _classes(table: Table, labels: list[Label], size: int) -> NDArray[np.bool_]:
    """Return which arcs copy one character of a class."""
    _, bundle = np.unique(table[:, 0].astype(np.int64) * size + table[:, 1], return_inverse=True)
    found = np.zeros(len(table), dtype=bool)
    for belongs, least in ((str.isdigit, 10), (str.isalpha, _CLASS)):
        member = np.array([left == right and belongs(left) for left, right in labels])[table[:, 2]]
        found |= member & (np.bincount(bundle, member)[bundle] >= least)
    return found


def _crossings(arcs: Arcs, labels: list[Label], finals: set[int]) -> tuple[set[int], int]:
    """Return the states where many beginnings meet many endings, and the number of paths."""
    waiting = Counter(target for own in arcs.values() for target, _ in own)
    order, beginnings = [0], Counter({0: 1})
    for state in order:
        for target, _ in arcs.get(state, ()):
            beginnings[target] += beginnings[state]
            waiting[target] -= 1
            if not waiting[target]:
                order.append(target)
    spelling = [any(len(symbol) == 1 for symbol in label) for label in labels]
    endings, paths = Counter[int](), Counter[int]()
    for state in reversed(order):
        own = arcs.get(state, ())
        endings[state] = sum(endings[target] or spelling[label] for target, label in own)
        paths[state] = (state in finals) + sum(paths[target] for target, _ in own)
    return {state for state in order if min(beginnings[state], endings[state]) >= _CROSSING}, paths[0]


def _walk(arcs: Arcs, finals: set[int]) -> Iterator[tuple[list[int], list[int]]]:
    """Yield the states and labels of each path. The two lists are reused."""
    states, path, choices = [0], [], [iter(arcs.get(0, ()))]
    while choices:
        for target, label in choices[-1]:
            states.append(target)
            path.append(label)
            if target in finals:
                yield states, path
            choices.append(iter(arcs.get(target, ())))
            break
        else:
            choices.pop()
            states.pop()
            del path[-1:]
