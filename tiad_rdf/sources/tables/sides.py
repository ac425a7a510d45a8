"""A table's columns of words: what describes each, their languages, and which has the headwords."""

import logging
from collections import Counter
from typing import NamedTuple

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.languages import is_familiar
from tiad_rdf.sources.names import languages_in_name, settle_languages
from tiad_rdf.sources.protocol import ReadOptions
from tiad_rdf.sources.tables.added import recorded_languages
from tiad_rdf.sources.tables.columns import Column, positions_of
from tiad_rdf.sources.tables.table import DictionaryTable

_log = logging.getLogger(__name__)

_WELL_KNOWN = frozenset("an ca en eo es eu fr gl it oc pt ar de id ja nl ru zh".split())  # noqa: SIM905
"""The languages of the bundled dictionaries, and the others that dictionaries are most often glossed in."""


class Side(NamedTuple):
    """One column of words, and the positions of its cells. What the table lacks is an always empty cell."""

    column: Column
    word: int
    pos: int
    gender: int
    language: int
    entry: int
    sense_iri: int
    sense: int = 1
    """Which of a row's senses it glosses. A language's second column glosses the second."""


def sides_of(table: DictionaryTable) -> list[Side]:
    """Return the columns of words, any source first and any target last."""
    columns = table.layout.columns
    words = positions_of("word", columns)
    words.sort(key=lambda at: ("source", "", "target").index(columns[at].side))
    roles = ("pos", "gender", "language", "entry", "sense_iri")
    return [Side(columns[at], at, *(_describing(table, role, at, words) for role in roles)) for at in words]


def _describing(table: DictionaryTable, role: str, word: int, words: list[int]) -> int:
    """Find a word's column of some role: the one that names it, or else the one in the same order."""
    columns = table.layout.columns
    found = [at for at in positions_of(role, columns) if columns[at].sense == 1]
    side = "source" if word == words[0] else "target"
    for at in found:
        names_language = bool(columns[at].tag) and columns[at].language == columns[word].language
        if columns[at].side == side or names_language:
            return at
    free = [at for at in found if not (columns[at].side or columns[at].tag)]
    if len(free) == len(words):
        return free[sorted(words).index(word)]
    if role == "pos":
        candidates = free or found
    elif role == "gender":
        # At the end of a row, it could be any word's, unless the others are English.
        is_alone = all(columns[at].language == "en" for at in words if at != word)
        next_word = min((at for at in words if at > word), default=0)
        candidates = [at for at in free if is_alone or word < at < next_word]
    else:
        candidates = free if side == "source" else []
    return candidates[0] if candidates else table.width


def with_languages(file: InputFile, table: DictionaryTable, options: ReadOptions) -> list[Side]:
    """Return the columns of words to read, each with its language if anything but its rows gives one."""
    sides = sides_of(table)
    asked = options.languages
    held = list(dict.fromkeys(side.column.language for side in sides if side.column.tag))
    if len(held) > 2 and asked:
        if not set(asked) <= set(held):
            cause = f"--languages asks for {' and '.join(asked)}, and its columns hold {', '.join(held)}"
            raise table.refusal(cause, table.layout.columns, has_option=True)
        return [side for language in asked for side in sides if side.column.language == language]
    if all(side.column.tag for side in sides):
        named = languages_in_name(file.plain_name)
        if named and not set(named) <= set(held) and table.layout.evidence == "header":
            _log.warning("%s is read as %s, as its header says.", table.sheet.label, "-".join(held))
        return sides
    pair = table.languages or settle_languages(file, asked)
    pair = pair or recorded_languages(table.added, table.whole_rows.values())
    if held:
        unnamed = _other_language(held[0], pair, options)
        tags = [side.column.tag or unnamed for side in sides]
    else:
        first, second = pair or ("", "")
        tags = [first] + [second] * (len(sides) - 1)
    return [
        side._replace(column=side.column._replace(tag=tag)) for side, tag in zip(sides, tags, strict=True)
    ]


def _other_language(held: str, pair: tuple[str, str] | None, options: ReadOptions) -> str:
    """Return the language that goes with the one that a header names, or "" if nothing gives it."""
    for languages in (pair, options.languages):
        if languages and held in languages:
            first, second = languages
            return second if held == first else first
    return options.headwords if options.headwords != held else ""


def headwords_first(table: DictionaryTable, sides: list[Side], headwords: str) -> list[Side]:
    """Put the headwords' columns before those of the glosses, and number the senses of the latter.

    The headwords are in the language that the user gave. Failing that, a header that only names languages
    has them in the one that we know least, and any other table has them first.
    """
    languages = [side.column.language for side in sides]
    if not headwords or headwords not in languages:
        stated = [table.layout.columns[side.word] for side in sides]
        only_names_languages = all(column.tag and not column.side for column in stated)
        headwords = min(languages, key=familiarity) if only_names_languages else languages[0]
    if len(set(languages)) == 1:
        return sides
    ordered = [side for side in sides if side.column.language == headwords]
    last_sense = Counter[str]()
    for side in sides:
        if side.column.language != headwords:
            language = side.column.language
            last_sense[language] = max(last_sense[language] + 1, side.column.sense)
            ordered.append(_of_sense(last_sense[language], side, table))
    return ordered


def _of_sense(sense: int, side: Side, table: DictionaryTable) -> Side:
    """Number a column of glosses. A further sense may have a column for its own part of speech."""
    columns = table.layout.columns
    with_pos = [at for at in positions_of("pos", columns) if sense > 1 and columns[at].sense == sense]
    return side._replace(sense=sense, pos=with_pos[0] if with_pos else side.pos)


def familiarity(language: str) -> int:
    """Rank a language by how well we know it, from 0 to 2."""
    if language.partition("-")[0] in _WELL_KNOWN:
        return 2
    return 1 if is_familiar(language) else 0
