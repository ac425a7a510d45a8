"""Dot products of chosen rows of two sparse matrices, in bounded memory."""

import numpy as np
from scipy import sparse

from tiad_rdf.model.wordgraph import Floats, Ids

_BATCH_ENTRIES = 4_000_000


def row_dots(left: sparse.csr_array, left_rows: Ids, right: sparse.csr_array, right_rows: Ids) -> Floats:
    """Return left[left_rows[i]] · right[right_rows[i]] for each i."""
    work = np.cumsum(np.diff(left.indptr)[left_rows] + np.diff(right.indptr)[right_rows], dtype=np.int64)
    cuts = np.flatnonzero(np.diff(work // _BATCH_ENTRIES)) + 1
    batches = zip(np.split(left_rows, cuts), np.split(right_rows, cuts), strict=True)
    return np.concatenate([left[a].multiply(right[b]).sum(axis=1) for a, b in batches], dtype=np.float64)
