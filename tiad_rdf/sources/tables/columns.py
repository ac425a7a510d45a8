"""Telling what each column of a table holds, from its header or else from its cells."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, islice

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.normal import find_language
from tiad_rdf.model.pos import find_pos
from tiad_rdf.sources.names import named_language, plain_letters
from tiad_rdf.sources.tables.cells import SAMPLE_ROWS, Record, read_cells
from tiad_rdf.sources.tables.headings import column_roles

_log = logging.getLogger(__name__)

_TITLE_ROWS = 30
# What lexicographers of the pivot and TIAD languages write, without accents.
_LOCAL_POS = {
    "noun": "nom nome nombre substantiv substantif substantiu substantivo sustantivo "
    "subst sust nm nf sm sf nouns",
    "properNoun": "nompropre nombrepropio nomeproprio nompropi propername",
    "verb": "verbe verbo vtr vintr verbs",
    "adjective": "adjectif adjectiu adjectivo adjektiv adjetivo adjectives",
    "adverb": "adverbe adverbi adverbio adverbs",
    "preposition": "preposicao preposicio preposicion",
    "pronoun": "pronom pronombre pronome",
    "conjunction": "conjonction conjuncao conjuncio conjuncion",
    "interjection": "interjeccio interjeccion interjeicao",
}
_BY_LOCAL_NAME = {name: pos for pos, names in _LOCAL_POS.items() for name in names.split()}
# Gender, number and valency, which dictionaries give beside the part of speech.
_QUALIFIER = re.compile(
    r"\b(m|f|mf|pl|tr|intr|masc\w*|fem\w*|neuter|plural|(in)?transit\w+|phrasal|reflexive)\b|,", re.IGNORECASE
)
_NUMBER = re.compile(r"([-+]?(?:[0-9]++[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?)\s*(%?)")
_FRACTION = re.compile(r"0[.,][0-9]+|1[.,]0+")
_IRI = re.compile(r"<?(?:https?://|urn:|file:|_:)|<[a-z][a-z0-9+.-]*:.*>$")

_TIAD = "source source_entry source_sense translation target_sense target_entry"
_LAYOUTS = [
    layout.split()
    for layout in (
        f"{_TIAD} empty target pos",
        f"{_TIAD} target pos",
        "source source_pos source_language target target_pos target_language",
        "source source_language source_pos target target_language target_pos",
        "source target pos source_language target_language",
        "source target pos confidence",
        "source source_pos target target_pos",
        "source target source_pos target_pos",
        "source source_language target target_language pos",
        "source pos target confidence",
        "source target confidence pos",
        "pos source target confidence",
    )
]
"""The orders that a table with no header may have. Trailing columns may be missing."""


@dataclass(frozen=True)
class Table:
    """A table's rows, and the role of each of its columns."""

    label: str
    columns: dict[str, int]
    """Positions by role. `source` and `target` are always there."""
    width: int
    records: Iterator[Record]
    header: list[str] = field(default_factory=list)
    languages: tuple[str, str] | None = None
    """Those that the header names."""
    titles: int = 0
    """How many rows above the table were passed over."""

    def column(self, *roles: str) -> int:
        """Return the position of the first of these roles that the table has, or of an always empty cell."""
        return next((self.columns[role] for role in roles if role in self.columns), self.width)

    def rows(self) -> Iterator[Record]:
        """Yield each row, padded to one cell more than the table's width."""
        width, header = self.width, self.header
        source = self.columns["source"]
        heading = header[source] if header else None
        for number, cells in self.records:
            if len(cells) == width:
                cells.append("")
            elif any(map(str.strip, cells[width:])):
                raise self.misaligned(number)
            else:
                cells = cells[:width] + [""] * max(width + 1 - len(cells), 1)
            # Files that were joined end to end repeat their header, and perhaps their byte-order mark.
            if heading and heading in cells[source] and _trimmed(cells)[1:] == header[1:]:
                continue
            yield number, cells

    def pos(self, cell: str, record: Record) -> str | None:
        """Return a cell's part of speech, or None if it is unknown but the row is otherwise sound."""
        pos = cell_pos(cell)
        if pos is not None:
            return pos
        # A separator inside a word pushes the part of speech into a later column.
        last = max(at for role, at in self.columns.items() if role != "confidence")
        if not self.header and self.columns.get("source_pos") == last - 1:
            last -= 1  # What was taken for a second column of them may be such a row alone.
        if any(map(cell_pos, record[1][last + 1 :])):
            raise self.misaligned(record[0])
        return None

    def misaligned(self, line: int) -> TiadError:
        """Return the error for a row whose cells do not line up with the others."""
        return TiadError(
            f"{self.label}, line {line}: the cells of this row do not line up with the table's columns. "
            "Remove the extra separator, or put a cell that holds one in double quotes."
        )


