"""The ranker as a scorer: its settings, what it keeps between runs, and its threshold."""

import hashlib
import logging
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.files.cache import Arrays, cached, content_digest, short_hash
from tiad_rdf.files.inputs import StrPath, each_path
from tiad_rdf.files.outputs import check_folder
from tiad_rdf.model.wordgraph import Flags, Floats, Ids, WordGraph, keys
from tiad_rdf.runtime.resources import CORPUS
from tiad_rdf.scoring import senses
from tiad_rdf.scoring.matrices import Pairs, union
from tiad_rdf.scoring.protocol import Scores, Task
from tiad_rdf.scoring.ranker import training
from tiad_rdf.scoring.ranker.features import FeatureTable, tabulate, write_features
from tiad_rdf.scoring.ranker.glosses import gloss_routes
from tiad_rdf.scoring.ranker.model import TRUSTED, Model, shipped_model
from tiad_rdf.scoring.ranker.pairing import Pairing
from tiad_rdf.scoring.ranker.resources import Resources
from tiad_rdf.scoring.ranker.routes import Routes
from tiad_rdf.scoring.ranker.training import adapted, read_labels

_log = logging.getLogger(__name__)

FLOOR = 0.02
"""A candidate that no single pivot joins is dropped under this confidence."""
PATHLESS = 0.65
"""From a dictionary of glosses, a pair with no path is kept by default only with this confidence."""
SENSE_FLOOR = 0.05
"""Each sense of a glossed word keeps its best translation by default, if that has this confidence."""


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
        self._precision = precision
        self._export = None if export_features is None else Path(export_features)
        if self._export:
            check_folder(self._export)
        counts, scores, golds = map(each_path, (frequencies, evidence, train_gold))
        self._resources = Resources(each_path(corpus), counts, encoder, scores, not no_corpus)
        tables = map(Path, counts + scores + golds)
        self.files = {path.resolve(): content_digest([path]) for path in tables if path.is_file()}
        """Its files of evidence, with their digests."""
        self.files |= {
            path: own for path, own in self._resources.corpora.files.items() if path.parent != CORPUS
        }
        self._labels = [labels for path in golds for labels in read_labels(path)]
        self._labels_digest = short_hash(self._labels)
        self._models: dict[str, Model] = {}

    @property
    def fingerprint(self) -> str:
        """Changes with all that the scores and the threshold depend on, beside the task."""
        return repr((self._inputs(), self._precision))

    def score(self, task: Task) -> Scores:
        """Rank the candidates, keep those that the task allows, and choose the default threshold."""
        graph, languages = task.graph, _sorted(task)
        self._check_inputs(graph, languages)
        key = self._key(graph, languages, hashlib.sha256(keys(*_given(task)).tobytes()).hexdigest())
        found = cached(None if self._export else task.cache, key, partial(self._rank, task))
        ranked = _Ranked(task, found)
        scores = Scores(
            ranked.sources,
            ranked.targets,
            found["confidence"],
            settings=self._settings(languages),
            senses=ranked.senses,
            long_paths=ranked.paths,
            oneta=found["oneta"],
            weights=found["weight"],
        ).only(allowed := ranked.allowed())
        if self._precision is None:
            best = ranked.best_of_sense(allowed)
            scores = replace(scores, best_of_sense=best, pathless_threshold=PATHLESS if best.any() else 0.0)
            return replace(scores, threshold=training.THRESHOLD)
        return replace(scores, threshold=self._threshold(task, self._precision, scores))

    def features(self, task: Task) -> FeatureTable:
        """Return the features of the candidates that `score` would give at threshold 0."""
        self._check_inputs(task.graph, _sorted(task))
        return self._judged(task, task.graph, _sorted(task), _given(task))[1]

    def _settings(self, languages: tuple[str, str]) -> dict[str, str | int | float]:
        files = self._resources.names(languages) | {"train_gold": [labels.name for labels in self._labels]}
        named = {setting: ", ".join(dict.fromkeys(names)) for setting, names in files.items() if names}
        return {**named, **({"precision": self._precision} if self._precision else {})}

    def _key(self, graph: WordGraph, *more: object) -> str:
        return repr((self._inputs(), graph.digest, more))

    def _inputs(self) -> tuple[object, ...]:
        return self.name, shipped_model().digest, self._resources.key(), self._labels_digest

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

    def _rank(self, task: Task) -> Arrays:
        self._resources.corpora.require(*_sorted(task))
        pairing, table, confidence = self._judged(task, task.graph, _sorted(task), _given(task))
        if self._export:
            write_features(self._export, pairing, table, confidence)
        # For each candidate: the headword, gloss word, base and sense of its weightiest route, or -1.
        via = np.full((len(table), 4), -1)
        if routes := pairing.glosses:
            best = np.maximum(routes.best(table.first, table.second), routes.best(table.second, table.first))
            via[best >= 0] = np.column_stack([routes.head, routes.gloss, routes.base, routes.sense])[
                best[best >= 0]
            ]
        return {
            "first": table.first,
            "second": table.second,
            "given": np.isin(keys(table.first, table.second), keys(*_given(task))),
            "confidence": confidence,
            "oneta": table.oneta,
            "weight": pairing.commonness(table.first, table.second),
            "via": via,
        }

    def _judged(
        self, task: Task, graph: WordGraph, languages: tuple[str, str], given: Pairs | None = None
    ) -> tuple[Pairing, FeatureTable, Floats]:
        """Return the candidates that are given or pass the floor, with their features and confidences."""
        model, routes = self._model(task), gloss_routes(graph, languages, partial(self._translate, task))
        pairing = Pairing(graph, *languages, self._resources, routes)
        table = tabulate(pairing, given)
        trust = model.encoder_trust(table)
        if trust < TRUSTED:
            _log.warning(
                "The encoder disagrees with the graph on %s-%s, so it counts for little.", *languages
            )
        confidence = model.confidence(table, trust)
        kept = (confidence >= FLOOR) | (
            given is not None and np.isin(keys(table.first, table.second), keys(*given))
        )
        return pairing, table.rows(kept), confidence[kept]

    def _translate(
        self, task: Task, graph: WordGraph, source: str, target: str
    ) -> tuple[Ids, Ids, Floats, Flags]:
        """Infer the dictionary from a language of glosses, as `glosses.Rank` asks."""
        languages = min(source, target), max(source, target)

        def rank() -> Arrays:
            _, table, confidence = self._judged(task, graph, languages)
            ends = {languages[0]: table.first, languages[1]: table.second}
            return {**ends, "confidence": confidence, "joined": table.is_joined}

        found = cached(task.cache, self._key(graph, languages), rank)
        return found[source], found[target], found["confidence"], found["joined"]

    def _threshold(self, task: Task, precision: float, scores: Scores) -> float:
        assert scores.weights is not None
        threshold = training.threshold_for(precision, scores.confidence, scores.weights)
        if threshold is None:
            raise TiadError(
                f"No {task.source}-{task.target} dictionary is expected to reach a precision of "
                f"{precision}: the best candidate has {scores.confidence.max(initial=0):.6f}. Ask for less."
            )
        return threshold


