"""Writing cells into an Excel workbook.

The sheets' XML is edited, since openpyxl would drop charts, drawings and the values of formulas.
"""

import copy
import io
import zipfile
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lxml import etree

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import Element
from tiad_rdf.glossing.tables.changes import Changes, Value
from tiad_rdf.sources.tables.added import positions_of_all
from tiad_rdf.sources.tables.records import MAX_COLUMNS, cell_at
from tiad_rdf.sources.tables.spreadsheets import Parts
from tiad_rdf.sources.tables.xlsx import relations, sheet_paths, workbook_path

_COLUMN_WIDTH = "22"
"""In characters."""


class _Range(NamedTuple):
    """A block of cells. Its columns are counted from 0, and its rows have their own numbers."""

    columns: range
    rows: range

    @classmethod
    def parse(cls, reference: str) -> "_Range":
        from openpyxl.utils import range_boundaries

        left, top, right, bottom = range_boundaries(reference)
        return cls(range((left or 1) - 1, right or 16_384), range(top or 1, (bottom or 1_048_576) + 1))

    def __str__(self) -> str:
        return f"{_name(self.columns[0], self.rows[0])}:{_name(self.columns[-1], self.rows[-1])}"

    def widened(self, columns: range) -> "_Range":
        return self._replace(columns=range(self.columns.start, max(self.columns.stop, columns.stop)))

    def meets(self, other: "_Range") -> bool:
        return _overlap(self.columns, other.columns) and _overlap(self.rows, other.rows)


def edited_workbook(file: InputFile, changes: Mapping[str, Changes]) -> bytes:
    """Return a workbook with the changes to each sheet, by its name. Untouched parts keep their bytes."""
    package = _Package(file)
    try:
        for name, path in sheet_paths(package.parts).items():
            if name in changes:
                _SheetEditor(package, path, changes[name]).apply()
    except (ValueError, etree.XMLSyntaxError) as error:
        raise TiadError(f"{file.label} is damaged ({error}). Save the spreadsheet again.") from error
    return package.saved()


class _Package:
    """A workbook's zip, with the parts that have been opened for editing."""

    def __init__(self, file: InputFile) -> None:
        self.parts = Parts(file)
        self._file = file
        self._edited: dict[str, Element] = {}

    def read(self, path: str) -> Element:
        if path in self._edited:
            return self._edited[path]
        return etree.fromstring(self.parts.at(path).read(), etree.XMLParser(resolve_entities=False))

    def edit(self, path: str) -> Element:
        self._edited[path] = self.read(path)
        return self._edited[path]

    def saved(self) -> bytes:
        output = io.BytesIO()
        with self._file.raw() as raw, zipfile.ZipFile(raw) as old, zipfile.ZipFile(output, "w") as new:
            for member in old.infolist():
                root = self._edited.get(member.filename)
                if root is None:
                    content = old.read(member)
                else:
                    content = etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)
                new.writestr(copy.copy(member), content)
        return output.getvalue()


