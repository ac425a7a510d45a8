"""Runs as they are published: under one base, with their version, and perhaps with their IRIs on pages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from typing import NamedTuple

from tiad_rdf.model.normal import plain_letters
from tiad_rdf.model.run import Run
from tiad_rdf.model.words import Word
from tiad_rdf.publishing.addresses import minted_in, on_page, onto_pages
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.runs import paragraph, turtle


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

    def properties(self) -> dict[str, list[str]]:
        return {
            "dcat:version": [literal(self.label)] if self.label else [],
            "dct:issued": [f'"{self.issued}"^^xsd:date'] if self.issued else [],
        }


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
        version = self.version.properties() if self.version else {}
        stamp = [paragraph(f"<{run_iri(run)}>", version)] if any(version.values()) else []
        return map(self.placed, chain(turtle(run), stamp))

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


def run_iri(run: Run) -> str:
    return Iris(run.base_iri).run(run.source, run.target, run.name)


def file_stems(names: Iterable[str]) -> Iterator[str]:
    """Yield a stem for each name's files, which needs no escaping in a URL and is distinct on any disk."""
    taken = set()
    for name in names:
        plain = plain_letters(name).encode("ascii", "ignore").decode().lower()
        stem = "-".join(re.findall("[a-z0-9]+", plain))[:80]
        stems = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        taken.add(free := next(one for one in stems if one not in taken))
        yield free