@lru_cache(maxsize=4096)
def cell_pos(cell: str) -> str | None:
    """Return the LexInfo name for a cell such as `noun`, `N.`, `sustantivo` or `noun, f.`, as find_pos."""
    text = plain_letters(re.sub(r"\(.*", "", cell, flags=re.DOTALL) or cell).strip()
    if not text.strip("-–—?"):
        return ""
    if "/" in text and not _IRI.match(text):
        return None  # "noun/verb" is neither.
    names = (name for name in (text, _QUALIFIER.sub("", text)) if name.strip())
    found = (find_pos(name) or _BY_LOCAL_NAME.get(re.sub(r"[\s.]", "", name).lower()) for name in names)
    return next(filter(None, found), None)


def cell_number(cell: str) -> float | None:
    """Return the value of `0.5`, `0,5`, `5e-1` or `50%`, or None."""
    number = _NUMBER.fullmatch(cell.strip().removeprefix("'"))
    return float(number[1].replace(",", ".")) / (100 if number[2] else 1) if number else None


@lru_cache(maxsize=4096)
def cell_language(cell: str) -> str | None:
    """Return the language that a cell gives by code or by name."""
    return find_language(cell) or named_language(cell.strip())


def open_table(file: InputFile, expected: tuple[str, str] | None = None) -> Table:
    """Find a table's columns. `expected` are its likely languages, which tell `en, es` from two words."""
    records = read_cells(file)
    sample = [(n, _trimmed(cells)) for n, cells in islice((r for r in records if any(r[1])), SAMPLE_ROWS)]
    sample = [record for record in sample if record[1]]
    if not sample:
        return Table(file.label, {"source": 0, "target": 1}, 2, records)
    if sample[0][1][0].lower().startswith(("<!doctype", "<html", "<?xml")):
        raise TiadError(
            f"{file.label} holds HTML or XML, not a table. Download the file itself, not its page."
        )
    table = _by_header(file, sample, expected) or _by_content(file, sample)
    return replace(table, records=chain(table.records, records))


def _trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _by_header(file: InputFile, sample: list[Record], expected: tuple[str, str] | None) -> Table | None:
    for position, (number, cells) in enumerate(sample[:_TITLE_ROWS]):
        if _filled(cells) < 2:
            continue
        below = sample[position + 1 :]
        if _is_data(cells, [row for _, row in below]):
            return None
        widest_above = max((_filled(above) for _, above in sample[:position]), default=0)
        stands_out = widest_above < _filled(cells)
        found = column_roles(cells, expected, stands_out, f"{file.label}, line {number}")
        if found:
            return Table(file.label, found[0], len(cells), iter(below), cells, found[1], position)
    return None


def _is_data(cells: list[str], below: list[list[str]]) -> bool:
    """Tell whether a row gives a part of speech, an IRI or its words' languages, as no header does."""

    def column(at: int) -> list[str]:
        return [row[at] for row in below if at < len(row) and row[at]]

    if any(map(_IRI.match, cells)):
        return True
    # A heading such as "Num" or "Article" is also a part of speech, but has none under it.
    if any(
        cell_pos(cell) and (not column(at) or _mostly(cell_pos, column(at))) for at, cell in enumerate(cells)
    ):
        return True
    roles = _layout([cells]) or {}
    languages = [column(at) for role, at in roles.items() if role.endswith("language")]
    return bool(languages) and all(not codes or _mostly(named_language, codes) for codes in languages)


