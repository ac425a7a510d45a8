"""Interlanguage links, from the SQL dumps of `langlinks` and `wb_items_per_site`.

A link joins two names: a page's title, a page's id or a Wikidata item. There are tens of millions, so each
name is held as a 64-bit hash, its key.
"""

import hashlib
import re
import unicodedata
from array import array
from collections.abc import Collection, Iterator

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.wordgraph import Ids
from tiad_rdf.topics.wikipedia.dumps import spellings

MAX_SQL_LINE = 1 << 28
"""Bytes in a line of a table of links. Wikimedia's have about a million."""

_BLOCK = 1 << 22
_STRING = rb"'((?>[^'\\]++|\\.|'')*+)'"
_ESCAPE = re.compile(r"\\(.)|'(')", re.S)


def title_key(wiki: str, title: str) -> int:
    """Return the key of a title, spelled in any of the ways that MediaWiki takes as the same."""
    title = unicodedata.normalize("NFC", " ".join(title.replace("_", " ").split()))
    # MediaWiki leaves ß alone, whose capital is two letters.
    first = title[:1].upper() if len(title[:1].upper()) == 1 else title[:1]
    return _key(f"{wiki}:{first}{title[1:]}")


def page_key(wiki: str, page_id: str) -> int:
    """Return the key of a page's id."""
    return _key(f"{wiki}#{page_id}")


def item_key(number: str) -> int:
    """Return the key of a Wikidata item's number."""
    return _key(f"Q{number}")


def _key(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(errors="ignore"), digest_size=8).digest(), signed=True)


def read_langlinks(file: InputFile, wiki: str, wikis: Collection[str]) -> Ids:
    """Return a row of two keys for each link from a page of one wiki to a title in one of some others."""
    keys, codes = array("q"), spellings(wikis)
    for page_id, other, title in _rows(file, rb"(\d+)", codes):
        keys.extend((page_key(wiki, page_id), title_key(codes[other], title)))
    return np.asarray(keys).reshape(-1, 2)


def read_items(file: InputFile, wikis: Collection[str]) -> Ids:
    """Return a row of two keys for each title in these wikis whose item has another title in them."""
    sites = {f"{code.replace('-', '_')}wiki": wiki for code, wiki in spellings(wikis).items()}
    keys = array("q")
    for item, site, title in _rows(file, rb"\d+\s*,\s*(\d+)", sites):
        keys.extend((item_key(item), title_key(sites[site], title)))
    links = np.asarray(keys).reshape(-1, 2)
    item_keys, _title_keys = links.T
    _, items, sizes = np.unique(item_keys, return_inverse=True, return_counts=True)
    return links[sizes[items] > 1]


def _rows(file: InputFile, numbers: bytes, sites: Collection[str]) -> Iterator[tuple[str, str, str]]:
    """Yield the number, site and title of some sites' rows. Titles escape quotes, so none reads as a row."""
    names = b"|".join(re.escape(site.encode()) for site in sites)
    row = re.compile(rb"\(\s*%b\s*,\s*'(%b)'\s*,\s*%b\s*\)" % (numbers, names, _STRING))
    for block in _blocks(file):
        for number, site, title in row.findall(block):
            # The columns are binary, and a long title may be cut inside a character.
            yield number.decode(), site.decode(), _ESCAPE.sub(r"\1\2", title.decode(errors="replace"))


def _blocks(file: InputFile) -> Iterator[bytes]:
    """Yield runs of whole lines, and check that the last statement is whole too."""
    tail = b""
    with file.open() as stream:
        for start in iter(lambda: stream.read(_BLOCK), b""):
            rest = stream.readline(MAX_SQL_LINE)
            if len(rest) == MAX_SQL_LINE:
                raise TiadError(f"{file.label} has a line of over {MAX_SQL_LINE:,} bytes, the limit.")
            block = start + rest
            yield block
            tail = (tail + block[-10_000:])[-10_000:]
    lines = [line for line in map(bytes.strip, tail.splitlines()) if line and not line.startswith(b"--")]
    if lines and not lines[-1].endswith(b";"):
        raise TiadError(f"{file.label} is cut short: its last statement does not end. Download it again.")
