"""Topics without a corpus: each word of a third language, with its translations as its documents."""

import numpy as np
from scipy import sparse

from tiad_rdf.model.wordgraph import Ids, WordGraph


def dictionary_topics(graph: WordGraph, first: str, second: str) -> tuple[Ids, list[sparse.csr_array]]:
    """Return the words that are topics, and words × topics for each of the two languages.

    As in an aligned corpus, a topic has a document in both.
    """
    sides = [graph.adjacency[graph.span(language)] for language in (first, second)]
    is_topic = np.ones(len(graph), bool)
    for language, side in zip((first, second), sides, strict=True):
        is_topic &= np.bincount(side.indices, minlength=len(graph)) > 0
        is_topic[graph.span(language)] = False
    topics = np.flatnonzero(is_topic)
    return topics, [side[:, topics] for side in sides]
