"""The ranker's numerical parts, each against a slow and plain version."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit

from tiad_rdf.scoring import matrices
from tiad_rdf.scoring.ranker import training
from tiad_rdf.scoring.ranker.features import FeatureTable
from tiad_rdf.scoring.ranker.letters import Letters, folded
from tiad_rdf.scoring.ranker.model import Model, Network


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
            np.testing.assert_array_equal(getattr(together, name)[..., [place]], value)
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
    found = training.threshold_for(precision, confidence, np.ones(len(confidence)))
    assert found == min(fitting, default=None)


def test_calibration_follows_many_labels_and_resists_few():
    random = np.random.default_rng(0)
    logits = random.normal(0, 2, 20_000)
    right = random.random(len(logits)) < expit(0.5 * logits + 1)
    line = np.array([1.0, 0.0])
    assert training.recalibrate(logits, right, line) == pytest.approx((0.5, 1), abs=0.05)
    assert training.recalibrate(np.array([2.0]), np.array([False]), line) == pytest.approx(line, abs=0.25)


def test_the_network_treats_both_words_alike_and_absent_evidence_as_zero(tmp_path):
    random = np.random.default_rng(0)
    layer, head = random.normal(size=(4, 5)), random.normal(size=(6, 2))
    Model(Network(("a.x.1", "a.x.2", "b.y"), (layer,)), head, np.ones(2)).save(tmp_path / "model.npz")
    network = Model.load(tmp_path / "model.npz").network
    one, other = random.random((2, 9))
    table = FeatureTable(
        np.arange(9), np.arange(9), {"c.unknown": one, "a.x.2": other, "a.x.1": one}, {}, one
    )

    def plain(*inputs):
        return np.maximum(np.column_stack(inputs) @ layer[:2] + layer[3], 0) @ head[:5] + head[5]

    np.testing.assert_allclose(
        network.outputs(table, head), (plain(one, other) + plain(other, one)) / 2, atol=1e-5
    )
