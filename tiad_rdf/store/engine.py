"""Putting the statements of parts into Oxigraph, and taking them out."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pyoxigraph as ox

from tiad_rdf.errors import TiadError
from tiad_rdf.rdf import ntriples
from tiad_rdf.runtime import progress
from tiad_rdf.store.contents import Contents
from tiad_rdf.store.parts import Part

_BATCH_BYTES = 96 << 20
"""About half a million statements, which bounds the memory that Oxigraph's loader sorts in."""


@contextmanager
def explaining(action: str) -> Iterator[None]:
    """Turn a failure of the disk, as Python or Oxigraph reports it, into a message."""
    try:
        yield
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise TiadError(f"Cannot {action}: {cause}. Check the disk's free space and permissions.") from error


def statements(contents: Contents, parts: Iterable[Part]) -> Iterator[bytes]:
    """Yield everything that some parts own, as blocks of lines."""
    return ntriples.read_blocks(path for part in parts for path in contents.files(part).statement_files())


def update(engine: ox.Store, old: Contents, new: Contents, *, threads: int = 1) -> None:
    """Bring an engine that holds some contents to hold others."""
    gone, added = old.beyond(new), new.beyond(old)
    if gone:
        with progress.step("Taking out old statements"):
            _remove(engine, statements(old, gone), statements(new, new.parts.values()))
    if not added:
        return
    with progress.step("Indexing statements", sum(map(size, added))) as advance:
        pool, running = ThreadPoolExecutor(threads), []
        with pool:
            for batch in batches(new, added, advance):
                # The statements were checked when they were read.
                running.append(pool.submit(engine.bulk_load, batch, ox.RdfFormat.N_TRIPLES, lenient=True))
                if len(running) >= threads:
                    running.pop(0).result()
            for future in running:
                future.result()


def size(part: Part) -> int:
    return sum(part.sizes.values())


def batches(contents: Contents, parts: Sequence[Part], advance: progress.Advance) -> Iterator[bytes]:
    blocks: list[bytes] = []
    for part in parts:
        for block in statements(contents, [part]):
            blocks.append(block)
            if sum(map(len, blocks)) >= _BATCH_BYTES:
                batch, blocks = b"".join(blocks), []
                yield batch
        advance(size(part))
    if blocks:
        yield b"".join(blocks)


def _remove(engine: ox.Store, gone: Iterable[bytes], kept: Iterable[bytes]) -> None:
    """Remove the statements that no remaining part owns too."""
    lines: set[bytes] = set()
    for block in gone:
        lines.update(block.split(b"\n"))
    for block in kept:
        lines.difference_update(block.split(b"\n"))
    for quad in ox.parse(b"\n".join(lines), ox.RdfFormat.N_TRIPLES, lenient=True):
        engine.remove(quad)
