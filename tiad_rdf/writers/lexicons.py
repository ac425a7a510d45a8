"""A run as a dictionary of headwords and senses: TEI, LIFT, TBX, StarDict and a page of HTML."""

import math
import struct
import uuid
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from typing import IO, Any, NamedTuple

from tiad_rdf.model.languages import language_name
from tiad_rdf.model.normal import plain_letters
from tiad_rdf.model.run import Run, unreviewed
from tiad_rdf.model.tokens import inflected_forms
from tiad_rdf.model.verdicts import mark_of
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.writers.markup import templates

_TEMPLATES = templates(__package__, guid=lambda name, space=uuid.NAMESPACE_URL: uuid.uuid5(space, name))
_TEMPLATES.filters["alphabetical"] = partial(sorted, key=lambda word: plain_letters(word.form).casefold())
_MAX_KEY = 255
"""Bytes in a StarDict headword."""


class Sense(NamedTuple):
    rows: list[Translation]
    glosses: list[str]
    """The source's own."""
    key: str
    """The scorer's words for it, which no verdict changes."""


class Headword(NamedTuple):
    form: str
    pos: str
    gender: str
    senses: list[Sense]


def genders_in(run: Run) -> Mapping[Word, str]:
    return {word: entry.gender for word, entry in run.evidence().entries.items() if entry.gender}


def headwords(run: Run) -> Iterator[Headword]:
    """Yield each source word with its senses in order. A translation with no sense makes one."""
    genders, glosses, scored = genders_in(run), run.evidence().glosses, defaultdict(list)
    for row in unreviewed(run).translations:
        scored[row.source.form, row.pos, _sense(row)].append(row.target.form)
    words: dict[tuple[str, str], dict[tuple[float, str], list[Translation]]] = defaultdict(dict)
    for row in run.translations:
        words[row.source.form, row.pos].setdefault(_sense(row), []).append(row)
    for word, groups in words.items():
        senses = [
            Sense(
                own, list(glosses.get(own[0][:2], ()))[:1], "\n".join(sorted(scored[*word, key] or [key[1]]))
            )
            for key, own in sorted(groups.items(), key=lambda group: group[0][0])
        ]
        yield Headword(*word, genders.get(senses[0].rows[0].source, ""), senses)


def _sense(row: Translation) -> tuple[float, str]:
    return (math.inf, row.target.form) if row.sense is None else (row.sense, "")


def _values(run: Run) -> dict[str, Any]:
    """Return what every template is given."""
    credits = [f"Inferred by tiad-rdf {run.version}, with the scorer {run.scorer}."]
    for source in run.inputs:
        rights = "; ".join(filter(None, (source.credit, source.license)))
        credits.append(f"Source: {source.name} ({rights})." if rights else f"Source: {source.name}.")
    return {
        "run": run,
        "title": run.title or f"{language_name(run.source)}-{language_name(run.target)} dictionary",
        "credits": credits,
        "words": list(headwords(run)),
        "genders": genders_in(run),
        "verdict": lambda row: mark_of(run.verdict_on(row), row.source),
    }


def write_template(name: str, run: Run, file: IO[bytes]) -> None:
    file.write(f"{_TEMPLATES.get_template(name).render(_values(run))}\n".encode())


def write_stardict(run: Run, file: IO[bytes]) -> None:
    """Write a zip of StarDict 3's four files. The `.syn` file leads inflected forms to their entries."""
    values, entries = _values(run), defaultdict(list)
    template: Any = _TEMPLATES.get_template("stardict.html").make_module(values)
    for word in values["words"]:
        entries[word.form.encode()[:_MAX_KEY].decode(errors="ignore").encode()].append(template.entry(word))
    index, articles, places = bytearray(), bytearray(), {}
    for place, key in enumerate(sorted(entries, key=_stardict_order)):
        article, places[key.decode()] = "<br>".join(entries[key]).encode(), place
        index += key + struct.pack(">xII", len(articles), len(article))
        articles += article
    forms = {
        form.encode(): places[lemma]
        for form, lemma in inflected_forms(run.source).items()
        if lemma in places and form != lemma
    }
    synonyms = b"".join(form + struct.pack(">xI", forms[form]) for form in sorted(forms, key=_stardict_order))
    about = template.about(len(places), len(forms), len(index)).encode()
    with zipfile.ZipFile(file, "w") as archive:
        for suffix, content in {"ifo": about, "idx": index, "dict": articles, "syn": synonyms}.items():
            name = f"{run.source}-{run.target}"
            if content or suffix != "syn":
                archive.writestr(zipfile.ZipInfo(f"{name}/{name}.{suffix}"), content, zipfile.ZIP_DEFLATED)


def _stardict_order(word: bytes) -> tuple[bytes, bytes]:
    return word.lower(), word
