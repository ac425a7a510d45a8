"""Deciding what each column of a table holds.

The evidence, in order: the user's --columns, a known layout, the header, and what whole columns hold.
"""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tiad_rdf.model.languages import is_familiar, language_of, language_tag
from tiad_rdf.sources.tables.columns import (
    KIND_OF_ROLE,
    UNKNOWN,
    UNUSED,
    Column,
    column_kinds,
    columns_of,
    share,
)
from tiad_rdf.sources.tables.header import Top

_log = logging.getLogger(__name__)

UNCLEAR = "cannot tell which columns hold the two words"
ONE_TERM_A_ROW = "it has one term a row, with its language and its concept, as IATE's exports do"

_IRIS = "word entry sense_iri trans sense_iri entry"
_PUBLISHED = (f"{_IRIS} empty word", f"{_IRIS} word pos", "word pos language word pos language")
"""ACoLi's tables, TIAD's, and listings. Each row gives its own languages."""
_RESULTS = ("word word pos tag confidence", "word word pos confidence", "word! word! pos!")
"""The output of TIAD's baselines, and its submissions and gold. `!` asks for a closer fit."""


class Layout(NamedTuple):
    columns: list[Column]
    evidence: str
    """`option`, `published`, `result`, `header` or `contents`."""
    doubt: str = ""
    """Why the table cannot be read. The columns are then only a suggestion."""


def decide(label: str, top: Top, given: Sequence[Column], expected: Sequence[str]) -> Layout:
    """Return the layout of a table, of which the user may have `given` the columns."""
    cells, kinds = columns_of(top.rows), column_kinds(top.rows)
    published = _known(_PUBLISHED, cells)
    named = any(column.role != "?" for column in top.headings)
    # --columns is for the user's own table, which may be loaded beside published ones.
    if given and (not published or len(given) == len(published)):
        return _by_option(label, top, given)
    if _has_one_term_a_row(cells, kinds):
        return Layout([], "contents", ONE_TERM_A_ROW)
    if top.doubt:
        return Layout([h if h.role == "word" else UNUSED for h in top.headings], "header", top.doubt)
    if published and (not named or "iri" in kinds):
        return Layout(published, "published")
    if named:
        return _by_header(label, top, kinds, expected)
    is_plain = "pos" not in kinds[3:] and "language" not in kinds
    if result := _known(_RESULTS if is_plain else _RESULTS[:1], cells):
        return Layout(result, "result")
    return _by_contents(top, cells, kinds)


def _has_one_term_a_row(cells: list[list[str]], kinds: list[str]) -> bool:
    """Tell a table with one column of several languages, and one of concepts' numbers that repeat."""
    languages = [
        own for own in cells if len(set(own)) > 1 and all(is_familiar(language_of(c) or "xxx") for c in own)
    ]
    repeats = any(
        kind in ("number", "key") and 3 * len(set(own)) <= 2 * len(own)
        for kind, own in zip(kinds, cells, strict=True)
    )
    return repeats and len(languages) == 1 and 3 * len(set(languages[0])) <= 2 * len(languages[0])


def _by_option(label: str, top: Top, given: Sequence[Column]) -> Layout:
    lengths = Counter(map(len, top.rows))
    width = max(len(top.header), *lengths, 0)
    if any(column.role == "word" for column in given[width:]):
        return Layout([*given[:width]], "option", f"--columns names {len(given)} columns, and it has {width}")
    for cell, said, column in zip(top.header, top.headings, given, strict=False):
        if said.language and column.language and said.language != column.language:
            _log.warning(
                "%s: the column headed %r is read as %s, as --columns says.", label, cell, column.tag
            )
    usual = len(top.header) or lengths.most_common(1)[0][0]
    return Layout([*given, *[UNUSED] * (usual - len(given))], "option")


def _known(layouts: Sequence[str], cells: list[list[str]]) -> list[Column]:
    """Return the first layout that the cells fit. Further columns are unused."""
    padded = [*cells, *[[]] * 8]
    for layout in layouts:
        roles = layout.split()
        if all(map(_fits, roles, padded)):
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
            return share("pos", cells) >= 0.5 or not "".join(cells).strip("-–—")
        case "pos!":
            return share("pos", cells) >= 0.5
        case "language" | "entry" | "confidence":
            return share(KIND_OF_ROLE[role], cells) >= 0.5
        case "tag":
            return bool(cells) and share("number", cells) < 0.5
        case "empty":
            return not cells
    return True


