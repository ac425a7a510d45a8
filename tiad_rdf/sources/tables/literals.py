"""Words as the tables that were made from RDF give them: Turtle literals, beside their entries' IRIs."""

import re
import sys

from tiad_rdf.model.normal import find_language
from tiad_rdf.model.pos import APERTIUM_POS, find_pos

_LITERAL = re.compile(r'\s*"(.*)"@([A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8})*)\s*', re.DOTALL)
_ESCAPE = re.compile(r"\\(u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|[tnr\"'\\])")
_LETTERS = {"t": "\t", "n": "\n", "r": "\r"}

# Apertium RDF names an entry .../lexiconEN/bench-n-en, or after a paradigm: .../bench-house__n-en.
_LEXICON = re.compile(r"/lexicon([A-Z]{2,3})/")
_ENTRY_NAME = re.compile(r"(?:-|__)(?P<pos>[A-Za-z]+)-(?P<language>[a-z]{2,3})$")


def turtle_literal(cell: str, entry: str = "") -> tuple[str, str]:
    """Return the text and tag of a cell such as `"bench"@en`. Any other cell is all text.

    A spreadsheet drops the quotes, so `bench@en` will do beside an entry's IRI that ends in that language.
    """
    text, _, tag = cell.strip().rpartition("@")
    is_unquoted = bool(text) and not text.startswith('"')
    if entry and is_unquoted and entry.strip().removesuffix(">").endswith(f"-{tag}"):
        return text, tag
    literal = _LITERAL.fullmatch(cell)
    if literal is None:
        return cell, ""
    return _ESCAPE.sub(_unescaped, literal[1]), literal[2]


def _unescaped(escape: re.Match[str]) -> str:
    if len(escape[1]) == 1:
        return _LETTERS.get(escape[1], escape[1])
    code = int(escape[1][1:], 16)
    is_character = code <= sys.maxunicode and not 0xD800 <= code <= 0xDFFF
    return chr(code) if is_character else escape[0]


def pos_in_iri(entry: str) -> str:
    """Return the part of speech that ends the IRI of an Apertium entry, or ""."""
    name = _ENTRY_NAME.search(entry.strip().removesuffix(">"))
    if name is None:
        return ""
    return APERTIUM_POS.get(name["pos"]) or find_pos(name["pos"]) or ""


def language_in_iri(entry: str) -> str:
    """Return the language that the IRI of an Apertium entry names, or ""."""
    lexicon = _LEXICON.search(entry)
    if lexicon:
        return find_language(lexicon[1]) or ""
    name = _ENTRY_NAME.search(entry)
    if name and pos_in_iri(entry):
        return find_language(name["language"]) or ""
    return ""
