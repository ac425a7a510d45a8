"""A store's folder, and transactions on it. docs/store.md describes the layout.

Files that a reader can see are never edited. A transaction builds a new generation (a folder under data/)
out of hard links to the current one's files, and commits by replacing the manifest.
"""

import shutil
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.files import folders
from tiad_rdf.files.inputs import is_hidden
from tiad_rdf.rdf.iris import DEFAULT_BASE
from tiad_rdf.store import format1, manifest, verdicts
from tiad_rdf.store.parts import Contents, explaining, new_key
from tiad_rdf.store.snapshot import Snapshot

_MARK = "parts"
"""A generation is whole for as long as it has this folder."""


@dataclass(eq=False)
class _Hold:
    """A generation stays on the disk for as long as this object lives."""

    store: Path
    temporary: tuple[folders.TemporaryFolder | None, ...]


@dataclass(frozen=True)
class _Opened:
    """A snapshot, with the folder of parts that the manifest named when it was taken."""

    parts_folder: Path
    snapshot: Snapshot


class Folder:
    """A store on the disk, which gives snapshots to readers and takes changes from one writer at a time."""

    def __init__(self, path: Path | None = None) -> None:
        """With no path, the store is a temporary one, which lasts as long as anything that came from it."""
        self.temporary: folders.TemporaryFolder | None = None
        if path is None:
            self.temporary = folders.TemporaryFolder()
            path = self.temporary.path
        self.path = path.absolute()
        self.verdicts = verdicts.Verdicts(self.path / verdicts.FILE_NAME)
        self._data = self.path / "data"
        self._latest: _Opened | None = None

    def snapshot(self) -> Snapshot:
        """Return the store as it is now, with the changes of other processes."""
        contents = manifest.read(self.path)
        latest = self._latest
        if latest and latest.parts_folder == contents.folder:
            return latest.snapshot
        contents, lock = self._hold_generation(contents)
        parts_folder = contents.folder
        converted = None
        if contents.needs_converting:  # A reader converts a copy. Only a change converts the store itself.
            converted = folders.TemporaryFolder()
            old = contents
            contents = old.copy(converted.path)
            format1.convert(old, contents)
        contents.hold = _Hold(self.path, (self.temporary, converted))
        weakref.finalize(contents.hold, _let_go, self.path, parts_folder, lock)
        snapshot = Snapshot(contents, self.path, self.verdicts, self.temporary)
        self._latest = _Opened(parts_folder, snapshot)
        return snapshot

    def _hold_generation(self, contents: Contents) -> tuple[Contents, folders.Lock]:
        """Keep the generation of some contents from being deleted, or the next one if it has just gone."""
        while True:
            lock = folders.hold_folder(contents.folder.parent, _MARK)
            if lock:
                return contents, lock
            current = manifest.read(self.path)
            if current.folder == contents.folder:
                raise self._lost(current)
            contents = current

    @contextmanager
    def change(self) -> Iterator[Contents]:
        """Give contents to edit. They take effect together when the block ends, or not at all."""
        existed = self.path.exists()
        if existed and not manifest.is_store(self.path) and self._holds_other_things():
            raise TiadError(f"{self.path} exists and is not a tiad-rdf store. Give a new or empty folder.")
        action = "write to the temporary folder" if self.temporary else f"change the store {self.path}"
        with explaining(action):
            lock = folders.wait_for_lock(
                self._data / "write.lock", "Waiting for another process to finish with the store."
            )
            try:
                yield from self._next_generation()
            finally:
                self._latest = None
                self._sweep(existed)
                lock.release()

    def _next_generation(self) -> Iterator[Contents]:
        """Yield a copy of the contents in a new generation, and commit it if the caller changes it."""
        is_new_store = self._never_committed()
        generation = self._data / new_key()
        old = Contents(DEFAULT_BASE, {}, generation) if is_new_store else manifest.read(self.path)
        if not is_new_store and not old.folder.is_dir():
            raise self._lost(old)
        new = old.copy(generation / _MARK)
        new.folder.mkdir(parents=True)
        if old.needs_converting:
            format1.convert(old, new)
        else:
            for part in old.parts.values():
                old.files(part).copy_to(new.files(part))
        yield new
        is_same = (new.base_iri, new.inventory, new.parts) == (old.base_iri, old.inventory, old.parts)
        if is_same and not is_new_store and not new.verdicts:
            return
        self._commit(new)
        if _dictionary_keys(old) != _dictionary_keys(new):
            shutil.rmtree(self.path / "cache", ignore_errors=True)

    def _commit(self, new: Contents) -> None:
        generation = new.folder.parent
        needed = {path for path in _part_paths(new) if path.exists()}
        for path in set(new.folder.iterdir()) - needed:
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
        (generation / "lock").touch()
        if not self.temporary:
            folders.sync(*needed, new.folder, generation, self._data)
        manifest.write(self.path, new)
        # The change has been made. What follows is tidying, which the next change would do as well.
        with suppress(OSError, TiadError):
            folders.sync(self.path)
            manifest.write(generation, new)  # A spare, should the manifest be lost.
            if new.verdicts:
                with self.verdicts.edit():  # Every transaction takes them in.
                    pass
                for folder in (self.path, generation):
                    manifest.write(folder, replace(new, verdicts=()))

    def _lost(self, contents: Contents) -> TiadError:
        return TiadError(f"{contents.folder.parent} is missing or incomplete. {manifest.remedy(self.path)}")

    def _never_committed(self) -> bool:
        name = manifest.FILE_NAME
        return not (self.path / name).exists() and not any(self._data.glob(f"*/{name}"))

    def _holds_other_things(self) -> bool:
        if not self.path.is_dir():
            return True
        if any(path != self._data and not is_hidden(path.name) for path in self.path.iterdir()):
            return True
        # An empty data/ is what a first load leaves if it is killed at once.
        return self._data.exists() and any(self._data.iterdir())

    def _sweep(self, existed: bool) -> None:
        """Delete the generations that are neither current nor being read."""
        try:
            current = manifest.read(self.path)
        except TiadError:
            if self._never_committed():
                shutil.rmtree(self._data, ignore_errors=True)
                if not existed:
                    with suppress(OSError):
                        self.path.rmdir()
            return
        # A manifest whose files are missing may be a stray copy, and another generation the only good one.
        has_its_files = current.needs_converting or all(path.exists() for path in _part_paths(current))
        if not (current.folder.is_dir() and has_its_files):
            return
        for generation in self._data.iterdir():
            if generation.is_dir() and generation != current.folder.parent:
                folders.remove_unless_held(generation, _MARK)


def _dictionary_keys(contents: Contents) -> set[str]:
    return {part.key for part in contents.of_kind("dictionary")}


def _part_paths(contents: Contents) -> Iterator[Path]:
    for part in contents.parts.values():
        yield from contents.files(part).paths


def _let_go(store: Path, parts_folder: Path, reading: folders.Lock) -> None:
    """Delete an old generation once its last reader is done, unless a change is under way."""
    reading.release()
    with suppress(OSError, TiadError):
        if manifest.read(store).folder == parts_folder:
            return
        writing = folders.try_lock(store / "data" / "write.lock", shared=False)
        if writing:
            Folder(store)._sweep(existed=True)
            writing.release()
