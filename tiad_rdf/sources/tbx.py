"""TBX termbases, in the editions of 2008 and 2019. A concept is one sense."""

import re
from collections.abc import Iterator, Sequence

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import XML_LANG, Element, name_of, text_of
from tiad_rdf.model.pos import label_gender
from tiad_rdf.model.words import Entry, Link
from tiad_rdf.rdf.licenses import credit_line, find_license
from tiad_rdf.sources.links import LinkMaker, count_pairs, reader
from tiad_rdf.sources.protocol import MAX_PAIRS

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
            continue
        terms = list(_terms(record, maker))
        if count_pairs(maker.by_language(terms)) > MAX_PAIRS:
            maker.skipped[f"concepts that give over {MAX_PAIRS:,} pairs"] += 1
        elif len({term.word.language for term in terms}) < 2:
            maker.skipped["concepts in only one language"] += 1
        else:
            yield from maker.concept(terms, record.get("id") or str(number), glosses=True)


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
                if entry := maker.entry(text, language, pos, gender):
                    yield entry


def _notes(term: Element) -> dict[str, list[str]]:
    """Return a term's data by category, which is given as a type (DCA) or as an element's name (DCT)."""
    notes: dict[str, list[str]] = {}
    for element in term.iterdescendants():
        parts = next(element.iterancestors("{*}termCompList", "{*}termCompSec"), None)
        if parts is None and not len(element):
            category = (element.get("type") or name_of(element)).lower().replace(" ", "")
            name, _, value = (text := text_of(element)).partition(": ")
            category, text = (_IN_NOTES[name], value) if name in _IN_NOTES else (category, text)
            notes.setdefault(category, []).append(text)
    return notes
