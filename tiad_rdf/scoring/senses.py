"""Senses, found from how a word's translations hang together in the rest of the graph."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from tiad_rdf.model.wordgraph import Ids, WordGraph
from tiad_rdf.scoring.matrices import row_dots
from tiad_rdf.scoring.protocol import MAX_PATHS_PER_PIVOT

MAX_TRANSLATIONS = int(MAX_PATHS_PER_PIVOT**0.5)
"""A word with more translations into one language is a hub there, and those links are not followed."""

SAME_SENSE = 0.05
"""The cosine of two translations' neighbourhoods from which they share a sense.

On en-es, this cut best tells which two words have a second translation in common in Wiktionary.
"""

_BATCH_LINKS = 50_000


def translation_groups(graph: WordGraph) -> Ids:
    """Number the stored links, so that a word's translations into one language share a number."""
    links = graph.adjacency
    rows = np.repeat(np.arange(len(graph)), np.diff(links.indptr))
    # Words are numbered by language, so each such group of links is one run.
    starts = np.diff(rows * len(graph.languages) + graph.language[links.indices], prepend=-1) != 0
    return np.cumsum(starts, dtype=np.int32) - 1


def without_hubs(graph: WordGraph) -> WordGraph:
    """Return the graph without its hubs' links. Numbers are kept."""
    if np.diff(graph.adjacency.indptr).max(initial=0) <= MAX_TRANSLATIONS:
        return graph
    kept = graph.adjacency.copy()
    groups = translation_groups(graph)
    kept.data[np.bincount(groups)[groups] > MAX_TRANSLATIONS] = 0
    links = kept.multiply(kept.T).tocsr().sorted_indices()
    links.eliminate_zeros()
    return replace(graph, adjacency=links)


def split(links: sparse.csr_array, words: Ids) -> sparse.csr_array:
    """Return these words' rows of the links, each link holding the number, from 1, of its sense.

    Two translations of a word are in one sense if a chain of its other translations joins them. This is the
    ego-splitting of Epasto, Lattanzi and Paes Leme (2017). No two words share a number.
    """
    own = links[words]
    numbered = sparse.csr_array((np.arange(1, own.nnz + 1), own.indices, own.indptr), shape=own.shape)
    rows = np.repeat(np.arange(len(words)), np.diff(own.indptr))
    joined = [sparse.csr_array((0, own.nnz), dtype=bool)]
    for start in range(0, own.nnz, _BATCH_LINKS):
        batch = slice(start, start + _BATCH_LINKS)
        third = numbered[rows[batch]].multiply(links[own.indices[batch]])
        cells = np.ones(third.nnz, bool), third.data.astype(np.int32) - 1, third.indptr
        joined.append(sparse.csr_array(cells, shape=(third.shape[0], own.nnz)))
    _, senses = connected_components(sparse.vstack(joined, format="csr"), directed=False)
    return sparse.csr_array((senses + 1, own.indices, own.indptr), shape=own.shape)


def group(graph: WordGraph, sources: Ids, targets: Ids) -> Ids:
    """Number the senses, from 0 for each source word, of distinct pairs sorted by source.

    Two translations share a sense if they reach the same words in one or two steps. A translation gets -1 if
    it is its word's only one, or if it is alone in its sense and too little is known of it to set it apart.
    """
    links = without_hubs(graph).adjacency
    degree = np.diff(links.indptr)
    scale = np.maximum(degree, 1).astype(np.float32) ** -0.5
    weights = np.repeat(scale, degree) * scale[links.indices]
    steps = sparse.csr_array((weights * links.data, links.indices, links.indptr), shape=links.shape)
    _, word, sizes = np.unique(sources, return_inverse=True, return_counts=True)
    several = np.flatnonzero((sizes[word] > 1) & (sizes[word] <= MAX_TRANSLATIONS))
    senses = np.full(len(sources), -1)
    if not len(several):
        return senses
    word, targets = word[several], targets[several]

    distinct, rows = np.unique(targets, return_inverse=True)
    near = steps[distinct] + steps[distinct] @ steps
    lengths = np.sqrt(near.power(2).sum(axis=1))[rows]
    member = sparse.csr_array((np.ones(len(word)), (np.arange(len(word)), word)))
    one, other = sparse.triu(member @ member.T, k=1).coords
    close = row_dots(near, rows[one], near, rows[other]) > SAME_SENSE * lengths[one] * lengths[other]
    joined = sparse.csr_array((close[close], (one[close], other[close])), shape=(len(word), len(word)))
    _, component = connected_components(joined, directed=False)

    known = (np.bincount(component)[component] > 1) | (degree[targets] > 1)
    found, places = np.unique(word[known] * len(word) + component[known], return_inverse=True)
    owner = found // len(word)
    senses[several[known]] = (np.arange(len(found)) - np.searchsorted(owner, owner))[places]
    return senses
