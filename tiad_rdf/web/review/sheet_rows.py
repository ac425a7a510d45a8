"""Reading a review sheet as people bring it back: which verdict each row gives, on which words and sense."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from starlette.exceptions import HTTPException

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.languages import language_of
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.pos import label_pos
from tiad_rdf.model.verdicts import Pair, Verdict, VerdictKey, mark_of, verdict_key
from tiad_rdf.model.words import Sense, Word
from tiad_rdf.runtime.wording import some
from tiad_rdf.sources.tables.cells import Sheet, read_sheets
from tiad_rdf.web.review.additions import LONGEST_WORD, added_word, in_any_case, listed_words, senses_between
from tiad_rdf.web.review.sheet_layout import COLUMNS, Stamp
from tiad_rdf.web.site import Site
from tiad_rdf.web.verdicts import verdict_in

# An x is missing on purpose: some tick with it, and others cross out.
_SPELLINGS = {
    "accepted": "accepted accept a yes y ok true 1 ✓ ✔",
    "rejected": "rejected reject r no n false 0 ✕ ✗ ✘",
    "preferred": "preferred prefer p ★",
    "added": "added add",
    "": "withdrawn withdraw",
}
_CHOICES = {spelling: choice for choice, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_USUAL = "accepted, rejected, preferred, added and withdrawn"
_NEEDED = ("source", "target", "verdict")
_MOST_NAMED = 5
_CONVERTED = re.compile(r".*\d.*|true|false", re.IGNORECASE)
"""What a spreadsheet makes of a word that it takes for a number, a date or a truth value."""
_CHANGED_STAMP = "its “as exported” cell was changed. Empty it"

_Cells = dict[str, str]
"""A row's cells, by the names of their columns."""


class NoHeaderError(TiadError):
    """The file has no sheet with a review sheet's columns."""


class _RowError(Exception):
    pass


class SheetRow(NamedTuple):
    place: str
    word: Word
    other: Word
    sense: str
    choice: str
    exported: Verdict | None
    reviewer: str
    is_tracked: bool
    """Whether the sheet says what the row's verdict was when it was exported."""
    is_new: bool
    """Whether neither a run nor a verdict holds the row."""
    is_correction: bool = False
    """Whether it comes from a glossed file, where `exported` is the verdict that the file gives."""

    @property
    def key(self) -> VerdictKey:
        return verdict_key(self.word, self.other, self.sense)

    @property
    def is_edited(self) -> bool:
        return self.exported is None or mark_of(self.exported, self.word) != self.choice


def read_rows(site: Site, file: InputFile, warnings: list[str]) -> list[SheetRow]:
    """Return the rows that give a verdict, in the order in which to take them. Any fault refuses them all."""
    reader = _RowReader(site, warnings)
    rows: dict[VerdictKey, SheetRow] = {}
    preferred: dict[tuple[Word, str, str], SheetRow] = {}
    faults = []
    for place, cells in _records(site, file, warnings):
        try:
            for row in reader.read(place, cells):
                earlier = rows.setdefault(row.key, row)
                if earlier.choice != row.choice and {earlier.choice, row.choice} != {"accepted", "added"}:
                    raise _RowError(f"{_in_sentence(earlier.place)} gives the same pair another verdict")
                if row.choice == "preferred" and row.is_edited:
                    rival = preferred.setdefault((row.word, row.sense, row.other.language), row)
                    if rival.other != row.other:
                        rival_place = _in_sentence(rival.place)
                        raise _RowError(f"{rival_place} prefers another translation of {row.word.form}")
        except _RowError as error:
            faults.append(f"{place}: {error}.")
    if faults:
        more = f" {len(faults) - _MOST_NAMED:,} more rows have faults." if len(faults) > _MOST_NAMED else ""
        raise TiadError(f"Nothing was taken from {file.label}. {' '.join(faults[:_MOST_NAMED])}{more}")
    # A new preference must come after the one that it replaces.
    return sorted(rows.values(), key=lambda row: row.is_edited)


def _in_sentence(place: str) -> str:
    return place.replace("Row", "row", 1)


