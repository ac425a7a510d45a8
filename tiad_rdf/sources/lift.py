"""LIFT, the lexicon format of FieldWorks, WeSay and The Combine."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import Element, name_of, text_of
from tiad_rdf.model.glosses import is_placeholder, read_gloss
from tiad_rdf.model.pos import label_gender
from tiad_rdf.model.words import Entry, Link
from tiad_rdf.rdf.licenses import credit_line, find_license
from tiad_rdf.sources.links import (
    MANY_HEADWORDS,
    MAX_HEADWORDS,
    LinkMaker,
    is_writing,
    language_and_tag,
    reader,
)
from tiad_rdf.sources.marks import INFERRED, Mark, language_of_tag, marks_in, words_in

RECORDS = ("header", "entry")

_PRIVATE = re.compile(r"q[a-t][a-z]\b|x-", re.IGNORECASE)
# FieldWorks keeps gender among a sense's features, as in `{Infl}[NounAgr:[gen:f]]`.
_GENDER_FEATURE = re.compile(r"\bg[eé]n\w*:([^\W\d]+)", re.IGNORECASE)


class Form(NamedTuple):
    """A text in one writing system: a headword, a gloss or a definition."""

    text: str
    tag: str
    element: Element

    @property
    def language(self) -> str:
        return language_of_tag(self.tag)


@reader
def read_lift(files: Sequence[InputFile], maker: LinkMaker) -> Iterator[Link]:
    (file,) = files
    return lift_links(maker.records(file, *RECORDS), maker)


def lift_links(records: Iterable[Element], maker: LinkMaker) -> Iterator[Link]:
    """Yield the links of a file, given its header and its entries."""
    maker.findings.marked.clear()
    for number, record in numbered(records):
        if name_of(record) == "header":
            notice = text_of(record.find("{*}description/{*}form"))
            maker.findings.license = find_license(notice)
            maker.findings.credit = credit_line([notice])
            maker.note_header(notice)
        elif record.get("dateDeleted"):
            maker.skipped["deleted entries"] += 1
        else:
            yield from _entry_links(record, number, maker)


def numbered(records: Iterable[Element]) -> Iterator[tuple[int, Element]]:
    """Yield each record with the number of entries so far."""
    number = 0
    for record in records:
        if name_of(record) == "entry":
            number += 1
        yield number, record


def senses_of(entry: Element, number: int) -> Iterator[tuple[str, Element]]:
    """Yield each sense and subsense of an entry, with its slot."""
    for position, sense in enumerate(entry.iter("{*}sense", "{*}subsense"), 1):
        yield f"{number}.{position}", sense


def glosses_of(sense: Element) -> list[Form]:
    return _forms(sense, "{*}gloss")


def marks_of(sense: Element, glosses: Sequence[Form]) -> dict[str, Mark]:
    """Return what `gloss` wrote into a sense, by language. Its notes say so, or else its annotations."""
    marks = marks_in(map(text_of, sense.iterchildren("{*}note")))
    annotated = [gloss for gloss in glosses if _is_annotated(gloss)]
    for language in dict.fromkeys(gloss.language for gloss in annotated):
        guesses = words_in(gloss.text for gloss in annotated if gloss.language == language)
        marks.setdefault(language, Mark(language, guesses))
    return marks


def _is_annotated(gloss: Form) -> bool:
    return any(child.get("name") == INFERRED for child in gloss.element)


def _entry_links(entry: Element, number: int, maker: LinkMaker) -> Iterator[Link]:
    headwords = _forms(entry, "{*}citation/{*}form") or _forms(entry, "{*}lexical-unit/{*}form")
    if len(headwords) > MAX_HEADWORDS:
        maker.skipped[MANY_HEADWORDS] += 1
        return
    for slot, sense in senses_of(entry, number):
        glosses = glosses_of(sense)
        marks = marks_of(sense, glosses)
        for language, mark in marks.items():
            texts = [gloss.text for gloss in glosses if gloss.language == language]
            written = words_in(texts, mark.words)
            # FieldWorks' import takes our mark but keeps a gloss of `?`, so nobody has seen the guesses.
            if texts and not written and not mark.is_checked:
                written = mark.words
            maker.findings.marked += mark.report(slot, written)
        meanings = [gloss for gloss in glosses if gloss.language not in marks]
        # In a file that `infer` wrote, a definition is the source's gloss and no translation.
        if not maker.is_inferred:
            meanings = _meanings(sense, meanings)
        if headwords and meanings:
            yield from _sense_links(headwords, meanings, sense, slot, maker)
        else:
            maker.skipped["senses with no gloss" if headwords else "senses with no headword"] += 1


def _meanings(sense: Element, glosses: list[Form]) -> list[Form]:
    """Return a sense's glosses or, if it has none, its definitions. WeSay saves a meaning as a definition."""
    stated = [gloss for gloss in glosses if not is_placeholder(gloss.text)]
    if stated:
        return stated
    definitions = [form for form in _forms(sense, "{*}definition/{*}form") if not is_placeholder(form.text)]
    return definitions or glosses


