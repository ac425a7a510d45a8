"""The sheets of a file as rows of cells, whether it is a text file or a spreadsheet."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.normal import TooManyMarksError, normal_form
from tiad_rdf.sources.tables import ods, xlsx
from tiad_rdf.sources.tables.dialects import Dialect, dialect_of
from tiad_rdf.sources.tables.records import NotText, Record
from tiad_rdf.sources.tables.text import parsed_rows, plain_rows

_SPREADSHEETS = {".xlsx": xlsx.visible_sheets, ".xlsm": xlsx.visible_sheets, ".ods": ods.visible_sheets}


class Sheet(NamedTuple):
    """The rows of a text file, or of one sheet of a spreadsheet, as they are read."""

    label: str
    records: Iterator[Record]
    dialect: Dialect = Dialect()
    name: str = ""
    """A sheet's own name."""

    @property
    def separator(self) -> str:
        return self.dialect.separator

    def place(self, number: int) -> str:
        return f"{self.label}, {'line' if self.separator else 'row'} {number}"

    def form(self, cell: str, line: int) -> str:
        """Return the normal form of a cell that holds a word, or "" if it holds a date or a boolean."""
        if isinstance(cell, NotText):
            return ""
        if "\n" in cell and self.separator and self._has_joined_rows(cell):
            raise TiadError(
                f"{self.place(line)}: a word runs over several lines, so a quote is probably stray. "
                'Put the whole cell in double quotes, and write a quote inside it as "".'
            )
        try:
            return normal_form(cell)
        except TooManyMarksError as error:
            raise error.at(self.place(line)) from None

    def _has_joined_rows(self, cell: str) -> bool:
        """Tell the separators of rows from the punctuation of a gloss, which has a blank after it."""
        return not self.dialect.is_html and bool(re.search(rf"{re.escape(self.separator)}(?! |\n|$)", cell))

    def plain(self) -> "Sheet":
        """Return the sheet as a person sees it: without HTML, and without Anki's own columns."""
        if self.dialect.is_html or self.dialect.ankis_columns:
            return self._replace(records=plain_rows(self.records, self.dialect))
        return self


def read_sheets(file: InputFile, *, lone_words: bool = False) -> list[Sheet]:
    """Return the visible sheets of a spreadsheet, or the one table of a text file.

    In a list of `lone_words`, a blank is part of a word and never a separator.
    """
    return [sheet.plain() for sheet in parsed_sheets(file, lone_words=lone_words)]


def parsed_sheets(file: InputFile, *, lone_words: bool = False) -> list[Sheet]:
    """Return the same sheets with all that their cells hold."""
    if file.suffix not in _SPREADSHEETS:
        dialect = dialect_of(file, lone_words=lone_words)
        return [Sheet(file.label, parsed_rows(file, dialect), dialect)]
    sheets = _SPREADSHEETS[file.suffix](file)
    return [
        Sheet(f"{file.label}, sheet {name}" if len(sheets) > 1 else file.label, records, name=name)
        for name, records in sheets
    ]
