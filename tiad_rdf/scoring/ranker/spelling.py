"""Evidence from how words are written: cognates and regular endings."""

from collections.abc import Iterator

import numpy as np
from rapidfuzz import distance, process
from scipy import sparse

from tiad_rdf.model.wordgraph import Floats, Ids, keys
from tiad_rdf.scoring.ranker.letters import KEY_LETTERS, first_letters, folded
from tiad_rdf.scoring.ranker.matrices import Matrix, Pairs, batches, sample, strongest, union
from tiad_rdf.scoring.ranker.pairing import Pairing, Side
from tiad_rdf.scoring.ranker.structure import Feature

_MIN_LIKENESS = 0.5
_WINDOW = range(-3, 3)
_MAX_FORM = 200
"""Characters of a form that an edit distance looks at."""


def look_alikes(pairing: Pairing, side: Side, other: Side) -> Matrix:
    """Return side's words × other's words: how closely the one, or its translations, are spelt as the other.

    Only words that sort next to each other, forwards or backwards, are compared.
    """
    graph, letters = pairing.graph, pairing.letters
    itself = sparse.eye_array(len(side.words), len(graph), k=side.span.start, dtype=np.float32, format="csr")
    names = side.links + itself
    asked = np.flatnonzero(np.bincount(names.indices))
    found = []
    for packed in (letters.head, letters.tail):
        key = graph.pos.astype(np.int64) << 6 * KEY_LETTERS | packed
        order = other.words[np.argsort(key[other.span], kind="stable")]
        places = np.searchsorted(key[order], key[asked])
        for step in _WINDOW:
            near = order.take(places + step, mode="clip")
            kept = (letters.likeness(asked, near) >= _MIN_LIKENESS) & graph.agree(asked, near)
            found.append((asked[kept], near[kept]))
    rows, columns = union(*found)
    cells = letters.likeness(rows, columns) ** 4, (rows, columns - other.span.start)
    return names @ strongest(Matrix(cells, shape=(len(graph), len(other.words))), 2)


def cognates(pairing: Pairing, pairs: Pairs) -> Iterator[Feature]:
    """The likeness of the two words, and of each to the other's translations."""
    first, second = pairing.sides
    ends = first.words[pairs[0]], second.words[pairs[1]]
    yield "likeness", pairing.letters.likeness(*ends)
    forms = [
        np.array([form[:_MAX_FORM] for form in folded(pairing.graph.forms[side.span].tolist())], object)[own]
        for side, own in zip(pairing.sides, pairs, strict=True)
    ]
    yield "edits", process.cpdist(*forms, scorer=distance.Indel.normalized_similarity)
    yield "identical", pairing.graph.forms[ends[0]] == pairing.graph.forms[ends[1]]
    yield "common start", _common_start(pairing, *ends)
    one, other = _to_translations(pairing, *ends), _to_translations(pairing, *ends[::-1])
    yield "likest translation", one[0], other[0]
    yield "mean likeness", one[1], other[1]


def _common_start(pairing: Pairing, first: Ids, second: Ids) -> Ids:
    differing = pairing.letters.head[first] ^ pairing.letters.head[second]
    bits = np.frexp(differing)[1]
    return np.asarray(np.clip(KEY_LETTERS - (bits + 5) // 6, 0, pairing.letters.length[first]))


def _to_translations(pairing: Pairing, words: Ids, partners: Ids) -> Floats:
    """Return two rows: the greatest and the mean likeness of each partner to its word's translations."""
    found = np.zeros((2, len(words)), np.float32)
    linked = np.flatnonzero(pairing.degree[words])
    # Each comparison holds several temporary numbers.
    for batch in batches(4 * pairing.degree[words[linked]]):
        places = linked[batch]
        links = pairing.links[words[places]]
        sizes, starts = np.diff(links.indptr), links.indptr[:-1]
        likeness = pairing.letters.likeness(links.indices, np.repeat(partners[places], sizes))
        found[:, places] = np.maximum.reduceat(likeness, starts), np.add.reduceat(likeness, starts) / sizes
    return found


def endings(pairing: Pairing, pairs: Pairs) -> Iterator[Feature]:
    """How often the two words' endings go together in other pairs that a pivot joins, as -ly and -ment do."""
    letters = pairing.letters
    ends = [side.words[own] for side, own in zip(pairing.sides, pairs, strict=True)]
    trust = np.minimum(sample(pairing.pivoted, *pairs), 1)
    last = [letters.tail[words] >> 6 * (KEY_LETTERS - 3) for words in ends]
    together = _among_others(keys(*last), trust)
    yield (
        "endings",
        together / (_among_others(last[0], trust) + 1),
        together / (_among_others(last[1], trust) + 1),
    )

    start = _common_start(pairing, *ends)
    akin = np.flatnonzero(start >= 3)
    one, other = (first_letters(letters.tail[w[akin]], letters.length[w[akin]] - start[akin]) for w in ends)
    change = keys(*(np.unique(rest, return_inverse=True)[1] for rest in (one, other)))
    seen, tried = np.zeros((2, len(start)))
    seen[akin], tried[akin] = _among_others(change, trust[akin]), _among_others(change, np.ones(len(akin)))
    yield "same change", seen
    yield "change's record", seen / (tried + 2)


def _among_others(groups: Ids, values: Floats) -> Floats:
    _, places = np.unique(groups, return_inverse=True)
    return np.asarray(np.maximum(np.bincount(places, values)[places] - values, 0))
