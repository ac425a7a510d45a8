"""Dictionaries as tables: TIAD's editions, ACoLi's, plain listings and spreadsheets."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from operator import itemgetter

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.languages import language_tag
from tiad_rdf.model.normal import find_language, normal_form
from tiad_rdf.model.pos import APERTIUM_POS, find_pos, label_gender
from tiad_rdf.model.words import Entry, Link, Word
from tiad_rdf.rdf.iris import valid_iri
from tiad_rdf.sources.names import languages_in_name, settle_languages
from tiad_rdf.sources.protocol import INFERRED, Findings, ReadOptions
from tiad_rdf.sources.tables.cells import turtle_literal
from tiad_rdf.sources.tables.columns import option_column
from tiad_rdf.sources.tables.spreadsheets import NotText, Record
from tiad_rdf.sources.tables.table import DictionaryTable, WordColumn, open_tables

_log = logging.getLogger(__name__)

# Apertium RDF names an entry .../lexiconEN/bench-n-en, or after a paradigm: .../bench-house__n-en.
_LEXICON = re.compile(r"/lexicon([A-Z]{2,3})/")
_ENTRY_NAME = re.compile(r"(?:-|__)([A-Za-z]+)-([a-z]{2,3})$")
_TIAD_NAME = re.compile("trans_|tran(slation|s)?set|apertium-", re.IGNORECASE)

_Grammar = tuple[str, str, str, str]
"""A word's part of speech, language, language tag and gender."""


def read_table(files: Sequence[InputFile], options: ReadOptions, findings: Findings) -> Iterator[Link]:
    """Yield a table's translations, and count the rows that hold none.

    Languages come from the first that gives them: --columns, the rows, the header, the name, --languages.
    """
    (file,) = files
    for reader in table_readers(file, options, findings):
        links = reader.links(findings.skipped)
        if options.skip_inferred and reader.table.is_inferred:
            findings.skipped[INFERRED] += sum(1 for _ in links)
        yield from links


def table_readers(file: InputFile, options: ReadOptions, findings: Findings) -> Iterator["TableReader"]:
    given = [option_column(role) for role in options.columns]
    if given and sum(column.role == "word" for column in given) < 2:
        raise TiadError("--columns needs two columns of words, as in --columns en,es or word,word,pos.")
    named = languages_in_name(file.plain_name)
    for table in open_tables(file, [*(named or ()), *(options.languages or ())], given):
        if table.layout.evidence == "option":
            findings.used.add("columns")
        # Published tables and systems' results have one word a cell.
        is_plain = table.layout.evidence == "published" or table.is_scored or _TIAD_NAME.match(file.name)
        yield TableReader(table, _sides(file, table, options.languages), options.split or not is_plain)


def pos_in_iri(entry: str) -> str:
    """Return the part of speech that ends the IRI of an Apertium entry, or ""."""
    name = _ENTRY_NAME.search(entry.strip().removesuffix(">"))
    return APERTIUM_POS.get(name[1]) or find_pos(name[1]) or "" if name else ""


def _sides(file: InputFile, table: DictionaryTable, asked: tuple[str, str] | None) -> list[WordColumn]:
    """Return the columns of words to read, each with its language if anything but its rows gives one."""
    sides = table.sides()
    held = list(dict.fromkeys(side.column.language for side in sides if side.column.tag))
    if len(held) > 2 and asked:
        if not set(asked) <= set(held):
            cause = f"--languages asks for {' and '.join(asked)}, and its columns hold {', '.join(held)}"
            raise table.refusal(cause, table.layout.columns, has_option=True)
        return [side for language in asked for side in sides if side.column.language == language]
    if all(side.column.tag for side in sides):
        named = languages_in_name(file.plain_name)
        if named and not set(named) <= set(held) and table.layout.evidence == "header":
            _log.warning("%s is read as %s, as its header says.", table.sheet.label, "-".join(held))
        return sides
    pair = table.languages or settle_languages(file, asked) or ("", "")
    if held and held[0] not in pair:
        pair = asked if asked and held[0] in asked else ("", "")
    first, second = pair[::-1] if held and (held[0] == pair[0]) != bool(sides[0].column.tag) else pair
    tags = [side.column.tag or (second if rank else first) for rank, side in enumerate(sides)]
    return [
        side._replace(column=side.column._replace(tag=tag)) for side, tag in zip(sides, tags, strict=True)
    ]


