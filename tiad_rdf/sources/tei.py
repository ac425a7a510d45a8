"""TEI dictionaries, as FreeDict and TEI Lex-0 encode them."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import XML_ID, XML_LANG, Element, name_of, text_of
from tiad_rdf.model.glosses import is_placeholder
from tiad_rdf.model.pos import label_gender, label_pos
from tiad_rdf.model.words import Link
from tiad_rdf.sources.links import (
    MANY_HEADWORDS,
    MAX_HEADWORDS,
    LinkMaker,
    is_writing,
    language_and_tag,
    reader,
)
from tiad_rdf.sources.marks import INFERRED, Mark, language_of_tag, marks_in, words_in
from tiad_rdf.sources.protocol import MAX_PAIRS
from tiad_rdf.sources.tei_header import default_languages, read_rights

_log = logging.getLogger(__name__)

ENTRIES = ("entry", "entryFree")
RECORDS = ("teiHeader", "include", *ENTRIES)

# A division is an entry or any part of one that may have translations.
_DIVISIONS = tuple(f"{{*}}{name}" for name in (*ENTRIES, "re", "hom", "sense", "dictScrap"))
_TRANSLATIONS = {"trans", "translation", "translationEquivalent"}
_LEMMAS = {"lemma", "headword", "main"}
_NOT_LEMMAS = ("infl", "plur", "pl", "paradigm", "stem", "root", "pron", "phon", "translit", "past")
_NOT_TEXT = {"note", "usg", "gramGrp", "gram", "pos", "gen", "number", "pron", "lbl", "bibl", "xr", "cit"}
# Without a bound, nested entries that each refer to their headword twice would double it at every level.
_MAX_REFERRED = 200


class _Grammar(NamedTuple):
    pos: tuple[str, ...] = ()
    gender: str = ""


class _Written(NamedTuple):
    """A headword or a translation, with as much of its language and grammar as has been given."""

    text: str
    language: str
    pos: tuple[str, ...] = ()
    gender: str = ""

    def defaulting_to(self, grammar: _Grammar) -> "_Written":
        return self._replace(pos=self.pos or grammar.pos, gender=self.gender or grammar.gender)

    def overridden_by(self, grammar: _Grammar) -> "_Written":
        return self._replace(pos=grammar.pos or self.pos, gender=grammar.gender or self.gender)


@reader
def read_tei(files: Sequence[InputFile], maker: LinkMaker) -> Iterator[Link]:
    (file,) = files
    return tei_links(file, lambda: maker.records(file, *RECORDS), maker)


def tei_links(file: InputFile, records: Callable[[], Iterable[Element]], maker: LinkMaker) -> Iterator[Link]:
    """Yield the links of a file, given a function that goes through its header and its entries."""
    maker.findings.marked.clear()
    walk = _Walk(file, maker)
    yield from walk.translated_entries(records())
    # Some FreeDict dictionaries have their translations in <def>, which elsewhere holds explanations.
    # In a file that `infer` wrote, it holds the source's gloss.
    if walk.only_defined > walk.translated and not maker.is_inferred:
        yield from walk.defined_entries(records())
        _log.info("%s: most entries have no <cit type='trans'>, so <def> is read instead.", file.label)
    elif walk.only_defined:
        maker.skipped["entries with a definition and no translation"] += walk.only_defined


def slots_in(entry: Element, number: int) -> dict[Element, str]:
    """Return the slot of an entry and of each division inside it. `number` is its place among the records."""
    return {division: f"{number}.{position}" for position, division in enumerate(entry.iter(*_DIVISIONS))}


def translations_of(division: Element) -> list[Element]:
    """Return a division's translations. Those inside or just after an example translate the example."""
    found = []
    is_after_example = False
    for child in division.iterchildren("{*}cit", "{*}trans"):
        kind = child.get("type") or _implied_type(child)
        if kind not in _TRANSLATIONS:
            is_after_example = kind == "example" and child.find("{*}cit") is None
        elif not (is_after_example and kind == "translation"):
            found.append(child)
    return found


