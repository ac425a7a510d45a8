"""Keeping a command from overwriting a file that it reads."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from tiad_rdf.errors import TiadError

_read: ContextVar[set[Path] | None] = ContextVar("read", default=None)


@contextmanager
def protecting_inputs() -> Iterator[None]:
    """Wrap one command. A program that calls the API may write over what it read earlier."""
    token = _read.set(set())
    try:
        yield
    finally:
        _read.reset(token)


def protect(path: Path) -> None:
    """Note that the command reads a file."""
    if (paths := _read.get()) is not None:
        paths.add(path)


def check_not_read(path: Path) -> None:
    """Refuse to write a file that the command reads, under this name or another."""
    for read in _read.get() or ():
        with suppress(OSError, ValueError):
            if path.is_file() and path.samefile(read):
                raise TiadError(f"Cannot write {path}: this command reads that file. Choose another name.")
