"""Evidence from the shape of the graph."""

from collections.abc import Iterator

import numpy as np

from tiad_rdf.model.wordgraph import Floats
from tiad_rdf.scoring import senses
from tiad_rdf.scoring.oneta.scorer import DICTIONARY_SOLVER
from tiad_rdf.scoring.oneta.spaces import DictionarySpace
from tiad_rdf.scoring.ranker.matrices import Matrix, Pairs, dots, masked, rows_of, shares, valued
from tiad_rdf.scoring.ranker.pairing import Pairing, has_pos

Feature = tuple[str, np.ndarray] | tuple[str, np.ndarray, np.ndarray]
"""A name with a value for each candidate, or with one value as seen from each of its two words."""

_PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb", "properNoun")


def walks(pairing: Pairing, pairs: Pairs) -> Iterator[Feature]:
    """Paths of three to six steps."""
    first, second = pairing.sides
    yield "neighbourhoods", dots(first.neighbourhood, second.neighbourhood, pairs)
    yield "three steps", dots(first.two_steps, second.one_step, pairs)
    near_first, near_second = ((side.one_step + side.two_steps).sign() for side in pairing.sides)
    yield (
        "reached",
        dots(shares(first.links), near_second, pairs),
        dots(near_first, shares(second.links), pairs),
    )
    shared = dots(near_first, near_second, pairs)
    sizes = np.diff(near_first.indptr)[pairs[0]], np.diff(near_second.indptr)[pairs[1]]
    yield "overlap", shared / np.maximum(sizes[0], 1), shared / np.maximum(sizes[1], 1)


def otic(pairing: Pairing, pairs: Pairs) -> Iterator[Feature]:
    """Inverse consultation in each language that has a dictionary with both."""
    first, second = pairing.sides
    best, total, agreeing, consulted = np.zeros((4, len(pairs[0])), np.float32)
    for place in np.intersect1d(first.by_language.indices, second.by_language.indices):
        span = pairing.graph.span(pairing.graph.languages[place])
        one, other = first.links[:, span], second.links[:, span]
        sizes = np.diff(one.indptr)[pairs[0]], np.diff(other.indptr)[pairs[1]]
        overlap = 2 * dots(one, other, pairs) / np.maximum(sizes[0] + sizes[1], 1)
        best, total = np.maximum(best, overlap), total + overlap
        agreeing += overlap > 0
        consulted += np.minimum(*sizes) > 0
    yield "best otic", best
    yield "mean otic", total / np.maximum(consulted, 1)
    yield "agreeing languages", agreeing
    yield "dissenting languages", consulted - agreeing


def oneta(pairing: Pairing, pairs: Pairs) -> Iterator[Feature]:
    """ONETA over dictionary topics, for the candidates that share one."""
    first, second = pairing.sides
    near = np.flatnonzero(dots(first.links, second.links, pairs))
    ends = first.words[pairs[0][near]], second.words[pairs[1][near]]
    cosines = np.zeros(len(pairs[0]))
    space = DictionarySpace(pairing.graph, first.language, second.language, DICTIONARY_SOLVER)
    cosines[near] = np.nan_to_num(space.cosines(first.language, second.language, *ends))
    yield "oneta", np.abs(cosines)


def pivot_senses(pairing: Pairing, pairs: Pairs) -> Iterator[Feature]:
    """Whether the two words fall in the same sense of their pivots."""
    first, second = pairing.sides
    pivots = np.intersect1d(first.links.indices, second.links.indices)
    split = senses.split(pairing.links, pivots)
    sizes = np.bincount(split.data, minlength=1)
    settled = masked(split, sizes[split.data] > 1)
    in_sense, in_pivot, weight = [], [], []
    for side in pairing.sides:
        own = settled[:, side.span].T.tocsr()
        in_sense.append(
            Matrix((np.ones(own.nnz, np.float32), own.data, own.indptr), (own.shape[0], len(sizes)))
        )
        in_pivot.append(valued(own, np.ones(own.nnz)))
        own = split[:, side.span].T.tocsr()
        weight.append(valued(own, sizes[own.data] / pairing.degree[pivots][own.indices]))
    together = dots(in_sense[0], in_sense[1], pairs)
    yield "same sense", together
    yield "rival senses", dots(in_pivot[0], in_pivot[1], pairs) - together
    paths = np.maximum(dots(first.links, second.links, pairs), 1)
    yield (
        "main sense",
        dots(weight[0], weight[1].sign(), pairs) / paths,
        dots(weight[0].sign(), weight[1], pairs) / paths,
    )


def words(pairing: Pairing, pairs: Pairs) -> Iterator[Feature]:
    """What each word is like, whatever its partner."""
    first, second = (_word_facts(pairing, place) for place in range(2))
    for name in first:
        yield name, first[name][pairs[0]], second[name][pairs[1]]
    ends = [side.words[own] for side, own in zip(pairing.sides, pairs, strict=True)]
    for name in _PARTS_OF_SPEECH:
        tagged = has_pos(pairing.graph, name)
        yield name, tagged[ends[0]] | tagged[ends[1]]


def _word_facts(pairing: Pairing, place: int) -> dict[str, Floats]:
    side, other, letters = pairing.sides[place], pairing.sides[1 - place], pairing.letters
    degree, languages = pairing.degree[side.span], np.diff(side.by_language.indptr)
    onward = np.bincount(other.links.indices, minlength=len(pairing.degree))
    kinship = letters.likeness(side.words[rows_of(side.links)], side.links.indices) ** 2
    return {
        "degree": degree,
        "languages": languages,
        "listed": side.listed,
        "ambiguity": degree / np.maximum(languages, 1),
        "neighbours' degree": side.links @ pairing.degree / np.maximum(degree, 1),
        "onward paths": side.links @ onward,
        "cognates": valued(side.links, kinship).sum(axis=1) / np.maximum(degree, 1),
        "length": np.minimum(letters.length[side.span], 40),
        "blanks": np.minimum(letters.blanks[side.span], 4),
        "capital": letters.capital[side.span],
        "homographs": _fellows(letters.digest[side.span]),
        "relatives": _fellows(letters.stems()[side.span]),
    }


def _fellows(keys: np.ndarray) -> np.ndarray:
    _, places, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[places]
