"""Writing files whole or not at all."""

import bz2
import gzip
import lzma
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath, check_not_read

_COMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    # No name and no time in the header, so that the same content gives the same bytes.
    ".gz": lambda file: gzip.GzipFile("", "wb", 4, file, mtime=0),
    ".bz2": lambda file: bz2.open(file, "wb"),  # noqa: SIM115
    ".xz": lambda file: lzma.open(file, "wb"),  # noqa: SIM115
}


def format_suffix(path: StrPath) -> str:
    """Return the lower-case suffix that gives an output's format: `.ttl` for `out.TTL.gz`."""
    path = Path(path)
    if path.name.lower().endswith(".stardict.zip"):
        return ".stardict.zip"
    return (path.with_suffix("") if path.suffix.lower() in _COMPRESSORS else path).suffix.lower()


def check_writable(path: StrPath) -> None:
    """Raise now the error that writing the file would raise after long work."""
    path = Path(path)
    check_not_read(path)
    if path.is_dir():
        raise TiadError(f"Cannot write {path}: it is a folder. Give a file name.")
    if not path.parent.is_dir():
        raise TiadError(f"Cannot write {path}: the folder {path.parent} does not exist. Create it first.")
    if not os.access(path.parent, os.W_OK):
        raise TiadError(f"Cannot write {path}: permission denied. Choose another folder.")


def check_folder(folder: StrPath) -> None:
    """Raise now the error that making a folder, or writing in it, would raise after long work."""
    path = Path(folder).absolute()
    nearest = next(place for place in (path, *path.parents) if place.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        cause = "is not writable" if nearest.is_dir() else "is a file"
        raise TiadError(f"Cannot write into {folder}: {nearest} {cause}. Choose another folder.")


@contextmanager
def write_whole(path: StrPath) -> Iterator[IO[bytes]]:
    """Open a file that takes its name only once it is complete. `.gz`, `.bz2` and `.xz` compress it.

    If it replaces a file, it has that file's permissions from the start.
    """
    check_writable(path)
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise TiadError(f"Cannot write {path}: it is not a regular file. Give a file name.")
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    compress = _COMPRESSORS.get(Path(path).suffix.lower())
    try:
        with draft.open("xb") as file:
            if target.exists():
                _copy_permissions(target, draft)
            if compress:
                with compress(file) as compressed:
                    yield compressed
            else:
                yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise TiadError(f"Cannot write {path}: {error.strerror or error}. Choose another place.") from error
    finally:
        if draft.exists():
            draft.unlink()


def _copy_permissions(old: Path, new: Path) -> None:
    """Give a file another's group and mode, as far as the user may and the file system has them."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(new, -1, old.stat().st_gid)
    with suppress(OSError):
        shutil.copymode(old, new)
