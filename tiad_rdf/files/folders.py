"""Folders that processes share: file locks, hard links and syncing. No lock outlives its process."""

import ctypes
import logging
import os
import shutil
import sys
import tempfile
import time
import weakref
from contextlib import ExitStack, suppress
from pathlib import Path

import portalocker

_log = logging.getLogger(__name__)

# These are Linux's values, for renameat2.
_AT_FDCWD = -100
_RENAME_EXCHANGE = 2


class Lock:
    """A locked file, which is held until it is released or dropped."""

    def __init__(self, held: ExitStack) -> None:
        self.release = weakref.finalize(self, held.close)


def try_lock(path: Path, *, shared: bool) -> Lock | None:
    """Lock a file, unless another process has it or has deleted it."""
    kind = portalocker.LockFlags.SHARED if shared else portalocker.LockFlags.EXCLUSIVE
    with suppress(portalocker.AlreadyLocked, FileNotFoundError), ExitStack() as stack:
        file = stack.enter_context(path.open("rb" if shared else "ab"))
        portalocker.lock(file, kind | portalocker.LockFlags.NON_BLOCKING)
        # Whoever held it before may have deleted the file.
        if os.path.samestat(os.fstat(file.fileno()), path.stat()):
            return Lock(stack.pop_all())
    return None


def wait_for_lock(path: Path, notice: str) -> Lock:
    """Lock a file for this process alone, however long that takes."""
    while True:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = try_lock(path, shared=False)
        if lock:
            return lock
        if notice:
            _log.warning(notice)
            notice = ""
        time.sleep(0.1)


def hold_folder(folder: Path, mark: str) -> Lock | None:
    """Keep a folder from being removed, if it is whole. It is whole for as long as it holds `mark`."""
    lock = try_lock(folder / "lock", shared=True)
    return lock if lock and (folder / mark).exists() else None


def remove_unless_held(folder: Path, mark: str) -> bool:
    """Delete a folder unless some process holds it, and tell whether it is gone."""
    with suppress(OSError):
        lock = try_lock(folder / "lock", shared=False)
        if lock:
            # Windows cannot delete the lock's file while it is open, so the mark goes before it is closed.
            if (folder / mark).exists():
                (folder / mark).replace(folder / "removed")
            lock.release()
            shutil.rmtree(folder, ignore_errors=True)
    return not folder.exists()


class TemporaryFolder:
    """A folder that lasts as long as this object."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="tiad-rdf-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


def link_or_copy(source: Path | str, target: Path | str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def exchange(one: Path, other: Path) -> bool:
    """Swap two folders in one step, and tell whether that could be done. Only Linux has such a call."""
    rename = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    if rename is None:
        return False
    status: int = rename(_AT_FDCWD, bytes(one), _AT_FDCWD, bytes(other), _RENAME_EXCHANGE)
    return status == 0


def sync(*paths: Path) -> None:
    """Wait until files and folders are on the disk. Windows does that for files that are open to write."""
    posix = os.name == "posix"
    for path in paths:
        if posix or path.is_file():
            descriptor = os.open(path, os.O_RDONLY if posix else os.O_RDWR)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
