"""What a table's column holds, judged from its heading or from its cells."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.model.languages import is_familiar, language_of, language_tag
from tiad_rdf.model.normal import find_language, plain_letters
from tiad_rdf.model.pos import label_gender, label_pos


class Column(NamedTuple):
    """What a column holds."""

    role: str
    """`word`, a role that describes a word or a pair, `-` for nothing of use, or `?` for unknown."""
    side: str = ""
    """`source` or `target`, if it is said which word this is or describes."""
    tag: str = ""
    """That word's language tag, if it is said."""

    @property
    def language(self) -> str:
        return find_language(self.tag) or ""

    def __str__(self) -> str:
        """Spell it as --columns does."""
        owner = self.tag or self.side
        if self.role == "word":
            return owner or "word"
        return (f"{self.role}:{owner}" if owner else self.role) if self.role in _OPTION_ROLES else "-"


UNKNOWN, UNUSED = Column("?"), Column("-")

_OPTION_ROLES = ("word", "pos", "gender", "language", "sense", "confidence")
# In English and the pivots' and TIAD's other languages; lower case, without accents or blanks.
_HEADINGS = {
    "word": "word words term terms lemma headword lexeme form writtenrep writtenform text phrase expression "
    "vocabulary mot terme lemme palabra termino lema palavra termo paraula wort parola",
    "translation": "translation translations translated translatedtext equivalent traduction traduccion "
    "traducao traduccio ubersetzung traduzione",
    "pos": "pos partofspeech wordclass grammaticalcategory upos postag categoriagramatical "
    "categoriegrammaticale classegramatical wortart",
    "gender": "gender genre genero genere genus",
    "language": "language lang languagecode langue idioma lengua lingua llengua sprache",
    "entry": "entry lexentry lexicalentry",
    "sense": "sense",
    "trans": "trans",
    "confidence": "confidence conf score confidencescore probability confiance confianza confianca",
    # These hold the second word only in a table that has no better column for it.
    "gloss": "meaning definition gloss significado signification bedeutung id column field side",
    "-": "nr num number index key note notes nota notas comment comments example examples description "
    "context domain subject topic category categorie categoria type class tag tags label reference "
    "pronunciation ipa transcription romanization plural male female frequency "
    "level lesson unit date status via oneta",
}
_ROLES = {name: role for role, names in _HEADINGS.items() for name in names.split()}
_SIDE_NAMES = {
    "source": "source src from left origen origem original front recto vorderseite question a 1 l1",
    "target": "target tgt trg to right cible destino back verso ruckseite answer b 2 l2",
}
_SIDES = {name: side for side, names in _SIDE_NAMES.items() for name in names.split()}


def option_column(text: str) -> Column:
    """Return the column that one item of --columns describes: `en`, `word`, `pos`, `pos:es` or `-`."""
    role, _, owner = text.partition(":")
    if role in ("-", ""):
        return UNUSED
    role, owner = (role.lower(), owner) if role.lower() in _OPTION_ROLES else ("word", text)
    if owner.lower() in ("", "source", "target"):
        return Column(role, owner.lower())
    if tag := language_tag(owner):
        return Column(role, "", tag)
    raise TiadError(
        f"--columns: {text[:40]!r} is no language and no role. Give each column a language such as en, "
        f"or {', '.join(_OPTION_ROLES)}, or - to leave it out."
    )


def heading(cell: str, expected: Collection[str]) -> Column:
    """Return what a heading says, such as `Español`, `source_pos` or `Term (en)`.

    A rare language's code counts only if it is `expected`, since most three letters are one.
    """
    cell = cell.strip("#?*: ")
    if not 0 < len(cell) <= 80:
        return UNKNOWN
    if tag := _language(cell, expected):
        return Column("word", "", tag)
    spaced = re.sub("(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=^source)|(?<=^target)", " ", cell)
    words = re.findall(r"[lL][12]\b|[a-z]{2,3}-[A-Z][A-Za-z]{1,3}\b|[^\s\d_.,:;/()\[\]-]+|\d+", spaced)
    tag, words = _take_language(words, expected)
    words = [plain_letters(word).lower() for word in words if word != "in"]
    if len(cell) == 1 or not (words or tag):
        return UNKNOWN
    side = next((_SIDES[word] for word in words if word in _SIDES and not (tag and word.isdigit())), "")
    name = "".join(word for word in words if word not in _SIDES and not word.isdigit())
    if name.startswith("translation") and name.removeprefix("translation") in _ROLES:
        side, name = "target", name.removeprefix("translation")
    role = _ROLES.get(name, "?") if name else "word" if side or tag else "?"
    return Column("word", "target", tag) if role == "translation" else Column(role, side, tag)