def _by_header(label: str, top: Top, kinds: list[str], expected: Sequence[str]) -> Layout:
    kinds = [*kinds, *["empty"] * len(top.header)][: len(top.header)]
    cells = [*columns_of(top.rows), *[[]] * len(top.header)]
    columns = list(map(_checked, top.header, top.headings, kinds, cells))
    # Beside an example, a column of sentences is its translation. Alone, it may hold definitions.
    sentences = [at for at in range(len(columns)) if share("sentence", cells[at]) > 0.5]
    for at, column in enumerate(columns):
        has_twin = column.tag and any(
            columns[other].tag == column.tag for other in range(len(columns)) if other not in sentences
        )
        if column.role in ("word", "gloss", "?") and (
            kinds[at] == "markup" or (at in sentences and (sentences[1:] or has_twin))
        ):
            columns[at] = UNUSED
    words = [at for at, column in enumerate(columns) if column.role == "word"]
    # Two languages outrank other headings, and "Source" cites a book unless there is a target too.
    languages = [at for at in words if columns[at].tag]
    has_target = any(columns[at].side == "target" for at in words)
    cited = [at for at in words if top.header[at].lower() == "source" and (len(words) > 2 or not has_target)]
    spare = [at for at, column in enumerate(columns) if column.role in ("gloss", "?") and kinds[at] == "text"]
    unnamed = [at for at in words if at not in languages + cited and kinds[at] == "text"]
    lacking = list(dict.fromkeys(set(expected) - {columns[at].language for at in languages}))
    if len(languages) > 1 and len(lacking) == len(own := unnamed or spare) == 1:
        columns[own[0]] = Column("word", "source", lacking[0])
        languages = sorted(languages + own)
    elif len(languages) > 1 and unnamed and unnamed[0] < languages[0]:
        guess = [
            column if at in languages + unnamed or column.role == "pos" else UNUSED
            for at, column in enumerate(columns)
        ]
        return Layout(
            guess, "header", f"the language of the column {top.header[unnamed[0]][:30]!r} is not given"
        )
    words = languages if len(languages) > 1 else [at for at in words if at not in cited]
    if len(words) < 2:
        glosses = [at for at in spare if columns[at].role == "gloss" and top.header[at].lower() != "id"]
        words = sorted(words + next((g for g in (glosses, spare) if len(words + g) == 2), []))
    has_pos = any(column.role == "pos" for column in columns)
    for at, column in enumerate(columns):
        if at in words:
            columns[at] = Column("word", column.side, column.tag or _code(top.header[at], column))
        elif kinds[at] == "pos" and not has_pos and column.role != "gender":
            columns[at] = column._replace(role="pos")
        elif column.role in ("word", "gloss", "?"):
            columns[at] = UNUSED
    sources = [at for at in words if columns[at].side != "target"]
    clear = len(words) == 2 or len(languages) > 1 or (len(sources) == 1 and len(words) > 2)
    unread = [top.header[at][:30] for at in spare if columns[at] == UNUSED and top.header[at]]
    if clear and unread:
        _log.info("%s: not read as words: %s.", label, ", ".join(map(repr, unread)))
    cause = ", since sentences and markup are no words" * (bool(sentences) or "markup" in kinds)
    return Layout(columns, "header", "" if clear else UNCLEAR + cause)


def _checked(cell: str, column: Column, kind: str, below: list[str]) -> Column:
    """Correct a heading that has two meanings by what stands under it."""
    if column.role == "word" and len(cell) <= 3 and column.tag and kind in ("number", "key", "pos", "gender"):
        return UNKNOWN  # No, Cat
    if column.role in ("entry", "trans") and kind != "iri":
        return column._replace(role="word", side="target" if column.role == "trans" else column.side)
    if column.role == "sense" and kind == "iri":
        return column._replace(role="sense_iri")
    if column.role == "language" and below and share("language", below) < 0.5:
        return column._replace(role="word")
    return column


def _code(cell: str, column: Column) -> str:
    """Return a rare language's code that heads a column which has to hold words."""
    return language_tag(cell) if len(cell) <= 3 and column.role != "word" else ""


def _by_contents(top: Top, cells: list[list[str]], kinds: list[str]) -> Layout:
    # In a short table of two columns, words such as `name` or `3D` can look like labels.
    if sum(map(bool, cells)) == 2:
        kinds = [
            "text" if kind in ("pos", "key", "gender") and len(set(column)) == len(column) else kind
            for kind, column in zip(kinds, cells, strict=True)
        ]
    prose = [share("sentence", own) > 0.5 for own, kind in zip(cells, kinds, strict=True) if kind == "text"]
    if prose and all(prose):
        return Layout([UNUSED] * len(kinds), "contents", "it holds sentences, as a corpus does, and no words")
    if kinds == ["key", "key", "pos"]:
        kinds = ["text", "text", "pos"]  # Terms such as B12 and H2O look like keys, but keys have no grammar.
    texts = [at for at, kind in enumerate(kinds) if kind == "text"]
    columns = [UNUSED] * len(kinds)
    for at, kind in enumerate(kinds):
        if at in texts[:2]:
            columns[at] = Column("word")
        elif kind in ("language", "gender") or (kind == "pos" and 2 * len(cells[at]) > len(top.rows)):
            columns[at] = Column(kind)
        elif kind == "number" and texts[1:] and at > texts[1] and Column("confidence") not in columns:
            columns[at] = Column("confidence")
    if "pos" in kinds and Column("pos") not in columns:
        columns[kinds.index("pos")] = Column("pos")
    return Layout(columns, "contents", "" if len(texts) == 2 else UNCLEAR)
