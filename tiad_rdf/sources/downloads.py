"""Fetching a dictionary that a user names by its URL."""

import tempfile
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

import pyoxigraph as ox

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath

TIMEOUT = 60
"""Seconds that a server may stay silent."""

_ACCEPT = "text/turtle, application/n-triples, application/rdf+xml;q=0.9, */*;q=0.5"
_MEDIA_TYPES = {"application/zip": ".zip", "text/csv": ".csv", "text/tab-separated-values": ".tsv"}


def is_url(place: StrPath) -> bool:
    return isinstance(place, str) and place.lower().startswith(("http://", "https://"))


def download(url: str, scratch: Path) -> InputFile:
    """Fetch a URL into `scratch`. Its query, which may hold a token, stays out of messages."""
    from tiad_rdf.files.remote import RemoteFile

    after_scheme = url.partition("?")[0].partition("//")[2]
    if "@" in after_scheme.partition("/")[0]:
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
