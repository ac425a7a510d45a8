"""Dictionaries as tables: TIAD's editions, ACoLi's, plain listings and spreadsheets.

A table is read in these steps, each in the module of its name:

1. `cells` splits the file into sheets and rows.
2. `opening` sets aside the columns that `gloss` added, finds the `header`, and decides the `layout`.
3. `sides` gives each column of words its language, and puts the headwords first.
4. `glossary` completes and cleans the rows that a person typed.
5. `entries` reads the words of each row, which this module joins into links.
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
from tiad_rdf.sources.tables.glossary import with_headwords_repeated, without_pasted_html
from tiad_rdf.sources.tables.opening import Hints, open_tables
from tiad_rdf.sources.tables.records import NotText, Record, is_blank
from tiad_rdf.sources.tables.sides import Side, headwords_first, with_languages
from tiad_rdf.sources.tables.table import DictionaryTable

_LINE_BREAK = re.compile(r"\n|\\n")
_TIAD_NAME = re.compile("trans_|tran(slation|s)?set|apertium-", re.IGNORECASE)


class Slot(NamedTuple):
    """Where a sense lies in a table. `Link.slot` holds it as the text that `slot_text` makes."""

    row: int
    sense: int
    """Its place in the row, from 1."""
    sheet: str

    @classmethod
    def parse(cls, text: str) -> "Slot":
        row, sense, sheet = text.split(" ", 2)
        return cls(int(row), int(sense), sheet)


def slot_text(row: int, sense: int, sheet: str) -> str:
    return f"{row} {sense} {sheet}"


def read_table(files: Sequence[InputFile], options: ReadOptions, findings: Findings) -> Iterator[Link]:
    """Yield a table's translations, and count the rows that hold none.

    Languages come from the first that gives them: --columns, the rows, the header, the name, --languages.
    """
    (file,) = files
    for table in tables_in(file, read_sheets(file), options, findings):
        reader = TableReader(file, table, options, has_glosses=_has_glosses(file, table, options))
        links = reader.links(findings)
        if options.skip_inferred and table.is_inferred:
            findings.skipped[INFERRED] += sum(1 for _ in links)
        else:
            yield from links


def _has_glosses(file: InputFile, table: DictionaryTable, options: ReadOptions) -> bool:
    """Tell free text from the one word a cell of published tables and systems' results."""
    if table.added:
        return True  # `gloss` took its rows for senses.
    is_plain = table.layout.evidence == "published" or table.is_scored or _TIAD_NAME.match(file.name)
    return not table.has_terms and bool(options.split or not is_plain)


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
        self._sheet_name = table.sheet.name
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
            rows = with_headwords_repeated(rows, self.sides, self.table.sheet)
            rows = without_pasted_html(rows, self.sides)
        links_of = self._glosses if self._has_glosses else self._words
        for record in rows:
            links = links_of(reader.entries(record), record)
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
        for one, other, _ in self._pairs:
            left, right = entries[one], entries[other]
            if left and right and self._has_terms:
                positions = self._translation, self.sides[one].sense_iri, self.sides[other].sense_iri
                iri, left_sense, right_sense = (valid_iri(cells[at]) for at in positions)
                links.append(Link(left, right, iri, left_sense, right_sense))
            elif left and right:
                label = cells[self._sense].strip()
                links.append(Link(left, right, sense=label) if label else Link(left, right))
        return links

    def _glosses(self, entries: list[Entry | None], record: Record) -> list[Link]:
        """Return the links of a row whose cells hold free text."""
        number, cells = record
        if len(entries) > 2:
            entries = _without_placeholders(entries)
        links = []
        for one, other, sense in self._pairs:
            left, right = entries[one], entries[other]
            if left and right:
                label, identifier = cells[self._sense].strip(), cells[self._identifier].strip()
                if sense > 1:
                    # A row's label, identifier and part of speech are those of its first sense.
                    label = label and f"{label} {sense}"
                    identifier = identifier and f"{identifier} {sense}"
                    left = left._replace(word=left.word._replace(pos=right.word.pos or left.word.pos))
                gloss = self._in_one_line(right) if _LINE_BREAK.search(right.literal) else right.word.form
                slot = slot_text(number, sense, self._sheet_name)
                links.append(Link(left, right, sense=label, gloss=gloss, identifier=identifier, slot=slot))
        return links

    def _in_one_line(self, entry: Entry) -> str:
        """Return a cell's lines as a list. Between tabs, converters write a line break as `\\n`."""
        text = entry.literal
        if self.table.sheet.separator == "\t":
            text = text.replace("\\n", "\n")
        lines = (normal_form(line).rstrip(";,") for line in text.split("\n"))
        return "; ".join(filter(None, lines)) or entry.word.form

    def _note_marks(self, links: list[Link], record: Record, findings: Findings) -> None:
        number, _ = record
        slots = {link.slot for link in links}
        for added in self.table.added:
            slot = slot_text(number, added.subject.sense, self._sheet_name)
            marked = added.marked(self.table.whole_rows[number], slot) if slot in slots else None
            if marked:
                findings.marked.append(marked)

    def _note_skipped(self, record: Record, findings: Findings) -> None:
        _, cells = record
        if any(isinstance(cells[side.word], NotText) for side in self.sides):
            findings.skipped["rows with a date or a boolean for a word"] += 1
        elif not is_blank(cells):
            findings.skipped["rows without two words"] += 1


def _pairs(sides: list[Side]) -> list[tuple[int, int, int]]:
    """Return the indices of every two sides that translate each other, and which sense they give."""
    if len(sides) == 2:
        return [(0, 1, 1)]
    headwords = sides[0].column.language
    pairs = []
    for (at, one), (other_at, other) in combinations(enumerate(sides), 2):
        share_a_sense = one.column.language == headwords or one.sense == other.sense
        if share_a_sense and one.column.language != other.column.language:
            pairs.append((at, other_at, other.sense))
    return pairs


def _without_placeholders(entries: list[Entry | None]) -> list[Entry | None]:
    """Take `?` or `-` for a gloss that is still missing, unless the headword has no other."""
    headword, *glosses = entries
    filled = [None if gloss and is_placeholder(gloss.word.form) else gloss for gloss in glosses]
    if any(filled):
        return [headword, *filled]
    first = next(filter(None, glosses), None)
    return [headword, *(gloss if gloss is first else None for gloss in glosses)]
