"""The ranker's evidence as arrays, for those who fit models of their own."""

from dataclasses import dataclass

import numpy as np

from tiad_rdf.inference.grounds import dictionaries_for
from tiad_rdf.inference.ranking import prepare
from tiad_rdf.inference.rows import held_directly
from tiad_rdf.model.wordgraph import Flags, Floats
from tiad_rdf.open_store import Store, snapshot_of
from tiad_rdf.scoring.protocol import CandidateRow
from tiad_rdf.scoring.ranker.features import kind_of, mirrored
from tiad_rdf.scoring.ranker.model import shipped_model
from tiad_rdf.scoring.ranker.scorer import Ranker


@dataclass(frozen=True, eq=False)
class Features:
    """A sample for each candidate translation, as scikit-learn takes them."""

    X: Floats
    """A row for each candidate and a column for each feature. A feature that is absent is 0."""
    names: tuple[str, ...]
    """The features, which are the same for all languages. `.1` ends a source word's, and `.2` a target's."""
    rows: list[CandidateRow]
    known: Flags
    """The labels, which say whether the direct dictionary holds each pair. It is never evidence."""


def features(store: Store, *, source: str, target: str, ranker: Ranker | None = None) -> Features:
    """Return the candidates that the ranker, or a `Ranker` with other settings, gives at threshold 0."""
    snapshot = snapshot_of(dictionaries_for(store, source, target))
    task, paths = prepare(snapshot, source, target, whole_graph=True)
    table = (ranker or Ranker()).features(task)
    names = tuple(shipped_model().network.columns)
    if "encoder" not in table.proposed:
        names = tuple(name for name in names if kind_of(name) != "encoder")

    # The ranker takes the two languages in alphabetical order, whichever is the source.
    is_forward = task.source < task.target
    sources, targets = (table.first, table.second) if is_forward else (table.second, table.first)
    values = np.zeros((len(table), len(names)), np.float32)
    for column, name in enumerate(names):
        values[:, column] = table.columns.get(name if is_forward else mirrored(name), 0)
    graph = task.graph
    rows = list(
        map(CandidateRow, graph.words(sources), graph.words(targets), paths.between(graph, sources, targets))
    )
    is_held = held_directly(snapshot.word_graph, task.source, task.target)
    known = np.array([is_held(row.source, row.target) for row in rows], bool)
    return Features(X=values, names=names, rows=rows, known=known)
