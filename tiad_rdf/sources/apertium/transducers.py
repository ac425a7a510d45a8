"""The transducers of lttoolbox, as `lt-print` lists them, and the words in one apart from its patterns.

Compiling merges a dictionary's words with its regular expressions and with paradigms that spell out numbers,
and nothing marks which is which. So patterns are known by their shape: a loop, a choice among a whole
class of characters, or a state that very many paths enter and very many leave.
"""

import shutil
import subprocess
import tempfile
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile

_SYMBOLS = {"@0@": "", "@_SPACE_@": " ", "@_TAB_@": " "}

Label = tuple[str, str]
"""What an arc reads and what it writes: a character, a tag such as `<n>`, or ""."""
Table = NDArray[np.intc]
"""One row for each arc: the state that it leaves, the state that it enters, and the number of its label."""


class Section:
    """One automaton, which starts in state 0."""

    def __init__(self, arcs: "array[int]", labels: Iterable[Label], finals: set[int]) -> None:
        table = np.frombuffer(arcs, dtype=np.intc).reshape(-1, 3)
        self.table: Table = table[np.argsort(table[:, 0], kind="stable")]
        self.labels = [(_SYMBOLS.get(read, read), _SYMBOLS.get(written, written)) for read, written in labels]
        self.finals = finals
        self.size = max(int(table[:, :2].max()), *finals) + 1

    def arcs_from(self, state: int) -> list[list[int]]:
        """Return the target and label of each arc that leaves a state."""
        arcs: list[list[int]] = self.table[self._starts[state] : self._starts[state + 1], 1:].tolist()
        return arcs

    @cached_property
    def _starts(self) -> NDArray[np.intp]:
        return np.searchsorted(self.table[:, 0], np.arange(self.size + 1))


def is_tag(symbol: str) -> bool:
    return len(symbol) > 2 and symbol[0] == "<"


def read_transducer(file: InputFile) -> list[Section]:
    """Return the sections of a compiled dictionary."""
    program = shutil.which("lt-print")
    if program is None:
        raise TiadError(
            f"{file.label} is a compiled dictionary, which is read with lt-print. Install lttoolbox "
            "(on Debian and Ubuntu: apt install lttoolbox-dev)."
        )
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, Path(file.plain_name).name)
        with file.open() as stream, copy.open("wb") as target:
            shutil.copyfileobj(stream, target)
        command = [program, "-H", str(copy)]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8", errors="replace"
        ) as process:
            sections = _parse(process.stdout or ())
    if process.returncode or not sections:
        raise TiadError(
            f"{file.label} is no transducer that lt-print can read. It may be empty, cut short, or made by "
            "HFST or a newer lttoolbox. Compile or install it again."
        )
    return sections


def _parse(lines: Iterable[str]) -> list[Section]:
    """Read AT&T text. A line is an arc (from, to, input, output, weight), a final state or a divider."""
    sections = []
    arcs, labels, finals = array("i"), dict[Label, int](), set[int]()
    for line in chain(lines, ["--"]):
        fields = line.split("\t")
        if len(fields) > 3 and fields[0].isdigit():
            arcs.extend(
                (int(fields[0]), int(fields[1]), labels.setdefault((fields[2], fields[3]), len(labels)))
            )
        elif fields[0].strip().isdigit():
            finals.add(int(fields[0]))
        elif line.startswith("--"):
            sections += [Section(arcs, labels, finals)] if arcs and finals else []
            arcs, labels, finals = array("i"), {}, set()
    return sections


MAX_PATHS = 3_000_000
"""Entries in one transducer, once its patterns are left out."""
PATTERNS = "patterns"

_CLASS = 20
"""So many letters that lead from one state to one other are a class. So are the ten digits."""
_CROSSING = 30
"""A state is part of a pattern if this many prefixes lead to it, and this many suffixes lead on from it."""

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
            kept = [
                (state, target, label)
                for state, onward in arcs.items()
                for target, label in onward
                if target not in crossings
            ]
            arcs = _useful(section, np.array(kept, dtype=np.intc).reshape(-1, 3))
            _, paths = _crossings(arcs, labels, finals)
        if paths > MAX_PATHS:
            raise TiadError(
                f"{file.label} holds over {MAX_PATHS:,} entries, the limit. Give the pair's .dix."
            )
        cuts = loops + len(crossings) + len(np.unique(table[in_class, 1]))
        if cuts:
            skipped[PATTERNS] += cuts
        instances = _Instances(section, looping)
        for states, path in _walk(arcs, finals):
            if not instances.holds(states, path):
                symbols = [labels[label] for label in path]
                yield [read for read, _ in symbols if read], [written for _, written in symbols if written]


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
    waiting = Counter(target for onward in arcs.values() for target, _ in onward)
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
        onward = arcs.get(state, ())
        endings[state] = sum(endings[target] or spelling[label] for target, label in onward)
        paths[state] = (state in finals) + sum(paths[target] for target, _ in onward)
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
