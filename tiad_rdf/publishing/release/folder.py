"""A release's folder: its SHA256SUMS, and replacing one release with the next."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import check_not_read
from tiad_rdf.files.outputs import write_whole
from tiad_rdf.rdf.iris import SECTIONS
from tiad_rdf.rdf.vocab import TIAD

FILE_NAME = "SHA256SUMS"

# No part of a path may be empty or start with a dot, so no line can lead out of the folder.
_NAME = r"[^./\\:\x00-\x1f][^/\\:\x00-\x1f]{0,254}"
_LINE = re.compile(rf"^([0-9a-f]{{64}}) [ *]({_NAME}(?:/{_NAME}){{0,3}})$", re.MULTILINE)


def sha256(path: Path) -> str:
    # Not `hashlib.file_digest`, whose buffer costs more than a small page does.
    digest = hashlib.sha256()
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 16):
            digest.update(block)
    return digest.hexdigest()


def read(folder: Path) -> dict[str, str]:
    """Return the digest of each file that a folder's list names, or nothing if it has no list."""
    path = folder / FILE_NAME
    text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    return {name: digest for digest, name in _LINE.findall(text)}


def listing(digests: Mapping[str, str]) -> bytes:
    return "".join(f"{digest}  {name}\n" for name, digest in sorted(digests.items())).encode()


DESCRIPTION = "void.ttl"
DEPRECATIONS = "deprecated.ttl"
CHANGES = "changes.json"
LINKS = "links-"
"""How the name of a linkset's dump starts. That of a run's starts with a language's code."""


def is_release(folder: Path) -> bool:
    description = folder / DESCRIPTION
    is_ours = description.is_file() and TIAD.encode() in description.read_bytes()
    return is_ours and DESCRIPTION in read(folder)


def dump_stems(folder: Path) -> list[str]:
    """Return the stem of each run's files in a release, having checked that they are as published."""
    listed = read(folder)
    stems = [name.removesuffix(".tsv") for name in listed if name.endswith(".tsv") and "/" not in name]
    for name in (DEPRECATIONS, *(stem + suffix for stem in stems for suffix in (".tsv", ".nt.gz"))):
        if name in listed and _digest(folder / name) != listed[name]:
            fault = "has changed since it was published" if (folder / name).exists() else "is missing"
            raise TiadError(f"{folder / name} {fault}. Give a copy of the release as it was published.")
    return stems


class StagedRelease:
    """A release in the making, in a hidden folder inside its own."""

    def __init__(self, path: Path, folder: Path) -> None:
        self.path = path
        """Where the files of the top level are written."""
        self._folder = folder
        self._has_pages = any((folder / section).exists() for section in SECTIONS)
        self._digests: dict[str, str] = {}
        self._unchanged: set[str] = set()

    def add(self, name: str, content: bytes) -> None:
        """Write one of the pages' many files, unless the folder has it already."""
        digest = self._digests[name] = hashlib.sha256(content).hexdigest()
        if self._has_pages and _digest(self._folder / name) == digest:
            self._unchanged.add(name)
        else:
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    def move_in(self) -> None:
        """Put it in its folder. Only files that are as an earlier release left them may go."""
        draft, folder = self.path, self._folder
        new = self._digests | {path.name: _digest(path) for path in draft.iterdir() if path.is_file()}
        earlier = read(folder) if is_release(folder) else {}
        fresh = {path.name for path in draft.iterdir() if path.is_dir() and not (folder / path.name).exists()}
        names = {name for name in {*new, *earlier} - self._unchanged if name.partition("/")[0] not in fresh}
        held = {name: _digest(folder / name) for name in names if (folder / name).exists()}
        self._check(new, earlier, held)
        with write_whole(draft / FILE_NAME) as file:
            file.write(listing(new))
        for name in fresh:
            (draft / name).replace(folder / name)
        # A file that is the same keeps its time, so that a tool such as rsync need not send it again.
        for name in names:
            if name in new and held.get(name) != new[name]:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).replace(folder / name)
        for name in held.keys() - new.keys():
            if held[name] == earlier[name]:
                (folder / name).unlink()
                with suppress(OSError):
                    for parent in Path(name).parents[:-1]:
                        (folder / parent).rmdir()
        # Last, so that publishing again can finish a move that was cut off.
        (draft / FILE_NAME).replace(folder / FILE_NAME)

    def _check(self, new: Mapping[str, str], earlier: Mapping[str, str], held: Mapping[str, str]) -> None:
        """Refuse to replace a file of the user's. Each argument gives files' digests."""
        folder = self._folder
        foreign = [name for name in new if name in held and held[name] not in (new[name], earlier.get(name))]
        foreign += [
            path.name for path in self.path.iterdir() if path.is_dir() and (folder / path.name).is_file()
        ]
        if not earlier and (folder / FILE_NAME).exists():
            foreign.append(FILE_NAME)
        if foreign:
            more = f" and {len(foreign) - 10:,} more" if len(foreign) > 10 else ""
            raise TiadError(
                f"{folder} holds {', '.join(sorted(foreign)[:10])}{more}, which tiad-rdf did not write "
                "or which was edited. Move that away, or choose another folder."
            )
        for name in held:
            if "/" not in name and held[name] != new.get(name):
                check_not_read(folder / name)


def _digest(path: Path) -> str:
    return sha256(path) if path.is_file() else ""