def stated_language(translation: Element) -> str:
    """Return the language that a translation, or a word in it, is tagged with."""
    parts = (translation, *translation.iter("{*}form", "{*}orth", "{*}quote", "{*}q", "{*}tr"))
    return language_of_tag(next(filter(None, (part.get(XML_LANG) for part in parts)), ""))


def texts_of(translation: Element) -> list[str]:
    """Return the words of a translation, as they are written."""
    return [_text(word, "") for word in translation.iter("{*}orth", "{*}quote", "{*}q", "{*}tr")]


def marks_of(division: Element, translations: Sequence[Element]) -> dict[str, Mark]:
    """Return what `gloss` wrote into a division, by language. Its notes say so, or else `subtype`."""
    marks = marks_in(map(text_of, division.iterchildren("{*}note")))
    inferred = [cit for cit in translations if cit.get("subtype") == INFERRED]
    for language in filter(None, dict.fromkeys(map(stated_language, inferred))):
        marks.setdefault(language, Mark(language, words_of(inferred, language)))
    return marks


def words_of(translations: Iterable[Element], language: str, known: Sequence[str] = ()) -> tuple[str, ...]:
    """Return the words of the translations that are tagged with a language."""
    tagged = (cit for cit in translations if stated_language(cit) == language)
    return words_in((text for cit in tagged for text in texts_of(cit)), known)


