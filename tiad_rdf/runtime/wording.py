"""Numbers, lists and tables in messages."""

from collections.abc import Iterable, Sequence
from operator import call


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def hundredths(confidence: float) -> str:
    """Round a confidence down, so that no guess shows as 1.00, and a 0.70 passes that threshold."""
    return f"{round(confidence * 100, 6) // 1 / 100:.2f}"


def some(names: Sequence[str], most: int = 5) -> str:
    """List the first few names, and count the rest."""
    listed = ", ".join(names[:most])
    return f"{listed} and {len(names) - most:,} more" if len(names) > most else listed


def aligned(rows: Iterable[Sequence[str]], names: int = 2) -> str:
    """Return rows as columns under the first: some of names, set left, and then figures, set right."""
    table = list(rows)
    widths = [max(len(row[at]) for row in table if at < len(row)) for at in range(len(table[0]))]
    pads = [str.ljust] * names + [str.rjust] * len(widths)
    return "\n".join("  ".join(map(call, pads, row, widths)).rstrip() for row in table)
