"""What a table's column holds, judged from its heading.

headings.tsv lists the conventions in lower case, without accents, blanks or digits. They are of three kinds:

- A `role` is what the column holds. A `gloss` or a `definition` is read if it names a language that no other
  column has. Those and a `field` are also read where the table has nothing better.
- A `side` says whether it belongs to the source or the target.
- An `abbreviation` of grammar is also some language's code. It is listed with its role as an abbreviation.
"""

import re
from collections.abc import Collection, Sequence

from tiad_rdf.model.languages import is_english_name, is_familiar, language_tag
from tiad_rdf.model.normal import find_language, plain_letters
from tiad_rdf.runtime.resources import table_beside
from tiad_rdf.sources.tables.columns import UNKNOWN, Column, positions_of


def _conventions(wanted: str) -> dict[str, str]:
    """Return the meaning of each heading that headings.tsv lists for a kind of convention."""
    rows = table_beside(__file__, "headings.tsv")
    return {name: meaning for kind, meaning, names in rows if kind == wanted for name in names.split()}


_ROLES = _conventions("role")
_SIDES = _conventions("side")
_ABBREVIATIONS = _conventions("abbreviation")

_MAX_HEADING = 80
_MAX_CODE = 3
_JOINED_WORDS = re.compile("(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=^source)|(?<=^target)")
_WORD = re.compile(r"[lL][12]\b|[a-z]{2,3}-[A-Z][A-Za-z]{1,3}\b|[^\s\d_.,:;/()\[\]-]+|\d+")
_OF_A_SENSE = re.compile(
    r"(?:s(?=[0-9])|sense[ _]?)(?P<number>[0-9]{0,2})[ _.:-]+(?P<rest>.+)", re.IGNORECASE
)
"""As in `s2.es_gloss`, `sense_gloss_en` and `Sense 2: English`."""


def headings_of(cells: Sequence[str], expected: Collection[str]) -> list[Column]:
    """Return what a row's cells say as headings. How one names its language helps to read the others."""
    columns = [heading(cell, expected) for cell in cells]
    words = positions_of("word", columns)
    names = [cells[at] for at in words if columns[at].tag and len(cells[at]) > _MAX_CODE]
    for at, cell in enumerate(cells):
        if columns[at].language in expected:
            continue
        if names and len(words) > 2 and at in words and cell.lower() in _ABBREVIATIONS:
            columns[at] = Column(_ABBREVIATIONS[cell.lower()])
        elif columns[at] == UNKNOWN and any(map(str.islower, names)) and _is_lower_case_name(cell):
            columns[at] = Column("word", "", language_tag(cell))
    return columns


def _is_lower_case_name(cell: str) -> bool:
    is_long = _MAX_CODE < len(cell) <= _MAX_HEADING
    return is_long and cell.islower() and is_english_name(cell.replace("_", " ")) and bool(language_tag(cell))


def heading(cell: str, expected: Collection[str]) -> Column:
    """Return what a heading says, such as `Español`, `source_pos` or `Term (en)`.

    A rare language's code counts only if it is `expected`, since most three letters are one.
    """
    cell = cell.strip("#?*: ")
    if not 0 < len(cell) <= _MAX_HEADING:
        return UNKNOWN
    tag = _language(cell, expected)
    if tag:
        return Column("word", "", tag)
    if len(cell) == 1:
        return UNKNOWN
    of_a_sense = _OF_A_SENSE.fullmatch(cell)
    if of_a_sense:
        rest = heading(of_a_sense["rest"], expected)
        number = of_a_sense["number"]
        if rest.role in ("gloss", "definition", "pos") or (rest.role == "word" and number):
            return rest._replace(sense=int(number or 1) or 1)
    return _by_words(_WORD.findall(_JOINED_WORDS.sub(" ", cell)), expected)


def _by_words(words: list[str], expected: Collection[str]) -> Column:
    """Read a heading's words as a language, a side and a role, any of which may be missing."""
    tag, words = _take_language(words, expected)
    words = [plain_letters(word).lower() for word in words if word != "in"]
    # In `English 2`, the number counts the columns of one language.
    sides = [_SIDES[word] for word in words if word in _SIDES and not (tag and word.isdigit())]
    side = sides[0] if sides else ""
    words = [word for word in words if word not in _SIDES and not word.isdigit()]
    if not words:
        return Column("word", side, tag) if side or tag else UNKNOWN
    name = "".join(words)
    if name.startswith("translation") and name.removeprefix("translation") in _ROLES:
        side, name = "target", name.removeprefix("translation")
    role = _ROLES.get(name) or _shared_role(words)
    if role == "translation":
        return Column("word", "target", tag)
    return Column(role, side, tag)


def _shared_role(words: list[str]) -> str:
    """Return the role of a heading that lists synonyms, as `Lexeme/Word/Phrase` does, or else `?`."""
    roles = {_ROLES.get(word, "?") for word in words}
    return roles.pop() if roles in ({"word"}, {"gloss"}) else "?"


def _take_language(words: list[str], expected: Collection[str]) -> tuple[str, list[str]]:
    """Return the language that the first or last words name, and the other words."""
    for size in (3, 2, 1):
        if len(words) <= size:
            continue
        for named, rest in (words[:size], words[size:]), (words[-size:], words[:-size]):
            tag = _language(" ".join(named), expected)
            if tag:
                return tag, rest
    return "", words


def _language(text: str, expected: Collection[str]) -> str:
    """Return the tag of the language that some text names, unless it is more likely an ordinary word."""
    tag = language_tag(text)
    language = find_language(tag)
    if not language or (language in expected and len(text) <= _MAX_CODE):
        return tag
    plain = plain_letters(text).lower()
    if plain in _ROLES or plain in _SIDES or plain == "in":
        return ""
    is_name = (len(text) > _MAX_CODE or not text.isascii()) and not text[0].islower()
    return tag if is_familiar(language) or language in expected or is_name else ""