class _Walk:
    """The reading of one file."""

    def __init__(self, file: InputFile, maker: LinkMaker) -> None:
        self._file = file
        self._maker = maker
        self._defaults = default_languages(file, maker.languages, None)
        self.translated = 0
        self.only_defined = 0
        # The rest is about the entry that is being read.
        self._language_around = ""
        self._slots: dict[Element, str] = {}
        self._meanings: dict[Element, list[Element]] = {}

    def translated_entries(self, records: Iterable[Element]) -> Iterator[Link]:
        """Read the header, the marks, and the entries that have translations."""
        for number, record in enumerate(records):
            if name_of(record) == "include":
                self._maker.skipped["XIncludes, whose files must be given themselves"] += 1
            elif name_of(record) == "teiHeader":
                read_rights(record, self._maker.findings)
                self._maker.note_header(text_of(record))
                self._defaults = default_languages(self._file, self._maker.languages, record)
            else:
                self._slots = slots_in(record, number)
                self._meanings = {division: self._note_marks(division) for division in self._slots}
                if any(self._meanings.values()):
                    self.translated += 1
                    yield from self._entry(record)
                elif record.find(".//{*}def") is not None:
                    self.only_defined += 1
                else:
                    self._maker.skipped["entries with no <cit type='trans'> and no <def>"] += 1

    def defined_entries(self, records: Iterable[Element]) -> Iterator[Link]:
        """Read the definitions of the entries that have no translations."""
        for number, record in enumerate(records):
            if name_of(record) not in ENTRIES:
                continue
            self._slots = slots_in(record, number)
            if not any(_authors_translations(division)[0] for division in self._slots):
                self._meanings = {division: division.findall("{*}def") for division in self._slots}
                yield from self._entry(record)

    def _note_marks(self, division: Element) -> list[Element]:
        """Report a division's marks, and return the translations that are its author's."""
        translations, marks = _authors_translations(division)
        for language, mark in marks.items():
            written = words_of(translations_of(division), language, mark.words)
            self._maker.findings.marked += mark.report(self._slots[division], written)
        return translations

    def _entry(self, entry: Element) -> Iterator[Link]:
        outer_tags = (outer.get(XML_LANG) for outer in entry.iterancestors("{*}div", "{*}body"))
        self._language_around = next(filter(None, outer_tags), "")
        return self._division(entry, [], "")

    def _division(self, division: Element, outer: list[_Written], language: str) -> Iterator[Link]:
        """Yield the links of an entry, homograph or sense. The `outer` headwords serve if it has none."""
        if name_of(division) != "sense":
            language = division.get(XML_LANG, language)
        headwords = self._headwords(division, outer, language)
        if headwords is None:
            return
        targets = [target for meaning in self._meanings[division] for target in self._targets(meaning)]
        if targets:
            stated = [target for target in targets if not is_placeholder(target.text)]
            yield from self._sense_links(division, headwords, stated or targets)
        for child in division.iterchildren(*_DIVISIONS):
            yield from self._division(child, headwords, language)

    def _headwords(self, division: Element, outer: list[_Written], language: str) -> list[_Written] | None:
        """Return the headwords of a division with their grammar, or None if it is to be left out."""
        is_sense = name_of(division) == "sense"
        lemmas = self._lemmas(division, language, outer[0].text[:_MAX_REFERRED] if outer else "")
        if len(lemmas) > MAX_HEADWORDS:
            self._maker.skipped[MANY_HEADWORDS] += 1
            return None
        grammar = self._grammar(division)
        if not lemmas:
            is_inflected_entry = outer and not is_sense and division.find("{*}form/{*}orth") is not None
            return None if is_inflected_entry else [headword.overridden_by(grammar) for headword in outer]
        if is_sense and outer and not grammar.pos:
            grammar = grammar._replace(pos=outer[0].pos)
        lemmas = [lemma.defaulting_to(grammar) for lemma in lemmas]
        return [lemma.defaulting_to(_Grammar(lemmas[0].pos)) for lemma in lemmas]

    def _lemmas(self, node: Element, language: str, headword: str) -> list[_Written]:
        """Return the lemmas among a node's forms. An `oRef` in one stands for `headword`."""
        forms = [form for form in node.iterchildren("{*}form") if _is_lemma(form)]
        if any(form.get("type") in _LEMMAS for form in forms):
            forms = [form for form in forms if form.get("type", "variant") in (*_LEMMAS, "variant")]
        words = [
            _Written(_text(orth, headword), _spelt_in(orth.get(XML_LANG, ""), language))
            for orth in node.iterchildren("{*}orth")
            if _is_lemma(orth) and orth.get("extent", "full") == "full"
        ]
        for form in forms:
            is_inner_variant = words and name_of(node) == "form" and form.get("type", "lemma") not in _LEMMAS
            if not is_inner_variant:
                grammar = self._grammar(form)
                inner = self._lemmas(form, form.get(XML_LANG, language), headword)
                words += [word.defaulting_to(grammar) for word in inner]
        return [word for word in words if is_writing(word.language)]

    def _targets(self, meaning: Element) -> list[_Written]:
        """Return the words of a translation, or the text of a definition."""
        language = meaning.get(XML_LANG, "")
        if name_of(meaning) == "def":
            return [_Written(_text(meaning, ""), language)]
        words = self._lemmas(meaning, language, "")
        for quote in meaning.iterchildren("{*}quote", "{*}q", "{*}tr"):
            word = _Written(_text(quote, ""), quote.get(XML_LANG, language))
            words.append(word.defaulting_to(self._grammar(quote)))
        grammar = self._grammar(meaning)
        # Two genders beside two words are one each, and nothing says which.
        if len(words) > 1 and " " in grammar.gender:
            grammar = grammar._replace(gender="")
        return [word.defaulting_to(grammar) for word in words if is_writing(word.language)]

    def _grammar(self, node: Element) -> _Grammar:
        labels: list[str] = []
        genders: set[str] = set()
        for element in (*node, *node.iterfind("{*}gramGrp/*"), *node.iterfind("{*}gramGrp/{*}gramGrp/*")):
            name = element.get("type") if name_of(element) == "gram" else name_of(element)
            if name in ("pos", "partOfSpeech"):
                norm = element.get("norm") or element.get("value") or ""
                labels.append(norm if label_pos(norm) else text_of(element) or norm)
                genders.update(label_gender(text_of(element)).split())
            elif name in ("gen", "gender"):
                genders.update(label_gender(text_of(element) or element.get("norm", ""), alone=True).split())
        return _Grammar(self._maker.parts_of_speech(labels), " ".join(sorted(genders)))

    def _sense_links(
        self, division: Element, headwords: list[_Written], targets: list[_Written]
    ) -> Iterator[Link]:
        if not headwords:
            self._maker.skipped["senses with no headword"] += 1
            return
        if len(headwords) * len(targets) > MAX_PAIRS:
            self._maker.skipped[f"senses that give over {MAX_PAIRS:,} pairs"] += 1
            return
        slot = self._slots[division]
        identifier = " ".join(division.get(XML_ID, "").split())
        sense_language = division.get(XML_LANG, "") if name_of(division) == "sense" else ""
        for headword in headwords:
            for target in targets:
                headword_tag, target_tag = self._tags(headword, target, sense_language)
                for headword_pos, target_pos in _paired_parts_of_speech(headword, target):
                    left = self._maker.entry(headword.text, headword_tag, headword_pos, headword.gender)
                    right = self._maker.entry(target.text, target_tag, target_pos, target.gender)
                    for link in self._maker.links([left], [right], identifier or slot, glosses=True):
                        yield link._replace(slot=slot, identifier=identifier)

    def _tags(self, headword: _Written, target: _Written, sense_language: str) -> tuple[str, str]:
        """Return the languages of a headword and its translation, where either may be untagged."""
        source_default, target_default = self._defaults
        # `xml:lang` on the body names the headwords' language in some files, and the other in others.
        candidates = [source_default, target_default, self._language_around]
        headword_tag = headword.language or _first_other(candidates, than=target.language)
        candidates = [sense_language]
        # The defaults say nothing of a headword in a third language.
        if not source_default or language_of_tag(headword_tag) in self._defaults:
            candidates += [target_default, source_default]
        return headword_tag, target.language or _first_other(candidates, than=headword_tag)


