"""Turning our Turtle into the other RDF syntaxes."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

import pyoxigraph as ox

from tiad_rdf.rdf.vocab import PREFIXES

SYNTAXES = {
    ".ttl": ox.RdfFormat.TURTLE,
    ".nt": ox.RdfFormat.N_TRIPLES,
    ".jsonld": ox.RdfFormat.JSON_LD,
    ".rdf": ox.RdfFormat.RDF_XML,
    ".xml": ox.RdfFormat.RDF_XML,
}

_HEADER = "".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in PREFIXES.items())


def pieces(paragraphs: Iterable[str]) -> Iterator[str]:
    """Join paragraphs of Turtle into pieces that are worth parsing or writing at once."""
    rest = iter(paragraphs)
    while piece := "".join(islice(rest, 2000)):
        yield piece


def parsed(turtle: Iterable[str]) -> Iterator[ox.Quad]:
    """Yield the statements in pieces of Turtle, each of which is whole and uses `vocab.PREFIXES`."""
    return chain.from_iterable(
        ox.parse(_HEADER + piece, ox.RdfFormat.TURTLE, lenient=True) for piece in turtle
    )


def write_rdf(turtle: Iterable[str], file: IO[bytes], syntax: ox.RdfFormat) -> None:
    if syntax == ox.RdfFormat.TURTLE:
        for piece in chain([_HEADER], turtle):
            file.write(piece.encode())
    else:
        ox.serialize(parsed(turtle), file, syntax, prefixes=PREFIXES)
