"""Wordnets, as WN-LMF or the Open Multilingual Wordnet's tab files. Each synset is a concept."""

import logging
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import Element, name_of, text_of
from tiad_rdf.model.words import Entry, Link
from tiad_rdf.rdf.licenses import credit_line, find_license, strictest_license
from tiad_rdf.sources.links import LinkMaker, language_and_tag, reader
from tiad_rdf.sources.locate import Source, joined
from tiad_rdf.sources.protocol import Findings, ReadOptions

_log = logging.getLogger(__name__)

_POS = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}
_POS |= {"c": "conjunction", "p": "adposition"}
_SYNSET = re.compile(r"\d{8}-([a-z])")
_NAMED = re.compile(r"wn-[a-z]+-([a-z]{3})\b")
_NO_ILI = ("", "in")
_GAPS = ("GAP!", "PSEUDOGAP!")


def join_wordnets(sources: list[Source]) -> list[Source]:
    return [joined("wordnets", sources)]


@reader
def read_wordnets(files: Sequence[InputFile], maker: LinkMaker) -> Iterator[Link]:
    """Give the maker the concepts of some wordnets. They state no link."""
    wordnets = _Wordnets(files, maker)
    members = wordnets.members()
    languages = {entry.word.language for entries in members.values() for entry in entries}
    if len(languages) == 1:
        label = ", ".join(file.label for file in files[:3])
        raise TiadError(
            f"{label}: no translations found, as all its linked words are in {min(languages)}. "
            "Give the wordnets of two or more languages in one command."
        )
    if len({file.suffix == ".xml" for file in files}) > 1:
        _log.warning(
            "Wordnets in .tab files are not joined to those in WN-LMF, whose synsets have other keys."
        )
    maker.findings.license, maker.findings.credit = wordnets.rights()
    for key, entries in members.items():
        ili = "" if _SYNSET.fullmatch(key) else key
        maker.add_concept(key, entries, wordnets.definitions.get(key, ""), ili)
    return iter(())


class IndexedWords(NamedTuple):
    """What some wordnets offer to link to."""

    indexes: dict[Entry, list[str]]
    """The identifiers of each word's meanings in the interlingual index."""
    license: str
    credit: str


def indexed_words(files: Sequence[InputFile]) -> IndexedWords:
    """Read WN-LMF files, which may be of one language, for `load --links`."""
    for file in files:
        if file.suffix != ".xml":
            raise TiadError(f"{file.label} has no interlingual index to link to. Give the wordnet as WN-LMF.")
    wordnets = _Wordnets(files, LinkMaker(ReadOptions(), Findings()))
    indexes: dict[Entry, list[str]] = {}
    for ili, entries in wordnets.members().items():
        for entry in dict.fromkeys(entries):
            indexes.setdefault(entry, []).append(ili)
    return IndexedWords(indexes, *wordnets.rights())


class _Synset(NamedTuple):
    """A synset as one language's wordnet names it. Its words may be in another file than its index."""

    language: str
    name: str


class _Wordnets:
    def __init__(self, files: Sequence[InputFile], maker: LinkMaker) -> None:
        self._maker = maker
        self._members: dict[_Synset, list[Entry]] = {}
        self._keys: dict[_Synset, str] = {}
        """The key of each synset's concept, which all languages share."""
        self._lemmas: dict[str, Entry | None] = {}
        self._extensions: list[tuple[_Synset, str]] = []
        """Each sense that an extension adds to another file's entry, with that entry's identifier."""
        self._notices: dict[str, str] = {}
        """What each wordnet says of its licence."""
        self.definitions: dict[str, str] = {}
        """By a concept's key. One in English is preferred, and otherwise the first."""
        for file in files:
            if file.suffix == ".xml":
                self._add_lmf(file)
            else:
                self._add_tab(file)

    def rights(self) -> tuple[str, str]:
        """Return the strictest of the wordnets' licences, and a credit that lists each one's."""
        names = (f"{name} ({notice})" if notice else name for name, notice in self._notices.items())
        return strictest_license(map(find_license, self._notices.values())), credit_line(names)

    def members(self) -> dict[str, list[Entry]]:
        """Return the words of each concept, by its key."""
        for synset, identifier in self._extensions:
            self._add(synset, self._lemmas.get(identifier))
        found: dict[str, list[Entry]] = {}
        for synset, entries in self._members.items():
            if synset in self._keys:
                found.setdefault(self._keys[synset], []).extend(entries)
            else:
                self._maker.skipped["synsets with no interlingual index"] += 1
        return found

    def _add_lmf(self, file: InputFile) -> None:
        for record in self._maker.records(file, "LexicalEntry", "ExternalLexicalEntry", "Synset"):
            lexicon = record.getparent()
            if lexicon is None:
                continue
            self._notices[lexicon.get("label") or file.name] = lexicon.get("license", "")
            if name_of(record) == "Synset":
                self._add_synset(record, lexicon.get("language", ""))
            else:
                self._add_entry(record, lexicon.get("language", ""))

    def _add_synset(self, record: Element, language: str) -> None:
        ili = record.get("ili", "")
        if ili not in _NO_ILI:
            self._keys[_Synset(language, record.get("id", ""))] = ili
            self._define(ili, text_of(record.find("{*}Definition")), language)

    def _add_entry(self, record: Element, language: str) -> None:
        identifier = record.get("id", "")
        synsets = [_Synset(language, sense.get("synset", "")) for sense in record.iterfind("{*}Sense")]
        lemma = record.find("{*}Lemma")
        if lemma is None:
            self._extensions += [(synset, identifier) for synset in synsets]
            return
        pos = _POS.get(lemma.get("partOfSpeech", ""), "")
        entry = self._lemmas[identifier] = self._maker.entry(lemma.get("writtenForm", ""), language, pos)
        for synset in synsets:
            self._add(synset, entry)

    def _add_tab(self, file: InputFile) -> None:
        named = _NAMED.match(file.name)
        language = named[1] if named else ""
        for number, line in enumerate(file.lines(), 1):
            cells = [cell.strip() for cell in line.split("\t")]
            if number == 1 and line.startswith("#"):
                title, stated_language, _, notice, *_ = *cells, "", "", ""
                self._notices[title.lstrip("# ")] = notice
                if language_and_tag(stated_language)[0]:
                    language = stated_language
            elif line.strip() and not line.startswith("#"):
                self._add_row(cells, language, file)

    def _add_row(self, cells: list[str], file_language: str, file: InputFile) -> None:
        """Read a synset, a type such as `lemma` or `bul:def`, and then a word or a numbered definition."""
        offset, type_, word, definition, *_ = *cells, "", "", ""
        synset = _SYNSET.fullmatch(offset.lower())
        if not (synset and type_):
            self._maker.skipped["rows that are not a synset, a type and a word"] += 1
            return
        key = synset[0].replace("-s", "-a")
        row_language, _, kind = type_.lower().rpartition(":")
        language = row_language or file_language
        if kind == "def":
            self._define(key, definition, language)
        if kind != "lemma" or word in _GAPS:
            return
        if not language:
            raise TiadError(f"{file.label} does not state its language. Name it like wn-data-dan.tab.")
        self._keys[_Synset("", key)] = key
        self._add(
            _Synset("", key), self._maker.entry(word.replace("_", " "), language, _POS.get(synset[1], ""))
        )

    def _define(self, key: str, definition: str, language: str) -> None:
        if definition and (key not in self.definitions or language_and_tag(language)[0] == "en"):
            self.definitions[key] = definition

    def _add(self, synset: _Synset, entry: Entry | None) -> None:
        if entry:
            self._members.setdefault(synset, []).append(entry)
