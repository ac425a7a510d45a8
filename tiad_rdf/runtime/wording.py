"""Numbers, lists and tables in messages."""

from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest


def counted(number: int, noun: str, plural: str = "") -> str:
    """Return a number with its noun, such as `1 pair` or `2,000 pairs`."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {plural or noun + 's'}"


def hundredths(confidence: float) -> str:
    """Round a confidence down, so that no guess shows as 1.00, and a 0.70 passes that threshold."""
    whole_hundredths = round(confidence * 100, 6) // 1
    return f"{whole_hundredths / 100:.2f}"


def some(names: Sequence[str], most: int = 5) -> str:
    """List the first few names, and count the rest."""
    listed = ", ".join(names[:most])
    return f"{listed} and {len(names) - most:,} more" if len(names) > most else listed


def aligned(rows: Iterable[Sequence[str]], names: int = 2) -> str:
    """Return rows as a table. The first `names` columns are set left, and the figures after them right."""
    table = list(rows)
    columns = zip_longest(*table, fillvalue="")
    widths = [max(map(len, column)) for column in islice(columns, len(table[0]))]
    lines = []
    for row in table:
        cells = []
        for place, (cell, width) in enumerate(zip(row, widths, strict=False)):
            cells.append(cell.ljust(width) if place < names else cell.rjust(width))
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)
