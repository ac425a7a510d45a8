"""From counts to X, the words × topics matrix with columns of unit length."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from tiad_rdf.model.wordgraph import Floats

_BATCH_ENTRIES = 4_000_000


def weigh(counts: sparse.csr_array, weighting: str) -> sparse.csr_array:
    """Return X for words × topics counts. It shares their index arrays."""
    sizes = np.diff(counts.indptr)
    data = counts.data.astype(np.float64)
    idf = word_weights(counts, weighting)
    squares = np.zeros(counts.shape[1])
    for rows, cells in _batches(counts):
        data[cells] *= np.repeat(idf[rows], sizes[rows])
        squares += np.bincount(counts.indices[cells], data[cells] ** 2, len(squares))
    lengths = np.sqrt(squares)
    for _, cells in _batches(counts):
        data[cells] /= lengths[counts.indices[cells]]
    return sparse.csr_array((data, counts.indices, counts.indptr), shape=counts.shape)


def word_weights(counts: sparse.csr_array, weighting: str) -> Floats:
    """Return what one occurrence of each word weighs."""
    if weighting == "counts":
        return np.ones(counts.shape[0])
    # One more topic than there are, so that a word in all of them keeps a little weight.
    return np.asarray(np.log((counts.shape[1] + 1) / np.maximum(np.diff(counts.indptr), 1)))


def _batches(matrix: sparse.csr_array) -> Iterator[tuple[slice, slice]]:
    """Yield runs of rows with their entries, so that no temporary array is as long as the matrix."""
    cuts = np.searchsorted(matrix.indptr, range(0, matrix.nnz, _BATCH_ENTRIES)).tolist()
    for start, stop in zip(cuts, [*cuts[1:], matrix.shape[0]], strict=False):
        yield slice(start, stop), slice(matrix.indptr[start], matrix.indptr[stop])
