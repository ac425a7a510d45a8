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

MAX_MARKS = 100
"""Combining marks in a row. Putting them in order takes quadratic time, and no script stacks over ten."""
LONG_SIGNS = re.compile(rf"[^\w\s\x00-\u02ff]{{{MAX_MARKS + 1},}}")
# langcodes replaces these with sr-Latn, which leaves out Bosnian, Croatian and Montenegrin.
_SERBO_CROATIAN = re.compile(r"(?:sh|hbs)(?![a-z])", re.IGNORECASE)
# Data under `no` is nearly always Bokmål. langcodes replaces `tl` with `fil`, which few dictionaries use.
_USUAL_CODES = {"no": "nb", "fil": "tl"}


class TooManyMarksError(TiadError):
    """A word is past MAX_MARKS. Whoever knows where it stands raises `error.at(place)`."""

    def at(self, place: str) -> TiadError:
        return TiadError(f"{place}: {self}")


def normal_form(text: str) -> str:
    """Return text as NFC, with blanks collapsed and invisible marks trimmed from its edges. Case is kept."""
    if text.isalpha():
        return unicodedata.normalize("NFC", text)
    text = " ".join(_CONTROLS.sub("", text).split()).strip(_EDGES)
    if len(text) > MAX_MARKS:
        for signs in LONG_SIGNS.findall(text):
            if sum(unicodedata.category(sign)[0] == "M" for sign in signs) > MAX_MARKS:
                raise TooManyMarksError(
                    f"A word has over {MAX_MARKS} combining marks in a row, the limit. Correct or remove it."
                )
    return unicodedata.normalize("NFC", text)


def plain_letters(text: str) -> str:
    """Return a short text without its accents, and with full-width letters as ordinary ones."""
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def parse_tag(tag: str) -> langcodes.Language:
    """Return a BCP 47 tag with the subtags that most data uses (`sw` for `swh`), or raise ValueError."""
    tag = tag.strip()
    serbo_croatian = _SERBO_CROATIAN.match(tag)
    if serbo_croatian:
        return langcodes.Language.get(f"sh{tag[serbo_croatian.end() :]}", normalize=False)
    parsed = langcodes.Language.get(tag).prefer_macrolanguage()
    usual = _USUAL_CODES.get(parsed.language or "")
    return parsed.update_dict({"language": usual}) if usual else parsed


@lru_cache(maxsize=4096)
def find_language(tag: str) -> str | None:
    """Return the language that a tag names (`EN`, `eng` and `en-GB` give `en`), or None if it names none.

    A script is kept (`zh-Hant`), unless the language's code alone implies it (`en-Latn`, `zh-Hans`).
    """
    try:
        parsed = parse_tag(tag)
    except ValueError:
        return None
    if not parsed.language or not langcodes.Language.make(parsed.language).is_valid():
        return None
    script = parsed.simplify_script().script
    if not script or (parsed.language, script) == ("zh", "Hans"):
        return parsed.language
    return f"{parsed.language}-{script}"


def filed_under(code: str) -> str:
    """Return today's code for a language that an earlier release stored, such as `nb` for `no`."""
    return find_language(code) or code


def normal_language(tag: str) -> str:
    """Return the language that a user's tag names, or raise TiadError."""
    language = find_language(tag)
    if language is None:
        raise TiadError(f"{tag!r} is not a language code. Use an ISO 639 code, such as en, fra or pt-BR.")
    return language
