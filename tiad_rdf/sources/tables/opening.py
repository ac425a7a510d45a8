"""Finding the tables in a file's sheets: each one's added columns, languages, header and layout."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from tiad_rdf.model.languages import language_name, language_of
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.tables.added import WORDS, AddedColumns, positions_of_all
from tiad_rdf.sources.tables.cells import Sheet
from tiad_rdf.sources.tables.columns import UNUSED, Column, positions_of
from tiad_rdf.sources.tables.contents import columns_of
from tiad_rdf.sources.tables.finding import find_added_columns, has_added_columns
from tiad_rdf.sources.tables.headed import UNCLEAR
from tiad_rdf.sources.tables.header import Top, find_header
from tiad_rdf.sources.tables.layout import Layout, decide
from tiad_rdf.sources.tables.records import (
    SAMPLE_ROWS,
    Record,
    cell_at,
    check_width,
    is_blank,
    is_comment,
    trimmed,
)
from tiad_rdf.sources.tables.table import DictionaryTable

_log = logging.getLogger(__name__)

_DECLARED = re.compile(
    r"#* ?(?P<side>source|target)[ _-]?(?:lang|language)?[:= ]+(?P<language>.+)", re.IGNORECASE
)


class Hints(NamedTuple):
    """What is known of a file's tables before they are opened."""

    languages: Sequence[str] = ()
    """Those of the file's name and of --languages."""
    columns: Sequence[Column] | None = None
    """Those of --columns, or None where the user has no such option."""
    headwords: str = ""


def open_tables(sheets: Iterable[Sheet], hints: Hints) -> list[DictionaryTable]:
    """Return the tables of those sheets that have a header or a published layout, or else of the first."""
    tables = list(filter(None, (_open(sheet, hints) for sheet in sheets)))
    chosen = [table for table in tables if _states_its_layout(table)] or tables[:1]
    for table in tables:
        if not any(table is other for other in chosen):
            _log.warning("%s was passed over: it has no header that names its words.", table.sheet.label)
        elif table.layout.doubt:
            guess = _with_two_words(table.layout.columns, hints.languages)
            raise table.refusal(table.layout.doubt, guess, has_option=hints.columns is not None)
    return chosen


def _states_its_layout(table: DictionaryTable) -> bool:
    return not table.layout.doubt and (bool(table.top.header) or table.layout.evidence == "published")


def _open(sheet: Sheet, hints: Hints) -> DictionaryTable | None:
    first = _first_rows(sheet)
    added: list[AddedColumns] = []
    whole_rows: dict[int, list[str]] = {}
    if has_added_columns([cells for _, cells in first]):
        whole_rows = {number: cells for number, cells in chain(first, sheet.records) if not is_blank(cells)}
        added = find_added_columns(sheet.label, list(whole_rows.values()))
        _warn_of_lost_words(sheet, added)
        sheet = sheet._replace(records=_without(added, whole_rows.items()))
        first = _first_rows(sheet)

    languages = _take_declared_languages(first) or languages_in_name(sheet.name)
    if not first:
        return None
    expected = [*hints.languages, *(languages or ())]
    given = hints.columns or ()
    sample = _without_strays([(number, trimmed(cells)) for number, cells in first])
    top = find_header(sheet.label, sample, [*expected, *(column.language for column in given if column.tag)])
    layout = decide(sheet.label, top, given, expected, hints.headwords)
    if sheet.separator == "," and not top.header and not given and _has_decimal_commas(layout, top):
        layout = layout._replace(doubt=f"{UNCLEAR} and the confidence, since its numbers hold commas")
    sheet = sheet._replace(records=chain(first, sheet.records))
    return DictionaryTable(
        sheet, sample, top, layout, languages, _usual_length(first, top), added, whole_rows
    )


def _first_rows(sheet: Sheet) -> list[Record]:
    filled = ((number, cells) for number, cells in sheet.records if not is_blank(cells))
    first = list(islice(filled, SAMPLE_ROWS))
    for number, cells in first:
        check_width(sheet.place(number), len(trimmed(cells)))
    return first


def _warn_of_lost_words(sheet: Sheet, added: list[AddedColumns]) -> None:
    for columns in added:
        if WORDS not in columns.positions:
            name = language_name(columns.subject.language)
            _log.warning("%s: found no column with the %s words that were added to it.", sheet.label, name)


def _without(added: list[AddedColumns], records: Iterable[Record]) -> Iterator[Record]:
    """Empty the added columns, since our guesses are never evidence. The others keep their positions."""
    positions = positions_of_all(added)
    for number, cells in records:
        yield number, ["" if at in positions else cell for at, cell in enumerate(cells)]


def _take_declared_languages(records: list[Record]) -> tuple[str, str] | None:
    """Remove two rows such as `##sourceLang English` and `Target language: Spanish`, and return those."""
    languages: dict[str, str] = {}
    declarations: dict[str, Record] = {}
    for number, cells in records[:10]:
        declared = _DECLARED.fullmatch(" ".join(trimmed(cells)))
        language = language_of(declared["language"]) if declared else None
        if declared and language:
            side = declared["side"].lower()
            languages[side] = language
            declarations[side] = number, cells
    if len(languages) < 2:
        return None
    for record in declarations.values():
        records.remove(record)
    return languages["source"], languages["target"]


def _without_strays(sample: list[Record]) -> list[Record]:
    """Drop the odd cells that stand apart from the table, beyond two columns that are wholly empty."""
    counts = [len(cells) for cells in columns_of([cells for _, cells in sample])]
    for width in range(2, len(counts) - 2):
        is_gap = not counts[width] and not counts[width + 1] and sum(map(bool, counts[:width])) >= 2
        if is_gap and max(counts[width:]) <= 1 + len(sample) // 20 and not _heads_any(sample, width):
            cut = ((number, trimmed(cells[:width])) for number, cells in sample)
            return [(number, cells) for number, cells in cut if cells]
    return sample


def _heads_any(sample: list[Record], width: int) -> bool:
    """Tell whether the first row goes on past some width. It may head columns that are filled later."""
    _, cells = sample[0]
    return len(cells) > width


def _usual_length(first: list[Record], top: Top) -> int:
    """Return the number of cells in the header's row, or else in most rows."""
    rows = [(number, cells) for number, cells in first if number >= top.header_line]
    if top.header_line:
        return len(dict(rows)[top.header_line])
    lengths = Counter(len(cells) for _, cells in rows if len(cells) > 1 and not is_comment(cells))
    return max(lengths, key=lambda length: lengths[length], default=0)


def _has_decimal_commas(layout: Layout, top: Top) -> bool:
    return any(
        cell_at(row, at) in ("0", "1") and cell_at(row, at + 1).isdigit()
        for at in positions_of("confidence", layout.columns)
        for row in top.rows
    )


def _with_two_words(columns: Sequence[Column], languages: Sequence[str]) -> list[Column]:
    """Complete a suggestion for --columns."""
    guess = [*columns, *[UNUSED] * (2 - len(columns))]
    words = positions_of("word", guess)
    named = {guess[at].language for at in words}
    if len(words) > 1 and "" not in named and (not languages or named.intersection(languages)):
        return guess
    others = [at for at in range(len(guess)) if at not in words]
    kept = sorted((words + others)[:2])
    guess = [UNUSED if column.role == "word" else column for column in guess]
    for at, language in zip(kept, (*languages, "", ""), strict=False):
        guess[at] = Column("word", "", language)
    return guess
