"""Senses, found from how a word's translations hang together in the rest of the graph."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from tiad_rdf.model.wordgraph import Ids, WordGraph
from tiad_rdf.scoring.matrices import row_dots

MAX_TRANSLATIONS = 100
"""A word with more is not grouped."""
MAX_LINKS = 200
"""A word with more links says nothing of senses, and steps through it would take quadratic room."""


def group(graph: WordGraph, sources: Ids, targets: Ids) -> Ids:
    """Number the senses, from 0 for each source word, of distinct pairs sorted by source.

    Two translations share a sense if, in one or two steps, they reach a common word beside their source. One
    gets -1 if it is its word's only one, or if it is alone in its sense and too little is known of it.
    """
    links = graph.adjacency @ sparse.diags_array((np.diff(graph.adjacency.indptr) <= MAX_LINKS) * 1.0)
    _, word, sizes = np.unique(sources, return_inverse=True, return_counts=True)
    several = np.flatnonzero((sizes[word] > 1) & (sizes[word] <= MAX_TRANSLATIONS))
    senses = np.full(len(sources), -1)
    if not len(several):
        return senses
    word, targets = word[several], targets[several]

    distinct, rows = np.unique(targets, return_inverse=True)
    near = (links[distinct] + links[distinct] @ links).sign()
    source = near[rows, sources[several]]
    member = sparse.csr_array((np.ones(len(word)), (np.arange(len(word)), word)))
    one, other = sparse.triu(member @ member.T, k=1).coords
    close = row_dots(near, rows[one], near, rows[other]) > source[one] * source[other]
    joined = sparse.csr_array((close[close], (one[close], other[close])), shape=(len(word), len(word)))
    _, component = connected_components(joined, directed=False)

    known = (np.bincount(component)[component] > 1) | (np.diff(links.indptr)[targets] > 1)
    found, places = np.unique(word[known] * len(word) + component[known], return_inverse=True)
    owner = found // len(word)
    senses[several[known]] = (np.arange(len(found)) - np.searchsorted(owner, owner))[places]
    return senses
