"""Splitting a table into cells, whichever separator and quoting it was saved with."""

import csv
import html
import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import MAX_LINE, InputFile
from tiad_rdf.model.normal import TooManyMarksError, normal_form
from tiad_rdf.model.pos import label_pos
from tiad_rdf.sources.tables.spreadsheets import SPREADSHEETS, NotText, Record, visible_sheets

SAMPLE_ROWS = 200
"""How many rows the separator and the columns are judged from."""

_Lines = Iterator[tuple[int, str]]

_SEPARATORS = ("\t", ";", "|", ",", " :: ", " = ", " - ", " – ", ": ")
"""Where several split a file equally well, the first counts."""
_SEPARATOR_NAMES = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "colon": ":", "space": " "}
_LINES_IN_CELL = 50
_NO_TABLES = (
    (re.compile(r"\\\w+\s"), "a Toolbox lexicon, with markers such as \\lx. Export it as LIFT"),
    (
        re.compile(r"\S+ \S+ \[[^]]+\] /"),
        "in CC-CEDICT's layout. Convert it to a table, for example with PyGlossary",
    ),
)
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_PADDED = re.compile(r'("(?:[^"]|"")*+") *')
_TIAD_2021 = re.compile(r'\s*"((?>.*?" , ").*)"(?: ,)?\s*')
_OUR_TSV = re.compile(r"[^\t]+\t[^\t]+\t[A-Za-z]*\t[01]\.[0-9]{6}\n?")
# What Excel and Anki write above a table: `sep=;`, `#separator:tab`, `#html:true`, `#tags column:3`.
_SETTING = re.compile(r'"?(sep)=(.)"?\s*|#(separator|html|\w+ column):(\w{1,9}|.)\s*', re.IGNORECASE)
_LINE_BREAK = re.compile(r"<(?:br|/?div|/?li|/?p)\b[^<>]*>", re.IGNORECASE)
_HTML = re.compile(r"</(?:div|span|p|b|i|u|font|a|li|em|strong)>|<br ?/?>", re.IGNORECASE)
_MARKUP = re.compile(r"<[^<>]*>|\[sound:[^\[\]]*\]")
# A spreadsheet would take these cells for formulas, so CSV writers put an apostrophe before them.
_DEFUSED = re.compile(r"'[' ]*[=+\-@]")


class Sheet(NamedTuple):
    """The rows of a text file, or of one sheet of a spreadsheet, as they are read."""

    label: str
    records: Iterator[Record]
    separator: str = ""
    name: str = ""
    """A sheet's own name."""

    def place(self, number: int) -> str:
        return f"{self.label}, {'line' if self.separator else 'row'} {number}"

    def form(self, cell: str, line: int) -> str:
        """Return the normal form of a cell that holds a word, or "" if it holds a date or a boolean."""
        if isinstance(cell, NotText):
            return ""
        if "\n" in cell and self.separator and self.separator in cell:
            raise TiadError(
                f"{self.place(line)}: a word runs over several lines, so a quote is probably stray. "
                'Put the whole cell in double quotes, and write a quote inside it as "".'
            )
        try:
            return normal_form(cell)
        except TooManyMarksError as error:
            raise error.at(self.place(line)) from None


def read_sheets(file: InputFile, *, lone_words: bool = False) -> list[Sheet]:
    """Return the visible sheets of a spreadsheet, or the one table of a text file.

    In a list of `lone_words`, a blank is part of a word and never a separator.
    """
    if file.suffix not in SPREADSHEETS:
        return [_text_sheet(file, lone_words)]
    sheets = visible_sheets(file)
    return [
        Sheet(f"{file.label}, sheet {name}" if sheets[1:] else file.label, records, name=name)
        for name, records in sheets
    ]


def _text_sheet(file: InputFile, lone_words: bool) -> Sheet:
    lines = enumerate(file.lines(), 1)
    head = list(islice((line for line in lines if line[1].strip("\t;|, \n")), SAMPLE_ROWS))
    settings = {}
    while head and (setting := _SETTING.fullmatch(head[0][1])):
        settings[(setting[1] or setting[3]).lower()] = (setting[2] or setting[4]).lower()
        del head[0]
    sample = [line for _, line in head if line[0] != "#"] or [line for _, line in head]
    declared = settings.get("sep") or settings.get("separator", "")
    separator = _SEPARATOR_NAMES.get(declared, declared[:1]) or _separator(file, sample, lone_words)
    records = _split(file, chain(head, lines), separator, sample)
    if 2 * sum(bool(_HTML.search(line)) for line in sample) > len(sample):
        settings.setdefault("html", "true")
    if settings.keys() - {"sep", "separator"}:
        records = _flash_cards(records, settings)
    return Sheet(file.label, records, separator)


def _separator(file: InputFile, sample: list[str], lone_words: bool) -> str:
    if sample and re.fullmatch(r"(?i)\s*<(!doctype|html|\?xml)[^\t]*", sample[0]):
        raise TiadError(
            f"{file.label} holds HTML or XML, not a table. Download the file itself, not its page."
        )
    for sign, layout in _NO_TABLES:
        if 2 * sum(bool(sign.match(line)) for line in sample) > len(sample):
            raise TiadError(f"{file.label} is not a table, but {layout}.")
    if file.suffix in (".tsv", ".tab"):
        return "\t"
    fitness = {separator: _fitness(separator, sample) for separator in _SEPARATORS}
    best = max(fitness, key=fitness.__getitem__)
    if fitness[best][0]:
        return best
    if lone_words:
        return "," if file.suffix == ".csv" else "\t"
    if file.suffix != ".csv" and sum(len(line.split()) == 2 for line in sample) >= 0.75 * len(sample):
        return " "
    return best if fitness[best][2] else ","


