"""The cells of OpenDocument spreadsheets, streamed within the limits on XML and archives.

No library for .ods streams: each lays a sheet out in full, so one stray far cell would take all the memory.
"""

from collections.abc import Iterator

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import Element, iterparse, release
from tiad_rdf.sources.tables.records import MAX_COLUMNS, NotText, Record
from tiad_rdf.sources.tables.spreadsheets import Merges, Parts, SparseRows, filled_records

MAX_SHEETS = 50
"""Each sheet is reached by passing those before it."""

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_SHEET = f"{_TABLE}table"
_ROW = f"{_TABLE}table-row"
_BLANKS = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}


def visible_sheets(file: InputFile) -> list[tuple[str, Iterator[Record]]]:
    """Return the name and the filled rows of each sheet that is not hidden."""
    content = Parts(file).at("content.xml")
    hidden_styles = set()
    names_and_styles = []
    for _, element in iterparse(content, tag=(f"{_STYLE}style", _SHEET, _ROW)):
        if element.tag == _SHEET:
            names_and_styles.append(
                (element.get(f"{_TABLE}name", ""), element.get(f"{_TABLE}style-name", ""))
            )
        elif element.tag != _ROW and any(child.get(f"{_TABLE}display") == "false" for child in element):
            hidden_styles.add(element.get(f"{_STYLE}name"))
        release(element)
    if len(names_and_styles) > MAX_SHEETS:
        raise TiadError(f"{file.label} has over {MAX_SHEETS} sheets, the limit. Save it as .xlsx.")
    sheets = []
    for sheets_before, (name, style) in enumerate(names_and_styles):
        if style not in hidden_styles:
            merges = Merges()
            sheets.append((name, filled_records(file, _rows(content, sheets_before, merges), merges)))
    return sheets


def _rows(content: InputFile, sheets_before: int, merges: Merges) -> SparseRows:
    """Yield the rows of one sheet, and note their merged cells. A repeated row is given once."""
    number = 1
    for _, element in iterparse(content, tag=(_SHEET, _ROW)):
        if element.tag == _SHEET:
            if not sheets_before:
                return
            sheets_before -= 1
        elif not sheets_before:
            yield number, _cells(element, number, merges)
            number += _count(element, "rows-repeated")
        release(element)


def _cells(row: Element, number: int, merges: Merges) -> dict[int, str]:
    cells: dict[int, str] = {}
    at = 0
    for cell in row:
        repeats = _count(cell, "columns-repeated")
        text = _text(cell)
        if text:
            merges.add(at, number, number + _count(cell, "rows-spanned") - 1)
            cells |= dict.fromkeys(range(at, at + min(repeats, MAX_COLUMNS + 1)), text)
            if len(cells) > MAX_COLUMNS:
                break
        at += repeats
    return cells


def _count(element: Element, what: str) -> int:
    count = element.get(f"{_TABLE}number-{what}", "")
    return int(count[:9]) if count.isdecimal() else 1


def _text(cell: Element) -> str:
    if any(name.endswith("}value-type") and value == "error" for name, value in cell.items()):
        return ""
    for kind in ("date", "time", "boolean"):
        value = cell.get(f"{_OFFICE}{kind}-value")
        if value:
            return NotText(value)
    for blank in cell.iter(*_BLANKS):
        blank.text = _BLANKS[str(blank.tag)]
    paragraphs = ("".join(paragraph.itertext()) for paragraph in cell.iterchildren(f"{_TEXT}p"))
    return cell.get(f"{_OFFICE}value") or "\n".join(paragraphs)
