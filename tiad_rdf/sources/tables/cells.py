"""Splitting a table's lines into cells, whichever separator and quoting it was saved with."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.pos import find_pos

Record = tuple[int, list[str]]
"""The number of a row's first line, and its cells."""

SAMPLE_ROWS = 200
"""How many rows the separator and the columns are judged from."""

_SEPARATORS = "\t;|,"
"""From the least to the most likely to stand inside a word."""
_LINES_IN_CELL = 50
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_PADDED = re.compile(r'("(?:[^"]|"")*+") *')
_TIAD_2021 = re.compile(r'\s*"((?>.*?" , ").*)"(?: ,)?\s*')
_DECLARATION = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
# A spreadsheet would take these cells for formulas, so CSV writers put an apostrophe before them.
_DEFUSED = re.compile(r"'+[=+\-@]")


def read_cells(file: InputFile) -> Iterator[Record]:
    """Return the rows of a table, as they are read."""
    lines = enumerate(file.lines(), 1)
    head = list(islice((line for line in lines if line[1].strip(_SEPARATORS + " \n")), SAMPLE_ROWS))
    if head and (declared := _DECLARATION.fullmatch(head[0][1])):
        separator, head = declared[1], head[1:]
    else:
        separator = max(_SEPARATORS, key=lambda separator: _fitness(separator, head))
    sample = [line for _, line in head if separator in line]
    if separator == "\t":
        quoted = sum(bool(_QUOTED.fullmatch(line.partition("\t")[0].strip())) for line in sample)
        return _tabbed(chain(head, lines), all_quoted=2 * quoted > len(sample))
    if sample and all(map(_TIAD_2021.fullmatch, sample)):
        return _spaced(chain(head, lines))
    return _csv(file, chain(head, lines), separator)


def _fitness(separator: str, head: list[tuple[int, str]]) -> tuple[bool, int, int]:
    """Rank a separator by the parts of speech that it sets apart, then by the lines that it splits."""
    rows = [_QUOTED.sub(_masked, line[:4096]).split(separator) for _, line in head]
    rows = [row for row in rows if len(row) > 1]
    tagged = sum(any(len(cell) < 30 and find_pos(cell) for cell in row[1:]) for row in rows)
    return 2 * len(rows) >= len(head), tagged if 2 * tagged >= len(rows) else 0, len(rows)


def _masked(quoted: re.Match[str]) -> str:
    return quoted[0] if "\t" in quoted[0] else re.sub("[;|,]", "_", quoted[1])


def _tabbed(lines: Iterator[tuple[int, str]], all_quoted: bool) -> Iterator[Record]:
    """Split at every tab. The csv module would let a word that starts with a quote swallow later rows."""
    ahead: deque[tuple[int, str]] = deque()
    for first in lines:
        ahead.append(first)
        while ahead:
            number, line = ahead.popleft()
            cells = line.rstrip("\n").split("\t")
            if '"' in line:
                while _is_open(cells[-1]) and _close(cells, ahead, lines):
                    pass
                cells = [_unquoted(cell, all_quoted) for cell in cells]
            yield number, cells


def _is_open(cell: str) -> bool:
    return cell.startswith('"') and cell.count('"') % 2 == 1 and cell.strip('" ') != ""


def _close(cells: list[str], ahead: deque[tuple[int, str]], lines: Iterator[tuple[int, str]]) -> bool:
    """Complete a last cell that a spreadsheet has quoted because it holds line breaks, if it is one."""
    ahead.extend(islice(lines, _LINES_IN_CELL - len(ahead)))
    cell = cells[-1]
    for count, (_, line) in enumerate(ahead, 1):
        end, *rest = line.rstrip("\n").split("\t")
        cell += f"\n{end}"
        if '"' in end and _QUOTED.fullmatch(cell):
            cells[-1:] = [cell, *rest]
            for _ in range(count):
                ahead.popleft()
            return True
        if rest:
            break
    return False


def _unquoted(cell: str, all_quoted: bool) -> str:
    text = cell.strip()
    if len(text) < 2 or text[0] != '"' or text[-1] != '"':
        return cell
    # In a listing, quotes belong to the word, unless the cell is one that a spreadsheet has to quote.
    if all_quoted or (_QUOTED.fullmatch(text) and re.search('[",;\n]', text[1:-1])):
        return text[1:-1].replace('""', '"')
    return cell


def _spaced(lines: Iterable[tuple[int, str]]) -> Iterator[Record]:
    for number, line in lines:
        row = _TIAD_2021.fullmatch(line)
        yield number, row[1].replace('" , "', "\0").replace('""', '"').split("\0") if row else [line.strip()]


def _csv(file: InputFile, lines: Iterable[tuple[int, str]], separator: str) -> Iterator[Record]:
    numbers: list[int] = []

    def texts() -> Iterator[str]:
        for number, line in lines:
            numbers.append(number)
            yield _PADDED.sub(without_padding, line) if '" ' in line else line

    def without_padding(cell: re.Match[str]) -> str:
        return cell[1] if cell.string[cell.end() : cell.end() + 1] in (separator, "\n", "") else cell[0]

    try:
        for cells in csv.reader(texts(), delimiter=separator, skipinitialspace=True, strict=True):
            yield (
                numbers[0],
                [cell[1:] if cell[:1] == "'" and _DEFUSED.match(cell) else cell for cell in cells],
            )
            numbers.clear()
    except csv.Error as error:
        raise TiadError(
            f"{file.label}, line {numbers[0]}: a quoted cell is not closed properly ({error}). "
            'Put the whole cell in double quotes, and write a quote inside it as "".'
        ) from error
