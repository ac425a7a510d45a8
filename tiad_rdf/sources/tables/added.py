"""The columns that `gloss` adds to a table: how they are written, and how they are found again.

Their owner may move, rename or delete any of them, so each is found by its heading or by what its cells say.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.model.glosses import is_placeholder
from tiad_rdf.model.languages import language_of
from tiad_rdf.model.normal import normal_form, plain_letters
from tiad_rdf.model.words import Marked
from tiad_rdf.sources.tables.contents import cell_number, column_kinds
from tiad_rdf.sources.tables.headings import heading
from tiad_rdf.sources.tables.records import SAMPLE_ROWS, NotText, cell_at
from tiad_rdf.sources.tables.text import without_guard

WORDS = "inferred"
CONFIDENCE = "confidence"
STATUS = "checked"
RECORD = "suggested"
ROLES = (WORDS, CONFIDENCE, STATUS, RECORD)
"""The columns in the order in which they are added, each by the word that ends its heading."""

CHECKED = "checked"
"""A row's status, and a word's remark in the record, once a person has accepted it."""
UNCHECKED = "unchecked"

_TICKS = frozenset(
    "checked x ✓ ✔ ☑ ✅ + 1 ok okay done y yes true oui vrai si sim verdadero verdadeiro vero "  # noqa: SIM905
    "ja wahr da ya да".split()
)
"""What marks a row as checked, in lower case and without accents."""

_HEADING = re.compile(
    rf"(?P<name>.{{1,80}}?)(?: (?P<sense>[0-9]{{1,2}}))? ?\((?P<role>{'|'.join(ROLES)})\)", re.I
)
_OLD_HEADING = re.compile(r"inferred \S+: confidence")
_NAME = r"(?P<name>[a-z]{2,3}(?:[-_][A-Za-z0-9]{2,8})*)(?: (?P<sense>[0-9]{1,2}))?"
_SIGNS = {
    RECORD: re.compile(rf"suggested {_NAME}:(?P<rest>| .+\]| .+\] // .+)"),
    STATUS: re.compile(rf"{_NAME}: unchecked"),
    # Tables of an earlier version have two columns, of which this is the second: `inferred fr: 0.93; 0.41`.
    CONFIDENCE: re.compile(rf"inferred {_NAME}: (?P<rest>confidence|[0-9.; ]+)"),
}
"""The cells that name their own column."""
_SUGGESTION = re.compile(r"(?P<word>.+?) \[(?P<remark>[^\[\]]*)\](?:; |$)")
_BEFORE_CREDIT = " // "
_HEADING_ROWS = 30
_MAX_SETS = 64


class Subject(NamedTuple):
    """What one set of added columns translates into, and which of a row's senses it is for."""

    language: str
    sense: int = 1


class Suggestion(NamedTuple):
    """One word of a record."""

    word: str
    remark: str
    """Its confidence and where it came from, such as `0.93`, or `checked`."""

    @property
    def confidence(self) -> float | None:
        return cell_number(self.remark.partition(",")[0])


class Suggested(NamedTuple):
    """A cell of the record: `suggested fr: banc [0.93]; banque [0.41]`."""

    suggestions: tuple[Suggestion, ...] = ()
    credit: str = ""

    @classmethod
    def parse(cls, cell: str) -> "Suggested":
        sign = _SIGNS[RECORD].fullmatch(cell)
        if sign is None:
            return cls()
        listed, _, credit = sign["rest"].partition(_BEFORE_CREDIT)
        suggestions = []
        start = 0
        listed = listed.strip()
        while start < len(listed):
            found = _SUGGESTION.match(listed, start)
            if found is None:
                break
            suggestions.append(Suggestion(found["word"], found["remark"]))
            start = found.end()
        return cls(tuple(suggestions), credit)

    def cell(self, name: str) -> str:
        listed = "; ".join(f"{word} [{remark}]" for word, remark in self.suggestions)
        credit = _BEFORE_CREDIT + self.credit if self.credit else ""
        return f"suggested {name}: {listed}".rstrip() + credit

    @property
    def words(self) -> tuple[str, ...]:
        return _split("; ".join(suggestion.word for suggestion in self.suggestions))


