"""Finding a table's header, below any title and comments, without taking a translation for it."""

import logging
from collections.abc import Collection, Sequence
from typing import NamedTuple

from tiad_rdf.model.languages import is_familiar
from tiad_rdf.model.normal import find_language
from tiad_rdf.sources.tables import columns
from tiad_rdf.sources.tables.columns import HOLDS, KIND_OF_ROLE, UNKNOWN, Column, column_kinds, heading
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
    """Return the top of a table.

    The header is the first row that names two columns of words and stands out: it is fuller than each row
    above it, or names two languages below an empty row. Failing that, it is the first row that stands out and
    is unlike the rows below. The search ends at a row that is like those below, which is a translation.
    """
    full = [record for record in sample if _filled(record[1]) > 1]
    body = [record for record in full if record[1][0][:1] != "#"] or full
    rows = [cells for _, cells in body]
    if commented := _commented_header([record for record in full if record[0] < body[0][0]], rows, expected):
        return commented
    top, widest = Top(0, rows), 0
    for position, (number, cells) in enumerate(body[:_TITLE_ROWS], 1):
        row = Top(number + 1, rows[position:], cells, [heading(cell, expected) for cell in cells])
        words = [column for column in row.headings if column.role == "word"]
        two_languages = len({w.language for w in words if w.tag and is_familiar(w.language)}) > 1
        is_named = _are_headings(row, expected)
        stands_out = _filled(cells) > widest or (
            two_languages and all(line != number - 1 for line, _ in sample)
        )
        is_alike = _is_like_those_below(row) if stands_out or is_named else None
        if is_alike:
            break
        if is_named and stands_out and len(words) > 1:
            return _reported(label, row)
        if two_languages and not top.header and (is_named or (not widest and max(map(len, cells)) == 2)):
            doubt = f"line {number} may be a header or a translation"
            return Top(0, rows, cells if is_named else (), row.headings, doubt)
        if stands_out and not top.header and (is_named or (is_alike is False and not widest)):
            top = row if is_named else row._replace(headings=[UNKNOWN] * len(cells))
        widest = max(widest, _filled(cells)) if is_alike is None else widest
    return _reported(label, top)


def _commented_header(comments: list[Record], rows: list[list[str]], expected: Collection[str]) -> Top | None:
    """Return the last comment as the header, if it plainly is one: `# source, target` or `#en, es`."""
    for number, cells in comments[-1:]:
        headings = [heading(cell, expected) for cell in cells]
        tagged = [bool(column.tag) for column in headings if column.role == "word"]
        if len(tagged) > 1 and len(set(tagged)) == 1 and len(cells) >= len(rows[0]):
            return Top(number + 1, rows, cells, headings)
    return None


def _reported(label: str, top: Top) -> Top:
    """Warn of a header that tells no column from another, since it may be a translation."""
    if len(set(top.headings)) == 1:
        _log.warning("%s, line %d: took %r for a heading.", label, top.start - 1, top.header)
    return top


def _is_like_those_below(top: Top) -> bool | None:
    """Tell whether a row has labels, numbers or IRIs where those below do, or None if they have none."""
    is_alone = not top.rows and not any(column.role in ("pos", "confidence") for column in top.headings)
    rows = [list(top.header)] if is_alone else top.rows
    kinds = column_kinds(rows)
    alike = [
        HOLDS[kind](cell)
        or (kind == "pos" and (HOLDS["gender"](cell) or (cell in below and said.role != "pos")))
        for cell, said, kind, below in zip(
            top.header, top.headings, kinds, columns.columns_of(rows), strict=False
        )
        if cell and len(kinds) > 2 and kind in KIND_OF_ROLE.values()
    ]
    return any(alike) if alike else None


def _are_headings(top: Top, expected: Collection[str]) -> bool:
    """Tell `English, Español` and `word, translation` from `English, inglés`, `note, nota` and `from, de`."""
    cells = [cell for cell in top.header if cell]
    if len(set(top.headings)) == 1 and top.headings[0] != UNKNOWN:
        return top.headings[0] in (Column("word"), Column("gloss"))
    are_codes = all(len(cell) <= 3 and find_language(cell) for cell in cells) and min(map(len, cells)) == 2
    if (are_codes and not expected) or cells == list(map(str, range(len(cells)))):
        return True
    # A short word may be a code by chance, so a code counts only if nothing says otherwise.
    known = [
        (cell, column)
        for cell, column in zip(top.header, top.headings, strict=True)
        if column.role != "?" and (len(cell) > 3 or not expected or column.language in ("", *expected))
    ]
    has_name = any(len(cell) > 3 and column.language in expected for cell, column in known)
    return len(known) > 1 or (has_name and not any(cell[0].islower() for cell in cells))


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))
