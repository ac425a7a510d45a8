"""Sets of statements as sorted arrays of 64-bit hashes, which take eight bytes a statement.

Among a hundred million statements, the chance that any two share a hash is about one in 4,000.
"""

from collections.abc import Iterable
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from tiad_rdf.model.wordgraph import Flags

Hashes = NDArray[np.uint64]


class HashedBlock:
    """A block of N-Triples, with the hash of each line."""

    def __init__(self, block: bytes) -> None:
        self._block, self._lines = block, block.split(b"\n")[:-1]
        self.hashes: Hashes = np.fromiter(map(xxh3_64_intdigest, self._lines), np.uint64, len(self._lines))

    def only(self, wanted: Flags) -> bytes:
        return self._block if wanted.all() else b"\n".join([*compress(self._lines, wanted.tolist()), b""])


def union(arrays: Iterable[Hashes]) -> Hashes:
    """Return the set of the hashes in some arrays."""
    hashes = np.concatenate([np.empty(0, np.uint64), *arrays])
    hashes.sort()
    return hashes[np.append(True, hashes[1:] != hashes[:-1])] if len(hashes) else hashes


def among(hashes: Hashes, held: Hashes) -> Flags:
    """Tell which hashes a set holds. The time goes by the hashes, and hardly by the size of the set."""
    if not len(held):
        return np.zeros(len(hashes), bool)
    return np.asarray(held[np.searchsorted(held, hashes).clip(max=len(held) - 1)] == hashes)
