"""Laying out the paths from a word to its translations, as boxes in columns for an SVG."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean

from tiad_rdf.model.words import Translation, Word

HEIGHT = 28
_ROW = 38
_GAP = 44
_LONGEST_LABEL = 22

_Place = tuple[int, Word, str]


@dataclass
class Box:
    word: Word
    role: str
    """`source`, `pivot`, `target`, or `lane`: an empty place that keeps a short path clear of longer ones."""
    rows: set[int] = field(default_factory=set)
    """The translations whose paths pass through it."""
    x: float = 0
    y: float = 0
    width: float = 0

    def __post_init__(self) -> None:
        # An estimate, since only the browser knows the font.
        self.width = round(14 * sum(map(_ems, self.label)) + 7 * len(self.word.language) + 24)

    @property
    def label(self) -> str:
        form = self.word.form
        return form if len(form) <= _LONGEST_LABEL else f"{form[: _LONGEST_LABEL - 1]}…"


@dataclass
class Drawing:
    width: float
    height: float
    boxes: list[Box]
    lines: dict[str, set[int]]
    """Each curve, with the translations whose paths follow it."""
    omitted: int
    """The number of paths that there was no room for."""


def draw(rows: Sequence[Translation], most_paths: int) -> Drawing:
    """Lay out translations of one word. Each gets its first path drawn before any gets its second."""
    every = sorted(
        (rank, number, path) for number, row in enumerate(rows) for rank, path in enumerate(row.paths)
    )
    shown = sorted(every[:most_paths], key=lambda item: item[1])
    last = 1 + max((len(path) for _, _, path in shown), default=0)
    boxes: dict[_Place, Box] = {}
    steps: dict[tuple[_Place, _Place], set[int]] = defaultdict(set)
    for _, number, path in shown:
        source, target = rows[number][:2]
        places = [
            (0, source, "source"),
            *((column, word, "pivot") for column, word in enumerate(path, 1)),
            *((column, target, "lane") for column in range(len(path) + 1, last)),
            (last, target, "target"),
        ]
        for place in places:
            boxes.setdefault(place, Box(*place[1:])).rows.add(number)
        for step in pairwise(places):
            steps[step].add(number)
    columns = [[box for place, box in boxes.items() if place[0] == column] for column in range(last + 1)]
    height, left = _ROW * max(map(len, columns)), 2.0
    for column in columns:
        # Near the translations that it leads to, a pivot's lines cross least.
        column.sort(key=lambda box: fmean(box.rows))
        width = max((box.width for box in column if box.role != "lane"), default=0)
        for level, box in enumerate(column):
            if box.role == "lane":
                box.width = width
            box.x = left + (0 if box.role == "target" else (width - box.width) / 2)
            box.y = height / 2 + _ROW * (level - (len(column) - 1) / 2)
        left += width + _GAP
    lines = {_curve(boxes[start], boxes[end]): numbers for (start, end), numbers in steps.items()}
    words = [box for box in boxes.values() if box.role != "lane"]
    return Drawing(left - _GAP + 2, height, words, lines, len(every) - len(shown))


def _curve(start: Box, end: Box) -> str:
    left = start.x + start.width
    middle = (left + end.x) / 2
    across = f"h{end.width:g}" if end.role == "lane" else ""
    return f"M{left:g} {start.y:g}C{middle:g} {start.y:g} {middle:g} {end.y:g} {end.x:g} {end.y:g}{across}"


def _ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW":
        return 1
    return 0.36 if character in "fijlrtí '.-" else 0.75 if character.isupper() else 0.63
