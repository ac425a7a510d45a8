"""Wordnets, as WN-LMF or the Open Multilingual Wordnet's tab files. Words of one synset are translations."""

import logging
import re
from collections.abc import Iterator, Sequence

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.words import Entry, Link
from tiad_rdf.rdf.licenses import credit_line, find_license
from tiad_rdf.sources.links import LinkMaker, language_and_tag, reader
from tiad_rdf.sources.locate import Source, joined

_log = logging.getLogger(__name__)

_POS = {"n": "noun", "v": "verb", "r": "adverb", "c": "conjunction", "p": "adposition"}
_POS |= dict.fromkeys("as", "adjective")
_SYNSET = re.compile(r"(\d{8})-([a-z])")
_NAMED = re.compile(r"wn-[a-z]+-([a-z]{3})\b")
_NO_ILI = ("", "in")
_GAPS = ("GAP!", "PSEUDOGAP!")


def join_wordnets(sources: list[Source]) -> list[Source]:
    return [joined("wordnets", sources)]


@reader
def read_wordnets(files: Sequence[InputFile], maker: LinkMaker) -> Iterator[Link]:
    wordnets = _Wordnets(maker)
    tabs = [file for file in files if file.suffix != ".xml"]
    for file in files:
        (wordnets.add_tab if file in tabs else wordnets.add_lmf)(file)
    label, concepts = ", ".join(file.label for file in files[:3]), wordnets.concepts()
    languages = {entry.word.language for entries in concepts.values() for entry in entries}
    if len(languages) == 1:
        raise TiadError(
            f"{label}: no translations found, as all its linked words are in {min(languages)}. "
            "Give the wordnets of two or more languages in one command."
        )
    if 0 < len(tabs) < len(files):
        _log.warning(
            "Wordnets in .tab files are not joined to those in WN-LMF, whose synsets have other keys."
        )
    licenses = {find_license(notice) for notice in wordnets.notices.values()}
    maker.findings.license = licenses.pop() if len(licenses) == 1 else ""
    maker.findings.credit = credit_line(
        f"{name} ({notice})" if notice else name for name, notice in wordnets.notices.items()
    )
    yield from maker.concepts(concepts, label)


class _Wordnets:
    def __init__(self, maker: LinkMaker) -> None:
        self._maker = maker
        self._members: dict[tuple[str, str], list[Entry]] = {}
        """By language and synset. A language's synsets may be in another file than its words."""
        self._concepts: dict[tuple[str, str], str] = {}
        self._lemmas: dict[str, Entry | None] = {}
        self._extensions: list[tuple[str, str, str]] = []
        """The language, synset and entry of each sense that an extension adds to another file's entry."""
        self.notices: dict[str, str] = {}
        """What each wordnet says of its licence."""

    def concepts(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for language, name, entry in self._extensions:
            self._add(language, name, self._lemmas.get(entry))
        for synset, entries in self._members.items():
            if synset in self._concepts:
                found.setdefault(self._concepts[synset], []).extend(entries)
            else:
                self._maker.skipped["synsets with no interlingual index"] += 1
        return found

    def add_lmf(self, file: InputFile) -> None:
        lexicon, language = None, ""
        for record in self._maker.records(file, "LexicalEntry", "ExternalLexicalEntry", "Synset"):
            if (parent := record.getparent()) is not None and parent is not lexicon:
                lexicon, language = parent, parent.get("language", "")
                self.notices[parent.get("label") or file.name] = parent.get("license", "")
            if record.get("ili", "") not in _NO_ILI:
                self._concepts[language, record.get("id", "")] = record.get("ili", "")
            elif (lemma := record.find("{*}Lemma")) is not None:
                pos = _POS.get(lemma.get("partOfSpeech", ""), "")
                entry = self._maker.entry(lemma.get("writtenForm", ""), language, pos)
                for sense in record.iterfind("{*}Sense"):
                    self._add(language, sense.get("synset", ""), entry)
                self._lemmas[record.get("id", "")] = entry
            else:
                synsets = (sense.get("synset", "") for sense in record.iterfind("{*}Sense"))
                self._extensions += [(language, synset, record.get("id", "")) for synset in synsets]

    def add_tab(self, file: InputFile) -> None:
        named = _NAMED.match(file.name)
        default = named[1] if named else ""
        for number, line in enumerate(file.lines(), 1):
            cells = [cell.strip() for cell in line.split("\t")]
            if number == 1 and line.startswith("#"):
                self.notices[cells[0].lstrip("# ")] = cells[3] if cells[3:] else ""
                default = cells[1] if cells[1:] and language_and_tag(cells[1])[0] else default
            if line.startswith("#") or not line.strip():
                continue
            synset = _SYNSET.fullmatch(cells[0].lower())
            if len(cells) < 2 or not synset:
                self._maker.skipped["rows that are not a synset, a type and a word"] += 1
                continue
            language, _, kind = cells[1].rpartition(":")
            word = "".join(cells[2:3])
            if kind.lower() != "lemma" or word in _GAPS:
                continue
            if not (language or default):
                raise TiadError(f"{file.label} does not state its language. Name it like wn-data-dan.tab.")
            concept = synset[0].replace("-s", "-a")
            entry = self._maker.entry(word.replace("_", " "), language or default, _POS.get(synset[2], ""))
            self._concepts["", concept] = concept
            self._add("", concept, entry)

    def _add(self, language: str, synset: str, entry: Entry | None) -> None:
        if entry:
            self._members.setdefault((language, synset), []).append(entry)
