"""How each language's glosses are written. The facts are in conventions.toml."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any

Pattern = re.Pattern[str]

_NOTHING = "(?!)"
"""A pattern that never matches, for a list that is empty."""


@dataclass(frozen=True)
class Conventions:
    """One language's lists, ready for use. The fields are named after the keys of the file."""

    is_listed: bool
    """Whether the file has the language. The words of any other are changed as little as possible."""
    head_last: bool
    """Whether an adjective stands before its noun."""
    capital_nouns: bool
    unspaced: bool
    """Whether words are written with no blanks between them."""
    articles: Pattern
    """What a noun is cited with, as `la` in `la maison`."""
    joined_articles: Pattern
    """Articles that are joined to the noun. Only a dictionary can tell them from its first letters."""
    verb_markers: Pattern
    """What a verb is cited with, as `to` in `to turn`."""
    doubtful_markers: frozenset[str]
    """Articles and verb markers that also start phrases, and so count only under their own part of speech."""
    fixed_phrases: Pattern
    """Openings whose first word belongs to the phrase, as in `a lot`."""
    verb_endings: Pattern
    gender_endings: Pattern
    """The endings of other genders after a slash, as in `novio/a`."""
    objects: Pattern
    """Words that stand for a verb's object, such as `something`."""
    object_abbreviations: Pattern
    kind_prefixes: Pattern
    """What says that the headword is one kind of the thing named, as `kind of` does."""
    kind_suffixes: Pattern
    generic_prefixes: Pattern
    """Openings that are never a phrase's head, such as `act of`."""
    generic_suffixes: Pattern
    example_markers: Pattern
    """What opens a note that has no brackets, such as `e.g.` and `lit.`."""
    list_endings: Pattern
    clause_words: Pattern
    """Words that make a description of a phrase, such as `which`."""
    relative_pronouns: Pattern
    """Words that open a description's clause after a comma."""
    conjunctions: Pattern
    modifiers: Pattern
    """Prepositions, conjunctions and clause words. A phrase's head stands before the first of them."""
    copulas: frozenset[str]
    labels: Mapping[str, str]
    """The English name of each label, by its spelling in lower case and with no final dot."""


@cache
def conventions(language: str) -> Conventions:
    """Return a language's conventions, which include those of all languages."""
    primary = language.partition("-")[0]
    return _compiled(primary if primary in _tables() else "")


@cache
def pointer_pattern(key: str) -> str:
    """Return a pattern for the `pointers` or the `possible_pointers` of all languages."""
    return _any_of(phrase for table in _tables().values() for phrase in _members(table.get(key, "")))


@cache
def _tables() -> dict[str, dict[str, Any]]:
    return tomllib.loads(resources.files(__package__).joinpath("conventions.toml").read_text("utf-8"))


@cache
def _compiled(language: str) -> Conventions:
    shared = _tables()["all"]
    table = _tables().get(language, {})
    table = _tables().get(table.get("like", ""), table)
    unspaced = table.get("unspaced", False)
    blank = " ?" if unspaced else " "

    def listed(*keys: str) -> list[str]:
        return [phrase for key in keys for part in (shared, table) for phrase in _members(part.get(key, ""))]

    def opening(key: str) -> Pattern:
        # No blank need follow an apostrophe, an abbreviation's dot or an equals sign.
        return re.compile(rf"({_any_of(listed(key))})(?:{blank}|(?<=['’.=]) ?)(?=\S)", re.IGNORECASE)

    def pattern(template: str, *keys: str) -> Pattern:
        return re.compile(template.replace("LIST", f"(?:{_any_of(listed(*keys))})"), re.IGNORECASE)

    labels = {
        spelling: name
        for part in (shared, table)
        for name, spellings in part.get("labels", {}).items()
        for spelling in _members(spellings)
    }
    return Conventions(
        is_listed=bool(language),
        head_last=table.get("head_last", False),
        capital_nouns=table.get("capital_nouns", False),
        unspaced=unspaced,
        articles=opening("articles"),
        joined_articles=pattern(r"(LIST)(?=\S{2})", "joined_articles"),
        verb_markers=opening("verb_markers"),
        doubtful_markers=frozenset(listed("doubtful_markers")),
        fixed_phrases=pattern(r"LIST(?![\w-])", "fixed_phrases"),
        verb_endings=pattern("LIST$", "verb_endings"),
        gender_endings=pattern(r"(?<=\w\w)/(?:-\w{1,5}|LIST)(?![\w-])", "gender_endings"),
        objects=pattern(r"(?<!\S)LIST(?:(?:/| or )LIST)?(?!\S)", "objects"),
        object_abbreviations=pattern(r"(?<!\S)LIST\.?(?:/LIST\.?)?(?!\S)", "object_abbreviations"),
        kind_prefixes=opening("kind_prefixes"),
        kind_suffixes=pattern(rf"(?<=\S){'' if unspaced else '[ ._]'}LIST$", "kind_suffixes"),
        generic_prefixes=opening("generic_prefixes"),
        generic_suffixes=pattern(" LIST$", "generic_suffixes"),
        example_markers=opening("example_markers"),
        list_endings=pattern(rf"(?:^|{blank})LIST$", "list_endings"),
        clause_words=pattern(" LIST ", "clause_words"),
        relative_pronouns=opening("relative_pronouns"),
        conjunctions=opening("conjunctions"),
        modifiers=pattern(" LIST(?: |(?<=['’]))", "prepositions", "conjunctions", "clause_words"),
        copulas=frozenset(listed("copulas")),
        labels=labels,
    )


def _members(listed: str) -> list[str]:
    return [member.strip() for member in listed.split(",") if member.strip()]


def _any_of(phrases: Iterable[str]) -> str:
    """Return a pattern that matches the longest of some phrases, with either kind of apostrophe."""
    longest_first = sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase))
    return "|".join(re.escape(phrase).replace("'", "['’]") for phrase in longest_first) or _NOTHING
