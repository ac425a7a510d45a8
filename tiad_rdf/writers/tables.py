"""A run as rows: TIAD's TSV, CSV, Excel and JSON Lines. In a spreadsheet, a word is always text."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import chain
from typing import IO

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.files.outputs import format_suffix, write_whole
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.run import Run
from tiad_rdf.model.words import Translation
from tiad_rdf.writers.credits import credit_lines
from tiad_rdf.writers.entries import genders_in


def write_tsv(run: Run, file: IO[bytes]) -> None:
    """Write each pair once in TIAD's four columns, with no header. No word holds a tab or a line break."""
    rows = (f"{row.source.form}\t{row.target.form}\t{row.pos}\t{row.confidence:.6f}\n" for row in run.pairs())
    file.write("".join(rows).encode())


def write_csv(run: Run, file: IO[bytes]) -> None:
    """Write TIAD's four columns, and those details that any row has."""
    names = _details_in(run)
    rows = [["source", "target", "pos", "confidence", *names]]
    for row in run.translations:
        rows.append([row.source.form, row.target.form, row.pos, f"{row.confidence:.6f}", *_cells(row, names)])
    write_rows(rows, file, ".csv")


def details(row: Translation) -> dict[str, str | bool | None]:
    """Return what a row means and how far it can be trusted, by the names that every table gives these."""
    definition = row.concept.definition if row.concept else ""
    return {
        "gloss": row.source_sense.gloss if row.source_sense else None,
        "definition": definition or None,
        "proposed_by": row.proposed_by or None,
        "supported": row.is_supported,
        "checked": row.checked,
    }


def _details_in(run: Run) -> list[str]:
    """Return the names of the details that are worth a column. Support is a question only of proposals."""
    rows = run.translations
    has_proposals = any(row.proposed_by for row in rows)
    is_wanted = {
        "gloss": any(row.source_sense for row in rows),
        "definition": any(row.concept and row.concept.definition for row in rows),
        "proposed_by": has_proposals,
        "supported": has_proposals,
        "checked": any(row.checked for row in rows),
    }
    return [name for name, wanted in is_wanted.items() if wanted]


def _cells(row: Translation, names: Sequence[str]) -> list[str]:
    values = details(row) if names else {}
    return [_spelt(values[name]) for name in names]


def _spelt(value: str | bool | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value or ""


def write_rows(rows: Iterable[Sequence[str]], file: IO[bytes], suffix: str) -> None:
    """Write a table as a workbook, as CSV or else with tabs."""
    if suffix == ".xlsx":
        write_sheet(rows, file)
    elif suffix == ".csv":
        # Without the byte-order mark, Excel does not take the file for UTF-8.
        file.write(csv_lines(map(as_text, row) for row in rows).encode("utf-8-sig"))
    else:
        file.write("".join("\t".join(map(as_text, row)) + "\n" for row in rows).encode())


def write_table(rows: Iterable[Sequence[str]], path: StrPath) -> None:
    with write_whole(path) as file:
        write_rows(rows, file, format_suffix(path))


def csv_lines(rows: Iterable[Iterable[str]], separator: str = ",", end: str = "\r\n") -> str:
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=separator, lineterminator=end).writerows(rows)
    return text.getvalue()


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a cell as a formula, with the apostrophe that OWASP advises."""
    return f"'{cell}" if cell.lstrip("' ").startswith(("=", "+", "-", "@", "\t", "\r")) else cell


MAX_ROWS = 1_048_576
MAX_CELL = 32_767

# The date of the zip's members too, so that equal rows give equal bytes.
_CREATED = datetime(1980, 1, 1)


def write_xlsx(run: Run, file: IO[bytes]) -> None:
    """Write TIAD's columns, the pivots, ONETA's score and any details. Its properties give the credits."""
    names = _details_in(run)
    header = [f"source ({run.source})", f"target ({run.target})", "pos", "confidence", "via", "ONETA", *names]
    rows = ([*_scored_cells(row), *_cells(row, names)] for row in run.translations)
    write_sheet(chain([header], rows), file, comments=normal_form(" ".join(credit_lines(run))))


def _scored_cells(row: Translation) -> list[str | float]:
    paths = dict.fromkeys(" > ".join(word.form for word in path) for path in row.paths)
    oneta = "" if row.oneta is None else row.oneta
    return [row.source.form, row.target.form, row.pos, row.confidence, ", ".join(paths)[:MAX_CELL], oneta]


def write_sheet(rows: Iterable[Sequence[str | float]], file: IO[bytes], comments: str = "") -> None:
    """Write a workbook of one sheet, whose first row is a header that stays in view and can filter."""
    import xlsxwriter

    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        workbook.set_properties({"created": _CREATED, **({"comments": comments} if comments else {})})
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
                    # XlsxWriter would copy such a string into the file as XML. It wants three pieces.
                    sheet.write_rich_string(number, at, "<", "r", cell.removeprefix("<r"), text)
                elif cell:
                    sheet.write_string(number, at, cell, text if number else bold)
        sheet.set_column(0, width - 1, 24)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, number, width - 1)


def write_jsonl(run: Run, file: IO[bytes]) -> None:
    genders, encode = genders_in(run), json.JSONEncoder(ensure_ascii=False).encode
    for row in run.translations:
        verdict = run.verdict_on(row)
        record = {
            "source": row.source.form,
            "target": row.target.form,
            "pos": row.pos,
            "confidence": row.confidence,
            "oneta": row.oneta,
            "source_language": run.source,
            "target_language": run.target,
            "source_gender": genders.get(row.source, ""),
            "target_gender": genders.get(row.target, ""),
            "sense": row.sense,
            "known": row.known,
            "verdict": verdict and ("added" if verdict.added else "accepted"),
            "preferred": verdict is not None and run.source in verdict.preferred_for,
            **details(row),
            "paths": [[pivot._asdict() for pivot in path] for path in row.paths],
        }
        file.write(f"{encode(record)}\n".encode())