class _Ranked:
    """Ranked candidates in a task's direction. Each method takes the places of some of them."""

    def __init__(self, task: Task, found: Arrays) -> None:
        self._task, self._found = task, found
        self.sources, self.targets = (found["first"], found["second"])[
            :: 1 if task.source < task.target else -1
        ]
        self._head, self._gloss, self._base, self._sense = found["via"].T

    @cached_property
    def _routes(self) -> Routes:
        ends = self._task.source, self._task.target
        return Routes(self._task.graph.without_hubs(*ends), (*self._task.pivots, *ends))

    def allowed(self) -> Ids:
        """Return, in order, the places of those that the user's query selects or the user's pivots join."""
        task, given = self._task, self._found["given"]
        order = np.lexsort((self.targets, self.sources))
        if task.closed:
            return np.asarray(order[given[order]])
        if task.require_path or set(task.graph.languages) - {*task.pivots, task.source, task.target}:
            return np.array([at for at in order if given[at] or self._paths(at)], np.intp)
        return order

    def paths(self, places: Ids) -> list[list[tuple[int, ...]]]:
        return list(map(self._paths, places.tolist()))

    def senses(self, places: Ids) -> Ids:
        """Number the senses: by the source word's own entry, or else by the graph if it has no entry."""
        sources, graph = self.sources[places], self._task.graph
        numbers = np.where(
            (self._head[places] == sources) & (self._sense[places] > 0), self._sense[places] - 1, -1
        )
        free = ~np.isin(sources, graph.glosses[:, 0]) | (self._head.max(initial=-1) < 0)
        numbers[free] = senses.group(graph, sources[free], self.targets[places[free]])
        return numbers

    def best_of_sense(self, places: Ids) -> Flags:
        confidence, is_best = self._found["confidence"][places], np.zeros(len(places), bool)
        order = np.argsort(-confidence, kind="stable")
        groups = keys(self._head, np.abs(self._sense))[places[order]]
        is_best[order[np.unique(groups, return_index=True)[1]]] = True
        return np.asarray(is_best & (self._head[places] >= 0) & (confidence >= SENSE_FLOOR))

    def _paths(self, place: int) -> list[tuple[int, ...]]:
        source, target = int(self.sources[place]), int(self.targets[place])
        head, gloss, base = (int(own[place]) for own in (self._head, self._gloss, self._base))
        if head < 0 or not self._routes.is_open(gloss):
            return self._routes.between(source, target)
        other, start = source + target - head, tuple(dict.fromkeys((gloss, base)))
        onward = [()] if other in self._task.graph.neighbours(base) else self._routes.between(base, other)
        paths = [(*start, *path)[:: 1 if head == source else -1] for path in onward if head not in path]
        return paths or self._routes.between(source, target)


def _sorted(task: Task) -> tuple[str, str]:
    return min(task.source, task.target), max(task.source, task.target)


def _given(task: Task) -> Pairs:
    return union((task.sources, task.targets) if task.source < task.target else (task.targets, task.sources))
