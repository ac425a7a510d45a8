"""Runs as they are published: under one base, with their version, and perhaps with their IRIs on pages.

In a release with pages, a word's page stands at the word's own IRI, and every other IRI is a fragment of a
page. So `run/en-fr/oneta/bench-noun/banc-noun` is published under `word/en/bench-noun#`. The page follows
from the IRI alone, so no other word can move it.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, count
from typing import NamedTuple
from urllib.parse import unquote

from tiad_rdf.model.normal import plain_letters
from tiad_rdf.model.run import Run
from tiad_rdf.model.words import Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import SECTIONS, Iris, segment
from tiad_rdf.rdf.runs import turtle
from tiad_rdf.rdf.turtle import parsed

MAX_NAME = 100
"""Bytes of a word in the name of its page. File systems take 255, and Windows 260 for a whole path."""

_LANGUAGE = "[a-z]{2,3}(?:-[A-Z][a-z]{3})?"
# An IRI that starts with a word: the word's own, a verdict's, a source translation's, or one under a run.
_OF_A_WORD = re.compile(
    rf"(?:(?:word|review|translation)/({_LANGUAGE})|run/({_LANGUAGE})-{_LANGUAGE}/[^/]+(?:/sense)?)"
    r"/([^/]*)-(\w+)(?:/|$)"
)
_PLAIN_SIGNS = " -'’·"


def page_of(path: str) -> str:
    """Return the page that describes what we minted at a path under the base, as a path itself."""
    if "#" in path:
        return path.partition("#")[0]
    if word := _OF_A_WORD.match(path):
        return f"word/{word[1] or word[2]}/{_page_name(word[3])}-{word[4]}"
    return "/".join(path.split("/")[: 3 if path.startswith("run/") else 2])


def on_page(path: str) -> str:
    """Return a minted path as its page, or as a fragment of that."""
    page = page_of(path)
    return path if page == path or "#" in path else f"{page}#{path.removeprefix(page + '/')}"


def onto_pages(turtle: str, base: str) -> str:
    """Return Turtle or N-Triples with each minted IRI on its page. Literals stay as they are."""
    return _minted(base).sub(lambda found: f"<{base}{on_page(found[1])}>" if found[1] else found[0], turtle)


def minted_in(turtle: str, base: str) -> Iterator[str]:
    """Yield the IRIs that we minted under a base, as they occur in Turtle or N-Triples."""
    return (base + path for path in set(_minted(base).findall(turtle)) if path)


def plain_name(text: str) -> str:
    """Return text with a hyphen for each character that some file system or host treats as special."""
    kept = (sign if unicodedata.category(sign)[0] in "LMN" or sign in _PLAIN_SIGNS else "-" for sign in text)
    return "".join(kept).encode()[:MAX_NAME].decode(errors="ignore")


@lru_cache(maxsize=1 << 17)
def _page_name(form: str) -> str:
    """Words that a file system may not tell apart, such as Bill and bill, share a page."""
    # Windows compares capitals, so that the dotless i equals i, and macOS compares folded letters.
    return segment(plain_name(unicodedata.normalize("NFC", unquote(form).upper().casefold())))


@lru_cache
def _minted(base: str) -> re.Pattern[str]:
    return re.compile(rf'"(?:[^"\\]++|\\.)*+"|<{re.escape(base)}((?:{"|".join(SECTIONS)})[^>]*)>')


class Version(NamedTuple):
    """One release of a series. All but its IRI may be blank."""

    iri: str
    label: str = ""
    issued: str = ""
    """An xsd:date."""
    notes: str = ""
    """What changed since the one before."""

    @property
    def name(self) -> str:
        """What a sentence calls it."""
        if self.label:
            return f"release {self.label}"
        return f"the release of {self.issued}" if self.issued else "an unnamed release"


@dataclass(frozen=True)
class Edition:
    runs: Sequence[Run]
    version: Version | None = None
    has_pages: bool = False

    @property
    def base(self) -> str:
        return self.runs[0].base_iri

    def turtle(self, run: Run) -> Iterator[str]:
        """Yield a run's dump in whole pieces, without the prefixes."""
        return map(self.placed, turtle(run, self.version))

    def placed(self, turtle: str) -> str:
        """Return Turtle with its minted IRIs as they are published."""
        return onto_pages(turtle, self.base) if self.has_pages else turtle

    def address(self, iri: str) -> str:
        """Return an IRI as it is published."""
        is_moved = self.has_pages and self._iris.owns(iri)
        return self.base + on_page(iri.removeprefix(self.base)) if is_moved else iri

    def entries(self, run: Run) -> dict[Word, str]:
        """Return the published IRI of each entry that a run's dump describes."""
        evidence = run.evidence()
        minter = Iris(evidence.base_iri)
        words = {w for row in run.translations for w in chain((row.source, row.target), *row.paths)}
        given = {word: (evidence.entries.get(word) or minter.entry(word)).iri for word in words}
        return {word: self.address(minter.rebase(iri, self.base)) for word, iri in given.items()}

    @cached_property
    def minted(self) -> frozenset[str]:
        """All our IRIs in the dumps."""
        pieces = chain.from_iterable(map(self.turtle, self.runs))
        return frozenset(iri for piece in pieces for iri in minted_in(piece, self.base))

    @cached_property
    def _iris(self) -> Iris:
        return Iris(self.base)


def file_stems(names: Iterable[str]) -> Iterator[str]:
    """Yield a stem for each name's files, which needs no escaping in a URL and is distinct on any disk."""
    taken = set()
    for name in names:
        plain = plain_letters(name).encode("ascii", "ignore").decode().lower()
        stem = "-".join(re.findall("[a-z0-9]+", plain))[:80]
        stems = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        taken.add(free := next(one for one in stems if one not in taken))
        yield free


class StatementCount:
    """Counts distinct statements. Runs share their entries, so the number of lines would be too high."""

    def __init__(self) -> None:
        self._hashes: set[int] = set()

    def __len__(self) -> int:
        return len(self._hashes)

    def blocks(self, turtle: Iterable[str]) -> Iterator[bytes]:
        """Yield pieces of our Turtle as blocks of lines."""
        for block in ntriples.blocks_of(parsed(turtle)):
            self._hashes.update(map(hash, block.splitlines()))
            yield block

    def add(self, other: "StatementCount") -> None:
        self._hashes |= other._hashes
