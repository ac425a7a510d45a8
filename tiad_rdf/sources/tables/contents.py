"""What a table's column holds, judged from its cells."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from tiad_rdf.model.languages import is_familiar, language_of
from tiad_rdf.model.normal import plain_letters
from tiad_rdf.model.pos import label_gender, label_pos

DASHES = "-–—"

_NUMBER = re.compile(
    r"(?P<value>[-+]?(?:[0-9]++[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?)\s*(?P<percent>%?)"
)
_IRI = re.compile(r"<?(?:https?://|urn:|file:|_:)|<[a-z][a-z0-9+.-]*:.*>$")
_MARKUP = re.compile(r"^\\[a-z]{2,3}\b|</[a-z]+>|<br ?/?>")
_KEY = re.compile(r"(?=\S*[0-9])[!-~]+|[0-9][-0-9/.:T ]+")


def cell_number(cell: str) -> float | None:
    """Return the value of `0.5`, `0,5`, `5e-1` or `50%`, or None."""
    text = cell if cell.isascii() else plain_letters(cell[:80])
    number = _NUMBER.fullmatch(text.strip().removeprefix("'"))
    if number is None:
        return None
    value = float(number["value"].replace(",", "."))
    return value / 100 if number["percent"] else value


def _is_gender(cell: str) -> bool:
    return len(cell) < 20 and " " not in cell and not label_pos(cell) and bool(label_gender(cell))


def _is_sentence(cell: str) -> bool:
    return cell.count(" ") > 1 and cell[-1] in ".!?。" and not cell[0].islower()


HOLDS: dict[str, Callable[[str], object]] = {
    "pos": label_pos,
    "gender": _is_gender,
    "iri": _IRI.match,
    "number": lambda cell: cell_number(cell) is not None,
    "key": _KEY.fullmatch,
    "language": language_of,
    "sentence": _is_sentence,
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
    cells = [cell for cell in cells if cell.strip(DASHES)]
    return sum(bool(HOLDS[kind](cell)) for cell in cells) / len(cells) if cells else 0


def is_empty(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip(DASHES)


def column_kinds(rows: Sequence[list[str]]) -> list[str]:
    """Return `empty`, `text` or a key of HOLDS for each column."""
    columns = columns_of(rows)
    kinds = [_kind(cells) for cells in columns]
    for at in _language_columns(columns, kinds):
        kinds[at] = "language"
    return kinds


def _kind(cells: list[str]) -> str:
    if is_empty(cells):
        return "empty"
    # `n` may be neuter or a noun.
    if share("gender", [cell for cell in cells if cell.rstrip(".") != "n"]) == 1:
        return "gender"
    if share("pos", [cell for cell in cells if not _is_gender(cell)]) > 0.5:
        return "pos"
    return next((kind for kind in ("iri", "number", "key", "markup") if share(kind, cells) > 0.5), "text")


def _language_columns(columns: list[list[str]], kinds: list[str]) -> list[int]:
    """Many words are also a language's code or name, so languages come as two columns beside two others."""
    texts = [at for at, kind in enumerate(kinds) if kind == "text"]
    if len(texts) < 4:
        return []

    def doubt(at: int) -> tuple[bool, int]:
        has_three_letters = len(columns[at][0]) == 3
        return has_three_letters, len(set(columns[at]))

    languages = sorted((at for at in texts if _are_languages(columns[at])), key=doubt)
    return languages[:2] if len(languages) >= 2 else []


def _are_languages(cells: list[str]) -> bool:
    named = 0
    for cell, count in Counter(cells).items():
        language = language_of(cell)
        if language and (count > 1 or is_familiar(language)):
            named += count
    return 3 * named > 2 * len(cells)
