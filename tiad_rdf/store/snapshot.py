"""A store as one reader sees it, which no later change disturbs. Only the verdicts are always the latest."""

import threading
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tiad_rdf.files.folders import TemporaryFolder
from tiad_rdf.model.verdicts import Pair, Verdict
from tiad_rdf.model.words import Link, Word
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.sparql.shards import Pieces
from tiad_rdf.store import runs
from tiad_rdf.store.parts import Contents, Part
from tiad_rdf.store.tables import LinkTable, run_in
from tiad_rdf.store.verdicts import Verdicts
from tiad_rdf.writers.result import Result, reviewed

if TYPE_CHECKING:
    import pyoxigraph as ox

    from tiad_rdf.files.cache import Arrays
    from tiad_rdf.model.wordgraph import WordGraph
    from tiad_rdf.sparql.index import Index


class Snapshot:
    def __init__(
        self, contents: Contents, store: Path, verdicts: Verdicts, temporary: TemporaryFolder | None
    ) -> None:
        self.contents, self.verdicts, self.cache = contents, verdicts, store / "cache"
        self._index_root, self._temporary = store / "index", temporary
        self._indexes: dict[str, tuple[object, Index]] = {}
        self._indexing = threading.Lock()
        self._last_run: dict[str, Result] = {}

    @cached_property
    def word_graph(self) -> "WordGraph":
        from tiad_rdf.store import wordgraphs

        return wordgraphs.from_arrays(
            self.cached("words", lambda: wordgraphs.to_arrays(wordgraphs.word_graph(self._tables())))
        )

    @cached_property
    def genders(self) -> dict[Word, str]:
        """The genders that any dictionary gives a word, as `Entry.gender` has them."""
        found = defaultdict(set)
        with without_collector():
            for word, gender in (pair for table in self._tables() for pair in table.genders()):
                found[word].update(gender.split())
            return {word: " ".join(sorted(names)) for word, names in found.items()}

    def link_table(self, part: Part) -> LinkTable:
        return self.contents.files(part).link_table()

    def links(self, part: Part, forms: Container[str] | None = None) -> Iterator[Link]:
        """Yield a dictionary's links, or only those that have one of some written forms."""
        return self.link_table(part).links(forms)

    def run(self, part: Part) -> Result:
        """Return a saved run with all its rows, and no verdict laid over it."""
        run = self._last_run.get(part.key)
        if run is None:
            run = run_in(self.contents.files(part).columns(), self.contents.base_iri)
            self._last_run = {part.key: run}  # A review asks for the same run after each verdict.
        return run

    def reviewed_size(self, part: Part, verdicts: Mapping[Pair, Verdict]) -> int:
        """Return how many translations a run has under some verdicts. It is read only if any bears on it."""
        judged = any((first.language, second.language) in part.sizes for first, second in verdicts)
        return len(reviewed(self.run(part), verdicts)) if judged else part.size

    def stale(self, part: Part) -> str:
        """Say how a run's sources have changed since it was saved, or return "" if they have not."""
        return runs.staleness(self.contents, part)

    def pieces(self, verdicts: Mapping[Pair, Verdict]) -> Pieces:
        return Pieces(self.contents, verdicts, self.run)

    def index(self, base_iri: str | None = None) -> "Index":
        """Return the index of every statement under the verdicts of this moment, building what is missing."""
        from tiad_rdf.sparql.index import index_of

        base = base_iri or self.contents.base_iri
        with self._indexing:
            stamp = self.verdicts.stamp()
            earlier, index = self._indexes.get(base, (None, None))
            if not (index and earlier == stamp and index.exists()):
                pieces, iris = self.pieces(self.verdicts.all()), self.contents.iris
                index = index_of(pieces, iris, base, self._index_root, self._temporary, index)
                self._indexes[base] = stamp, index
            return index

    def engine(self) -> "ox.Store":
        """Return Oxigraph with every statement. It lasts as long as the snapshot, or until its next call."""
        return self.index().engine

    def cached(self, name: str, build: Callable[[], "Arrays"]) -> "Arrays":
        """Return arrays that depend only on the dictionaries, from the cache if it has them whole."""
        from tiad_rdf.files.cache import cached

        return cached(self.cache, (name, [part.key for part in self.contents.of_kind("dictionary")]), build)

    def _tables(self) -> Iterator[LinkTable]:
        return map(self.link_table, self.contents.of_kind("dictionary"))
