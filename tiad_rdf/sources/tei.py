"""TEI dictionaries, as FreeDict and TEI Lex-0 encode them."""

import logging
import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import XML_ID, XML_LANG, Element, name_of, text_of
from tiad_rdf.model.languages import language_of
from tiad_rdf.model.pos import label_gender, label_pos
from tiad_rdf.model.words import Link
from tiad_rdf.rdf.licenses import credit_line, find_license
from tiad_rdf.sources.links import (
    MANY_HEADWORDS,
    MAX_HEADWORDS,
    LinkMaker,
    is_writing,
    language_and_tag,
    reader,
)
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.protocol import MAX_PAIRS, Findings

_log = logging.getLogger(__name__)


_ENTRIES = ("entry", "entryFree")
_DIVISIONS = {*_ENTRIES, "re", "hom", "sense", "dictScrap"}
_TRANSLATIONS = {"trans", "translation", "translationEquivalent"}
_LEMMAS = {"lemma", "headword", "main"}
_NOT_LEMMAS = ("infl", "plur", "pl", "paradigm", "stem", "root", "pron", "phon", "translit", "past")
_NOT_TEXT = {"note", "usg", "gramGrp", "gram", "pos", "gen", "number", "pron", "lbl", "bibl", "xr", "cit"}
# Without a bound, nested entries that each refer to their headword twice would double it at every level.
_MAX_REFERRED = 200


class _Written(NamedTuple):
    """A headword or a translation, with as much of its language and grammar as has been given."""

    text: str
    language: str
    pos: tuple[str, ...] = ()
    gender: str = ""

    def defaulting(self, pos: tuple[str, ...], gender: str) -> "_Written":
        return self._replace(pos=self.pos or pos, gender=self.gender or gender)


@reader
def read_tei(files: Sequence[InputFile], maker: LinkMaker) -> Iterator[Link]:
    (file,) = files
    walk = _Walk(file, maker)
    yield from walk.links()
    # Some FreeDict dictionaries have their translations in <def>, which elsewhere holds explanations.
    if walk.only_defined > walk.translated:
        again = _Walk(file, maker, definitions=True)
        yield from again.links()
        if again.translated:
            _log.info("%s: most entries have no <cit type='trans'>, so <def> is read instead.", file.label)
    elif walk.only_defined:
        maker.skipped["entries with a definition and no translation"] += walk.only_defined


