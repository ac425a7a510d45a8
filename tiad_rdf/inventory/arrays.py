"""Named arrays in one compressed file, which NumPy reads a member at a time."""

import io
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def save_arrays(path: Path, arrays: Mapping[str, Array]) -> None:
    """Write an `.npz` file with LZMA, which is a third smaller than NumPy's own.

    Equal arrays give equal bytes.
    """
    with zipfile.ZipFile(path, "w") as archive:
        for name, array in arrays.items():
            member = io.BytesIO()
            np.save(member, array, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), member.getvalue(), zipfile.ZIP_LZMA)


def from_lines(lines: Iterable[str]) -> Array:
    """Return lines of text as one array of UTF-8 bytes."""
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def to_lines(array: Array) -> list[str]:
    """Return the lines that `from_lines` was given."""
    return array.tobytes().decode().split("\n") if len(array) else []


def starts_of(counts: Array) -> Array:
    """Return where each of some runs of these lengths starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def members(starts: Array, groups: Array) -> tuple[Array, Array]:
    """List the members of some groups, where group `g` runs from `starts[g]` to `starts[g + 1]`.

    Returns each member's group, as a place in `groups`, and the member's own place.
    """
    counts = starts[groups + 1] - starts[groups]
    owners = np.repeat(np.arange(len(groups)), counts)
    offsets = np.arange(len(owners)) - starts_of(counts)[owners]
    return owners, starts[groups][owners] + offsets


def ranks_in_groups(groups: Array, values: Array) -> Array:
    """Return each value's rank in its group, from 0 for the greatest.

    The earlier of two equals ranks first.
    """
    order = np.lexsort((-values, groups))
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks


def group_maxima(groups: Array, values: Array, size: int) -> Array:
    """Return the greatest value in each of `size` groups, or 0 for a group with none above that."""
    maxima = np.zeros(size, values.dtype)
    np.maximum.at(maxima, groups, values)
    return maxima
