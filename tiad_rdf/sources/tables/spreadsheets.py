"""The cells of .xlsx and .ods files, streamed within the limits on XML and archives.

Spreadsheet libraries keep neither limit, and the quick ones lay a sheet out in full, so that one stray cell
in a far corner takes all the memory.
"""

import io
import re
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import MAX_LINE, InputFile
from tiad_rdf.files.safe_xml import Element, iterparse, release

Record = tuple[int, list[str]]
"""The number of a row, or of its first line, and its cells."""
_Rows = Iterator[tuple[int, dict[int, str]]]
"""Each row's number, and its filled cells by position."""

MAX_COLUMNS = 1024
MAX_SHEETS = 50
"""In an .ods file, where each sheet is reached by passing those before it."""

_ESCAPE = re.compile("_x(?![Dd][89A-Fa-f])([0-9A-Fa-f]{4})_")
_TABLE, _TEXT, _OFFICE, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "text", "office", "style")
)
_BLANKS = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}


def _xlsx_sheets(file: InputFile) -> list[tuple[str, _Rows]]:
    part = _parts(file)
    links = [dict(link.attrib) for _, link in iterparse(part("workbook.xml.rels"), tag="{*}Relationship")]
    targets = {link.get("Id"): PurePosixPath(link.get("Target", "")).name for link in links}
    strings = [
        text
        for link in links
        if link.get("Type", "").endswith("/sharedStrings")
        for text in _shared_strings(part(targets[link.get("Id")]))
    ]
    sheets = []
    for _, sheet in iterparse(part("workbook.xml"), tag="{*}sheet"):
        link_id = next((value for name, value in sheet.items() if name.endswith("}id")), None)
        if sheet.get("state", "visible") == "visible":
            sheets.append((sheet.get("name", ""), _xlsx_rows(part(targets.get(link_id, "sheet")), strings)))
    return sheets


def _shared_strings(part: InputFile) -> Iterator[str]:
    for _, item in iterparse(part, tag="{*}si"):
        yield _rich_text(item)
        release(item)


def _rich_text(item: Element) -> str:
    """Join a text's runs, without the reading aids (`rPh`) that Japanese text carries."""
    text = "".join(t.text or "" for t in (*item.iterfind("{*}t"), *item.iterfind("{*}r/{*}t")))
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)


def _xlsx_rows(part: InputFile, strings: list[str]) -> _Rows:
    number = 0
    for _, row in iterparse(part, tag="{*}row"):
        cells: dict[int, str] = {}
        at = -1
        try:
            number = int(row.get("r", number + 1))
            for cell in row.iterchildren("{*}c"):
                letters = cell.get("r", "").rstrip("0123456789")[:4]
                at = (
                    sum((ord(c) - 64) * 26**n for n, c in enumerate(letters[::-1])) - 1 if letters else at + 1
                )
                if text := _xlsx_text(cell, strings):
                    cells[at] = text
        except (ValueError, IndexError) as error:
            raise TiadError(f"{part.label}, row {number} is damaged. Save the spreadsheet again.") from error
        release(row)
        yield number, cells


def _xlsx_text(cell: Element, strings: list[str]) -> str:
    kind = cell.get("t")
    value = next(cell.iterchildren("{*}is" if kind == "inlineStr" else "{*}v"), None)
    if value is None or kind == "e":
        return ""
    text = _rich_text(value) if kind == "inlineStr" else value.text or ""
    if kind == "b":
        return "true" if text == "1" else "false"
    return strings[int(text)] if kind == "s" and text else text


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
