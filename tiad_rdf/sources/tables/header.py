"""Finding a table's header, below any title and comments, without taking a translation for it."""

import logging
from collections.abc import Collection, Sequence
from typing import NamedTuple

from tiad_rdf.model.languages import language_of
from tiad_rdf.sources.tables.contents import HOLDS, column_kinds
from tiad_rdf.sources.tables.headings import Column, heading
from tiad_rdf.sources.tables.spreadsheets import Record

_log = logging.getLogger(__name__)

_TITLE_ROWS = 30
_TELLING = ("pos", "number", "iri", "language")


class Top(NamedTuple):
    """The first rows of a table, parted into its header, if it has one, and the rows below."""

    start: int
    """The number of the first line below the header."""
    rows: list[list[str]]
    """Those with two cells or more, comments excepted."""
    header: Sequence[str] = ()
    headings: Sequence[Column] = ()
    doubt: str = ""
    """Why a row may or may not be the header. Only the user can settle that."""


def find_header(label: str, sample: list[Record], expected: Collection[str]) -> Top:
    """Return the top of a table. A header is fuller than each row above it, or follows an empty row."""
    full = [record for record in sample if _filled(record[1]) > 1]
    body = [record for record in full if record[1][0][:1] != "#"] or full
    numbers = {number for number, _ in sample}
    top = Top(0, [cells for _, cells in body])
    widest = 0
    for number, cells in full[:_TITLE_ROWS]:
        below = [row for line, row in body if line > number]
        kinds = column_kinds(below or [cells])
        headings = [heading(cell, expected) for cell in cells]
        here = Top(number + 1, below, cells, headings)
        words = [column for column in headings if column.role == "word"]
        if (number, cells) not in body:
            if not widest and len(words) > 1 and len(cells) >= len(kinds):
                return here
            continue
        # A row that has a part of speech, a number or an IRI where the rows below have them is one of them.
        alike = [HOLDS[k](cell) for cell, k in zip(cells, kinds, strict=False) if cell and k in _TELLING]
        if any(alike):
            break
        stands_out = _filled(cells) > widest or number - 1 not in numbers
        named = _are_headings(cells, headings, expected)
        languages = {column.language for column in words} - {""}
        if stands_out and named and len(words) > 1:
            top = here
            break
        if len(languages) > 1 and (named or (not widest and max(map(len, cells)) == 2)):
            return top._replace(headings=headings, doubt=f"line {number} may be a header or a translation")
        if stands_out and (named or (alike and not widest)) and not any(h.role != "?" for h in top.headings):
            top = here
        widest = widest if alike else max(widest, _filled(cells))
    if top.header and len(set(top.headings)) == 1:
        _log.warning(
            "%s, line %d: took %r for a heading, not a translation.", label, top.start - 1, top.header
        )
    return top


def _are_headings(cells: list[str], headings: list[Column], expected: Collection[str]) -> bool:
    """Tell `English, Español` and `word, translation` from `English, inglés`, `note, nota` and `from, de`."""
    if len(set(headings)) == 1 and headings[0].role != "?":
        return headings[0] in (Column("word"), Column("gloss"))
    if not expected and all(map(language_of, cells)):
        return True
    known = [
        (cell, column)
        for cell, column in zip(cells, headings, strict=True)
        if column.role != "?" and (len(cell) > 3 or column.language in ("", *expected) or not expected)
    ]
    return len(known) > 1 or any(len(cell) > 3 and column.language in expected for cell, column in known)


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))
