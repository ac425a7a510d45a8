"""A bound on how deep RDF may nest. Oxigraph recurses, and crashes the process at a few thousand levels."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate
from typing import IO, NamedTuple

from tiad_rdf.errors import TiadError

MAX_DEPTH = 256
"""As libxml2 has it for XML."""

_NO_BRACKET = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[^][{}"]+', re.DOTALL)
_TRIPLE_TERM = re.compile(rb"<<\(|\)>>")


class _Object(NamedTuple):
    """All that is kept of a JSON object, which may be a context or one term's definition."""

    depth: int
    """The longest chain of terms in it that are each defined by the next."""
    uses: list[str]
    """The values of its keywords."""


def shallow_json(stream: IO[bytes], label: str) -> bytes:
    """Return a whole JSON-LD document, which Oxigraph would hold in memory in any case."""
    content = stream.read()
    _check(accumulate(1 if bracket in b"[{" else -1 for bracket in _NO_BRACKET.sub(b"", content)), label)

    def measured(pairs: list[tuple[str, object]]) -> _Object:
        depth = _chain(pairs) + max(
            (inner.depth for _, value in pairs for inner in _objects(value)), default=0
        )
        if depth > MAX_DEPTH:
            raise TiadError(
                f"{label}: refused, because its context defines over {MAX_DEPTH} terms by one another, "
                "the limit."
            )
        return _Object(depth, [value for key, value in pairs if key[:1] == "@" and isinstance(value, str)])

    # Oxigraph explains a syntax error, and meets no context that has not been measured by then.
    with suppress(json.JSONDecodeError):
        json.loads(content.decode(errors="replace"), object_pairs_hook=measured, parse_int=len, strict=False)
    return content


def shallow_turtle(blocks: Iterable[bytes], label: str) -> Iterator[bytes]:
    """Pass on Turtle, or one of its kin, and stop where RDF 1.2's triple terms nest too deep."""
    depth = 0
    for block in blocks:
        if b"(" in block or depth:
            for bracket in _TRIPLE_TERM.findall(block):
                depth = depth + 1 if bracket == b"<<(" else 0
                _check([depth], label)
        yield block


def _chain(pairs: list[tuple[str, object]]) -> int:
    terms = {key for key, _ in pairs if key[:1] != "@"}
    needs: dict[str, set[str]] = {}
    for term, value in pairs:
        names = [
            term,
            *([value] if isinstance(value, str) else value.uses if isinstance(value, _Object) else ()),
        ]
        if used := terms.intersection([*names, *(name.partition(":")[0] for name in names)]) - {term}:
            needs.setdefault(term, set()).update(used)
    if not needs:
        return 0
    depths: dict[str, int] = {}
    try:
        for term in TopologicalSorter(needs).static_order():
            depths[term] = max((depths[other] + 1 for other in needs.get(term, ())), default=0)
    except CycleError:
        return len(needs)
    return max(depths.values())


def _objects(value: object) -> Iterator[_Object]:
    if isinstance(value, _Object):
        yield value
    elif isinstance(value, list):
        for each in value:
            yield from _objects(each)


def _check(depths: Iterable[int], label: str) -> None:
    if any(depth > MAX_DEPTH for depth in depths):
        raise TiadError(f"{label}: refused, because it is nested over {MAX_DEPTH} deep, the limit.")