def _records(site: Site, file: InputFile, warnings: list[str]) -> Iterator[tuple[str, _Cells]]:
    """Yield the place and the cells of each row of every sheet that has the header."""
    try:
        sheets = [(sheet, _header(sheet)) for sheet in read_sheets(file)]
    except TiadError:
        raise NoHeaderError(f"{file.label} is no review sheet") from None
    lack = f"has no header with the columns {', '.join(_NEEDED)}"
    if not any(header for _, header in sheets):
        raise NoHeaderError(f"{file.label} {lack}")
    for sheet, header in sheets:
        if header is None:
            warnings.append(f"The sheet {sheet.name} {lack}, so it was not read.")
            continue
        of_sheet = f" of {sheet.name}" if len(sheets) > 1 else ""
        for line, cells in _below_header(site, sheet, header):
            yield f"Row {line}{of_sheet}", cells


class _Heading(NamedTuple):
    name: str
    language: str
    """A run's own workbook names its languages in brackets, as in `source (en)`."""


def _header(sheet: Sheet) -> list[_Heading] | None:
    """Read a sheet as far as its header, and return that."""
    for _, cells in sheet.records:
        header = []
        for cell in cells:
            name, _, language = normal_form(cell).lower().removesuffix(")").partition("(")
            header.append(_Heading(" ".join(re.findall(r"[^\W_]+", name)), language))
        if {heading.name for heading in header}.issuperset(_NEEDED):
            return header
    return None


def _below_header(site: Site, sheet: Sheet, header: list[_Heading]) -> Iterator[tuple[int, _Cells]]:
    """Yield the rows. A blank language is that of the row above, of the header, or of the only runs."""
    names = [heading.name for heading in header]
    for name in COLUMNS:
        if names.count(name) > 1:
            raise TiadError(f"{sheet.label} has two columns named {name}. Rename or remove one.")
    directions = {(run.result.source, run.result.target) for run in site.runs.values()}
    source, target = directions.pop() if len(directions) == 1 else ("", "")
    in_header = {heading.name: heading.language for heading in header}
    languages = {
        "source language": in_header["source"] or source,
        "target language": in_header["target"] or target,
    }
    for line, cells in sheet.records:
        row = dict.fromkeys(names, "") | dict(zip(names, map(normal_form, cells), strict=False))
        is_header_again = all(row[name].lower() == name for name in _NEEDED)
        if any(row[name] for name in _NEEDED) and not is_header_again:
            languages = {name: row.get(name) or above for name, above in languages.items()}
            yield line, row | languages


