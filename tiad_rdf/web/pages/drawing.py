"""Laying out the paths from a word to its translations, as boxes in columns for an SVG."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from tiad_rdf.model.words import Translation, Word

HEIGHT = 28
_ROW = 38
_GAP = 44
_LONGEST_LABEL = 22


class _Place(NamedTuple):
    column: int
    word: Word
    role: str


class _Path(NamedTuple):
    """Sorted, these give each translation's first path before any translation's second."""

    rank: int
    row: int
    pivots: tuple[Word, ...]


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
        _Path(rank, number, pivots)
        for number, row in enumerate(rows)
        for rank, pivots in enumerate(row.paths)
    )
    shown = sorted(every[:most_paths], key=lambda path: path.row)
    last = 1 + max((len(path.pivots) for path in shown), default=0)
    boxes: dict[_Place, Box] = {}
    steps: dict[tuple[_Place, _Place], set[int]] = defaultdict(set)
    for path in shown:
        places = _places(rows[path.row], path.pivots, last)
        for place in places:
            boxes.setdefault(place, Box(place.word, place.role)).rows.add(path.row)
        for step in pairwise(places):
            steps[step].add(path.row)
    columns = [[box for place, box in boxes.items() if place.column == column] for column in range(last + 1)]
    height = _ROW * max(map(len, columns))
    left = 2.0
    for column in columns:
        left += _arrange(column, left, height) + _GAP
    lines = {_curve(boxes[start], boxes[end]): numbers for (start, end), numbers in steps.items()}
    words = [box for box in boxes.values() if box.role != "lane"]
    return Drawing(left - _GAP + 2, height, words, lines, len(every) - len(shown))


def _places(row: Translation, pivots: Sequence[Word], last_column: int) -> list[_Place]:
    return [
        _Place(0, row.source, "source"),
        *(_Place(column, word, "pivot") for column, word in enumerate(pivots, 1)),
        *(_Place(column, row.target, "lane") for column in range(len(pivots) + 1, last_column)),
        _Place(last_column, row.target, "target"),
    ]


def _arrange(column: list[Box], left: float, height: float) -> float:
    """Set the places of one column's boxes, around the middle of the height. Return the column's width."""
    # Near the translations that it leads to, a pivot's lines cross least.
    column.sort(key=lambda box: fmean(box.rows))
    width = max((box.width for box in column if box.role != "lane"), default=0)
    for level, box in enumerate(column):
        if box.role == "lane":
            box.width = width
        box.x = left if box.role == "target" else left + (width - box.width) / 2
        box.y = height / 2 + _ROW * (level - (len(column) - 1) / 2)
    return width


def _curve(start: Box, end: Box) -> str:
    left = start.x + start.width
    middle = (left + end.x) / 2
    across = f"h{end.width:g}" if end.role == "lane" else ""
    return f"M{left:g} {start.y:g}C{middle:g} {start.y:g} {middle:g} {end.y:g} {end.x:g} {end.y:g}{across}"


def _ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW":
        return 1
    if character in "fijlrtí '.-":
        return 0.36
    return 0.75 if character.isupper() else 0.63
