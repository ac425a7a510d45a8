"""Tables that are not loaded as dictionaries: gold standards, predictions, word lists and word counts."""

import logging
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.sources.formats import FORMATS, TABLE_SUFFIXES
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.tables.cells import Sheet, read_sheets
from tiad_rdf.sources.tables.contents import cell_number
from tiad_rdf.sources.tables.headings import heading
from tiad_rdf.sources.tables.literals import pos_in_iri, turtle_literal
from tiad_rdf.sources.tables.opening import Hints, open_tables
from tiad_rdf.sources.tables.records import is_blank, is_comment
from tiad_rdf.sources.tables.sides import Side, sides_of
from tiad_rdf.sources.tables.table import DictionaryTable

_log = logging.getLogger(__name__)

_NO_TABLES = {
    ending for kind in FORMATS if kind.kind != "table" for ending in (*kind.suffixes, *kind.shared)
}.difference(TABLE_SUFFIXES) | {".xls", ".xml"}
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:(?:[, \u00a0\u202f][0-9]{3})+|(?:\.[0-9]{3}){2,})")
_POINTED = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")


class Row(NamedTuple):
    """One line of a TIAD file, with its words in normal form."""

    source: str
    target: str
    pos: str = ""
    """A LexInfo name, "" for none, or the file's own text if that names none."""
    confidence: float = 1.0


def read_rows(path: StrPath, *, scored: bool = False, needs_scores: bool = True) -> Iterator[Row]:
    """Yield the rows of a table in any layout that a dictionary may have.

    Confidences are read only if `scored`, so that a gold file may have anything in its fourth column.
    """
    file = _table_file(path)
    languages = languages_in_name(file.plain_name) or ()
    for table in open_tables(read_sheets(file), Hints(languages)):
        if scored and needs_scores and not table.has("confidence"):
            _log.warning("%s has no column of confidences, so every row counts as 1.", table.sheet.label)
        yield from _rows(table, languages, scored and table.has("confidence"))


def read_words(path: StrPath) -> list[str]:
    """Return the words of a list: one a line, or in a table's first column. Comments are left out."""
    sheets = read_sheets(_table_file(path), lone_words=True)
    if not sheets:
        return []
    sheet = sheets[0]
    rows = [(number, cells) for number, cells in sheet.records if not (is_blank(cells) or is_comment(cells))]
    if not rows:
        return []
    first_column = min(_first_filled(cells) for _, cells in rows)
    # `word` may head a list or be in it. Only a header of several cells is known for one.
    _, first_row = rows[0]
    if sum(heading(cell, ()).role != "?" for cell in first_row) > 1:
        del rows[0]
    words = (sheet.form(cells[first_column], number) for number, cells in rows)
    return list(dict.fromkeys(filter(None, words)))


def _first_filled(cells: list[str]) -> int:
    return next(at for at, cell in enumerate(cells) if cell.strip())


def read_counts(path: StrPath) -> Iterator[tuple[str, float]]:
    """Yield the words of a frequency list, each with the last number in its row, below any header."""
    sheets = read_sheets(_table_file(path))
    rows = list(_counted(sheets[0])) if sheets else []
    has_thousands_points = _are_whole([cell for _, cell in rows if not _GROUPED.fullmatch(cell)])
    for word, cell in rows:
        yield word, _count(cell.replace(".", "") if has_thousands_points else cell) or 0.0


def _are_whole(counts: list[str]) -> bool:
    """Beside whole numbers, 1.500 has a thousands point. Beside 0.25 or 4.5, it is a decimal."""
    others = [count for count in counts if not count.isdigit()]
    return len(others) < len(counts) and all(map(_POINTED.fullmatch, others))


def _counted(sheet: Sheet) -> Iterator[tuple[str, str]]:
    """Yield each word with its count as it is written."""
    is_below_header = False
    for number, cells in sheet.records:
        filled = [cell.strip() for cell in cells if cell.strip()]
        counts = [cell for cell in filled if _count(cell) is not None]
        words = [cell for cell in filled if cell not in counts]
        if counts and words:
            is_below_header = True
            word = " ".join(words) if sheet.separator == " " else words[0]
            yield sheet.form(word, number), counts[-1]
        elif is_below_header and words and not is_comment(words):
            raise TiadError(f"{sheet.place(number)}: no count. Each row needs a word and a number.")


def _count(cell: str) -> float | None:
    return float(re.sub(r"\D", "", cell)) if _GROUPED.fullmatch(cell) else cell_number(cell)


def _table_file(path: StrPath) -> InputFile:
    file = InputFile.at(path)
    if file.suffix in _NO_TABLES:
        raise TiadError(
            f"{file.label} is not a table. Give a .tsv, .csv or .xlsx file, as `infer -o FILE.tsv` writes."
        )
    return file


def _rows(table: DictionaryTable, languages: Sequence[str], scored: bool) -> Iterator[Row]:
    sheet = table.sheet
    sides = _two_sides(table, languages)
    source_side = sides[0]
    has_terms = table.has_terms
    confidence_at = table.position("confidence")
    incomplete_lines = []
    for record in table.rows(Counter()):
        line, cells = record
        if has_terms:
            texts = [turtle_literal(cells[side.word], cells[side.entry])[0] for side in sides]
        else:
            texts = [cells[side.word] for side in sides]
        source, target = (sheet.form(text, line) for text in texts)
        if not (source and target):
            if not is_blank(cells):
                incomplete_lines.append(line)
            continue
        pos = table.pos(source_side.pos, record)
        if pos is None:
            pos = sheet.form(cells[source_side.pos], line)
        confidence = _confidence(sheet, line, cells[confidence_at]) if scored else 1.0
        yield Row(source, target, pos or pos_in_iri(cells[source_side.entry]), confidence)
    if incomplete_lines:
        place = sheet.place(incomplete_lines[0])
        _log.warning("%s: a row without two words was skipped (%d in all).", place, len(incomplete_lines))


def _two_sides(table: DictionaryTable, languages: Sequence[str]) -> list[Side]:
    """Return the source and the target. Of more columns, the languages in the file's name choose two."""
    sides = sides_of(table)
    if len(sides) > 2:
        sides = [side for language in languages for side in sides if side.column.language == language]
    if len(sides) != 2:
        raise table.refusal("it has more than two columns of words", (), has_option=False)
    return sides


def _confidence(sheet: Sheet, line: int, cell: str) -> float:
    confidence = cell_number(cell)
    if confidence is None or not math.isfinite(confidence):
        fault = f"{cell.strip()[:40]!r} is not a number" if cell.strip() else "is missing"
        raise TiadError(
            f"{sheet.place(line)}: the confidence {fault}. "
            "Each row needs a source, a target, a part of speech and a confidence such as 0.75."
        )
    return confidence
