"""ONETA's solvers against the author's program and against plain dense algebra."""

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from tiad_rdf import TiadError
from tiad_rdf.scoring.oneta.blocks import HUB_TOPIC, SMALL_BLOCK, block_vectors
from tiad_rdf.scoring.oneta.solvers import SOLVERS, WEIGHTINGS, Solver, projected_cosines
from tiad_rdf.topics.counts import weigh

seeds = st.integers(0, 10_000)
ridges = st.sampled_from([0.0, 0.1, 1.0])


def random_counts(seed, words, topics, density=0.3):
    rng = np.random.default_rng(seed)
    return rng.integers(1, 5, (words, topics)) * (rng.random((words, topics)) < density)


def weighed(counts, weighting="counts"):
    return weigh(sparse.csr_array(counts), weighting)


def units(size):
    return sparse.eye_array(size, format="csr")


def dense_solution(x, ridge):
    """Each word's vector (XᵀX + λI)⁻¹Xᵀd, one a row."""
    x = x.toarray()
    return x @ np.linalg.inv(x.T @ x + ridge * np.eye(x.shape[1])) if ridge else np.linalg.pinv(x, 1e-8).T


def unit_rows(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.mark.parametrize("size", [0, 5, 12])
def test_lsolve_gives_the_vectors_of_the_authors_program(real_data, size):
    folder = real_data / "oneta-reference"
    train, test = (
        [line.split() for line in (folder / name).read_text().splitlines()]
        for name in ("train.txt", "test.txt")
    )
    words = sorted({word for line in train for word in line})
    x, terms = (weighed([[line.count(word) for line in lines] for word in words]) for lines in (train, test))
    expected = np.zeros((len(test), len(train)))
    for row, line in zip(expected, (folder / f"out_k{size}.txt").read_text().splitlines(), strict=True):
        places, values = (np.array(half.split(), float) for half in line.split("|||"))
        places[size:] += size  # The program numbers the topics after the kernel from 0 again.
        row[places.astype(int)] = values
    found = Solver("lsolve", "counts", 0.0, size).project(x).vectors(terms.T.tocsr())
    np.testing.assert_allclose(found, expected, atol=1e-5)


@given(seeds, st.integers(1, 12), st.sampled_from(WEIGHTINGS))
def test_each_topic_maps_to_its_own_unit_vector(seed, topics, weighting):
    x = weighed(np.vstack([random_counts(seed, 10, topics), np.eye(topics)]), weighting)
    for name in ("exact", "lsolve", "frequent"):
        found = Solver(name, weighting, 0.0, 100).project(x).vectors(x.T.tocsr())
        np.testing.assert_allclose(found, np.eye(topics), atol=1e-6)
    np.testing.assert_allclose(
        (x.T @ block_vectors(x, np.arange(x.shape[0]), 0.0)).toarray(), np.eye(topics), atol=1e-6
    )


@given(seeds, st.integers(1, 12), st.integers(1, 12), ridges)
def test_the_exact_solvers_give_the_dense_solution(seed, words, topics, ridge):
    x = weighed(random_counts(seed, words, topics))
    expected = dense_solution(x, ridge)
    found = Solver("exact", "counts", ridge, 0).project(x).vectors(units(words))
    np.testing.assert_allclose(found, expected, atol=1e-5)
    some = np.random.default_rng(seed).permutation(words)[:7]
    np.testing.assert_allclose(block_vectors(x, some, ridge).toarray(), expected[some], atol=1e-5)


@given(seeds, st.integers(0, 10))
def test_frequent_is_exact_for_a_word_together_with_the_commonest(seed, size):
    x = weighed(random_counts(seed, 12, 15))
    kernel = list(np.argsort(-np.diff(x.indptr), kind="stable")[:size])
    found = Solver("frequent", "counts", 0.5, size).project(x).vectors(units(12))
    for word in range(12):
        rows = sorted({*kernel, word})
        np.testing.assert_allclose(found[word], dense_solution(x[rows], 0.5)[rows.index(word)], atol=1e-9)


@given(seeds, st.sampled_from(SOLVERS), st.integers(0, 9))
def test_compact_cosines_equal_those_of_whole_vectors(seed, name, size):
    sides = []
    for side in (seed, seed + 1):
        counts = random_counts(side, 14, 9)
        counts[np.arange(14), np.arange(14) % 9] += 1
        terms = sparse.csr_array(np.eye(14) + random_counts(side + 2, 14, 14, 0.05))
        sides.append((Solver(name, "tfidf", 0.5, size).project(weighed(counts, "tfidf")), terms))
    left, right = np.random.default_rng(seed).integers(0, 14, (2, 40))
    a, b = (unit_rows(projection.vectors(terms)) for projection, terms in sides)
    found = projected_cosines(*sides[0], left, *sides[1], right)
    np.testing.assert_allclose(found, (a[left] * b[right]).sum(axis=1), atol=1e-7)


@given(seeds, st.sampled_from(SOLVERS), st.sampled_from(WEIGHTINGS), ridges, st.integers(0, 12))
def test_duplicate_and_empty_topics_give_finite_vectors(seed, name, weighting, ridge, size):
    counts = random_counts(seed, 8, 4)
    counts = np.hstack([counts, np.zeros((8, 2)), counts])
    x = weighed(np.vstack([counts, counts[:2], np.zeros(10)]), weighting)
    for vectors in (
        Solver(name, weighting, ridge, size).project(x).vectors(units(11)),
        block_vectors(x, np.arange(11), ridge).toarray(),
    ):
        assert np.abs(vectors).max() < 1e5
        assert not vectors[-1].any()


@pytest.mark.parametrize("hub", [0, HUB_TOPIC + 50])
def test_a_large_block_is_solved_closely_from_each_words_neighbourhood(hub):
    words = 3 * SMALL_BLOCK
    counts = np.eye(words) + np.eye(words, k=1) + (random_counts(1, words, words, 0.002) > 0)
    counts[:hub, 0] = 1
    x = weighed(counts, "tfidf")
    found, expected = block_vectors(x, np.arange(words), 1.0).toarray(), dense_solution(x, 1.0)
    assert (unit_rows(found) * unit_rows(expected)).sum(axis=1).min() > (0.99 if hub else 0.9999)


@pytest.mark.parametrize(("name", "remedy"), [("exact", "--solver frequent"), ("lsolve", "--kernel-size")])
def test_a_solve_that_cannot_fit_is_refused_with_its_estimate(name, remedy):
    size = int(psutil.virtual_memory().total ** 0.5)
    with pytest.raises(TiadError, match=f"needs about [0-9,.]+ GB.*{remedy}"):
        Solver(name, "counts", 1.0, size).project(units(size))
