"""A run as a StarDict 3 dictionary, for e-readers and GoldenDict."""

import struct
import zipfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import IO, Any, NamedTuple

from tiad_rdf.model.run import Run
from tiad_rdf.model.tokens import inflected_forms
from tiad_rdf.model.typed import by_ending, fold
from tiad_rdf.writers.credits import INFLECTIONS, credit_lines
from tiad_rdf.writers.entries import Headword, headwords
from tiad_rdf.writers.markup import templates
from tiad_rdf.writers.presentation import Presentation

_TEMPLATES = templates(__package__)
_MAX_KEY = 255
"""Bytes in a headword."""


class _Synonym(NamedTuple):
    form: str
    place: int
    """That of its headword in the index."""


def write_stardict(run: Run, file: IO[bytes]) -> None:
    """Write a zip of the format's four files. The `.syn` file leads inflected forms to their entries."""
    template: Any = _TEMPLATES.get_template("stardict.html").make_module(
        {"run": run, "look": Presentation(run, "en")}
    )
    homographs = defaultdict(list)
    for word in headwords(run):
        homographs[word.form.encode()[:_MAX_KEY].decode(errors="ignore")].append(word)
    keys = sorted(homographs, key=_stardict_order)
    index, articles = bytearray(), bytearray()
    for key in keys:
        article = "<br>".join(map(template.entry, homographs[key])).encode()
        index += key.encode() + struct.pack(">xII", len(articles), len(article))
        articles += article
    synonyms = _synonyms(run.source, keys, homographs)
    credits = [*credit_lines(run), str(INFLECTIONS)] if synonyms else credit_lines(run)
    members = {
        "ifo": template.about(len(keys), len(synonyms), len(index), credits).encode(),
        "idx": index,
        "dict": articles,
    }
    if synonyms:
        members["syn"] = b"".join(form.encode() + struct.pack(">xI", place) for form, place in synonyms)
    name = f"{run.source}-{run.target}"
    with zipfile.ZipFile(file, "w") as archive:
        for suffix, content in members.items():
            archive.writestr(zipfile.ZipInfo(f"{name}/{name}.{suffix}"), content, zipfile.ZIP_DEFLATED)


def _synonyms(language: str, keys: Sequence[str], homographs: Mapping[str, list[Headword]]) -> list[_Synonym]:
    """Return the listed forms of the headwords, once for each headword that they may belong to."""
    places = {key: place for place, key in enumerate(keys)}
    by_folded = {(fold(key), word.pos): key for key in keys for word in homographs[key]}
    found = set()
    for form, lemma in inflected_forms(language).items():
        if lemma in places:
            guesses = (by_folded.get((guess.form, guess.pos)) for guess in by_ending(fold(form), language))
            found |= {_Synonym(form, places[key]) for key in (lemma, *guesses) if key and key != form}
    return sorted(found, key=lambda synonym: (_stardict_order(synonym.form), synonym.place))


def _stardict_order(word: str) -> tuple[bytes, bytes]:
    """Order words as the format's readers do: by their bytes, with ASCII letters in lower case first."""
    return word.encode().lower(), word.encode()
