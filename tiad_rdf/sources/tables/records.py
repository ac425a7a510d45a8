"""A row of cells, whichever kind of file it came from, and the limits on one."""

from tiad_rdf.errors import TiadError

Record = tuple[int, list[str]]
"""The number of a row, or of its first line, and its cells."""

SAMPLE_ROWS = 200
"""How many rows the separator and the columns are judged from."""
MAX_COLUMNS = 1024


class NotText(str):
    """A cell that holds a date, a time or a boolean, which a spreadsheet may have made of a typed word."""


def check_width(place: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise TiadError(f"{place}: over {MAX_COLUMNS:,} columns, the limit. Remove the stray cells.")


def is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip()


def is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") if cells else False


def cell_at(cells: list[str], position: int | None) -> str:
    """Return a cell without its outer blanks, or "" if the row or the table has no such cell."""
    if position is None or position >= len(cells):
        return ""
    return cells[position].strip()


def trimmed(cells: list[str]) -> list[str]:
    """Return a row without the blanks around its cells, and without the empty cells at its end."""
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells
