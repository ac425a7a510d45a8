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
from tiad_rdf.sources.tables.sides import sides_of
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
    for table in open_tables(read_sheets(file), Hints(languages_in_name(file.plain_name) or ())):
        has_scores = table.position("confidence") < table.width
        if scored and needs_scores and not has_scores:
            _log.warning("%s has no column of confidences, so every row counts as 1.", table.sheet.label)
        yield from _rows(table, languages_in_name(file.plain_name) or (), scored)


def read_words(path: StrPath) -> list[str]:
    """Return the words of a list: one a line, or in a table's first column. Comments are left out."""
    file = _table_file(path)
    sheet = next(iter(read_sheets(file, lone_words=True)), None)
    rows = [(n, cells) for n, cells in sheet.records if "".join(cells).strip()] if sheet else []
    rows = [(n, cells) for n, cells in rows if not cells[0].startswith("#")]
    if not sheet or not rows:
        return []
    # `word` may head a list or be in it. Only a header of several cells is known for one.
    is_header = sum(heading(cell, ()).role != "?" for cell in rows[0][1]) > 1
    first = min(next(at for at, cell in enumerate(cells) if cell.strip()) for _, cells in rows)
    words = (sheet.form(cells[first], number) for number, cells in rows[is_header:])
    return list(dict.fromkeys(filter(None, words)))


def read_counts(path: StrPath) -> Iterator[tuple[str, float]]:
    """Yield the words of a frequency list, each with the last number in its row, below any header."""
    rows = list(_counted(_table_file(path)))
    # Beside whole numbers, 1.500 has a thousands point. Beside 0.25 or 4.5, it is a decimal.
    cells = [cell for _, cell in rows if not _GROUPED.fullmatch(cell)]
    is_whole = any(map(str.isdigit, cells)) and all(c.isdigit() or _POINTED.fullmatch(c) for c in cells)
    for word, cell in rows:
        yield word, _count(cell.replace(".", "") if is_whole else cell) or 0.0


def _counted(file: InputFile) -> Iterator[tuple[str, str]]:
    for sheet in read_sheets(file)[:1]:
        found = False
        for number, cells in sheet.records:
            filled = [cell.strip() for cell in cells if cell.strip()]
            counts = [cell for cell in filled if _count(cell) is not None]
            words = [cell for cell in filled if cell not in counts]
            if counts and words:
                found = True
                yield sheet.form(" ".join(words) if sheet.separator == " " else words[0], number), counts[-1]
            elif found and words and not words[0].startswith("#"):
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
    sides = sides_of(table)
    if len(sides) > 2:
        sides = [side for language in languages for side in sides if side.column.language == language]
    if len(sides) != 2:
        raise table.refusal("it has more than two columns of words", (), has_option=False)
    has_terms, confidence = table.has_terms, table.position("confidence")
    incomplete = []
    for record in table.rows(Counter()):
        line, cells = record
        texts = (
            turtle_literal(cells[s.word], cells[s.entry])[0] if has_terms else cells[s.word] for s in sides
        )
        source, target = (table.sheet.form(text, line) for text in texts)
        if not (source and target):
            incomplete += [line] if "".join(cells).strip() else []
            continue
        pos = table.pos(sides[0].pos, record)
        if pos is None:
            pos = table.sheet.form(cells[sides[0].pos], line)
        score = (
            _confidence(table.sheet, line, cells[confidence]) if scored and confidence < table.width else 1.0
        )
        yield Row(source, target, pos or pos_in_iri(cells[sides[0].entry]), score)
    if incomplete:
        place = table.sheet.place(incomplete[0])
        _log.warning("%s: a row without two words was skipped (%d in all).", place, len(incomplete))


def _confidence(sheet: Sheet, line: int, cell: str) -> float:
    confidence = cell_number(cell)
    if confidence is None or not math.isfinite(confidence):
        fault = f"{cell.strip()[:40]!r} is not a number" if cell.strip() else "is missing"
        raise TiadError(
            f"{sheet.place(line)}: the confidence {fault}. "
            "Each row needs a source, a target, a part of speech and a confidence such as 0.75."
        )
    return confidence
