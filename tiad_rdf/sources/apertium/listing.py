"""Listings of Apertium entries, the format of the bundled dictionaries.

Four lines, `# Apertium entries`, `# languages: en es`, `# license: IRI` and `# credit: TEXT`, are followed by
one line for each entry: its left side, its right side and its direction, separated by tabs.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from unicodedata import is_normalized

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.analyses import Analysis
from tiad_rdf.model.normal import normal_form, normal_language
from tiad_rdf.model.words import Entry, Link, Word
from tiad_rdf.rdf.licenses import license_iri
from tiad_rdf.sources.apertium.entries import entry
from tiad_rdf.sources.protocol import Findings, ReadOptions

_KEYS = ("languages", "license", "credit")
_DIRECTIONS = {"": "", "LR": "LR", "RL": "RL"}


def read_listing(files: Sequence[InputFile], options: ReadOptions, findings: Findings) -> Iterator[Link]:
    """Yield a listing's entries."""
    (file,) = files
    lines = enumerate(file.lines(), 1)
    header = dict(line.removeprefix("# ").partition(":")[::2] for _, line in islice(lines, 1 + len(_KEYS)))
    languages, license_, credit = (header.get(key, "").strip() for key in _KEYS)
    if not header.keys() >= set(_KEYS) or len(languages.split()) != 2:
        raise TiadError(f"{file.label}: its first lines must give two languages, the license and the credit.")
    findings.license, findings.credit = license_ and license_iri(license_), normal_form(credit)
    lefts, rights = (_Entries(normal_language(language)) for language in languages.split())
    for number, line in lines:
        try:
            left, right, direction = line.rstrip("\n").split("\t")
            yield Link(lefts[left], rights[right], direction=_DIRECTIONS[direction])
        except (ValueError, KeyError):
            if line.strip():
                raise TiadError(
                    f"{file.label}, line {number}: expected two sides such as cat<n>, and then LR, RL or "
                    "nothing, with tabs between the three."
                ) from None


class _Entries(dict[str, Entry]):
    """One language's entries by their text, each made once."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._grammar: dict[str, tuple[str, str]] = {}

    def __missing__(self, text: str) -> Entry:
        form, _, tags = text.partition("<")
        language, grammar = self._language, self._grammar.get(tags)
        if grammar and form.isalpha() and is_normalized("NFC", form):
            pos, gender = grammar
            made = Entry(Word(form, pos, language), form, language, "", "", gender, text)
        else:
            side = Analysis.parse(text)
            side = Analysis(normal_form(side.lemma), side.tags)
            if not side.lemma or not text.endswith(">"):
                raise KeyError(text)
            made = entry(side, language)
            if "\\" not in text:
                self._grammar[tags] = made.word.pos, made.gender
        self[text] = made
        return made
