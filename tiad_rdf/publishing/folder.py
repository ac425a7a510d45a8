"""The folder of a release: telling one, and putting a finished release in it."""

from contextlib import suppress
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.files.outputs import write_whole
from tiad_rdf.files.protection import check_not_read
from tiad_rdf.publishing import checksums
from tiad_rdf.rdf.vocab import TIAD

DESCRIPTION = "void.ttl"
DEPRECATIONS = "deprecated.ttl"
CHANGES = "changes.json"
LINKS = "links-"
"""How the name of a linkset's dump starts. That of a run's starts with a language's code."""


def is_release(folder: Path) -> bool:
    description = folder / DESCRIPTION
    is_ours = description.is_file() and TIAD.encode() in description.read_bytes()
    return is_ours and DESCRIPTION in checksums.read(folder)


def dump_stems(folder: Path) -> list[str]:
    """Return the stem of each run's files in a release, having checked that they are as published."""
    listed = checksums.read(folder)
    stems = [name.removesuffix(".tsv") for name in listed if name.endswith(".tsv") and "/" not in name]
    for name in (DEPRECATIONS, *(stem + suffix for stem in stems for suffix in (".tsv", ".nt.gz"))):
        if name in listed and _digest(folder / name) != listed[name]:
            fault = "has changed since it was published" if (folder / name).exists() else "is missing"
            raise TiadError(f"{folder / name} {fault}. Give a copy of the release as it was published.")
    return stems


def move_in(draft: Path, folder: Path) -> None:
    """Put a finished release in its folder. Only files that are as an earlier release left them may go."""
    new = {
        path.relative_to(draft).as_posix(): digest for path in draft.rglob("*") if (digest := _digest(path))
    }
    with write_whole(draft / checksums.FILE_NAME) as file:
        file.write(checksums.listing(new))
    earlier = checksums.read(folder) if is_release(folder) else {}
    held = {name: _digest(folder / name) for name in {*new, *earlier} if (folder / name).exists()}
    foreign = sorted(
        name for name in new if name in held and held[name] not in (new[name], earlier.get(name))
    )
    if not earlier and (folder / checksums.FILE_NAME).exists():
        foreign.append(checksums.FILE_NAME)
    foreign += sorted(
        top for top in {name.split("/")[0] for name in new} - new.keys() if (folder / top).is_file()
    )
    if foreign:
        more = f" and {len(foreign) - 10:,} more" if len(foreign) > 10 else ""
        raise TiadError(
            f"{folder} holds {', '.join(foreign[:10])}{more}, which tiad-rdf did not write "
            "or which was edited. Move that away, or choose another folder."
        )
    for name in held:
        if "/" not in name and held[name] != new.get(name):
            check_not_read(folder / name)
    # A file that is the same keeps its time, so that a tool such as rsync need not send it again.
    for name in (name for name in new if held.get(name) != new[name]):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(folder / name)
    for name in held.keys() - new.keys():
        if held[name] == earlier[name]:
            (folder / name).unlink()
            with suppress(OSError):
                for parent in Path(name).parents[:-1]:
                    (folder / parent).rmdir()
    # Last, so that publishing again can finish a move that was cut off.
    (draft / checksums.FILE_NAME).replace(folder / checksums.FILE_NAME)


def _digest(path: Path) -> str:
    return checksums.sha256(path) if path.is_file() else ""