class TableReader:
    def __init__(self, table: DictionaryTable, sides: list[WordColumn], has_glosses: bool) -> None:
        self.table, self._sides, self._has_glosses = table, sides, has_glosses
        self.line = 0
        """That of the row which is being read."""
        self._unknown_pos: dict[str, int] = {}
        """The first line of each."""

    def links(self, skipped: Counter[str]) -> Iterator[Link]:
        table, sides = self.table, self._sides
        pairs = [
            (one, other)
            for one, other in combinations(range(len(sides)), 2)
            if len(sides) == 2 or sides[one].column.language != sides[other].column.language
        ]
        has_terms, translation, sense = table.has_terms, table.position("trans"), table.position("sense")
        # The cells beside the words repeat from row to row, so each combination is worked out once.
        beside = itemgetter(*(at for side in sides for at in (side.pos, side.gender, side.language)))
        known: dict[tuple[str, ...], list[tuple[int, _Grammar]]] = {}
        for record in table.rows(skipped):
            line, cells = self.line, _ = record
            entries: list[Entry | None] = []
            if has_terms:
                entries = [self._term(side, record) for side in sides]
            else:
                grammars = known.get(key := beside(cells))
                if grammars is None and sum(bool(cells[side.word].strip()) for side in sides) > 1:
                    known = known if len(known) < 4096 else {}
                    grammars = known[key] = [(side.word, self._grammar(side, record)) for side in sides]
                for at, (pos, language, tag, gender) in grammars or ():
                    form = table.sheet.form(cells[at], line)
                    word = Word(form, pos, language)
                    entries.append(Entry(word, cells[at], tag, "", "", gender) if form and language else None)
            found = False
            for one, other in pairs if entries else ():
                if (left := entries[one]) and (right := entries[other]):
                    found = True
                    if has_terms:
                        iris = (
                            cells[at] for at in (translation, sides[one].sense_iri, sides[other].sense_iri)
                        )
                        iri, left_sense, right_sense = map(valid_iri, iris)
                        yield Link(left, right, iri, left_sense, right_sense)
                    else:
                        gloss = normal_form(right.literal) if self._has_glosses else ""
                        yield Link(left, right, "", "", "", "", cells[sense].strip(), gloss)
            if not found and "".join(cells).strip():
                is_text = not any(isinstance(cells[side.word], NotText) for side in sides)
                skipped[
                    "rows without two words" if is_text else "rows with a date or a boolean for a word"
                ] += 1
        if self._unknown_pos:
            (cell, line), others = next(iter(self._unknown_pos.items())), len(self._unknown_pos) - 1
            _log.warning(
                "%s: unknown part of speech %r%s. Those words are read with none, which matches any.",
                *(table.sheet.place(line), cell[:40], f" and {others} more" if others else ""),
            )

    def _term(self, side: WordColumn, record: Record) -> Entry | None:
        """Read a word that may be a Turtle literal, and whose IRI may be all that gives its grammar."""
        line, cells = record
        literal, tag = turtle_literal(cells[side.word], cells[side.entry])
        if not (form := self.table.sheet.form(literal, line)):
            return None
        iri = cells[side.entry].strip().strip("<>")
        name, lexicon = _ENTRY_NAME.search(iri), _LEXICON.search(iri)
        named_pos = pos_in_iri(iri)
        named_language = find_language(lexicon[1] if lexicon else name[2] if name and named_pos else "")
        pos, language, tag, gender = self._grammar(side, record, tag or named_language or "")
        return Entry(Word(form, pos or named_pos, language), literal, tag, valid_iri(iri), "", gender)

    def _grammar(self, side: WordColumn, record: Record, own_tag: str = "") -> _Grammar:
        table, (line, cells) = self.table, record
        pos = table.pos(side.pos, record)
        if pos is None and len(self._unknown_pos) < 1000:
            self._unknown_pos.setdefault(cells[side.pos], line)
        gender = label_gender(cells[side.gender], alone=True)
        if sum(other.pos == side.pos for other in self._sides) == 1:
            gender = gender or label_gender(cells[side.pos])
        given = cells[side.language].strip() or own_tag or side.column.tag
        if not given:
            raise TiadError(
                f"{table.sheet.place(line)}: the languages are not given. Add an option such as "
                "--languages en es, or put them in the file's name (en-es.tsv) or its header."
            )
        tag = language_tag(given)
        if not tag and table.layout.evidence != "published" and len(given) > 3:
            # A translation service writes "Detect language" in some rows.
            _log.warning(
                "%s: rows in the unknown language %r are skipped.", table.sheet.place(line), given[:40]
            )
        elif not tag:
            raise TiadError(
                f"{table.sheet.place(line)}: {given[:40]!r} is not a language code. "
                "Use an ISO 639 code, such as en, and check that the row has all its cells."
            )
        return pos or "", find_language(tag) or "", own_tag if given == own_tag else tag, gender
