"""The ranker as a scorer: its settings, what it keeps between runs, and its threshold."""

import hashlib
import logging
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from tiad_rdf.errors import TiadError
from tiad_rdf.files.cache import Arrays, cached, content_digest, short_hash
from tiad_rdf.files.inputs import StrPath, each_path
from tiad_rdf.files.outputs import check_folder
from tiad_rdf.model.wordgraph import Flags, Floats, WordGraph, keys
from tiad_rdf.runtime.resources import CORPUS
from tiad_rdf.scoring.matrices import Pairs, places_in, union
from tiad_rdf.scoring.protocol import Scores, Task
from tiad_rdf.scoring.ranker import training
from tiad_rdf.scoring.ranker.by_sense import FLOOR
from tiad_rdf.scoring.ranker.features import FeatureTable, tabulate, write_features
from tiad_rdf.scoring.ranker.glosses import GlossFollower, GlossRoutes, Inferred
from tiad_rdf.scoring.ranker.model import TRUSTED, Model, shipped_model
from tiad_rdf.scoring.ranker.pairing import Pairing
from tiad_rdf.scoring.ranker.ranked import Ranked
from tiad_rdf.scoring.ranker.resources import Resources
from tiad_rdf.scoring.ranker.training import adapted, read_labels

_log = logging.getLogger(__name__)

_MAX_BRIDGES = 2
_CACHE_FORMAT = 3
"""Raise it when the cached arrays change in their names or their meaning."""
PATHLESS = 0.48
"""A pair with no path is kept by default only with this confidence. On en-es, 55% of those are confirmed."""
PATHLESS_FROM_GLOSSES = 0.65
"""The same for a dictionary of glosses, whose rarer headwords meet more words by chance."""


class _Judged(NamedTuple):
    pairing: Pairing
    table: FeatureTable
    confidence: Floats