class _SheetEditor:
    def __init__(self, package: _Package, path: str, changes: Changes) -> None:
        self._package = package
        self._changes = changes
        self._sheet = package.edit(path)
        self._namespace = str(self._sheet.tag).removesuffix("worksheet")
        self._rows = dict(_numbered_rows(self._sheet))
        self._header_line = changes.table.top.header_line
        self._row_numbers = changes.rows_with_senses | ({self._header_line} if self._header_line else set())
        self._area = _Range(
            range(changes.table.width), range(min(self._row_numbers), max(self._row_numbers) + 1)
        )
        """That of the dictionary, before any columns are added."""
        self._merges = [_Range.parse(merge.get("ref", "")) for merge in self._sheet.iter("{*}mergeCell")]
        table_paths = (link.path for link in relations(package.parts, path).values() if link.kind == "table")
        self._tables = {path: _Range.parse(package.read(path).get("ref", "")) for path in table_paths}
        """The ranges that Excel formats and sorts as tables."""

    def apply(self) -> None:
        new_columns = self._free_columns(len(self._changes.new_columns()))
        for number, values in self._changes.placed(new_columns.start).items():
            self._write(number, values)
        if not new_columns:
            return
        self._show(new_columns)
        self._widen_filter(new_columns)
        for path, area in self._tables.items():
            if area.meets(self._area):
                self._widen_table(path, area, new_columns)
        for dimension in self._sheet.iterchildren("{*}dimension"):
            dimension.set("ref", str(_Range.parse(dimension.get("ref", "A1")).widened(new_columns)))

    def _free_columns(self, count: int) -> range:
        """Return the first columns beside the dictionary that hold nothing, and that nothing covers."""
        taken = positions_of_all(self._changes.table.added)
        for number, row in self._rows.items():
            if number >= self._area.rows.start:
                taken.update(at for at, cell in _cells(row).items() if len(cell))
        for merge in self._merges:
            covers_a_sense = any(
                number in self._row_numbers for number in _shared(merge.rows, self._area.rows)
            )
            if covers_a_sense:
                taken.update(merge.columns[:MAX_COLUMNS])
        for area in self._tables.values():
            if area.rows.stop > self._area.rows.start:
                taken.update(area.columns[:MAX_COLUMNS])
        for start in range(self._area.columns.stop, MAX_COLUMNS - count + 1):
            if taken.isdisjoint(range(start, start + count)):
                return range(start, start + count)
        raise TiadError(
            f"{self._changes.table.sheet.label} has no free columns among its first {MAX_COLUMNS:,}. "
            "Unmerge the cells that span its rows."
        )

    def _write(self, number: int, values: Mapping[int, Value]) -> None:
        row = self._rows[number]
        cells = _cells(row)
        last_of_author = cells.get(self._area.columns[-1])
        for at, value in values.items():
            if at not in cells:
                cells[at] = etree.Element(f"{self._namespace}c")
            if number == self._header_line and last_of_author is not None and last_of_author.get("s"):
                cells[at].set("s", last_of_author.get("s", ""))
            self._fill(cells[at], value)
        for at, cell in cells.items():
            cell.set("r", _name(at, number))
        extensions = list(row.iterchildren("{*}extLst"))
        row[:] = [cells[at] for at in sorted(cells)] + extensions
        row.attrib.pop("spans", "")

    def _fill(self, cell: Element, value: Value) -> None:
        cell[:] = []
        cell.attrib.pop("t", "")
        if not isinstance(value, str):
            etree.SubElement(cell, f"{self._namespace}v").text = str(value)
        elif value:
            cell.set("t", "inlineStr")
            etree.SubElement(
                etree.SubElement(cell, f"{self._namespace}is"), f"{self._namespace}t"
            ).text = value

    def _show(self, columns: range) -> None:
        """Make some columns visible and wide enough to read, whatever was set for a range that holds them."""
        settings = self._sheet.find("{*}cols")
        data = self._sheet.find("{*}sheetData")
        if settings is None and data is not None:
            settings = etree.Element(f"{self._namespace}cols")
            data.addprevious(settings)
        if settings is None:
            return
        ours = etree.Element(f"{self._namespace}col", width=_COLUMN_WIDTH, customWidth="1")
        pieces = [(columns, ours)]
        for setting in settings.iterchildren("{*}col"):
            span = range(int(setting.get("min", "1")) - 1, int(setting.get("max", "1")))
            before = range(span.start, min(span.stop, columns.start))
            after = range(max(span.start, columns.stop), span.stop)
            pieces += [(piece, copy.copy(setting)) for piece in (before, after) if piece]
        settings[:] = []
        for piece, setting in sorted(pieces, key=lambda item: item[0].start):
            setting.set("min", str(piece.start + 1))
            setting.set("max", str(piece.stop))
            settings.append(setting)

    def _widen_filter(self, columns: range) -> None:
        """A filter sorts only its own range, so the new columns must be in it to stay with their rows."""
        sheet_filter = self._sheet.find("{*}autoFilter")
        if sheet_filter is not None and _Range.parse(sheet_filter.get("ref", "A1")).meets(self._area):
            self._widen_filters_name(columns)
        for element in self._sheet.iter("{*}autoFilter", "{*}sortState"):
            area = _Range.parse(element.get("ref", "A1"))
            if area.meets(self._area):
                element.set("ref", str(area.widened(columns)))

    def _widen_filters_name(self, columns: range) -> None:
        from openpyxl.utils import absolute_coordinate

        path = workbook_path(self._package.parts)
        index = list(sheet_paths(self._package.parts)).index(self._changes.table.sheet.name)
        query = f"{{*}}definedNames/*[@name='_xlnm._FilterDatabase'][@localSheetId='{index}']"
        if self._package.read(path).find(query) is None:
            return
        for name in self._package.edit(path).iterfind(query):
            sheet, _, reference = (name.text or "").rpartition("!")
            if reference.startswith("$"):
                name.text = f"{sheet}!{absolute_coordinate(str(_Range.parse(reference).widened(columns)))}"

    def _widen_table(self, path: str, area: _Range, columns: range) -> None:
        """Take the new columns, and any before them, into one of Excel's tables, if Excel allows that."""
        gained = _Range(range(area.columns.stop, columns.stop), area.rows)
        has_header = self._package.read(path).get("headerRowCount") != "0"
        is_blocked = any(gained.meets(other) for other in (*self._merges, *self._tables.values()))
        if is_blocked or (has_header and area.rows.start != self._header_line):
            return
        table = self._package.edit(path)
        for element in (table, *table.iter("{*}autoFilter", "{*}sortState")):
            element.set("ref", str(_Range.parse(element.get("ref", "A1")).widened(columns)))
        for listing in table.iterchildren("{*}tableColumns"):
            last_id = max((int(column.get("id", "0")) for column in listing), default=0)
            for new_id, at in enumerate(gained.columns, last_id + 1):
                name = self._heading(at, columns) or f"Column {at + 1}"
                etree.SubElement(listing, f"{self._namespace}tableColumn", id=str(new_id), name=name)
                if has_header and at not in columns:
                    # Excel repairs a table whose columns are not named as the text of their first cells.
                    self._write(self._header_line, {at: name})
            listing.set("count", str(len(listing)))

    def _heading(self, position: int, new_columns: range) -> str:
        if position in new_columns:
            return str(self._changes.placed(new_columns.start)[self._header_line].get(position, ""))
        return cell_at(self._changes.parsed_rows.get(self._header_line, []), position)


def _numbered_rows(sheet: Element) -> Iterator[tuple[int, Element]]:
    number = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        yield number, row


def _cells(row: Element) -> dict[int, Element]:
    """Return a row's cells by position. One that does not say where it is follows the one before."""
    from openpyxl.utils import column_index_from_string

    cells = {}
    at = -1
    for cell in row.iterchildren("{*}c"):
        letters = cell.get("r", "").rstrip("0123456789")
        at = column_index_from_string(letters) - 1 if letters else at + 1
        cells[at] = cell
    return cells


def _name(position: int, row: int) -> str:
    from openpyxl.utils import get_column_letter

    return f"{get_column_letter(position + 1)}{row}"


def _shared(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


def _overlap(one: range, other: range) -> bool:
    return bool(_shared(one, other))
