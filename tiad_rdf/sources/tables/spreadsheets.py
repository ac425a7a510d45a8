"""The cells of .xlsx and .ods files, streamed within the limits on XML and archives.

No library for .ods streams: each lays a sheet out in full, so one stray far cell would take all the memory.
"""

import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import MAX_LINE, InputFile
from tiad_rdf.files.safe_xml import Element, iterparse, release

Record = tuple[int, list[str]]
"""The number of a row, or of its first line, and its cells."""
_Rows = Iterator[tuple[int, dict[int, str]]]
"""Each row's number, and its filled cells by position."""

MAX_COLUMNS = 1024
_MAX_ROWS = 1_048_576
MAX_SHEETS = 50
"""In an .ods file, where each sheet is reached by passing those before it."""

_ESCAPE = re.compile("_x(00[01][0-9A-Fa-f])_")
_TABLE, _TEXT, _OFFICE, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "text", "office", "style")
)
_BLANKS = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}


class NotText(str):
    """A cell that holds a date, a time or a boolean, which a spreadsheet may have made of a typed word."""


def _xlsx_sheets(file: InputFile) -> list[tuple[str, _Rows]]:
    import openpyxl

    _parts(file)("workbook.xml")
    for member in file.zip_members():
        with member.open() as stream:
            if member.suffix in (".xml", ".rels") and b"<!DOCTYPE" in stream.read(1 << 16):
                raise TiadError(f"{member.label} declares XML entities, which no spreadsheet program does.")
    with file.raw() as raw, _explained(file):
        sheets = openpyxl.load_workbook(io.BytesIO(raw.read()), read_only=True, data_only=True).worksheets
    return [(sheet.title, _xlsx_rows(file, sheet)) for sheet in sheets if sheet.sheet_state == "visible"]


@contextmanager
def _explained(file: InputFile) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:  # openpyxl lets through whatever its parsing meets.
        raise TiadError(f"{file.label} is damaged ({error}). Save the spreadsheet again.") from error


def _xlsx_rows(file: InputFile, sheet: Any) -> _Rows:
    sheet.reset_dimensions()  # Otherwise every row is as wide as the widest.
    rows = enumerate(islice(sheet.iter_rows(), _MAX_ROWS), 1)
    while True:
        with _explained(file):
            number, row = next((record for record in rows if record[1]), (0, ()))
        if not number:
            return
        filled = (
            (at, cell)
            for at, cell in enumerate(row)
            if cell.value not in (None, "") and cell.data_type != "e"
        )
        yield number, {at: _xlsx_text(cell.value, cell.data_type) for at, cell in filled}


def _xlsx_text(value: object, kind: str) -> str:
    if kind in ("b", "d"):
        return NotText(str(value).lower())
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), str(value))


def _ods_sheets(file: InputFile) -> list[tuple[str, _Rows]]:
    content = _parts(file)("content.xml")
    hidden, names = set(), []
    tags = f"{_STYLE}style", f"{_TABLE}table", f"{_TABLE}table-row"
    for _, element in iterparse(content, tag=tags):
        if element.tag == tags[0] and any(child.get(f"{_TABLE}display") == "false" for child in element):
            hidden.add(element.get(f"{_STYLE}name"))
        elif element.tag == tags[1]:
            names.append((element.get(f"{_TABLE}name", ""), element.get(f"{_TABLE}style-name", "")))
        release(element)
    if len(names) > MAX_SHEETS:
        raise TiadError(f"{file.label} has over {MAX_SHEETS} sheets, the limit. Save it as .xlsx.")
    return [(name, _ods_rows(content, at)) for at, (name, style) in enumerate(names) if style not in hidden]


def _ods_rows(content: InputFile, sheets_before: int) -> _Rows:
    number = 1
    for _, element in iterparse(content, tag=(f"{_TABLE}table", f"{_TABLE}table-row")):
        if element.tag == f"{_TABLE}table":
            if not sheets_before:
                return
            sheets_before -= 1
        elif not sheets_before:
            cells: dict[int, str] = {}
            at = 0
            for cell in element:
                repeats = _repeats(cell, "columns")
                if text := _ods_text(cell):
                    cells |= dict.fromkeys(range(at, at + min(repeats, MAX_COLUMNS + 1)), text)
                    if len(cells) > MAX_COLUMNS:
                        break
                at += repeats
            # A row that is repeated says nothing new, so it is given once.
            yield number, cells
            number += _repeats(element, "rows")
        release(element)


def _repeats(element: Element, what: str) -> int:
    count = element.get(f"{_TABLE}number-{what}-repeated", "")
    return int(count[:9]) if count.isdecimal() else 1


def _ods_text(cell: Element) -> str:
    if any(name.endswith("}value-type") and value == "error" for name, value in cell.items()):
        return ""
    for blank in cell.iter(*_BLANKS):
        blank.text = _BLANKS[str(blank.tag)]
    paragraphs = ("".join(paragraph.itertext()) for paragraph in cell.iterchildren(f"{_TEXT}p"))
    for kind in ("date", "time", "boolean"):
        if value := cell.get(f"{_OFFICE}{kind}-value"):
            return NotText(value)
    return cell.get(f"{_OFFICE}value") or "\n".join(paragraphs)


def check_width(place: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise TiadError(f"{place}: over {MAX_COLUMNS:,} columns, the limit. Remove the stray cells.")


def _records(file: InputFile, rows: _Rows) -> Iterator[Record]:
    """Fill the gaps in each row. Shared and repeated cells count towards the limit on a file's growth."""
    with file.raw() as raw:
        size = raw.seek(0, io.SEEK_END)
    total = 0
    for number, cells in rows:
        if cells:
            check_width(f"{file.label}, row {number}", max(cells) + 1)
            total += (length := sum(map(len, cells.values())))
            file.check_expansion(total, size)
            if length > MAX_LINE:
                raise TiadError(
                    f"{file.label}, row {number}: longer than {MAX_LINE:,} characters, the limit."
                )
            yield number, [cells.get(at, "") for at in range(max(cells) + 1)]


def _parts(file: InputFile) -> Callable[[str], InputFile]:
    """Return a function that finds a file in the spreadsheet's zip by its name."""
    not_one = TiadError(
        f"{file.label} is not an {file.suffix} spreadsheet, or has a password. Open it in a spreadsheet "
        'program, and save it as .xlsx or "CSV UTF-8" with no password.'
    )
    with file.reporting(), file.raw() as raw:
        if raw.read(2) != b"PK":
            raise not_one
    # Embedded objects have files of the same names, in folders of their own.
    members = sorted(file.zip_members(), key=lambda member: -member.label.count("/"))
    parts = {member.name: member for member in members}

    def part(name: str) -> InputFile:
        if name not in parts:
            raise not_one
        return parts[name]

    return part


_READERS = {".xlsx": _xlsx_sheets, ".xlsm": _xlsx_sheets, ".ods": _ods_sheets}
SPREADSHEETS = tuple(_READERS)


def visible_sheets(file: InputFile) -> list[tuple[str, Iterator[Record]]]:
    """Return the name and the filled rows of each sheet that is not hidden."""
    return [(name, _records(file, rows)) for name, rows in _READERS[file.suffix](file)]
