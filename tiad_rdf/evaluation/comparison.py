"""How sure a measure is, and whether two systems differ, by a paired bootstrap over source words.

A word's translations stand or fall together, so whole words are drawn, and the same ones for every system.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.evaluation.measures import Evaluation
from tiad_rdf.model.wordgraph import Floats

MEASURES = ("precision", "recall", "f1", "coverage", "first_choice")
SAMPLES = 2000
_TAILS = (2.5, 97.5)

Interval = tuple[float, float]


class Comparison(NamedTuple):
    """One measure of one system, and how it stands to the first system's."""

    value: float
    interval: Interval
    """Of 95% confidence."""
    difference: float
    """Its value less the first system's."""
    difference_interval: Interval
    p: float
    """Two-sided: how often chance in the choice of words would hide or reverse the difference."""


def compare(systems: Mapping[str, Evaluation | Sequence[Evaluation]]) -> dict[str, dict[str, Comparison]]:
    """Return each system's precision, recall, f1, coverage and first_choice, set against the first system's.

    All must have been evaluated on the same gold. A system may have an evaluation for each of several golds,
    and its measures are then their means. The same evaluations always give the same figures.
    """
    listed = [[own] if isinstance(own, Evaluation) else list(own) for own in systems.values()]
    if not listed or not all(listed):
        raise TiadError("There is nothing to compare. Give each system's evaluation by its name.")
    golds = [[evaluation.by_word.words for evaluation in own] for own in listed]
    if any(own != golds[0] for own in golds):
        raise TiadError(
            "The systems were not evaluated on the same source words, so they cannot be compared word by "
            "word. Use one gold standard and the same options for all."
        )
    random = np.random.default_rng(0)
    draws = np.mean([_resample(on_one_gold, random) for on_one_gold in zip(*listed, strict=True)], axis=0)
    return {
        name: {measure: _summary(draws[:, row, at], draws[:, 0, at]) for at, measure in enumerate(MEASURES)}
        for row, name in enumerate(systems)
    }


def _resample(evaluations: Sequence[Evaluation], random: np.random.Generator) -> Floats:
    """Return the measures by sample, system and measure. The first sample is the words as they are."""
    counts = np.hstack([evaluation.by_word.counts for evaluation in evaluations])
    # Words with the same counts are interchangeable, so it is enough to draw how many of each kind.
    kinds, often = np.unique(counts, axis=0, return_counts=True)
    words = len(counts)
    drawn = (random.multinomial(words, often / words) for _ in range(SAMPLES))
    sums = np.array([times @ kinds for times in (often, *drawn)]).reshape(SAMPLES + 1, len(evaluations), -1)
    gold, kept, correct, covered, first = np.moveaxis(sums, -1, 0)
    precision, f1 = correct / np.maximum(kept, 1), 2 * correct / (kept + gold)
    return np.stack([precision, correct / gold, f1, covered / words, first / words], axis=-1)


def _summary(own: Floats, reference: Floats) -> Comparison:
    def interval(samples: Floats) -> Interval:
        low, high = np.percentile(samples[1:], _TAILS).tolist()
        return low, high

    gaps = own - reference
    contrary = min(int((gaps[1:] <= 0).sum()), int((gaps[1:] >= 0).sum()))
    p = min(2 * (contrary + 1) / (SAMPLES + 1), 1.0)
    return Comparison(float(own[0]), interval(own), float(gaps[0]), interval(gaps), p)
