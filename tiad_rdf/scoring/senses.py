"""Senses, found from how a word's translations hang together in the rest of the graph."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from tiad_rdf.model.wordgraph import Ids, WordGraph
from tiad_rdf.scoring.matrices import Matrix, masked, membership, row_dots

MAX_TRANSLATIONS = 100
"""A word with more is not grouped."""
MAX_LINKS = 200
"""A word with more links says nothing of senses, and steps through it would take quadratic room."""


def group(graph: WordGraph, sources: Ids, targets: Ids) -> Ids:
    """Number the senses, from 0 for each source word, of distinct pairs sorted by source.

    Two translations share a sense if, in one or two steps, they reach a common word beside their source. One
    gets -1 if it is its word's only one, or if it is alone in its sense and too little is known of it.
    """
    _, word, sizes = np.unique(sources, return_inverse=True, return_counts=True)
    several = np.flatnonzero((sizes[word] > 1) & (sizes[word] <= MAX_TRANSLATIONS))
    senses = np.full(len(sources), -1)
    if not len(several):
        return senses
    word, sources, targets = word[several], sources[several], targets[several]
    is_telling = np.diff(graph.adjacency.indptr) <= MAX_LINKS
    links = masked(graph.adjacency, is_telling[graph.adjacency.indices])
    component = _components(links, word, sources, targets)

    is_known = (np.bincount(component)[component] > 1) | (np.diff(links.indptr)[targets] > 1)
    groups, group_of_pair = np.unique(word[is_known] * len(word) + component[is_known], return_inverse=True)
    word_of_group = groups // len(word)
    number_of_group = np.arange(len(groups)) - np.searchsorted(word_of_group, word_of_group)
    senses[several[is_known]] = number_of_group[group_of_pair]
    return senses


def _components(links: Matrix, word: Ids, sources: Ids, targets: Ids) -> Ids:
    """Give one number to the pairs of each word whose targets are close, directly or through others."""
    distinct, rows = np.unique(targets, return_inverse=True)
    near = (links[distinct] + links[distinct] @ links).sign()
    reaches_source = near[rows, sources] > 0
    of_word = membership(word)
    one, other = sparse.triu(of_word @ of_word.T, k=1).coords
    shared = row_dots(near, rows[one], near, rows[other])
    is_close = shared > np.where(reaches_source[one] & reaches_source[other], 1, 0)
    cells = one[is_close], other[is_close]
    joined = Matrix((np.ones(is_close.sum()), cells), shape=(len(word), len(word)))
    _, component = connected_components(joined, directed=False)
    return np.asarray(component)
