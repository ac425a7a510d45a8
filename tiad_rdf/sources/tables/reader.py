"""Dictionaries as tables: TIAD's editions, ACoLi's, plain listings and spreadsheets.

A table is read in these steps, each in the module of its name:

1. `cells` splits the file into sheets and rows.
2. `opening` sets aside the columns that `gloss` has `added`, finds the `header`, and decides the `layout`.
3. `sides` gives each column of words its language, and puts the headwords first.
4. `entries` reads the words of each row, which this module joins into links.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.glosses import is_placeholder
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.words import Entry, Link
from tiad_rdf.rdf.iris import valid_iri
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.protocol import INFERRED, Findings, ReadOptions
from tiad_rdf.sources.tables.cells import Sheet, read_sheets
from tiad_rdf.sources.tables.columns import option_columns
from tiad_rdf.sources.tables.entries import EntryReader
from tiad_rdf.sources.tables.opening import Hints, open_tables
from tiad_rdf.sources.tables.records import NotText, Record, is_blank
from tiad_rdf.sources.tables.sides import Side, familiarity, headwords_first, with_languages
from tiad_rdf.sources.tables.table import DictionaryTable
from tiad_rdf.sources.tables.text import line_count

_TIAD_NAME = re.compile("trans_|tran(slation|s)?set|apertium-", re.IGNORECASE)


class Slot(NamedTuple):
    """Where a sense lies in a table. `Link.slot` holds it as text."""

    row: int
    sense: int
    """Its place in the row, from 1."""
    sheet: str

    def __str__(self) -> str:
        return f"{self.row} {self.sense} {self.sheet}"

    @classmethod
    def parse(cls, text: str) -> "Slot":
        row, sense, sheet = text.split(" ", 2)
        return cls(int(row), int(sense), sheet)


def read_table(files: Sequence[InputFile], options: ReadOptions, findings: Findings) -> Iterator[Link]:
    """Yield a table's translations, and count the rows that hold none.

    Languages come from the first that gives them: --columns, the rows, the header, the name, --languages.
    """
    (file,) = files
    for table in tables_in(file, read_sheets(file), options, findings):
        # Published tables and systems' results have one word a cell.
        is_plain = table.layout.evidence == "published" or table.is_scored or _TIAD_NAME.match(file.name)
        has_glosses = bool(options.split or not is_plain) and not table.has_terms
        links = TableReader(file, table, options, has_glosses=has_glosses).links(findings)
        if options.skip_inferred and table.is_inferred:
            findings.skipped[INFERRED] += sum(1 for _ in links)
        else:
            yield from links


def tables_in(
    file: InputFile, sheets: Iterable[Sheet], options: ReadOptions, findings: Findings
) -> list[DictionaryTable]:
    """Return the tables in a file's sheets, as the user's options describe them."""
    languages = [*(languages_in_name(file.plain_name) or ()), *(options.languages or ())]
    tables = open_tables(sheets, Hints(languages, option_columns(options.columns), options.headwords))
    if any(table.layout.evidence == "option" for table in tables):
        findings.used.add("columns")
    return tables


class TableReader:
    """Makes the links of one table. If it `has_glosses`, they run from headword to gloss and have slots."""

    def __init__(
        self, file: InputFile, table: DictionaryTable, options: ReadOptions, *, has_glosses: bool
    ) -> None:
        self.table = table
        self.sides = with_languages(file, table, options)
        if has_glosses:
            self.sides = headwords_first(table, self.sides, options.headwords)
        self._has_glosses = has_glosses
        self._pairs = _pairs(self.sides)
        self._has_terms = table.has_terms
        self._sense = table.position("sense")
        self._identifier = table.position("identifier")
        self._translation = table.position("trans")

    def links(self, findings: Findings) -> Iterator[Link]:
        reader = EntryReader(self.table, self.sides)
        rows = self.table.rows(findings.skipped)
        if self._has_glosses:
            rows = _with_headwords_repeated(rows, self.sides, self.table.sheet)
        for record in rows:
            entries = reader.entries(record)
            links = self._glosses(entries, record) if self._has_glosses else self._words(entries, record)
            if links:
                if self.table.added:
                    self._note_marks(links, record, findings)
                yield from links
            else:
                self._note_skipped(record, findings)
        reader.warn_of_unknown_pos()

    def _words(self, entries: list[Entry | None], record: Record) -> list[Link]:
        """Return the links of a row whose cells hold one word each."""
        _, cells = record
        links = []
        for one, other in self._pairs:
            left, right = entries[one], entries[other]
            if left and right and self._has_terms:
                positions = self._translation, self.sides[one].sense_iri, self.sides[other].sense_iri
                iri, left_sense, right_sense = (valid_iri(cells[at]) for at in positions)
                links.append(Link(left, right, iri, left_sense, right_sense))
            elif left and right:
                links.append(Link(left, right, sense=cells[self._sense].strip()))
        return links

    def _glosses(self, entries: list[Entry | None], record: Record) -> list[Link]:
        """Return the links of a row whose cells hold free text."""
        number, cells = record
        if len(entries) > 2:
            entries = _without_placeholders(entries)
        links = []
        for one, other in self._pairs:
            left, right = entries[one], entries[other]
            if left and right:
                sense = max(self.sides[one].sense, self.sides[other].sense)
                link = Link(
                    left,
                    right,
                    sense=_of_sense(cells[self._sense], sense),
                    gloss=self._gloss(right),
                    identifier=_of_sense(cells[self._identifier], sense),
                    slot=str(Slot(number, sense, self.table.sheet.name)),
                )
                links.append(link)
        return links

    def _gloss(self, entry: Entry) -> str:
        """Return a cell as one line. Converters of dictionaries write a line break between tabs as `\\n`."""
        text = entry.literal
        if self.table.sheet.separator == "\t":
            text = text.replace("\\n", "\n")
        if "\n" not in text:
            return entry.word.form
        lines = (normal_form(line).rstrip(";,") for line in text.split("\n"))
        return "; ".join(filter(None, lines)) or entry.word.form

    def _note_marks(self, links: list[Link], record: Record, findings: Findings) -> None:
        number, _ = record
        slots = {link.slot for link in links}
        for added in self.table.added:
            slot = str(Slot(number, added.subject.sense, self.table.sheet.name))
            marked = added.marked(self.table.whole_rows[number], slot) if slot in slots else None
            if marked:
                findings.marked.append(marked)

    def _note_skipped(self, record: Record, findings: Findings) -> None:
        _, cells = record
        if any(isinstance(cells[side.word], NotText) for side in self.sides):
            findings.skipped["rows with a date or a boolean for a word"] += 1
        elif not is_blank(cells):
            findings.skipped["rows without two words"] += 1


def _pairs(sides: list[Side]) -> list[tuple[int, int]]:
    """Return the indices of every two sides that translate each other."""
    if len(sides) == 2:
        return [(0, 1)]
    of_several_senses = {side.column.language for side in sides if side.sense > 1}
    pairs = []
    for (at, one), (other_at, other) in combinations(enumerate(sides), 2):
        languages = {one.column.language, other.column.language}
        are_different_senses = languages <= of_several_senses and one.sense != other.sense
        if len(languages) == 2 and not are_different_senses:
            pairs.append((at, other_at))
    return pairs


def _of_sense(cell: str, sense: int) -> str:
    """Return a row's label or identifier, made distinct for each further sense of the row."""
    name = cell.strip()
    return f"{name} {sense}" if name and sense > 1 else name


