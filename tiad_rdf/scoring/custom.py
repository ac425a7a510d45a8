"""Users' own scorers: a plain function made into a scorer, and the checks on what any of them returns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.model.wordgraph import Floats, Ids, keys
from tiad_rdf.scoring.protocol import Scores, ScoringFunction, Task


@dataclass(frozen=True)
class CustomScorer:
    """A scorer from outside this package, whose scores are checked before anything is made of them."""

    name: str
    whole_graph: bool
    symmetric: bool
    fingerprint: str | None
    unchecked: Callable[[Task], Scores]

    def score(self, task: Task) -> Scores:
        scores = self.unchecked(task)
        if not isinstance(scores, Scores):
            raise self._fault(f"a {type(scores).__name__}", "Its `score` must return a tiad_rdf.Scores.")
        sources = self._words(scores.sources, task, task.source)
        targets = self._words(scores.targets, task, task.target)
        if len(sources) != len(targets) or len(np.unique(keys(sources, targets))) < len(sources):
            raise self._fault("sources and targets that are not distinct pairs", "Give each pair once.")
        confidence = self._confidences(scores.confidence, len(sources))
        wrong = np.flatnonzero(~((confidence >= 0) & (confidence <= 1)))
        if len(wrong):
            one, other = task.graph.words([sources[wrong[0]], targets[wrong[0]]])
            raise self._fault(
                f"{confidence[wrong[0]]:g} for {one.form!r} and {other.form!r}",
                f"A confidence is a number from 0 to 1, and {len(wrong):,} of its {len(sources):,} are not.",
            )
        if not 0 <= scores.threshold <= 1:
            raise self._fault(f"a threshold of {scores.threshold}", "Give one from 0 to 1.")
        weights = None if scores.weights is None else self._confidences(scores.weights, len(sources))
        return replace(scores, sources=sources, targets=targets, confidence=confidence, weights=weights)

    def _words(self, given: Any, task: Task, language: str) -> Ids:
        numbers, span = np.asarray(given), task.graph.span(language)
        whole = numbers.ndim == 1 and (numbers.dtype.kind in "iu" or not numbers.size)
        if not whole or ((numbers < span.start) | (numbers >= span.stop)).any():
            raise self._fault(f"a word that is not one of {language}", "Give words' numbers in `task.graph`.")
        return numbers.astype(np.int32)

    def _confidences(self, given: Any, count: int) -> Floats:
        remedy = "Return one number for each candidate, in their order."
        try:
            confidence = np.asarray(list(given) if isinstance(given, Iterator) else given, np.float64)
        except (TypeError, ValueError) as error:
            raise self._fault(f"something other than numbers ({error})", remedy) from error
        if confidence.ndim != 1:
            shape = f"a table of shape {confidence.shape}" if confidence.ndim else repr(given)
            raise self._fault(f"{shape} for {count:,} candidates", remedy)
        if len(confidence) != count:
            raise self._fault(f"{len(confidence):,} scores for {count:,} candidates", remedy)
        return confidence

    def _fault(self, what: str, remedy: str) -> TiadError:
        return TiadError(f"The scorer {self.name} returned {what}. {remedy}")


def adapted(scorer: Any, name: str | None = None) -> CustomScorer:
    """Return a user's function, or object with a `score` method, as a scorer that keeps the protocol."""
    if hasattr(scorer, "score"):
        score = scorer.score
    elif callable(scorer):
        score = partial(_score_rows, scorer)
    else:
        raise TiadError(
            f"A {type(scorer).__name__} is not a scorer. Give a scorer's name, a function from candidate "
            "rows to confidences, or an object with a `score` method."
        )
    own_name = getattr(scorer, "name", None) or getattr(scorer, "__name__", type(scorer).__name__.lower())
    return CustomScorer(
        name or ("custom" if own_name in ("<lambda>", "partial") else str(own_name)),
        whole_graph=bool(getattr(scorer, "whole_graph", False)),
        symmetric=bool(getattr(scorer, "symmetric", False)),
        fingerprint=getattr(scorer, "fingerprint", None),
        unchecked=score,
    )


def is_symmetric(scorer: object) -> bool:
    """Tell whether swapping the two languages is sure to give the same pairs the same confidence."""
    return not isinstance(scorer, CustomScorer) or scorer.symmetric


def _score_rows(function: ScoringFunction, task: Task) -> Scores:
    confidence: Any = function(task.rows()) if len(task.sources) else []
    return Scores(task.sources, task.targets, confidence)
