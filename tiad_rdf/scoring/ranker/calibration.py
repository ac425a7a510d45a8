"""From the network's log-odds to probabilities that hold, and from those to a threshold."""

import numpy as np
from scipy.special import expit

from tiad_rdf.model.wordgraph import Flags, Floats

THRESHOLD = 0.31
"""For calibrated scores the cut with the best F1 is half that F1 (Lipton, Elkan and Naryanaswamy, 2014)."""

_PRIOR_WEIGHT = np.array([25.0, 4.0])
"""How firmly slope and shift keep their values, so that a handful of verdicts cannot carry them far."""
_MIN_SLOPE = 0.1
_MAX_STEPS = 30


def logistic_fit(inputs: Floats, right: Flags, prior: Floats, firmness: Floats) -> Floats:
    """Return the coefficients of a logistic regression that is drawn towards a prior, by Newton's method.

    The problem is convex, so a small change in the examples makes a small change in the result.
    """
    inputs = inputs.astype(np.float64)

    def cost(found: Floats) -> float:
        fitted = inputs @ found
        return float(np.sum(np.logaddexp(0, fitted) - fitted * right) + firmness @ (found - prior) ** 2 / 2)

    found = prior.astype(np.float64)
    for _ in range(_MAX_STEPS):
        chance = expit(inputs @ found)
        slope = inputs.T @ (chance - right) + firmness * (found - prior)
        curvature = (inputs.T * (chance * (1 - chance))) @ inputs + np.diag(firmness)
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
