"""Finding a table's header, below any title and comments, without taking a translation for it."""

import logging
from collections.abc import Collection, Sequence
from typing import NamedTuple

from tiad_rdf.model.languages import is_familiar
from tiad_rdf.model.normal import find_language
from tiad_rdf.sources.tables.contents import HOLDS, column_kinds, columns_of
from tiad_rdf.sources.tables.headings import UNKNOWN, Column, heading
from tiad_rdf.sources.tables.spreadsheets import Record

_log = logging.getLogger(__name__)

_TITLE_ROWS = 30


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
        headings = [heading(cell, expected) for cell in cells]
        here = Top(number + 1, below, cells, headings)
        words = [column for column in headings if column.role == "word"]
        if (number, cells) not in body:
            # A comment is the header only if it plainly is one: `# source, target`.
            if not widest and len(words) > 1 and len(cells) >= len(below[0] if below else ()):
                return here
            continue
        stands_out = _filled(cells) > widest or number - 1 not in numbers
        named = _are_headings(here, expected)
        is_alike = _is_like_those_below(here) if stands_out or named else None
        if is_alike:
            break
        if named and stands_out and len(words) > 1:
            return _reported(label, here)
        languages = {column.language for column in words if column.tag and is_familiar(column.language)}
        if len(languages) > 1 and not top.header and (named or (not widest and max(map(len, cells)) == 2)):
            doubt = f"line {number} may be a header or a translation"
            return top._replace(header=cells if named else (), headings=headings, doubt=doubt)
        # A row that names little, or is only unlike those below, is the header until a better one comes.
        if stands_out and named and set(top.headings) <= {UNKNOWN}:
            top = here
        elif is_alike is False and not (widest or top.header):
            top = here._replace(headings=[UNKNOWN] * len(cells))
        widest = widest if is_alike is False else max(widest, _filled(cells))
    return _reported(label, top)


def _reported(label: str, top: Top) -> Top:
    if len(set(top.headings)) == 1:
        _log.warning(
            "%s, line %d: took %r for a heading, not a translation.", label, top.start - 1, top.header
        )
    return top


def _is_like_those_below(top: Top) -> bool | None:
    """Tell whether a row has labels, numbers or IRIs where those below do, or None if they have none."""
    is_alone = not top.rows and not any(column.role in ("pos", "confidence") for column in top.headings)
    rows = [list(top.header)] if is_alone else top.rows
    kinds, columns = column_kinds(rows), columns_of(rows)
    alike = [
        HOLDS[kind](cell)
        or (kind == "pos" and (HOLDS["gender"](cell) or (cell in below and said.role != "pos")))
        for cell, said, kind, below in zip(top.header, top.headings, kinds, columns, strict=False)
        if cell and len(kinds) > 2 and kind in ("pos", "number", "iri", "language")
    ]
    return any(alike) if alike else None


def _are_headings(top: Top, expected: Collection[str]) -> bool:
    """Tell `English, Español` and `word, translation` from `English, inglés`, `note, nota` and `from, de`."""
    cells = [cell for cell in top.header if cell]
    if len(set(top.headings)) == 1 and top.headings[0] != UNKNOWN:
        return top.headings[0] in (Column("word"), Column("gloss"))
    if cells == list(map(str, range(len(cells)))):
        return True
    if (
        not expected
        and all(len(cell) <= 3 and find_language(cell) for cell in cells)
        and min(map(len, cells)) == 2
    ):
        return True
    # A short word may be a code by chance, so a code counts only if nothing says otherwise.
    known = [
        column
        for cell, column in zip(top.header, top.headings, strict=True)
        if column.role != "?" and (len(cell) > 3 or not expected or column.language in ("", *expected))
    ]
    if len(known) != 1:
        return len(known) > 1
    # One heading is enough in a row of capitals, if it is an expected language or no capitals follow.
    capitals = [any(cell[:1].isupper() for cell in row) for row in top.rows[:5]]
    return not any(cell[0].islower() for cell in cells) and (
        (known[0].language in expected and max(map(len, cells)) > 3)
        or (cells[0][0].isupper() and not any(capitals) and not known[0].tag)
    )


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))
