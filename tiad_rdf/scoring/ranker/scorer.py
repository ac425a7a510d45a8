"""The ranker as a scorer: its settings, what it keeps between runs, and its threshold."""

import hashlib
import logging
from collections.abc import Iterable
from functools import cache, partial

import numpy as np
from scipy.special import expit

from tiad_rdf.errors import TiadError
from tiad_rdf.files.cache import Arrays, cached
from tiad_rdf.files.inputs import StrPath, each_path
from tiad_rdf.model.wordgraph import Floats, Ids, WordGraph, keys
from tiad_rdf.scoring import senses
from tiad_rdf.scoring.protocol import Scores, Task
from tiad_rdf.scoring.ranker import calibration, cotraining, hiding, training
from tiad_rdf.scoring.ranker.corpora import Corpora
from tiad_rdf.scoring.ranker.features import tabulate
from tiad_rdf.scoring.ranker.letters import Letters
from tiad_rdf.scoring.ranker.matrices import Pairs, union
from tiad_rdf.scoring.ranker.network import Network
from tiad_rdf.scoring.ranker.pairing import Pairing
from tiad_rdf.scoring.ranker.routes import Routes
from tiad_rdf.scoring.ranker.trusted import read_trusted

_log = logging.getLogger(__name__)

FLOOR = 0.02
"""A candidate that no single pivot joins is dropped under this confidence."""

_FORMAT = 1
"""Of the cached arrays. Raise it with any change to the features or the training."""


class Ranker:
    """Scores a pair by the probability that a full dictionary, if it held both words, would list it.

    It trains itself by hiding dictionaries of the graph. Each `corpus` adds evidence from aligned text. Each
    `train_gold` is a trusted dictionary with its languages in its name, or a store with review verdicts, and
    the probability is then relative to those. With `precision`, the default threshold gives the largest
    dictionary that is expected to reach it.
    """

    name = "ranker"
    whole_graph = True

    def __init__(
        self,
        *,
        corpus: StrPath | Iterable[StrPath] = (),
        train_gold: StrPath | Iterable[StrPath] = (),
        precision: float | None = None,
    ) -> None:
        if precision is not None and not 0 < precision <= 1:
            raise TiadError(f"The precision must be above 0 and at most 1, such as 0.9, not {precision}.")
        self._precision = precision
        self._corpora = Corpora(each_path(corpus))
        self._trusted = [labels for path in each_path(train_gold) for labels in read_trusted(path)]
        self._letters: dict[str, Letters] = {}
        self._networks: dict[str, Network] = {}

    def score(self, task: Task) -> Scores:
        graph, forward = task.graph, task.source < task.target
        languages = min(task.source, task.target), max(task.source, task.target)
        self._check_trusted(graph, languages)
        joined = union((task.sources, task.targets) if forward else (task.targets, task.sources))
        key = self._key(graph, languages, hashlib.sha256(keys(*joined).tobytes()).hexdigest())
        found = cached(task.cache, key, partial(self._rank, task, languages, joined))

        sources, targets = (found["first"], found["second"])[:: 1 if forward else -1]
        routes = cache(partial(Routes, graph, (*task.pivots, *languages)))
        kept = np.lexsort((targets, sources))
        if set(graph.languages) - {*task.pivots, *languages}:
            ends = zip(found["joined"].tolist(), sources.tolist(), targets.tolist(), strict=True)
            kept = kept[np.array([near or bool(routes().between(*pair)) for near, *pair in ends], bool)[kept]]
        sources, targets, confidence = sources[kept], targets[kept], found["confidence"][kept]

        def long_paths(places: Ids) -> list[list[tuple[int, ...]]]:
            return list(map(routes().between, sources[places].tolist(), targets[places].tolist()))

        return Scores(
            sources,
            targets,
            confidence,
            threshold=self._threshold(task, confidence, found["weight"][kept]),
            settings=self._settings,
            senses=lambda places: senses.group(graph, sources[places], targets[places]),
            long_paths=long_paths,
        )

    @property
    def _settings(self) -> dict[str, str | int | float]:
        settings: dict[str, str | int | float] = {
            "topics": ", ".join(self._corpora.names),
            "train_gold": ", ".join(dict.fromkeys(labels.name for labels in self._trusted)),
            "precision": self._precision or 0,
        }
        return {name: value for name, value in settings.items() if value}

    def _key(self, graph: WordGraph, *more: object) -> str:
        trusted = [labels.digest for labels in self._trusted]
        return repr((self.name, _FORMAT, graph.digest, self._corpora.stamp(), trusted, more))

    def _check_trusted(self, graph: WordGraph, languages: tuple[str, str]) -> None:
        for labels in self._trusted:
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

    def _rank(self, task: Task, languages: tuple[str, str], joined: Pairs) -> Arrays:
        graph = task.graph
        self._corpora.require(*languages)
        if graph.digest not in self._letters:
            self._letters, self._networks = {graph.digest: Letters.of(graph.forms.tolist())}, {}
        letters = self._letters[graph.digest]
        distance = len(hiding.route(graph.dictionaries, *languages))
        course = training.Course(graph, letters, distance, self._corpora, self._trusted)
        key = self._key(graph, distance)
        if key not in self._networks:
            arrays = cached(task.cache, key, lambda: course.model().to_arrays())
            self._networks[key] = Network.from_arrays(arrays)

        pairing = Pairing(graph, letters, *languages)
        table = tabulate(pairing, self._corpora.cooccurrence(pairing), joined)
        model = self._networks[key]
        knows_all = len(model.mirror) == len(table.names)
        confidence = expit(model.logits(table.values) if knows_all else cotraining.logits(model, table))
        near = np.isin(keys(table.first, table.second), keys(*joined))
        kept = near | (confidence >= FLOOR)
        first, second = table.first[kept], table.second[kept]
        return {
            "first": first,
            "second": second,
            "joined": near[kept],
            "confidence": confidence[kept],
            "weight": pairing.commonness(first, second),
        }

    def _threshold(self, task: Task, confidence: Floats, weights: Floats) -> float:
        if self._precision is None:
            return calibration.THRESHOLD
        threshold = calibration.threshold_for(self._precision, confidence, weights)
        if threshold is None:
            raise TiadError(
                f"No {task.source}-{task.target} dictionary is expected to reach a precision of "
                f"{self._precision}: the best candidate has {confidence.max(initial=0):.6f}. Ask for less."
            )
        return threshold
