"""Finding a table's header, below any title and comments, without taking a translation for it."""

import logging
from collections.abc import Collection, Sequence
from typing import NamedTuple

from tiad_rdf.model.languages import is_familiar
from tiad_rdf.model.normal import find_language
from tiad_rdf.sources.tables.columns import UNKNOWN, Column
from tiad_rdf.sources.tables.contents import HOLDS, KIND_OF_ROLE, column_kinds, columns_of
from tiad_rdf.sources.tables.headings import headings_of
from tiad_rdf.sources.tables.records import Record, is_comment

_log = logging.getLogger(__name__)

_TITLE_ROWS = 30


class Top(NamedTuple):
    """The first rows of a table, parted into its header, if it has one, and the rows below."""

    header_line: int
    """The number of the header's row, or 0."""
    rows: list[list[str]]
    """Those with two cells or more, comments excepted."""
    header: Sequence[str] = ()
    headings: Sequence[Column] = ()
    doubt: str = ""
    """Why a row may or may not be the header. Only the user can settle that."""

    @property
    def word_headings(self) -> list[Column]:
        return [column for column in self.headings if column.role == "word"]


def find_header(label: str, sample: list[Record], expected: Collection[str]) -> Top:
    """Return the top of a table, given its first rows that are not blank."""
    full = [(number, cells) for number, cells in sample if _filled(cells) > 1]
    body = [(number, cells) for number, cells in full if not is_comment(cells)] or full
    if not body:
        return Top(0, [])
    top = _commented_header(full, body, expected)
    if top is None:
        top = _first_header(body, {number for number, _ in sample}, expected)
        if len(set(top.headings)) == 1 and not top.doubt:
            # A header that tells no column from another may be a translation.
            _log.warning("%s, line %d: took %r for a heading.", label, top.header_line, top.header)
    return top


def _commented_header(full: list[Record], body: list[Record], expected: Collection[str]) -> Top | None:
    """Return the last comment above the rows as their header, if it plainly is one: `#en, es`."""
    first_number, first_cells = body[0]
    comments = [(number, cells) for number, cells in full if number < first_number]
    if not comments:
        return None
    number, cells = comments[-1]
    top = Top(number, [row for _, row in body], cells, headings_of(cells, expected))
    are_tagged = [bool(column.tag) for column in top.word_headings]
    are_alike = len(are_tagged) > 1 and len(set(are_tagged)) == 1
    is_header = are_alike and len(cells) >= len(first_cells) and not _is_like_those_below(top)
    return top if is_header else None


def _first_header(body: list[Record], filled_lines: set[int], expected: Collection[str]) -> Top:
    """Return the top whose header is the first row that names two columns of words and stands out.

    A row stands out if it is fuller than each row above it, or names two languages below an empty row.
    Failing that, the header is the first row that stands out and is unlike the rows below.
    The search ends at a row that is like those below, which is a translation.
    """
    rows = [cells for _, cells in body]
    best = Top(0, rows)
    fullest_above = 0
    for position, (number, cells) in enumerate(body[:_TITLE_ROWS], 1):
        candidate = Top(number, rows[position:], cells, headings_of(cells, expected))
        has_headings = _are_headings(candidate, expected)
        names_languages = _names_two_languages(candidate)
        follows_gap = number - 1 not in filled_lines
        stands_out = _filled(cells) > fullest_above or (names_languages and follows_gap)
        is_alike = _is_like_those_below(candidate) if stands_out or has_headings else None
        if is_alike:
            break
        if has_headings and stands_out and len(candidate.word_headings) > 1:
            return candidate
        if not best.header:
            is_first = not fullest_above
            may_be_codes = is_first and max(map(len, cells)) == 2
            if names_languages and (has_headings or may_be_codes):
                doubt = f"line {number} may be a header or a translation"
                return Top(0, rows, cells if has_headings else (), candidate.headings, doubt)
            if stands_out and has_headings:
                best = candidate
            elif stands_out and is_first and is_alike is False:
                best = candidate._replace(headings=[UNKNOWN] * len(cells))
        if is_alike is None:
            fullest_above = max(fullest_above, _filled(cells))
    return best


def _names_two_languages(top: Top) -> bool:
    return len({word.language for word in top.word_headings if word.tag and is_familiar(word.language)}) > 1


def _is_like_those_below(top: Top) -> bool | None:
    """Tell whether a row has labels, numbers or IRIs where those below do, or None if they have none."""
    is_alone = not top.rows and not any(column.role in ("pos", "confidence") for column in top.headings)
    rows = [list(top.header)] if is_alone else top.rows
    kinds = column_kinds(rows)
    if len(kinds) <= 2:
        return None
    columns = zip(top.header, top.headings, kinds, columns_of(rows), strict=False)
    fits = [
        _is_like_cells_below(cell, heading, kind, below)
        for cell, heading, kind, below in columns
        if cell and kind in KIND_OF_ROLE.values()
    ]
    return any(fits) if fits else None


def _is_like_cells_below(cell: str, heading: Column, kind: str, below: list[str]) -> bool:
    if HOLDS[kind](cell):
        return True
    is_another_label = bool(HOLDS["gender"](cell)) or (cell in below and heading.role != "pos")
    return kind == "pos" and is_another_label


def _are_headings(top: Top, expected: Collection[str]) -> bool:
    """Tell `English, Español` and `word, translation` from `English, inglés`, `note, nota` and `from, de`."""
    cells = [cell for cell in top.header if cell]
    if len(set(top.headings)) == 1 and top.headings[0] != UNKNOWN:
        return top.headings[0] in map(Column, ("word", "gloss", "definition", "field"))
    are_codes = all(len(cell) <= 3 and find_language(cell) for cell in cells) and min(map(len, cells)) == 2
    are_positions = cells == [str(at) for at in range(len(cells))]
    if (are_codes and not expected) or are_positions:
        return True
    known = 0
    names_expected = False
    for cell, column in zip(top.header, top.headings, strict=True):
        # A short word may be a code by chance, so a code counts only if nothing says otherwise.
        is_stray_code = len(cell) <= 3 and bool(expected) and column.language not in ("", *expected)
        if column.role != "?" and not is_stray_code:
            known += 1
            names_expected |= len(cell) > 3 and column.language in expected
    return known > 1 or (names_expected and not any(cell[0].islower() for cell in cells))


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))
