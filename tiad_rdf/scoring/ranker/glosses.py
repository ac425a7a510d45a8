"""Following a dictionary's glosses into another language, by translating each gloss word alone."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from tiad_rdf.model.glosses import head_words
from tiad_rdf.model.pos import pos_agree
from tiad_rdf.model.tokens import lemmatiser, tokenise
from tiad_rdf.model.wordgraph import Flags, Floats, GlossLinks, Ids, WordGraph, connected, keys
from tiad_rdf.model.words import Word
from tiad_rdf.scoring.matrices import Matrix, places_in, rows_of, sample, strongest

EXACT, VARIANT, HEAD_WORD = range(3)
"""What is translated: the gloss word, another form or part of speech of it, or the head of its phrase."""

_FALLBACK_WEIGHTS = np.array([1, 0.5, 0.2])
_MAX_LANGUAGES = 3
_TRANSLATIONS = 8
"""Of each gloss word, the best are followed."""
_ENOUGH = 0.3
"""No further fallback is tried for a gloss word once a translation has this confidence."""
_SURE = 0.6
"""What a guess needs if it is of a phrase with no path, or of the head of a phrase alone."""
_MIN_LETTERS = 3
_DIRECT = 0.85
"""The confidence of a direct dictionary's pair, which the inferred confidence raises towards 1."""
_MOSTLY = 1 / 3
"""A language is known by glosses if this share of its words are headwords with glosses."""
_MOSTLY_EITHER_WAY = 0.9
"""It is also known by them if this share are headwords or gloss words."""
_MARKED_VERBS = 0.05
"""A dictionary marks its verbs with "to" if this share of its gloss words are marked so."""


class Inferred(NamedTuple):
    """The dictionary that the ranker infers from a language of glosses, with an item for each pair."""

    sources: Ids
    targets: Ids
    confidence: Floats
    is_joined: Flags
    """Whether a pivot or a short walk joins the two words."""


Rank = Callable[[WordGraph, str, str], Inferred]
"""Infers a dictionary from a graph, given its source and its target language."""


class GlossRoutes(NamedTuple):
    """An item for each way from a headword, through a word of its glosses, to a target."""

    head: Ids
    gloss: Ids
    sense: Ids
    place: Ids
    base: Ids
    """The word that was translated in place of the gloss word, which is mostly that word itself."""
    fallback: Ids
    target: Ids
    confidence: Floats
    """That of the target as a translation of the base."""
    is_direct: Flags
    """Whether a direct dictionary gives the target for the base."""
    is_joined: Flags
    """Whether that, or a short walk through the graph, leads from the base to the target."""

    @property
    def strength(self) -> Floats:
        """How much each route says of its sense. The first gloss word counts most, and a fallback least."""
        by_place = 0.75 ** np.minimum(self.place - 1, 12)
        return np.asarray(self.confidence**2 * by_place * _FALLBACK_WEIGHTS[self.fallback])

    @property
    def weight(self) -> Floats:
        """How much each route says of its headword, whose first sense counts most."""
        return np.asarray(self.strength * 0.6 ** np.minimum(self.sense - 1, 12))

    def where(self, kept: Flags) -> "GlossRoutes":
        return GlossRoutes._make(column[kept] for column in self)

    def best(self, heads: Ids, targets: Ids) -> Ids:
        """Return the place of the weightiest route for each of some pairs, or -1."""
        ends = keys(self.head, self.target)
        order = np.lexsort((-self.weight, ends))
        found = places_in(ends[order], keys(heads, targets))
        return np.where(found >= 0, order[found], -1)


class _Base(NamedTuple):
    """A word of the graph that is translated in place of a gloss word."""

    number: int
    fallback: int


