"""From what a reader types into a search box to the headwords that it may stand for.

The site runs this code for each search. The offline dictionary carries its tables, and a script reads them.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from tiad_rdf.model.glosses import without_article
from tiad_rdf.runtime.resources import table_beside

IGNORED_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0640·]")
"""Accents, Hebrew and Arabic vowel points, and the dot of Catalan l·l. Other scripts' marks are letters."""

PLAIN_LETTERS = {
    "œ": "oe",
    "æ": "ae",
    "ß": "ss",
    "ς": "σ",
    "ø": "o",
    "ł": "l",
    "đ": "d",
    "ħ": "h",
    "ı": "i",
    "ŋ": "n",
    "ɛ": "e",
    "ə": "e",
    "ɔ": "o",
    "ɨ": "i",
    "ʉ": "u",
    "ɓ": "b",
    "ɗ": "d",
    "ƙ": "k",
    "ƴ": "y",
    **dict.fromkeys("’‘ʼʻꞌ", "'"),
    **dict.fromkeys("-‐–—", " "),
}
"""Letters that Unicode does not decompose, as people type them on a keyboard that lacks them."""

_TO_PLAIN = str.maketrans(PLAIN_LETTERS)
_LONGEST_ACCENTED = 15
"""The letters in the longest word that is tried with accents added."""


def fold(text: str) -> str:
    """Return text without its accents and capitals, and with a space for each hyphen."""
    if text.isascii():
        return text.lower().replace("-", " ")
    lowered = unicodedata.normalize("NFKD", text).casefold()
    return IGNORED_MARKS.sub("", unicodedata.normalize("NFKD", lowered)).translate(_TO_PLAIN)


class Reading(NamedTuple):
    """A headword that some text may be a form of. Only a dictionary can say whether there is one."""

    form: str
    pos: str = ""
    """The likelier part of speech, or ""."""
    needs_pos: bool = False
    """Whether it holds only for that part of speech, as one from an ending alone does."""


class Ending(NamedTuple):
    """A rule for what the lemmatiser misses, since it gives each form only one lemma."""

    pos: str
    pattern: re.Pattern[str]
    """Matches the end of a folded form."""
    replacement: str


def readings(
    text: str, language: str, lemma_of: Callable[[str], str], accented: Sequence[str], most_accents: int
) -> Iterator[Reading]:
    """Yield the headwords that some text may stand for, other than itself.

    The text may lack up to `most_accents` of the language's `accented` letters, as `etait` lacks one.
    """
    text = text.replace("’", "'")
    cited = [Reading(rest, pos) for _, rest, pos in without_article(text, language)]
    for form, pos, _ in [*cited, Reading(text)]:
        found = [form, *_phrases_with_a_lemma(form.lower(), lemma_of)]
        for spelling in with_accents(form.lower(), accented, most_accents):
            lemma = lemma_of(spelling)
            if lemma != spelling:
                found.append(lemma)
        yield from (Reading(headword, pos) for headword in found if headword != text)
        yield from by_ending(fold(form), language)


def by_ending(folded: str, language: str) -> Iterator[Reading]:
    """Yield the headwords that a folded form would have if its ending were an inflection."""
    for ending in endings(language):
        if ending.pattern.search(folded):
            yield Reading(ending.pattern.sub(ending.replacement, folded, 1), ending.pos, needs_pos=True)


def endings(language: str) -> list[Ending]:
    return _endings_by_language().get(language, [])


@cache
def _endings_by_language() -> dict[str, list[Ending]]:
    rules = defaultdict(list)
    for languages, pos, ending, replacement in table_beside(__file__, "endings.tsv"):
        for language in languages.split():
            rules[language].append(Ending(pos, re.compile(f"(?:{ending})$"), replacement.strip("-")))
    return rules


def _phrases_with_a_lemma(phrase: str, lemma_of: Callable[[str], str]) -> Iterator[str]:
    """Put each word's lemma in its place, since any may be inflected: `took off`, `post offices`."""
    words = phrase.split()
    if len(words) < 2:
        return
    for place, word in enumerate(words):
        changed = list(words)
        changed[place] = lemma_of(word)
        yield " ".join(changed)


def with_accents(word: str, accented: Sequence[str], most: int) -> set[str]:
    """Return a word, and each way to spell it with a few more accents."""
    spellings = {word}
    if " " in word or len(word) > _LONGEST_ACCENTED:
        return spellings
    for _ in range(most):
        spellings |= {changed for spelling in spellings for changed in _with_one_accent(spelling, accented)}
    return spellings


def _with_one_accent(word: str, accented: Sequence[str]) -> Iterator[str]:
    for letter in accented:
        for plain in _as_typed(letter).finditer(word):
            yield word[: plain.start()] + letter + word[plain.end() :]


@cache
def _as_typed(letter: str) -> re.Pattern[str]:
    """Return a pattern for a letter without its accent."""
    return re.compile(re.escape(fold(letter)))
