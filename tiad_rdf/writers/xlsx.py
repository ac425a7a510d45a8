"""Excel workbooks, in which a word is always text and never a formula, a number or a date."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import chain
from typing import IO

from tiad_rdf.errors import TiadError
from tiad_rdf.model.run import Run

MAX_ROWS = 1_048_576
MAX_CELL = 32_767

# The date of the zip's members too, so that equal rows give equal bytes.
_CREATED = datetime(1980, 1, 1)


def write_xlsx(run: Run, file: IO[bytes]) -> None:
    """Write TIAD's four columns and the pivot words, under a header that names the languages."""
    header = f"source ({run.source})", f"target ({run.target})", "pos", "confidence", "via"
    rows = (
        (
            row.source.form,
            row.target.form,
            row.pos,
            row.confidence,
            ", ".join(dict.fromkeys(" > ".join(word.form for word in path) for path in row.paths))[:MAX_CELL],
        )
        for row in run.translations
    )
    write_sheet(chain([header], rows), file)


def write_sheet(rows: Iterable[Sequence[str | float]], file: IO[bytes]) -> None:
    """Write a workbook of one sheet, whose first row is a header that stays in view and can filter."""
    import xlsxwriter

    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        workbook.set_properties({"created": _CREATED})
        sheet = workbook.add_worksheet("Dictionary")
        # Excel's format @ keeps a cell as text when it is edited, too.
        text, bold = workbook.add_format({"num_format": "@"}), workbook.add_format({"bold": True})
        number = width = 0
        for number, row in enumerate(rows):
            width = width or len(row)
            for at, cell in enumerate(row):
                if number >= MAX_ROWS or len(str(cell)) > MAX_CELL:
                    raise TiadError(
                        f"Excel holds at most {MAX_ROWS:,} rows, and {MAX_CELL:,} characters in a cell. "
                        "Write a .tsv or .csv file instead."
                    )
                if not isinstance(cell, str):
                    sheet.write_number(number, at, cell)
                elif cell.startswith("<r>") and cell.endswith("</r>"):
                    # XlsxWriter would copy such a string into the file as XML.
                    sheet.write_rich_string(number, at, cell[0], cell[1], cell[2:], text)
                elif cell:
                    sheet.write_string(number, at, cell, text if number else bold)
        sheet.set_column(0, width - 1, 24)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, number, width - 1)
