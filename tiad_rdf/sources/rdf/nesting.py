"""A bound on how deep RDF may nest. Oxigraph recurses, and crashes the process at a few thousand levels."""

import re
from collections.abc import Iterable
from itertools import accumulate
from typing import IO

from tiad_rdf.errors import TiadError

MAX_DEPTH = 256
"""As libxml2 has it for XML."""

_NO_BRACKET = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[^][{}"]+', re.DOTALL)
_TRIPLE_TERM = re.compile(rb"<<\(|\)>>")


def shallow_json(stream: IO[bytes], label: str) -> bytes:
    """Return a whole JSON document, which Oxigraph would hold in memory in any case."""
    content = stream.read()
    _check(accumulate(1 if bracket in b"[{" else -1 for bracket in _NO_BRACKET.sub(b"", content)), label)
    return content


class ShallowTurtle:
    """A stream of Turtle, or one of its kin, that stops where RDF 1.2's triple terms nest too deep."""

    def __init__(self, stream: IO[bytes], label: str) -> None:
        self._stream, self._label, self._depth = stream, label, 0

    def read(self, size: int = -1) -> bytes:
        block = self._stream.read(size)
        if b"(" in block or self._depth:
            for bracket in _TRIPLE_TERM.findall(block):
                self._depth = self._depth + 1 if bracket == b"<<(" else 0
                _check([self._depth], self._label)
        return block


def _check(depths: Iterable[int], label: str) -> None:
    if any(depth > MAX_DEPTH for depth in depths):
        raise TiadError(f"{label}: refused, because it is nested over {MAX_DEPTH} deep, the limit.")
