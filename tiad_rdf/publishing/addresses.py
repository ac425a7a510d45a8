"""The IRIs of a release with pages, each of which lies in a file that any static host can serve.

A word's page stands at the word's own IRI. All else that we mint becomes a fragment of some page:
`run/en-fr/oneta/bench-noun/banc-noun` turns into `word/en/bench-noun#run/en-fr/oneta/bench-noun/banc-noun`.
The page follows from the IRI alone, so no other word can move it.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

from tiad_rdf.rdf.iris import SECTIONS, segment

MAX_NAME = 100
"""Bytes of a word in the name of its page. File systems take 255, and Windows 260 for a whole path."""

_LANGUAGE = "[a-z]{2,3}(?:-[A-Z][a-z]{3})?"
# An IRI that starts with a word: the word's own, a verdict's, a source translation's, or one under a run.
_OF_A_WORD = re.compile(
    rf"(?:(?:word|review|translation)/({_LANGUAGE})|run/({_LANGUAGE})-{_LANGUAGE}/[^/]+(?:/sense)?)"
    r"/([^/]*)-(\w+)(?:/|$)"
)
_PLAIN_SIGNS = " -'’·"


def page_of(path: str) -> str:
    """Return the page that describes what we minted at a path under the base, as a path itself."""
    if "#" in path:
        return path.partition("#")[0]
    if word := _OF_A_WORD.match(path):
        return f"word/{word[1] or word[2]}/{_page_name(word[3])}-{word[4]}"
    return "/".join(path.split("/")[: 3 if path.startswith("run/") else 2])


def on_page(path: str) -> str:
    """Return a minted path as its page, or as a fragment of that."""
    page = page_of(path)
    return path if page == path or "#" in path else f"{page}#{path.removeprefix(page + '/')}"


def off_page(path: str) -> str:
    """Return the path that `on_page` was given."""
    page, _, fragment = path.partition("#")
    return fragment if fragment.startswith(SECTIONS) else f"{page}/{fragment}" if fragment else page


def onto_pages(turtle: str, base: str) -> str:
    """Return Turtle or N-Triples with each minted IRI on its page. Literals stay as they are."""
    return _minted(base).sub(lambda found: f"<{base}{on_page(found[1])}>" if found[1] else found[0], turtle)


def minted_in(turtle: str, base: str) -> Iterator[str]:
    """Yield the IRIs that we minted under a base, as they occur in Turtle or N-Triples."""
    return (base + path for path in set(_minted(base).findall(turtle)) if path)


def plain_name(text: str) -> str:
    """Return text with a hyphen for each character that some file system or host treats as special."""
    kept = (sign if unicodedata.category(sign)[0] in "LMN" or sign in _PLAIN_SIGNS else "-" for sign in text)
    return "".join(kept).encode()[:MAX_NAME].decode(errors="ignore")


@lru_cache(maxsize=1 << 17)
def _page_name(form: str) -> str:
    """Words that a file system may not tell apart, such as Bill and bill, share a page."""
    # Windows compares capitals, so that the dotless i equals i, and macOS compares folded letters.
    return segment(plain_name(unicodedata.normalize("NFC", unquote(form).upper().casefold())))


@lru_cache
def _minted(base: str) -> re.Pattern[str]:
    return re.compile(rf'"(?:[^"\\]++|\\.)*+"|<{re.escape(base)}((?:{"|".join(SECTIONS)})[^>]*)>')