def _fitness(separator: str, sample: list[str]) -> tuple[bool, int, int]:
    """Rank a separator by the parts of speech that it sets apart, then by the lines that it splits."""
    rows = [_QUOTED.sub(_masked, line[:4096]).split(separator) for line in sample]
    rows = [row for row in rows if len(row) > 1]
    tagged = sum(any(cell.strip().isalpha() and label_pos(cell) for cell in row[1:]) for row in rows)
    return 2 * len(rows) >= len(sample), tagged if 2 * tagged >= len(rows) else 0, len(rows)


def _masked(quoted: re.Match[str]) -> str:
    return quoted[0] if "\t" in quoted[0] else re.sub("[;|,]", "_", quoted[1])


def _split(file: InputFile, lines: _Lines, separator: str, sample: list[str]) -> Iterator[Record]:
    sample = [line for line in sample if separator in line]
    if separator == " ":
        return ((number, line.split()) for number, line in lines)
    # Our own TSV has no quoting, so every quote in it is part of a word.
    if len(separator) > 1 or (sample and separator == "\t" and all(map(_OUR_TSV.fullmatch, sample))):
        return ((number, line.rstrip("\n").split(separator)) for number, line in lines)
    if separator == "\t":
        quoted = sum(bool(_QUOTED.fullmatch(line.partition("\t")[0].strip())) for line in sample)
        return _tabbed(lines, all_quoted=2 * quoted > len(sample))
    if sample and all(map(_TIAD_2021.fullmatch, sample)):
        return _spaced(lines)
    return _csv(file, lines, separator)


def _tabbed(lines: _Lines, all_quoted: bool) -> Iterator[Record]:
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


def _close(cells: list[str], ahead: deque[tuple[int, str]], lines: _Lines) -> bool:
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


def _spaced(lines: _Lines) -> Iterator[Record]:
    for number, line in lines:
        row = _TIAD_2021.fullmatch(line)
        yield number, row[1].replace('" , "', "\0").replace('""', '"').split("\0") if row else [line.strip()]


def _csv(file: InputFile, lines: _Lines, separator: str) -> Iterator[Record]:
    first = size = 0

    def texts() -> Iterator[str]:
        nonlocal first, size
        for number, line in lines:
            first, size = first or number, size + len(line)
            if size > MAX_LINE:
                raise TiadError(
                    f"{file.label}, line {first}: a quoted cell runs on for over {MAX_LINE:,} characters, "
                    "the limit. Check that its quote is closed."
                )
            yield _PADDED.sub(without_padding, line) if '" ' in line else line

    def without_padding(cell: re.Match[str]) -> str:
        return cell[1] if cell.string[cell.end() : cell.end() + 1] in (separator, "\n", "") else cell[0]

    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    try:
        for cells in csv.reader(texts(), delimiter=separator, skipinitialspace=True, strict=True):
            yield first, [cell[1:] if cell[:1] == "'" and _DEFUSED.match(cell) else cell for cell in cells]
            first = size = 0
    except csv.Error as error:
        raise TiadError(
            f"{file.label}, line {first}: a quoted cell is not closed properly ({error}). "
            'Put the whole cell in double quotes, and write a quote inside it as "".'
        ) from error


def _flash_cards(records: Iterable[Record], settings: dict[str, str]) -> Iterator[Record]:
    """Empty the columns that Anki declares as its own, and take the markup out of HTML cells."""
    own = {value for name, value in settings.items() if name.endswith(" column")}
    for number, cells in records:
        if settings.get("html") == "true":
            cells = [html.unescape(_MARKUP.sub("", _LINE_BREAK.sub("\n", cell))).strip() for cell in cells]
        yield number, ["" if str(at) in own else cell for at, cell in enumerate(cells, 1)]


_LITERAL = re.compile(r'\s*"(.*)"@([A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8})*)\s*', re.DOTALL)
_ESCAPE = re.compile(r"\\(u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|[tnr\"'\\])")
_LETTERS = {"t": "\t", "n": "\n", "r": "\r"}


def turtle_literal(cell: str, entry: str = "") -> tuple[str, str]:
    """Return the text and tag of a cell such as `"bench"@en`. Any other cell is all text.

    A spreadsheet drops the quotes, so `bench@en` will do beside an entry's IRI that ends in that language.
    """
    text, _, tag = cell.strip().rpartition("@")
    if entry and text and text[0] != '"' and entry.strip().removesuffix(">").endswith(f"-{tag}"):
        return text, tag
    literal = _LITERAL.fullmatch(cell)
    return (_ESCAPE.sub(_unescaped, literal[1]), literal[2]) if literal else (cell, "")


def _unescaped(escape: re.Match[str]) -> str:
    if len(escape[1]) == 1:
        return _LETTERS.get(escape[1], escape[1])
    code = int(escape[1][1:], 16)
    return chr(code) if code <= sys.maxunicode and not 0xD800 <= code <= 0xDFFF else escape[0]
