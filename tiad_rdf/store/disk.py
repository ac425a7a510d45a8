"""A store in a folder. docs/store.md describes the layout.

Nothing that a reader can see is ever edited. A change builds a new generation of the data beside the
current one, out of hard links to its files, and takes effect when the manifest is replaced.
"""

import os
import shutil
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import pyoxigraph as ox

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import is_hidden
from tiad_rdf.files.locks import Lock, try_lock, wait_for_lock
from tiad_rdf.rdf.iris import DEFAULT_BASE
from tiad_rdf.runtime import progress
from tiad_rdf.store import engine, manifest, verdicts
from tiad_rdf.store.contents import Contents, new_key
from tiad_rdf.store.snapshot import Snapshot

_LOADER_THREADS = min(os.cpu_count() or 1, 2)
"""Each takes about 0.6 GB, and Oxigraph adds threads of its own."""
_PAIRS_WORTH_COMPACTING = 50_000


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.verdicts = verdicts.Verdicts(self.path / verdicts.FILE_NAME)
        self._data = self.path / "data"
        self._latest: Snapshot | None = None

    def snapshot(self) -> Snapshot:
        """Return the store as it is now, with the changes of other processes."""
        contents = manifest.read(self.path)
        if self._latest and self._latest.contents.folder == contents.folder:
            return self._latest
        while not (lock := self._share(contents)):
            earlier, contents = contents, manifest.read(self.path)
            if earlier.folder == contents.folder:
                raise TiadError(
                    f"{contents.folder.parent} is missing or incomplete. Copy the whole store again."
                )
        self._latest = self._snapshot(contents, lock)
        return self._latest

    @contextmanager
    def change(self) -> Iterator[Contents]:
        """Give contents to edit. They take effect together when the block ends, or not at all."""
        existed = self.path.exists()
        if existed and not manifest.is_store(self.path) and self._holds_other_things():
            raise TiadError(f"{self.path} exists and is not a tiad-rdf store. Give a new or empty folder.")
        with engine.explaining(f"change the store {self.path}"):
            lock = wait_for_lock(
                self._data / "write.lock", "Waiting for another process to finish with the store."
            )
            try:
                yield from self._next_generation()
            finally:
                if self._latest:  # A result or graph may still be reading it.
                    weakref.finalize(self._latest, _sweep_after, self.path, self._latest.hold)
                self._latest = None
                self._sweep(existed)
                lock.release()

    def _next_generation(self) -> Iterator[Contents]:
        first = self._never_committed()
        generation = self._data / new_key()
        old = Contents(DEFAULT_BASE, {}, generation) if first else manifest.read(self.path)
        new = old.copy(generation / "parts")
        new.folder.mkdir(parents=True)
        for part in old.parts.values():
            for path in old.files(part).existing():
                link_or_copy(path, new.folder / path.name)
        yield new
        if not first and new.parts == old.parts:
            return
        needed = {path for part in new.parts.values() for path in new.files(part).existing()}
        for path in set(new.folder.iterdir()) - needed:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        self._build_graph(old, new, first)
        (generation / "lock").touch()
        for path in [*generation.rglob("*"), generation, self._data]:
            _sync(path)
        manifest.write(self.path, new)
        _sync(self.path)
        with suppress(TiadError):
            manifest.write(generation, new)  # A spare, should the manifest be lost.
        if new.of_kind("dictionary") != old.of_kind("dictionary"):
            shutil.rmtree(self.path / "cache", ignore_errors=True)

    def _build_graph(self, old: Contents, new: Contents, first: bool) -> None:
        path = str(new.folder.with_name("graph"))
        if not first:
            ox.Store.read_only(str(old.folder.with_name("graph"))).backup(path)
        graph = ox.Store(path)
        engine.update(graph, old, new, threads=_LOADER_THREADS)
        graph.flush()
        added, total = (sum(map(engine.size, parts)) for parts in (new.beyond(old), new.parts.values()))
        if added > max(_PAIRS_WORTH_COMPACTING, total / 4):
            with progress.step("Compacting the graph"):
                graph.optimize()  # Queries then run about four times as fast.

    def _share(self, contents: Contents) -> Lock | None:
        return try_lock(contents.folder.with_name("lock"), shared=True)

    def _snapshot(self, contents: Contents, lock: Lock) -> Snapshot:
        @cache
        def opened() -> ox.Store:
            with engine.explaining(f"open the graph in {contents.folder.parent}"):
                return ox.Store.read_only(str(contents.folder.with_name("graph")))

        return Snapshot(contents, opened, self.path / "cache", self.verdicts, lock)

    def _never_committed(self) -> bool:
        name = manifest.FILE_NAME
        return not (self.path / name).exists() and not any(self._data.glob(f"*/{name}"))

    def _holds_other_things(self) -> bool:
        if not self.path.is_dir():
            return True
        # An empty data/ is what a first load leaves if it is killed at once.
        return any(path != self._data and not is_hidden(path.name) for path in self.path.iterdir()) or (
            self._data.exists() and any(self._data.iterdir())
        )

    def _sweep(self, existed: bool) -> None:
        """Delete the generations that are neither current nor being read."""
        try:
            current = manifest.read(self.path).folder.parent
        except TiadError:
            if self._never_committed():
                shutil.rmtree(self._data, ignore_errors=True)
                if not existed:
                    with suppress(OSError):
                        self.path.rmdir()
            return
        for generation in self._data.iterdir():
            if generation.is_dir() and generation != current:
                with suppress(OSError):
                    if lock := try_lock(generation / "lock", shared=False):
                        shutil.rmtree(generation, ignore_errors=True)
                        lock.release()


def _sweep_after(path: Path, reading: object) -> None:
    """Delete a generation once its last reader here is done, unless a change is under way."""
    assert isinstance(reading, Lock)
    reading.release()
    with suppress(OSError):
        if lock := try_lock(path / "data" / "write.lock", shared=False):
            Folder(path)._sweep(existed=True)
            lock.release()


def link_or_copy(source: Path, target: Path) -> None:
    try:
        target.hardlink_to(source)
    except OSError:
        shutil.copyfile(source, target)


def _sync(path: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
