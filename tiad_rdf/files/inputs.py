"""Opening users' files: compression, zips, UTF-8, the limits on all three, and not overwriting them."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, Any

from tiad_rdf.errors import TiadError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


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
    paths = _read.get()
    if paths is not None:
        paths.add(path)


def unprotect(path: Path) -> None:
    """Note that the command has taken nothing from a file after all."""
    paths = _read.get()
    if paths is not None:
        paths.discard(path)


def check_not_read(path: Path) -> None:
    """Refuse to write a file that the command reads, under this name or another."""
    for read in _read.get() or ():
        with suppress(OSError, ValueError):
            if path.is_file() and path.samefile(read):
                raise TiadError(f"Cannot write {path}: this command reads that file. Choose another name.")


StrPath = str | PathLike[str]

MAX_LINE = 1 << 20
"""Characters in a line of a table."""
MAX_EXPANSION = 300
"""How many times its size a compressed file may grow. Real N-Triples reach about 60."""
FREE_EXPANSION = 64 << 20
"""Bytes that any compressed file may grow to, whatever its size."""

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_ENCRYPTED = 1
"""The flag of a zip's member that has a password."""
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)


@dataclass(frozen=True)
class InputFile:
    """A file on disk or in an archive, which can be read any number of times."""

    name: str
    """Its own name, without folders."""
    label: str
    """What messages call it."""
    raw: Callable[[], AbstractContextManager[IO[bytes]]]
    """Opens its bytes, still compressed."""

    @classmethod
    def on_disk(cls, path: Path) -> "InputFile":
        whole = path.absolute()
        return cls(path.name, str(path), lambda: whole.open("rb"))

    @classmethod
    def at(cls, path: StrPath) -> "InputFile":
        """Return the file at a path or, for a zip that holds one file, that file."""
        path = Path(path)
        protect(path)
        file = cls.on_disk(path)
        if file.suffix != ".zip":
            return file
        members = file.zip_members()
        if len(members) != 1:
            raise TiadError(f"{path} holds {len(members)} files, and one is needed here. Unzip it first.")
        return members[0]

    @property
    def plain_name(self) -> str:
        """The name without its compression suffix: `en-es.tsv` for `en-es.tsv.gz`."""
        name = PurePosixPath(self.name)
        return name.stem if name.suffix.lower() in _DECOMPRESSORS else self.name

    @property
    def suffix(self) -> str:
        """The lower-case suffix that gives the format: `.tsv` for `EN-ES.TSV.gz`."""
        return PurePosixPath(self.plain_name).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the decompressed bytes. A fault in reading them is raised as a TiadError."""
        with ExitStack() as stack:
            with self.reporting():
                raw = stack.enter_context(self.raw())
            decompress = _DECOMPRESSORS.get(PurePosixPath(self.name).suffix.lower())
            stream = stack.enter_context(decompress(raw)) if decompress else raw
            yield io.BufferedReader(_Guarded(self, stream, raw), 1 << 16)

    def read(self) -> bytes:
        """Return all the decompressed bytes. A file that grows too far is refused before any is kept."""
        self.size()
        with self.open() as stream:
            return stream.read()

    def size(self) -> int:
        """Count the decompressed bytes, within the limit on a file's growth."""
        with self.open() as stream:
            return sum(map(len, blocks(stream)))

    def holding(self, content: bytes) -> "InputFile":
        """Return a file with this one's name and label, whose decompressed bytes are in memory."""
        return InputFile(self.plain_name, self.label, lambda: io.BytesIO(content))

    def lines(self, limit: int = MAX_LINE) -> Iterator[str]:
        """Yield the lines of UTF-8 text, each with its line end as `\\n`."""
        with self.open() as stream:
            text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
            for number, line in enumerate(iter(lambda: text.readline(limit + 1), ""), 1):
                if len(line) > limit:
                    raise TiadError(
                        f"{self.label}, line {number}: longer than {limit:,} characters, the limit."
                    )
                try:
                    line.encode()
                except UnicodeEncodeError:
                    raise self.not_utf8(number) from None
                if "\0" in line:
                    raise self.not_utf8(number, "it holds a NUL byte, so it is not UTF-8 text")
                yield line

    def not_utf8(self, line: int, cause: str = "the encoding is not UTF-8") -> TiadError:
        """Return the error for a line in another encoding."""
        return TiadError(
            f"{self.label}, line {line}: {cause}. "
            'Save the file as UTF-8 (in a spreadsheet, choose "CSV UTF-8").'
        )

    def zip_members(self) -> list["InputFile"]:
        """Return the files in this zip by name, without the hidden ones that macOS adds."""
        with self.reporting(), self.raw() as raw, zipfile.ZipFile(raw) as archive:
            infos = [info for info in archive.infolist() if not info.is_dir()]
            self.check_expansion(sum(info.file_size for info in infos), raw.seek(0, io.SEEK_END))
        if any(info.flag_bits & _ENCRYPTED for info in infos):
            raise TiadError(f"{self.label} is protected by a password. Unzip it first.")
        names = sorted(info.filename for info in infos if not is_hidden(info.filename))
        return [self._zip_member(name) for name in names]

    def check_expansion(self, expanded: int, compressed: int) -> None:
        """Refuse a file that grows far more than any dictionary does."""
        if expanded > FREE_EXPANSION + MAX_EXPANSION * compressed:
            raise TiadError(
                f"{self.label} expands to over {MAX_EXPANSION} times its size, the limit. "
                "If you trust it, unpack it first."
            )

    def _zip_member(self, name: str) -> "InputFile":
        @contextmanager
        def raw() -> Iterator[IO[bytes]]:
            with self.raw() as outer, zipfile.ZipFile(outer) as archive, archive.open(name) as member:
                yield member

        return InputFile(PurePosixPath(name).name, f"{self.label}/{name}", raw)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Raise a fault in reading this file as a TiadError that names it."""
        try:
            yield
        except FileNotFoundError as error:
            raise TiadError(f"{self.label}: no such file. Check the path.") from error
        except NotImplementedError as error:
            raise TiadError(f"{self.label} cannot be read: {error}. Unzip it first.") from error
        except (OSError, *_DAMAGE) as error:
            if isinstance(error, OSError) and error.strerror:
                raise TiadError(f"{self.label} cannot be read: {error.strerror}.") from error
            raise TiadError(
                f"{self.label} is cut short or damaged ({error}). Download or copy it again."
            ) from error


def blocks(stream: IO[bytes]) -> Iterator[bytes]:
    """Yield the rest of a stream, a megabyte at a time."""
    return iter(lambda: stream.read(1 << 20), b"")


def is_hidden(relative_path: str) -> bool:
    """Tell whether a path inside a folder or archive is system clutter or an editor's lock file."""
    parts = PurePosixPath(relative_path).parts
    has_hidden_part = any(part.startswith((".", "~$")) and part != ".." for part in parts)
    return has_hidden_part or "__MACOSX" in parts


def visible_files(folder: Path, pattern: str = "*") -> list[Path]:
    """Return a folder's files in order, without the hidden ones. `**/*` also finds those further down."""
    paths = (path for path in folder.glob(pattern) if not is_hidden(path.relative_to(folder).as_posix()))
    return sorted(filter(Path.is_file, paths))


class _Guarded(io.RawIOBase):
    """A stream whose faults name the file, and which stops when it grows out of proportion."""

    def __init__(self, file: InputFile, stream: IO[bytes], raw: IO[bytes]) -> None:
        self._file, self._stream, self._raw = file, stream, raw
        self._size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        with self._file.reporting():
            data = self._stream.read(len(view))
        self._size += len(data)
        if self._stream is not self._raw and self._raw.seekable():
            self._file.check_expansion(self._size, self._raw.tell())
        view[: len(data)] = data
        return len(data)


def each_path(paths: StrPath | Iterable[StrPath]) -> list[StrPath]:
    """Return an argument that is one path or several as a list."""
    return [paths] if isinstance(paths, str | PathLike) else list(paths)
