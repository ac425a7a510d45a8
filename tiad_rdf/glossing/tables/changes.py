"""Which cells `gloss` writes in a table, and what it writes there."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from tiad_rdf.glossing.protocol import Additions
from tiad_rdf.model.languages import language_name, language_of
from tiad_rdf.model.normal import find_language
from tiad_rdf.model.words import Translation
from tiad_rdf.runtime.wording import hundredths
from tiad_rdf.sources.tables.added import (
    CHECKED,
    CONFIDENCE,
    RECORD,
    ROLES,
    STATUS,
    UNCHECKED,
    WORDS,
    AddedColumns,
    Subject,
    Suggested,
    Suggestion,
    heading_of,
    is_tick,
)
from tiad_rdf.sources.tables.contents import cell_number
from tiad_rdf.sources.tables.reader import Slot
from tiad_rdf.sources.tables.table import DictionaryTable

Value = str | Decimal
"""A cell's text or number. "" empties it."""
_Cells = dict[str, Value]
"""Some of a row's added cells, by role."""

_EARLIER = "found here"
"""The remark on a word whose record was lost. A person may have typed it, so no new guess replaces it."""
_MAX_CREDIT = 8000


class Change(NamedTuple):
    """The new value of one cell."""

    row: int
    columns: AddedColumns
    role: str
    value: Value


class Changes(NamedTuple):
    """All that is to change in one sheet."""

    cells: list[Change]
    table: DictionaryTable
    rows_with_senses: set[int]
    parsed_rows: Mapping[int, list[str]]
    """Every row of the sheet, as the parser gave it."""

    def new_columns(self) -> list[tuple[Subject, str]]:
        """Return the subject and role of each column that the table lacks, in the order in which they go."""
        lacking = {
            (cell.columns.subject, cell.role)
            for cell in self.cells
            if cell.role not in cell.columns.positions
        }
        subjects = sorted({subject for subject, _ in lacking})
        return [(subject, role) for subject in subjects for role in ROLES if (subject, role) in lacking]

    def placed(self, first_free: int) -> dict[int, dict[int, Value]]:
        """Return the new values by row and position, with the new columns from a position on."""
        new_positions = {column: at for at, column in enumerate(self.new_columns(), first_free)}
        placed: dict[int, dict[int, Value]] = defaultdict(dict)
        for row, columns, role, value in self.cells:
            positions = columns.positions
            placed[row][positions[role] if role in positions else new_positions[columns.subject, role]] = (
                value
            )
        return placed


def changes_to(
    table: DictionaryTable, senses: Mapping[Slot, Sequence[Translation] | None], additions: Additions
) -> list[Change]:
    """Return the changes to a table, given each of its senses with its new words, if it is to get any."""
    by_sense: dict[int, dict[int, Sequence[Translation] | None]] = defaultdict(dict)
    for slot, words in senses.items():
        by_sense[slot.sense][slot.row] = words
    changes = []
    for sense, rows in sorted(by_sense.items()):
        changes += _ColumnWriter(table, Subject(additions.language, sense)).changes(rows, additions.credit)
    return changes


