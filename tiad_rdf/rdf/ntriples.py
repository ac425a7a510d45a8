"""N-Triples as text. A store keeps statements in this form, because whole blocks of lines move fastest.

Every line is written by Oxigraph or as Oxigraph writes it, so equal statements are equal lines.
"""

import gzip
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice, repeat
from pathlib import Path

import pyoxigraph as ox
from isal import igzip

_BLOCK_BYTES = 1 << 22
_BLOCK_STATEMENTS = 20_000
_NEEDS_ESCAPE = re.compile('["\\\\\x00-\x1f\x7f\ufffe\uffff]')


def literal(text: str, tag: str = "") -> str:
    """Return text as a literal, which is also valid in Turtle and SPARQL."""
    quoted = str(ox.Literal(text)) if _NEEDS_ESCAPE.search(text) else f'"{text}"'
    return f"{quoted}@{tag.lower()}" if tag else quoted


def read_literal(term: str) -> tuple[str, str]:
    """Return a literal's text and language tag."""
    text, _, suffix = term[1:].rpartition('"')
    # Oxigraph writes only those escapes that JSON has too.
    text = json.loads(f'"{text}"') if "\\" in text else text
    if not suffix.startswith("@"):
        return text, ""
    tag, _, _direction = suffix.removeprefix("@").partition("--")
    return text, tag


def value(term: str) -> str:
    """Return an IRI without its brackets, or a literal's text."""
    return read_literal(term)[0] if term.startswith('"') else term[1:-1]


def statements(block: bytes) -> Iterator[list[str]]:
    """Yield the subject, predicate and object of each line in a block."""
    return map(str.split, block.decode().split(" .\n")[:-1], repeat(" "), repeat(2))


def blocks_of(triples: Iterable[ox.Triple] | Iterable[ox.Quad]) -> Iterator[bytes]:
    """Yield triples as blocks of whole lines."""
    rest = iter(triples)

    def next_block() -> bytes:
        some = islice(rest, _BLOCK_STATEMENTS)
        return ox.serialize(some, format=ox.RdfFormat.N_TRIPLES) or b""  # type: ignore[arg-type]

    return iter(next_block, b"")


def read_blocks(paths: Iterable[Path]) -> Iterator[bytes]:
    """Yield the content of gzipped files as blocks of whole lines."""
    for path in paths:
        with gzip.open(path) as file:
            for block in iter(partial(file.read, _BLOCK_BYTES), b""):
                yield block + file.readline()


@contextmanager
def create(path: Path) -> Iterator[gzip.GzipFile]:
    """Open a gzipped file for writing, through ISA-L, which is five times as fast as zlib on N-Triples."""
    # With no name and no time in the header, equal content gives equal files.
    with path.open("wb") as file, igzip.IGzipFile("", "wb", 2, file, mtime=0) as compressed:
        yield compressed
