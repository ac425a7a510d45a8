"""Apertium's bilingual dictionaries, in the XML format of lttoolbox."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import iterparse, release
from tiad_rdf.model.analyses import GROUP, Analysis
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.words import Entry, Link
from tiad_rdf.sources.apertium.entries import ANALYSES, DIALECT, UNTAGGED, entry, flaw
from tiad_rdf.sources.apertium.paradigms import GROUP_START, TOO_MANY, Paradigms, Piece
from tiad_rdf.sources.names import settle_languages
from tiad_rdf.sources.protocol import Findings, ReadOptions

# apertium-spa.spa.dix, apertium-en-es.en.dix, apertium-en-es.post-es.dix
_MONOLINGUAL_NAME = re.compile(r"apertium-[^.]+\.(post-)?[a-z]{2,3}(_\w+)?\.(meta)?dix", re.IGNORECASE)
_SAMPLE_ENTRIES = 1_000
_UNTAGGED_SHARE = 0.01
"""Rarer entries with no tags are slips. Commoner ones come from a word list with no parts of speech."""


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
    untagged: list[Link] = []
    for number, pieces in enumerate(readings(file), 1):
        flaws = [piece.flaw or flaw(*sides(piece)) for piece in pieces] or ["entries with an empty paradigm"]
        outcome = TOO_MANY if TOO_MANY in flaws else "" if "" in flaws else flaws[0]
        outcomes[outcome] += 1
        if number == _SAMPLE_ENTRIES:
            _check_kind(file, outcomes)
        if outcome:
            skipped[outcome] += 1
        elif languages:
            for link in _links([p for p, own in zip(pieces, flaws, strict=True) if not own], languages):
                if link.left.analysis:
                    yield link
                else:
                    untagged.append(link)
        else:
            raise TiadError(
                f"{file.label}: no language pair is given. Add an option such as --languages en es for the "
                "left and right sides, or name the file as Apertium does: apertium-eng-spa.eng-spa.dix"
            )
    _check_kind(file, outcomes)
    if len(untagged) >= _UNTAGGED_SHARE * outcomes.total():
        yield from untagged
    elif untagged:
        skipped[UNTAGGED] += len(untagged)


def readings(file: InputFile) -> Iterator[list[Piece]]:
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


def sides(piece: Piece) -> tuple[Analysis, Analysis]:
    """Return the left and the right side of a reading."""
    return Analysis(_lemma(piece.left), piece.left_tags), Analysis(_lemma(piece.right), piece.right_tags)


@lru_cache(maxsize=64)
def _lemma(text: str) -> str:
    return normal_form(text.rstrip(GROUP_START).replace(GROUP_START, GROUP))


def _links(pieces: list[Piece], languages: tuple[str, str]) -> Iterator[Link]:
    directions: dict[tuple[Entry, Entry], str] = {}
    for piece in pieces:
        left, right = sides(piece)
        pair = (
            entry(left, languages[0], normal_form(piece.left)),
            entry(right, languages[1], normal_form(piece.right)),
        )
        directions[pair] = piece.direction if directions.get(pair, piece.direction) == piece.direction else ""
    return (Link(left, right, direction=direction) for (left, right), direction in directions.items())


def _check_kind(file: InputFile, outcomes: Counter[str]) -> None:
    """Refuse a file in which most entries are of a kind that holds no pairs of lemmas."""
    if 2 * outcomes[DIALECT] > outcomes.total():
        raise TiadError(
            f"{file.label} is in the eu-es dialect (its first tags are parol or pos), which is not "
            "supported. Load that pair's Apertium RDF edition."
        )
    if outcomes[ANALYSES] > 4 * outcomes[""] and 2 * outcomes[ANALYSES] > outcomes.total():
        raise _monolingual(file)


def _monolingual(file: InputFile) -> NotBilingualError:
    return NotBilingualError(
        f"{file.label} is a monolingual dictionary, which holds no translations. "
        "Load a bilingual one, named like apertium-eng-spa.eng-spa.dix"
    )
