"""Working copies of the normalised layer, in Oxigraph's memory, for the queries that inference runs.

On disk, Oxigraph looks up each IRI of an answer on its own. Copying the few statements that a query reads
is several times faster than that.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import pyoxigraph as ox

from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.vocab import TIAD
from tiad_rdf.store import layer
from tiad_rdf.store.contents import Contents
from tiad_rdf.store.parts import Part

_FORM, _POS = f"{TIAD}form", f"{TIAD}partOfSpeech"
_BLOCKS_A_PIECE = 16


def path_engine(contents: Contents, source: str, pivot: str, target: str, *, untagged: bool) -> ox.Store:
    """Return an engine with what pivot-paths.rq reads and, if asked, what untagged-pivot-paths.rq does."""
    iris = contents.iris
    pairs = {(min(end, pivot), max(end, pivot)) for end in (source, target)}
    wanted = {
        source: [_POS, iris.link(source, pivot)],
        pivot: [iris.link(pivot, target), *([_FORM, _POS] if untagged else [])],
        target: [_POS],
    }
    parts = [part for part in contents.of_kind("dictionary") if pairs.intersection(part.sizes)]
    return _engine(chain([layer.link_properties(pairs, iris)], _statements(contents, parts, wanted)))


def link_engines(contents: Contents) -> Iterator[ox.Store]:
    """Yield small engines that between them hold what links.rq reads."""
    iris = contents.iris
    for part in contents.of_kind("dictionary"):
        wanted: dict[str, list[str]] = {}
        for first, second in part.sizes:
            wanted.setdefault(first, []).append(iris.link(first, second))
        blocks = _statements(contents, [part], wanted)
        for block in blocks:
            properties = layer.link_properties(part.sizes, iris)
            yield _engine(chain([properties, block], islice(blocks, _BLOCKS_A_PIECE - 1)))


def _statements(contents: Contents, parts: Iterable[Part], wanted: dict[str, list[str]]) -> Iterator[bytes]:
    """Yield the layer's statements that give the words of some languages some properties."""
    choices = "|".join(
        f"{re.escape(language)}/[^ ]* <(?:{'|'.join(map(re.escape, properties))})>"
        for language, properties in wanted.items()
    )
    line = re.compile(f"\n<{re.escape(contents.base_iri)}word/(?:{choices}).*".encode())
    for block in ntriples.read_blocks(contents.files(part).layer for part in parts):
        yield b"".join(line.findall(b"\n" + block))


def _engine(blocks: Iterable[bytes]) -> ox.Store:
    engine = ox.Store()
    for block in blocks:
        engine.bulk_load(block, ox.RdfFormat.N_TRIPLES, lenient=True)
    return engine
