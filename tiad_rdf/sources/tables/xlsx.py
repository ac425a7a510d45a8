"""The cells of Excel's workbooks, streamed by openpyxl."""

import io
import posixpath
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files import safe_xml
from tiad_rdf.files.inputs import InputFile, blocks
from tiad_rdf.sources.tables.records import NotText, Record
from tiad_rdf.sources.tables.spreadsheets import Merges, Parts, SparseRows, filled_records

_MAX_ROWS = 1_048_576
_ESCAPE = re.compile("_x(00[01][0-9A-Fa-f])_")
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})([0-9]{1,7}):[A-Z]{1,3}([0-9]{1,7})""")


class Relation(NamedTuple):
    """A link from one part of a workbook to another."""

    kind: str
    """Such as `worksheet` or `table`."""
    path: str


def relations(parts: Parts, path: str) -> dict[str, Relation]:
    """Return the links of a part by their identifiers. The path "" stands for the whole file."""
    folder, name = posixpath.split(path)
    listing = parts.by_path.get(posixpath.join(folder, "_rels", f"{name}.rels"))
    if listing is None:
        return {}
    found = {}
    for _, link in safe_xml.iterparse(listing, tag="{*}Relationship"):
        target = posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))
        found[link.get("Id", "")] = Relation(posixpath.basename(link.get("Type", "")), target.lstrip("/"))
    return found


def workbook_path(parts: Parts) -> str:
    """Return the path of the part that lists the sheets."""
    paths = (link.path for link in relations(parts, "").values() if link.kind == "officeDocument")
    return next(paths, "xl/workbook.xml")


def sheet_paths(parts: Parts) -> dict[str, str]:
    """Return the path of each sheet by its name, in the workbook's order."""
    path = workbook_path(parts)
    links = relations(parts, path)
    found = {}
    for _, sheet in safe_xml.iterparse(parts.at(path), tag="{*}sheet"):
        for attribute, value in sheet.items():
            if attribute.endswith("}id") and value in links:
                found[sheet.get("name", "")] = links[value].path
    return found


def visible_sheets(file: InputFile) -> list[tuple[str, Iterator[Record]]]:
    """Return the name and the filled rows of each sheet that is not hidden."""
    import openpyxl

    parts = Parts(file)
    for part in parts.by_path.values():
        with part.open() as stream:
            if part.suffix in (".xml", ".rels") and b"<!DOCTYPE" in stream.read(1 << 16):
                raise TiadError(f"{part.label} declares XML entities, which no spreadsheet program does.")
    paths = sheet_paths(parts)
    with file.raw() as raw, _explained(file):
        workbook = openpyxl.load_workbook(io.BytesIO(raw.read()), read_only=True, data_only=True)
    sheets = []
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            merges = _merges(parts.at(paths.get(sheet.title, "")))
            sheets.append((sheet.title, filled_records(file, _rows(file, sheet), merges)))
    return sheets


@contextmanager
def _explained(file: InputFile) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:  # openpyxl lets through whatever its parsing meets.
        raise TiadError(f"{file.label} is damaged ({error}). Save the spreadsheet again.") from error


def _merges(sheet: InputFile) -> Merges:
    """Scan a sheet for its merged cells, which follow its rows and which openpyxl does not stream."""
    from openpyxl.utils import column_index_from_string

    merges = Merges()
    overlap = b""
    with sheet.open() as stream:
        for block in blocks(stream):
            for column, first_row, last_row in _MERGE.findall(overlap + block):
                merges.add(column_index_from_string(column.decode()) - 1, int(first_row), int(last_row))
            overlap = block[-100:]
    return merges


def _rows(file: InputFile, sheet: Any) -> SparseRows:
    sheet.reset_dimensions()  # Otherwise every row is as wide as the widest.
    numbered = enumerate(islice(sheet.iter_rows(), _MAX_ROWS), 1)
    with_cells = ((number, row) for number, row in numbered if row)
    while True:
        with _explained(file):
            number, row = next(with_cells, (0, ()))
        if not number:
            return
        yield number, {at: _text(cell) for at, cell in enumerate(row) if _is_filled(cell)}


def _is_filled(cell: Any) -> bool:
    is_error = cell.data_type == "e"
    return cell.value not in (None, "") and not is_error


def _text(cell: Any) -> str:
    is_boolean_or_date = cell.data_type in ("b", "d")
    if is_boolean_or_date:
        return NotText(str(cell.value).lower())
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), str(cell.value))
