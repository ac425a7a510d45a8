"""The columns that `gloss` adds to a table: their headings, and what a row's cells in them say."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from tiad_rdf.model.glosses import is_placeholder
from tiad_rdf.model.normal import normal_form, plain_letters
from tiad_rdf.model.words import Marked
from tiad_rdf.sources.tables.contents import cell_number
from tiad_rdf.sources.tables.records import NotText, cell_at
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

HEADING = re.compile(
    rf"(?P<name>.{{1,80}}?)(?: (?P<sense>[0-9]{{1,2}}))? ?\((?P<role>{'|'.join(ROLES)})\)", re.I
)
_NAME = r"(?P<name>[a-z]{2,3}(?:[-_][A-Za-z0-9]{2,8})*)(?: (?P<sense>[0-9]{1,2}))?"
SIGNS = {
    RECORD: re.compile(rf"suggested {_NAME}:(?P<rest>| .+\]| .+\] // .+)"),
    STATUS: re.compile(rf"{_NAME}: unchecked"),
    # Tables of an earlier version have two columns, of which this is the second: `inferred fr: 0.93; 0.41`.
    CONFIDENCE: re.compile(rf"inferred {_NAME}: (?P<rest>confidence|[0-9.; ]+)"),
}
"""The cells that name their own column."""
_SUGGESTION = re.compile(r"(?P<word>.+?) \[(?P<remark>[^\[\]]*)\](?:; |$)")
_BEFORE_CREDIT = " // "
_LANGUAGES = re.compile(r"Columns: (?P<first>[\w-]{2,20}), (?P<second>[\w-]{2,20})\.")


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
        sign = SIGNS[RECORD].fullmatch(cell)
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
        written = written_words(cells, self.positions[WORDS], suggested)
        if not suggested and not written:
            return None
        is_checked = is_tick(self.cell(STATUS, cells))
        # Only a word that we can show we did not write is a person's. No guess has a confidence of 1.
        confidence = self.cell(CONFIDENCE, cells)
        has_lost_record = not self.has_record or (bool(confidence) and cell_number(confidence) != 1)
        if (not suggested and has_lost_record) or written in self.displaced:
            suggested = written
        return Marked(slot, self.subject.language, suggested, written, is_checked)


def credit_with_languages(credit: str, first: str, second: str) -> str:
    """Note the languages of a table with no header, since its glossed copy may have any name."""
    return f"Columns: {first}, {second}. {credit}".rstrip()


def recorded_languages(added: Iterable[AddedColumns], rows: Collection[list[str]]) -> tuple[str, str] | None:
    """Return the languages that `credit_with_languages` noted."""
    for columns in added:
        for cells in rows:
            noted = _LANGUAGES.match(columns.suggested(cells).credit)
            if noted:
                return noted["first"], noted["second"]
    return None


def positions_of_all(added: Iterable[AddedColumns]) -> set[int]:
    return {at for columns in added for at in columns.positions.values()}


def heading_of(role: str, name: str) -> str:
    """Return a column's heading. The name is such as `French` or, for a second sense, `French 2`."""
    return f"{name} ({role})"


def is_tick(cell: str) -> bool:
    word = cell.rpartition(": ")[2] if cell.endswith(": checked") else cell
    return len(word) < 20 and plain_letters(word).lower().rstrip(".!\ufe0f") in _TICKS


def _split(cell: str) -> tuple[str, ...]:
    words = (normal_form(part) for part in re.split("[;\n]", cell))
    return tuple(dict.fromkeys(filter(None, words)))


def written_words(cells: list[str], position: int, suggested: tuple[str, ...]) -> tuple[str, ...]:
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
