"""The precision to expect of an inferred dictionary, where no gold standard can measure it."""

from statistics import fmean

import numpy as np
from scipy.special import expit

from tiad_rdf.inference.pipeline import Draft
from tiad_rdf.model.wordgraph import Floats
from tiad_rdf.scoring.oneta.scorer import DICTIONARY_SOLVER
from tiad_rdf.writers.result import Result

ONETA_CURVE = (4.10, -0.85)
"""The slope and shift that turn ONETA's cosine into the log-odds that Wiktionary lists the pair.

benchmarks/complete.py fits them on en-es, and measures how well they hold for other pairs."""

_CURVE_SETTINGS = {**DICTIONARY_SOLVER.settings, "topics": "dictionaries"}


def expected_precision(result: Result, drafted: Draft) -> float | None:
    """Return the share of the rows that a full dictionary should list, or None if nothing says."""
    if drafted.weights is not None:
        weights = dict(zip((row[:2] for row in drafted.rows), drafted.weights, strict=True))
        own = [weights.get(row[:2], 0.0) for row in result]
        return fmean([row.confidence for row in result], own) if any(own) else None
    if len(result) and result.scorer == "oneta" and _CURVE_SETTINGS.items() <= result.settings.items():
        slope, shift = ONETA_CURVE
        return float(expit(slope * oneta_cosines(result) + shift).mean())
    return None


def oneta_cosines(result: Result) -> Floats:
    """Return the cosines that ONETA's confidences were made from."""
    return np.asarray(np.power([row.confidence for row in result], 1 / float(result.settings["alpha"])))
