"""From the lines of a Toolbox lexicon to its fields, and from its fields to its senses."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from tiad_rdf.model.glosses import is_placeholder
from tiad_rdf.sources.marks import Mark, marks_in

GLOSS, DEFINITION, REVERSAL = "g", "d", "r"
"""The kinds of meaning, by the letter that starts their markers."""
MARK_MARKER = "so"
"""Our marks stand under this marker, which FieldWorks imports as a sense's source."""

_FIELD = re.compile(r"\ufeff?\\(\S*)(.*)", re.DOTALL)
# Beside MDF's markers, there are FieldWorks' `g_Eng` and `d_Eng`, and such as `gf` for French.
_MEANING_MARKER = re.compile(r"[gdr][enr]|[gd]_[A-Za-z][\w-]+|g[fisp]")
# MDF sets a word in another font as `fv:word` or `|fv{some words}`.
_FONT_CODE = re.compile(r"\b(?:f[bienrsv]|u[bci]|sc):(?=\S)|\|[a-z]{2}\{([^{}]*)\}")
_JOINING_UNDERSCORE = re.compile(r"(?<=[^\s_])_(?=[^\s_])")


class Field(NamedTuple):
    """A marker, without its backslash, and all the text up to the next one."""

    marker: str
    text: str
    lines: range
    """The places of its lines in the file, from 0, without the blank ones that follow it."""


class Role(NamedTuple):
    """What a marker such as `gn` says of its field."""

    kind: str
    column: str
    """Stands for the field's language: `e`, `n` or `r` (English, national, regional), or such as `_fr`."""


@dataclass
class ToolboxSense:
    """The fields that belong to one sense of an entry or subentry."""

    headword: str
    slot: str
    pos: str = ""
    is_numbered: bool = False
    fields: list[Field] = field(default_factory=list)
    opening_marker: str = ""
    """The marker of its first gloss or definition that says something."""

    def meanings(self) -> Iterator[tuple[Role, Field]]:
        """Yield its glosses, definitions and reversals that are not empty."""
        for candidate in self.fields:
            role = role_of(candidate.marker)
            if role and candidate.text:
                yield role, candidate

    def marks(self) -> dict[str, Mark]:
        return marks_in(note.text for note in self.fields if note.marker == MARK_MARKER)

    def written_under(self, marker: str) -> list[Field]:
        """Return the fields that have a marker, without those that are empty or mere placeholders."""
        return [each for each in self.fields if each.marker == marker and not is_placeholder(each.text)]


@lru_cache(maxsize=1024)
def role_of(marker: str) -> Role | None:
    """Return the role of a marker for glosses, definitions or reversals."""
    return Role(kind=marker[0], column=marker[1:]) if _MEANING_MARKER.fullmatch(marker) else None


def plain_text(text: str) -> str:
    """Return a field's text without font codes, and with blanks where underscores join its words."""
    return _JOINING_UNDERSCORE.sub(" ", _FONT_CODE.sub(r"\1", text))


def senses_in(lines: Iterable[str]) -> Iterator[ToolboxSense]:
    """Yield every sense that has a field of meaning, or is all that its record holds."""
    for number, record in enumerate(records_in(lines), 1):
        senses = _Entry(record, number).senses
        with_meaning = [sense for sense in senses if any(sense.meanings()) or sense.marks()]
        yield from with_meaning or senses[:1]


def _fields(lines: Iterable[str]) -> Iterator[Field]:
    marker = None
    pieces: list[str] = []
    first = last = 0
    for place, line in enumerate(lines):
        started = _FIELD.match(line)
        if started:
            if marker is not None:
                yield Field(marker, " ".join(pieces), range(first, last + 1))
            marker, text = started.group(1, 2)
            pieces = text.split()
            first = last = place
        elif line.strip():
            pieces += line.split()
            last = place
    if marker is not None:
        yield Field(marker, " ".join(pieces), range(first, last + 1))


