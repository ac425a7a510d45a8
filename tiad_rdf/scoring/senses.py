"""Senses, found from how a word's translations hang together in the rest of the graph."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from tiad_rdf.model.wordgraph import Ids, WordGraph
from tiad_rdf.scoring.matrices import row_dots

MAX_TRANSLATIONS = 100
"""A word with more is not grouped."""

SAME_SENSE = 0.015
"""The cosine of two translations' neighbourhoods from which they share a sense.

On en-es, this cut agrees best with Wiktionary's senses. docs/accuracy.md has the figures.
"""


def group(graph: WordGraph, sources: Ids, targets: Ids) -> Ids:
    """Number the senses, from 0 for each source word, of distinct pairs sorted by source.

    Two translations share a sense if they reach the same words in one or two steps. A translation gets -1 if
    it is its word's only one, or if it is alone in its sense and too little is known of it to set it apart.
    """
    links = graph.adjacency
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
