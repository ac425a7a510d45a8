"""Neighbouring concepts: those that many languages name by the same word."""

import numpy as np
from scipy import sparse

from inventory_sources.reading import ConceptRecord
from tiad_rdf.inventory.arrays import Array, ranks_in_groups
from tiad_rdf.inventory.concepts import NO_CONCEPT, Kind
from tiad_rdf.inventory.lexicon import Lexicon, Mark

NEIGHBOURS = 10
"""The most that a concept keeps."""
MIN_LIKENESS = 0.1
MIN_SHARED = 1.1
"""In languages. One word alone that two concepts share is as often a homonym."""
_BATCH = 20_000


def count_languages(lexicons: dict[str, Lexicon], size: int) -> Array:
    """Return how many languages have a word for each concept."""
    counts = np.zeros(size, np.uint8)
    for lexicon in lexicons.values():
        counts[np.unique(lexicon.concept)] += 1
    return counts


def find_neighbours(lexicons: dict[str, Lexicon], concepts: list[ConceptRecord]) -> sparse.coo_array:
    """Return the likeness of each table and synset to its neighbours: a cosine over all languages' words."""
    is_gloss = np.array([concept.kind == Kind.GLOSS for concept in concepts])
    sides = []
    for lexicon in lexicons.values():
        kept = ~is_gloss[lexicon.concept] & ((lexicon.marks & Mark.INDIRECT) == 0)
        concept, weight = lexicon.concept[kept], np.sqrt(lexicon.weight[kept])
        # Each language has one vote on a concept, however many words it lists.
        weight /= np.sqrt(np.bincount(concept, weight**2))[concept]
        shape = len(concepts), len(lexicon.forms)
        sides.append(sparse.csr_array((weight, (concept, lexicon.word[kept])), shape=shape))
    words = sparse.hstack(sides, format="csr")
    by_word = words.T.tocsr()
    lengths = np.sqrt(count_languages(lexicons, len(concepts)) + 1.0)
    batches = []
    for start in range(0, len(concepts), _BATCH):
        shared = (words[start : start + _BATCH] @ by_word).tocoo()
        likeness = shared.data / (lengths[shared.row + start] * lengths[shared.col])
        kept = (shared.data >= MIN_SHARED) & (likeness >= MIN_LIKENESS) & (shared.row + start != shared.col)
        kept[kept] = ranks_in_groups(shared.row[kept], likeness[kept]) < NEIGHBOURS
        batches.append(sparse.coo_array((likeness[kept], (shared.row[kept], shared.col[kept])), shared.shape))
    return sparse.vstack(batches, format="coo")


def find_broader(
    concepts: list[ConceptRecord], synsets: dict[str, int], neighbours: sparse.coo_array
) -> Array:
    """Return each synset's hypernym, and for each table the synset that is most like it."""
    broader = np.array([synsets.get(concept.hypernym, NO_CONCEPT) for concept in concepts], np.int32)
    kind = np.array([concept.kind for concept in concepts])
    across = (kind[neighbours.row] == Kind.TABLE) & (kind[neighbours.col] == Kind.SYNSET)
    across &= neighbours.data >= 0.3
    tables, others = neighbours.row[across], neighbours.col[across]
    is_best = ranks_in_groups(tables, neighbours.data[across]) == 0
    broader[tables[is_best]] = others[is_best]
    return broader
