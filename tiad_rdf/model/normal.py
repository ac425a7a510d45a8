"""Normal forms of written words and language tags."""

import re
import unicodedata
from functools import lru_cache

import langcodes

from tiad_rdf.errors import TiadError

# Direction marks, embeddings and isolates, the zero-width space and a stray byte-order mark.
_EDGES = " \u061c\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"
# Characters that XML cannot hold, and so no RDF/XML or .dix that we write.
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\ufffe\uffff]")


def normal_form(text: str) -> str:
    """Return text as NFC, with blanks collapsed and invisible marks trimmed from its edges. Case is kept."""
    return unicodedata.normalize("NFC", " ".join(_CONTROLS.sub("", text).split()).strip(_EDGES))


@lru_cache(maxsize=4096)
def find_language(tag: str) -> str | None:
    """Return the language that a tag names (`EN`, `eng` and `en-GB` give `en`), or None if it names none.

    A script is kept (`zh-Hant`), unless it is the one that the language is always written in (`en-Latn`).
    """
    try:
        parsed = langcodes.Language.get(tag.strip())
    except ValueError:
        return None
    if not parsed.language or not langcodes.Language.make(parsed.language).is_valid():
        return None
    script = parsed.simplify_script().script
    return f"{parsed.language}-{script}" if script else parsed.language


def normal_language(tag: str) -> str:
    """Return the language that a user's tag names, or raise TiadError."""
    language = find_language(tag)
    if language is None:
        raise TiadError(f"{tag!r} is not a language code. Use an ISO 639 code, such as en, fra or pt-BR.")
    return language
