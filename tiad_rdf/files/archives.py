"""Opening zip and tar archives, also inside one another, within limits."""

import io
import re
import shutil
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, blocks, is_hidden

MAX_NESTING = 3
"""Archives inside one another, the outermost included."""
MAX_MEMBERS = 10_000
"""Files in an archive and in those inside it."""

_SUFFIX = re.compile(r"\.(zip(\.gz)?|tgz|tar(\.(gz|bz2|xz))?)$", re.IGNORECASE)


def is_archive(name: str) -> bool:
    return _SUFFIX.search(name) is not None


def archive_stem(name: str) -> str:
    return _SUFFIX.sub("", name)


def unpack(archive: InputFile, scratch: Path) -> list[tuple[InputFile, list[InputFile]]]:
    """Return an archive and each one inside it, with their other files. No member's name reaches the disk."""
    return list(_Unpacker(archive, scratch).walk(archive, 1))


class _Unpacker:
    """Counts all that comes out of an archive, at any depth, against the size of the outermost."""

    def __init__(self, outermost: InputFile, scratch: Path) -> None:
        self._outermost, self._scratch = outermost, scratch
        self._expanded = self._members = 0
        with outermost.reporting(), outermost.raw() as raw:
            self._size = raw.seek(0, io.SEEK_END)

    def walk(self, archive: InputFile, depth: int) -> Iterator[tuple[InputFile, list[InputFile]]]:
        if depth > MAX_NESTING:
            raise TiadError(
                f"{archive.label}: archives nest over {MAX_NESTING} deep, the limit. Unpack it first."
            )
        plain = []
        members = self._zip(archive, depth) if archive.suffix == ".zip" else self._tar(archive)
        for member in members:
            if is_archive(member.name):
                yield from self.walk(member, depth + 1)
                continue
            # The outermost zip's own directory has already vouched for its uncompressed members.
            if depth > 1 or member.plain_name != member.name:
                with member.open() as stream:
                    self._count_rest(stream)
            plain.append(member)
        yield archive, plain

    def _zip(self, archive: InputFile, depth: int) -> list[InputFile]:
        # A zip is read by seeking, which is slow inside a compressed stream.
        if depth > 1 or archive.plain_name != archive.name:
            with archive.open() as stream:
                archive = self._copy(stream, archive.plain_name, archive.label)
        members = archive.zip_members()
        self._count(0, members=len(members))
        return members

    def _tar(self, archive: InputFile) -> list[InputFile]:
        name = re.sub(r"(?i)\.tgz$", ".tar.gz", archive.name)
        members = []
        with (
            archive.reporting(),
            InputFile(name, archive.label, archive.raw).open() as stream,
            tarfile.open(fileobj=stream, mode="r|") as tar,
        ):
            for info in tar:
                self._count(info.size, members=1)
                content = tar.extractfile(info) if info.isfile() and not is_hidden(info.name) else None
                if content:
                    label = f"{archive.label}/{PurePosixPath(info.name)}"
                    members.append(self._copy(content, PurePosixPath(info.name).name, label))
            # tarfile takes a cut between two members for the end, which is marked by two empty blocks.
            if tar.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise EOFError("the end of the archive is missing")
            self._count_rest(stream)
        return sorted(members, key=lambda member: member.label)

    def _copy(self, stream: IO[bytes], name: str, label: str) -> InputFile:
        with tempfile.NamedTemporaryFile(dir=self._scratch, delete=False) as copy:
            shutil.copyfileobj(stream, copy)
            self._count(copy.tell())
        path = Path(copy.name)
        return InputFile(name, label, lambda: path.open("rb"))

    def _count_rest(self, stream: IO[bytes]) -> None:
        for block in blocks(stream):
            self._count(len(block))

    def _count(self, size: int, members: int = 0) -> None:
        self._expanded += size
        self._members += members
        self._outermost.check_expansion(self._expanded, self._size)
        if self._members > MAX_MEMBERS:
            raise TiadError(
                f"{self._outermost.label} holds over {MAX_MEMBERS:,} files, the limit. "
                "Unpack what you need first."
            )
