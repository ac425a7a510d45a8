"""Runs as N-Triples, counted on the way."""

from collections.abc import Iterable, Iterator

from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.turtle import parsed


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
