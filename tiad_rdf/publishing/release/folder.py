"""A release's folder: its SHA256SUMS, and replacing one release with the next."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.files.cache import stream_digest
from tiad_rdf.files.folders import exchange, link_or_copy, wait_for_lock
from tiad_rdf.files.inputs import check_not_read
from tiad_rdf.files.outputs import write_whole
from tiad_rdf.rdf.iris import SECTIONS
from tiad_rdf.rdf.vocab import TIAD
from tiad_rdf.runtime.wording import some
from tiad_rdf.store.parts import explaining

CHECKSUMS = "SHA256SUMS"

# No part of a path may be empty or start with a dot, so no line can lead out of the folder.
_NAME = r"[^./\\:\x00-\x1f][^/\\:\x00-\x1f]{0,254}"
_LINE = re.compile(rf"^([0-9a-f]{{64}}) [ *]({_NAME}(?:/{_NAME}){{0,3}})$", re.MULTILINE)


def sha256(path: Path) -> str:
    """Return a file's digest, or "" if it is missing."""
    if not path.is_file():
        return ""
    # Not `hashlib.file_digest`, whose buffer costs more than a small page does.
    with path.open("rb", buffering=0) as file:
        return stream_digest(iter(lambda: file.read(1 << 16), b""))


def checksums(folder: Path) -> dict[str, str]:
    """Return the digest of each file that a folder's list names, or nothing if it has no list."""
    path = folder / CHECKSUMS
    text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    return {name: digest for digest, name in _LINE.findall(text)}


DESCRIPTION = "void.ttl"
DEPRECATIONS = "deprecated.ttl"
CHANGES = "changes.json"
LINKS = "links-"
"""How the name of a linkset's dump starts. That of a run's starts with a language's code."""


def is_release(folder: Path) -> bool:
    description = folder / DESCRIPTION
    is_ours = description.is_file() and TIAD.encode() in description.read_bytes()
    return is_ours and DESCRIPTION in checksums(folder)


def dump_stems(folder: Path) -> list[str]:
    """Return the stem of each run's files in a release, having checked that they are as published."""
    listed = checksums(folder)
    stems = [name.removesuffix(".tsv") for name in listed if name.endswith(".tsv") and "/" not in name]
    for name in (DEPRECATIONS, *(stem + suffix for stem in stems for suffix in (".tsv", ".nt.gz"))):
        if name in listed and sha256(folder / name) != listed[name]:
            fault = "has changed since it was published" if (folder / name).exists() else "is missing"
            raise TiadError(f"{folder / name} {fault}. Restore it, or start a new series with --replace.")
    return stems


class StagedRelease:
    """A release in the making, which then takes the place of the one in its folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.path = _workspace(folder) / "new"
        self._has_pages = any((folder / section).exists() for section in SECTIONS)
        self._digests: dict[str, str] = {}
        self.path.mkdir()

    def add(self, name: str, content: bytes) -> None:
        """Write one of the pages' many files, unless the folder has it already."""
        digest = self._digests[name] = hashlib.sha256(content).hexdigest()
        if not (self._has_pages and sha256(self._folder / name) == digest):
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(content)

    def commit(self) -> None:
        """Move its files into a clone of the folder, and swap the two in one step.

        Where they cannot be swapped, the files move into the folder itself, which `workspace` can resume.
        """
        draft, folder = self.path, self._folder
        clone, trial = draft.with_name("clone"), draft.with_name("trial")
        new = self._digests | {path.name: sha256(path) for path in draft.iterdir() if path.is_file()}
        self._check(new)
        with write_whole(draft / CHECKSUMS) as file:
            file.write("".join(f"{digest}  {name}\n" for name, digest in sorted(new.items())).encode())
        clone.mkdir()
        trial.mkdir()
        can_swap = not draft.is_relative_to(folder) and exchange(clone, trial)
        if can_swap:
            shutil.copytree(folder, clone, symlinks=True, copy_function=link_or_copy, dirs_exist_ok=True)
            _move_in(draft.replace(trial / "new"), clone)
            if not exchange(clone, folder):
                raise OSError(0, "it cannot be replaced")
        else:
            _move_in(draft, folder)

    def _check(self, new: Mapping[str, str]) -> None:
        """Refuse to replace a file of the user's, given the digests of the new files."""
        folder = self._folder
        earlier = checksums(folder) if is_release(folder) else {}
        held = {
            name: sha256(folder / name)
            for name in new
            if (self.path / name).exists() and (folder / name).exists()
        }
        foreign = [name for name in held if held[name] not in (new[name], earlier.get(name))]
        new_folders = [path.name for path in self.path.iterdir() if path.is_dir()]
        foreign += [name for name in new_folders if (folder / name).is_file()]
        if not earlier and (folder / CHECKSUMS).exists():
            foreign.append(CHECKSUMS)
        if foreign:
            raise TiadError(
                f"{folder} holds {some(sorted(foreign), 10)}, which tiad-rdf did not write "
                "or which was edited. Move that away, or choose another folder."
            )
        for name in {*new, *earlier}:
            if "/" not in name and sha256(folder / name) != new.get(name):
                check_not_read(folder / name)


@contextmanager
def workspace(folder: Path) -> Iterator[None]:
    """Give a folder's next release a hidden place to be made in, after finishing one that was cut off."""
    work, is_new = _workspace(folder), not folder.exists()
    with explaining(f"write a release in {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        lock = wait_for_lock(work / "lock", f"Waiting for another process to finish with {folder}.")
        try:
            _finish(work, folder)
            yield
        finally:
            _finish(work, folder)
            lock.release()
            shutil.rmtree(work, ignore_errors=True)
            if is_new and not any(folder.iterdir()):
                folder.rmdir()


def _workspace(folder: Path) -> Path:
    """Return a place beside a folder or, if the folder must stay where it is, inside it."""
    is_fixed = folder.is_mount() or Path.cwd().is_relative_to(folder) or not os.access(folder.parent, os.W_OK)
    return (folder if is_fixed and folder.exists() else folder.parent) / f".{folder.name}.tiad-rdf"


def _finish(work: Path, folder: Path) -> None:
    if (work / "new" / CHECKSUMS).exists():
        _move_in(work / "new", folder)
    for path in filter(Path.is_dir, work.iterdir()):
        shutil.rmtree(path)


def _move_in(draft: Path, folder: Path) -> None:
    """Replace a folder's release. The checksums go last, so that a move that was cut off can be repeated."""
    new, earlier = checksums(draft), checksums(folder)
    for path in list(draft.iterdir()):
        if path.is_dir() and not (folder / path.name).exists():
            path.replace(folder / path.name)
    for name, digest in new.items():
        # A file that is the same keeps its time, so that a tool such as rsync need not send it again.
        if (draft / name).exists() and sha256(folder / name) != digest:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).replace(folder / name)
    for name in earlier.keys() - new.keys():
        if sha256(folder / name) == earlier[name]:
            (folder / name).unlink()
            with suppress(OSError):
                for parent in Path(name).parents[:-1]:
                    (folder / parent).rmdir()
    (draft / CHECKSUMS).replace(folder / CHECKSUMS)
