"""How sure a measure is, and whether two systems differ, by a paired bootstrap over source words.

A word's translations stand or fall together, so whole words are drawn, and the same ones for every system.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.evaluation.measures import Evaluation, WordCounts
from tiad_rdf.model.wordgraph import Floats

MEASURES = ("precision", "recall", "f1", "coverage", "first_choice")
SAMPLES = 2000
_TAILS = (2.5, 97.5)

Interval = tuple[float, float]


class Comparison(NamedTuple):
    """One measure of one system, and how it stands to the first system's."""

    value: float
    interval: Interval
    """The 95% confidence interval of the value."""
    difference: float
    """Its value less the first system's."""
    difference_interval: Interval
    p: float
    """The two-sided p-value: how often chance in the choice of words would hide or reverse the difference."""


class _Estimate(NamedTuple):
    """One measure of one system, on the gold's words as they are and on each bootstrap sample of them."""

    value: float
    samples: Floats


def compare(systems: Mapping[str, Evaluation | Sequence[Evaluation]]) -> dict[str, dict[str, Comparison]]:
    """Return each system's precision, recall, f1, coverage and first_choice, set against the first system's.

    All must have been evaluated on the same gold. A system may have an evaluation for each of several golds,
    and its measures are then their means. The same evaluations always give the same figures.
    """
    listed = [[given] if isinstance(given, Evaluation) else list(given) for given in systems.values()]
    if not listed or not all(listed):
        raise TiadError("There is nothing to compare. Give each system's evaluation by its name.")
    words_by_system = [[evaluation.by_word.words for evaluation in evaluations] for evaluations in listed]
    if any(words != words_by_system[0] for words in words_by_system):
        raise TiadError(
            "The systems were not evaluated on the same source words, so they cannot be compared word by "
            "word. Use one gold standard and the same options for all."
        )
    random = np.random.default_rng(0)
    by_gold = [_resample(on_one_gold, random) for on_one_gold in zip(*listed, strict=True)]
    comparisons: dict[str, dict[str, Comparison]] = {name: {} for name in systems}
    for measure in MEASURES:
        means = np.mean([measures[measure] for measures in by_gold], axis=0)
        estimates = [_Estimate(float(value), np.array(samples)) for value, *samples in means.T]
        for name, estimate in zip(systems, estimates, strict=True):
            comparisons[name][measure] = _compared(estimate, reference=estimates[0])
    return comparisons


def _resample(evaluations: Sequence[Evaluation], random: np.random.Generator) -> dict[str, Floats]:
    """Return each measure, with a row for each sample and a column for each system.

    An extra row comes first, for the words as they are.
    """
    counts = np.hstack([evaluation.by_word.counts for evaluation in evaluations])
    word_count = len(counts)
    # Words with the same counts are interchangeable, so it is enough to draw how many of each kind.
    kinds, frequencies = np.unique(counts, axis=0, return_counts=True)
    sums = [frequencies @ kinds]
    for _ in range(SAMPLES):
        sums.append(random.multinomial(word_count, frequencies / word_count) @ kinds)
    by_system = np.reshape(sums, (len(sums), len(evaluations), len(WordCounts._fields)))
    total = dict(zip(WordCounts._fields, np.moveaxis(by_system, -1, 0), strict=True))
    return {
        "precision": total["correct"] / np.maximum(total["kept"], 1),
        "recall": total["correct"] / total["gold"],
        "f1": 2 * total["correct"] / (total["kept"] + total["gold"]),
        "coverage": total["is_covered"] / word_count,
        "first_choice": total["is_first_right"] / word_count,
    }


def _compared(estimate: _Estimate, reference: _Estimate) -> Comparison:
    differences = estimate.samples - reference.samples
    contrary = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
    return Comparison(
        value=estimate.value,
        interval=_interval(estimate.samples),
        difference=estimate.value - reference.value,
        difference_interval=_interval(differences),
        p=min(2 * (contrary + 1) / (SAMPLES + 1), 1.0),
    )


def _interval(samples: Floats) -> Interval:
    low, high = np.percentile(samples, _TAILS).tolist()
    return low, high