class _Walk:
    """One pass over a file. With `definitions`, it reads only the entries that have no translations."""

    def __init__(self, file: InputFile, maker: LinkMaker, *, definitions: bool = False) -> None:
        self._file, self._maker, self._definitions = file, maker, definitions
        self._defaults = default_languages(file, maker.languages, None)
        self._around = ""
        self.translated = self.only_defined = 0

    def links(self) -> Iterator[Link]:
        for number, record in enumerate(self._maker.records(self._file, "teiHeader", "include", *_ENTRIES)):
            if name_of(record) == "include":
                self._maker.skipped[
                    "XIncludes, whose files must be given themselves"
                ] += not self._definitions
                continue
            if name_of(record) == "teiHeader":
                read_rights(record, self._maker.findings)
                self._maker.note_header(text_of(record))
                self._defaults = default_languages(self._file, self._maker.languages, record)
                continue
            translated = any(_translations(e) for e in record.iter() if name_of(e) in _DIVISIONS)
            defined = not translated and record.find(".//{*}def") is not None
            self.only_defined += defined
            if not (translated or defined or self._definitions):
                self._maker.skipped["entries with no <cit type='trans'> and no <def>"] += 1
            if defined if self._definitions else translated:
                self.translated += 1
                outer = (e.get(XML_LANG) for e in record.iterancestors("{*}div", "{*}body"))
                self._around = next(filter(None, outer), "")
                yield from self._division(record, [], "", (f"{number}.{sense}" for sense in count(1)))

    def _division(
        self, node: Element, heads: list[_Written], language: str, labels: Iterator[str]
    ) -> Iterator[Link]:
        """Yield the links of an entry, homograph or sense. `heads` serve unless it has its own."""
        is_sense = name_of(node) == "sense"
        language = language if is_sense else node.get(XML_LANG, language)
        own = self._forms(node, language, heads[0].text[:_MAX_REFERRED] if heads else "")
        if len(own) > MAX_HEADWORDS:
            self._maker.skipped[MANY_HEADWORDS] += 1
            return
        pos, gender = self._grammar(node)
        if own:
            pos = pos or (heads[0].pos if heads and is_sense else ())
            heads = [head.defaulting(pos, gender) for head in own]
            heads = [head.defaulting(heads[0].pos, "") for head in heads]
        elif not is_sense and heads and node.find("{*}form/{*}orth") is not None:
            return
        else:
            heads = [head._replace(pos=pos or head.pos, gender=gender or head.gender) for head in heads]
        sense_language = node.get(XML_LANG, "") if is_sense else ""
        if self._definitions:
            targets = [_Written(_text(e, ""), e.get(XML_LANG, "")) for e in node.iterfind("{*}def")]
        else:
            targets = [target for cit in _translations(node) for target in self._equivalents(cit)]
        if targets:
            label = next(labels)
            yield from self._linked(heads, targets, sense_language, node.get(XML_ID) or label)
        for child in node:
            if name_of(child) in _DIVISIONS:
                yield from self._division(child, heads, language, labels)

    def _forms(self, node: Element, language: str, headword: str) -> list[_Written]:
        """Return the lemmas among a node's forms. An `oRef` in one stands for `headword`."""
        forms = [form for form in node.iterfind("{*}form") if _is_lemma(form)]
        if any(form.get("type") in _LEMMAS for form in forms):
            forms = [form for form in forms if form.get("type", "variant") in (*_LEMMAS, "variant")]
        words = [
            _Written(_text(orth, headword), _spelt_in(orth.get(XML_LANG, ""), language))
            for orth in node.iterfind("{*}orth")
            if _is_lemma(orth) and orth.get("extent", "full") == "full"
        ]
        for form in forms:
            if not (words and name_of(node) == "form" and form.get("type", "lemma") not in _LEMMAS):
                grammar = self._grammar(form)
                inner = self._forms(form, form.get(XML_LANG, language), headword)
                words += [word.defaulting(*grammar) for word in inner]
        return [word for word in words if is_writing(word.language)]

    def _equivalents(self, cit: Element) -> list[_Written]:
        language = cit.get(XML_LANG, "")
        words = self._forms(cit, language, "")
        quotes = list(cit.iterchildren("{*}quote", "{*}q", "{*}tr"))
        words += [
            _Written(_text(quote, ""), quote.get(XML_LANG, language), *self._grammar(quote))
            for quote in quotes
        ]
        pos, gender = self._grammar(cit)
        # Two genders beside two words are one each, and nothing says which.
        gender = "" if len(words) > 1 and " " in gender else gender
        return [word.defaulting(pos, gender) for word in words if is_writing(word.language)]

    def _grammar(self, node: Element) -> tuple[tuple[str, ...], str]:
        pos, genders = [], []
        for element in (*node, *node.iterfind("{*}gramGrp/*"), *node.iterfind("{*}gramGrp/{*}gramGrp/*")):
            name = element.get("type") if name_of(element) == "gram" else name_of(element)
            if name in ("pos", "partOfSpeech"):
                norm = element.get("norm") or element.get("value") or ""
                pos.append(norm if label_pos(norm) else text_of(element) or norm)
                genders.append(label_gender(text_of(element)))
            elif name in ("gen", "gender"):
                genders.append(label_gender(text_of(element) or element.get("norm", ""), alone=True))
        return self._maker.parts_of_speech(pos), " ".join(sorted({*" ".join(genders).split()}))

    def _linked(
        self, heads: list[_Written], targets: list[_Written], sense_language: str, label: str
    ) -> Iterator[Link]:
        entry = self._maker.entry
        if not heads or len(heads) * len(targets) > MAX_PAIRS:
            reason = f"senses that give over {MAX_PAIRS:,} pairs" if heads else "senses with no headword"
            self._maker.skipped[reason] += 1
            return
        for head in heads:
            for target in targets:
                # `xml:lang` on the body names the headwords' language in some files, and the other in others.
                first = head.language or _other(target.language, *self._defaults, self._around)
                # The defaults say nothing of a headword in a third language.
                fitting = not self._defaults[0] or language_and_tag(first)[0] in self._defaults
                second = target.language or _other(
                    first, sense_language, *(self._defaults[::-1] if fitting else ())
                )
                # A part of speech beside a translation picks among the headword's, or supplies it.
                shared = tuple(pos for pos in target.pos if pos in head.pos)
                for pos in shared or head.pos or target.pos or ("",):
                    other = pos if pos in target.pos or not target.pos else target.pos[0]
                    left = entry(head.text, first, pos, head.gender)
                    right = entry(target.text, second, other, target.gender)
                    yield from self._maker.links([left], [right], label, glosses=True)