class _RowReader:
    def __init__(self, site: Site, warnings: list[str]) -> None:
        self._site, self._warnings = site, warnings
        self._verdicts = site.verdicts.now()

    def read(self, place: str, cells: _Cells) -> list[SheetRow]:
        """Return a row's verdict on each word in its target cell, or raise _RowError."""
        cells = _with_verdict_in_place(cells)
        try:
            stamp = Stamp.parse(cells.get("as exported", ""))
        except ValueError:
            raise _RowError(_CHANGED_STAMP) from None
        if cells["verdict"]:
            choice = _choice_in(cells["verdict"])
            if choice is None:
                raise _RowError(f"“{cells['verdict'][:40]}” is no verdict. Write one of {_USUAL}")
            return self._rows(place, cells, stamp, choice)
        try:
            return self._unmarked(place, cells, stamp)
        except _RowError as error:
            self._warnings.append(f"{place} changes nothing: {error}.")
            return []

    def _unmarked(self, place: str, cells: _Cells, stamp: Stamp) -> list[SheetRow]:
        """Take a row with no verdict if its target was typed over. Raise _RowError for any other edit."""
        if not cells["target"]:
            if cells.get("confidence") or stamp.token:
                raise _RowError("its target is empty. To reject a word, leave it there and write rejected")
            return []
        typed = _typed(cells)
        known = typed if stamp.is_of(*typed) else self._known(*typed, stamp)
        if known and (stamp.is_of(*known) or not stamp.check):
            if stamp.token:
                raise _RowError("its verdict is blank. To take a verdict back, write withdrawn")
            return []
        words = f"{cells['source']} → {cells['target']}"
        if not stamp.check or _CONVERTED.fullmatch(cells["target"]):
            raise _RowError(f"to add {words}, write added as its verdict")
        rows = self._rows(place, cells, stamp, "accepted")
        rest = " To reject the word that stood there, give it a row." if cells.get("confidence") else ""
        self._warnings.append(f"{place} was changed but has no verdict, so {words} is accepted.{rest}")
        return rows

    def _rows(self, place: str, cells: _Cells, stamp: Stamp, choice: str) -> list[SheetRow]:
        word, target = _typed(cells)
        is_one_word = stamp.is_of(word, target) or self._known(word, target, stamp)
        others = [target] if is_one_word else listed_words(self._site, target)
        rows = []
        for other in others:
            rows.append(self._row(place, cells, stamp, (word, other), choice))
            if choice == "preferred":
                choice = "accepted"  # Of a list, only the first word is preferred.
        return rows

    def _row(self, place: str, cells: _Cells, stamp: Stamp, typed: Pair, choice: str) -> SheetRow:
        word, other = self._meant(place, *typed, stamp)
        # A row that was copied for other words does not bring its verdict's history along.
        is_as_exported = stamp.is_of(word, other) or not stamp.check
        sense = self._sense(word, other, cells, stamp)
        try:
            token = stamp.token if is_as_exported and sense == stamp.sense else ""
            exported = verdict_in(token, word, other, sense)
        except (ValueError, RecursionError):
            raise _RowError(_CHANGED_STAMP) from None
        is_new = not self._is_held(word, other, sense)
        is_from_elsewhere = exported is not None and mark_of(exported, word) == choice
        if is_new and choice and not is_from_elsewhere:
            if choice == "rejected":
                words = f"{word.form} → {other.form}{' in this sense' if sense else ''}"
                raise _RowError(f"no saved run holds {words}, so it cannot be rejected. Check its spelling")
            other, exported = self._added(word, other), None
            sense = sense or self._sense_for_addition(place, word, other, cells)
        reviewer = cells.get("reviewer", "")[:LONGEST_WORD]
        return SheetRow(place, word, other, sense, choice, exported, reviewer, "as exported" in cells, is_new)

    def _meant(self, place: str, word: Word, other: Word, stamp: Stamp) -> Pair:
        """Return the words that two cells stand for, and say so if they differ from what was typed."""
        if stamp.is_of(word, other):
            return word, other
        meant = self._known(word, other, stamp)
        if meant is None:
            meant = self._headword(word, is_copy=bool(stamp.check)), other
        if stamp.check and not self._is_held(*meant):
            meant = self._in_a_copied_row(*meant)
        source, target = meant
        if (source.form, target.form) != (word.form, other.form):
            words = f"{source.form} → {target.form}"
            self._warnings.append(f"{place} is read as {words}, in the dictionaries' letter case.")
        elif word.pos not in ("", source.pos) and source.pos:
            self._warnings.append(
                f"{place} is read as the {source.pos} {source.form}, for it is no {word.pos}."
            )
        return meant

    def _in_a_copied_row(self, word: Word, other: Word) -> Pair:
        """Give the target the source's part of speech, unless the dictionaries bear out its cell."""
        alike = other._replace(pos=word.pos)
        known = self._site.homographs(other)
        if other in known and alike not in known:
            return word, other
        return self._known(word, alike, Stamp()) or (word, alike)

    def _headword(self, word: Word, *, is_copy: bool) -> Word:
        """Return the known word that a source cell stands for. A copy's part of speech may be wrong."""
        known = self._site.homographs(word) or in_any_case(self._site, word)
        fitting = [one for one in known if one.pos == word.pos] or [one for one in known if not one.pos]
        if not fitting and (is_copy or not word.pos):
            fitting = known
        if len(fitting) > 1:
            kinds = " or ".join(sorted({one.pos or "untagged" for one in fitting}))
            raise _RowError(f"{word.form} may be {kinds}. Write which as its pos")
        return fitting[0] if fitting else word

    def _known(self, word: Word, other: Word, stamp: Stamp) -> Pair | None:
        """Return the inferred or judged pair that two words with loose grammar and case stand for."""
        if self._is_held(word, other):
            return word, other
        fitting = [
            (one, two)
            for one in self._spelt_like(word)
            for two in self._spelt_like(other)
            if self._is_held(one, two)
        ]
        fitting = [words for words in fitting if stamp.is_of(*words)] or fitting
        if len(fitting) > 1:
            raise _RowError(
                f"{word.form} → {other.form} may be more than one part of speech. Fill in its pos"
            )
        return fitting[0] if fitting else None

    def _spelt_like(self, typed: Word) -> list[Word]:
        known = self._site.homographs(typed) or in_any_case(self._site, typed)
        return [word for word in known if not typed.pos or word.pos in ("", typed.pos)]

    def _is_held(self, word: Word, other: Word, sense: str = "") -> bool:
        """Tell whether a verdict or a run has two words, in one sense or else in any."""
        return bool(self._verdicts.on(word, other, sense)) or self._site.is_inferred(word, other, sense)

    def _added(self, word: Word, other: Word) -> Word:
        try:
            return added_word(self._site, word, other._replace(pos=other.pos or word.pos), self._warnings)
        except HTTPException as error:
            raise _RowError(error.detail.rstrip(".")) from None

    def _sense(self, word: Word, other: Word, cells: _Cells, stamp: Stamp) -> str:
        """Return the key of the sense that a row's gloss names, or that it was exported with, or else ""."""
        senses, gloss = senses_between(self._site, word, other), cells.get("gloss", "")
        named = [sense.key for sense in _named(senses, gloss)]
        is_exported_word = any(sense.key == stamp.sense for sense in senses)
        if stamp.sense in named or (not named and stamp.is_of(word, other)):
            return stamp.sense
        if not gloss or not senses:
            return stamp.sense if is_exported_word else ""
        if len(named) == 1:
            return named[0]
        if len(senses) == 1:
            return senses[0].key
        raise _RowError(f"“{gloss[:40]}” does not name one sense. {_choice_of_senses(senses)}")

    def _sense_for_addition(self, place: str, word: Word, other: Word, cells: _Cells) -> str:
        senses = senses_between(self._site, word, other)
        if len(senses) <= 1:
            return senses[0].key if senses else ""
        if "gloss" in cells:
            raise _RowError(f"it does not say which sense {other.form} is for. {_choice_of_senses(senses)}")
        first = f"the first sense, “{senses[0].gloss}”"
        self._warnings.append(f"{place} adds {other.form} to {first}, since the sheet has no column gloss.")
        return ""