def records_in(lines: Iterable[str]) -> Iterator[list[Field]]:
    """Yield the fields from each `\\lx` to the next. What comes before the first is a header."""
    record: list[Field] = []
    for each in _fields(lines):
        if each.marker == "lx":
            if record:
                yield record
            record = [each]
        elif record:
            record.append(each)
    if record:
        yield record


@dataclass
class _Headword:
    """An entry or a subentry, as far as it has been read."""

    form: str
    pos: str = ""
    last_number: int = 0
    """The number of its latest numbered sense."""
    has_meaning: bool = False
    pos_follows_gloss: bool = False


class _Entry:
    """Divides a record into senses.

    MDF has two hierarchies. The usual one is entry, subentry, part of speech, sense. In the other, a numbered
    sense of the entry may hold subentries, so a number that continues the entry's goes back to its headword.
    """

    def __init__(self, record: list[Field], number: int) -> None:
        self._number = number
        self._main = self._headword = _Headword(_citation_form(record))
        self.senses: list[ToolboxSense] = []
        self._start_sense()
        for each in record:
            self._take(each)

    def _take(self, new: Field) -> None:
        if new.marker == "se" and new.text:
            self._headword = _Headword(new.text)
            self._start_sense()
        elif new.marker == "sn":
            self._take_number(new.text)
        elif _is_pos(new) and not self._repeats_pos(new):
            self._take_pos(new.text)
        elif role_of(new.marker) and not is_placeholder(new.text):
            self._take_meaning(new.marker)
        self.senses[-1].fields.append(new)

    def _repeats_pos(self, new: Field) -> bool:
        """Tell whether a part of speech is the last one again, in another language."""
        previous = self.senses[-1].fields[-1]
        return _is_pos(previous) and previous.marker != new.marker

    def _take_number(self, text: str) -> None:
        digits = re.match(r"[0-9]{1,6}", text)
        number = int(digits[0]) if digits else None
        if self._returns_to_entry(number):
            self._headword = self._main
        self._start_sense()
        self.senses[-1].is_numbered = True
        self._headword.last_number = self._headword.last_number + 1 if number is None else number

    def _returns_to_entry(self, number: int | None) -> bool:
        subentry = self._headword
        if not (self._main.last_number and subentry.has_meaning):
            return False
        if number is None:
            return not subentry.last_number
        continues_subentry = subentry.last_number and number == subentry.last_number + 1
        return number == self._main.last_number + 1 and not continues_subentry

    def _take_pos(self, label: str) -> None:
        headword = self._headword
        sense = self.senses[-1]
        if sense.opening_marker and not headword.pos_follows_gloss:
            if sense.pos or any(map(_is_pos, sense.fields)):
                self._start_sense()
            else:
                headword.pos_follows_gloss = True
        headword.pos = self.senses[-1].pos = label

    def _take_meaning(self, marker: str) -> None:
        sense = self.senses[-1]
        # Glosses in a row are synonyms. One that comes again after other fields starts a sense.
        comes_again = marker == sense.opening_marker and sense.fields[-1].marker != marker
        if comes_again and not sense.is_numbered:
            self._start_sense()
        self.senses[-1].opening_marker = self.senses[-1].opening_marker or marker
        self._headword.has_meaning = True

    def _start_sense(self) -> None:
        slot = f"{self._number}.{len(self.senses) + 1}"
        self.senses.append(ToolboxSense(self._headword.form, slot, self._headword.pos))


def _is_pos(candidate: Field) -> bool:
    return candidate.marker == "ps" or candidate.marker.startswith("ps_")


def _citation_form(record: list[Field]) -> str:
    """Return the `\\lc` of a record's main entry, or else its `\\lx`."""
    for each in record:
        if each.marker == "se" and each.text:
            break
        if each.marker == "lc" and not is_placeholder(each.text):
            return each.text
    return record[0].text
