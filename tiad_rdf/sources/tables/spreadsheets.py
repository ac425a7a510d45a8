"""What .xlsx and .ods files have in common: a zip of parts, merged cells, and rows with gaps."""

import io
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import MAX_LINE, InputFile
from tiad_rdf.sources.tables.records import Record, check_width

SparseRows = Iterator[tuple[int, dict[int, str]]]
"""Each row's number, and its filled cells by position."""


class Merges:
    """The cells of a sheet that are merged downwards. Each counts in every row that it covers."""

    def __init__(self) -> None:
        self._last_rows: dict[int, dict[int, int]] = defaultdict(dict)
        """By a merged cell's first row and its position."""
        self._open: dict[int, _Merged] = {}

    def add(self, position: int, first_row: int, last_row: int) -> None:
        if last_row > first_row:
            self._last_rows[first_row][position] = last_row

    def completed(self, number: int, cells: dict[int, str]) -> dict[int, str]:
        """Return a row with the merged cells that reach into it. Rows must be given in order."""
        self._open = {at: merged for at, merged in self._open.items() if merged.last_row >= number}
        from_above = {at: merged.text for at, merged in self._open.items()}
        for at, last_row in self._last_rows.pop(number, {}).items():
            if at in cells:
                self._open[at] = _Merged(cells[at], last_row)
        return from_above | cells


class _Merged(NamedTuple):
    text: str
    last_row: int


def filled_records(file: InputFile, rows: SparseRows, merges: Merges) -> Iterator[Record]:
    """Fill the gaps in each row. Shared and repeated cells count towards the limit on a file's growth."""
    with file.raw() as raw:
        file_size = raw.seek(0, io.SEEK_END)
    total_length = 0
    for number, cells in rows:
        if not cells:
            continue
        cells = merges.completed(number, cells)
        place = f"{file.label}, row {number}"
        width = max(cells) + 1
        check_width(place, width)
        length = sum(map(len, cells.values()))
        total_length += length
        file.check_expansion(total_length, file_size)
        if length > MAX_LINE:
            raise TiadError(f"{place}: longer than {MAX_LINE:,} characters, the limit.")
        yield number, [cells.get(at, "") for at in range(width)]


class Parts:
    """The files in a spreadsheet's zip."""

    def __init__(self, file: InputFile) -> None:
        self._file = file
        with file.reporting(), file.raw() as raw:
            if raw.read(2) != b"PK":
                raise self._not_a_spreadsheet()
        self.by_path = {member.label.removeprefix(f"{file.label}/"): member for member in file.zip_members()}

    def at(self, path: str) -> InputFile:
        if path not in self.by_path:
            raise self._not_a_spreadsheet()
        return self.by_path[path]

    def _not_a_spreadsheet(self) -> TiadError:
        return TiadError(
            f"{self._file.label} is not an {self._file.suffix} spreadsheet, or has a password. Open it in a "
            'spreadsheet program, and save it as .xlsx or "CSV UTF-8" with no password.'
        )
