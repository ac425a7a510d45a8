"""The ranker as a scorer: its settings, what it keeps between runs, and its threshold."""

import hashlib
import logging
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.files.cache import Arrays, cached
from tiad_rdf.files.inputs import StrPath, each_path
from tiad_rdf.files.outputs import check_folder
from tiad_rdf.model.wordgraph import Floats, Ids, WordGraph, keys
from tiad_rdf.scoring import senses
from tiad_rdf.scoring.matrices import Pairs, union
from tiad_rdf.scoring.protocol import Scores, Task
from tiad_rdf.scoring.ranker import training
from tiad_rdf.scoring.ranker.features import tabulate, write_features
from tiad_rdf.scoring.ranker.labels import read_labels
from tiad_rdf.scoring.ranker.model import TRUSTED, Model, shipped_model
from tiad_rdf.scoring.ranker.pairing import Pairing
from tiad_rdf.scoring.ranker.resources import Resources
from tiad_rdf.scoring.ranker.routes import Routes
from tiad_rdf.scoring.ranker.training import adapted

_log = logging.getLogger(__name__)

FLOOR = 0.02
"""A candidate that no single pivot joins is dropped under this confidence."""

_FORMAT = 2
"""Of the cached arrays. Raise it with any change to the scores that leaves the shipped model as it is."""


class Ranker:
    """Scores a pair by the probability that a full dictionary lists it, and marks down rare partners.

    Its model is shipped, so it works on any graph. These add evidence: `corpus`, aligned text; `frequencies`,
    tables of word counts; `encoder`, the hub name or folder of a multilingual encoder; `evidence`, tables of
    your own scores for pairs. Each `train_gold` is a trusted dictionary or a store with review verdicts, and
    the probability is then relative to those. Tables have their languages in their names.

    With `precision`, the default threshold gives the largest dictionary that is expected to reach it.
    `export_features` is a folder for each pair of languages' table of evidence.
    """

    name = "ranker"
    whole_graph = True

    def __init__(
        self,
        *,
        corpus: StrPath | Iterable[StrPath] = (),
        train_gold: StrPath | Iterable[StrPath] = (),
        precision: float | None = None,
        frequencies: StrPath | Iterable[StrPath] = (),
        encoder: StrPath | None = None,
        evidence: StrPath | Iterable[StrPath] = (),
        export_features: StrPath | None = None,
    ) -> None:
        if precision is not None and not 0 < precision <= 1:
            raise TiadError(f"The precision must be above 0 and at most 1, such as 0.9, not {precision}.")
        self._precision = precision
        self._export = None if export_features is None else Path(export_features)
        if self._export:
            check_folder(self._export)
        self._resources = Resources(each_path(corpus), each_path(frequencies), encoder, each_path(evidence))
        self._labels = [labels for path in each_path(train_gold) for labels in read_labels(path)]
        self._models: dict[str, Model] = {}

    @property
    def fingerprint(self) -> str:
        """Changes with all that the scores and the threshold depend on, beside the task."""
        return repr((self._inputs(), self._precision))

    def score(self, task: Task) -> Scores:
        graph, forward = task.graph, task.source < task.target
        languages = min(task.source, task.target), max(task.source, task.target)
        self._check_inputs(graph, languages)
        given = union((task.sources, task.targets) if forward else (task.targets, task.sources))
        key = self._key(graph, languages, hashlib.sha256(keys(*given).tobytes()).hexdigest())
        found = cached(None if self._export else task.cache, key, partial(self._rank, task, languages, given))

        sources, targets = (found["first"], found["second"])[:: 1 if forward else -1]
        routes = cache(partial(Routes, graph, (*task.pivots, *languages)))
        kept = np.lexsort((targets, sources))
        if task.closed:
            kept = kept[found["given"][kept]]
        elif task.require_path or set(graph.languages) - {*task.pivots, *languages}:
            ends = zip(found["given"].tolist(), sources.tolist(), targets.tolist(), strict=True)
            kept = kept[np.array([near or bool(routes().between(*pair)) for near, *pair in ends], bool)[kept]]
        sources, targets, confidence = sources[kept], targets[kept], found["confidence"][kept]

        def long_paths(places: Ids) -> list[list[tuple[int, ...]]]:
            return list(map(routes().between, sources[places].tolist(), targets[places].tolist()))

        return Scores(
            sources,
            targets,
            confidence,
            threshold=self._threshold(task, confidence, found["weight"][kept]),
            settings=self._settings(languages),
            senses=lambda places: senses.group(graph, sources[places], targets[places]),
            long_paths=long_paths,
            weights=found["weight"][kept],
        )

    def _settings(self, languages: tuple[str, str]) -> dict[str, str | int | float]:
        files = self._resources.names(languages) | {"train_gold": [labels.name for labels in self._labels]}
        named = {setting: ", ".join(dict.fromkeys(names)) for setting, names in files.items() if names}
        return {**named, **({"precision": self._precision} if self._precision else {})}

    def _key(self, graph: WordGraph, *more: object) -> str:
        return repr((self._inputs(), graph.digest, more))

    def _inputs(self) -> tuple[object, ...]:
        labels = [own.digest for own in self._labels]
        return self.name, _FORMAT, shipped_model().digest, self._resources.key(), labels

    def _check_inputs(self, graph: WordGraph, languages: tuple[str, str]) -> None:
        self._resources.check(graph, languages)
        for labels in self._labels:
            if lacking := [language for language in labels.languages if language not in graph.spans]:
                raise TiadError(
                    f"{labels.name} cannot train the ranker: no dictionary that is evidence here holds "
                    f"{' or '.join(lacking)}. Give one between two of: {', '.join(graph.languages)}."
                )
            if labels.languages == languages and labels.wrong is None:
                _log.warning(
                    "The ranker learns from %s, a dictionary of the pair that it infers. "
                    "Scoring the result against that file would flatter it.",
                    labels.name,
                )

    def _model(self, task: Task) -> Model:
        shipped, key = shipped_model(), self._key(task.graph)
        if not self._labels:
            return shipped

        def train() -> Arrays:
            model = adapted(shipped, task.graph, self._resources, self._labels)
            return {"head": model.head, "calibration": model.calibration}

        if key not in self._models:
            self._models[key] = Model(shipped.network, **cached(task.cache, key, train))
        return self._models[key]

    def _rank(self, task: Task, languages: tuple[str, str], given: Pairs) -> Arrays:
        self._resources.corpora.require(*languages)
        model = self._model(task)
        pairing = Pairing(task.graph, *languages, self._resources)
        table = tabulate(pairing, given)
        trust = model.encoder_trust(table)
        if trust < TRUSTED:
            _log.warning("The encoder disagrees with the graph on %s-%s, so it has little say.", *languages)
        confidence = model.confidence(table, trust)
        is_given = np.isin(keys(table.first, table.second), keys(*given))
        kept = is_given | (confidence >= FLOOR)
        if self._export:
            write_features(self._export, pairing, table.rows(kept), confidence[kept])
        first, second = table.first[kept], table.second[kept]
        return {
            "first": first,
            "second": second,
            "given": is_given[kept],
            "confidence": confidence[kept],
            "weight": pairing.commonness(first, second),
        }

    def _threshold(self, task: Task, confidence: Floats, weights: Floats) -> float:
        if self._precision is None:
            return training.THRESHOLD
        threshold = training.threshold_for(self._precision, confidence, weights)
        if threshold is None:
            raise TiadError(
                f"No {task.source}-{task.target} dictionary is expected to reach a precision of "
                f"{self._precision}: the best candidate has {confidence.max(initial=0):.6f}. Ask for less."
            )
        return threshold