@dataclass
class AddedColumns:
    """What is left of one set of added columns."""

    subject: Subject
    positions: dict[str, int] = field(default_factory=dict)
    """By role."""
    has_record: bool = False
    """Whether any row still says what we suggested."""
    is_emptied: bool = False
    """Whether the column of words was cleared whole, which is no judgement on each word."""
    displaced: set[tuple[str, ...]] = field(default_factory=set)
    """Our guesses that now stand in other rows than their records, as when a column was sorted alone."""

    def cell(self, role: str, cells: list[str]) -> str:
        return cell_at(cells, self.positions.get(role))

    def suggested(self, cells: list[str]) -> Suggested:
        return Suggested.parse(self.cell(RECORD, cells))

    def old_confidence(self, cells: list[str]) -> str:
        """Return the first confidence in a cell such as `inferred fr: 0.93; 0.41`, or ""."""
        first = re.match(r"inferred \S+: ([01]\.[0-9]+)", self.cell(CONFIDENCE, cells))
        return first[1] if first else ""

    def marked(self, cells: list[str], slot: str) -> Marked | None:
        """Return what a row says of its sense. Of checked words beside guesses, only the former count."""
        found = self.found(cells, slot)
        suggestions = self.suggested(cells).suggestions
        checked = tuple(word for word, remark in suggestions if remark.endswith(f", {CHECKED}"))
        if found and found.is_guess and checked and set(checked) <= set(found.written):
            return found._replace(suggested=(), written=checked, checked=True)
        return found

    def found(self, cells: list[str], slot: str = "") -> Marked | None:
        """Return the words that we wrote in a row and those that stand there, or None for neither."""
        if WORDS not in self.positions or self.is_emptied:
            return None
        suggested = self.suggested(cells).words
        written = _written(cells, self.positions[WORDS], suggested)
        if not suggested and not written:
            return None
        is_checked = is_tick(self.cell(STATUS, cells))
        # Only a word that we can show we did not write is a person's. No guess has a confidence of 1.
        confidence = self.cell(CONFIDENCE, cells)
        has_lost_record = not self.has_record or (bool(confidence) and cell_number(confidence) != 1)
        if (not suggested and has_lost_record) or written in self.displaced:
            suggested = written
        return Marked(slot, self.subject.language, suggested, written, is_checked)


def positions_of_all(added: Iterable[AddedColumns]) -> set[int]:
    return {at for columns in added for at in columns.positions.values()}


def heading_of(role: str, name: str) -> str:
    """Return a column's heading. The name is such as `French` or, for a second sense, `French 2`."""
    return f"{name} ({role})"


def has_added_columns(rows: Sequence[list[str]]) -> bool:
    """Tell from a table's first rows whether `gloss` may have written into it."""
    return bool(_by_heading(rows) or _by_sign(rows))


def find_added_columns(label: str, rows: Sequence[list[str]]) -> list[AddedColumns]:
    """Return each set of added columns, given all the rows of a table that are not blank."""
    by_heading = _by_heading(rows)
    by_sign = _by_sign(rows)
    if len(by_heading | by_sign) > _MAX_SETS:
        raise TiadError(f"{label} has over {_MAX_SETS} sets of inferred columns, the limit. Remove some.")
    found = []
    for subject in by_heading | by_sign:
        positions = by_heading.get(subject, {}) | by_sign.get(subject, {})
        # An author may head a column of words `French (checked)` or `French (suggested)`.
        has_statuses = any(cell_at(cells, positions.get(STATUS)) in (CHECKED, UNCHECKED) for cells in rows)
        if subject in by_sign or WORDS in positions or CONFIDENCE in positions or has_statuses:
            found.append(AddedColumns(subject, positions))
    for added in found:
        recorded = sum(bool(added.suggested(cells).suggestions) for cells in rows)
        added.has_record = recorded > 0
        for find_unnamed in (_find_confidences, _find_status, _find_words):
            find_unnamed(added, rows, positions_of_all(found))
        added.is_emptied = recorded > 1 and not any(_has_words(added, cells) for cells in rows)
        added.displaced = _displaced(added, rows)
    return found


