"""The words of one row, each with its part of speech, language and gender."""

import logging
from operator import itemgetter
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.model.languages import language_tag
from tiad_rdf.model.normal import find_language
from tiad_rdf.model.pos import label_gender
from tiad_rdf.model.words import Entry, Word
from tiad_rdf.rdf.iris import valid_iri
from tiad_rdf.sources.tables.literals import language_in_iri, pos_in_iri, turtle_literal
from tiad_rdf.sources.tables.records import Record
from tiad_rdf.sources.tables.sides import Side
from tiad_rdf.sources.tables.table import DictionaryTable

_log = logging.getLogger(__name__)


_NO_IRI = ""


class _Grammar(NamedTuple):
    pos: str
    language: str
    tag: str
    gender: str


class EntryReader:
    """Reads the words of a table's rows, and remembers the parts of speech that it did not know."""

    def __init__(self, table: DictionaryTable, sides: list[Side]) -> None:
        self._table = table
        self._sides = sides
        self._form = table.sheet.form
        self._has_terms = table.has_terms
        self._unknown_pos: dict[str, int] = {}
        """The first line of each."""
        # The cells beside the words repeat from row to row, so each combination is worked out once.
        self._beside = itemgetter(*(at for side in sides for at in (side.pos, side.gender, side.language)))
        self._grammars: dict[tuple[str, ...], list[tuple[int, _Grammar]]] = {}
        """For such cells, the position and the grammar of each word."""

    def entries(self, record: Record) -> list[Entry | None]:
        """Return a row's word for each side, or None where it has none."""
        if self._has_terms:
            return [self._term(side, record) for side in self._sides]
        line, cells = record
        beside = self._beside(cells)
        grammars = self._grammars.get(beside)
        if grammars is None:
            if sum(bool(cells[side.word].strip()) for side in self._sides) < 2:
                return [None] * len(self._sides)
            if len(self._grammars) >= 4096:
                self._grammars.clear()
            grammars = self._grammars[beside] = [
                (side.word, self._grammar(side, record)) for side in self._sides
            ]
        entries: list[Entry | None] = []
        for at, (pos, language, tag, gender) in grammars:
            literal = cells[at]
            form = self._form(literal, line)
            if form and language:
                entries.append(Entry(Word(form, pos, language), literal, tag, _NO_IRI, _NO_IRI, gender))
            else:
                entries.append(None)
        return entries

    def warn_of_unknown_pos(self) -> None:
        if not self._unknown_pos:
            return
        cell, line = next(iter(self._unknown_pos.items()))
        others = len(self._unknown_pos) - 1
        _log.warning(
            "%s: unknown part of speech %r%s. Those words are read with none, which matches any.",
            self._table.sheet.place(line),
            cell[:40],
            f" and {others} more" if others else "",
        )

    def _term(self, side: Side, record: Record) -> Entry | None:
        """Read a word that may be a Turtle literal, and whose IRI may be all that gives its grammar."""
        line, cells = record
        literal, tag = turtle_literal(cells[side.word], cells[side.entry])
        form = self._form(literal, line)
        if not form:
            return None
        iri = cells[side.entry].strip().strip("<>")
        grammar = self._grammar(side, record, tag or language_in_iri(iri))
        word = Word(form, grammar.pos or pos_in_iri(iri), grammar.language)
        return Entry(word, literal, grammar.tag, valid_iri(iri), gender=grammar.gender)

    def _grammar(self, side: Side, record: Record, tag_of_word: str = "") -> _Grammar:
        line, cells = record
        pos = self._table.pos(side.pos, record)
        if pos is None and len(self._unknown_pos) < 1000:
            self._unknown_pos.setdefault(cells[side.pos], line)
        gender = label_gender(cells[side.gender], alone=True)
        shares_pos = any(other.pos == side.pos for other in self._sides if other is not side)
        if not gender and not shares_pos:
            gender = label_gender(cells[side.pos])
        given = cells[side.language].strip() or tag_of_word or side.column.tag
        tag = self._tag(given, line)
        return _Grammar(pos or "", find_language(tag) or "", given if given == tag_of_word else tag, gender)

    def _tag(self, given: str, line: int) -> str:
        tag = language_tag(given)
        if tag:
            return tag
        place = self._table.sheet.place(line)
        if not given:
            raise TiadError(
                f"{place}: the languages are not given. Add an option such as "
                "--languages en es, or put them in the file's name (en-es.tsv) or its header."
            )
        if self._table.layout.evidence == "published" or len(given) <= 3:
            raise TiadError(
                f"{place}: {given[:40]!r} is not a language code. "
                "Use an ISO 639 code, such as en, and check that the row has all its cells."
            )
        # A translation service writes "Detect language" in some rows.
        _log.warning("%s: rows in the unknown language %r are skipped.", place, given[:40])
        return ""
