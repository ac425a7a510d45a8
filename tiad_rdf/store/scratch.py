"""A store that lasts as long as the program: parts in a temporary folder, and Oxigraph filled on demand."""

import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pyoxigraph as ox

from tiad_rdf.rdf.iris import DEFAULT_BASE
from tiad_rdf.store import engine, layer, verdicts
from tiad_rdf.store.contents import Contents, new_key
from tiad_rdf.store.snapshot import Snapshot

_MOST_PAIRS_IN_MEMORY = 250_000
"""About four million statements and 2 GB. A larger graph is put on disk."""


class _Room:
    """The temporary folder, which lives as long as any snapshot of it, and the whole graph."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="tiad-rdf-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)
        self.whole: ox.Store | None = None
        self.held = Contents(DEFAULT_BASE, {}, self.path)

    def engine(self, contents: Contents) -> ox.Store:
        if self.whole is None:
            large = sum(map(engine.size, contents.parts.values())) > _MOST_PAIRS_IN_MEMORY
            self.whole = ox.Store(str(self.path / new_key()) if large else None)
        for part in contents.beyond(self.held):
            if part.kind == "dictionary" and not contents.files(part).derived.exists():
                layer.derive(part, contents.files(part), contents.iris)
        with engine.explaining("build the graph in the temporary folder"):
            engine.update(self.whole, self.held, contents)
        self.held = contents
        return self.whole


class Scratch:
    path = None

    def __init__(self) -> None:
        self._room = _Room()
        self.verdicts = verdicts.Verdicts(self._room.path / verdicts.FILE_NAME)
        self._latest = self._snapshot(self._room.held)

    def snapshot(self) -> Snapshot:
        return self._latest

    @contextmanager
    def change(self) -> Iterator[Contents]:
        old = self._latest
        new = old.contents.copy(self._room.path)
        with engine.explaining("write to the temporary folder"):
            yield new
        self._latest = self._snapshot(new)
        if self._room.whole is not None:
            self._room.engine(new)  # A graph that the user holds shows the change.

    def _snapshot(self, contents: Contents) -> Snapshot:
        room = self._room
        return Snapshot(contents, partial(room.engine, contents), room.path / "cache", self.verdicts, room)
