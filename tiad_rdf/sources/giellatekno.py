"""The XML in which Giellatekno and GiellaLT keep their dictionaries."""

import re
from collections.abc import Iterator, Sequence

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import XML_ID, XML_LANG, Element, name_of, text_of
from tiad_rdf.model.words import Entry, Link
from tiad_rdf.rdf.licenses import credit_line, find_license
from tiad_rdf.sources.links import MANY_HEADWORDS, MAX_HEADWORDS, LinkMaker, reader
from tiad_rdf.sources.marks import language_of_tag
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.protocol import Findings, ReadOptions

# Giellatekno joins two codes of three letters, as in `N_smenob.xml` and `<r id="smenob">`.
_JOINED_CODES = re.compile(r"(?<![a-z])([a-z]{3})([a-z]{3})(?![a-z])")
_TAGS = {
    "A": "adjective",
    "Prop": "properNoun",
    "Po": "postposition",
    "Pr": "preposition",
    "Pcle": "particle",
    "CC": "coordinatingConjunction",
    "CS": "subordinatingConjunction",
    "Phrase": "",
}
_PARTS_OF_SPEECH = {tag.lower(): name for tag, name in _TAGS.items()}


def read_giellatekno(files: Sequence[InputFile], options: ReadOptions, findings: Findings) -> Iterator[Link]:
    (file,) = files
    return reader(lambda _, maker: _links(file, options.headwords, maker))(files, options, findings)


def _links(file: InputFile, headword_option: str, maker: LinkMaker) -> Iterator[Link]:
    languages = ("", "")
    for number, record in enumerate(maker.records(file, "lics", "e")):
        if name_of(record) == "lics":
            terms = " ".join(map(text_of, record.iterfind("{*}lic")))
            maker.findings.license = find_license(terms)
            unread_terms = [] if maker.findings.license else [terms]
            maker.findings.credit = credit_line([text_of(record.find("{*}ref"))], unread_terms)
        elif record.find("{*}mg") is None:
            maker.skipped["entries with no sense"] += 1
        else:
            if not all(languages):
                languages = _default_languages(file, record, headword_option, maker)
            yield from _entry_links(record, number, languages, maker)


def _default_languages(
    file: InputFile, entry: Element, headword_option: str, maker: LinkMaker
) -> tuple[str, str]:
    """Return the languages of the headwords and translations that are not tagged. Either may be ""."""
    root = entry.getroottree().getroot()
    tags = (part.get(XML_LANG) for part in entry.iter("{*}tg", "{*}t"))
    translated_into = language_of_tag(next(filter(None, tags), ""))
    pairs = [
        *_JOINED_CODES.findall(root.get("id", "")),
        languages_in_name(file.plain_name) or ("", ""),
        maker.languages or ("", ""),
    ]
    # Any word of six letters may look like two codes, so in a name they must agree with the translations.
    in_name = _JOINED_CODES.findall(file.plain_name)
    pairs += [(first, second) for first, second in in_name if language_of_tag(second) == translated_into]
    known = ((language_of_tag(first), language_of_tag(second)) for first, second in pairs)
    headwords, translations = next(filter(all, known), ("", ""))
    if headwords and headwords == translated_into:
        headwords, translations = translations, headwords
    return root.get(XML_LANG) or headwords or headword_option, translations or translated_into


def _entry_links(entry: Element, number: int, languages: tuple[str, str], maker: LinkMaker) -> Iterator[Link]:
    headword_language, translation_language = languages
    lemmas = entry.findall("{*}lg/{*}l")
    if not lemmas or len(lemmas) > MAX_HEADWORDS:
        maker.skipped[MANY_HEADWORDS if lemmas else "entries with no headword"] += 1
        return
    for position, sense in enumerate(entry.iterfind("{*}mg"), 1):
        translations = list(_translations(sense, translation_language))
        if not translations:
            maker.skipped["senses with no translation"] += 1
        slot = f"{number}.{position}"
        identifier = sense.get(XML_ID, "")
        for lemma in lemmas:
            for pos in _parts_of_speech(lemma, maker) or ("",):
                left = maker.entry(text_of(lemma), lemma.get(XML_LANG, headword_language), pos)
                rights = [_translation(word, language, pos, maker) for word, language in translations]
                for link in maker.links([left], rights, slot, glosses=True):
                    yield link._replace(slot=slot, identifier=identifier)


def _translations(sense: Element, default: str) -> Iterator[tuple[Element, str]]:
    """Yield a sense's translations with their languages. A phrase (`tf`) serves where there is no word."""
    for group in sense.iterfind("{*}tg"):
        words = [word for word in group.iterfind("{*}t") if text_of(word)]
        phrases = [phrase for phrase in group.iterfind("{*}tf") if text_of(phrase)]
        for translation in words or phrases:
            yield translation, translation.get(XML_LANG) or group.get(XML_LANG) or default


def _translation(word: Element, language: str, headword_pos: str, maker: LinkMaker) -> Entry | None:
    stated = _parts_of_speech(word, maker)
    pos = stated[0] if stated and headword_pos not in stated else headword_pos
    return maker.entry(text_of(word), language, pos)


def _parts_of_speech(word: Element, maker: LinkMaker) -> tuple[str, ...]:
    if word.get("type") == "Prop":
        return ("properNoun",)
    label = word.get("pos", "")
    if label.lower().startswith("mwe"):  # A multiword expression lists the parts of speech of its words.
        return ()
    return maker.parts_of_speech([_PARTS_OF_SPEECH.get(label.lower(), label)])
