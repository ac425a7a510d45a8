"""Adding a column of translations, and one of their confidences, to a table or a workbook."""

import io
import posixpath
import zipfile
from collections.abc import Iterator, Mapping, Sequence

from lxml import etree

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import Element
from tiad_rdf.model.languages import language_name
from tiad_rdf.model.words import Link, Translation
from tiad_rdf.runtime.wording import hundredths
from tiad_rdf.sources.protocol import Findings, ReadOptions
from tiad_rdf.sources.tables.cells import read_sheets
from tiad_rdf.sources.tables.reader import table_readers
from tiad_rdf.sources.tables.table import INFERRED_MARK
from tiad_rdf.writers.tables import as_text, csv_lines

_Cells = dict[int, tuple[str, str]]
"""The two new cells of some rows, by their numbers."""


class Table:
    """A sense is a row, and is known by its number and its sheet's name."""

    def __init__(self, file: InputFile, options: ReadOptions) -> None:
        if file.suffix == ".ods":
            raise TiadError(f"Cannot add a column to {file.label}. Save it as .xlsx, and give that.")
        self._file, self._options, self._sheets = file, options, read_sheets(file)
        self._rows = {sheet.name: dict(sheet.records) for sheet in self._sheets}
        self._headers: dict[str, int] = {}

    def links(self, findings: Findings) -> Iterator[Link]:
        for reader in table_readers(self._file, self._options, findings):
            name, top = reader.table.sheet.name, reader.table.top
            self._headers[name] = top.start - 1 if top.header else 0
            for link in reader.links(findings.skipped):
                yield link._replace(sense=f"{reader.line} {name}", gloss=link.gloss or link.right.word.form)

    def has_inferred(self, sense: str, language: str) -> bool:
        number, _, name = sense.partition(" ")
        return any(_marks(self._rows[name][int(number)], language))

    def glossed(self, senses: Mapping[str, Sequence[Translation]], language: str) -> bytes:
        mark = f"inferred {language}: "
        new: dict[str, _Cells] = {name: {} for name in self._headers}
        for name, number in self._headers.items():
            if number and not self.has_inferred(f"{number} {name}", language):
                new[name][number] = f"{language_name(language)} (inferred)", f"{mark}confidence"
        for sense, rows in senses.items():
            line, _, name = sense.partition(" ")
            confidences = "; ".join(hundredths(row.confidence) for row in rows)
            new[name][int(line)] = "; ".join(row.target.form for row in rows), mark + confidences
        with self._file.open() as stream:
            content = stream.read()
        if self._sheets[0].separator:
            return self._in_text(content, new[""], language)
        return self._in_workbook(content, new, language)

    def _column(self, name: str, language: str) -> int | None:
        """Return the column that an earlier run added, if there is one."""
        return next((at - 1 for cells in self._rows[name].values() for at in _marks(cells, language)), None)

    def _in_text(self, content: bytes, new: _Cells, language: str) -> bytes:
        separator, rows, lines = self._sheets[0].separator, self._rows[""], content.splitlines(keepends=True)
        if separator not in "\t;|,":
            raise TiadError(
                f"Cannot add a column to {self._file.label}. Save it with tabs or commas between columns."
            )
        column = self._column("", language) or max(map(len, rows.values()))
        for number, cells in rows.items():
            if (
                (number in new or any(cells[1:]))
                and not any(cells[column:])
                and (number in new or len(cells) <= column)
            ):
                last = number - 1 + sum(cell.count("\n") for cell in cells) * (b'"' in lines[number - 1])
                text = lines[last].rstrip(b"\r\n")
                start = text[: len(text) - max(len(cells) - column, 0)] + separator.encode() * (
                    max(column - len(cells), 0) + 1
                )
                added = csv_lines([map(as_text, new.get(number, ("", "")))], separator, "")
                lines[last] = start + added.encode() + lines[last][len(text) :]
        return b"".join(lines)

    def _in_workbook(self, content: bytes, new: Mapping[str, _Cells], language: str) -> bytes:
        """Edit the sheets' XML. openpyxl would drop charts, drawings and the values of formulas."""
        edited, parser = {}, etree.XMLParser(resolve_entities=False)
        with (
            zipfile.ZipFile(io.BytesIO(content)) as old,
            zipfile.ZipFile(output := io.BytesIO(), "w") as archive,
        ):
            book, links = (
                etree.parse(old.open(f"xl/{name}"), parser)
                for name in ("workbook.xml", "_rels/workbook.xml.rels")
            )
            targets = {
                link.get("Id"): posixpath.join("/xl", link.get("Target", ""))[1:] for link in links.getroot()
            }
            for sheet in book.iter("{*}sheet"):
                if cells := new.get(name := sheet.get("name", "")):
                    path = next(targets[value] for key, value in sheet.items() if key.endswith("}id"))
                    tree = etree.parse(old.open(path), parser)
                    _add_cells(tree.getroot(), cells, self._column(name, language))
                    edited[path] = etree.tostring(tree, encoding="utf-8", xml_declaration=True)
            for member in old.infolist():
                archive.writestr(member, edited.get(member.filename) or old.read(member))
        return output.getvalue()


def _marks(cells: Sequence[str], language: str) -> Iterator[int]:
    return (
        at for at, cell in enumerate(cells) if (mark := INFERRED_MARK.match(cell)) and mark[1] == language
    )


def _add_cells(sheet: Element, new: _Cells, column: int | None) -> None:
    """Put text into a column and the next: the given one, or else the first after all that are filled."""
    from openpyxl.utils import coordinate_to_tuple, get_column_letter

    space, rows, number = str(sheet.tag).removesuffix("worksheet"), {}, 0
    for row in sheet.iter(f"{space}row"):
        number = int(row.get("r", number + 1))
        places = (
            coordinate_to_tuple(cell.get("r"))[1] - 1 if cell.get("r") else at for at, cell in enumerate(row)
        )
        rows[number] = row, dict(zip(places, row, strict=True))
    column = column or 1 + max(at for _, cells in rows.values() for at, cell in cells.items() if len(cell))
    for number, texts in new.items():
        row, cells = rows[number]
        if not any(len(cells.get(at, ())) for at in (column, column + 1)):
            for at, text in enumerate(texts, column):
                cells[at] = etree.Element(
                    f"{space}c", r=f"{get_column_letter(at + 1)}{number}", t="inlineStr"
                )
                etree.SubElement(etree.SubElement(cells[at], f"{space}is"), f"{space}t").text = text
            row[:] = [cells[at] for at in sorted(cells)]
            row.attrib.pop("spans", "")
    etree.strip_elements(sheet, f"{space}dimension")