def _translations(node: Element) -> list[Element]:
    """Return a node's translations. Those inside or just after an example translate the example."""
    found, after_example = [], False
    for child in node.iterchildren("{*}cit", "{*}trans"):
        inner = next((quote.get("type", "") for quote in child.iterchildren("{*}quote")), "")
        kind = child.get("type", "trans" if name_of(child) == "trans" else inner)
        if child.get("subtype") == "inferred":  # `gloss` added it.
            continue
        if kind not in _TRANSLATIONS:
            after_example = kind == "example" and child.find("{*}cit") is None
        elif not (after_example and kind == "translation"):
            found.append(child)
    return found


def _is_lemma(element: Element) -> bool:
    return not element.get("type", "").lower().startswith(_NOT_LEMMAS)


def _spelt_in(own: str, around: str) -> str:
    """Return a spelling's language. A script that its entry does not name is a transcription."""
    primary = around.partition("-")[0]
    transcribed = own.startswith(f"{primary}-") and "-" in language_and_tag(own)[0]
    return primary if transcribed and "-" not in language_and_tag(around)[0] else own or around


def _other(taken: str, *candidates: str) -> str:
    language = language_and_tag(taken)[0]
    return next((each for each in candidates if each and language_and_tag(each)[0] != language), "")


def _text(element: Element, headword: str) -> str:
    """Return a word without the notes and labels inside it."""
    pieces = [element.text or ""]
    for child in element:
        if "oRef" in (name_of(child), child.get("type")):
            pieces.append(text_of(child).replace("~", headword) or headword)
        elif name_of(child) not in _NOT_TEXT:
            pieces.append("".join(child.itertext()) or " ")
        pieces.append(child.tail or "")
    return " ".join("".join(pieces).split())


_STATEMENT = "{*}fileDesc/{*}titleStmt"
_TITLE = re.compile(r"([^\W\d]{3,})\s?[-–—]\s?([^\W\d]{3,})")
_CODES = re.compile(r"(?:freedict-)?([a-z]{3})-([a-z]{3})\.")


def read_rights(header: Element, findings: Findings) -> None:
    for notice in header.iterfind("{*}fileDesc/{*}publicationStmt/{*}availability"):
        addresses = [e.get("target", "") for e in notice.iter("{*}licence")]
        addresses += [a for e in notice.iter("{*}ref", "{*}ptr") if "licen" in (a := e.get("target", ""))]
        findings.license = findings.license or find_license(
            text_of(notice), next(filter(None, addresses), "")
        )
    paths = ("author", "editor", "respStmt/{*}name", "respStmt/{*}persName", "respStmt/{*}orgName")
    names = (text_of(name) for path in paths for name in header.iterfind(f"{_STATEMENT}/{{*}}{path}"))
    # FreeDict puts "[up for grabs]" where a maintainer's name would be.
    findings.credit = credit_line([_title(header)], (name for name in names if not name.startswith("[")))


def _title(header: Element) -> str:
    return text_of(header.find(f"{_STATEMENT}/{{*}}title"))


def default_languages(file: InputFile, given: tuple[str, ...], header: Element | None) -> tuple[str, str]:
    """Return the languages of the headwords and translations that are not tagged. Either may be ""."""
    pairs = [languages_in_name(file.plain_name) or ("", ""), given or ("", "")]
    if header is not None:
        pairs += [(_declared(header, "source", "object"), _declared(header, "target")), *_in_title(header)]
    # FreeDict names a file by two codes. Rare ones look like any short words, so they count last.
    if codes := _CODES.match(file.name):
        pairs.append((codes[1], codes[2]))
    known = [(language_and_tag(first)[0], language_and_tag(second)[0]) for first, second in pairs]
    return next(filter(all, known), None) or next(filter(any, known), ("", ""))


def _declared(header: Element, *roles: str) -> str:
    codes = {
        language_and_tag(text_of(language.find("{*}idno")) or language.get("ident", ""))[0]
        for language in header.iterfind("{*}profileDesc/{*}langUsage/{*}language")
        if (language.get("role") or language.get("n") or "").startswith(roles)
    }
    return codes.pop() if len(codes) == 1 else ""


def _in_title(header: Element) -> Iterator[tuple[str, str]]:
    for names in _TITLE.findall(_title(header)[:200]):
        first, second = (language_of(name) if name.istitle() else None for name in names)
        if first and second:
            yield first, second
