"""The names that people and tools give to the columns of a dictionary."""

import logging
import re

from tiad_rdf.errors import TiadError
from tiad_rdf.model.normal import find_language
from tiad_rdf.sources.names import named_language, plain_letters

_log = logging.getLogger(__name__)

# In English and the pivots' and TIAD's other languages; lower case, without accents or blanks.
_KINDS = {
    "word": "word words term lemma headword form writtenrep writtenform text mot terme lemme palabra termino "
    "lema palavra termo paraula wort",
    "translated": "translation translations equivalent traduction traduccion traducao traduccio ubersetzung",
    "pos": "pos partofspeech wordclass category grammaticalcategory upos postag categorie categoria "
    "categoriagramatical categoriegrammaticale nature classe classegramatical wortart",
    "language": "language lang languagecode langue idioma lengua lingua llengua sprache",
    "entry": "entry lexentry lexicalentry",
    "sense": "sense",
    "trans": "trans",
    "confidence": "confidence conf score confidencescore probability confiance confianza confianca",
    "other": "id no nr note notes comment comments example definition gender domain reference",
}
_BY_NAME = {name: kind for kind, names in _KINDS.items() for name in names.split()}
_SIDES = {
    **dict.fromkeys(("source", "src", "from", "left", "origen", "origem", "a", "1", "l1"), "source"),
    **dict.fromkeys(("target", "tgt", "trg", "to", "right", "cible", "destino", "b", "2", "l2"), "target"),
}

Heading = tuple[str, str, str]
"""What a column holds, its side and its language. Each may be "" for unknown."""


def column_roles(
    cells: list[str], expected: tuple[str, str] | None, stands_out: bool, place: str
) -> tuple[dict[str, int], tuple[str, str] | None] | None:
    """Return the position of each role and the languages that a header names, or None if it is no header.

    A row `stands_out` if it has more cells than each row above it, as a header under a title does.
    """
    headings = [_heading(cell, expected or ()) for cell in cells]
    words = _word_columns(headings, expected, place)
    if words is None:
        return None
    first, second = (headings[at][2] for at in words)
    languages = (first, second) if first and second else None
    if first and first == second:
        return None
    # Alone, `in, en` or `cat, can` may as well be a translation as two language codes.
    if languages and not any(kind or side for kind, side, _ in headings):
        short_codes = all(len(cells[at]) != 3 for at in words)
        named = all(len(cells[at]) > 3 for at in words)
        if set(languages) != set(expected or ()) and not (
            stands_out and (named or (short_codes and not expected))
        ):
            return None
    # So may `word, palabra` among other rows, and `from, de` anywhere.
    roles = {headings[at][:2] for at in words}
    if not (stands_out or languages or len(roles) == 2):
        return None
    codes = [headings[at][2] for at in words if len(cells[at]) <= 3 and headings[at][2]]
    if not languages and not set(codes) <= set(expected or codes):
        return None
    if len(roles) == 1 and not (first or second) and sum(map(bool, cells)) == 2:
        _log.warning("%s: took %r for a heading, not a translation.", place, cells)
    if expected and bool(first) != bool(second) and (first or second) in expected:
        other = expected[1] if expected[0] in (first, second) else expected[0]
        languages = (first or other, second or other)
    return {"source": words[0], "target": words[1]} | _other_columns(headings, words), languages


def _heading(cell: str, expected: tuple[str, ...]) -> Heading:
    text = plain_letters(re.sub("(?<=[a-z]{2})(?=[A-Z][a-z])", " ", cell.strip()[:80]))
    if re.fullmatch("[a-z]{2}[-_][A-Z][A-Za-z]+", text) and (tagged := find_language(text)):
        return "", "", tagged
    side = language = ""
    rest = []
    words = re.findall(r"l[12]\b|[^\W\d_]+|\d+", text.lower())
    for word in words:
        found = find_language(word) if find_language(word) in expected else named_language(word)
        if word in _SIDES and (len(words) > 1 or len(word) > 1):
            side = _SIDES[word]
        elif found and (word not in _BY_NAME or found in expected):
            language = language or found
        else:
            rest.append(word)
    name = "".join(rest)
    for prefix in ("source", "target"):
        if name.startswith(prefix) and name.removeprefix(prefix) in _BY_NAME:
            side, name = prefix, name.removeprefix(prefix)
    if name.startswith("translation") and name.removeprefix("translation") in _BY_NAME:
        side, name = "target", name.removeprefix("translation")
    return (_BY_NAME.get(name, ""), side, language) if name in _BY_NAME or not name else ("", "", "")


def _word_columns(headings: list[Heading], expected: tuple[str, str] | None, place: str) -> list[int] | None:
    named = [
        at for at, heading in enumerate(headings) if heading[0] in ("word", "translated", "") and any(heading)
    ]
    # A column called "Source" beside two languages, or beside "Word" and "Translation", cites a source.
    plain = [at for at in named if headings[at][0] or headings[at][2]]
    sided = [at for at in named if headings[at][1]]
    by_language = [at for at in named if headings[at][2]]
    wanted = [at for at in by_language if headings[at][2] in (expected or ())]
    words = next((group for group in (named, sided, wanted, by_language, plain) if len(group) == 2), None)
    if words is None and len(named) < 2:
        # "Entry, Translation", or "Source language, Target language" over the words themselves.
        loose = [
            at
            for at, (kind, side, _) in enumerate(headings)
            if kind == "entry" or (kind == "language" and side)
        ]
        words = sorted(named + loose) if len(named + loose) == 2 else None
    if words is None:
        if len(named) > 2:
            raise TiadError(
                f"{place}: more than two columns are headed as words. Keep two, or choose two languages "
                "with an option such as --languages en es."
            )
        return None
    first, second = (headings[at] for at in words)
    is_reversed = first[1] == "target" or second[1] == "source" or (first[0] == "translated" != second[0])
    return words[::-1] if is_reversed else words


def _other_columns(headings: list[Heading], words: list[int]) -> dict[str, int]:
    sides = dict(zip(words, ("source", "target"), strict=True))
    by_language = {headings[at][2]: side for at, side in sides.items() if headings[at][2]}
    roles: dict[str, int] = {}
    for kind in ("pos", "language", "entry", "sense"):
        columns = [at for at, heading in enumerate(headings) if heading[0] == kind and at not in words]
        for rank, at in enumerate(columns):
            _, side, language = headings[at]
            side = side or by_language.get(language, "")
            if not side and len(columns) == 2 and headings[columns[0]] == headings[columns[1]]:
                side = sides[sorted(words)[rank]]
            if not side and kind == "language":
                side = "source"
            roles.setdefault(f"{side}_{kind}" if side else kind, at)
    for kind, role in (("trans", "translation"), ("confidence", "confidence")):
        for at, heading in enumerate(headings):
            if heading[0] == kind:
                roles.setdefault(role, at)
    return roles
