"""Topic vectors in a compact form, and the cosines between those of two languages."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tiad_rdf.model.wordgraph import Floats, Ids
from tiad_rdf.runtime import progress
from tiad_rdf.scoring.matrices import dense_dots, row_dots, shared_entries

_BATCH_CELLS = 4_000_000
_MIN_WIDTH = 500
_SMALL_KERNEL = 64
"""Up to this size, the vectors of all the words fit in memory together."""


class Solved(NamedTuple):
    """Some terms' vectors s + cB, one a row."""

    rows: sparse.csr_array
    mix: Floats
    squares: Floats
    """Each vector's squared length."""


@dataclass(frozen=True, eq=False)
class Projection:
    """One language's map from terms to topics. A vector is s + cB: a sparse row, and a mix of K fixed rows.

    Orthonormal vectors are dense, but in this form none is ever written out over all the topics.
    """

    basis: sparse.csr_array
    """Bᵀ, topics × K. At Wikipedia's size there is room for only one copy of it."""
    solve: Callable[[sparse.csr_array], Solved]
    """Gives the vector of each row of a terms × words matrix."""

    def vectors(self, terms: sparse.csr_array) -> Floats:
        """Return the vectors of a few terms in full."""
        rows, mix, _ = self.solve(terms)
        return np.asarray(rows.toarray() + mix @ self.basis.T)


def scale_rows(matrix: sparse.csr_array, factors: Floats) -> sparse.csr_array:
    """Multiply each row by its factor."""
    data = matrix.data * np.repeat(factors, np.diff(matrix.indptr))
    return sparse.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def sparse_cosines(
    left: sparse.csr_array, left_rows: Ids, right: sparse.csr_array, right_rows: Ids
) -> Floats:
    """Return the cosine of each pair of rows, or NaN if either is zero."""
    squares = row_squares(left)[left_rows] * row_squares(right)[right_rows]
    return _divide(row_dots(left, left_rows, right, right_rows), squares)


def row_squares(rows: sparse.csr_array) -> Floats:
    """Return the squared length of each row."""
    return np.asarray(rows.power(2).sum(axis=1), float)


def _divide(dots: Floats, squares: Floats) -> Floats:
    cosines = np.divide(dots, np.sqrt(squares), out=np.full(len(dots), np.nan), where=squares > 0)
    return np.asarray(np.clip(cosines, -1, 1))


def projected_cosines(
    left: Projection,
    left_terms: sparse.csr_array,
    left_rows: Ids,
    right: Projection,
    right_terms: sparse.csr_array,
    right_rows: Ids,
) -> Floats:
    """Return the cosine of each pair of terms, or NaN if either vector is zero."""
    cosines = np.full(len(left_rows), np.nan)
    held = (np.diff(left_terms.indptr)[left_rows] > 0) & (np.diff(right_terms.indptr)[right_rows] > 0)
    # Neighbouring pairs share terms, so a batch solves for few.
    order = np.lexsort((right_rows, left_rows))
    order = order[held[order]]
    width = max(left.basis.shape[1], right.basis.shape[1], 1)
    at_once = width <= _SMALL_KERNEL
    step = len(order) if at_once else max(1, _BATCH_CELLS // max(width, _MIN_WIDTH))
    with progress.step("Comparing topic vectors", len(order)) as advance:
        cross = (left.basis.T.tocsr() @ right.basis).toarray()
        for start in range(0, len(order), step):
            batch = order[start : start + step]
            a, i = np.unique(left_rows[batch], return_inverse=True)
            b, j = np.unique(right_rows[batch], return_inverse=True)
            (s, c, c_squares), (t, d, d_squares) = left.solve(left_terms[a]), right.solve(right_terms[b])
            s.sort_indices()
            t.sort_indices()
            pair, _, one, other = shared_entries(s, t, (i, j))
            found = np.bincount(pair, s.data[one] * t.data[other], len(batch)).astype(float)
            found += dense_dots((s @ right.basis).toarray() + c @ cross, d, (i, j))
            found += dense_dots(c, (t @ left.basis).toarray(), (i, j))
            cosines[batch] = _divide(found, c_squares[i] * d_squares[j])
            advance(len(batch))
    return cosines