class Ranker:
    """Scores a pair by the probability that a full dictionary lists it, and marks down rare partners.

    Its model is shipped, so it works on any graph. These add evidence: `corpus`, aligned text; `frequencies`,
    tables of word counts; `encoder`, the hub name or folder of a multilingual encoder; `evidence`, tables of
    your own scores for pairs. Each `train_gold` is a trusted dictionary or a store with review verdicts, and
    the probability is then relative to those. Tables have their languages in their names.

    The bundled corpus is used wherever it has both languages, unless `no_corpus` leaves it out.

    With `precision`, the default threshold gives the largest dictionary that is expected to reach it.
    `export_features` is a folder for each pair of languages' table of evidence.
    """

    name = "ranker"
    whole_graph = True

    def __init__(
        self,
        *,
        corpus: StrPath | Iterable[StrPath] = (),
        no_corpus: bool = False,
        train_gold: StrPath | Iterable[StrPath] = (),
        precision: float | None = None,
        frequencies: StrPath | Iterable[StrPath] = (),
        encoder: StrPath | None = None,
        evidence: StrPath | Iterable[StrPath] = (),
        export_features: StrPath | None = None,
    ) -> None:
        if precision is not None and not 0 < precision <= 1:
            raise TiadError(f"The precision must be above 0 and at most 1, such as 0.9, not {precision}.")
        self.precision = precision
        self.evidence = each_path(evidence)
        """The user's own suggestions. The ranker only names them: inference weighs them on its rows."""
        self._export = None if export_features is None else Path(export_features)
        if self._export:
            check_folder(self._export)
        corpora, counts, golds = each_path(corpus), each_path(frequencies), each_path(train_gold)
        self.draws_on_files = bool(corpora or counts or golds or encoder or export_features)
        """Whether any setting was given that only this scorer's model can use."""
        self._resources = Resources(corpora, counts, encoder, bundled_corpus=not no_corpus)
        tables = [Path(path) for path in (*counts, *self.evidence, *golds)]
        self.files = {path.resolve(): content_digest([path]) for path in tables if path.is_file()}
        """Its files of evidence, with their digests."""
        for path, digest in self._resources.corpora.files.items():
            if path.parent != CORPUS:
                self.files[path] = digest
        self._labels = [labels for path in golds for labels in read_labels(path)]
        self._labels_digest = short_hash(self._labels)
        self._models: dict[str, Model] = {}

    @property
    def fingerprint(self) -> str:
        """Changes with all that the scores and the threshold depend on, beside the task."""
        suggestions = [self.files.get(Path(path).resolve()) for path in self.evidence]
        return repr((self._inputs(), self.precision, suggestions))

    def score(self, task: Task) -> Scores:
        """Rank the candidates, keep those that the task allows, and choose the default threshold."""
        graph, languages = task.graph, _sorted(task)
        self._check_inputs(graph, languages)
        follower = self._follower(task)
        key = self._key(graph, languages, hashlib.sha256(keys(*_given(task)).tobytes()).hexdigest())
        pairs = cached(None if self._export else task.cache, key, partial(self._rank, task, follower))
        scores = replace(Ranked(task, follower, pairs).scores(), settings=self._settings(languages))
        if self.precision is not None:
            return replace(
                scores, threshold=self._threshold(task, self.precision, scores), best_of_sense=None
            )
        is_from_glosses = scores.best_of_sense is not None and scores.best_of_sense.any()
        pathless = PATHLESS_FROM_GLOSSES if is_from_glosses else PATHLESS
        return replace(scores, threshold=training.THRESHOLD, pathless_threshold=pathless)

    def features(self, task: Task) -> FeatureTable:
        """Return the features of the pairs that the model keeps."""
        languages = _sorted(task)
        self._check_inputs(task.graph, languages)
        routes = self._follower(task).routes_between(*languages)
        return self._judged(task, task.graph, languages, _given(task), routes).table

    def _follower(self, task: Task) -> GlossFollower:
        return GlossFollower(task.graph, partial(self._translate, task))

    def _settings(self, languages: tuple[str, str]) -> dict[str, str | int | float]:
        files = self._resources.names(languages)
        files["evidence"] = [Path(path).name for path in self.evidence]
        files["train_gold"] = [labels.name for labels in self._labels]
        named = {setting: ", ".join(dict.fromkeys(names)) for setting, names in files.items() if names}
        return {**named, **({"precision": self.precision} if self.precision else {})}

    def _key(self, graph: WordGraph, *more: object) -> str:
        return repr((self._inputs(), graph.digest, more))

    def _inputs(self) -> tuple[object, ...]:
        return self.name, _CACHE_FORMAT, shipped_model().digest, self._resources.key(), self._labels_digest

    def _check_inputs(self, graph: WordGraph, languages: tuple[str, str]) -> None:
        self._resources.check(graph)
        for labels in self._labels:
            lacking = [language for language in labels.languages if language not in graph.spans]
            if lacking:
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

    def _rank(self, task: Task, follower: GlossFollower) -> Arrays:
        """Return the arrays that `Ranked` takes. They are the same for both directions of a task."""
        languages = _sorted(task)
        self._resources.corpora.require(*languages)
        routes = follower.routes_between(*languages)
        pairing, table, confidence = self._judged(task, task.graph, languages, _given(task), routes)
        if self._export:
            write_features(self._export, pairing, table, confidence)
        return {
            "first": table.first,
            "second": table.second,
            "given": _is_among(table, _given(task)),
            "confidence": confidence,
            "oneta": table.oneta,
            "weight": pairing.commonness(table.first, table.second),
            **_weightiest_routes(table, routes),
        }

    def _judged(
        self,
        task: Task,
        graph: WordGraph,
        languages: tuple[str, str],
        given: Pairs | None = None,
        routes: GlossRoutes | None = None,
    ) -> _Judged:
        """Return the candidates that are given or pass the floor, with their features and confidences."""
        model = self._model(task)
        pairing = Pairing(graph, *languages, self._resources, routes)
        table = tabulate(pairing, given)
        trust = model.encoder_trust(table)
        if trust < TRUSTED:
            _log.warning(
                "The encoder disagrees with the graph on %s-%s, so it counts for little.", *languages
            )
        confidence = model.confidence(table, trust)
        bridges = graph.bridges(*languages)[:_MAX_BRIDGES] if routes is None else []
        if bridges and len(table):
            second_opinion = self._over_bridges(task, graph, languages, bridges, table)
            confidence = expit((logit(confidence) + logit(second_opinion)) / 2)
        kept = confidence >= FLOOR
        if given is not None:
            kept |= _is_among(table, given)
        return _Judged(pairing, table.rows(kept), confidence[kept])

    def _over_bridges(
        self,
        task: Task,
        graph: WordGraph,
        languages: tuple[str, str],
        bridges: list[str],
        table: FeatureTable,
    ) -> Floats:
        """Judge a table's candidates again, in a graph where inferred dictionaries give them pivots."""
        first, second = languages
        linked = graph
        for bridge in bridges:
            inferred = self._translate(task, graph, first, bridge)
            is_likely = inferred.confidence >= training.THRESHOLD
            linked = linked.linked(inferred.sources[is_likely], inferred.targets[is_likely])
        again = tabulate(Pairing(linked, first, second, self._resources), (table.first, table.second))
        again = again.rows(_is_among(again, (table.first, table.second)))
        model = self._model(task)
        return model.confidence(again, model.encoder_trust(again))

    def _translate(self, task: Task, graph: WordGraph, source: str, target: str) -> Inferred:
        """Infer another dictionary that this task needs, such as that from a language of glosses."""
        first, second = sorted([source, target])

        def rank() -> Arrays:
            _, table, confidence = self._judged(task, graph, (first, second))
            return {
                first: table.first,
                second: table.second,
                "confidence": confidence,
                "joined": table.is_joined,
            }

        found = cached(task.cache, self._key(graph, (first, second)), rank)
        return Inferred(found[source], found[target], found["confidence"], found["joined"])

    def _threshold(self, task: Task, precision: float, scores: Scores) -> float:
        assert scores.weights is not None
        threshold = training.threshold_for(precision, scores.confidence, scores.weights)
        if threshold is None:
            raise TiadError(
                f"No {task.source}-{task.target} dictionary is expected to reach a precision of "
                f"{precision}: the best candidate has {scores.confidence.max(initial=0):.6f}. Ask for less."
            )
        return threshold


def _weightiest_routes(table: FeatureTable, routes: GlossRoutes | None) -> Arrays:
    """Return the headword, gloss word, base and sense of each candidate's weightiest route, or -1."""
    names = "head", "gloss", "base", "sense"
    if routes is None:
        return {name: np.full(len(table), -1, np.int32) for name in names}
    best = np.maximum(routes.best(table.first, table.second), routes.best(table.second, table.first))
    return {name: np.where(best >= 0, getattr(routes, name)[best], -1) for name in names}


def _is_among(table: FeatureTable, pairs: Pairs) -> Flags:
    return places_in(keys(*pairs), keys(table.first, table.second)) >= 0


def _sorted(task: Task) -> tuple[str, str]:
    return min(task.source, task.target), max(task.source, task.target)


def _given(task: Task) -> Pairs:
    """Return the task's candidates, sorted, with their languages in alphabetical order."""
    return union((task.sources, task.targets) if task.source < task.target else (task.targets, task.sources))
