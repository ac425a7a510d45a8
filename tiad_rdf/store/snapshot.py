"""A store as one reader sees it, which no later change disturbs. Only the verdicts are always the latest."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pyoxigraph as ox

from tiad_rdf.model.words import Link, Word
from tiad_rdf.store import engine
from tiad_rdf.store.contents import Contents
from tiad_rdf.store.description import Description
from tiad_rdf.store.parts import Part
from tiad_rdf.store.verdicts import Verdicts
from tiad_rdf.writers.result import Result

if TYPE_CHECKING:
    from tiad_rdf.files.cache import Arrays
    from tiad_rdf.model.wordgraph import WordGraph
    from tiad_rdf.store.index import Index


@dataclass(eq=False)
class Snapshot:
    contents: Contents
    engine: Callable[[], ox.Store]
    """Gives Oxigraph with every statement."""
    cache: Path
    verdicts: Verdicts
    hold: object = None
    """Whatever keeps the snapshot's files from being deleted while it is in use."""
    _indexes: dict[str, tuple[object, "Index"]] = field(default_factory=dict)

    @cached_property
    def word_graph(self) -> "WordGraph":
        from tiad_rdf.store import words

        return words.from_arrays(
            self.cached("words", lambda: words.to_arrays(words.word_graph(self.contents)))
        )

    @cached_property
    def genders(self) -> dict[Word, str]:
        """The genders that any dictionary gives a word, as `Entry.gender` has them."""
        found = defaultdict(set)
        for part in self.contents.of_kind("dictionary"):
            for entry in (entry for link in self.links(part) for entry in link[:2] if entry.gender):
                found[entry.word].update(entry.gender.split())
        return {word: " ".join(sorted(names)) for word, names in found.items()}

    def links(self, part: Part, forms: Container[str] | None = None) -> Iterator[Link]:
        """Yield a dictionary's links, or only those that have one of some written forms."""
        return self.contents.files(part).read_links(forms)

    def run(self, part: Part) -> Result:
        """Return a saved run with all its rows, and no verdict laid over it."""
        return Description(engine.statements(self.contents, [part])).run()

    def stale(self, part: Part) -> str:
        """Say how a run's sources have changed since it was inferred, or return "" if they have not."""
        held = {own.name: own.digest for own in self.contents.of_kind("dictionary")}
        inputs = self.run(part).inputs
        return ", ".join(f"{own.name} has changed" for own in inputs if held.get(own.name) != own.digest)

    def index(self, base_iri: str | None = None) -> "Index":
        """Return the index of every statement under the verdicts of this moment, building what is missing."""
        from tiad_rdf.store.index import Index

        base, stamp = base_iri or self.contents.base_iri, self.verdicts.stamp()
        if base not in self._indexes or self._indexes[base][0] != stamp:
            self._indexes[base] = stamp, Index(self.contents, self.verdicts.all(), base)
        return self._indexes[base][1]

    def cached(self, name: str, build: Callable[[], "Arrays"]) -> "Arrays":
        """Return arrays that depend only on the dictionaries, from the cache if it has them whole."""
        from tiad_rdf.files.cache import cached

        return cached(self.cache, (name, [part.key for part in self.contents.of_kind("dictionary")]), build)
