"""Folders of files that never change: sharing them by hard links, and making them durable or temporary."""

import os
import shutil
import tempfile
import weakref
from pathlib import Path


class TemporaryFolder:
    """A folder that lasts as long as this object."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="tiad-rdf-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


def link_or_copy(source: Path, target: Path) -> None:
    try:
        target.hardlink_to(source)
    except OSError:
        shutil.copyfile(source, target)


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
