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
from dataclasses import dataclass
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
Numbers = NDArray[np.intc]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class ArcTable:
    """Some arcs, as three arrays with an item for each."""

    sources: Numbers
    """The state that it leaves."""
    targets: Numbers
    """The state that it enters."""
    labels: Numbers
    """The number of its label."""

    def only(self, places: Flags | NDArray[np.intp]) -> "ArcTable":
        return ArcTable(self.sources[places], self.targets[places], self.labels[places])

    def __iter__(self) -> Iterator[tuple[int, int, int]]:
        return zip(self.sources.tolist(), self.targets.tolist(), self.labels.tolist(), strict=True)


class Section:
    """One automaton, which starts in state 0."""

    def __init__(self, arcs: "array[int]", labels: Iterable[Label], finals: set[int]) -> None:
        """`arcs` has the source, the target and the label of each arc in turn."""
        table = ArcTable(*np.frombuffer(arcs, dtype=np.intc).reshape(-1, 3).T)
        self.table = table.only(np.argsort(table.sources, kind="stable"))
        self.labels = [(_SYMBOLS.get(read, read), _SYMBOLS.get(written, written)) for read, written in labels]
        self.finals = finals
        self.size = max(int(table.sources.max()), int(table.targets.max()), *finals) + 1

    def arcs_from(self, state: int) -> Iterator[tuple[int, int]]:
        """Yield the target and label of each arc that leaves a state."""
        places = slice(self._starts[state], self._starts[state + 1])
        return zip(self.table.targets[places].tolist(), self.table.labels[places].tolist(), strict=True)

    @cached_property
    def _starts(self) -> NDArray[np.intp]:
        return np.searchsorted(self.table.sources, np.arange(self.size + 1))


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
            source, target, read, written, *_weight = fields
            label = labels.setdefault((read, written), len(labels))
            arcs.extend((int(source), int(target), label))
        elif fields[0].strip().isdigit():
            finals.add(int(fields[0]))
        elif line.startswith("--"):
            if arcs and finals:
                sections.append(Section(arcs, labels, finals))
            arcs, labels, finals = array("i"), {}, set()
    return sections


MAX_PATHS = 3_000_000
"""The most entries that one transducer may have, once its patterns are left out."""
PATTERNS = "patterns"

_CLASS = 20
"""So many letters that lead from one state to one other are a class. So are the ten digits."""
_CROSSING = 30
"""A state is part of a pattern if this many prefixes lead to it, and this many suffixes lead on from it."""

Arcs = dict[int, list[tuple[int, int]]]
"""The target and the label of each arc, by the state that it leaves."""


def plain_entries(file: InputFile, skipped: Counter[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Yield the input and output symbols of each entry, and count the places where a pattern was cut off."""
    for section in read_transducer(file):
        table, labels, finals = section.table, section.labels, section.finals
        looping, loops = _loops(table, section.size)
        enters_loop = looping[table.targets]
        in_class = _classes(table, labels, section.size) & ~enters_loop
        plain = table.only(~(enters_loop | in_class))
        arcs = _useful(section, plain)
        crossings, paths = _crossings(arcs, labels, finals)
        if crossings:
            enters_crossing = np.isin(plain.targets, list(crossings))
            arcs = _useful(section, plain.only(~enters_crossing))
            _, paths = _crossings(arcs, labels, finals)
        if paths > MAX_PATHS:
            raise TiadError(
                f"{file.label} holds over {MAX_PATHS:,} entries, the limit. Give the pair's .dix."
            )
        cuts = loops + len(crossings) + len(np.unique(table.targets[in_class]))
        if cuts:
            skipped[PATTERNS] += cuts
        instances = _Instances(section, looping)
        for states, path in _walk(arcs, finals):
            if not instances.holds(states, path):
                symbols = [labels[label] for label in path]
                yield [read for read, _ in symbols if read], [written for _, written in symbols if written]


def _useful(section: Section, table: ArcTable) -> Arcs:
    """Return, by state, those of some arcs that lie on a path from the start to a final state."""
    finals = np.array(sorted(section.finals))
    end = section.size  # This is an extra state, which every final state leads to.
    sources = np.concatenate([table.sources, finals])
    targets = np.concatenate([table.targets, np.full(len(finals), end)])
    graph = _graph(sources, targets, end + 1)
    useful = np.intersect1d(
        breadth_first_order(graph, 0, return_predecessors=False),
        breadth_first_order(graph.T, end, return_predecessors=False),
    )
    arcs: Arcs = defaultdict(list)
    is_useful = np.isin(table.sources, useful) & np.isin(table.targets, useful)
    for source, target, label in table.only(is_useful):
        arcs[source].append((target, label))
    return dict(arcs)


class _Instances:
    """Tells the paths that avoid every loop and yet match a pattern, as `[a-z]+<web>` matches `cas<web>`.

    The beginnings of words are such paths. They stay accepted when the lemma is made longer by a loop.
    """

    def __init__(self, section: Section, looping: Flags) -> None:
        self._section = section
        table = section.table
        entering = table.only(looping[table.targets] & ~looping[table.sources])
        self._loops_from: dict[int, set[int]] = defaultdict(set)
        for source, target, _ in entering:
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


def _graph(sources: Numbers, targets: Numbers, size: int) -> csr_array:
    return csr_array((np.ones(len(sources), dtype=bool), (sources, targets)), shape=(size, size))


def _loops(table: ArcTable, size: int) -> tuple[Flags, int]:
    """Return which states lie on a cycle, and how many separate groups they form."""
    _, component = connected_components(_graph(table.sources, table.targets, size), connection="strong")
    stays_inside = component[table.sources] == component[table.targets]
    cyclic = np.unique(component[table.sources[stays_inside]])
    return np.isin(component, cyclic), len(cyclic)


def _classes(table: ArcTable, labels: list[Label], size: int) -> Flags:
    """Return which arcs copy one character of a class."""
    # A bundle is all the arcs from one state to one other.
    _, bundle = np.unique(table.sources.astype(np.int64) * size + table.targets, return_inverse=True)
    found = np.zeros(len(bundle), dtype=bool)
    for belongs, least in ((str.isdigit, 10), (str.isalpha, _CLASS)):
        copies_member = np.array([read == written and belongs(read) for read, written in labels])
        is_member = copies_member[table.labels]
        members_in_bundle = np.bincount(bundle, is_member)[bundle]
        found |= is_member & (members_in_bundle >= least)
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
        paths[state] = sum(paths[target] for target, _ in onward)
        if state in finals:
            paths[state] += 1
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
