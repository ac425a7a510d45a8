"""Following a dictionary's glosses into another language, by translating each gloss word alone."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from tiad_rdf.model.glosses import head_words
from tiad_rdf.model.pos import pos_agree
from tiad_rdf.model.tokens import lemmatiser
from tiad_rdf.model.wordgraph import Flags, Floats, Ids, WordGraph, connected, keys
from tiad_rdf.model.words import Word
from tiad_rdf.scoring.matrices import Matrix, rows_of, sample, strongest

EXACT, VARIANT, HEAD_WORD = range(3)
"""What is translated: the gloss word, another form or part of speech of it, or the head of its phrase."""

Rank = Callable[[WordGraph, str, str], tuple[Ids, Ids, Floats, Flags]]
"""Infers a dictionary between two languages: sources, targets, confidences, and whether a walk joins each."""

_MAX_LANGUAGES = 3
_TRANSLATIONS = 8
"""Of each gloss word, the best are followed."""
_ENOUGH = 0.3
"""No further fallback is tried for a gloss word once a translation has this confidence."""
_DIRECT = 0.85
"""The confidence of a direct dictionary's pair, which the inferred confidence raises towards 1."""


class GlossRoutes(NamedTuple):
    """A row for each way from a headword, through a word of its glosses, to a target."""

    head: Ids
    gloss: Ids
    sense: Ids
    """It counts from 1, and is negative in a dictionary that is read from its glosses to its headwords."""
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
    def weight(self) -> Floats:
        """The first sense and the first word count most, and a fallback least."""
        order = 0.6 ** np.minimum(np.abs(self.sense) - 1, 12) * 0.75 ** np.minimum(self.place - 1, 12)
        return np.asarray(self.confidence**2 * order * np.array([1, 0.5, 0.2])[self.fallback])

    def best(self, heads: Ids, targets: Ids) -> Ids:
        """Return the weightiest row for each of some pairs, or -1."""
        own = keys(self.head, self.target)
        order = np.lexsort((-self.weight, own))
        found = order[np.searchsorted(own[order], keys(heads, targets)).clip(max=len(own) - 1)]
        return np.where(own[found] == keys(heads, targets), found, -1)


def gloss_routes(graph: WordGraph, languages: tuple[str, str], rank: Rank) -> GlossRoutes | None:
    """Return the routes from whichever of two languages is mostly known by glosses, if either is."""
    backwards = graph.glosses[:, [1, 0, 2, 3, 4]] * [1, 1, -1, 1, 0]
    sides = []
    for own, other in (languages, languages[::-1]):
        span = graph.span(own)
        forth, back = (
            rows[(rows[:, 0] >= span.start) & (rows[:, 0] < span.stop)] for rows in (graph.glosses, backwards)
        )
        shares = [
            len(np.unique(rows)) / (span.stop - span.start)
            for rows in (forth[:, 0], np.append(forth[:, 0], back[:, 0]))
        ]
        if shares[0] > 1 / 3 or shares[1] > 0.9:
            sides.append((-shares[0], own, other, np.vstack([forth, back])))
    if not sides:
        return None
    _, own, other, glosses = min(sides, key=lambda side: side[:2])
    codes, sizes = np.unique(graph.language[glosses[:, 1]], return_counts=True)
    found = [
        _follow(
            graph, glosses[graph.language[glosses[:, 1]] == code], graph.languages[code], own, other, rank
        )
        for code in codes[np.argsort(-sizes, kind="stable")[:_MAX_LANGUAGES]]
    ]
    routes = GlossRoutes(*map(np.concatenate, zip(*found, strict=True)))
    return routes if len(routes.head) else None


def _follow(
    graph: WordGraph, glosses: Ids, language: str, source: str, target: str, rank: Rank
) -> GlossRoutes:
    """Follow the rows of `WordGraph.glosses` whose gloss words are in one language."""
    direct = graph.links(language, target)
    stated = Matrix((np.ones(len(direct[0]), np.float32), direct), shape=graph.adjacency.shape)
    table, joined = _DIRECT * stated, stated
    if connected(graph.dictionaries, language, target, set(graph.languages) - {source}):
        inner = replace(graph.unlinked(*direct), glosses=graph.glosses[:0])
        first, second, confidence, is_joined = rank(inner, language, target)
        joined = stated + Matrix((is_joined, (first, second)), shape=stated.shape)
        # A noun class such as 2, or an affix such as -er, meets words in a corpus only by chance.
        is_word = np.array([form[0].isalpha() for form in graph.forms.tolist()])
        trusted = (confidence * (is_joined | is_word[first])).astype(np.float32)
        inferred = Matrix((trusted, (first, second)), shape=stated.shape)
        table = table + inferred - _DIRECT * inferred.multiply(stated)
    table = strongest(table.tocsr(), _TRANSLATIONS)
    best = table.max(axis=1).toarray()
    # Where verbs are marked with "to", an untagged gloss without it is hardly a verb.
    marks_verbs = glosses[:, 4].mean() > 0.05
    asked, places = np.unique(glosses[:, [1, 4]], axis=0, return_inverse=True)
    found = [
        (number, *base)
        for number, (word, is_verb) in enumerate(
            zip(graph.words(asked[:, 0]), asked[:, 1].tolist(), strict=True)
        )
        for base in _bases(graph, word._replace(pos=word.pos or "verb" * is_verb), best, marks_verbs)
    ]
    numbers, bases, fallbacks = np.array(found, np.int32).reshape(-1, 3).T
    choices = Matrix((np.ones(len(found)), (numbers, np.arange(len(found)))), shape=(len(asked), len(found)))[
        places.ravel()
    ]
    ends = table[bases[choices.indices]]
    rows, chosen = rows_of(choices)[rows_of(ends)], choices.indices[rows_of(ends)]
    flags = (sample(matrix, bases[chosen], ends.indices) > 0 for matrix in (stated, joined))
    return GlossRoutes._make(
        (*glosses[rows, :4].T, bases[chosen], fallbacks[chosen], ends.indices, ends.data, *flags)
    )


def _bases(graph: WordGraph, word: Word, best: Floats, marks_verbs: bool) -> Iterator[tuple[int, int]]:
    """Yield the words to translate for a gloss word, each with its kind of fallback, until one does well."""
    seen: set[int] = set()
    heads = ((HEAD_WORD, form) for form in head_words(word.form, word.language, word.pos))
    for fallback, form in chain([(EXACT, word.form)], heads):
        for own_pos in (True, False):
            for spelling in _spellings(form, word.language):
                for number in graph.homographs(spelling, word.language):
                    pos = graph.pos_names[graph.pos[number]]
                    fits = pos_agree(word.pos, pos) and not (marks_verbs and not word.pos and pos == "verb")
                    if fits == own_pos and best[number] and number not in seen:
                        seen.add(number)
                        yield number, fallback or (EXACT if own_pos and spelling == form else VARIANT)
                if any(best[number] >= _ENOUGH for number in seen):
                    return


def _spellings(form: str, language: str) -> Iterator[str]:
    yield form
    lower = form.lower()
    spaced = lower.replace("-", " ")
    others: tuple[str, ...] = (
        lower,
        form.capitalize(),
        spaced,
        lower.replace(" ", "-"),
        spaced.replace(" ", ""),
    )
    others += (form.replace("oe", "œ"),)
    yield from dict.fromkeys(other for other in others if other != form)
    if lower.count(" ") < 3:
        yield " ".join(map(lemmatiser(language), lower.split()))
