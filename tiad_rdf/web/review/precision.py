"""A run's precision, estimated from the verdicts on a random sample of its rows.

Each row has a fixed place in one random order, drawn from a hash of its words and sense. A threshold's sample
is the start of that order among the rows that reach it, as far as they have been judged or skipped. So a
verdict on a row of the reviewer's own choosing counts only once chance has chosen that row too.
"""

import hashlib
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tiad_rdf.model.verdicts import key_of, pair
from tiad_rdf.model.words import Translation
from tiad_rdf.web.runs import ServedRun
from tiad_rdf.web.site import Site
from tiad_rdf.web.verdicts import VerdictState

_UNSEEN, _RIGHT, _WRONG, _SKIPPED = range(4)
_MOST_UNSEEN = 2
_SEEN_FOR_EACH_UNSEEN = 20
_FEWEST = 10
_Z = 1.959964
"""For an interval of 95%."""


class Estimate(NamedTuple):
    threshold: float
    rows: int
    right: int
    wrong: int
    skipped: int

    @property
    def judged(self) -> int:
        return self.right + self.wrong

    @property
    def precision(self) -> float:
        return self.right / self.judged

    @property
    def interval(self) -> tuple[float, float]:
        """Skipped rows are no random few, so they count as wrong at one end and as right at the other."""
        size = self.judged + self.skipped
        low, _ = _wilson(self.right, size, self.rows)
        _, high = _wilson(self.right + self.skipped, size, self.rows)
        return low, high

    @property
    def is_telling(self) -> bool:
        return self.judged >= min(_FEWEST, self.rows) > 0

    @property
    def summary(self) -> str:
        """A sentence for a run's page, or "" if the sample is too small to mean much."""
        if not self.is_telling:
            return ""
        low, high = self.interval
        share = f"{self.precision:.0%} were right before review (95% interval: {low:.0%} to {high:.0%})"
        return f"By a random sample of {self.judged:,}, {share}."


class RandomOrder:
    def __init__(self, run: ServedRun) -> None:
        self._run = run
        self.rows = sorted(run.queue, key=_lot)
        self._places = {key_of(row): place for place, row in enumerate(self.rows)}
        self._confidences = np.array([row.confidence for row in self.rows])

    def estimates(self, verdicts: VerdictState, thresholds: list[float]) -> list[Estimate]:
        marks = np.full(len(self.rows), _UNSEEN, np.int8)
        for key in verdicts.skipped & self._places.keys():
            marks[self._places[key]] = _SKIPPED
        for row, is_accepted in self._run.judged_rows(verdicts):
            marks[self._places[key_of(row)]] = _RIGHT if is_accepted else _WRONG
        estimates = []
        for threshold in thresholds:
            reaching = marks[self._confidences >= threshold]
            sample = reaching[: _sample_size(reaching != _UNSEEN)]
            right, wrong = int(np.sum(sample == _RIGHT)), int(np.sum(sample == _WRONG))
            estimates.append(Estimate(threshold, len(reaching), right, wrong, len(sample) - right - wrong))
        return estimates


def _sample_size(is_seen: NDArray[np.bool_]) -> int:
    """Return how many rows make the longest start that has been judged or skipped.

    It may pass over a few rows that are neither, as when a verdict has been withdrawn.
    """
    unseen_allowed = np.minimum(np.cumsum(is_seen) // _SEEN_FOR_EACH_UNSEEN, _MOST_UNSEEN)
    possible_ends = np.flatnonzero(is_seen & (np.cumsum(~is_seen) <= unseen_allowed))
    return int(possible_ends[-1]) + 1 if len(possible_ends) else 0


def random_order(site: Site, run: ServedRun) -> RandomOrder:
    return site.kept(("random order", run), lambda: RandomOrder(run))


def _lot(row: Translation) -> bytes:
    first, second = pair(row.source, row.target)
    text = "\t".join(first + second) + row.sense_key
    return hashlib.blake2b(text.encode(), digest_size=8).digest()


def _wilson(right: int, size: int, population: int) -> tuple[float, float]:
    """Return Wilson's score interval for a share, narrowed as a sample comes to be the whole population."""
    share = right / size
    if size == population:
        return share, share
    spread = _Z**2 * (population - size) / (size * (population - 1))
    middle, half = share + spread / 2, math.sqrt(spread * share * (1 - share) + spread**2 / 4)
    return max((middle - half) / (1 + spread), 0), min((middle + half) / (1 + spread), 1)