def _take_language(words: list[str], expected: Collection[str]) -> tuple[str, list[str]]:
    """Return the language that the first or last words name, and the other words."""
    for size in (3, 2, 1):
        for named, rest in (words[:size], words[size:]), (words[-size:], words[:-size]):
            if rest and len(named) == size and (tag := _language(" ".join(named), expected)):
                return tag, rest
    return "", words


def _language(text: str, expected: Collection[str]) -> str:
    tag = language_tag(text)
    language = find_language(tag)
    if not language or (language in expected and len(text) <= 3):
        return tag
    if plain_letters(text).lower() in _ROLES.keys() | _SIDES.keys() | {"in"}:
        return ""
    is_name = (len(text) > 3 or not text.isascii()) and not text[0].islower()
    return tag if is_familiar(language) or language in expected or is_name else ""


_NUMBER = re.compile(r"([-+]?(?:[0-9]++[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?)\s*(%?)")
_IRI = re.compile(r"<?(?:https?://|urn:|file:|_:)|<[a-z][a-z0-9+.-]*:.*>$")
_MARKUP = re.compile(r"^\\[a-z]{2,3}\b|</[a-z]+>|<br ?/?>")
_KEY = re.compile(r"(?=\S*[0-9])[!-~]+|[0-9][-0-9/.:T ]+")


def cell_number(cell: str) -> float | None:
    """Return the value of `0.5`, `0,5`, `5e-1` or `50%`, or None."""
    number = _NUMBER.fullmatch(
        (cell if cell.isascii() else plain_letters(cell[:80])).strip().removeprefix("'")
    )
    return float(number[1].replace(",", ".")) / (100 if number[2] else 1) if number else None


def _is_gender(cell: str) -> bool:
    return len(cell) < 20 and " " not in cell and not label_pos(cell) and bool(label_gender(cell))


HOLDS: dict[str, Callable[[str], object]] = {
    "pos": label_pos,
    "gender": _is_gender,
    "iri": _IRI.match,
    "number": lambda cell: cell_number(cell) is not None,
    "key": _KEY.fullmatch,
    "language": language_of,
    "sentence": lambda cell: cell.count(" ") > 1 and cell[-1] in ".!?。" and not cell[0].islower(),
    "markup": _MARKUP.search,
}
"""The test of a cell for each kind of content. A `key` is an identifier or a date."""
KIND_OF_ROLE = {"pos": "pos", "language": "language", "confidence": "number", "entry": "iri"}


def columns_of(rows: Sequence[list[str]]) -> list[list[str]]:
    """Return each column's filled cells."""
    width = max(map(len, rows), default=0)
    return [[row[at] for row in rows if at < len(row) and row[at]] for at in range(width)]


def share(kind: str, cells: Sequence[str]) -> float:
    """Return the share of some cells that are of a kind. A dash stands for none, and does not count."""
    cells = [cell for cell in cells if cell.strip("-–—")]
    return sum(bool(HOLDS[kind](cell)) for cell in cells) / len(cells) if cells else 0


def column_kinds(rows: Sequence[list[str]]) -> list[str]:
    """Return `empty`, `text` or a key of HOLDS for each column."""
    columns = columns_of(rows)
    kinds = [_kind(cells) for cells in columns]
    # Many words are also a language's code or name, so languages come as two columns beside two others.
    texts = [at for at, kind in enumerate(kinds) if kind == "text"]
    if len(texts) >= 4:
        languages = [at for at in texts if _are_languages(columns[at])]
        languages.sort(key=lambda at: (len(columns[at][0]) == 3, len(set(columns[at]))))
        for at in languages[:2] if languages[1:] else ():
            kinds[at] = "language"
    return kinds


def _kind(cells: list[str]) -> str:
    if not "".join(cells).strip("-–—"):
        return "empty"
    if share("gender", [cell for cell in cells if cell.rstrip(".") != "n"]) == 1:
        return "gender"
    if share("pos", [cell for cell in cells if not _is_gender(cell)]) > 0.5:
        return "pos"
    return next((kind for kind in ("iri", "number", "key", "markup") if share(kind, cells) > 0.5), "text")


def _are_languages(cells: list[str]) -> bool:
    found = ((language_of(cell), count) for cell, count in Counter(cells).items())
    named = sum(count for language, count in found if language and (count > 1 or is_familiar(language)))
    return 3 * named > 2 * len(cells)
