"""The languages of a Toolbox lexicon, which the file itself never names."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import islice
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.languages import is_familiar, language_name
from tiad_rdf.sources.marks import Mark, language_of_tag
from tiad_rdf.sources.names import settle_languages
from tiad_rdf.sources.protocol import ReadOptions
from tiad_rdf.sources.toolbox.records import ToolboxSense, plain_text, role_of

MDF_COLUMNS = ("e", "n", "r")

# The languages that field dictionaries are most often glossed in, of those that wordfreq knows.
_GLOSS_LANGUAGES = ("en", "es", "fr", "pt", "id", "de", "ru", "ms", "nl", "it", "tr", "tl", "vi", "ar", "fa")
_BY_INITIAL = {"f": "fr", "i": "id", "p": "pt", "s": "es"}
_WORD = re.compile(r"[^\W\d_]{3,}")
_SAMPLED_SENSES = 2000
_FEWEST_WORDS, _MANY_WORDS = 5, 100
# These are shares of a column's distinct words that are common words of a language.
_UNLIKELY, _POSSIBLE, _LIKELY, _CERTAIN = 0.3, 0.45, 0.65, 0.85


class Languages(NamedTuple):
    headwords: str
    first_glosses: str
    """The language of `\\ge` or, in a lexicon without that, of the next of MDF's glosses."""
    columns: dict[str, str]
    """The language of each `Role.column`, or "" where it is not known."""


class _Sample(NamedTuple):
    """What the first senses of a lexicon show."""

    words: dict[str, set[str]]
    """The author's words in each column."""
    marks: list[Mark]


def languages_of(file: InputFile, senses: Iterable[ToolboxSense], options: ReadOptions) -> Languages:
    """Return a lexicon's languages, from its name, the user's options, our marks and its first glosses."""
    sample = _sampled(islice(senses, _SAMPLED_SENSES))
    columns = {column: _language_of(column, words) for column, words in sample.words.items()}
    first_column = next((column for column in MDF_COLUMNS if column in columns), "")
    recorded = next(filter(None, (mark.file_languages for mark in sample.marks)), None)
    given = settle_languages(file, options.languages) or recorded
    if given:
        headwords, glosses = map(language_of_tag, given)
        follows_from = given != recorded and glosses == language_of_tag(options.headwords)
        if follows_from or headwords == columns.get(first_column):
            headwords, glosses = glosses, headwords
        if first_column and glosses not in columns.values():
            columns[first_column] = glosses
    else:
        headwords = language_of_tag(options.headwords)
        if columns.get("e") == "":
            columns["e"] = _english_unless_unlike(file, sample.words["e"], headwords)
    for mark in sample.marks:
        role = role_of(mark.marker)
        if role:
            columns[role.column] = mark.language
    languages = Languages(headwords, columns.get(first_column, ""), columns)
    _check(file, languages)
    return languages


def _sampled(senses: Iterable[ToolboxSense]) -> _Sample:
    sample = _Sample(defaultdict(set), [])
    for sense in senses:
        marks = sense.marks().values()
        sample.marks.extend(marks)
        added = {mark.marker for mark in marks}
        for role, meaning in sense.meanings():
            if meaning.marker not in added:
                sample.words[role.column].update(_WORD.findall(plain_text(meaning.text).casefold()))
    return sample


def _language_of(column: str, words: Collection[str]) -> str:
    """Return the language of a column, from its marker and its words."""
    if column.startswith("_"):
        # FieldWorks' `Spn` for Spanish is also the code of a rare language.
        named = language_of_tag(column.removeprefix("_"))
        return named if named and is_familiar(named) else _recognised(words) or named
    recognised = _recognised(words)
    return recognised if column in MDF_COLUMNS or recognised == _BY_INITIAL[column] else ""


def _recognised(words: Collection[str]) -> str:
    """Return the language that most of some words are in, or ""."""
    if len(words) < _FEWEST_WORDS:
        return ""
    shares = {}
    for language in _GLOSS_LANGUAGES:
        share = _share(words, language)
        # Other languages' lists hold many English words, so English needs no rival.
        if share >= _CERTAIN or (language == "en" and share >= _LIKELY):
            return language
        shares[language] = share
    best, rival, *_ = sorted(shares, key=shares.__getitem__, reverse=True)
    stands_out = len(words) >= _MANY_WORDS and shares[best] >= max(_POSSIBLE, 2 * shares[rival])
    return best if shares[best] >= _LIKELY or stands_out else ""


def _share(words: Collection[str], language: str) -> float:
    from wordfreq import get_frequency_dict

    common = get_frequency_dict("fil" if language == "tl" else language, "small")
    return sum(word in common for word in words) / len(words)


def _english_unless_unlike(file: InputFile, words: Collection[str], headwords: str) -> str:
    if len(words) >= _MANY_WORDS and _share(words, "en") < _UNLIKELY:
        raise TiadError(
            f"{file.label} is a Toolbox lexicon whose \\ge does not hold English. Name the languages of its "
            f"headwords and of \\ge, as in --languages {headwords or 'LANG'} LANG."
        )
    return "en"


def _check(file: InputFile, languages: Languages) -> None:
    headwords, glosses, columns = languages
    if not columns:
        raise TiadError(
            f"{file.label} is a Toolbox lexicon with no gloss or definition under MDF's markers, such as "
            "\\ge and \\de. Rename its markers to those."
        )
    if not headwords or not any(columns.values()):
        raise TiadError(
            f"{file.label} is a Toolbox lexicon, which does not state its languages. Name those of its "
            f"headwords and glosses, as in --languages {headwords or 'LANG'} {glosses or 'LANG'}, or give "
            "the headwords' language as --from."
        )
    if headwords == glosses:
        raise TiadError(
            f"{file.label} is a Toolbox lexicon whose glosses are in {language_name(glosses)}. Name the "
            f"language of its headwords, as in --languages LANG {glosses}."
        )
