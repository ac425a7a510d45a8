"""Finding the dictionaries in what a user names: files, folders, archives and URLs."""

import hashlib
import logging
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath

from tiad_rdf.errors import TiadError
from tiad_rdf.files.archives import archive_stem, is_archive, unpack
from tiad_rdf.files.inputs import InputFile, StrPath, is_hidden, protect
from tiad_rdf.runtime.wording import some
from tiad_rdf.sources.downloads import download, is_url
from tiad_rdf.sources.formats import FORMATS, READABLE, Head, function
from tiad_rdf.sources.names import languages_in_name

_log = logging.getLogger(__name__)


_PAPERWORK = re.compile(r"readme|licen[cs]e|copying|copyright|authors|changelog|\.md$", re.IGNORECASE)
_SUFFIXES = {suffix for format_ in FORMATS for suffix in format_.suffixes}


@dataclass(frozen=True)
class Source:
    """The file or files of one dictionary."""

    name: str
    kind: str
    """That of a format in `formats.FORMATS`."""
    files: tuple[InputFile, ...]
    origin: str
    """Where it lies. Loading from the same place again is an update."""
    named: bool = False
    """Whether the user named it, as opposed to a folder or archive that holds it among other things."""

    @property
    def label(self) -> str:
        return some([file.label for file in self.files])

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of its files, decompressed and joined."""
        digest = hashlib.sha256()
        for file in self.files:
            with file.open() as stream:
                for block in iter(partial(stream.read, 1 << 20), b""):
                    digest.update(block)
        return digest.hexdigest()


Listing = dict[PurePosixPath, Source]
"""Every file of a folder or archive by its path there, each as a source whose kind is still ""."""
Claim = Callable[[Listing], list[Source]]
"""Deletes from a listing the files that a format takes or rules out, and returns the sources among them."""
Group = Callable[[list[Source]], list[Source]]
"""Turns all the sources of one kind into those that are read."""


def locate(places: Iterable[StrPath], scratch: Path) -> list[Source]:
    """Return the dictionaries at some places. Downloads and nested archives are put in `scratch`."""
    sources: list[Source] = []
    for place in places:
        if is_url(place):
            sources += _in_file(_unsorted(download(str(place), scratch), str(place)), scratch)
        elif Path(place).is_dir():
            sources += _in_folder(Path(place), scratch)
        else:
            sources += _in_file(on_disk(Path(place)), scratch)
    sources = _grouped(sources)
    for source in sources:
        for file in source.files:
            protect(Path(file.label))
    return sources


def on_disk(path: Path) -> Source:
    """Return a file as a source whose kind is still ""."""
    if not path.is_file():
        cause = "not a regular file" if path.exists() else "no such file or folder"
        raise TiadError(f"{path}: {cause}. Check the path.")
    return _unsorted(InputFile.on_disk(path), str(path.resolve()))


def joined(name: str, sources: list[Source]) -> Source:
    """Make one source of several. One alone keeps its name."""
    if len(sources) == 1:
        return sources[0]
    sources = sorted(sources, key=lambda source: (source.name, source.origin))
    files = tuple(file for source in sources for file in source.files)
    places = "\n".join(source.origin for source in sources).encode(errors="surrogateescape")
    origin = f"{name} {hashlib.sha256(places).hexdigest()}"
    return Source(name, sources[0].kind, files, origin, any(source.named for source in sources))


def _unsorted(file: InputFile, origin: str) -> Source:
    return Source(PurePosixPath(file.plain_name).stem, "", (file,), origin)


def _in_file(source: Source, scratch: Path) -> list[Source]:
    (file,) = source.files
    if is_archive(file.name):
        found = _in_archive(source, scratch, named=True)
        if not found:
            raise TiadError(f"{file.label} holds no dictionary. We read {READABLE}.")
        return found
    head = Head(file)
    kind = head.kind() or head.doubtful_kind()
    if kind is None:
        raise head.refusal()
    return [replace(source, kind=kind, named=True)]


def _in_folder(folder: Path, scratch: Path) -> list[Source]:
    paths = {PurePosixPath(path.relative_to(folder).as_posix()): path for path in sorted(folder.rglob("*"))}
    stores = _stores(paths)
    listing: Listing = {}
    for inner, path in paths.items():
        if is_hidden(str(inner)) or path.is_dir() or stores.intersection(inner.parents):
            continue
        # A broken link is a fault only if it is named like a dictionary.
        has_dictionary_name = is_archive(path.name) or _SUFFIXES.intersection(map(str.lower, path.suffixes))
        if path.is_file() or has_dictionary_name:
            listing[inner] = on_disk(path)
    found = _among_others(listing, scratch)
    if not found:
        raise TiadError(f"The folder {folder} holds no dictionary. We read {READABLE}.")
    return found


def _stores(paths: Iterable[PurePosixPath]) -> set[PurePosixPath]:
    """Return the folders that are stores, whose own files must never be taken for dictionaries."""
    paths = list(paths)
    manifests = {path.parent for path in paths if path.name == "manifest.json"}
    return {folder for folder in manifests if any(path.is_relative_to(folder / "data") for path in paths)}


def _among_others(listing: Listing, scratch: Path) -> list[Source]:
    found = []
    for format_ in FORMATS:
        if format_.claim:
            claim: Claim = function(format_.claim)
            found += claim(listing)
    for source in listing.values():
        (file,) = source.files
        if is_archive(file.name):
            found += _in_archive(source, scratch, named=False)
            continue
        kind = _kind_among_others(Head(file))
        if kind:
            found.append(replace(source, kind=kind))
    return found


def _kind_among_others(head: Head) -> str | None:
    file, kind = head.file, head.kind()
    if kind or _PAPERWORK.search(file.name):
        return kind
    promising = languages_in_name(file.name) or PIECE.match(file.name)
    if promising and head.doubtful_kind():
        return head.doubtful_kind()
    if promising and (head.unread() or head.other_data()):
        _log.warning("%s", head.refusal())
    else:
        _log.info("Passed over %s: it does not look like a dictionary.", file.label)
    return None


def _in_archive(source: Source, scratch: Path, *, named: bool) -> list[Source]:
    (archive,) = source.files
    protect(Path(archive.label))
    listings = [
        (container, {PurePosixPath(one.label.removeprefix(f"{container.label}/")): one for one in members})
        for container, members in unpack(archive, scratch)
    ]
    stores = [container.label for container, members in listings if _stores(members)]
    for label in stores:
        refusal = f"{label} holds a store. Unpack it, and give the store's folder."
        if named:
            raise TiadError(refusal)
        _log.warning("Passed over: %s", refusal)
    found = []
    for container, members in listings:
        if any(f"{container.label}/".startswith(f"{label}/") for label in stores):
            continue
        listing = {
            path: _unsorted(member, source.origin + member.label.removeprefix(archive.label))
            for path, member in members.items()
        }
        sources = _among_others(listing, scratch)
        rdf = join_pieces(each for each in sources if each.kind == "rdf")
        named_pairs = {languages_in_name(each.name) for each in rdf} - {None}
        # The RDF files of an archive are one dictionary, unless their names give several pairs of languages.
        if rdf and len(named_pairs) <= 1:
            files = tuple(file for each in rdf for file in each.files)
            place = source.origin + container.label.removeprefix(archive.label)
            rdf = [Source(archive_stem(container.name), "rdf", files, place, named=container is archive)]
        found += rdf + [each for each in sources if each.kind != "rdf"]
    return found


def _grouped(sources: list[Source]) -> list[Source]:
    """Drop repeats and let each format join its sources. The user's order is kept."""
    distinct: dict[tuple[str, str], Source] = {}
    for source in sources:
        distinct.setdefault((source.origin, source.name), source)
    sources = list(distinct.values())
    position = {file.label: number for number, source in enumerate(sources) for file in source.files}
    for format_ in FORMATS:
        of_kind = [source for source in sources if source.kind == format_.kind]
        if of_kind and format_.group:
            group: Group = function(format_.group)
            sources = [source for source in sources if source.kind != format_.kind] + group(of_kind)

    def first_position(source: Source) -> int:
        return min(position.get(file.label, len(position)) for file in source.files)

    return sorted(sources, key=first_position)


# Apertium RDF publishes a dictionary as PREFIX + LexiconEN, LexiconES and TranslationSetEN-ES.
PIECE = re.compile(r"(.*?)[ _.-]*(?:lexicon|trans(?:lation)?_?set|transet)", re.IGNORECASE)


def join_pieces(sources: Iterable[Source]) -> list[Source]:
    """Make one source of the files that lie side by side under one prefix."""
    groups: dict[str, list[Source]] = {}
    for source in sources:
        prefix = _prefix(source)
        place = f"{PurePosixPath(source.origin).parent}/{prefix}*" if prefix else source.origin
        groups.setdefault(place, []).append(source)
    return [group[0] if len(group) == 1 else _joined(place, group) for place, group in groups.items()]


def _prefix(source: Source) -> str:
    piece = PIECE.match(source.name) if len(source.files) == 1 else None
    return piece[1] if piece else ""


def _joined(place: str, group: list[Source]) -> Source:
    files = tuple(sorted((source.files[0] for source in group), key=lambda file: file.name))
    return replace(group[0], name=_prefix(group[0]), files=files, origin=place)
