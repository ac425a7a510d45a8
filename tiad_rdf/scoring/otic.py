"""One Time Inverse Consultation (Tanaka and Umemura, 1994), the baseline of the TIAD shared tasks."""

from dataclasses import dataclass

import numpy as np

from tiad_rdf.model.wordgraph import Floats, Ids, WordGraph
from tiad_rdf.scoring.matrices import row_dots
from tiad_rdf.scoring.protocol import Scores, Task


@dataclass(frozen=True)
class Otic:
    """Scores a pair by how far its two words' translations overlap, in the best of the pivot languages."""

    name = "otic"
    whole_graph = False
    fingerprint = ""

    def score(self, task: Task) -> Scores:
        best = np.zeros(len(task.sources))
        for pivot in task.pivots:
            best = np.maximum(best, overlap(task.graph, task.sources, task.targets, pivot))
        return Scores(task.sources, task.targets, best)


def overlap(graph: WordGraph, sources: Ids, targets: Ids, pivot: str) -> Floats:
    """Return 2|P₁ ∩ P₂| / (|P₁| + |P₂|) for each pair, P being a word's translations into the pivot."""
    translations = graph.adjacency[:, graph.span(pivot)]
    sizes = np.diff(translations.indptr)
    shared = row_dots(translations, sources, translations, targets)
    return np.asarray(2 * shared / np.maximum(sizes[sources] + sizes[targets], 1))
