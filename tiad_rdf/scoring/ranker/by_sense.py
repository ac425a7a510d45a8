"""From the confidence of a pair of words to a confidence for each sense of the source word.

The model judges pairs. The sense whose routes lead most strongly to a target keeps the pair's confidence,
and the word's other senses get less, or nothing if their glosses do not lead there.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tiad_rdf.model.wordgraph import Flags, Floats, GlossLinks, Ids, WordGraph, keys
from tiad_rdf.model.words import Gloss, Word
from tiad_rdf.scoring.matrices import greatest_in_group, places_in
from tiad_rdf.scoring.protocol import Task
from tiad_rdf.scoring.ranker.glosses import GlossFollower, GlossRoutes, is_known_by_glosses

FLOOR = 0.02
"""A candidate that no single pivot joins is dropped under this confidence."""

_SCALING = 0.75
"""A sense's confidence is the pair's, times this power of its strength against the strongest sense's."""
_LEAST_SHARE = 0.1
"""The model doubts a word's later senses. Each still gets this share of its gloss word's confidence."""
_LEAST_SHARE_UNSEEN = 0.8
"""The same where a language has so few glosses that the model did not see them."""
_NOTE_ODDS = 10
"""How many times a note's support multiplies a candidate's odds, at most."""
_NOTE_WORD = re.compile(r"\w{3,}")


class SenseCandidates(NamedTuple):
    """An item for each sense of a source word with each of its targets."""

    source: Ids
    target: Ids
    sense: Ids
    """The sense's number, or 0 for a pair that no sense accounts for."""
    confidence: Floats
    pair: Ids
    """The place of the two words among the model's candidates, or -1 if it dropped them."""
    gloss: Ids
    """With `base`, the words that the sense's strongest route starts with, or -1 if it has none."""
    base: Ids

    def where(self, kept: Ids | Flags) -> "SenseCandidates":
        return SenseCandidates._make(column[kept] for column in self)


def by_sense(
    task: Task, follower: GlossFollower, sources: Ids, targets: Ids, confidence: Floats
) -> SenseCandidates:
    """Divide the model's candidates, which must be sorted, among the senses of their source words."""
    graph = task.graph
    glosses = graph.glosses.of_heads(graph.span(task.source))
    if not task.senses:
        glosses = GlossLinks.from_rows()
    no_route = np.full(len(sources), -1)
    has_other_links = _has_other_links(graph, glosses)
    only_sense = np.where(has_other_links, 0, _only_senses(graph, glosses))[sources]
    pairs = SenseCandidates(
        sources, targets, only_sense, confidence, np.arange(len(sources)), no_route, no_route
    )
    routes = follower.routes(glosses, task.source, task.target)
    if routes is None:
        return pairs
    routed = _routed(task, routes, pairs, has_other_links)
    routed = routed._replace(confidence=_with_notes(task, follower, routed))
    routed = routed.where((routed.confidence >= FLOOR) | (routed.pair >= 0))

    # A pair also stays as it is if no sense has even half of its confidence.
    is_listed = routed.pair >= 0
    accounted_for = np.full(len(sources), -1.0)
    np.maximum.at(accounted_for, routed.pair[is_listed], routed.confidence[is_listed])
    left_over = pairs.where(accounted_for < confidence / 2)
    joined = SenseCandidates._make(map(np.concatenate, zip(routed, left_over, strict=True)))
    return joined.where(np.lexsort((joined.sense, joined.target, joined.source)))


def _routed(
    task: Task, routes: GlossRoutes, pairs: SenseCandidates, has_other_links: Flags
) -> SenseCandidates:
    """Return a candidate for each sense and each target that its routes lead to."""
    strength_of_route = routes.strength
    order = np.lexsort((-strength_of_route, routes.sense, routes.target, routes.head))
    ends = keys(routes.head, routes.target)
    is_first = (np.diff(ends[order], prepend=-1) != 0) | (np.diff(routes.sense[order], prepend=-1) != 0)
    strongest = order[is_first]
    strength = np.add.reduceat(strength_of_route[order], np.flatnonzero(is_first))

    pair = places_in(keys(pairs.source, pairs.target), ends[strongest])
    confidence = np.zeros(len(pair))
    confidence[pair >= 0] = pairs.confidence[pair[pair >= 0]]
    confidence *= (strength / greatest_in_group(ends[strongest], strength)) ** _SCALING

    # Other dictionaries may give a word meanings that its glosses hardly lead to.
    sureness = np.sqrt(strength_of_route[strongest])
    is_capped = has_other_links[routes.head[strongest]]
    confidence = np.where(is_capped, np.minimum(confidence, sureness), confidence)
    least_share = _LEAST_SHARE if is_known_by_glosses(task.graph, task.source) else _LEAST_SHARE_UNSEEN
    return SenseCandidates(
        source=routes.head[strongest],
        target=routes.target[strongest],
        sense=routes.sense[strongest],
        confidence=np.maximum(confidence, least_share * sureness),
        pair=pair,
        gloss=routes.gloss[strongest],
        base=routes.base[strongest],
    )


def _has_other_links(graph: WordGraph, glosses: GlossLinks) -> Flags:
    """Tell which words of the graph have a link that none of their own glosses gives."""
    heads = np.unique(glosses.head)
    # A gloss word with no part of speech may stand for several words of the graph, so forms are compared.
    glossed = set(zip(glosses.head.tolist(), graph.forms[glosses.gloss].tolist(), strict=True))
    links = graph.adjacency[heads].tocoo()
    linked = zip(heads[links.row].tolist(), graph.forms[links.col].tolist(), strict=True)
    found = np.zeros(len(graph), bool)
    found[[head for head, form in linked if (head, form) not in glossed]] = True
    return found


def _only_senses(graph: WordGraph, glosses: GlossLinks) -> Ids:
    """Return for each word of the graph the number of its one sense, or 0 if it has none or several."""
    last = np.zeros(len(graph), np.int32)
    np.maximum.at(last, glosses.head, glosses.sense)
    last[glosses.head[glosses.sense != last[glosses.head]]] = 0
    return last


def _with_notes(task: Task, follower: GlossFollower, found: SenseCandidates) -> Floats:
    """Return the confidences, raised for each candidate that also translates what its sense's notes say."""
    graph = task.graph
    support: dict[tuple[int, int], dict[int, float]] = {}
    translations: dict[Word, dict[int, float]] = {}
    with_notes = [sense for sense in task.senses if sense.has_notes]
    for sense in with_notes:
        supported = support.setdefault((graph.find(sense.headword), sense.number), {})
        for gloss in sense.glosses:
            if gloss.language == task.target or gloss.language not in graph.spans:
                continue
            for form in _forms_in_notes(gloss):
                word = Word(form, sense.headword.pos, gloss.language)
                if word not in translations:
                    translator = follower.translator(gloss.language, task.source, task.target)
                    translations[word] = translator.translations(word)
                for target, confidence in translations[word].items():
                    supported[target] = max(supported.get(target, 0.0), confidence)
    if not support:
        return found.confidence
    rows = zip(found.source.tolist(), found.sense.tolist(), found.target.tolist(), strict=True)
    supports = np.array([support.get((source, sense), {}).get(target, 0.0) for source, sense, target in rows])
    gain = found.confidence * _NOTE_ODDS * supports
    return np.asarray((found.confidence + gain) / (1 + gain))


def _forms_in_notes(gloss: Gloss) -> Iterator[str]:
    for note in gloss.notes:
        yield from _NOTE_WORD.findall(note)