def _displaced(added: AddedColumns, rows: Sequence[list[str]]) -> set[tuple[str, ...]]:
    """Return the guesses that changed places, if nearly all that looks like a correction is such."""
    changed = [found for found in map(added.found, rows) if found and found.written != found.suggested]
    left_their_rows = {found.suggested for found in changed}
    arrived = [found.written for found in changed if found.written in left_their_rows]
    return set(arrived) if len(arrived) >= max(3, 0.8 * len(changed)) else set()


def _has_words(added: AddedColumns, cells: list[str]) -> bool:
    cell = added.cell(WORDS, cells)
    return bool(cell) and not _HEADING.fullmatch(cell)


def _subject(sign: re.Match[str]) -> Subject | None:
    language = language_of(sign["name"])
    return Subject(language, int(sign["sense"] or 1)) if language else None


def _by_heading(rows: Sequence[list[str]]) -> dict[Subject, dict[str, int]]:
    found: dict[Subject, dict[str, int]] = {}
    for cells in rows[:_HEADING_ROWS]:
        for at, cell in enumerate(cells):
            heading = _HEADING.fullmatch(cell.strip()) if ")" in cell else None
            subject = _subject(heading) if heading else None
            if heading and subject:
                found.setdefault(subject, {})[heading["role"].lower()] = at
        if found:
            break
    return found


def _by_sign(rows: Iterable[list[str]]) -> dict[Subject, dict[str, int]]:
    found: dict[Subject, dict[str, int]] = {}
    for cells in rows:
        for at, cell in enumerate(cells):
            if ":" not in cell:
                continue
            for role, pattern in _SIGNS.items():
                sign = pattern.fullmatch(cell.strip())
                subject = _subject(sign) if sign else None
                if subject:
                    found.setdefault(subject, {})[role] = at
    return found


def _find_confidences(added: AddedColumns, rows: Sequence[list[str]], taken: set[int]) -> None:
    """Look for the column whose numbers are those of the record."""
    if CONFIDENCE in added.positions:
        return
    agreeing = Counter[int]()
    recorded = 0
    for cells in rows:
        suggestions = added.suggested(cells).suggestions
        confidences = {suggestion.confidence for suggestion in suggestions} - {None}
        if confidences:
            recorded += 1
            agreeing.update(at for at, cell in enumerate(cells) if cell_number(cell) in confidences)
    for at, count in agreeing.most_common():
        if at not in taken and 4 * count >= recorded:
            added.positions[CONFIDENCE] = at
            return


def _find_status(added: AddedColumns, rows: Sequence[list[str]], taken: set[int]) -> None:
    """Look beside the record for a column in which every row has been ticked."""
    if STATUS in added.positions or RECORD not in added.positions:
        return
    at = added.positions[RECORD] - 1
    filled = [cell_at(cells, at) for cells in rows if cell_at(cells, at)]
    if at >= 0 and at not in taken and filled and all(map(is_tick, filled)):
        added.positions[STATUS] = at


def _find_words(added: AddedColumns, rows: Sequence[list[str]], taken: set[int]) -> None:
    """Look for the column whose words are ours. The author keeps two columns of words in any case."""
    if WORDS in added.positions:
        return
    fits = _fits_to_record(added, rows) if added.has_record else _fits_to_signs(added, rows)
    kinds = column_kinds([[cell.strip() for cell in cells] for cells in rows[:SAMPLE_ROWS]])
    of_words = {at for at, kind in enumerate(kinds) if kind in ("text", "markup", "key")} - taken
    candidates = [
        at
        for at in fits
        if at not in taken and len(of_words - {at}) >= 2 and _may_head(added, _heading_above(at, rows))
    ]
    first_added = min(added.positions.values())

    def likelihood(at: int) -> tuple[int, bool, int]:
        """Of equal fits, the likeliest is where we put it: just before our other columns."""
        return fits[at], at < first_added, -abs(first_added - at)

    if candidates:
        added.positions[WORDS] = max(candidates, key=likelihood)


