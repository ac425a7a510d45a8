"""Glosses that point to another entry, such as `plural of ci` and `see tŷ`."""

import re
from functools import cache
from typing import NamedTuple

from tiad_rdf.model.glosses.conventions import pointer_pattern

_MAX_TARGET_WORDS = 4
# Wiktionary's wording, which is in English whatever the language of the headwords.
_FORMS = (
    "plural|singular|spelling|misspelling|synonym|abbreviation|clipping|participle|comparative|superlative|"
    "diminutive|augmentative|feminine|initialism|acronym|ellipsis|inflection|gerund|romanization|verbal noun|"
    "indicative|subjunctive|imperative|preterite|genitive"
)
_NAMES_OF_FORMS = "form|variant|contraction|mutation|aspect|mood|tense|progressive|continuous|equivalent"
_QUALIFIERS = (
    "alternative|alternate|obsolete|archaic|dated|nonstandard|standard|informal|colloquial|dialectal|literary|"
    "short|shortened|contracted|inflected|mutated|soft|nasal|aspirate|masculine|female|past|present|future|"
    f"complete|progressive|contemplative|perfective|imperfective|active|passive|{_FORMS}"
)
_NO_VERB_OR_ARTICLE = r"(?!(?:to|an?|the|any|some) )"
_ANY_WORDS = rf"{_NO_VERB_OR_ARTICLE}(?:[\w/-]+ ){{0,4}}?"


class Pointer(NamedTuple):
    headword: str
    is_certain: bool
    """Whether the text can only be a pointer. `see off` may also be a verb."""


def find_pointer(item: str) -> Pointer | None:
    """Return the pointer that one item of a gloss is, if it is one."""
    found = _pattern().fullmatch(item)
    if not found:
        return None
    headword = found["headword"].rstrip(". ").strip('“”"«»')
    if not headword or headword.count(" ") >= _MAX_TARGET_WORDS:
        return None
    return Pointer(headword, is_certain=bool(found["certain"]))


@cache
def _pattern() -> re.Pattern[str]:
    of = r" of(?= (?!(?:an?|the) ))"
    certain = [
        pointer_pattern("pointers"),
        f"{_ANY_WORDS}(?:{_FORMS}|(?:{_QUALIFIERS}) (?:{_NAMES_OF_FORMS})){of}",
    ]
    possible = [
        pointer_pattern("possible_pointers"),
        f"(?!form ){_ANY_WORDS}(?:{_NAMES_OF_FORMS}){of}",
    ]
    return re.compile(
        rf"(?:(?P<certain>{'|'.join(certain)})|{'|'.join(possible)})(?: |(?<=[→⇒见見]))(?P<headword>.+)",
        re.IGNORECASE,
    )
