"""The links of a Toolbox lexicon."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.glosses import is_placeholder
from tiad_rdf.model.languages import language_name
from tiad_rdf.model.words import Link
from tiad_rdf.sources.links import LinkMaker, reader
from tiad_rdf.sources.marks import Mark, words_in
from tiad_rdf.sources.protocol import Findings, ReadOptions
from tiad_rdf.sources.toolbox.languages import Languages, languages_of
from tiad_rdf.sources.toolbox.records import (
    DEFINITION,
    GLOSS,
    REVERSAL,
    ToolboxSense,
    plain_text,
    senses_in,
)

_log = logging.getLogger(__name__)


def read_toolbox(files: Sequence[InputFile], options: ReadOptions, findings: Findings) -> Iterator[Link]:
    (file,) = files
    languages = languages_of(file, senses_in(file.lines()), options)
    read = reader(lambda _, maker: toolbox_links(file, senses_in(file.lines()), languages, maker))
    return read(files, options, findings)


def toolbox_links(
    file: InputFile, senses: Iterable[ToolboxSense], languages: Languages, maker: LinkMaker
) -> Iterator[Link]:
    """Yield a link from each sense's headword to its gloss in each language."""
    known = {column: language_name(code) for column, code in languages.columns.items() if code}
    readings = (f"\\g{column} and \\d{column} as {name}" for column, name in known.items())
    _log.info("%s: reading %s.", file.label, ", ".join(readings))
    maker.findings.marked.clear()
    for sense in senses:
        maker.place = f"{file.label}, line {sense.fields[0].lines.start + 1}"
        marks = sense.marks().values()
        for mark in marks:
            maker.findings.marked += mark.report(sense.slot, written_words(sense, mark.marker, mark))
        glosses = _glosses(sense, languages, {mark.marker for mark in marks}, maker)
        if not (sense.headword and glosses):
            maker.skipped["senses with no gloss" if sense.headword else "senses with no headword"] += 1
            continue
        for pos in maker.parts_of_speech([sense.pos]) or ("",):
            left = maker.entry(plain_text(sense.headword), languages.headwords, pos)
            rights = [maker.entry(text, language, pos) for language, text in glosses.items()]
            for link in maker.links([left], rights, sense.slot, glosses=True):
                yield link._replace(slot=sense.slot)


def written_words(sense: ToolboxSense, marker: str, mark: Mark | None) -> tuple[str, ...]:
    """Return the words that a sense has under a marker."""
    ours = mark.words if mark else ()
    as_we_wrote = {plain_text(word): word for word in ours}
    texts = (plain_text(gloss.text) for gloss in sense.written_under(marker))
    return tuple(as_we_wrote.get(word, word) for word in words_in(texts, as_we_wrote))


def _glosses(sense: ToolboxSense, languages: Languages, added: set[str], maker: LinkMaker) -> dict[str, str]:
    """Return a sense's gloss in each language. A definition serves for none, and a reversal for neither."""
    texts: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    placeholders: dict[str, str] = {}
    for role, meaning in sense.meanings():
        language = languages.columns.get(role.column)
        if meaning.marker in added or language == languages.headwords:
            continue
        if not language:
            maker.skipped[f"fields under \\{meaning.marker}, whose language is not known"] += 1
        elif is_placeholder(meaning.text):
            placeholders.setdefault(language, meaning.text)
        else:
            texts[language][role.kind].append(plain_text(meaning.text).replace(" ; ", "; "))
    glosses = {
        language: "; ".join(by_kind[GLOSS] or by_kind[DEFINITION] or by_kind[REVERSAL])
        for language, by_kind in texts.items()
    }
    return glosses or placeholders
