"""Finding the dictionaries in what a user names: files, folders, archives, URLs and rdflib graphs."""

import hashlib
import logging
import re
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, TypeGuard
from urllib.parse import unquote, urlsplit
from uuid import uuid4

import pyoxigraph as ox

from tiad_rdf.errors import TiadError
from tiad_rdf.files.archives import archive_stem, is_archive, unpack
from tiad_rdf.files.inputs import InputFile, StrPath, is_hidden, protect
from tiad_rdf.rdf.iris import is_iri
from tiad_rdf.runtime.wording import some
from tiad_rdf.sources.formats import FORMATS, READABLE, Head, function
from tiad_rdf.sources.names import languages_in_name

if TYPE_CHECKING:
    import rdflib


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
                while block := stream.read(1 << 20):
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
    listing = {
        inner: on_disk(path)
        for inner, path in paths.items()
        if not (is_hidden(str(inner)) or path.is_dir() or stores.intersection(inner.parents))
        # A broken link is a fault only if it is named like a dictionary.
        and (path.is_file() or is_archive(path.name) or _SUFFIXES.intersection(map(str.lower, path.suffixes)))
    }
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
        elif kind := _kind_among_others(Head(file)):
            found.append(replace(source, kind=kind))
    return found


def _kind_among_others(head: Head) -> str | None:
    file, kind = head.file, head.kind()
    if kind or _PAPERWORK.search(file.name):
        return kind
    promising = languages_in_name(file.name) or PIECE.match(file.name)
    if promising and (kind := head.doubtful_kind()):
        return kind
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
        if rdf and len({languages_in_name(each.name) for each in rdf} - {None}) <= 1:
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
        own = [source for source in sources if source.kind == format_.kind]
        if own and format_.group:
            group: Group = function(format_.group)
            sources = [source for source in sources if source.kind != format_.kind] + group(own)
    return sorted(sources, key=lambda s: min(position.get(file.label, len(position)) for file in s.files))


TIMEOUT = 60
"""Seconds that a server may stay silent."""

_ACCEPT = "text/turtle, application/n-triples, application/rdf+xml;q=0.9, */*;q=0.5"
_MEDIA_TYPES = {"application/zip": ".zip", "text/csv": ".csv", "text/tab-separated-values": ".tsv"}


def is_url(place: StrPath) -> bool:
    return isinstance(place, str) and place.lower().startswith(("http://", "https://"))


def download(url: str, scratch: Path) -> InputFile:
    """Fetch a URL into `scratch`. Its query, which may hold a token, stays out of messages."""
    from tiad_rdf.files.remote import RemoteFile

    if "@" in url.partition("?")[0].split("/")[2]:
        raise TiadError("A file's URL cannot hold a user name or password. Download the file first.")
    remote = RemoteFile(url, TIMEOUT)
    with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as copy:
        media_type = remote.save(copy, _ACCEPT)
    name = PurePosixPath(unquote(urlsplit(url).path)).name or "download"
    if not PurePosixPath(name).suffix:
        name += _suffix_for(media_type)
    path = Path(copy.name)
    return InputFile(name, remote.label, lambda: path.open("rb"))


def _suffix_for(media_type: str) -> str:
    syntax = ox.RdfFormat.from_media_type(media_type)
    return _MEDIA_TYPES.get(media_type) or (f".{syntax.file_extension}" if syntax else "")


# Apertium RDF publishes a dictionary as PREFIX + LexiconEN, LexiconES and TranslationSetEN-ES.
PIECE = re.compile(r"(.*?)[ _.-]*(?:lexicon|trans(?:lation)?_?set|transet)", re.IGNORECASE)


def join_pieces(sources: Iterable["Source"]) -> list["Source"]:
    """Make one source of the files that lie side by side under one prefix."""
    groups: dict[str, list[Source]] = {}
    for source in sources:
        prefix = _prefix(source)
        place = f"{PurePosixPath(source.origin).parent}/{prefix}*" if prefix else source.origin
        groups.setdefault(place, []).append(source)
    return [group[0] if len(group) == 1 else _joined(place, group) for place, group in groups.items()]


def _prefix(source: "Source") -> str:
    piece = PIECE.match(source.name) if len(source.files) == 1 else None
    return piece[1] if piece else ""


def _joined(place: str, group: list["Source"]) -> "Source":
    files = tuple(sorted((source.files[0] for source in group), key=lambda file: file.name))
    return replace(group[0], name=_prefix(group[0]), files=files, origin=place)


def is_graph(place: object) -> TypeGuard["rdflib.Graph"]:
    """Tell whether a source is an rdflib Graph or Dataset, without the cost of importing rdflib."""
    return "rdflib" in sys.modules and isinstance(place, sys.modules["rdflib"].Graph)


def write_graph(graph: "rdflib.Graph", scratch: Path) -> Path:
    """Write a graph, or all the graphs of a dataset, as an RDF file under `scratch`.

    The file is named after the end of the graph's identifier. Its lines are sorted, so that equal graphs
    are the same source.
    """
    import rdflib

    triples = (quad[:3] for quad in graph.quads()) if isinstance(graph, rdflib.ConjunctiveGraph) else graph
    whole = rdflib.Graph() if isinstance(graph, rdflib.ConjunctiveGraph) else graph
    for triple in triples:
        for term in triple:
            if isinstance(term, rdflib.URIRef) and not is_iri(term):
                raise TiadError(
                    f"The rdflib graph holds {str(term)[:200]!r}, which is not a valid IRI. Correct it."
                )
        if whole is not graph:
            whole.add(triple)
    path = scratch / uuid4().hex / f"{_name(graph)}.nt"
    path.parent.mkdir()
    path.write_bytes(b"\n".join(sorted(whole.serialize(format="nt", encoding="utf-8").split(b"\n"))))
    return path


def _name(graph: "rdflib.Graph") -> str:
    import rdflib

    named = not isinstance(graph, rdflib.ConjunctiveGraph) and isinstance(graph.identifier, rdflib.URIRef)
    if not named or graph.identifier == rdflib.graph.DATASET_DEFAULT_GRAPH_ID:
        return "graph"
    return "".join(re.findall(r"[\w-]", re.split("[/:#]", graph.identifier.rstrip("/#"))[-1]))[:60] or "graph"
