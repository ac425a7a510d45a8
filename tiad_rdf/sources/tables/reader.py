"""Dictionaries as tables: TIAD's editions, ACoLi's, plain listings and saved spreadsheets."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import langcodes

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.normal import find_language, normal_form
from tiad_rdf.model.pos import APERTIUM_POS
from tiad_rdf.model.words import Entry, Link, Word
from tiad_rdf.sources.names import languages_in_name, settle_languages
from tiad_rdf.sources.protocol import Findings, ReadOptions
from tiad_rdf.sources.tables.cells import Record
from tiad_rdf.sources.tables.columns import Table, cell_language, open_table
from tiad_rdf.sources.terms import turtle_literal, valid_iri

_log = logging.getLogger(__name__)

# Apertium RDF names an entry .../lexiconEN/bench-n-en, or after a paradigm: .../bench-house__n-en.
_LEXICON = re.compile(r"/lexicon([A-Z]{2,3})/")
_ENTRY_NAME = re.compile(r"(?:-|__)([a-z]+)-([a-z]{2,3})$")
_LIST = re.compile(r"\w ?; ?\w")


class _Side(NamedTuple):
    """The positions of one word's cells, and its language where a row gives none."""

    word: int
    pos: int
    language: int
    entry: int
    sense: int
    default_language: str


def read_table(files: Sequence[InputFile], options: ReadOptions, findings: Findings) -> Iterator[Link]:
    """Yield a table's translations, and count in `skipped` the rows that hold none.

    Languages come from the rows, the header, the file's name or `languages`: the first that gives them.
    """
    (file,), languages, skipped = files, options.languages, findings.skipped
    table = open_table(file, languages_in_name(file.plain_name) or languages)
    defaults = table.languages or settle_languages(file, languages) or ("", "")
    if table.titles:
        skipped["rows above the table"] += table.titles
    reader = _Reader(table, defaults)
    yield from reader.links(skipped)
    if reader.list_line:
        _log.warning(
            "%s, line %d: a cell with a semicolon is read as one word. Give each translation its own row.",
            *(file.label, reader.list_line),
        )
    if reader.unknown_pos:
        (cell, line), count = next(iter(reader.unknown_pos.items())), len(reader.unknown_pos)
        others = f" and {count - 1} more" if count > 1 else ""
        _log.warning(
            "%s, line %d: unknown part of speech %r%s. Those words are read with none, which matches any.",
            *(file.label, line, cell, others),
        )


def pos_in_iri(entry: str) -> str:
    """Return the part of speech that ends the IRI of an Apertium entry, or ""."""
    name = _ENTRY_NAME.search(entry.strip().removesuffix(">"))
    return APERTIUM_POS.get(name[1], "") if name else ""


class _Reader:
    def __init__(self, table: Table, defaults: tuple[str, str]) -> None:
        self._table = table
        self._sides = [
            _Side(
                table.column(side),
                table.column(f"{side}_pos", "pos", "source_pos", "target_pos"),
                table.column(f"{side}_language"),
                table.column(f"{side}_entry"),
                table.column(f"{side}_sense"),
                default,
            )
            for side, default in zip(("source", "target"), defaults, strict=True)
        ]
        self.unknown_pos: dict[str, int] = {}
        """The first line of each."""
        self.list_line = 0
        """The first line with a cell that seems to list several words."""

    def links(self, skipped: Counter[str]) -> Iterator[Link]:
        left, right = self._sides
        has_iris = "source_entry" in self._table.columns
        is_glossary = not has_iris and "source_language" not in self._table.columns
        translation = self._table.column("translation")
        # The cells beside the words repeat from row to row, so each combination is worked out once.
        known: dict[tuple[str, ...], tuple[tuple[str, str, str], tuple[str, str, str]]] = {}
        for record in self._table.rows():
            cells = record[1]
            first, second = cells[left.word], cells[right.word]
            forms = normal_form(first), normal_form(second)
            if not (forms[0] and forms[1]):
                if "".join(cells).strip():
                    skipped["rows without two words"] += 1
                continue
            if is_glossary and not self.list_line and (";" in first or ";" in second):
                self.list_line = record[0] if any(map(_LIST.search, forms)) else 0
            if has_iris or first[0] == '"':
                source, target = self._entry(left, record), self._entry(right, record)
                link = Link(
                    source, target, *(valid_iri(cells[at]) for at in (translation, left.sense, right.sense))
                )
                if not (source.word.form and target.word.form):
                    skipped["rows without two words"] += 1
                    continue
            else:
                key = cells[left.pos], cells[left.language], cells[right.pos], cells[right.language]
                if key not in known:
                    if len(known) > 4096:
                        known.clear()
                    known[key] = self._grammar(left, record), self._grammar(right, record)
                (pos, language, tag), (other_pos, other_language, other_tag) = known[key]
                source = Entry(Word(forms[0], pos, language), first, tag)
                target = Entry(Word(forms[1], other_pos, other_language), second, other_tag)
                link = Link(source, target)
            yield link

    def _entry(self, side: _Side, record: Record) -> Entry:
        """Read a word that may be a Turtle literal, and whose IRI may be all that gives its grammar."""
        literal, tag = turtle_literal(record[1][side.word], record[1][side.entry])
        iri = record[1][side.entry].strip().strip("<>")
        name, lexicon = _ENTRY_NAME.search(iri), _LEXICON.search(iri)
        named_pos = pos_in_iri(iri)
        named_language = find_language(lexicon[1] if lexicon else name[2] if name and named_pos else "")
        pos, language, tag = self._grammar(side, record, tag or named_language or "")
        return Entry(Word(normal_form(literal), pos or named_pos, language), literal, tag, valid_iri(iri))

    def _grammar(self, side: _Side, record: Record, tag: str = "") -> tuple[str, str, str]:
        """Return a word's part of speech, language and language tag."""
        line, cells = record
        pos = self._table.pos(cells[side.pos], record)
        if pos is None and len(self.unknown_pos) < 1000:
            self.unknown_pos.setdefault(cells[side.pos], line)
        given = cells[side.language].strip() or tag or side.default_language
        language = cell_language(given)
        if not given:
            raise TiadError(
                f"{self._table.label}, line {line}: the languages are not given. Add an option such as "
                "--languages en es, or put them in the file's name (en-es.tsv) or its header."
            )
        if language is None:
            raise TiadError(
                f"{self._table.label}, line {line}: {given[:40]!r} is not a language code. "
                "Use an ISO 639 code, such as en, and check that the row has all its cells."
            )
        return pos or "", language, tag if given == tag else _tag(given, language)


@lru_cache(maxsize=256)
def _tag(cell: str, language: str) -> str:
    return langcodes.standardize_tag(cell) if langcodes.tag_is_valid(cell) else language
