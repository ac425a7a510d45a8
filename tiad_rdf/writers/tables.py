"""TIAD's tab-separated format, and CSV for spreadsheets."""

import csv
import io
from typing import IO

from tiad_rdf.model.run import Run


def write_tsv(run: Run, file: IO[bytes]) -> None:
    """Write TIAD's four columns, with no header and no quoting. Normal forms hold no tab or line break."""
    rows = (
        f"{row.source.form}\t{row.target.form}\t{row.pos}\t{row.confidence:.6f}\n" for row in run.translations
    )
    file.write("".join(rows).encode())


def write_csv(run: Run, file: IO[bytes]) -> None:
    text = io.StringIO(newline="")
    table = csv.writer(text)
    table.writerow(("source", "target", "pos", "confidence"))
    table.writerows(
        (as_text(row.source.form), as_text(row.target.form), row.pos, f"{row.confidence:.6f}")
        for row in run.translations
    )
    # Without the byte-order mark, Excel does not take the file for UTF-8.
    file.write(text.getvalue().encode("utf-8-sig"))


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a cell as a formula, with the apostrophe that OWASP advises."""
    return f"'{cell}" if cell.lstrip("' ").startswith(("=", "+", "-", "@", "\t", "\r")) else cell
