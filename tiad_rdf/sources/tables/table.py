"""A table whose layout is decided: where each word's cells are, and its rows."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.languages import language_of
from tiad_rdf.model.pos import label_pos
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.tables.cells import SAMPLE_ROWS, Sheet, read_sheets, turtle_literal
from tiad_rdf.sources.tables.columns import HOLDS, KIND_OF_ROLE, Column, cell_number
from tiad_rdf.sources.tables.header import Top, find_header
from tiad_rdf.sources.tables.layout import ONE_TERM_A_ROW, UNCLEAR, Layout, decide
from tiad_rdf.sources.tables.spreadsheets import Record, check_width

_log = logging.getLogger(__name__)

_DECLARED = re.compile(r"#* ?(source|target)[ _-]?(?:lang|language)?[:= ]+(.+)", re.IGNORECASE)

_COMPUTED = re.compile(r"[.,][0-9]{4}")
INFERRED_MARK = re.compile(r"inferred (\S+): ")
"""What `gloss` starts each cell of confidences with. Its translations are in the column before."""


class WordColumn(NamedTuple):
    """One column of words, and the positions of its cells. What the table lacks is an always empty cell."""

    column: Column
    word: int
    pos: int
    gender: int
    language: int
    entry: int
    sense_iri: int


@dataclass
class DictionaryTable:
    sheet: Sheet
    sample: list[Record]
    """The first rows, trimmed."""
    top: Top
    layout: Layout
    languages: tuple[str, str] | None
    """Those that the sheet's name or the file's comments give."""

    @property
    def width(self) -> int:
        return len(self.layout.columns)

    @property
    def has_terms(self) -> bool:
        """Whether its words may be Turtle literals."""
        at = self.position("word")
        literals = (turtle_literal(row[at])[1] for row in self.top.rows if at < len(row))
        return self.position("entry") < self.width or (all(literals) and self.layout.evidence != "result")

    @property
    def is_scored(self) -> bool:
        """Whether it is a system's output: it has a column of confidences from 0 to 1."""
        is_named = self.layout.evidence in ("result", "header") and self.position("confidence") < self.width
        return is_named and all(0 <= (cell_number(cell) or 0) <= 1 for cell in self._confidences())

    @property
    def is_inferred(self) -> bool:
        """Whether its confidences are headed so, or have as many decimals as only a program gives."""
        return self.is_scored and (bool(self.top.header) or any(map(_COMPUTED.search, self._confidences())))

    def _confidences(self) -> list[str]:
        at = self.position("confidence")
        return [row[at] for row in self.top.rows if at < len(row) and row[at]]

    def position(self, role: str) -> int:
        """Return the position of the first column with a role, or else of the always empty cell."""
        return next((at for at, column in enumerate(self.layout.columns) if column.role == role), self.width)

    def sides(self) -> list[WordColumn]:
        """Return the columns of words, any source first and any target last."""
        columns = self.layout.columns
        words = [at for at, column in enumerate(columns) if column.role == "word"]
        ordered = sorted(words, key=lambda at: ("source", "", "target").index(columns[at].side))
        roles = ("pos", "gender", "language", "entry", "sense_iri")
        return [
            WordColumn(columns[at], at, *(self._owned(role, at, ordered) for role in roles)) for at in ordered
        ]

    def _owned(self, role: str, word: int, words: list[int]) -> int:
        """Find a word's column of some role: the one that names it, or else the one in the same order."""
        columns = self.layout.columns
        found = [at for at, column in enumerate(columns) if column.role == role]
        side = "source" if word == words[0] else "target"
        for at in found:
            if columns[at].side == side or (
                columns[at].tag and columns[at].language == columns[word].language
            ):
                return at
        free = [at for at in found if not (columns[at].side or columns[at].tag)]
        if len(free) == len(words):
            return free[sorted(words).index(word)]
        if role == "pos":
            return (free or found or [self.width])[0]
        if role == "gender":
            # At the end of a row, it could be any word's, unless the others are English.
            alone = all(columns[at].language == "en" for at in words if at != word)
            free = [
                at for at in free if alone or (word < at < min((w for w in words if w > word), default=0))
            ]
            return (free or [self.width])[0]
        return free[0] if free and side == "source" else self.width

    def rows(self, skipped: Counter[str]) -> Iterator[Record]:
        """Yield each row below the header, padded to one cell more than the table's width."""
        width, header, first = self.width, self.top.header, self.position("word")
        heading = header[first].strip("#") if first < len(header) else None
        for number, cells in self.sheet.records:
            if number < self.top.start:
                if number < self.top.start - 1 and any(cells):
                    skipped["rows above the table"] += 1
                continue
            if cells and cells[0][:1] == "#" and not self._is_typed(cells):
                skipped["comment rows"] += 1
                continue
            if len(cells) == width:
                cells.append("")
            elif any(map(str.strip, cells[width:])):
                raise self._misaligned(number)
            else:
                cells = cells[:width] + [""] * max(width + 1 - len(cells), 1)
            # Files that were joined end to end repeat their header, and perhaps their byte-order mark.
            if heading and heading in cells[first] and _trimmed(cells)[1:] == header[1:]:
                continue
            yield number, cells

    def _is_typed(self, cells: list[str]) -> bool:
        """Tell a row for a word such as `#hashtag` from a comment, by its other cells."""
        pairs = zip(self.layout.columns, cells, strict=False)
        return any(c.role in KIND_OF_ROLE and HOLDS[KIND_OF_ROLE[c.role]](cell) for c, cell in pairs)

    def pos(self, at: int, record: Record) -> str | None:
        """Return a cell's part of speech, or None if it is unknown but the row is otherwise sound."""
        line, cells = record
        pos = label_pos(cells[at])
        if pos is not None:
            return pos
        if HOLDS["gender"](cells[at]):
            return "noun"
        # A separator inside a word pushes the part of speech into a later column.
        later = zip(self.layout.columns[at + 1 :], cells[at + 1 :], strict=False)
        if not self.top.header and any(column.role != "pos" and label_pos(cell) for column, cell in later):
            raise self._misaligned(line)
        return None

    def refusal(self, cause: str, columns: Sequence[Column], *, has_option: bool) -> TiadError:
        """Return an error that shows the first rows, and how to say what the columns hold."""
        widest = max(self.sample, key=lambda record: len(record[1]))
        shown = [r for r in self.sample if r[1][0][:1] != "#"][:3] or self.sample[:3]
        shown += [widest] if len(widest[1]) > max(len(cells) for _, cells in shown) else []
        rows = "".join(f"\n  {n}: " + " | ".join(_short(cell) for cell in cells[:12]) for n, cells in shown)
        roles = ",".join(map(str, columns))
        if not self.top.rows and self.sheet.separator == "\t":
            cure = "A .tsv file has tabs between columns. If it has commas or semicolons, name it .csv."
        elif not self.top.rows:
            cure = (
                "Give each language a column. In a text file, separate them with tabs, commas or semicolons."
            )
        elif cause == ONE_TERM_A_ROW:
            cure = "Export it as TBX, or give each language a column."
        elif has_option:
            cure = f"Say what each holds (a language, pos, or - for unused), as in: --columns {roles}"
        else:
            cure = "Name the columns in a first row, such as: source,target,pos,confidence"
        return TiadError(f"{self.sheet.label}: {cause}. It begins:{rows}\n{cure}")

    def _misaligned(self, line: int) -> TiadError:
        return TiadError(
            f"{self.sheet.place(line)}: the cells of this row do not line up with the table's {self.width} "
            "columns. Remove the extra separator, or put a cell that holds one in double quotes."
        )


