"""Hiding dictionaries, so that inferring them again teaches what a translation looks like."""

from collections.abc import Collection, Iterable
from itertools import pairwise

import numpy as np

from tiad_rdf.model.wordgraph import Ids, WordGraph
from tiad_rdf.scoring.ranker.letters import Letters
from tiad_rdf.scoring.ranker.pairing import Pairing
from tiad_rdf.scoring.ranker.trusted import Answers

Languages = tuple[str, str]


def route(dictionaries: Collection[Languages], first: str, second: str) -> list[Languages]:
    """Return a shortest chain of dictionaries between two languages, which is empty if there is none."""
    chains = [[first]]
    seen = {first}
    for chain in chains:
        if chain[-1] == second:
            return [(min(step), max(step)) for step in pairwise(chain)]
        onward = {language for held in dictionaries if chain[-1] in held for language in held} - seen
        chains += [[*chain, language] for language in sorted(onward)]
        seen |= onward
    return []


def to_hide(graph: WordGraph, languages: Languages, distance: int) -> tuple[list[Languages], int]:
    """Return the dictionaries whose loss sets two languages as near a distance apart as it can, and how far.

    Their own is the first. A distance counts dictionaries, and is 0 if no chain is left.
    """
    hidden, left = [languages], dict(graph.dictionaries)
    left.pop(languages, None)
    while 0 < len(chain := route(left, *languages)) < distance:
        spare = [step for step in chain if route(left.keys() - {step}, *languages)]
        if not spare:
            break
        hidden.append(min(spare, key=left.__getitem__))
        del left[hidden[-1]]
    return hidden, len(chain)


def teachers(graph: WordGraph, distance: int) -> list[Languages]:
    """Return the dictionaries that can be hidden, the most instructive first.

    Those come first that can be set at the task's distance, and among them those that most often list a
    second translation, since they mark the fewest true synonyms as wrong.
    """
    degree = np.diff(graph.adjacency.indptr)
    ranked = []
    for languages in graph.dictionaries:
        if reached := to_hide(graph, languages, distance)[1]:
            ends = graph.links(*languages)
            kept = np.logical_and(*(degree[words] > np.bincount(words)[words] for words in ends))
            surplus = kept.sum() - max(np.count_nonzero(np.bincount(words[kept])) for words in ends)
            ranked.append((abs(reached - distance), -surplus, -kept.sum(), languages))
    return [languages for *_, languages in sorted(ranked)]


def hide(graph: WordGraph, letters: Letters, hidden: Iterable[Languages]) -> tuple[Pairing, Answers]:
    """Pair the languages of the first hidden dictionary, and return that dictionary as the answers.

    Words that only the hidden dictionaries hold go with them.
    """
    languages, *others = hidden
    right = graph.links(*languages)
    for dictionary in (languages, *others):
        if dictionary in graph.dictionaries:
            lost = np.bincount(np.concatenate(graph.links(*dictionary)), minlength=len(graph))
            kept = np.diff(graph.adjacency.indptr) > lost
            right = _renumbered(right[0], kept), _renumbered(right[1], kept)
            graph, letters = graph.without(*dictionary), letters.take(np.flatnonzero(kept))
    return Pairing(graph, letters, *languages), Answers(right)


def _renumbered(words: Ids, kept: np.ndarray) -> Ids:
    return np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)[words]