def _authors_translations(division: Element) -> tuple[list[Element], dict[str, Mark]]:
    """Return a division's translations but for those in a language that `gloss` added, and its marks."""
    translations = translations_of(division)
    marks = marks_of(division, translations)
    if marks:
        translations = [cit for cit in translations if stated_language(cit) not in marks]
    return translations, marks


def _paired_parts_of_speech(headword: _Written, target: _Written) -> Iterator[tuple[str, str]]:
    """A part of speech beside a translation picks among the headword's, or supplies it."""
    shared = tuple(pos for pos in target.pos if pos in headword.pos)
    for pos in shared or headword.pos or target.pos or ("",):
        yield pos, (pos if pos in target.pos or not target.pos else target.pos[0])


def _implied_type(translation: Element) -> str:
    """Return the type of a `trans`, or of a `cit` that has it on its `quote`."""
    if name_of(translation) == "trans":
        return "trans"
    quote = translation.find("{*}quote")
    return "" if quote is None else quote.get("type", "")


def _is_lemma(element: Element) -> bool:
    return not element.get("type", "").lower().startswith(_NOT_LEMMAS)


def _spelt_in(tag: str, around: str) -> str:
    """Return a spelling's language. A script that its entry does not name is a transcription."""
    primary = around.partition("-")[0]
    names_script = tag.startswith(f"{primary}-") and "-" in language_and_tag(tag)[0]
    is_transcription = names_script and "-" not in language_and_tag(around)[0]
    return primary if is_transcription else tag or around


def _first_other(tags: Iterable[str], *, than: str) -> str:
    """Return the first tag that is for another language than a given one, or ""."""
    taken = language_of_tag(than)
    return next((tag for tag in tags if tag and language_of_tag(tag) != taken), "")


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
