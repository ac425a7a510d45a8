"""Runs as they are published: under one base, with their version, and with their IRIs on pages.

A word's page stands at the word's own IRI, and every other IRI is a fragment of a page. So
`run/en-fr/main/bench-noun/banc-noun` is published under `word/en/bench-noun#`. The page follows from the IRI
alone, so no other word can move it, and the IRI is the same whether or not the pages are written.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, count
from typing import NamedTuple
from urllib.parse import unquote

from tiad_rdf.model.normal import plain_letters
from tiad_rdf.model.run import Run
from tiad_rdf.model.words import Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import SECTIONS, Iris, off_page, segment, short_digest
from tiad_rdf.rdf.run_iris import RunIris
from tiad_rdf.rdf.runs import turtle, words_of
from tiad_rdf.rdf.turtle import parsed

MAX_NAME = 100
"""Bytes of a word in the name of its page. File systems take 255, and Windows 260 for a whole path."""

_LANGUAGE = "[a-z]{2,3}(?:-[A-Z][a-z]{3})?"
# An IRI that starts with a word: the word's own, a verdict's, a source translation's, or one under a run.
_OF_A_WORD = re.compile(
    rf"(?:(?:word|review|translation)/(?P<language>{_LANGUAGE})"
    rf"|run/(?P<source_language>{_LANGUAGE})-{_LANGUAGE}/[^/]+(?:/sense)?)"
    r"/(?P<form>[^/]*)-(?P<pos>\w+)(?:/|$)"
)
_PLAIN_SIGNS = " -'’·"
_DIGITS_OF_A_CONCEPTS_PAGE = 2
"""Concepts share 256 pages, since their keys may not do as the names of files."""


def page_of(path: str) -> str:
    """Return the page that describes what we minted at a path under the base, as a path itself."""
    if "#" in path:
        return path.partition("#")[0]
    word = _OF_A_WORD.match(path)
    if word:
        language = word["language"] or word["source_language"]
        return f"word/{language}/{_page_name(word['form'])}-{word['pos']}"
    if path.startswith("concept/"):
        return f"concept/{short_digest([path])[:_DIGITS_OF_A_CONCEPTS_PAGE]}"
    depth = 3 if path.startswith("run/") else 2
    return "/".join(path.split("/")[:depth])


def on_page(path: str) -> str:
    """Return a minted path as its page, or as a fragment of that. `rdf.iris.off_page` undoes this."""
    page = page_of(path)
    if page == path or "#" in path:
        return path
    return f"{page}#{path.removeprefix(page + '/')}"


def onto_pages(turtle: str, base: str) -> str:
    """Return Turtle or N-Triples with each minted IRI on its page. Literals stay as they are."""
    nodes: dict[str, str] = {}

    def moved(found: re.Match[str]) -> str:
        path = found["path"]
        if path is None:
            return found[0]
        if path not in nodes:
            nodes[path] = f"<{base}{on_page(path)}>"
        return nodes[path]

    return _literal_or_minted(base).sub(moved, turtle)


def minted_in(turtle: str, base: str) -> Iterator[str]:
    """Yield the IRIs that we minted under a base, as they occur in Turtle or N-Triples."""
    return (base + path for path in set(_literal_or_minted(base).findall(turtle)) if path)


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
def _literal_or_minted(base: str) -> re.Pattern[str]:
    """Literals are matched too, so that text in them is never taken for an IRI."""
    return re.compile(rf'"(?>[^"\\]++|\\.)*+"|<{re.escape(base)}(?P<path>(?:{"|".join(SECTIONS)})[^>]*)>')


class Version(NamedTuple):
    """One release of a series. All but its IRI may be blank."""

    iri: str
    label: str = ""
    issued: str = ""
    """An xsd:date."""
    notes: str = ""
    """What changed since the one before."""
    is_dated_by_clock: bool = False
    """Whether `issued` is only the day on which it was written, as its publisher gave no date."""

    @property
    def name(self) -> str:
        """What a sentence calls it."""
        if self.label:
            return f"release {self.label}"
        return f"the release of {self.issued}" if self.issued else "an unnamed release"


@dataclass(frozen=True)
class Edition:
    runs: Sequence[Run]
    names: Mapping[str, RunIris]
    """The IRIs of each run by its key, before they move onto pages."""
    version: Version
    has_pages: bool = False
    has_fragments: bool = True
    """Whether IRIs move onto pages. They do not in a series that began before 0.3 with no pages."""

    @property
    def base(self) -> str:
        return self.runs[0].base_iri

    def iri_of(self, run: Run) -> str:
        """Return the published IRI of a run's translation set."""
        return self.names[run.key].dataset

    def path_of(self, run: Run) -> str:
        """Return that IRI's path under the base."""
        return self.iri_of(run).removeprefix(self.base)

    def turtle(self, run: Run) -> Iterator[str]:
        """Yield a run's dump in whole pieces, without the prefixes."""
        return map(self.placed, turtle(run, self.version, self.names[run.key]))

    def placed(self, turtle: str) -> str:
        """Return Turtle with its minted IRIs as they are published."""
        return onto_pages(turtle, self.base) if self.has_fragments else turtle

    def address(self, iri: str) -> str:
        """Return an IRI as it is published."""
        is_moved = self.has_fragments and self._iris.owns(iri)
        return self.base + on_page(iri.removeprefix(self.base)) if is_moved else iri

    def find(self, path: str) -> str:
        """Return the published IRI of what a store or an earlier release has at a path, or else ""."""
        iri = self.base + off_page(path)
        iri = self.address(self._former_names.get(iri, iri))
        return iri if iri in self.minted else ""

    def entries(self, run: Run) -> dict[Word, str]:
        """Return the published IRI of the entry of each headword, translation and pivot in a run."""
        evidence = run.evidence()
        evidence_iris = Iris(evidence.base_iri)
        entries = (evidence.entries.get(word) or evidence_iris.entry(word) for word in words_of(run))
        return {entry.word: self.address(evidence_iris.rebase(entry.iri, self.base)) for entry in entries}

    @cached_property
    def minted(self) -> frozenset[str]:
        """All our IRIs in the dumps."""
        pieces = chain.from_iterable(map(self.turtle, self.runs))
        return frozenset(iri for piece in pieces for iri in minted_in(piece, self.base))

    @cached_property
    def _former_names(self) -> dict[str, str]:
        """The IRIs of rows with senses and of those senses, by the IRIs that they had as pairs of words."""
        names = {}
        for run in self.runs:
            for row in run.pairs():
                if row.source_sense:
                    of_pair = self.names[run.key].translation(row._replace(source_sense=None))
                    of_row = self.names[run.key].translation(row)
                    names[of_pair] = of_row
                    names[f"{of_pair}/source"] = self._iris.sense(row.source_sense)
                    names[f"{of_pair}/target"] = f"{of_row}/target"
        return names

    @cached_property
    def _iris(self) -> Iris:
        return Iris(self.base)


def file_stems(names: Iterable[str]) -> Iterator[str]:
    """Yield a stem for each name's files, which needs no escaping in a URL and is distinct on any disk."""
    taken = set()
    for name in names:
        plain = plain_letters(name).encode("ascii", "ignore").decode().lower()
        stem = "-".join(re.findall("[a-z0-9]+", plain))[:80]
        numbered = (f"{stem}-{number}" for number in count(2))
        free = next(candidate for candidate in chain([stem], numbered) if candidate not in taken)
        taken.add(free)
        yield free


class StatementCount:
    """Counts distinct statements. Runs share their entries, so the number of lines would be too high."""

    def __init__(self) -> None:
        self._hashes: set[int] = set()

    def __len__(self) -> int:
        return len(self._hashes)

    def blocks(self, turtle: Iterable[str]) -> Iterator[bytes]:
        """Yield pieces of our Turtle as blocks of lines, and count them."""
        for block in ntriples.blocks_of(parsed(turtle)):
            self._hashes.update(map(hash, block.splitlines()))
            yield block

    def add(self, other: "StatementCount") -> None:
        self._hashes |= other._hashes
