"""The exact solver for dictionary topics, whose matrix falls into many independent blocks of words.

A word's vector is Xᵀu, where (XXᵀ + λI)u is the word's unit vector. Small blocks are inverted. In a large
one u fades quickly with the distance from the word, so it is found from the word's neighbourhood alone.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from tiad_rdf.model.wordgraph import Floats, Ids
from tiad_rdf.scoring.oneta.solvers import check_memory, ridge_inverse, scale_rows

SMALL_BLOCK = 200
"""Blocks of up to this many words are inverted."""
HUB_TOPIC = 200
"""A topic with more words would fill XXᵀ. It is taken as orthogonal to the others, as L-Solve would."""
LOCAL_RIDGE = 0.25
"""Under this ridge u fades too slowly, and large blocks are inverted as well."""

_TOLERANCE = 2e-5
_MAX_STEPS = 100
_BATCH_WORDS = 1000
_BATCH_CELLS = 2_000_000


def block_vectors(matrix: sparse.csr_array, words: Ids, ridge: float) -> sparse.csr_array:
    """Return the rows (XᵀX + λI)⁻¹Xᵀd for some distinct words."""
    is_hub = np.bincount(matrix.indices, minlength=matrix.shape[1]) > HUB_TOPIC
    ordinary = matrix @ sparse.diags_array(np.where(is_hub, 0.0, 1.0))
    gram = ordinary @ ordinary.T
    _, block = connected_components(gram, directed=False)
    size = np.bincount(block)[block]
    is_local = (size[words] > SMALL_BLOCK) & (ridge >= LOCAL_RIDGE)

    # The Sherman-Morrison correction for each hub, with the other topics' part taken as diagonal.
    diagonal = gram.diagonal() + ridge
    overlap = matrix.power(2).T @ np.divide(1, diagonal, out=np.zeros(len(diagonal)), where=diagonal > 0)
    to_topics = matrix @ sparse.diags_array(np.where(is_hub, 1 / (1 + overlap), 1.0))

    inverted = _invert_blocks(gram, block, words[~is_local], ridge) @ to_topics
    local = _solve_locally(gram, words[is_local], ridge, np.diff(matrix.indptr)) @ to_topics
    order = np.argsort(np.argsort(is_local, kind="stable"))
    return sparse.vstack([inverted, local], format="csr")[order]


def _invert_blocks(gram: sparse.csr_array, block: Ids, words: Ids, ridge: float) -> sparse.csr_array:
    """Return these words' rows of (G + λI)⁻¹. Blocks of one size are inverted together."""
    members = np.flatnonzero(np.isin(block, block[words]))
    sizes = np.bincount(block)[block[members]]
    order = np.lexsort((block[members], sizes))
    members, sizes = members[order], sizes[order]
    rows, columns = [np.empty(0, int)], [np.empty(0, int)]
    values: list[Floats] = [np.empty(0)]
    for size in np.unique(sizes).tolist():
        if size > SMALL_BLOCK:
            check_memory(
                120 * size**2, f"Inverting a block of {size:,} words", f"Use --ridge {LOCAL_RIDGE} or more."
            )
        groups = members[sizes == size].reshape(-1, size)
        step = max(1, _BATCH_CELLS // size**2)
        for start in range(0, len(groups), step):
            group = groups[start : start + step]
            cells = gram[group.ravel()][:, group.ravel()].tocoo()
            stack = np.zeros((len(group), size, size))
            stack[cells.row // size, cells.row % size, cells.col % size] = cells.data
            rows.append(np.repeat(group.ravel(), size))
            columns.append(np.tile(group, size).ravel())
            values.append(ridge_inverse(stack, ridge).ravel())
    places = np.concatenate(rows), np.concatenate(columns)
    return sparse.csr_array((np.concatenate(values), places), shape=gram.shape)[words]


def _solve_locally(gram: sparse.csr_array, words: Ids, ridge: float, topics: Ids) -> sparse.csr_array:
    """Return these words' rows of (G + λI)⁻¹, but for entries too small to matter."""
    if not len(words):
        return gram[words]
    system = gram + ridge * sparse.eye_array(gram.shape[0], format="csr")
    scale = sparse.diags_array(system.diagonal() ** -0.5, format="csr")
    system = scale @ system @ scale
    # As in the push method of Andersen, Chung and Lang (2006), a floor that grows with the cost of
    # following a word bounds the work for each solution, whatever the size of the block.
    floor = _TOLERANCE * np.maximum(np.diff(system.indptr), topics)
    units = sparse.eye_array(gram.shape[0], format="csr")
    batches = np.split(words, range(_BATCH_WORDS, len(words), _BATCH_WORDS))
    solved = sparse.vstack([_conjugate_gradients(system, units[batch], floor) for batch in batches])
    return scale_rows(solved, scale.diagonal()[words]) @ scale


def _conjugate_gradients(
    system: sparse.csr_array, residual: sparse.csr_array, floor: Floats
) -> sparse.csr_array:
    """Solve for each row at once. Steps follow only the entries of the residual that pass the floor."""
    solution = direction = image = sparse.csr_array(residual.shape)
    curvature = np.ones(residual.shape[0])
    for _ in range(_MAX_STEPS):
        large = residual.copy()
        large.data[np.abs(large.data) < floor[large.indices]] = 0
        large.eliminate_zeros()
        if not large.nnz:
            break
        direction = large - scale_rows(direction, large.multiply(image).sum(axis=1) / curvature)
        image = direction @ system
        curvature = np.maximum(direction.multiply(image).sum(axis=1), np.finfo(float).tiny)
        length = direction.multiply(residual).sum(axis=1) / curvature
        solution = solution + scale_rows(direction, length)
        residual = residual - scale_rows(image, length)
    return solution