def _choice_in(cell: str) -> str | None:
    return _CHOICES.get(cell.lower().rstrip(".\ufe0f"))


def _with_verdict_in_place(cells: _Cells) -> _Cells:
    """Read a short row, such as `bank,berge,added`, whose verdict stands in the column `pos`."""
    in_pos = cells.get("pos", "")
    if not cells["verdict"] and _choice_in(in_pos) is not None and label_pos(in_pos) is None:
        return cells | {"pos": "", "verdict": in_pos}
    return cells


def _typed(cells: _Cells) -> Pair:
    def word(side: str, pos_column: str) -> Word:
        label, named = cells.get(pos_column, ""), cells[f"{side} language"]
        pos, language = label_pos(label[:100]), language_of(named[:100])
        if not cells[side]:
            raise _RowError(f"its {side} is empty")
        if pos is None:
            raise _RowError(f"“{label[:40]}”, in the column {pos_column}, is not a part of speech")
        if not language:
            raise _RowError(f"give a code such as en in a column named “{side} language”")
        return Word(cells[side], pos, language)

    source, target = word("source", "pos"), word("target", "target pos")
    if source.language == target.language:
        raise _RowError("its two words are in one language")
    return source, target


def _named(senses: list[Sense], cell: str) -> list[Sense]:
    """Return the senses whose gloss is in a cell, or else those with this number or this term."""
    text = cell.casefold()
    if not text:
        return []
    return (
        [sense for sense in senses if normal_form(sense.gloss).casefold() == text]
        or [sense for sense in senses if str(sense.number) == text]
        or [sense for sense in senses if text in _terms(sense)]
    )


def _terms(sense: Sense) -> set[str]:
    return {term.form.casefold() for gloss in sense.glosses for term in gloss.terms}


def _choice_of_senses(senses: list[Sense]) -> str:
    listed = some([f"{sense.number} “{sense.gloss[:40]}”" for sense in senses])
    headword = senses[0].headword.form
    return f"In the column gloss, write the gloss or the number of a sense of {headword}: {listed}"