def _without_placeholders(entries: list[Entry | None]) -> list[Entry | None]:
    """Take `?` or `-` for a gloss that is still missing, unless the headword has no other."""
    headword, *glosses = entries
    filled = [None if gloss and is_placeholder(gloss.word.form) else gloss for gloss in glosses]
    if any(filled):
        return [headword, *filled]
    first = next(filter(None, glosses), None)
    return [headword, *(gloss if gloss is first else None for gloss in glosses)]


def _with_headwords_repeated(rows: Iterator[Record], sides: list[Side], sheet: Sheet) -> Iterator[Record]:
    """Give a row whose first column of words is empty the word above it, as a further sense of that word."""
    first = min(sides, key=lambda side: side.word)
    if not _may_leave_out_repeats(first, sides):
        yield from rows
        return
    above: list[str] = []
    next_line = 0
    for number, cells in rows:
        is_further_sense = number == next_line and not cells[first.word].strip()
        if is_further_sense and any(cells[side.word].strip() for side in sides):
            for at in (first.word, first.pos, first.gender):
                cells[at] = cells[at].strip() or above[at]
        above = cells
        next_line = number + (line_count(cells) if sheet.separator else 1)
        yield number, cells


def _may_leave_out_repeats(first: Side, sides: list[Side]) -> bool:
    """Tell a dictionary's headwords from a list of concepts, whose first language may just have gaps."""
    others = {side.column.language for side in sides} - {first.column.language}
    if not first.column.tag or not others:
        return False
    least_known = min(map(familiarity, others))
    if len(others) == 1:
        return familiarity(first.column.language) <= least_known
    return first.column.side == "source" or familiarity(first.column.language) < least_known