class GlossTranslator:
    """Translates words from one language of glosses into the target, by direct and inferred pairs."""

    def __init__(self, graph: WordGraph, language: str, source: str, target: str, rank: Rank) -> None:
        self._graph = graph
        shape = graph.adjacency.shape
        direct = graph.links(language, target)
        self._direct = Matrix((np.ones(len(direct[0]), np.float32), direct), shape=shape)
        self._joined = self._direct
        confidence = _DIRECT * self._direct
        if connected(graph.dictionaries, language, target, set(graph.languages) - {source}):
            found = rank(replace(graph.unlinked(*direct), glosses=GlossLinks.from_rows()), language, target)
            ends = found.sources, found.targets
            self._joined = self._direct + Matrix((found.is_joined, ends), shape=shape)
            trusted = np.where(_is_trusted(graph, found, self._joined), found.confidence, 0).astype(
                np.float32
            )
            inferred = Matrix((trusted, ends), shape=shape)
            confidence = confidence + inferred - _DIRECT * inferred.multiply(self._direct)
        self._confidence = strongest(confidence.tocsr(), _TRANSLATIONS)
        self._best = self._confidence.max(axis=1).toarray()

    def translations(self, word: Word) -> dict[int, float]:
        """Return the numbers of a word's translations with their confidences. The graph need not hold it."""
        found: dict[int, float] = {}
        starts = self._confidence.indptr
        for base in self._bases(word, marks_verbs=False):
            if base.fallback == HEAD_WORD:
                break
            row = slice(starts[base.number], starts[base.number + 1])
            targets, confidences = self._confidence.indices[row], self._confidence.data[row]
            for target, confidence in zip(targets.tolist(), confidences.tolist(), strict=True):
                found[target] = max(found.get(target, 0.0), confidence)
        return found

    def routes(self, glosses: GlossLinks) -> GlossRoutes:
        """Follow some links whose gloss words are in this language."""
        marks_verbs = bool(glosses.is_verb.mean() > _MARKED_VERBS)
        _, distinct, word_of_link = np.unique(
            keys(glosses.gloss, glosses.is_verb.astype(np.int32)), return_index=True, return_inverse=True
        )
        words = self._graph.words(glosses.gloss[distinct])
        found = []
        for place, (word, is_verb) in enumerate(zip(words, glosses.is_verb[distinct], strict=True)):
            asked = word._replace(pos="verb") if is_verb and not word.pos else word
            found += [(place, base.number, base.fallback) for base in self._bases(asked, marks_verbs)]
        word_of_base, bases, fallbacks = np.array(found, np.int32).reshape(-1, 3).T

        # Each link is repeated for each base of its word, and then for each translation of that base.
        cells = word_of_base, np.arange(len(bases))
        link_bases = Matrix((np.ones(len(bases)), cells), shape=(len(words), len(bases)))[word_of_link]
        translated = self._confidence[bases[link_bases.indices]]
        links = rows_of(link_bases)[rows_of(translated)]
        chosen = link_bases.indices[rows_of(translated)]
        routes = GlossRoutes(
            head=glosses.head[links],
            gloss=glosses.gloss[links],
            sense=glosses.sense[links],
            place=glosses.place[links],
            base=bases[chosen],
            fallback=fallbacks[chosen],
            target=translated.indices,
            confidence=translated.data,
            is_direct=sample(self._direct, bases[chosen], translated.indices) > 0,
            is_joined=sample(self._joined, bases[chosen], translated.indices) > 0,
        )
        is_sure = routes.is_joined & (routes.confidence >= _SURE)
        return routes.where(is_sure | (routes.fallback != HEAD_WORD))

    def _bases(self, word: Word, marks_verbs: bool) -> Iterator[_Base]:
        """Yield the words to translate for a gloss word, the closest first, until one does well."""
        seen: set[int] = set()
        heads = ((HEAD_WORD, form) for form in head_words(word.form, word.language, word.pos))
        for fallback, form in chain([(EXACT, word.form)], heads):
            for same_pos in (True, False):
                for spelling in _spellings(form, word.language):
                    is_variant = fallback == EXACT and not (same_pos and spelling == form)
                    for number in self._graph.homographs(spelling, word.language):
                        is_new = self._best[number] > 0 and number not in seen
                        if is_new and self._fits(word, number, marks_verbs) == same_pos:
                            seen.add(number)
                            yield _Base(number, VARIANT if is_variant else fallback)
                    if any(self._best[number] >= _ENOUGH for number in seen):
                        return

    def _fits(self, word: Word, number: int, marks_verbs: bool) -> bool:
        """Tell whether a word of the graph has a gloss word's part of speech."""
        pos = self._graph.pos_names[self._graph.pos[number]]
        if marks_verbs and not word.pos and pos == "verb":
            return False  # Where verbs are marked with "to", an untagged gloss without it is hardly one.
        return pos_agree(word.pos, pos)


