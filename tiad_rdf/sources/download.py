"""Fetching a dictionary that is named by its URL."""

import tempfile
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit
from urllib.request import Request, urlopen

import pyoxigraph as ox

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.runtime import progress
from tiad_rdf.version import __version__

TIMEOUT = 60
"""Seconds that a server may stay silent."""
MAX_DOWNLOAD = 8 << 30

_HEADERS = {
    "User-Agent": f"tiad-rdf/{__version__}",
    "Accept": "text/turtle, application/n-triples, application/rdf+xml;q=0.9, */*;q=0.5",
}
_SUFFIXES = {"application/zip": ".zip", "text/csv": ".csv", "text/tab-separated-values": ".tsv"}


def is_url(place: StrPath) -> bool:
    return isinstance(place, str) and place.lower().startswith(("http://", "https://"))


def download(url: str, scratch: Path) -> InputFile:
    """Fetch a URL into `scratch`. Its query, which may hold a token, stays out of messages."""
    label = url.partition("?")[0]
    if "@" in label.split("/")[2]:
        raise TiadError("A file's URL cannot hold a user name or password. Download the file first.")
    try:
        request = Request(quote(url, safe="%/:?#[]@!$&'()*+,;="), headers=_HEADERS)
        with (
            urlopen(request, timeout=TIMEOUT) as reply,
            tempfile.NamedTemporaryFile(dir=scratch, delete=False) as copy,
            progress.step(f"Downloading {label}", reply.length) as advance,
        ):
            while block := reply.read(1 << 20):
                advance(copy.write(block))
                if copy.tell() + (reply.length or 0) > MAX_DOWNLOAD:
                    raise TiadError(f"{label} is over {MAX_DOWNLOAD >> 30} GB, the limit. Download it first.")
            if reply.length or reply.status != 200:
                raise TiadError(f"{label}: the download was cut short. Try again.")
    except HTTPError as error:
        raise TiadError(f"{label}: the server answered {error.code} {error.reason}. Check the URL.") from None
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", None) or error
        raise TiadError(f"{label} could not be downloaded: {cause}. Check the URL and try again.") from None
    name = PurePosixPath(unquote(urlsplit(url).path)).name or "download"
    if not PurePosixPath(name).suffix:
        name += _suffix_for(reply.headers.get_content_type())
    path = Path(copy.name)
    return InputFile(name, label, lambda: path.open("rb"))


def _suffix_for(media_type: str) -> str:
    syntax = ox.RdfFormat.from_media_type(media_type)
    return _SUFFIXES.get(media_type) or (f".{syntax.file_extension}" if syntax else "")
