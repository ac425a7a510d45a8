"""Fitting the model's last layer and its calibration to a user's labels."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from tiad_rdf.model.wordgraph import Flags, Floats, WordGraph
from tiad_rdf.runtime import progress
from tiad_rdf.scoring.ranker.features import tabulate
from tiad_rdf.scoring.ranker.labels import Labels
from tiad_rdf.scoring.ranker.model import BLEND, Model
from tiad_rdf.scoring.ranker.pairing import Pairing
from tiad_rdf.scoring.ranker.resources import Resources

_log = logging.getLogger(__name__)


_PENALTY = 100.0
"""The L2 regularisation of the last layer's weights towards their shipped values."""
_MAX_EXAMPLES = 300_000
"""Of one file's pair of languages."""


@dataclass(frozen=True, eq=False)
class Examples:
    """The inputs of the network's last layer for some judged candidates, each row ending in a 1."""

    inputs: Floats
    right: Flags
    lenient: Flags
    preferences: Floats
    """The inputs for a preferred translation, less those for one of its rivals."""


def adapted(model: Model, graph: WordGraph, resources: Resources, labels: Sequence[Labels]) -> Model:
    """Return the model as the labels correct it. A few move it little, and thousands decide."""
    found = []
    with progress.step("Training the ranker", len(labels)) as advance:
        for own in labels:
            if examples := _examples(model, graph.without(*own.languages), resources, own):
                found.append(examples)
            else:
                _log.warning(
                    "%s judges no %s-%s candidate of this graph, so it teaches the ranker nothing there.",
                    *(own.name, *own.languages),
                )
            advance(1)
    if not found:
        return model
    columns = zip(*(vars(examples).values() for examples in found), strict=True)
    return _fitted(model, Examples(*map(np.concatenate, columns)))


def _examples(model: Model, graph: WordGraph, resources: Resources, labels: Labels) -> Examples | None:
    """Infer a pair without its own dictionary, and judge the candidates by the labels."""
    if not graph.spans.keys() >= set(labels.languages):
        return None
    table = tabulate(Pairing(graph, *labels.languages, resources), labels.reviewed(graph))
    marks = labels.mark(graph, table.first, table.second)
    if not marks.lenient.any():
        return None
    trust, width = model.encoder_trust(table), len(model.head)
    identity = np.eye(width, dtype=np.float32)
    # The sample goes by spelling, which an edit elsewhere in the graph does not shift.
    lots = resources.letters(graph).digest.view(np.uint64)
    lots = (lots[table.first] ^ lots[table.second] >> np.uint64(1)) % 1000
    kept = marks.strict & (lots < 1000 * _MAX_EXAMPLES / marks.strict.sum())
    inputs, better, worse = (
        model.outputs(table.rows(rows), identity, trust)
        for rows in (kept, *labels.preferences(graph, table.first, table.second))
    )
    return Examples(inputs, marks.right[kept], marks.lenient[kept], better - worse)


def _fitted(model: Model, examples: Examples) -> Model:
    penalty, heads = np.full(len(model.head), _PENALTY), []
    for output, judged in enumerate((examples.lenient, np.ones_like(examples.lenient))):
        inputs = np.vstack([examples.inputs[judged], examples.preferences])
        right = np.append(examples.right[judged], np.ones(len(examples.preferences), bool))
        heads.append(logistic_fit(inputs, right, model.head[:, output], penalty))
    head = np.column_stack(heads).astype(np.float32)
    scores = examples.inputs[examples.lenient] @ head @ BLEND
    line = recalibrate(scores, examples.right[examples.lenient], model.calibration)
    return replace(model, head=head, calibration=line)


THRESHOLD = 0.31
"""For calibrated scores the cut with the best F1 is half that F1 (Lipton, Elkan and Naryanaswamy, 2014)."""

_PRIOR_WEIGHT = np.array([25.0, 4.0])
"""The L2 regularisation of slope and shift, so that a handful of verdicts cannot carry them far."""
_MIN_SLOPE = 0.1
_MAX_STEPS = 30


def logistic_fit(inputs: Floats, right: Flags, prior: Floats, penalty: Floats) -> Floats:
    """Return the coefficients of a logistic regression that is drawn towards a prior, by Newton's method.

    The problem is convex, so a small change in the examples makes a small change in the result.
    """
    inputs = inputs.astype(np.float64)

    def cost(found: Floats) -> float:
        fitted = inputs @ found
        return float(np.sum(np.logaddexp(0, fitted) - fitted * right) + penalty @ (found - prior) ** 2 / 2)

    found = prior.astype(np.float64)
    for _ in range(_MAX_STEPS):
        chance = expit(inputs @ found)
        slope = inputs.T @ (chance - right) + penalty * (found - prior)
        curvature = (inputs.T * (chance * (1 - chance))) @ inputs + np.diag(penalty)
        step, before = np.linalg.solve(curvature, slope), cost(found)
        if step @ slope < 1e-8:
            break
        while cost(found - step) > before:
            step /= 2
        found -= step
    return found


def recalibrate(scores: Floats, right: Flags, line: Floats) -> Floats:
    """Move a slope and a shift towards those that best turn scores into log-odds (Platt, 1999)."""
    inputs = np.column_stack([scores, np.ones(len(scores))])
    slope, shift = logistic_fit(inputs, right, line, _PRIOR_WEIGHT)
    return np.array([max(slope, _MIN_SLOPE), shift])


def threshold_for(precision: float, confidence: Floats, weights: Floats) -> float | None:
    """Return the lowest cut that keeps a weighted mean confidence of at least a precision, if any does."""
    levels, places = np.unique(-np.round(confidence, 6), return_inverse=True)
    mass = np.bincount(places, weights)
    reached = np.flatnonzero(np.cumsum(-levels * mass) >= precision * np.cumsum(mass))
    return float(-levels[reached[-1]]) if len(reached) else None
