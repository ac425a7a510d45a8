"""What people leave out of a glossary's rows, or paste into them."""

import logging
from collections.abc import Iterator

from tiad_rdf.sources.tables.cells import Sheet
from tiad_rdf.sources.tables.dialects import HTML
from tiad_rdf.sources.tables.records import Record
from tiad_rdf.sources.tables.sides import Side, familiarity
from tiad_rdf.sources.tables.text import line_count, without_html

_log = logging.getLogger(__name__)


def without_pasted_html(rows: Iterator[Record], sides: list[Side]) -> Iterator[Record]:
    """Take the markup out of the odd word that has some, in a table that is otherwise plain."""
    positions = [side.word for side in sides]
    for number, cells in rows:
        for at in positions:
            if "<" in cells[at] and HTML.search(cells[at]):
                cells[at] = without_html(cells[at])
        yield number, cells


def with_headwords_repeated(rows: Iterator[Record], sides: list[Side], sheet: Sheet) -> Iterator[Record]:
    """Give a row whose first column of words is empty the word above it, as a further sense of that word."""
    first = min(sides, key=lambda side: side.word)
    if not _may_leave_out_repeats(first, sides):
        yield from rows
        return
    above: list[str] = []
    above_line = 0
    repeated_in: list[int] = []
    for number, cells in rows:
        lacks_headword = not cells[first.word].strip() and any(cells[side.word].strip() for side in sides)
        if lacks_headword and above and number == above_line + (line_count(above) if sheet.separator else 1):
            for at in (first.word, first.pos, first.gender):
                cells[at] = cells[at].strip() or above[at]
            if cells[first.word].strip():
                repeated_in.append(number)
        above_line, above = number, cells
        yield number, cells
    if repeated_in:
        _log.info(
            "%s: a row with no headword is read as a further sense of the word above it (%d in all).",
            sheet.place(repeated_in[0]),
            len(repeated_in),
        )


def _may_leave_out_repeats(first: Side, sides: list[Side]) -> bool:
    """Tell a dictionary's headwords from a list of concepts, whose first language may just have gaps."""
    others = {side.column.language for side in sides} - {first.column.language}
    if not first.column.tag or not others:
        return False
    least_known = min(map(familiarity, others))
    if len(others) == 1:
        return familiarity(first.column.language) <= least_known
    return first.column.side == "source" or familiarity(first.column.language) < least_known
