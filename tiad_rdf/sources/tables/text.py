"""Splitting a text file into rows and cells, in a known dialect.

Parsing takes away only quotes, blanks beside them, and the separators and line breaks between cells.
So a row's parsed cells also tell where each lies in the file: see `written_cells` and `line_count`.
"""

import csv
import html
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import MAX_LINE, InputFile
from tiad_rdf.sources.tables.dialects import QUOTED, SPACED_ROW, Dialect
from tiad_rdf.sources.tables.records import Record

_Lines = Iterator[tuple[int, str]]

_LINES_IN_CELL = 500
"""Between tabs, a quote that is not closed within so many lines is part of a word."""
_PADDED = re.compile(r'("(?>[^"]|"")*+") *')
_LINE_BREAK = re.compile(r"<(?:br|/?div|/?li|/?p)\b[^<>]*>", re.IGNORECASE)
_MARKUP = re.compile(r"<[^<>]*>|\[sound:[^\[\]]*\]")
_DEFUSED = re.compile(r"'[' ]*[=+\-@]")


def parsed_rows(file: InputFile, dialect: Dialect) -> Iterator[Record]:
    """Yield every row below the settings, blank ones too."""
    lines = islice(enumerate(file.lines(), 1), dialect.first_line - 1, None)
    if dialect.separator == " ":
        return ((number, line.split()) for number, line in lines)
    if dialect.quoting == "none":
        return ((number, line.rstrip("\n").split(dialect.separator)) for number, line in lines)
    if dialect.quoting == "spaced":
        return _spaced(lines)
    if dialect.quoting == "csv":
        return _csv(file, lines, dialect.separator)
    return _tabbed(lines, all_quoted=dialect.quoting == "all")


def line_count(cells: list[str]) -> int:
    """Return the number of lines that a parsed row takes up."""
    return 1 + sum(cell.count("\n") for cell in cells)


def written_cells(text: str, cells: list[str], separator: str) -> list[str]:
    """Cut a row's text at the boundaries of its parsed cells. Joined by the separator, they are the text."""
    pieces = text.split(separator)
    written = []
    start = 0
    for cell in cells:
        end = start + 1 + cell.count(separator)
        written.append(separator.join(pieces[start:end]))
        start = end
    return written + pieces[start:]


def plain_rows(rows: Iterable[Record], dialect: Dialect) -> Iterator[Record]:
    """Yield parsed rows as a person sees them: without HTML, and without Anki's own columns."""
    for number, cells in rows:
        if dialect.is_html:
            cells = list(map(without_html, cells))
        if dialect.ankis_columns:
            cells = ["" if at in dialect.ankis_columns else cell for at, cell in enumerate(cells)]
        yield number, cells


def without_html(cell: str) -> str:
    return html.unescape(_MARKUP.sub("", _LINE_BREAK.sub("\n", cell))).strip()


def without_guard(cell: str) -> str:
    """Drop the apostrophe that a writer puts before a cell which a spreadsheet would take for a formula."""
    return cell[1:] if cell.startswith("'") and _DEFUSED.match(cell) else cell


def _tabbed(lines: _Lines, all_quoted: bool) -> Iterator[Record]:
    """Split at every tab. The csv module would let a word that starts with a quote swallow later rows."""
    ahead: deque[tuple[int, str]] = deque()
    for next_line in lines:
        ahead.append(next_line)
        while ahead:
            number, line = ahead.popleft()
            cells = line.rstrip("\n").split("\t")
            if '"' in line:
                cells = [_unquoted(cell, all_quoted) for cell in _completed(cells, ahead, lines)]
            yield number, cells


def _completed(cells: list[str], ahead: deque[tuple[int, str]], lines: _Lines) -> list[str]:
    """Add the further lines of a row in which a spreadsheet has quoted cells that hold line breaks."""
    while _is_open(cells[-1]):
        ahead.extend(islice(lines, _LINES_IN_CELL - len(ahead)))
        rest_of_row = _closed(cells[-1], ahead)
        if not rest_of_row:
            break
        cells[-1:] = rest_of_row
    return cells


def _is_open(cell: str) -> bool:
    return cell.startswith('"') and cell.count('"') % 2 == 1


def _closed(cell: str, ahead: deque[tuple[int, str]]) -> list[str]:
    """If the lines ahead close a cell, take them, and return the whole cell with the cells after it."""
    for count, (_, line) in enumerate(ahead, 1):
        end, *later_cells = line.rstrip("\n").split("\t")
        cell += f"\n{end}"
        ends_quote = end.count('"') % 2 == 1
        if ends_quote and QUOTED.fullmatch(cell):
            for _ in range(count):
                ahead.popleft()
            return [cell, *later_cells]
        if ends_quote or later_cells:
            break
    return []


def _unquoted(cell: str, all_quoted: bool) -> str:
    text = cell.strip()
    if len(text) < 2 or not (text.startswith('"') and text.endswith('"')):
        return cell
    inside = text[1:-1]
    # In a listing, quotes belong to the word, unless the cell is one that a spreadsheet has to quote.
    if all_quoted or (QUOTED.fullmatch(text) and re.search('[",;\n]', inside)):
        return inside.replace('""', '"')
    return cell


def _spaced(lines: _Lines) -> Iterator[Record]:
    for number, line in lines:
        row = SPACED_ROW.fullmatch(line)
        if row:
            yield number, [cell.replace('""', '"') for cell in row[1].split('" , "')]
        else:
            yield number, [line.strip()]


def _csv(file: InputFile, lines: _Lines, separator: str) -> Iterator[Record]:
    first_line = 0
    row_length = 0

    def texts() -> Iterator[str]:
        nonlocal first_line, row_length
        for number, line in lines:
            first_line = first_line or number
            row_length += len(line)
            if row_length > MAX_LINE:
                raise TiadError(
                    f"{file.label}, line {first_line}: a quoted cell runs on for over {MAX_LINE:,} "
                    "characters, the limit. Check that its quote is closed."
                )
            yield _PADDED.sub(without_padding, line) if '" ' in line else line

    def without_padding(cell: re.Match[str]) -> str:
        """Drop the blanks between a closing quote and the separator, which the csv module refuses."""
        following = cell.string[cell.end() : cell.end() + 1]
        return cell[1] if following in (separator, "\n", "") else cell[0]

    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    try:
        for cells in csv.reader(texts(), delimiter=separator, skipinitialspace=True, strict=True):
            yield first_line, list(map(without_guard, cells)) if "'" in "".join(cells) else cells
            first_line = row_length = 0
    except csv.Error as error:
        raise TiadError(
            f"{file.label}, line {first_line}: a quoted cell is not closed properly ({error}). "
            'Put the whole cell in double quotes, and write a quote inside it as "".'
        ) from error
