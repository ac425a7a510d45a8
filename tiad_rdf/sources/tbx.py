"""TBX termbases, in the editions of 2008 and 2019. Each entry is a concept."""

import re
from collections.abc import Iterator, Sequence

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import XML_LANG, Element, name_of, text_of
from tiad_rdf.model.concepts import by_language
from tiad_rdf.model.pos import label_gender
from tiad_rdf.model.words import Entry, Link
from tiad_rdf.rdf.licenses import credit_line, find_license
from tiad_rdf.sources.links import LinkMaker, reader

_HEADERS = ("martifHeader", "tbxHeader", "header")
_TERM_SECTIONS = ("{*}tig", "{*}ntig", "{*}termSec")
_REJECTED = re.compile(r"deprecated|superseded|not ?recommended|obsolete|forbidden|rejected", re.IGNORECASE)
_STATUSES = ("administrativestatus", "normativeauthorization", "termstatus", "status", "usagestatus")
# TBX-Basic has only four parts of speech and three genders, so our writer gives any other in a note.
_IN_NOTES = {"Part of speech": "partofspeech", "Gender": "grammaticalgender"}
# The Icelandic Term Bank writes countries' codes for these languages.
_ICELANDIC_CODES = {"dk": "da", "sf": "fi", "gl": "kl"}
_ICELANDIC_BANK = "ordabanki"


@reader
def read_tbx(files: Sequence[InputFile], maker: LinkMaker) -> Iterator[Link]:
    (file,) = files
    for number, record in enumerate(maker.records(file, *_HEADERS, "termEntry", "conceptEntry")):
        if name_of(record) in _HEADERS:
            _read_rights(record, maker)
        else:
            yield from _read_concept(record, record.get("id") or str(number), maker)


def _read_concept(record: Element, key: str, maker: LinkMaker) -> Iterator[Link]:
    """Keep a concept, and yield it as a sense of its first language's terms, glossed in the others."""
    terms = list(_terms(record, maker))
    if len(by_language(terms)) < 2:
        maker.skipped["concepts in only one language"] += 1
        return
    definitions = [
        element for element in record.iter("{*}descrip", "{*}definition") if _is_definition(element)
    ]
    definition = text_of(definitions[0]) if definitions else ""
    maker.add_concept(key, [word for term in terms for word in maker.terms_in(term)], definition)
    groups = by_language(filter(maker.is_wanted, terms))
    for translations in groups[1:]:
        for link in maker.links(groups[0], translations, key, glosses=True):
            yield link._replace(identifier=record.get("id", ""))


def _is_definition(element: Element) -> bool:
    return "definition" in (name_of(element), element.get("type"))


def _read_rights(header: Element, maker: LinkMaker) -> None:
    title = text_of(header.find(".//{*}title"))
    notices = [
        text_of(paragraph)
        for part in header.iter("{*}publicationStmt", "{*}sourceDesc", "{*}license", "{*}creator")
        for paragraph in (list(part) or [part])
    ]
    maker.note_header(" ".join(notices))
    maker.findings.license = find_license(" ".join(notices))
    maker.findings.credit = credit_line([title], *([notice] for notice in notices))


def _terms(concept: Element, maker: LinkMaker) -> Iterator[Entry]:
    for position, section in enumerate(concept.iterchildren("{*}langSet", "{*}langSec")):
        language = section.get(XML_LANG) or section.get("lang") or ""
        if _ICELANDIC_BANK in concept.get("id", ""):
            language = _ICELANDIC_CODES.get(language.lower(), language)
        if not language and position < len(maker.languages):
            language = maker.languages[position]
        for term in section.iterchildren(*_TERM_SECTIONS):
            notes = _notes(term)
            if any(_REJECTED.search(status) for name in _STATUSES for status in notes.get(name, ())):
                maker.skipped["deprecated terms"] += 1
                continue
            labels = [label for label in notes.get("partofspeech", ()) if label.lower() != "other"]
            gender = label_gender(" ".join(notes.get("grammaticalgender", ())), alone=True)
            text = text_of(term.find(".//{*}term"))
            for pos in maker.parts_of_speech(labels) or ("",):
                entry = maker.entry(text, language, pos, gender)
                if entry:
                    yield entry


def _notes(term: Element) -> dict[str, list[str]]:
    """Return a term's data by category, which is given as a type (DCA) or as an element's name (DCT)."""
    notes: dict[str, list[str]] = {}
    for element in term.iterdescendants():
        parts = next(element.iterancestors("{*}termCompList", "{*}termCompSec"), None)
        if parts is None and not len(element):
            category = (element.get("type") or name_of(element)).lower().replace(" ", "")
            text = text_of(element)
            name, _, value = text.partition(": ")
            if name in _IN_NOTES:
                category, text = _IN_NOTES[name], value
            notes.setdefault(category, []).append(text)
    return notes
