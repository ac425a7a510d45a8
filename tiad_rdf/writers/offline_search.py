"""The tables that the offline dictionary's script searches. With them it reads a word as the site does."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypedDict

from tiad_rdf.model.glosses.conventions import conventions
from tiad_rdf.model.run import Run
from tiad_rdf.model.tokens import inflected_forms
from tiad_rdf.model.typed import IGNORED_MARKS, PLAIN_LETTERS, endings, fold
from tiad_rdf.model.words import Gloss
from tiad_rdf.writers.entries import Headword

_LATER = 0.9
"""A word counts for this much less with each sense of the source, and each word of its gloss, before it."""
_SHARED_START = 2
"""A lemma's forms that share this many first letters share a stem. So `go` and `went` each have their own."""


class Side(TypedDict):
    """What is searched in one language."""

    language: str
    words: list[list[str | int]]
    """In the alphabet's order, each word and then the places of its entries, the best first."""
    stems: list[tuple[str, str, int]]
    """The start of some inflected forms, their lemma, and the place of their endings in `paradigms`."""
    paradigms: list[str]
    """Endings, each between two line breaks."""
    articles: list[tuple[str, str]]
    """Patterns for what a word is cited with, each with the part of speech that it marks."""
    endings: list[tuple[str, str, str]]
    """Rules, each a pattern, its replacement and the part of speech that it holds for."""


class SearchTables(TypedDict):
    ignored_marks: str
    plain_letters: dict[str, str]
    parts_of_speech: list[str]
    """That of each entry."""
    sides: list[Side]


class _Mention(NamedTuple):
    """A word in an entry, with how well the entry answers a search for it."""

    language: str
    form: str
    weight: float


def search_tables(run: Run, words: Sequence[Headword], gloss_languages: Sequence[str]) -> SearchTables:
    """Return the tables for the source, the target and the glosses. An entry is known by its place."""
    weights: dict[str, dict[str, dict[int, float]]] = {
        language: defaultdict(dict) for language in (run.source, run.target, *gloss_languages)
    }
    for place, word in enumerate(words):
        for language, form, weight in _mentions(word, run.source):
            places = weights[language][form]
            places[place] = max(weight, places.get(place, 0))
    return SearchTables(
        ignored_marks=IGNORED_MARKS.pattern,
        plain_letters=PLAIN_LETTERS,
        parts_of_speech=[word.pos for word in words],
        sides=[_side(language, by_form) for language, by_form in weights.items()],
    )


def _mentions(word: Headword, source: str) -> Iterator[_Mention]:
    """Yield an entry's words. What a person wrote or checked weighs 1 more than the surest guess."""
    yield _Mention(source, word.form, 3)
    for number, sense in enumerate(word.senses):
        share = _LATER**number if sense.glosses else 1
        for row in sense.rows:
            weight = 1 + share if row.checked else row.confidence * share
            yield _Mention(row.target.language, row.target.form, weight)
        for gloss in sense.glosses:
            for position, form in enumerate(_searched_in(gloss)):
                yield _Mention(gloss.language, form, 1 + share * _LATER**position)


def _searched_in(gloss: Gloss) -> list[str]:
    forms = [term.form for term in gloss.terms]
    return forms if forms and not gloss.definition else [*forms, gloss.text]


def _side(language: str, weights: dict[str, dict[int, float]]) -> Side:
    words: list[list[str | int]] = []
    for form in sorted(weights, key=lambda form: (fold(form), form)):
        places = weights[form]
        words.append([form, *sorted(places, key=lambda place: -places[place])])
    stems, paradigms = _inflections(language, weights)
    rules = conventions(language)
    markers = ((rules.articles, "noun"), (rules.joined_articles, "noun"), (rules.verb_markers, "verb"))
    return Side(
        language=language,
        words=words,
        stems=stems,
        paradigms=paradigms,
        articles=[(marker.pattern, pos) for marker, pos in markers],
        endings=[
            (ending.pattern.pattern, re.sub(r"\\(\d)", r"$\1", ending.replacement), ending.pos)
            for ending in endings(language)
        ],
    )


def _inflections(language: str, forms: Iterable[str]) -> tuple[list[tuple[str, str, int]], list[str]]:
    """Return the folded inflections of some words, as stems and the few sets of endings that they share."""
    lemmas = {part for form in map(fold, forms) for part in (form, *form.split())}
    folded_lemma = cache(
        fold
    )  # The list may write a lemma with marks, such as vowel points, that ours lacks.
    groups = defaultdict(set)
    for form, lemma in inflected_forms(language).items():
        if form != lemma and folded_lemma(lemma) in lemmas:
            folded = fold(form)
            groups[folded_lemma(lemma), folded[:_SHARED_START]].add(folded)
    stems = []
    paradigms: dict[str, int] = {}
    for (lemma, _), group in sorted(groups.items()):
        stem = os.path.commonprefix(list(group))  # noqa: RUF071
        paradigm = "".join(f"\n{form.removeprefix(stem)}" for form in sorted(group)) + "\n"
        stems.append((stem, lemma, paradigms.setdefault(paradigm, len(paradigms))))
    return stems, list(paradigms)
