"""LIFT, the lexicon format of FieldWorks, WeSay and The Combine."""

import logging
import re
from collections.abc import Generator, Iterator, Sequence

from tiad_rdf.files import safe_xml
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import Element, text_of
from tiad_rdf.model.pos import label_gender
from tiad_rdf.model.words import Link
from tiad_rdf.rdf.licenses import credit_line, find_license
from tiad_rdf.sources import links
from tiad_rdf.sources.links import MANY_HEADWORDS, MAX_HEADWORDS, LinkMaker, is_writing, language_and_tag

_log = logging.getLogger(__name__)

_PRIVATE = re.compile(r"q[a-t][a-z]\b|x-", re.IGNORECASE)
_SHORT = re.compile(r"(\S+ ){0,3}\S*[^\s.!?]")
# FieldWorks keeps gender among a sense's features, as in `{Infl}[NounAgr:[gen:f]]`.
_GENDER_FEATURE = re.compile(r"\bg[eé]n\w*:([^\W\d]+)", re.IGNORECASE)


@links.reader
def read_lift(files: Sequence[InputFile], maker: LinkMaker) -> Iterator[Link]:
    (file,) = files
    if (yield from _links(file, maker, definitions=False)):
        return
    # WeSay asks for a "meaning" and saves it as a definition, so many of its lexicons have no gloss at all.
    maker.skipped.clear()
    if (yield from _links(file, maker, definitions=True)):
        _log.info("%s has no glosses, so definitions of up to four words are read instead.", file.label)


def _links(file: InputFile, maker: LinkMaker, *, definitions: bool) -> Generator[Link, None, bool]:
    """Yield the links of each sense, and return whether any had a meaning of the kind asked for."""
    found = False
    for number, record in enumerate(maker.records(file, "header", "entry")):
        if safe_xml.name_of(record) == "header":
            notice = text_of(record.find("{*}description/{*}form"))
            maker.findings.license, maker.findings.credit = find_license(notice), credit_line([notice])
            maker.note_header(notice)
        elif record.get("dateDeleted"):
            maker.skipped["deleted entries"] += 1
        else:
            heads = _forms(record, "{*}citation/{*}form") or _forms(record, "{*}lexical-unit/{*}form")
            if len(heads) > MAX_HEADWORDS:
                maker.skipped[MANY_HEADWORDS] += 1
                continue
            for position, sense in enumerate(record.iter("{*}sense", "{*}subsense"), 1):
                meanings = _forms(sense, "{*}definition/{*}form" if definitions else "{*}gloss")
                meanings = [each for each in meanings if not definitions or _SHORT.fullmatch(each[0])]
                found = found or bool(meanings)
                if heads and meanings:
                    yield from _linked(heads, meanings, sense, f"{number}.{position}", maker)
                else:
                    maker.skipped["senses with no gloss" if heads else "senses with no headword"] += 1
    return found


def _forms(parent: Element, path: str) -> list[tuple[str, str]]:
    """Return the text and language of each written form at a path, but for those that `gloss` added."""
    forms = (
        (text_of(form.find("{*}text")), form.get("lang", ""))
        for form in parent.iterfind(path)
        if form.find("{*}annotation[@name='inferred']") is None
    )
    return [(text, language) for text, language in forms if text and is_writing(language)]


def _linked(
    heads: list[tuple[str, str]],
    meanings: list[tuple[str, str]],
    sense: Element,
    label: str,
    maker: LinkMaker,
) -> Iterator[Link]:
    names, gender = _grammar(sense, maker)
    # A language that has no code has a private tag, and the user may know better.
    first, second = maker.languages or ("", "")
    stated = {language_and_tag(language)[0] for _, language in meanings}
    first, second = (second, first) if first in stated and second not in stated else (first, second)
    heads = [(text, (first or tag) if not tag or _PRIVATE.match(tag) else tag) for text, tag in heads]
    for pos in names or ("",):
        lefts = [maker.entry(text, language, pos, gender) for text, language in heads]
        rights = [maker.entry(text, language or second, pos) for text, language in meanings]
        yield from maker.links(lefts, rights, sense.get("id") or label, glosses=True)


def _grammar(sense: Element, maker: LinkMaker) -> tuple[tuple[str, ...], str]:
    """Return the parts of speech and gender of a sense, or else of the sense that it is part of."""
    infos = (node.find("{*}grammatical-info") for node in (sense, *sense.iterancestors()))
    info = next((info for info in infos if info is not None), None)
    if info is None:
        return (), ""
    labels: list[str] = []
    for trait in info.iterfind("{*}trait"):
        value = trait.get("value", "")
        labels += [value] if "gender" in trait.get("name", "").lower() else _GENDER_FEATURE.findall(value)
    gender = label_gender(" ".join(labels), alone=True) or label_gender(info.get("value", ""))
    return maker.parts_of_speech([info.get("value", "")]), gender