def _forms(parent: Element, path: str) -> list[Form]:
    """Return the written forms at a path, without those that are empty."""
    forms = (
        Form(text_of(form.find("{*}text")), form.get("lang", ""), form) for form in parent.iterfind(path)
    )
    return [form for form in forms if form.text and is_writing(form.tag)]


def _sense_links(
    headwords: list[Form], meanings: list[Form], sense: Element, slot: str, maker: LinkMaker
) -> Iterator[Link]:
    parts_of_speech, gender = _grammar(sense, maker)
    headword_default, gloss_default = _given_languages(meanings, maker)
    # A bare number is the sense's position in its entry, which does not last.
    identifier = "" if sense.get("id", "").isdigit() else " ".join(sense.get("id", "").split())
    are_definitions = all(name_of(form.element) != "gloss" for form in meanings)
    for pos in parts_of_speech or ("",):
        lefts = [
            maker.entry(form.text, _headword_tag(form.tag, headword_default), pos, gender)
            for form in headwords
        ]
        rights = [maker.entry(form.text, _usable_tag(form.tag, gloss_default), pos) for form in meanings]
        for link in maker.links(lefts, rights, identifier or slot, glosses=True):
            right = _without_description(link.right) if are_definitions else link.right
            yield link._replace(right=right, slot=slot, identifier=identifier)


def _without_description(definition: Entry) -> Entry:
    """Empty the word of a definition that only describes its sense. The sense is still listed."""
    word = definition.word
    if read_gloss(word.form, word.language, word.pos).terms:
        return definition
    return definition._replace(word=word._replace(form=""))


def _given_languages(meanings: list[Form], maker: LinkMaker) -> tuple[str, str]:
    """Return the user's languages for headwords and glosses. They may have been given in either order."""
    first, second = maker.languages or ("", "")
    stated = {language_of_tag(_usable_tag(form.tag, "")) for form in meanings}
    return (second, first) if first in stated and second not in stated else (first, second)


def _headword_tag(tag: str, given: str) -> str:
    # A language that has no code has a private tag, and the user may know better.
    return given if given and _PRIVATE.match(tag) else _usable_tag(tag, given)


def _usable_tag(tag: str, given: str) -> str:
    """Return a tag if it names a language. ELAN writes labels such as `english-lang-prop`, or nothing."""
    if language_of_tag(tag):
        return tag
    first_word = re.split(r"[-_ ]", tag)[0]
    named = language_and_tag(first_word)[1] if len(first_word) > 3 else ""
    is_code = len(first_word) in (2, 3)
    return named or (tag if is_code or not given else given)


def _grammar(sense: Element, maker: LinkMaker) -> tuple[tuple[str, ...], str]:
    """Return the parts of speech and gender of a sense, or else of the sense that it is part of."""
    infos = (
        node.find("{*}grammatical-info")
        for node in (sense, *sense.iterancestors("{*}sense", "{*}subsense", "{*}entry"))
    )
    info = next((info for info in infos if info is not None), None)
    if info is None:
        return (), ""
    labels: list[str] = []
    for trait in info.iterfind("{*}trait"):
        value = trait.get("value", "")
        labels += [value] if "gender" in trait.get("name", "").lower() else _GENDER_FEATURE.findall(value)
    gender = label_gender(" ".join(labels), alone=True) or label_gender(info.get("value", ""))
    return maker.parts_of_speech([info.get("value", "")]), gender
