"""Listings of Apertium entries, the format of the bundled dictionaries.

Four lines, `# Apertium entries`, `# languages: en es`, `# license: IRI` and `# credit: TEXT`, are followed by
one line for each entry: its left side, its right side and its direction, separated by tabs.

A side is a lemma and its tags, as in `vidu<n><f>`. If the word is written otherwise than its lemma, the form
follows, as in `vidu<n><f>vídua`. A side whose tags are unknown has its part of speech in LexInfo's terms and
perhaps a gender, as in `silla<noun><f>`.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from unicodedata import is_normalized

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.analyses import Analysis, gender, gender_tag
from tiad_rdf.model.normal import normal_form, normal_language
from tiad_rdf.model.pos import LEXINFO_POS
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
    header = {}
    for _, line in islice(lines, 1 + len(_KEYS)):
        key, _, value = line.removeprefix("# ").partition(":")
        header[key] = value.strip()
    if not header.keys() >= set(_KEYS) or len(header["languages"].split()) != 2:
        raise TiadError(f"{file.label}: its first lines must give two languages, the license and the credit.")
    findings.license = license_iri(header["license"]) if header["license"] else ""
    findings.credit = normal_form(header["credit"])
    lefts, rights = (_Entries(normal_language(language)) for language in header["languages"].split())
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


def listing_lines(links: Sequence[Link], license_: str, credit: str) -> Iterator[str]:
    """Yield the listing of some links, which all have the same language on the left."""
    languages = f"{links[0].left.word.language} {links[0].right.word.language}"
    yield f"# Apertium entries\n# languages: {languages}\n# license: {license_}\n# credit: {credit}\n"
    yield from sorted({f"{_text(link.left)}\t{_text(link.right)}\t{link.direction}\n" for link in links})


def _text(side: Entry) -> str:
    form, pos, _ = side.word
    if not side.analysis:
        return str(Analysis(form, (pos, gender_tag(side.gender)) if side.gender else (pos,)))
    return side.analysis if Analysis.parse(side.analysis).form == form else side.analysis + form


class _Entries(dict[str, Entry]):
    """One language's entries by their text, each made once."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._with_tags: dict[str, Entry] = {}
        """An entry for each run of tags. Most others with those tags differ from it in their lemma alone."""

    def __missing__(self, text: str) -> Entry:
        lemma, _, tags = text.partition("<")
        like = self._with_tags.get(tags)
        if like and lemma.isalpha() and is_normalized("NFC", lemma):
            word = Word(lemma, like.word.pos, self._language)
            made = Entry(word, lemma, self._language, "", "", like.gender, text if like.analysis else "")
        else:
            made = self._parsed(text)
            if text.endswith(">") and "\\" not in text:
                self._with_tags[tags] = made
        self[text] = made
        return made

    def _parsed(self, text: str) -> Entry:
        end_of_tags = text.rfind(">") + 1
        lemma, tags = Analysis.parse(text[:end_of_tags])
        side = Analysis(normal_form(lemma), tags)
        if not side.lemma or not tags:
            raise KeyError(text)
        made = entry(side, self._language, normal_form(text[end_of_tags:]))
        if tags[0] in LEXINFO_POS:
            return made._replace(gender=gender(("n", *tags[1:])), analysis="")
        return made
