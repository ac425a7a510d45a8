"""Solvers that invert one dense matrix, over a kernel of K topics or K words."""

import numpy as np
from scipy import sparse

from tiad_rdf.scoring.oneta.solvers.dense import ridge_inverse
from tiad_rdf.scoring.oneta.solvers.vectors import Projection, Solved, row_squares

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
