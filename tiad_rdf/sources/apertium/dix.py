"""Apertium's bilingual dictionaries, in the XML format of lttoolbox."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import Element, iterparse, release
from tiad_rdf.model.analyses import GROUP, Analysis, with_blanks
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.words import Entry, Link
from tiad_rdf.sources.apertium.entries import ANALYSES, DIALECT, JOINED, UNTAGGED, entry, flaw
from tiad_rdf.sources.apertium.paradigms import (
    GROUP_START,
    TAG_END,
    TAG_START,
    TOO_MANY,
    Expansion,
    Paradigms,
)
from tiad_rdf.sources.names import settle_languages
from tiad_rdf.sources.protocol import INFERRED, Findings, ReadOptions

# apertium-spa.spa.dix, apertium-en-es.en.dix, apertium-en-es.post-es.dix
_MONOLINGUAL_NAME = re.compile(r"apertium-[^.]+\.(post-)?[a-z]{2,3}(_\w+)?\.(meta)?dix", re.IGNORECASE)
_TAG = re.compile(f"{TAG_START}([^{TAG_END}]*){TAG_END}")
_NEXT_WORD = re.compile(r"[+\s]\w")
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
    check_name(file)
    languages = settle_languages(file, languages)
    outcomes: Counter[str] = Counter()
    untagged: list[Link] = []
    paradigms = Paradigms(file.label)
    entries = (element for element, paradigm in entries_of(file, paradigms) if paradigm is None)
    for number, element in enumerate(entries, 1):
        if options.skip_inferred and element.get("c", "").startswith("confidence "):
            skipped[INFERRED] += 1
            continue
        pieces = paradigms.expand(element)
        flaws = [_flaw(piece) for piece in pieces] or ["entries with an empty paradigm"]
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


def check_name(file: InputFile) -> None:
    """Refuse a file that is named as a monolingual dictionary."""
    if _MONOLINGUAL_NAME.fullmatch(file.plain_name):
        raise _monolingual(file)


def entries_of(file: InputFile, paradigms: Paradigms) -> Iterator[tuple[Element, str | None]]:
    """Yield each `e` element with the name of its paradigm, to which it has been added, or with None."""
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
            yield element, parent.get("n", "")
        elif tag == "e":
            yield element, None
        elif tag == "pardef":
            paradigms.declare(element.get("n", ""))
        if tag in ("e", "pardef", "sdef", "section") and parent is not None:
            release(element)
    if not is_dictionary:
        raise TiadError(
            f"{file.label} is not an Apertium dictionary: its root element is not <dictionary>. "
            "If it is a web page, download the raw file."
        )


def sides(piece: Expansion) -> tuple[Analysis, Analysis]:
    """Return the left and the right side of a reading."""
    return _side(piece.left).analysis, _side(piece.right).analysis


class _Side(NamedTuple):
    analysis: Analysis
    form: str
    is_one_word: bool


@lru_cache(maxsize=1024)
def _side(text: str) -> _Side:
    """Read one side. Tags before the lemma are its prefixes, and a group after the tags belongs to it."""
    texts, tags = (parts := _TAG.split(text))[::2], parts[1::2]
    start = next((place for place, own in enumerate(texts[:-1]) if own.strip()), 0)
    rest, mark, group = "".join(texts[start + 1 :]).partition(GROUP_START)
    lemma = (texts[start] + mark + group).rstrip(GROUP_START)
    analysis = Analysis(normal_form(lemma.replace(GROUP_START, GROUP)), tuple(filter(None, tags[start:])))
    return _Side(analysis, with_blanks(normal_form(lemma)), not _NEXT_WORD.search(rest))


def _flaw(piece: Expansion) -> str:
    if piece.flaw:
        return piece.flaw
    left, right = _side(piece.left), _side(piece.right)
    return flaw(left.analysis, right.analysis) or ("" if left.is_one_word and right.is_one_word else JOINED)


def _links(pieces: list[Expansion], languages: tuple[str, str]) -> Iterator[Link]:
    directions: dict[tuple[Entry, Entry], str] = {}
    for piece in pieces:
        left, right = _side(piece.left), _side(piece.right)
        pair = entry(left.analysis, languages[0], left.form), entry(right.analysis, languages[1], right.form)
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
