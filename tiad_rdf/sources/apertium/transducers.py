"""The transducers of lttoolbox, as `lt-print` lists them."""

import shutil
import subprocess
import tempfile
from array import array
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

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
