"""Sparse products that are pruned or sampled as they are made, so that none has to fit in memory."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from scipy import sparse

from tiad_rdf.model.wordgraph import Floats, Ids, keys

Matrix: TypeAlias = sparse.csr_array
Pairs = tuple[Ids, Ids]

_BATCH_PRODUCTS = 4_000_000


def union(*pairs: Pairs) -> Pairs:
    """Return the distinct pairs among several lists, sorted."""
    joined = np.sort(np.concatenate([keys(*part) for part in pairs]))
    joined = joined[np.diff(joined, prepend=-1) != 0]
    return (joined >> 32).astype(np.int32), (joined & 0xFFFFFFFF).astype(np.int32)


def places_in(listed: Ids, wanted: Ids) -> Ids:
    """Return the first place of each wanted number in a sorted list, or -1 where the list lacks it."""
    if not len(listed):
        return np.full(len(wanted), -1)
    places = np.searchsorted(listed, wanted).clip(max=len(listed) - 1)
    return np.where(listed[places] == wanted, places, -1)


def greatest_in_group(groups: Ids, values: Floats) -> Floats:
    """Return for each item the greatest value in its group. No value may be negative."""
    _, group = np.unique(groups, return_inverse=True)
    greatest = np.zeros(len(groups), values.dtype)
    np.maximum.at(greatest, group, values)
    return np.asarray(greatest[group])


def rows_of(matrix: Matrix) -> Ids:
    """Return the row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def membership(classes: Ids) -> Matrix:
    """Return items × classes, given each item's class."""
    return Matrix((np.ones(len(classes), np.float32), classes, np.arange(len(classes) + 1)))


def valued(matrix: Matrix, values: Floats) -> Matrix:
    """Return a matrix of the same pattern with other values."""
    return Matrix((values.astype(np.float32), matrix.indices, matrix.indptr), shape=matrix.shape)


def masked(matrix: Matrix, kept: np.ndarray) -> Matrix:
    """Return a matrix with only some of its stored entries."""
    ends = np.concatenate([[0], np.cumsum(kept)])[matrix.indptr].astype(matrix.indices.dtype)
    return Matrix((matrix.data[kept], matrix.indices[kept], ends), shape=matrix.shape)


def shares(matrix: Matrix) -> Matrix:
    """Scale each row to sum to 1."""
    return valued(matrix, matrix.data / matrix.sum(axis=1)[rows_of(matrix)])


def unit_rows(matrix: Matrix) -> Matrix:
    return valued(matrix, matrix.data / np.sqrt(valued(matrix, matrix.data**2).sum(axis=1))[rows_of(matrix)])


def strongest(matrix: Matrix, count: int) -> Matrix:
    """Keep each row's largest entries, which must be positive. Ties go to the earlier column."""
    matrix.sort_indices()
    sizes = np.diff(matrix.indptr)
    rows = rows_of(matrix)
    crowded = np.flatnonzero(sizes[rows] > count)
    # Positive floats sort as their bits do.
    bits = matrix.data[crowded].astype(np.float32).view(np.int32)
    order = np.argsort((rows[crowded].astype(np.int64) << 32) - bits, kind="stable")
    kept = np.ones(matrix.nnz, bool)
    kept[crowded[order]] = crowded - matrix.indptr[rows[crowded]] < count
    return masked(matrix, kept)


def batches(work: Ids) -> Iterator[slice]:
    """Cut a list of jobs into runs of bounded total work. There is always at least one run."""
    cuts = np.flatnonzero(np.diff(np.cumsum(work, dtype=np.int64) // _BATCH_PRODUCTS)) + 1
    return (slice(start, stop) for start, stop in pairwise([0, *cuts.tolist(), len(work)]))


def _products(left: Matrix, right: Matrix) -> Iterator[tuple[slice, Matrix]]:
    work = valued(left, np.diff(right.indptr)[left.indices]).sum(axis=1).astype(np.int64)
    return ((rows, left[rows] @ right) for rows in batches(work))


def pruned_product(left: Matrix, right: Matrix, count: int, floor: float = 0.0) -> Matrix:
    """Return the largest entries of each row of left @ right, of those that pass a floor."""
    parts = (masked(part, part.data > floor) if floor else part for _, part in _products(left, right))
    return sparse.vstack([strongest(part, count) for part in parts], format="csr")


def sample(matrix: Matrix, rows: Ids, columns: Ids) -> Floats:
    """Return the entries at some places."""
    if not len(rows):
        return np.empty(0, matrix.dtype)
    # SciPy bisects only a canonical matrix that is asked for over a tenth of its entries. Otherwise it scans.
    matrix.sum_duplicates()
    padding = 0, max(matrix.nnz // 10 + 1 - len(rows), 0)
    return np.asarray(matrix[np.pad(rows, padding), np.pad(columns, padding)][: len(rows)])


def dots(left: Matrix, right: Matrix, pairs: Pairs) -> Floats:
    """Return left[i] · right[j] for sorted pairs (i, j). Quick when most rows that overlap are a pair."""
    found = []
    for rows, part in _products(left, right.T.tocsr()):
        own = slice(*np.searchsorted(pairs[0], [rows.start, rows.stop]))
        found.append(sample(part, pairs[0][own] - rows.start, pairs[1][own]))
    return np.concatenate(found)


def row_dots(left: sparse.csr_array, left_rows: Ids, right: sparse.csr_array, right_rows: Ids) -> Floats:
    """Return left[left_rows[i]] · right[right_rows[i]] for each i."""
    runs = batches(np.diff(left.indptr)[left_rows] + np.diff(right.indptr)[right_rows])
    found = [left[left_rows[run]].multiply(right[right_rows[run]]).sum(axis=1) for run in runs]
    return np.concatenate(found, dtype=np.float64)


def dense_dots(left: Floats, right: Floats, rows: Sequence[Ids]) -> Floats:
    """As `row_dots`, for dense matrices."""
    runs = batches(np.full(len(rows[0]), left.shape[1]))
    return np.concatenate([np.einsum("ij,ij->i", left[rows[0][run]], right[rows[1][run]]) for run in runs])


def shared_entries(first: Matrix, second: Matrix, pairs: Pairs) -> Ids:
    """Return four rows: a pair of rows, a column that both fill, and its place in each matrix's entries.

    A pair's columns come together and in order.
    """
    numbered = [
        Matrix((np.arange(1, m.nnz + 1), m.indices, m.indptr), shape=m.shape) for m in (first, second)
    ]
    sizes = np.stack([np.diff(first.indptr)[pairs[0]], np.diff(second.indptr)[pairs[1]]])
    found = []
    # Look for the shorter row's columns in the longer row.
    for rare, common in ((0, 1), (1, 0)):
        chosen = np.flatnonzero(sizes.argmin(axis=0) == rare)
        for batch in batches(sizes[rare, chosen]):
            tried = numbered[rare][pairs[rare][chosen[batch]]]
            pair = chosen[batch][rows_of(tried)]
            cells = {rare: tried.data, common: sample(numbered[common], pairs[common][pair], tried.indices)}
            hit = cells[common] > 0
            found.append(
                np.array([pair[hit], tried.indices[hit], cells[0][hit] - 1, cells[1][hit] - 1], np.int32)
            )
    return np.hstack(found)
