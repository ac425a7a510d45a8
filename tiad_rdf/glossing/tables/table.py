"""A user's table or workbook, parsed once, with the place of each sense."""

from collections import Counter
from collections.abc import Sequence

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.glossing.protocol import Additions
from tiad_rdf.glossing.tables.changes import Changes, changes_to
from tiad_rdf.glossing.tables.text import SEPARATORS, edited_text
from tiad_rdf.glossing.tables.workbook import edited_workbook
from tiad_rdf.model.words import Link, Translation
from tiad_rdf.sources.protocol import Findings, ReadOptions
from tiad_rdf.sources.tables.added import credit_with_languages, positions_of_all
from tiad_rdf.sources.tables.cells import parsed_sheets
from tiad_rdf.sources.tables.reader import Slot, TableReader, slot_text, tables_in
from tiad_rdf.sources.tables.records import cell_at, is_blank


class Table:
    """An `OwnFile` whose senses are rows."""

    def __init__(self, file: InputFile, options: ReadOptions) -> None:
        if file.suffix == ".ods":
            raise TiadError(f"Cannot add columns to {file.label}. Save it as .xlsx, and give that.")
        self._content = file.read()
        self._file = file.holding(self._content)
        sheets = parsed_sheets(self._file)
        self._dialect = sheets[0].dialect if sheets else None
        if sheets and sheets[0].separator not in ("", *SEPARATORS):
            raise TiadError(
                f"Cannot add columns to {file.label}. Save it with tabs or commas between its columns."
            )
        self._rows = {
            sheet.name: {
                number: cells for number, cells in sheet.records if len(cells) > 1 or not is_blank(cells)
            }
            for sheet in sheets
        }
        """The parsed cells of each sheet's rows."""
        self.findings = Findings()
        self.links: list[Link] = []
        to_read = (sheet._replace(records=iter(self._rows[sheet.name].items())).plain() for sheet in sheets)
        self._tables = tables_in(file, to_read, options, self.findings)
        self._headword_columns: dict[str, int] = {}
        self._languages: dict[str, list[str]] = {}
        """The tags of each sheet's columns of words, from the left."""
        for table in self._tables:
            reader = TableReader(file, table, options, has_glosses=True)
            self._headword_columns[table.sheet.name] = reader.sides[0].word
            from_left = sorted(reader.sides, key=lambda side: side.word)
            self._languages[table.sheet.name] = [side.column.tag for side in from_left]
            self.links += reader.links(self.findings)

    def authors_text(self) -> Counter[str]:
        """Return each of the author's cells beside its row's headword, in whatever order they now lie."""
        ours = {table.sheet.name: positions_of_all(table.added) for table in self._tables}
        texts = Counter[str]()
        for name, rows in self._rows.items():
            for cells in rows.values():
                headword = _one_line(cell_at(cells, self._headword_columns.get(name)))
                authors = (_one_line(cell) for at, cell in enumerate(cells) if at not in ours.get(name, ()))
                texts.update(f"{headword}\t{cell}" for cell in authors if cell)
        return texts

    def glossed(self, additions: Additions) -> bytes:
        """Return the whole file with the additions. All else keeps its bytes."""
        slots = sorted({Slot.parse(link.slot) for link in self.links})
        changes: dict[str, Changes] = {}
        for table in self._tables:
            name = table.sheet.name
            senses: dict[Slot, Sequence[Translation] | None] = {
                slot: additions.rows.get(slot_text(*slot)) for slot in slots if slot.sheet == name
            }
            credit = additions.credit
            first, second, *_ = self._languages[name]
            if first and second and not table.top.header_line:
                credit = credit_with_languages(credit, first, second)
            found = changes_to(table, senses, additions._replace(credit=credit))
            if found:
                changes[name] = Changes(found, table, {slot.row for slot in senses}, self._rows[name])
        if not changes:
            return self._content
        if self._dialect and self._dialect.separator:
            return edited_text(self._content, self._dialect, changes[""])
        return edited_workbook(self._file, changes)


def _one_line(cell: str) -> str:
    return " ".join(cell.split())
