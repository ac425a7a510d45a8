"""A disk cache of NumPy arrays that can always be made again, and cache keys for files."""

import hashlib
import re
import zipfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from tiad_rdf.errors import TiadError
from tiad_rdf.files.outputs import write_whole
from tiad_rdf.version import __version__

Arrays = Mapping[str, NDArray[Any]]

MAX_BYTES = 512 << 20
"""The most that one folder may hold. Past it, the files that were used longest ago are deleted."""

_OURS = re.compile(r"[0-9a-f]{24}\.npz|\.[0-9a-f]{16}\.part")


def cached(folder: Path | None, key: object, build: Callable[[], Arrays]) -> Arrays:
    """Return the arrays kept under the repr of a key, or build and keep them if they are not there whole."""
    if folder is None:
        return build()
    digest = hashlib.sha256(repr((key, __version__)).encode()).hexdigest()
    path = folder / f"{digest[:24]}.npz"
    with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), path.open("rb") as file:
        found = dict(np.load(file))
        with suppress(OSError):
            path.touch()
        return found
    arrays = build()
    # A store on a read-only disk works without its cache.
    with suppress(OSError, TiadError):
        folder.mkdir(parents=True, exist_ok=True)
        with write_whole(path) as file:
            np.savez(file, allow_pickle=False, **arrays)
        _trim(folder, keep=path)
    return arrays


def _trim(folder: Path, keep: Path) -> None:
    """Delete the files that were used longest ago, until the rest fit in `MAX_BYTES`."""
    files = {path: path.stat() for path in folder.iterdir() if _OURS.fullmatch(path.name)}
    total = 0
    for path in sorted(files, key=lambda path: (path != keep, -files[path].st_mtime_ns)):
        total += files[path].st_size
        if total > MAX_BYTES and path != keep:
            path.unlink(missing_ok=True)


def content_digest(paths: Iterable[Path]) -> str:
    """Return a cache key for some files and folders: a hash of their files' names and bytes."""
    digest = hashlib.sha256()
    files: list[Path] = []
    for path in paths:
        files += path.rglob("*") if path.is_dir() else [path]
    for path in sorted(filter(Path.is_file, files)):
        with path.open("rb") as file:
            digest.update(repr((path.name, hashlib.file_digest(file, "sha256").digest())).encode())
    return digest.hexdigest()[:24]


def stream_digest(blocks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for block in blocks:
        digest.update(block)
    return digest.hexdigest()


def user_cache() -> Path:
    """Return the user's cache folder, for work that belongs to no store on disk."""
    return user_cache_path("tiad-rdf")


def short_hash(value: object) -> str:
    """Return 16 hexadecimal digits for a value's repr, to compare it by without showing it."""
    text = value if isinstance(value, str) else repr(value)
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:16]
