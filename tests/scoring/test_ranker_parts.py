"""The ranker's numerical parts, each against a slow and plain version."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit

from tiad_rdf.scoring.ranker import calibration, matrices, network
from tiad_rdf.scoring.ranker.letters import Letters, folded


@given(st.integers(0, 1000), st.integers(1, 4), st.sampled_from([5, 10**6]))
def test_pruned_and_sampled_products(seed, count, batch):
    random = np.random.default_rng(seed)
    left, right = (random.integers(1, 4, (9, 7)) * (random.random((9, 7)) < 0.3) for _ in range(2))
    whole, pairs = left @ right.T, np.nonzero(random.random((9, 9)) < 0.3)
    left, right = (sparse.csr_array(matrix, dtype=np.float32) for matrix in (left, right))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matrices, "_BATCH_PRODUCTS", batch)
        assert matrices.dots(left, right, pairs).tolist() == whole[pairs].tolist()
        pruned = matrices.pruned_product(left, right.T.tocsr(), count).toarray()
    np.put_along_axis(whole, np.argsort(-whole, kind="stable")[:, count:], 0, axis=1)
    np.testing.assert_array_equal(pruned, whole)


@given(st.lists(st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1), min_size=1, max_size=6))
def test_letters_depend_on_the_form_alone(forms):
    together = Letters.of(forms)
    assert together.length.tolist() == list(map(len, folded(forms)))
    for place, form in enumerate(forms):
        for name, value in vars(Letters.of([form])).items():
            np.testing.assert_array_equal(getattr(together.take([place]), name), value)
    assert together.likeness(*[np.arange(len(forms))] * 2).tolist() == [1] * len(forms)


def test_cognates_look_alike():
    letters = Letters.of(["Philosophy", "filosofía", "bench", "философия", "філософія"])
    same, different, cyrillic = letters.likeness(np.array([0, 0, 3]), np.array([1, 2, 4]))
    assert different < 0.2 < 0.5 < min(same, cyrillic)
    assert folded(["col·legi", "1100"]) == ["colegi", "1100"]


@given(st.lists(st.integers(1, 20), min_size=1, max_size=20), st.integers(1, 20))
def test_the_threshold_keeps_the_most_that_reach_a_precision(twentieths, wanted):
    confidence, precision = np.array(twentieths) / 20, wanted / 20 - 1e-4
    fitting = [cut for cut in confidence if confidence[confidence >= cut].mean() >= precision]
    found = calibration.threshold_for(precision, confidence, np.ones(len(confidence)))
    assert found == min(fitting, default=None)


def test_calibration_follows_many_labels_and_resists_few():
    random = np.random.default_rng(0)
    logits = random.normal(0, 2, 20_000)
    right = random.random(len(logits)) < expit(0.5 * logits + 1)
    assert calibration.refit(logits, right) == pytest.approx((0.5, 1), abs=0.05)
    assert calibration.refit(np.array([2.0]), np.array([False])) == pytest.approx((1, 0), abs=0.25)


def test_the_network_learns_and_treats_both_words_alike():
    random = np.random.default_rng(0)
    values = np.column_stack([random.random((4000, 2)), np.zeros(4000)]).astype(np.float16)
    right, mirror = abs(values[:, 0] - values[:, 1]) < 0.3, np.array([1, 0, 2])
    model = network.Network.from_arrays(network.train([(values, right)], mirror).to_arrays())
    logits = model.logits(values)
    assert np.mean((logits > 0) == right) > 0.95
    np.testing.assert_allclose(model.logits(values[:, mirror]), logits, atol=1e-4)
    np.testing.assert_allclose(model.scaled(2, 1).logits(values), 2 * logits + 1, atol=1e-4)
    values[:, 2] = 9  # It never varied in training.
    np.testing.assert_array_equal(model.logits(values), logits)
