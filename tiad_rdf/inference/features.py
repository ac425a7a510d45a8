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
    """Candidates × features. An absent feature, as of a corpus that lacks a language, is 0."""
    names: tuple[str, ...]
    """The same for every pair of languages. `.1` ends a source word's feature, and `.2` a target's."""
    rows: list[CandidateRow]
    known: Flags
    """Labels: whether the direct dictionary, which is never evidence, holds each pair."""


def features(store: Store, *, source: str, target: str, ranker: Ranker | None = None) -> Features:
    """Return the candidates that the ranker, or a `Ranker` with other settings, gives at threshold 0."""
    snapshot = snapshot_of(dictionaries_for(store, source, target))
    task, paths = prepare(snapshot, source, target, whole_graph=True)
    table, forward = (ranker or Ranker()).features(task), task.source < task.target
    kinds = {"encoder"} - table.proposed.keys()
    names = tuple(name for name in shipped_model().network.columns if kind_of(name) not in kinds)
    values = np.zeros((len(table), len(names)), np.float32)
    for at, name in enumerate(names):
        values[:, at] = table.columns.get(name if forward else mirrored(name), 0)
    ends = (table.first, table.second) if forward else (table.second, table.first)
    rows = list(map(CandidateRow, *map(task.graph.words, ends), paths.between(task.graph, *ends)))
    is_held = held_directly(snapshot.word_graph, task.source, task.target)
    return Features(values, names, rows, np.array([is_held(row.source, row.target) for row in rows], bool))