def _by_content(file: InputFile, sample: list[Record]) -> Table:
    rows = [cells for _, cells in sample if _filled(cells) > 1]
    columns = _layout(rows) if rows else None
    if columns is None:
        number = next((number for number, cells in sample if _filled(cells) > 1), sample[0][0])
        raise TiadError(
            f"{file.label}, line {number}: cannot tell which columns hold the two words. Separate them "
            "with tabs, commas or semicolons, and name them in a first row such as: source,target,pos"
        )
    tags = [at for role, at in columns.items() if role.endswith(("pos", "confidence"))]

    def is_data(cells: list[str]) -> bool:
        given = [cells[at] for at in tags if at < len(cells) and cells[at]]
        known = any(cell_pos(cell) is not None or cell_number(cell) is not None for cell in given)
        return _filled(cells) > 1 and (known or not given)

    start = next((position for position, (_, cells) in enumerate(sample) if is_data(cells)), 0)
    for number, cells in sample[:start]:
        if _filled(cells) > 1:
            _log.warning("%s, line %d: took %r for a heading, not a translation.", file.label, number, cells)
    width = max(*map(len, rows), max(columns.values()) + 1)
    return Table(file.label, columns, width, iter(sample[start:]), titles=start)


def _layout(rows: list[list[str]]) -> dict[str, int] | None:
    width = max(map(len, rows))
    columns = [[row[at] for row in rows if at < len(row) and row[at]] for at in range(width)]
    start = next(at for at, cells in enumerate(columns) if cells)
    numbered = len(rows) > 1 and width - start > 2 and _mostly(str.isdigit, columns[start])
    for offset in (start + 1, start) if numbered else (start,):
        for layout in _LAYOUTS:
            if _fits(layout, columns[offset:]):
                roles = {role: offset + at for at, role in enumerate(layout)}
                return {role: at for role, at in roles.items() if at < width or role == "pos"}
    return None


def _fits(layout: list[str], columns: list[list[str]]) -> bool:
    roles = dict(zip(layout, columns, strict=False))
    tags = (cell_pos,) if "source_language" in roles else (cell_pos, named_language)
    if not all(_are_words(roles.get(side, []), tags) for side in ("source", "target")):
        return False
    if "translation" in roles:
        return any(map(_IRI.match, roles["source_entry"])) and not roles.get("empty")
    tagged = False
    for role in layout:
        cells = roles.get(role, [])
        if role.endswith("pos"):
            if cells and not _mostly(lambda cell: cell_pos(cell) is not None, cells):
                return False
            tagged = tagged or bool(cells)
        elif role.endswith("language") and not (len(set(cells)) <= 30 and _mostly(cell_language, cells)):
            return False
    scored = _mostly(lambda cell: cell_number(cell) is not None, roles.get("confidence", []))
    if scored and len(columns) > len(layout) and _mostly(str.isdigit, columns[len(layout)]):
        return False  # Decimal commas in a comma-separated file.
    if roles.get("confidence") and not scored:
        # A fourth column of notes is harmless, but one of parts of speech belongs to another layout.
        return tagged and layout[2] == "pos" and not _mostly(cell_pos, roles["confidence"])
    return tagged or scored or "source_language" in roles or not any(columns[len(layout) :])


def _are_words(cells: list[str], tags: Sequence[Callable[[str], object]]) -> bool:
    """Tell a column of words from one of IRIs, confidences, or the same few tags over and over."""
    if not cells or all(map(_IRI.match, cells)) or all(map(_FRACTION.fullmatch, cells)):
        return False
    distinct = set(cells)
    repetitive = len(cells) > 4 and 3 * len(distinct) <= 2 * len(cells)
    return not (repetitive and any(all(map(is_tag, distinct)) for is_tag in tags))


def _mostly(test: Callable[[str], object], cells: list[str]) -> bool:
    return bool(cells) and 2 * sum(bool(test(cell)) for cell in cells) >= len(cells)
