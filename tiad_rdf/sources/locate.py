"""Finding the dictionaries in what a user names: files, folders, archives and URLs."""

import hashlib
import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from tiad_rdf.errors import TiadError
from tiad_rdf.files.archives import archive_stem, is_archive, unpack
from tiad_rdf.files.inputs import InputFile, StrPath, is_hidden
from tiad_rdf.sources.download import download, is_url
from tiad_rdf.sources.names import languages_in_name

_log = logging.getLogger(__name__)

_KINDS = {
    **dict.fromkeys((".ttl", ".turtle", ".n3", ".nt", ".nq", ".trig", ".rdf", ".owl", ".jsonld"), "rdf"),
    **dict.fromkeys((".dix", ".metadix"), "dix"),
    **dict.fromkeys((".tsv", ".tab", ".csv"), "table"),
}
# In a folder these are as often a read-me or a setting, so they are read only if named like a dictionary.
_DOUBTFUL_KINDS = {".txt": "table", ".xml": "rdf", ".json": "rdf"}
_SPREADSHEETS = (".xls", ".xlsx", ".ods", ".numbers")
_PAPERWORK = re.compile(r"readme|licen[cs]e|copying|copyright|authors|changelog|\.md$", re.IGNORECASE)
# Apertium RDF publishes a dictionary as PREFIX + LexiconEN, LexiconES and TranslationSetEN-ES.
_PIECE = re.compile(r"(.*?)[ _.-]*(?:lexicon|trans(?:lation)?_?set|transet)", re.IGNORECASE)
_FORMATS = "RDF (.ttl, .nt, .nq, .trig, .rdf, .jsonld), Apertium .dix and tables (.tsv, .csv, .txt)"


@dataclass(frozen=True)
class Source:
    """The file or files of one dictionary."""

    name: str
    kind: str
    """`rdf`, `dix` or `table`."""
    files: tuple[InputFile, ...]
    origin: str
    """Where it lies. Loading from the same place again is an update."""
    named: bool = False
    """Whether the user named it, as opposed to a folder or archive that holds it among other things."""

    @property
    def label(self) -> str:
        return ", ".join(file.label for file in self.files)

    @cached_property
    def fingerprint(self) -> tuple[str, int]:
        """The SHA-256 and size of its files, decompressed and joined."""
        digest, size = hashlib.sha256(), 0
        for file in self.files:
            with file.open() as stream:
                while block := stream.read(1 << 20):
                    digest.update(block)
                    size += len(block)
        return digest.hexdigest(), size


def locate(places: Iterable[StrPath], scratch: Path) -> list[Source]:
    """Return the dictionaries at some places. Downloads and nested archives are put in `scratch`."""
    sources: list[Source] = []
    for place in places:
        if is_url(place):
            sources += _in_file(download(str(place), scratch), str(place), scratch)
        elif Path(place).is_dir():
            sources += _in_folder(Path(place), scratch)
        else:
            sources += _in_file(_on_disk(Path(place)), str(Path(place).resolve()), scratch)
    return _join_pieces(sources)


def _on_disk(path: Path) -> InputFile:
    if not path.is_file():
        cause = "not a regular file" if path.exists() else "no such file or folder"
        raise TiadError(f"{path}: {cause}. Check the path.")
    whole = path.absolute()
    return InputFile(path.name, str(path), lambda: whole.open("rb"))


def _in_file(file: InputFile, origin: str, scratch: Path) -> list[Source]:
    if is_archive(file.name):
        found = _in_archive(file, origin, scratch)
        if not found:
            raise TiadError(f"{file.label} holds no dictionary. We read {_FORMATS}.")
        return found
    if file.suffix in _SPREADSHEETS:
        raise TiadError(f'{file.label} is a spreadsheet. Save it as "CSV UTF-8" and give that file.')
    kind = (_KINDS | _DOUBTFUL_KINDS).get(file.suffix)
    if kind is None:
        raise TiadError(f"{file.label}: its name does not tell its format. We read {_FORMATS}.")
    return [Source(PurePosixPath(file.plain_name).stem, kind, (file,), origin, named=True)]


def _in_folder(folder: Path, scratch: Path) -> list[Source]:
    paths = sorted(path for path in folder.rglob("*") if not is_hidden(path.relative_to(folder).as_posix()))
    stores = {
        path.parent for path in paths if path.name == "manifest.json" and (path.parent / "data").is_dir()
    }
    found = []
    for path in paths:
        if path.is_dir() or stores.intersection(path.parents):
            continue
        read = _in_archive if is_archive(path.name) else _among_others
        # A broken link is a fault only if it is named like a dictionary.
        if path.is_file() or is_archive(path.name) or _KINDS.keys() & map(str.lower, path.suffixes):
            found += read(_on_disk(path), str(path.resolve()), scratch)
    if not found:
        raise TiadError(f"The folder {folder} holds no dictionary. We read {_FORMATS}.")
    return found


def _among_others(file: InputFile, origin: str, scratch: Path) -> list[Source]:
    doubtful = file.suffix in _DOUBTFUL_KINDS and not _PAPERWORK.search(file.name)
    if file.suffix in _KINDS or (doubtful and (languages_in_name(file.name) or _PIECE.match(file.name))):
        return [replace(source, named=False) for source in _in_file(file, origin, scratch)]
    if not _PAPERWORK.search(file.name):
        _log.info("Passed over %s: its name is not a dictionary's.", file.label)
    return []


def _in_archive(archive: InputFile, origin: str, scratch: Path) -> list[Source]:
    found = []
    for container, members in unpack(archive, scratch):
        place = origin + container.label.removeprefix(archive.label)
        sources = [
            source
            for member in members
            for source in _among_others(member, origin + member.label.removeprefix(archive.label), scratch)
        ]
        rdf = _join_pieces(source for source in sources if source.kind == "rdf")
        if rdf and len({languages_in_name(source.name) for source in rdf} - {None}) <= 1:
            files = tuple(file for source in rdf for file in source.files)
            rdf = [Source(archive_stem(container.name), "rdf", files, place, named=container is archive)]
        found += rdf + [source for source in sources if source.kind != "rdf"]
    return found


def _join_pieces(sources: Iterable[Source]) -> list[Source]:
    """Make one source of the lexicons and translation set that lie side by side under one prefix."""
    groups: dict[str, list[Source]] = {}
    for source in sources:
        prefix = _prefix(source)
        place = f"{PurePosixPath(source.origin).parent}/{prefix}*" if prefix else source.origin
        if all(source.origin != other.origin for other in groups.setdefault(place, [])):
            groups[place].append(source)
    return list(_joined(groups))


def _prefix(source: Source) -> str:
    piece = _PIECE.match(source.name) if source.kind == "rdf" and len(source.files) == 1 else None
    return piece[1] if piece else ""


def _joined(groups: dict[str, list[Source]]) -> Iterator[Source]:
    for place, group in groups.items():
        files = tuple(sorted((source.files[0] for source in group), key=lambda file: file.name))
        yield group[0] if len(group) == 1 else Source(_prefix(group[0]), "rdf", files, place, group[0].named)
