"""Telling how a text file was saved: its separator, its quoting, and what Excel or Anki wrote above it."""

import re
from itertools import islice
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.pos import label_pos
from tiad_rdf.sources.tables.records import SAMPLE_ROWS

QUOTED = re.compile(r'"((?>[^"]|"")*+)"')
SPACED_ROW = re.compile(r'\s*"((?>.*?" , ").*)"(?: ,)?\s*')
"""A row of TIAD's tables of 2021: `"bench" , "banco" ,`."""

_SEPARATORS = ("\t", ";", "|", ",", " :: ", " = ", " - ", " – ", ": ")
"""Where several split a file equally well, the first counts."""
_SEPARATOR_NAMES = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "colon": ":", "space": " "}

_SETTINGS = (
    re.compile(r'"?(sep)=(.)"?\s*', re.IGNORECASE),
    re.compile(r"#(separator|html|\w+ column):(\w{1,9}|.)[\s,;]*", re.IGNORECASE),
    re.compile(r"#(deck|notetype|tags|columns|if matches):(.*)\s*", re.IGNORECASE),
)
"""Excel's one setting, Anki's that bear on the cells, and Anki's others. Each gives a name and a value."""

_CEDICT = re.compile(r"^\S+ \S+ \[[^]]+\] /")
_WEB_PAGE = re.compile(r"\s*<(!doctype|html|\?xml)[^\t]*", re.IGNORECASE)
HTML = re.compile(r"</(?:div|span|p|b|i|u|font|a|li|em|strong)>|<br ?/?>", re.IGNORECASE)
_OUR_TSV = re.compile(r"[^\t]+\t[^\t]+\t[A-Za-z]*\t[01]\.[0-9]{6}\n?")
_BEFORE_OUR_CELL = re.compile(r'([\t;|,])"?(?:suggested|inferred) [a-z]{2,3}\b[\w -]{0,20}:')


class Dialect(NamedTuple):
    separator: str = ""
    """The cells of a spreadsheet have none."""
    quoting: str = "none"
    """`none`, `csv`, `spaced` as in SPACED_ROW or, between tabs, `all` cells or only those `needed`."""
    first_line: int = 1
    """The first below any settings."""
    is_html: bool = False
    ankis_columns: frozenset[int] = frozenset()
    """The positions of those that hold Anki's own decks, tags and identifiers."""


def dialect_of(file: InputFile, *, lone_words: bool) -> Dialect:
    """Judge a file's dialect from its first lines. In a list of `lone_words`, a blank is no separator."""
    filled = ((number, line) for number, line in enumerate(file.lines(), 1) if line.strip("\t;|, \n"))
    settings: dict[str, str] = {}
    first_line = 1
    lines: list[str] = []
    for number, line in islice(filled, SAMPLE_ROWS):
        setting = None if lines else _setting(line)
        if setting:
            name, value = setting.group(1, 2)
            settings[name.lower()] = value.lower()
            first_line = number + 1
        else:
            lines.append(line)
    sample = [line for line in lines if not line.startswith("#")] or lines

    declared = settings.get("sep") or settings.get("separator", "")
    separator = _SEPARATOR_NAMES.get(declared, declared[:1])
    if not separator:
        _check_is_table(file, sample)
        separator = _separator(file, sample, lone_words)
    is_html = settings["html"] == "true" if "html" in settings else _most(HTML, sample)
    ankis_columns = frozenset(
        int(value) - 1 for name, value in settings.items() if name.endswith(" column") and value.isdecimal()
    )
    return Dialect(separator, _quoting(separator, sample), first_line, is_html, ankis_columns)


def _setting(line: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(line) for pattern in _SETTINGS)), None)


def _most(pattern: re.Pattern[str], lines: list[str]) -> bool:
    return 2 * sum(bool(pattern.search(line)) for line in lines) > len(lines)


def _check_is_table(file: InputFile, sample: list[str]) -> None:
    if sample and _WEB_PAGE.fullmatch(sample[0]):
        raise TiadError(
            f"{file.label} holds HTML or XML, not a table. Download the file itself, not its page."
        )
    if _most(_CEDICT, sample):
        raise TiadError(
            f"{file.label} is not a table, but in CC-CEDICT's layout. "
            "Convert it to a table, for example with PyGlossary."
        )


class _Fitness(NamedTuple):
    """How well a separator splits some lines. The greater is the better."""

    splits_half: bool
    with_pos: int
    """The lines in which it sets a part of speech apart, if half of those that it splits are such."""
    split: int


def _separator(file: InputFile, sample: list[str], lone_words: bool) -> str:
    if file.suffix in (".tsv", ".tab"):
        return "\t"
    # The cells that `gloss` adds hold semicolons and commas themselves.
    for line in sample:
        before_our_cell = _BEFORE_OUR_CELL.search(line)
        if before_our_cell:
            return before_our_cell[1]
    fitness = {separator: _fitness(separator, sample) for separator in _SEPARATORS}
    best = max(_SEPARATORS, key=lambda separator: fitness[separator])
    if fitness[best].splits_half:
        return best
    if lone_words:
        return "," if file.suffix == ".csv" else "\t"
    of_two_words = sum(len(line.split()) == 2 for line in sample)
    if file.suffix != ".csv" and of_two_words >= 0.75 * len(sample):
        return " "
    return best if fitness[best].split else ","


def _fitness(separator: str, sample: list[str]) -> _Fitness:
    rows = [QUOTED.sub(_masked, line[:4096]).split(separator) for line in sample]
    rows = [row for row in rows if len(row) > 1]
    with_pos = sum(any(cell.strip().isalpha() and label_pos(cell) for cell in row[1:]) for row in rows)
    return _Fitness(
        splits_half=2 * len(rows) >= len(sample),
        with_pos=with_pos if 2 * with_pos >= len(rows) else 0,
        split=len(rows),
    )


def _masked(quoted: re.Match[str]) -> str:
    """Hide the separators inside quotes, unless a tab shows that the quotes enclose no cell."""
    return quoted[0] if "\t" in quoted[0] else re.sub("[;|,]", "_", quoted[1])


def _quoting(separator: str, sample: list[str]) -> str:
    if separator == " " or len(separator) > 1:
        return "none"
    rows = [line for line in sample if separator in line]
    if separator != "\t":
        return "spaced" if rows and all(map(SPACED_ROW.fullmatch, rows)) else "csv"
    if rows and all(map(_OUR_TSV.fullmatch, rows)):
        return "none"
    first_cells = (line.partition("\t")[0].strip() for line in rows)
    quoted = sum(bool(QUOTED.fullmatch(cell)) for cell in first_cells)
    return "all" if 2 * quoted > len(rows) else "needed"
