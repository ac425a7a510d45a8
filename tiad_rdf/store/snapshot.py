"""A store as one reader sees it, which no later change disturbs."""

import hashlib
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pyoxigraph as ox

from tiad_rdf.errors import TiadError
from tiad_rdf.files.outputs import write_whole
from tiad_rdf.store.contents import Contents
from tiad_rdf.version import __version__

if TYPE_CHECKING:
    from tiad_rdf.model.wordgraph import WordGraph
    from tiad_rdf.store.index import Arrays


@dataclass(eq=False)
class Snapshot:
    contents: Contents
    engine: Callable[[], ox.Store]
    """Gives Oxigraph with every statement."""
    cache: Path
    hold: object = None
    """Whatever keeps the snapshot's files from being deleted while it is in use."""

    @cached_property
    def word_graph(self) -> "WordGraph":
        from tiad_rdf.store import index

        def build() -> "Arrays":
            return index.to_arrays(index.query_word_graph(self.contents))

        return index.from_arrays(self.cached("words", build))

    def cached(self, name: str, build: Callable[[], "Arrays"]) -> "Arrays":
        """Return arrays that depend only on the dictionaries, from the cache if it has them whole."""
        import numpy as np

        keys = [part.key for part in self.contents.of_kind("dictionary")]
        path = self.cache / f"{hashlib.sha256(repr((name, keys, __version__)).encode()).hexdigest()[:24]}.npz"
        with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), path.open("rb") as file:
            return dict(np.load(file))
        arrays = build()
        # A store on a read-only disk works without its cache.
        with suppress(OSError, TiadError):
            self.cache.mkdir(exist_ok=True)
            with write_whole(path) as file:
                np.savez(file, allow_pickle=False, **arrays)
        return arrays
