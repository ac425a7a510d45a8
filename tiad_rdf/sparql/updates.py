"""Updating Oxigraph's data from one set of shards to another, by the difference alone.

Among a hundred million statements, the chance that any two share a hash is about one in 4,000.

Beside the data, each shard keeps its statements and their hashes. A statement goes only when no remaining
shard holds it, and the hashes tell that without reading those shards.
"""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import compress
from pathlib import Path

import numpy as np
import pyoxigraph as ox
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from tiad_rdf.files.folders import link_or_copy
from tiad_rdf.model.wordgraph import Flags
from tiad_rdf.rdf import ntriples
from tiad_rdf.runtime import progress
from tiad_rdf.sparql.shards import Shard

Hashes = NDArray[np.uint64]


class HashedBlock:
    """A block of N-Triples, with the hash of each line."""

    def __init__(self, block: bytes) -> None:
        self._block = block
        self._lines = block.split(b"\n")[:-1]
        self.hashes: Hashes = np.fromiter(map(xxh3_64_intdigest, self._lines), np.uint64, len(self._lines))

    def only(self, wanted: Flags) -> bytes:
        return self._block if wanted.all() else b"\n".join([*compress(self._lines, wanted.tolist()), b""])


def union(arrays: Iterable[Hashes]) -> Hashes:
    """Return the set of the hashes in some arrays."""
    hashes = np.concatenate([np.empty(0, np.uint64), *arrays])
    hashes.sort()
    is_first = np.ones(len(hashes), bool)
    is_first[1:] = hashes[1:] != hashes[:-1]
    return hashes[is_first]


def among(hashes: Hashes, held: Hashes) -> Flags:
    """Tell which hashes a set holds. The time goes by the hashes, and hardly by the size of the set."""
    if not len(held):
        return np.zeros(len(hashes), bool)
    return np.asarray(held[np.searchsorted(held, hashes).clip(max=len(held) - 1)] == hashes)


_BATCH_BYTES = 96 << 20
"""About half a million statements, which bounds the memory that Oxigraph's loader sorts in."""
_BULK_BYTES = 1 << 20
"""Less than this goes in by a transaction, which leaves no files of its own."""
_LOADER_THREADS = min(os.cpu_count() or 1, 2)
"""Each takes about 0.6 GB, and Oxigraph adds threads of its own."""


class ShardFiles:
    """The statements and hashes of the shards that one index holds."""

    def __init__(self, index: Path) -> None:
        self.folder = index / "shards"

    def statements(self, name: str) -> Path:
        return self.folder / f"{name}.nt.gz"

    def hashes(self, name: str) -> Hashes:
        hashes: Hashes = np.load(self.folder / f"{name}.npy", mmap_mode="r")
        return hashes

    def share(self, name: str, other: "ShardFiles") -> None:
        for file in (f"{name}.nt.gz", f"{name}.npy"):
            link_or_copy(other.folder / file, self.folder / file)

    def write(self, name: str, shard: Shard) -> Iterator[HashedBlock]:
        """Yield a shard's statements while they are written."""
        hashes = []
        for block in map(HashedBlock, self._kept(self.statements(name), shard)):
            hashes.append(block.hashes)
            yield block
        np.save(self.folder / f"{name}.npy", union(hashes))

    def _kept(self, path: Path, shard: Shard) -> Iterator[bytes]:
        if shard.file:
            yield from shard.blocks()
            link_or_copy(shard.file, path)
            return
        with ntriples.create(path) as file:
            for block in shard.blocks():
                file.write(block)
                yield block


def update(
    engine: ox.Store, old: ShardFiles, held: Collection[str], new: ShardFiles, wanted: Mapping[str, Shard]
) -> int:
    """Bring an engine that holds some shards to hold others. Return how many statements that touched."""
    new.folder.mkdir()
    gone = [name for name in held if name not in wanted]
    coming = {name: shard for name, shard in wanted.items() if name not in held}
    for name in wanted.keys() - coming.keys():
        new.share(name, old)
    leaving = union(map(old.hashes, gone))

    def additions(advance: progress.Advance) -> Iterator[bytes]:
        for name, shard in coming.items():
            for block in new.write(name, shard):
                yield block.only(~among(block.hashes, leaving))
            advance(shard.work)

    with progress.step("Indexing statements", sum(shard.work for shard in coming.values())) as advance:
        touched = _add(engine, additions(advance))
    if gone:
        for name in wanted:
            leaving = leaving[~among(leaving, new.hashes(name))]
    if len(leaving):
        with progress.step("Taking out old statements"):
            for block in map(HashedBlock, ntriples.read_blocks(map(old.statements, gone))):
                lines = block.only(among(block.hashes, leaving))
                for quad in ox.parse(lines, ox.RdfFormat.N_TRIPLES, lenient=True):
                    engine.remove(quad)
    return touched + len(leaving)


def _add(engine: ox.Store, blocks: Iterable[bytes]) -> int:
    count = 0
    running: list[Future[None]] = []
    with ThreadPoolExecutor(_LOADER_THREADS) as pool:
        for batch in _batches(blocks):
            count += batch.count(b"\n")
            load = engine.bulk_load if len(batch) >= _BULK_BYTES else engine.load
            # The statements were checked when they were read.
            running.append(pool.submit(load, batch, ox.RdfFormat.N_TRIPLES, lenient=True))
            if len(running) >= _LOADER_THREADS:
                running.pop(0).result()
        for future in running:
            future.result()
    return count


def _batches(blocks: Iterable[bytes]) -> Iterator[bytes]:
    gathered, size = [], 0
    for block in blocks:
        gathered.append(block)
        size += len(block)
        if size >= _BATCH_BYTES:
            batch, gathered, size = b"".join(gathered), [], 0
            yield batch
    if size:
        yield b"".join(gathered)
