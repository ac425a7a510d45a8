"""Solvers, which map a term d to its topic vector given the words × topics matrix X, and those vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import psutil
from scipy import sparse

from tiad_rdf.errors import TiadError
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
    # `power` would first sort each row, which takes many times as long.
    squares = sparse.csr_array((rows.data**2, rows.indices, rows.indptr), shape=rows.shape)
    return np.asarray(squares.sum(axis=1), float)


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
    step = max(len(order), 1) if at_once else max(1, _BATCH_CELLS // max(width, _MIN_WIDTH))
    with progress.step("Comparing topic vectors", len(order)) as advance:
        cross = (left.basis.T.tocsr() @ right.basis).toarray()
        for start in range(0, len(order), step):
            batch = order[start : start + step]
            left_used, left_places = np.unique(left_rows[batch], return_inverse=True)
            right_used, right_places = np.unique(right_rows[batch], return_inverse=True)
            one, other = left.solve(left_terms[left_used]), right.solve(right_terms[right_used])
            pairs = left_places, right_places
            # (s + cB) · (t + dC) = s · t + (sCᵀ + cBCᵀ) · d + c · tBᵀ
            shared = shared_entries(one.rows, other.rows, pairs)
            products = one.rows.data[shared.in_first] * other.rows.data[shared.in_second]
            found = np.bincount(shared.pair, products, len(batch)).astype(float)
            found += dense_dots((one.rows @ right.basis).toarray() + one.mix @ cross, other.mix, pairs)
            found += dense_dots(one.mix, (other.rows @ left.basis).toarray(), pairs)
            cosines[batch] = _divide(found, one.squares[left_places] * other.squares[right_places])
            advance(len(batch))
    return cosines


# A Gram matrix of unit columns is known to about 1e-16 of its largest eigenvalue. Less than this is noise.
_NOISE = 1e-12
_SAFE_RIDGE = 1e-6


def ridge_inverse(gram: Floats, ridge: float) -> Floats:
    """Return (G + λI)⁻¹ for a Gram matrix or a stack of them; with no ridge, the pseudo-inverse."""
    shifted = gram + ridge * np.eye(gram.shape[-1])
    if ridge >= _SAFE_RIDGE:
        return np.linalg.inv(shifted)
    return np.linalg.pinv(shifted, rcond=_NOISE, hermitian=True)


def check_memory(size: int, work: str, remedy: str) -> None:
    """Refuse work that needs more bytes than the machine has free."""
    free = psutil.virtual_memory().available
    if size > free:
        raise TiadError(
            f"{work} needs about {size / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free. {remedy}"
        )


_ROUNDING = 1e-9


def lsolve(matrix: sparse.csr_array, size: int, ridge: float) -> Projection:
    """L-Solve (McCrae, Cimiano and Klinger, 2013): exact for the first K topics, and so for all if K = N.

    With X = [[A, B], [0, C]], split at those topics and their words, v₂ = diag(‖cᵢ‖⁻²) Cᵀd₂ and
    v₁ = A⁺(d₁ - Bv₂).
    """
    size = min(size, matrix.shape[1])
    kernel = matrix[:, :size]
    in_kernel = np.diff(kernel.indptr) > 0
    a = kernel[in_kernel]
    b = matrix[in_kernel][:, size:].T.tocsr()
    c = sparse.diags_array(1.0 - in_kernel) @ matrix
    lengths = c.power(2).sum(axis=0) + ridge
    c.data /= lengths[c.indices]
    inverse = ridge_inverse((a.T @ a).toarray(), ridge)

    def solve(terms: sparse.csr_array) -> Solved:
        rest = terms @ c
        mix = (terms @ kernel - (rest[:, size:] @ b) @ a).toarray() @ inverse
        return Solved(rest, mix, row_squares(rest) + np.einsum("ij,ij->i", mix, mix))

    return Projection(sparse.eye_array(matrix.shape[1], size, format="csr"), solve)


def frequent(matrix: sparse.csr_array, size: int, ridge: float) -> Projection:
    """Solve exactly for each word together with the K words that most topics hold, and so for all if K = W.

    Topics overlap mostly through those words. With F for their rows of X, and x for another word's, the
    ridge solution is (x - cF) / (‖x‖² + λ - c·Fx), where c = (FFᵀ + λI)⁻¹Fx.
    """
    kernel = np.argsort(-np.diff(matrix.indptr), kind="stable")[:size]
    basis = matrix[kernel].T.tocsr()
    gram = (matrix[kernel] @ basis).toarray()
    inverse = ridge_inverse(gram, ridge)

    def solve(terms: sparse.csr_array) -> Solved:
        others = np.setdiff1d(terms.indices, kernel)
        rows = matrix[others]
        overlaps = (rows @ basis).toarray()
        explained = overlaps @ inverse
        squares = row_squares(rows) + ridge
        left = squares - np.einsum("ij,ij->i", explained, overlaps)
        # With no ridge, nothing is left of a word that the kernel's words explain in full.
        scale = np.divide(1, left, out=np.zeros(len(left)), where=left > _ROUNDING * squares)
        weights = terms[:, others] @ sparse.diags_array(scale)
        rest = weights @ rows
        mix = terms[:, kernel] @ inverse - weights @ explained
        mixed = np.einsum("ij,ij->i", mix, 2 * (weights @ overlaps) + mix @ gram)
        return Solved(rest, mix, np.maximum(row_squares(rest) + mixed, 0))

    return Projection(basis, solve)


SOLVERS = ("exact", "frequent", "lsolve", "esa")
WEIGHTINGS = ("tfidf", "counts")

# A pseudo-inverse holds the Gram matrix, its shifted copy, the eigenvectors and LAPACK's workspace.
_BYTES_A_KERNEL_CELL = 64


@dataclass(frozen=True)
class Solver:
    """A way from counts to topic vectors."""

    name: str
    weighting: str
    ridge: float
    kernel_size: int

    @property
    def settings(self) -> dict[str, str | int | float]:
        """Those that bear on its result."""
        settings: dict[str, str | int | float] = {"solver": self.name, "weighting": self.weighting}
        if self.name != "esa":
            settings["ridge"] = self.ridge
        if self.name in ("frequent", "lsolve"):
            settings["kernel_size"] = self.kernel_size
        return settings

    def project(self, matrix: sparse.csr_array) -> Projection:
        """Return the map from terms to topic vectors for X, or refuse if it cannot fit."""
        words, topics = matrix.shape
        if self.name == "esa":
            return lsolve(matrix, 0, 0.0)
        over_words = self.name == "frequent" or (self.name == "exact" and words < topics)
        size = words if over_words else topics
        if self.name == "exact":
            remedy = "Use --solver frequent, which is exact for the commonest words."
        else:
            size, remedy = min(size, self.kernel_size), "Give a smaller --kernel-size."
        check_memory(
            _BYTES_A_KERNEL_CELL * size**2 + 2 * (matrix.data.nbytes + matrix.indices.nbytes),
            f"The {self.name} solver, over {size:,} {'words' if over_words else 'topics'},",
            remedy,
        )
        return (frequent if over_words else lsolve)(matrix, size, self.ridge)
