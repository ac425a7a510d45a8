"""From the network's log-odds to probabilities that hold, and from those to a threshold."""

import numpy as np
from scipy.special import expit

from tiad_rdf.model.wordgraph import Flags, Floats

FULL_DICTIONARY = (0.72, 0.37)
"""The slope and shift that turn the log-odds of being in a hidden dictionary, which lists about one
translation a word, into those of being in a full one. Fitted on Wiktionary's en-es: see docs/ranker.md."""

THRESHOLD = 0.31
"""For calibrated scores the cut with the best F1 is half that F1 (Lipton, Elkan and Naryanaswamy, 2014)."""

_PRIOR_WEIGHT = np.array([25.0, 4.0])
"""How firmly slope and shift keep to 1 and 0, so that a handful of verdicts cannot carry them far."""


def refit(logits: Floats, right: Flags) -> tuple[float, float]:
    """Return the slope and shift that best fit log-odds to labels (Platt, 1999)."""
    from scipy.optimize import minimize

    inputs = np.column_stack([logits, np.ones(len(logits))])
    neutral = np.array([1.0, 0.0])

    def cost(line: Floats) -> tuple[float, Floats]:
        fitted, pull = inputs @ line, _PRIOR_WEIGHT * (line - neutral)
        loss = np.logaddexp(0, fitted).sum() - fitted[right].sum() + pull @ (line - neutral) / 2
        return loss, inputs.T @ (expit(fitted) - right) + pull

    slope, shift = minimize(cost, neutral, jac=True, bounds=[(0.1, None), (None, None)]).x
    return float(slope), float(shift)


def threshold_for(precision: float, confidence: Floats, weights: Floats) -> float | None:
    """Return the lowest cut that keeps a weighted mean confidence of at least a precision, if any does."""
    levels, places = np.unique(-np.round(confidence, 6), return_inverse=True)
    mass = np.bincount(places, weights)
    reached = np.flatnonzero(np.cumsum(-levels * mass) >= precision * np.cumsum(mass))
    return float(-levels[reached[-1]]) if len(reached) else None