def open_tables(
    file: InputFile, expected: Sequence[str], given: Sequence[Column] | None = None
) -> list[DictionaryTable]:
    """Return the tables in a file. `given` is --columns, or None where the user has no such option.

    Of several sheets, those with a header or a published layout are read, or else the first.
    """
    tables = [table for sheet in read_sheets(file) if (table := _open(sheet, expected, given or ()))]
    stated = [t for t in tables if not t.layout.doubt and (t.top.header or t.layout.evidence == "published")]
    chosen = stated or tables[:1]
    for table in tables:
        if not any(table is other for other in chosen):
            _log.warning("%s was passed over: it has no header that names its words.", table.sheet.label)
        elif table.layout.doubt:
            guess = _with_two_words(table.layout.columns, expected)
            raise table.refusal(table.layout.doubt, guess, has_option=given is not None)
    return chosen


def _open(sheet: Sheet, expected: Sequence[str], given: Sequence[Column]) -> DictionaryTable | None:
    first = list(islice((record for record in sheet.records if "".join(record[1]).strip()), SAMPLE_ROWS))
    marked = {at for _, cells in first for at, cell in enumerate(cells) if INFERRED_MARK.match(cell)}
    if added := marked | {at - 1 for at in marked}:  # Our guesses are never evidence.
        rest = (
            (n, ["" if at in added else cell for at, cell in enumerate(cells)])
            for n, cells in chain(first, sheet.records)
        )
        return _open(sheet._replace(records=rest), expected, given)
    for number, cells in first:
        check_width(sheet.place(number), len(_trimmed(cells)))
    languages = _take_declared_languages(first) or languages_in_name(sheet.name)
    sample = [(number, _trimmed(cells)) for number, cells in first]
    if not sample:
        return None
    named = [column.language for column in given if column.tag]
    top = find_header(sheet.label, sample, [*expected, *(languages or ()), *named])
    layout = (
        decide(sheet.label, top, given, [*expected, *(languages or ())])
        if top.rows or top.header
        else Layout([], "contents", UNCLEAR)
    )
    if sheet.separator == "," and not top.header and not given and _has_decimal_commas(layout, top):
        layout = layout._replace(doubt=f"{UNCLEAR} and the confidence, since its numbers hold commas")
    sheet = sheet._replace(records=chain(first, sheet.records))
    return DictionaryTable(sheet, sample, top, layout, languages)