def _heading_above(position: int, rows: Sequence[list[str]]) -> str:
    """Return a column's cell in the row that holds one of our headings, or "" if there is no such row."""
    for cells in rows[:_HEADING_ROWS]:
        if any(_HEADING.fullmatch(cell) or _OLD_HEADING.fullmatch(cell) for cell in cells):
            return cell_at(cells, position)
    return ""


def _may_head(added: AddedColumns, cell: str) -> bool:
    """Tell whether a heading could be the one that the owner has given to our words."""
    language = heading(cell, ()).language
    if not cell or language == added.subject.language:
        return True
    return added.has_record and not language


def _fits_to_record(added: AddedColumns, rows: Sequence[list[str]]) -> dict[int, int]:
    """Count for each column the rows that hold suggested words alone, if those are a third or more."""
    fits = Counter[int]()
    recorded = 0
    for cells in rows:
        suggested = added.suggested(cells).words
        if suggested:
            recorded += 1
            for at in range(len(cells)):
                written = _written(cells, at, suggested)
                if written and set(written) <= set(suggested):
                    fits[at] += 1
    return {at: count for at, count in fits.items() if 3 * count >= recorded}


def _fits_to_signs(added: AddedColumns, rows: Sequence[list[str]]) -> dict[int, int]:
    """Score the columns of text by being filled in just the rows that got words, and with as many."""
    fits = Counter[int]()
    signed = 0
    for cells in rows:
        filled = [at for at, cell in enumerate(cells) if cell.strip() and cell_number(cell) is None]
        confidences = _SIGNS[CONFIDENCE].fullmatch(added.cell(CONFIDENCE, cells))
        if confidences:
            signed += 1
            fits.update(filled)
            fits.update(at for at in filled if cells[at].count(";") == confidences["rest"].count(";"))
        elif added.cell(STATUS, cells):
            signed += 1
            fits.update(filled)
        else:
            fits.subtract(filled)
    return {at: count for at, count in fits.items() if 3 * count >= signed and count > 0}


def is_tick(cell: str) -> bool:
    word = cell.rpartition(": ")[2] if cell.endswith(": checked") else cell
    return len(word) < 20 and plain_letters(word).lower().rstrip(".!\ufe0f") in _TICKS


def _split(cell: str) -> tuple[str, ...]:
    words = (normal_form(part) for part in re.split("[;\n]", cell))
    return tuple(dict.fromkeys(filter(None, words)))


def _written(cells: list[str], position: int, suggested: tuple[str, ...]) -> tuple[str, ...]:
    """Return the words of a cell. What a spreadsheet has made of our word is still our word."""
    cell = cells[position] if position < len(cells) else ""
    if len(suggested) == 1 and _is_converted(cell, suggested[0]):
        return suggested
    words = []
    for part in _split(without_guard(cell.strip())):
        if part in suggested:
            words.append(part)
        else:
            typed = (normal_form(word) for word in re.split(r",(?![^()]{0,200}\))", part))
            words += [word for word in typed if word and not is_placeholder(word)]
    return tuple(dict.fromkeys(words))


def _is_converted(cell: str, word: str) -> bool:
    """Tell whether a cell is the date, boolean or number that a spreadsheet makes of a word."""
    if isinstance(cell, NotText) or cell == word.upper():
        return True
    has_digit = any(map(str.isdigit, word))
    is_number_or_date = bool(re.fullmatch(r"[0-9][-0-9.,/:E+ ]*", cell))
    return has_digit and is_number_or_date
