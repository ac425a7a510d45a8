"""Sparse products that are pruned or sampled as they are made, so that none has to fit in memory."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from tiad_rdf.model.wordgraph import Floats, Ids, keys

Matrix: TypeAlias = sparse.csr_array
Pairs = tuple[Ids, Ids]

_BATCH_PRODUCTS = 1_000_000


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
    places = np.flatnonzero(kept)
    ends = np.searchsorted(places, matrix.indptr).astype(matrix.indices.dtype)
    return Matrix((matrix.data.take(places), matrix.indices.take(places), ends), shape=matrix.shape)


def shares(matrix: Matrix) -> Matrix:
    """Scale each row to sum to 1."""
    return valued(matrix, matrix.data / matrix.sum(axis=1)[rows_of(matrix)])


def unit_rows(matrix: Matrix) -> Matrix:
    return valued(matrix, matrix.data / np.sqrt(valued(matrix, matrix.data**2).sum(axis=1))[rows_of(matrix)])


def strongest(matrix: Matrix, count: int) -> Matrix:
    """Keep each row's largest entries, which must be positive. Ties go to the earlier column."""
    least = _nth_largest(matrix, count)
    strong = masked(matrix, matrix.data.astype(np.float32) >= np.repeat(least, np.diff(matrix.indptr)))
    strong.sort_indices()
    rows = rows_of(strong)
    tied = np.flatnonzero(strong.data.astype(np.float32) == least[rows])
    tied_rows = rows[tied]
    ties_to_come = np.searchsorted(tied_rows, tied_rows, side="right") - np.arange(len(tied))
    excess = np.diff(strong.indptr) - count
    kept = np.ones(strong.nnz, bool)
    kept[tied] = ties_to_come > excess[tied_rows]
    return masked(strong, kept)


def _nth_largest(matrix: Matrix, count: int) -> Floats:
    """Return each row's entry of that rank, or 0 if the row is no longer than that."""
    # Positive floats sort as their bits do, so one sort of integers orders every row.
    ordered = keys(rows_of(matrix), matrix.data.astype(np.float32).view(np.int32))
    ordered.sort()
    is_longer = np.diff(matrix.indptr) > count
    row_ends = matrix.indptr[1:]
    found = np.zeros(matrix.shape[0], np.float32)
    found[is_longer] = ordered[row_ends[is_longer] - count].astype(np.int32).view(np.float32)
    return found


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
    left_rows, right_rows = pairs
    found = []
    for rows, part in _products(left, right.T.tocsr()):
        batch = slice(*np.searchsorted(left_rows, [rows.start, rows.stop]))
        found.append(sample(part, left_rows[batch] - rows.start, right_rows[batch]))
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


class SharedEntries(NamedTuple):
    """An item for each column that both rows of a pair fill. A pair's columns come together and in order."""

    pair: Ids
    column: Ids
    in_first: Ids
    """The place among the first matrix's stored entries."""
    in_second: Ids


def shared_entries(first: Matrix, second: Matrix, pairs: Pairs) -> SharedEntries:
    """Find the columns that each pair of rows shares, in time that follows the shorter row's length."""
    first_rows, second_rows = pairs
    is_first_shorter = np.diff(first.indptr)[first_rows] <= np.diff(second.indptr)[second_rows]
    one = _looked_up(first, second, pairs, np.flatnonzero(is_first_shorter))
    other = _looked_up(second, first, (second_rows, first_rows), np.flatnonzero(~is_first_shorter))
    other = other._replace(in_first=other.in_second, in_second=other.in_first)
    return SharedEntries._make(map(np.concatenate, zip(one, other, strict=True)))


def _looked_up(short: Matrix, long: Matrix, pairs: Pairs, chosen: Ids) -> SharedEntries:
    """For some of the pairs, look for each column of the first row in the second."""
    short_rows, long_rows = pairs
    chosen = chosen[np.diff(short.indptr)[short_rows[chosen]] > 0]
    chosen = chosen[np.argsort(long_rows[chosen], kind="stable")].astype(np.int32)
    sizes = np.diff(short.indptr)[short_rows[chosen]]
    found = []
    for batch in batches(sizes):
        ends = np.cumsum(sizes[batch])
        starts = ends - sizes[batch]
        in_short = np.repeat(
            (short.indptr[short_rows[chosen[batch]]] - starts).astype(np.int32), sizes[batch]
        )
        in_short += np.arange(len(in_short), dtype=np.int32)
        columns = short.indices[in_short]
        rows, firsts = np.unique(long_rows[chosen[batch]], return_index=True)
        in_long = _places_of_columns(long, rows, np.append(starts[firsts], len(columns)), columns)
        hits = np.flatnonzero(in_long >= 0)
        pair = np.repeat(chosen[batch], sizes[batch])
        found.append((pair[hits], columns[hits], in_short[hits], in_long[hits]))
    return SharedEntries._make(map(np.concatenate, zip(*found, strict=True)))


def _places_of_columns(matrix: Matrix, rows: Ids, bounds: Ids, columns: Ids) -> Ids:
    """Return where some cells are stored, or -1. Each row's columns lie between two of the bounds."""
    places = np.empty(len(columns), np.int32)
    # Spreading a row out once is far quicker than a binary search for each column.
    spread = np.full(matrix.shape[1], -1, np.int32)
    stored = zip(matrix.indptr[rows].tolist(), matrix.indptr[rows + 1].tolist(), strict=True)
    for (start, stop), (first, last) in zip(stored, pairwise(bounds.tolist()), strict=True):
        filled = matrix.indices[start:stop].astype(np.intp)
        spread[filled] = np.arange(start, stop, dtype=np.int32)
        places[first:last] = spread.take(columns[first:last])
        spread[filled] = -1
    return places