def _take_declared_languages(records: list[Record]) -> tuple[str, str] | None:
    """Remove two rows such as `##sourceLang English` and `Target language: Spanish`, and return those."""
    found = {}
    for record in records[:10]:
        if (row := _DECLARED.fullmatch(" ".join(_trimmed(record[1])))) and (language := language_of(row[2])):
            found[row[1].lower()] = record, language
    if len(found) < 2:
        return None
    for record, _ in found.values():
        records.remove(record)
    return found["source"][1], found["target"][1]


def _has_decimal_commas(layout: Layout, top: Top) -> bool:
    if Column("confidence") not in layout.columns:
        return False
    at = layout.columns.index(Column("confidence"))
    return any(len(row) > at + 1 and row[at] in ("0", "1") and row[at + 1].isdigit() for row in top.rows)


def _with_two_words(columns: Sequence[Column], languages: Sequence[str]) -> list[Column]:
    """Complete a suggestion for --columns."""
    guess = [*columns, Column("-"), Column("-")][: max(len(columns), 2)]
    words = [at for at, column in enumerate(guess) if column.role == "word"]
    named = {guess[at].language for at in words}
    if len(words) > 1 and "" not in named and (not languages or named.intersection(languages)):
        return guess
    others = [at for at, column in enumerate(guess) if at not in words]
    kept = sorted((words + others)[:2])
    guess = [Column("-") if column.role == "word" else column for column in guess]
    for at, language in zip(kept, (*languages, "", ""), strict=False):
        guess[at] = Column("word", "", language)
    return guess


def _trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _short(cell: str) -> str:
    return "".join(c if c.isprintable() else " " for c in cell[:30]) + "…" * (len(cell) > 30)
