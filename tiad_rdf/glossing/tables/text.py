"""Writing cells into a CSV or TSV file. Every other byte stays as it is."""

import codecs
import html

from tiad_rdf.glossing.tables.changes import Changes, Value
from tiad_rdf.sources.tables.dialects import Dialect
from tiad_rdf.sources.tables.records import check_width, is_comment
from tiad_rdf.sources.tables.text import line_count, written_cells
from tiad_rdf.writers.tables import as_text

SEPARATORS = ("\t", ";", "|", ",")
"""Those of the files that have a way to quote a cell."""


def edited_text(content: bytes, dialect: Dialect, changes: Changes) -> bytes:
    """Return a file with some cells changed. New columns follow the last cell of its longest row."""
    byte_order_mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    lines = [line.decode() for line in content.removeprefix(byte_order_mark).splitlines(keepends=True)]
    changed_rows = {cell.row for cell in changes.cells}
    rows = {
        number: _Row(lines, number, cells, dialect.separator)
        for number, cells in changes.parsed_rows.items()
        if number in changed_rows or (len(cells) > 1 and not is_comment(cells))
    }
    header_line = changes.table.top.header_line
    first_free = max(len(row.cells) for number, row in rows.items() if number >= header_line)
    new_columns = len(changes.new_columns())
    check_width(changes.table.sheet.label, first_free + new_columns)
    values = changes.placed(first_free)
    for number, row in rows.items():
        if new_columns:
            row.widen(first_free + new_columns)
        for at, value in values.get(number, {}).items():
            row.widen(at + 1)
            row.cells[at] = _written(value, dialect)
        lines[row.span] = [row.text()] + [""] * (row.span.stop - row.span.start - 1)
    return byte_order_mark + "".join(lines).encode()


class _Row:
    """A row's cells as they are written, with their quotes."""

    def __init__(self, lines: list[str], number: int, parsed: list[str], separator: str) -> None:
        self.span = slice(number - 1, number - 1 + line_count(parsed))
        whole = "".join(lines[self.span])
        text = whole.rstrip("\r\n")
        self.cells = written_cells(text, parsed, separator)
        self._separator = separator
        self._line_end = whole.removeprefix(text)

    def widen(self, width: int) -> None:
        self.cells += [""] * (width - len(self.cells))

    def text(self) -> str:
        return self._separator.join(self.cells) + self._line_end


def _written(value: Value, dialect: Dialect) -> str:
    text = as_text(str(value))
    if dialect.is_html:
        text = html.escape(text, quote=False)
    if dialect.separator in text or '"' in text or (text and dialect.quoting == "all"):
        doubled = text.replace('"', '""')
        return f'"{doubled}"'
    return text
