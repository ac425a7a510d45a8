"""Apertium's bilingual dictionaries, in the XML format of lttoolbox."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import iterparse, release
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.pos import APERTIUM_POS
from tiad_rdf.model.words import Entry, Link, Word
from tiad_rdf.sources.apertium.paradigms import TOO_MANY, Paradigms, Piece
from tiad_rdf.sources.names import settle_languages
from tiad_rdf.sources.protocol import Findings, ReadOptions

_POS = APERTIUM_POS | {
    "vbdo": "verb",
    "detnt": "determiner",
    "adjant": "adjective",
    "cm": "comma",
    **dict.fromkeys(
        ("sent", "lpar", "rpar", "lquest", "lquot", "rquot", "quot", "guio", "apos"), "punctuation"
    ),
}
# apertium-spa.spa.dix, apertium-en-es.en.dix, apertium-en-es.post-es.dix
_MONOLINGUAL_NAME = re.compile(r"apertium-[^.]+\.(post-)?[a-z]{2,3}(_\w+)?\.(meta)?dix", re.IGNORECASE)
_SAMPLE_ENTRIES = 1_000

_ANALYSES = "entries with no tag on the left"
_DIALECT = "entries in the eu-es dialect"


class NotBilingualError(TiadError):
    """A `.dix` that is sound but monolingual, as are most of those in an Apertium package."""


def read_dix(files: Sequence[InputFile], options: ReadOptions, findings: Findings) -> Iterator[Link]:
    """Yield a dictionary's pairs of lemmas, and count in `skipped` the entries that give none.

    `languages` are those of the left and the right side, for a file whose name does not give them.
    """
    (file,), languages, skipped = files, options.languages, findings.skipped
    if _MONOLINGUAL_NAME.fullmatch(file.plain_name):
        raise _monolingual(file)
    languages = settle_languages(file, languages)
    outcomes: Counter[str] = Counter()
    for number, pieces in enumerate(_entries(file), 1):
        flaws = [_flaw(piece) for piece in pieces] or ["entries with an empty paradigm"]
        outcome = TOO_MANY if TOO_MANY in flaws else "" if "" in flaws else flaws[0]
        outcomes[outcome] += 1
        if number == _SAMPLE_ENTRIES:
            _check_kind(file, outcomes)
        if outcome:
            skipped[outcome] += 1
        elif languages:
            yield from _links(
                [piece for piece, flaw in zip(pieces, flaws, strict=True) if not flaw], languages
            )
        else:
            raise TiadError(
                f"{file.label}: no language pair is given. Add an option such as --languages en es for the "
                "left and right sides, or name the file as Apertium does: apertium-eng-spa.eng-spa.dix"
            )
    _check_kind(file, outcomes)


def _entries(file: InputFile) -> Iterator[list[Piece]]:
    """Yield the readings of each entry in the file's sections."""
    paradigms = Paradigms(file.label)
    is_dictionary = False
    for _, element in iterparse(file):
        tag = element.tag
        if tag in ("s", "l", "r", "p", "b", "i", "par"):
            continue
        parent = element.getparent()
        if parent is None:
            is_dictionary = tag == "dictionary"
        elif tag == "e" and parent.tag == "pardef":
            paradigms.add(parent.get("n", ""), element)
        elif tag == "e":
            yield paradigms.expand(element)
        elif tag == "pardef":
            paradigms.declare(element.get("n", ""))
        if tag in ("e", "pardef", "sdef", "section") and parent is not None:
            release(element)
    if not is_dictionary:
        raise TiadError(
            f"{file.label} is not an Apertium dictionary: its root element is not <dictionary>. "
            "If it is a web page, download the raw file."
        )


def _flaw(piece: Piece) -> str:
    """Return why a reading is no pair of words, or ""."""
    if piece.flaw:
        return piece.flaw
    lemmas = normal_form(piece.left), normal_form(piece.right)
    if not all(lemmas):
        return "entries with an empty side"
    if not piece.left_tag and piece.right_tag:
        return _ANALYSES
    if not piece.right_tag:
        return "entries with no tag on the right"
    if {piece.left_tag, piece.right_tag} & {"parol", "pos"}:
        return _DIALECT
    return (
        "entries for prpers, which stands for any personal pronoun"
        if "prpers" in map(str.lower, lemmas)
        else ""
    )


def _links(pieces: list[Piece], languages: tuple[str, str]) -> Iterator[Link]:
    directions: dict[tuple[Entry, Entry], str] = {}
    for piece in pieces:
        pair = (
            _entry(piece.left, piece.left_tag, languages[0]),
            _entry(piece.right, piece.right_tag, languages[1]),
        )
        directions[pair] = piece.direction if directions.get(pair, piece.direction) == piece.direction else ""
    return (Link(left, right, direction=direction) for (left, right), direction in directions.items())


def _entry(lemma: str, tag: str, language: str) -> Entry:
    form = normal_form(lemma)
    return Entry(Word(form, _POS.get(tag, ""), language), form, language)


def _check_kind(file: InputFile, outcomes: Counter[str]) -> None:
    """Refuse a file in which most entries are of a kind that holds no pairs of lemmas."""
    if 2 * outcomes[_DIALECT] > outcomes.total():
        raise TiadError(
            f"{file.label} is in the eu-es dialect (its first tags are parol or pos), which is not "
            "supported. Load that pair's Apertium RDF edition."
        )
    if outcomes[_ANALYSES] > 4 * outcomes[""] and 2 * outcomes[_ANALYSES] > outcomes.total():
        raise _monolingual(file)


def _monolingual(file: InputFile) -> NotBilingualError:
    return NotBilingualError(
        f"{file.label} is a monolingual dictionary, which holds no translations. "
        "Load a bilingual one, named like apertium-eng-spa.eng-spa.dix"
    )
