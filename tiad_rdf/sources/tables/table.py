"""A table whose layout is decided, and its rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tiad_rdf.errors import TiadError
from tiad_rdf.model.pos import label_pos
from tiad_rdf.sources.tables.added import AddedColumns
from tiad_rdf.sources.tables.cells import Sheet
from tiad_rdf.sources.tables.columns import Column, positions_of
from tiad_rdf.sources.tables.contents import HOLDS, KIND_OF_ROLE, cell_number
from tiad_rdf.sources.tables.header import Top
from tiad_rdf.sources.tables.layout import ONE_TERM_A_ROW, Layout
from tiad_rdf.sources.tables.literals import turtle_literal
from tiad_rdf.sources.tables.records import Record, cell_at, is_blank, is_comment, trimmed

_COMPUTED = re.compile(r"[.,][0-9]{4}")


@dataclass
class DictionaryTable:
    sheet: Sheet
    """Its rows, in which the columns that `gloss` added are empty."""
    sample: list[Record]
    """The first rows, trimmed."""
    top: Top
    layout: Layout
    languages: tuple[str, str] | None
    """Those that the sheet's name or the file's comments give."""
    usual_length: int
    """How many cells its header has in the file, or else most rows, empty cells included."""
    added: list[AddedColumns] = field(default_factory=list)
    whole_rows: dict[int, list[str]] = field(default_factory=dict)
    """If there are added columns, each row with its cells in them."""

    @property
    def width(self) -> int:
        return len(self.layout.columns)

    @property
    def has_terms(self) -> bool:
        """Whether its words may be Turtle literals."""
        if self.has("entry"):
            return True
        at = self.position("word")
        tags = (turtle_literal(row[at])[1] for row in self.top.rows if at < len(row))
        return self.layout.evidence != "result" and not self.is_scored and all(tags)

    @property
    def is_scored(self) -> bool:
        """Whether its header or one of TIAD's layouts gives it confidences, and they are from 0 to 1."""
        if self.layout.evidence not in ("result", "header") or not self.has("confidence"):
            return False
        return all(0 <= (cell_number(cell) or 0) <= 1 for cell in self._confidences())

    @property
    def is_inferred(self) -> bool:
        """Whether it is a system's output, which its header states by naming a column of confidences.

        TIAD's format allows no header and no comment, and also serves for dictionaries. In that format
        alone, scores with more decimals than a person would type have to serve as the mark.
        """
        if not self.is_scored:
            return False
        return bool(self.top.header) or any(map(_COMPUTED.search, self._confidences()))

    def _confidences(self) -> list[str]:
        at = self.position("confidence")
        return [cell_at(row, at) for row in self.top.rows]

    def has(self, role: str) -> bool:
        return self.position(role) < self.width

    def position(self, role: str) -> int:
        """Return the position of the first column with a role, or else of the always empty cell."""
        positions = positions_of(role, self.layout.columns)
        return positions[0] if positions else self.width

    def rows(self, skipped: Counter[str]) -> Iterator[Record]:
        """Yield each row below the header, with one more cell than the table's width, which is empty."""
        width = self.width
        header_line = self.top.header_line
        first_word = self.position("word")
        first_heading = cell_at(list(self.top.header), first_word).strip("#")
        short_line = 0
        for number, cells in self.sheet.records:
            if number <= header_line:
                if number < header_line and not is_blank(cells):
                    skipped["rows above the table"] += 1
                continue
            if is_comment(cells) and not self._is_typed(cells):
                skipped["comment rows"] += 1
                continue
            if len(cells) == width:
                short_line = 0
                cells = [*cells, ""]
            elif is_blank(cells):
                continue
            else:
                short_line = number if len(cells) < min(width, self.usual_length) else 0
                cells = self._fitted(number, cells, skipped)
            if first_heading and first_heading in cells[first_word] and self._is_header(cells):
                continue
            yield number, cells
        if short_line and self.sheet.separator and (self.layout.evidence == "published" or self.is_scored):
            raise TiadError(
                f"{self.sheet.place(short_line)}: the last row lacks some of its cells, so the file is "
                "probably cut short. Download or copy it again, or remove that row."
            )

    def _fitted(self, number: int, cells: list[str], skipped: Counter[str]) -> list[str]:
        """Pad or cut a row. In a text file, a cell just past the last column shows a separator too many."""
        width = self.width
        if not is_blank(cells[width:]):
            is_pushed_out = bool(cells[width].strip()) and len(cells) != self.usual_length
            if self.sheet.separator and is_pushed_out:
                raise self._misaligned(number)
            skipped["rows' cells outside the table"] += 1
        cells = cells[:width]
        return cells + [""] * (width + 1 - len(cells))

    def _is_header(self, cells: list[str]) -> bool:
        """Files that were joined end to end repeat their header, and perhaps their byte-order mark."""
        return trimmed(cells)[1:] == self.top.header[1:]

    def _is_typed(self, cells: list[str]) -> bool:
        """Tell a row for a word such as `#hashtag` from a comment, by its other cells."""
        for column, cell in zip(self.layout.columns, cells, strict=False):
            if column.role in KIND_OF_ROLE and HOLDS[KIND_OF_ROLE[column.role]](cell):
                return True
        return False

    def pos(self, at: int, record: Record) -> str | None:
        """Return a cell's part of speech, or None if it is unknown but the row is otherwise sound."""
        line, cells = record
        pos = label_pos(cells[at])
        if pos is not None:
            return pos
        if HOLDS["gender"](cells[at]):
            return "noun"
        # A separator inside a word pushes the part of speech into a later column.
        later = zip(self.layout.columns[at + 1 :], cells[at + 1 :], strict=False)
        if not self.top.header and any(column.role != "pos" and label_pos(cell) for column, cell in later):
            raise self._misaligned(line)
        return None

    def refusal(self, cause: str, columns: Sequence[Column], *, has_option: bool) -> TiadError:
        """Return an error that shows the first rows, and how to say what the columns hold."""
        if not self.top.rows and self.sheet.separator == "\t":
            cure = "A .tsv file has tabs between columns. If it has commas or semicolons, name it .csv."
        elif not self.top.rows and self.sheet.separator:
            cure = "Give each language a column, with tabs, commas or semicolons between them."
        elif not self.top.rows:
            cure = "Give each language a column."
        elif cause == ONE_TERM_A_ROW:
            cure = "Export it as TBX, or give each language a column."
        elif has_option:
            roles = ",".join(map(str, columns))
            cure = f"Say what each holds (a language, pos, or - for unused), as in: --columns {roles}"
        else:
            cure = "Name the columns in a first row, such as: source,target,pos,confidence"
        return TiadError(f"{self.sheet.label}: {cause}. It begins:\n{self._beginning()}\n{cure}")

    def _beginning(self) -> str:
        """Show the first three rows, and the widest if it is wider than those."""
        shown = [(number, cells) for number, cells in self.sample if not is_comment(cells)] or self.sample
        shown = shown[:3]
        widest = max(self.sample, key=_length)
        if _length(widest) > max(map(_length, shown)):
            shown.append(widest)
        return "\n".join(f"  {number}: {' | '.join(map(_short, cells[:12]))}" for number, cells in shown)

    def _misaligned(self, line: int) -> TiadError:
        return TiadError(
            f"{self.sheet.place(line)}: the cells of this row do not line up with the table's {self.width} "
            "columns. Remove the extra separator, or put a cell that holds one in double quotes."
        )


def _length(record: Record) -> int:
    _, cells = record
    return len(cells)


def _short(cell: str) -> str:
    start = "".join(character if character.isprintable() else " " for character in cell[:30])
    return f"{start}…" if len(cell) > 30 else start
