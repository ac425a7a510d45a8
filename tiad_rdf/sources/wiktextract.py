"""Wiktionary's translation tables and English glosses, in the JSON Lines of Wiktextract and kaikki.org."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.languages import is_english_name
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.pos import label_pos
from tiad_rdf.model.words import Entry, Link
from tiad_rdf.sources.jsonl import Record, from_records
from tiad_rdf.sources.links import NOT_ASKED, LinkMaker, language_and_tag, reader

_LICENSE = "https://creativecommons.org/licenses/by-sa/4.0/"
_CREDIT = "Wiktionary's contributors, extracted with Wiktextract"
_GENDERS = {name: name for name in ("masculine", "feminine", "neuter")} | dict.fromkeys(
    ("common", "common-gender"), "commonGender"
)
# Wiktionary's own codes, such as roa-opt, read as BCP 47 would name another language.
_WIKTIONARY_CODE = re.compile(r"[a-z]{2,3}-[a-z]{3}\b")
_UNKNOWN = "mis"


@reader
def read_wiktextract(files: Sequence[InputFile], maker: LinkMaker) -> Iterator[Link]:
    """Yield each entry's translations, and keep each table of them as a concept.

    Given two languages, keep their pairs, and any entry in a third that translates into both: it is a pivot.
    """
    (file,) = files
    maker.findings.license, maker.findings.credit = _LICENSE, _CREDIT
    maker.wanted = frozenset()
    # A table states the headword's translations, and not that those translate each other directly.
    maker.findings.concepts_imply_links = False
    return from_records(file, "Wiktextract's entries", _Entries(maker).links)


class _Row(NamedTuple):
    """One translation in a table."""

    record: Record
    sense: str
    """The table's heading, or else the number of its sense. It is "" if the entry gives neither."""

    @property
    def language(self) -> str:
        return language_and_tag(_code(self.record))[0]


class _Entries:
    def __init__(self, maker: LinkMaker) -> None:
        self._maker = maker
        self._count = 0
        """The entries read so far. It tells apart the numbered senses of homographs."""

    def links(self, entry: Record) -> Iterator[Link]:
        self._count += 1
        rows = self._wanted(list(_rows(entry)), entry)
        # Beside the parts of speech there are kinds of entry, such as `phrase` and `proverb`.
        pos = label_pos(entry.get("pos") or "") or ""
        senses = entry.get("senses") or [{}]
        gender = _gender(entry) or _gender(senses[0])
        headword = self._maker.entry(entry.get("word", ""), _code(entry), pos, gender)
        if self._has_english_glosses(entry):
            yield from self._glosses(headword, pos, senses)
        elif not rows:
            self._maker.skipped["entries with no translations"] += 1
        yield from self._translations(headword, pos, rows)

    def _wanted(self, rows: list[_Row], entry: Record) -> list[_Row]:
        """Return the rows in the user's languages, provided that the entry has all of those."""
        if not self._maker.languages:
            return rows
        wanted = set(self._maker.languages) - {language_and_tag(_code(entry))[0]}
        kept = [row for row in rows if row.language in wanted]
        if {row.language for row in kept} != wanted:
            kept = []
        if len(kept) < len(rows):
            self._maker.skipped[NOT_ASKED] += len(rows) - len(kept)
        return kept

    def _has_english_glosses(self, entry: Record) -> bool:
        """Tell a wanted entry of the English edition, which has English names and no `pos_title`."""
        language = language_and_tag(_code(entry))[0]
        is_wanted = language not in ("", "en") and set(self._maker.languages) <= {language, "en"}
        return is_wanted and "pos_title" not in entry and is_english_name(str(entry.get("lang", "")))

    def _glosses(self, headword: Entry | None, pos: str, senses: list[Record]) -> Iterator[Link]:
        maker = self._maker
        for position, sense in enumerate(senses, 1):
            if sense.get("form_of") or "form-of" in (sense.get("tags") or ()):
                maker.skipped["inflected forms"] += 1
            elif sense.get("glosses"):
                # A subsense repeats its parents' glosses before its own.
                gloss = maker.entry(sense["glosses"][-1], "en", pos)
                gendered = headword and headword._replace(gender=_gender(sense) or headword.gender)
                yield from maker.links([gendered], [gloss], f"{self._count}.{position}", glosses=True)

    def _translations(self, headword: Entry | None, pos: str, rows: list[_Row]) -> Iterator[Link]:
        maker = self._maker
        tables: dict[str, list[Entry]] = {}
        for row in rows:
            if not row.record.get("word"):
                maker.skipped["notes in place of a translation"] += 1
                continue
            # Chinese is written as `traditional /simplified`.
            spellings = row.record["word"].split(" /")
            words = [maker.entry(text, _code(row.record), pos, _gender(row.record)) for text in spellings]
            label = f"{self._count}.{row.sense}" if row.sense and not row.record.get("sense") else row.sense
            yield from maker.links([headword], words, label)
            tables.setdefault(row.sense, []).extend(filter(None, words))
        # Translations that are in no table may be of different senses.
        tables.pop("", None)
        headings = {row.sense for row in rows if row.record.get("sense")}
        for sense, members in tables.items():
            if headword:
                word = headword.word
                key = " ".join(filter(None, (word.language, word.form, pos, sense)))
                maker.add_concept(key, [headword, *members], sense if sense in headings else "")


def _rows(entry: Record) -> Iterator[_Row]:
    """Yield an entry's translations, which stand at its top or under its senses."""
    groups = [("", entry)]
    groups += [(str(position), sense) for position, sense in enumerate(entry.get("senses") or (), 1)]
    for number, group in groups:
        for record in group.get("translations") or ():
            sense = record.get("sense") or record.get("sense_index") or number
            yield _Row(record, normal_form(str(sense)))


def _code(record: Record) -> str:
    code = record.get("lang_code") or record.get("code") or record.get("lang") or ""
    return _UNKNOWN if not code or _WIKTIONARY_CODE.match(code) else str(code)


def _gender(record: Record) -> str:
    return " ".join(sorted({_GENDERS[tag] for tag in record.get("tags") or () if tag in _GENDERS}))