class GlossFollower:
    """Finds routes in one graph. It infers each dictionary from a language of glosses only once."""

    def __init__(self, graph: WordGraph, rank: Rank) -> None:
        self.graph = graph
        self._rank = rank
        self.translator = cache(self._translator)
        """Takes the languages of the glosses, of their headwords, and of the targets."""

    def _translator(self, language: str, source: str, target: str) -> GlossTranslator:
        return GlossTranslator(self.graph, language, source, target, self._rank)

    def routes_between(self, first: str, second: str) -> GlossRoutes | None:
        """Return the routes that the model takes as evidence on two languages, in either direction.

        They start from the language that is most known by glosses. If neither is, there are none.
        """
        glossed = [language for language in (first, second) if is_known_by_glosses(self.graph, language)]
        if not glossed:
            return None
        source = min(glossed, key=lambda language: (-_glossed_share(self.graph, language), language))
        target = second if source == first else first
        both_ways = self.graph.glosses + self.graph.glosses.reversed()
        return self.routes(both_ways.of_heads(self.graph.span(source)), source, target)

    def routes(self, glosses: GlossLinks, source: str, target: str) -> GlossRoutes | None:
        """Follow some links of the source language's words, through their commonest gloss languages."""
        language_of_link = self.graph.language[glosses.gloss]
        codes, sizes = np.unique(language_of_link, return_counts=True)
        found = []
        for code in codes[np.argsort(-sizes, kind="stable")[:_MAX_LANGUAGES]]:
            translator = self.translator(self.graph.languages[code], source, target)
            found.append(translator.routes(glosses.where(language_of_link == code)))
        if not any(len(routes.head) for routes in found):
            return None
        return GlossRoutes(*map(np.concatenate, zip(*found, strict=True)))


def is_known_by_glosses(graph: WordGraph, language: str) -> bool:
    """Tell whether a language's words come mostly from dictionaries of glosses, and not from word pairs."""
    span = graph.span(language)
    either_way = np.union1d(graph.glosses.of_heads(span).head, graph.glosses.reversed().of_heads(span).head)
    is_nearly_all = len(either_way) > _MOSTLY_EITHER_WAY * (span.stop - span.start)
    return is_nearly_all or _glossed_share(graph, language) > _MOSTLY


def _glossed_share(graph: WordGraph, language: str) -> float:
    span = graph.span(language)
    return len(np.unique(graph.glosses.of_heads(span).head)) / max(span.stop - span.start, 1)


def _is_trusted(graph: WordGraph, found: Inferred, joined: Matrix) -> Flags:
    """Tell which inferred pairs are fit to translate a gloss. A blank is better than a wild guess."""
    forms = graph.forms[found.sources].tolist()
    is_phrase = np.array([" " in form for form in forms], bool)
    # A noun class such as 2, or an affix such as -er, meets words in a corpus only by chance.
    is_word = np.array([form[0].isalpha() for form in forms], bool)
    # A phrase is mostly the author's own, so little is known of it but where its parts stand in a corpus.
    least_if_joined = np.where(is_phrase, _ENOUGH, 0)
    least_otherwise = np.where(is_phrase, _SURE, _ENOUGH)
    least = np.where(found.is_joined, least_if_joined, least_otherwise)
    is_trusted = (found.is_joined | is_word) & (found.confidence >= least)
    for place in np.flatnonzero(is_trusted & is_phrase & ~found.is_joined).tolist():
        phrase, translation = graph.words([found.sources[place], found.targets[place]])
        is_trusted[place] = _translates_a_part(graph, joined, phrase, translation)
    return np.asarray(is_trusted)


def _translates_a_part(graph: WordGraph, joined: Matrix, phrase: Word, translation: Word) -> bool:
    """Tell whether a word of a phrase is in its translation, or a path leads from it to one that is."""
    wanted = _words_in(translation)
    parts = _words_in(phrase)
    numbers = [number for part in parts for number in graph.homographs(part, phrase.language)]
    reached = graph.forms[joined[np.array(numbers, np.intp)].indices]
    return not wanted.isdisjoint([*parts, *reached])


def _words_in(phrase: Word) -> set[str]:
    """Return a phrase's words and their lemmas, without the short ones that any phrase may have."""
    tokens = [token for token in tokenise(phrase.form, phrase.language) if len(token) >= _MIN_LETTERS]
    return {*tokens, *map(lemmatiser(phrase.language), tokens)}


def _spellings(form: str, language: str) -> Iterator[str]:
    """Yield a form, then its other spellings, and last its lemma."""
    yield form
    if len(form) == 1:
        return  # A letter such as M, for masculine, is no form of another word.
    lower = form.lower()
    spaced = lower.replace("-", " ")
    others = [
        lower,
        form.capitalize(),
        spaced,
        lower.replace(" ", "-"),
        spaced.replace(" ", ""),
        form.replace("oe", "œ"),
    ]
    yield from dict.fromkeys(other for other in others if other != form)
    if lower.count(" ") < 3:
        yield " ".join(map(lemmatiser(language), lower.split()))
