"""The precision that a random sample gives, against the truth of a made-up run."""

import random
from dataclasses import replace

import pytest
from published import dictionary
from scipy.stats import binomtest

from tiad_rdf import Translation, Word
from tiad_rdf.model.run import unreviewed
from tiad_rdf.model.verdicts import Verdict, key_of
from tiad_rdf.web.review.precision import Estimate, RandomOrder
from tiad_rdf.web.runs import ServedRun
from tiad_rdf.web.verdicts import VerdictState


def world(seed, size=1000):
    """Return a run's rows in their random order, and the right ones. A row is right as often as it says."""
    chance = random.Random(seed)
    words = ((Word(f"{seed} {n}", "", "en"), Word(f"{n}", "", "fr")) for n in range(size))
    rows = [Translation(*ends, chance.random()) for ends in words]
    run = ServedRun(replace(unreviewed(dictionary(())), translations=tuple(rows)), "")
    return RandomOrder(run), {row for row in rows if chance.random() < row.confidence}


def judging(rows, right, skipped=()):
    verdicts = {key_of(row): Verdict(*row.pair, row in right, "") for row in rows}
    return VerdictState().updated(verdicts, frozenset(map(key_of, skipped)))


@pytest.mark.parametrize(("right", "size"), [(0, 10), (3, 4), (81, 100), (400, 400)])
def test_the_interval_of_a_large_run_is_wilsons(right, size):
    expected = binomtest(right, size).proportion_ci(method="wilson")
    assert Estimate(0, 10**9, right, size - right, 0).interval == pytest.approx(expected, abs=1e-6)


def test_the_interval_holds_the_truth_whatever_else_was_judged():
    hits = []
    for seed in range(60):
        order, right = world(seed)
        # The reviewer has also gone through a third of the right rows, which must not flatter the estimate.
        verdicts = judging(order.rows[:100] + sorted(right)[::3], right)
        for estimate in order.estimates(verdicts, [0, 0.4, 0.8]):
            kept = [row in right for row in order.rows if row.confidence >= estimate.threshold]
            hits.append(estimate.interval[0] <= sum(kept) / len(kept) <= estimate.interval[1])
            assert estimate.judged < 110
    assert sum(hits) / len(hits) >= 0.92


def test_unjudged_rows_count_against_both_ends_and_the_third_unseen_one_ends_the_sample():
    order, right = world(0)
    (whole,) = order.estimates(judging(order.rows[:50], right), [0])
    (holed,) = order.estimates(judging(order.rows[:20] + order.rows[22:50], right), [0])
    (cut,) = order.estimates(judging(order.rows[:20] + order.rows[23:50], right), [0])
    assert (holed.judged, holed.skipped, cut.judged, cut.skipped) == (48, 2, 20, 0)
    assert holed.interval[0] <= whole.interval[0] < whole.interval[1] <= holed.interval[1]


@pytest.mark.parametrize("seed", range(5))
def test_only_the_skipped_rows_are_left_out_however_doubtful_or_many(seed):
    order, right = world(seed)
    drawn = order.rows[:60]
    weakest = min(drawn[:-1], key=lambda row: row.confidence)
    for skipped in ({weakest}, {weakest, *drawn[5:12]}):
        judged = [row for row in drawn if row not in skipped]
        (estimate,) = order.estimates(judging(judged, right, skipped), [0])
        assert (estimate.judged, estimate.skipped) == (len(judged), len(skipped))


def test_a_run_that_is_judged_whole_has_its_exact_precision():
    order, right = world(0, 40)
    (estimate,) = order.estimates(judging(order.rows, right), [0])
    assert estimate.interval == (len(right) / 40, len(right) / 40)


def test_a_range_that_was_not_sampled_gets_no_figure():
    for seed in range(20):
        order, right = world(seed)
        verdicts = judging([row for row in order.rows if row.confidence >= 0.9][:40], right)
        *lower, sampled = order.estimates(verdicts, [0, 0.5, 0.8, 0.9])
        assert (sampled.judged, [estimate.summary for estimate in lower]) == (40, ["", "", ""])
