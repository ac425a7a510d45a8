"""A run's precision, estimated from the verdicts on a random sample of its rows.

Each pair has a fixed place in one random order, drawn from a hash of its words. A threshold's sample is the
start of that order among the rows that reach it, so nothing but the verdicts need be stored, and a verdict
given on a row of the reviewer's own choosing counts only once chance has chosen that row too.
"""

import hashlib
import math
from typing import NamedTuple

import numpy as np
from scipy.special import comb

from tiad_rdf.model.verdicts import key_of, pair
from tiad_rdf.model.wordgraph import Floats, Ids
from tiad_rdf.model.words import Translation
from tiad_rdf.web.runs import ServedRun
from tiad_rdf.web.site import Site
from tiad_rdf.web.verdicts import VerdictState

GAP = 3
"""A sample ends where this many rows in succession have no verdict."""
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
        return _wilson(self.right, size, self.rows)[0], _wilson(self.right + self.skipped, size, self.rows)[1]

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
        marks = np.zeros(len(self.rows), np.int8)
        for words, verdict in self._run.own(verdicts).items():
            if words in self._places:
                marks[self._places[words]] = 1 if verdict.accepted else 2
        estimates = []
        for threshold in thresholds:
            is_reaching = self._confidences >= threshold
            own = marks[is_reaching]
            size = len(own.tobytes().partition(bytes(GAP))[0].rstrip(b"\0"))
            sample = own[: _before_narrowing(own[:size], self._confidences[is_reaching][:size])].tobytes()
            estimates.append(Estimate(threshold, len(own), *map(sample.rstrip(b"\0").count, (1, 2, 0))))
        return estimates


def _before_narrowing(marks: Ids, confidences: Floats) -> int:
    """Return how many rows come before the pairs were drawn from a higher threshold.

    From there on, unjudged rows are less confident than all later judged ones, more often than by chance.
    """
    lowest_later = np.minimum.accumulate(np.where(marks > 0, confidences, np.inf)[::-1])[::-1]
    is_below = confidences < lowest_later
    judged, below = (np.cumsum(own[::-1])[::-1] for own in (marks > 0, is_below))
    return int(np.argmax(np.append(is_below & (comb(judged + below, below) > _FEWEST), True)))


def random_order(site: Site, run: ServedRun) -> RandomOrder:
    return site.kept(("random order", run), lambda: RandomOrder(run))


def _lot(row: Translation) -> bytes:
    first, second = pair(row.source, row.target)
    return hashlib.blake2b("\t".join(first + second).encode(), digest_size=8).digest()


def _wilson(right: int, size: int, population: int) -> tuple[float, float]:
    """Return Wilson's score interval for a share, narrowed as a sample comes to be the whole population."""
    share = right / size
    if size == population:
        return share, share
    spread = _Z**2 * (population - size) / (size * (population - 1))
    middle, half = share + spread / 2, math.sqrt(spread * share * (1 - share) + spread**2 / 4)
    return max((middle - half) / (1 + spread), 0), min((middle + half) / (1 + spread), 1)