class _ColumnWriter:
    """Fills one set of added columns, which the table may have already, whole or in part."""

    def __init__(self, table: DictionaryTable, subject: Subject) -> None:
        self._table = table
        self._columns = next(
            (added for added in table.added if added.subject == subject), AddedColumns(subject)
        )
        name, tag = _names(table, subject.language)
        self._name = f"{name} {subject.sense}" if subject.sense > 1 else name
        self._tag = f"{tag} {subject.sense}" if subject.sense > 1 else tag

    def changes(self, rows: Mapping[int, Sequence[Translation] | None], credit: str) -> list[Change]:
        new = {row: self._new_cells(self._old(row), words) for row, words in rows.items()}
        if not any(new.values()):
            return []
        for row in rows:
            new[row] = new.get(row) or self._kept_cells(self._old(row))
        self._add_credit(new, " ".join(credit.split())[:_MAX_CREDIT])
        header_line = self._table.top.header_line
        if header_line:
            lacking = (role for role in ROLES if role not in self._columns.positions)
            new[header_line] = {role: heading_of(role, self._name) for role in lacking}
        return [Change(row, self._columns, role, value) for row in new for role, value in new[row].items()]

    def _old(self, row: int) -> list[str]:
        return self._table.whole_rows.get(row, [])

    def _new_cells(self, old: list[str], words: Sequence[Translation] | None) -> _Cells:
        """Return the cells that change in a row, which may be given some words."""
        found = self._columns.found(old)
        if found is None:
            return self._filled(words) if words else {}
        checked = [word for word in words or () if word.checked]
        if not found.is_guess:
            if found.written:
                return self._confirmed(old, found.written[0])
            # A person emptied the cell, so only a person's word goes there.
            return self._filled(checked) if checked else {}
        recorded = self._columns.suggested(old).suggestions
        is_surely_ours = bool(recorded) and all(remark != _EARLIER for _, remark in recorded)
        if words is None or not (is_surely_ours or checked):
            return {}
        if not words:
            return self._emptied()
        record = _record_of(words)
        is_unchanged = record.suggestions == recorded and record.words == found.written
        return {} if is_unchanged else self._filled(words)

    def _filled(self, words: Sequence[Translation]) -> _Cells:
        return {
            WORDS: "; ".join(word.target.form for word in words),
            CONFIDENCE: Decimal(hundredths(words[0].confidence)),
            STATUS: self._status(is_checked=all(word.checked for word in words)),
            RECORD: _record_of(words).cell(self._tag),
        }

    def _confirmed(self, old: list[str], first_word: str) -> _Cells:
        """A person's words stay. They get their status, and no longer have another word's confidence."""
        cells: _Cells = {}
        if STATUS in self._columns.positions and not is_tick(self._columns.cell(STATUS, old)):
            cells[STATUS] = self._status(is_checked=True)
        suggestions = self._columns.suggested(old).suggestions
        if CONFIDENCE in self._columns.positions and suggestions:
            confidences = {suggestion.word: suggestion.confidence for suggestion in suggestions}
            confidence = confidences.get(first_word, 1.0)
            if confidence is not None and confidence != cell_number(self._columns.cell(CONFIDENCE, old)):
                cells[CONFIDENCE] = Decimal(hundredths(confidence))
        return cells

    def _kept_cells(self, old: list[str]) -> _Cells:
        """Return what a row that gets no new words needs, so that it reads the same beside those that do."""
        found = self._columns.found(old)
        is_recorded = bool(self._columns.suggested(old).suggestions)
        if found and found.suggested and not is_recorded:
            suggestions = tuple(Suggestion(word, _EARLIER) for word in found.suggested)
            cells: _Cells = {RECORD: Suggested(suggestions).cell(self._tag)}
            if not self._columns.cell(STATUS, old):
                cells[STATUS] = self._status(is_checked=False)
            confidence = self._columns.old_confidence(old)
            if confidence:
                cells[CONFIDENCE] = Decimal(confidence)
            return cells
        if is_recorded and not found:
            return self._emptied()
        if not self._table.top.header_line and not self._columns.cell(RECORD, old):
            return {RECORD: self._empty_record()}
        return {}

    def _emptied(self) -> _Cells:
        return {WORDS: "", CONFIDENCE: "", STATUS: "", RECORD: self._empty_record()}

    def _empty_record(self) -> str:
        """With no header, every row names the record, so that the first rows do however they are sorted."""
        return "" if self._table.top.header_line else Suggested().cell(self._tag)

    def _status(self, *, is_checked: bool) -> str:
        status = CHECKED if is_checked else UNCHECKED
        return status if self._table.top.header_line else f"{self._tag}: {status}"

    def _add_credit(self, new: dict[int, _Cells], credit: str) -> None:
        """End one cell of the record with the credit, unless one that stays has it."""
        for row, old in self._table.whole_rows.items():
            if RECORD not in new.get(row, {}) and self._columns.suggested(old).credit == credit:
                return
        for row in sorted(new):
            record = Suggested.parse(str(new[row].get(RECORD, "")))
            if record.suggestions:
                new[row][RECORD] = record._replace(credit=credit).cell(self._tag)
                return


def _record_of(words: Sequence[Translation]) -> Suggested:
    return Suggested(tuple(Suggestion(word.target.form, _remark(word)) for word in words))


def _remark(word: Translation) -> str:
    """Say how sure a word is and where it came from: `0.93`, `1.00, checked` or `0.41, proposed by NAME`."""
    confidence = hundredths(word.confidence)
    if word.checked:
        return f"{confidence}, {CHECKED}"
    if not word.proposed_by:
        return confidence
    proposer = " ".join(re.sub(r"[\[\]]|//", " ", word.proposed_by).split())
    return f"{confidence}, proposed by {proposer}" + ("" if word.is_supported else " alone")


def _names(table: DictionaryTable, language: str) -> tuple[str, str]:
    """Return a language's name for headings and its tag for cells, as the table's own header writes them."""
    for cell, column in zip(table.top.header, table.top.headings, strict=False):
        if column.language == language and column.role in ("word", "gloss"):
            name = cell if language_of(cell) == language else column.tag
            is_tag = find_language(name) == language and name[:2].islower()
            return name, name if is_tag else column.tag
    name = language_name(language)
    return name if language_of(name) == language else language, language
