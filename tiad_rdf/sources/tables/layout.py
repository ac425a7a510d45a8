"""Deciding what each column of a table holds.

The evidence, in order: the user's --columns, a known layout, the header, and what whole columns hold.
"""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tiad_rdf.model.languages import is_familiar, language_of
from tiad_rdf.sources.tables.columns import UNUSED, Column, positions_of
from tiad_rdf.sources.tables.contents import KIND_OF_ROLE, column_kinds, columns_of, is_empty, share
from tiad_rdf.sources.tables.headed import UNCLEAR, HeadedColumns
from tiad_rdf.sources.tables.header import Top

_log = logging.getLogger(__name__)

ONE_TERM_A_ROW = "it has one term a row, with its language and its concept, as IATE's exports do"

_PUBLISHED = {
    "ACoLi's tables": "word entry sense_iri trans sense_iri entry empty word",
    "TIAD's tables": "word entry sense_iri trans sense_iri entry word pos",
    "listings": "word pos language word pos language",
}
"""The role of each column in the layouts whose rows give their own languages."""
_BASELINES = {"TIAD's baselines": "word word pos tag confidence"}
_RESULTS = {"TIAD's submissions": "word word pos confidence", "TIAD's gold": "word! word! pos!"}
"""A role that ends in `!` asks for a closer fit."""


class Layout(NamedTuple):
    columns: list[Column]
    evidence: str
    """`option`, `published`, `result`, `header` or `contents`."""
    doubt: str = ""
    """Why the table cannot be read. The columns are then only a suggestion."""


def decide(label: str, top: Top, given: Sequence[Column], expected: Sequence[str], headwords: str) -> Layout:
    """Return the layout of a table, of which the user may have `given` the columns.

    Its name and the options make some languages `expected`, and may give that of the `headwords`.
    """
    if not top.rows and not top.header:
        return Layout([], "contents", UNCLEAR)
    cells = columns_of(top.rows)
    kinds = column_kinds(top.rows)
    published = _known(_PUBLISHED, cells)
    has_headings = any(column.role != "?" for column in top.headings)
    # --columns is for the user's own table, which may be loaded beside published ones.
    if given and (not published or len(given) == len(published)):
        return _by_option(label, top, given)
    if _has_one_term_a_row(cells, kinds):
        return Layout([], "contents", ONE_TERM_A_ROW)
    if top.doubt:
        words = [column if column.role == "word" else UNUSED for column in top.headings]
        return Layout(words, "header", top.doubt)
    if published and (not has_headings or "iri" in kinds):
        return Layout(published, "published")
    if has_headings:
        headed = HeadedColumns(top)
        doubt = headed.settle(label, expected, headwords)
        return Layout(headed.columns, "header", doubt)
    has_more_labels = "pos" in kinds[3:] or "language" in kinds
    result = _known(_BASELINES if has_more_labels else _BASELINES | _RESULTS, cells)
    if result:
        return Layout(result, "result")
    return _by_contents(top, cells, kinds)


def _has_one_term_a_row(cells: list[list[str]], kinds: list[str]) -> bool:
    """Tell a table with one column of several languages, and one of concepts' numbers that repeat."""
    of_languages = [column for column in cells if _holds_several_languages(column)]
    of_keys = [column for column, kind in zip(cells, kinds, strict=True) if kind in ("number", "key")]
    return len(of_languages) == 1 and _repeats(of_languages[0]) and any(map(_repeats, of_keys))


def _holds_several_languages(cells: list[str]) -> bool:
    languages = map(language_of, cells)
    return len(set(cells)) > 1 and all(language and is_familiar(language) for language in languages)


def _repeats(cells: list[str]) -> bool:
    return 3 * len(set(cells)) <= 2 * len(cells)


def _by_option(label: str, top: Top, given: Sequence[Column]) -> Layout:
    lengths = Counter(map(len, top.rows))
    width = max(len(top.header), *lengths, 0)
    if any(column.role == "word" for column in given[width:]):
        return Layout([*given[:width]], "option", f"--columns names {len(given)} columns, and it has {width}")
    for cell, heading, column in zip(top.header, top.headings, given, strict=False):
        if heading.language and column.language and heading.language != column.language:
            _log.warning(
                "%s: the column headed %r is read as %s, as --columns says.", label, cell, column.tag
            )
    usual_width = len(top.header) or max(lengths, key=lambda length: lengths[length])
    return Layout([*given, *[UNUSED] * (usual_width - len(given))], "option")


def _known(layouts: dict[str, str], cells: list[list[str]]) -> list[Column]:
    """Return the columns of the first layout that the cells fit, or none. Further columns are unused."""
    for layout in layouts.values():
        roles = layout.split()
        if all(_fits(role, cells[at] if at < len(cells) else []) for at, role in enumerate(roles)):
            columns = [UNUSED if role in ("empty", "tag") else Column(role.rstrip("!")) for role in roles]
            return columns + [UNUSED] * (len(cells) - len(roles))
    return []


def _fits(role: str, cells: list[str]) -> bool:
    match role:
        case "word":
            return bool(cells)
        case "word!":
            return bool(cells) and share("key", cells) <= 0.5 and not share("iri", cells)
        case "pos":
            return share("pos", cells) >= 0.5 or is_empty(cells)
        case "pos!":
            return share("pos", cells) >= 0.5
        case "language" | "entry" | "confidence":
            return share(KIND_OF_ROLE[role], cells) >= 0.5
        case "tag":
            return bool(cells) and share("number", cells) < 0.5
        case "empty":
            return not cells
    return True


def _by_contents(top: Top, cells: list[list[str]], kinds: list[str]) -> Layout:
    kinds = _with_words_restored(cells, kinds)
    texts = [at for at, kind in enumerate(kinds) if kind == "text"]
    columns = [UNUSED] * len(kinds)
    if texts and all(share("sentence", cells[at]) > 0.5 for at in texts):
        return Layout(columns, "contents", "it holds sentences, as a corpus does, and no words")
    words = texts[:2]
    for at, kind in enumerate(kinds):
        is_mostly_filled = 2 * len(cells[at]) > len(top.rows)
        follows_words = len(words) == 2 and at > max(words)
        if at in words:
            columns[at] = Column("word")
        elif kind in ("language", "gender") or (kind == "pos" and is_mostly_filled):
            columns[at] = Column(kind)
        elif kind == "number" and follows_words and not positions_of("confidence", columns):
            columns[at] = Column("confidence")
    if "pos" in kinds and not positions_of("pos", columns):
        columns[kinds.index("pos")] = Column("pos")
    return Layout(columns, "contents", "" if len(texts) == 2 else UNCLEAR)


def _with_words_restored(cells: list[list[str]], kinds: list[str]) -> list[str]:
    """Correct the kinds of a short table whose words look like labels or keys, as `name` and `B12` do."""
    if kinds == ["key", "key", "pos"]:
        return ["text", "text", "pos"]  # Keys have no grammar.
    if sum(map(bool, cells)) != 2:
        return kinds
    return [
        "text" if kind in ("pos", "key", "gender") and len(set(column)) == len(column) else kind
        for kind, column in zip(kinds, cells, strict=True)
    ]
