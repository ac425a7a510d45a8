"""Running the shipped path queries on a small copy of the normalised layer, made from the word graph.

On disk, Oxigraph looks up each IRI of an answer on its own. Filling an engine in memory with only what the
queries read is many times faster, and needs no index. The copy is right only for the queries as they are
shipped, so an edited one must run on the whole graph.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyoxigraph as ox

from tiad_rdf.files.cache import Arrays, cached
from tiad_rdf.model.pos import POS_KINDS, pos_covers
from tiad_rdf.model.wordgraph import Ids, WordGraph
from tiad_rdf.rdf import sparql
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.vocab import TIAD
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector

Route = tuple[str, str, str]
"""A source, a pivot and a target language."""

SHIPPED = {"pivot-paths": "5f7e91df5c295707", "untagged-pivot-paths": "d515ad45cc025dcf"}
"""The digests of the queries that the copy is made for. Change one only with `_statements` in mind."""


def query_digest(name: str) -> str:
    """Return the digest of a path query, whatever its comments, spacing and languages."""
    text = re.sub(r"(?m)^\s*#.*", "", sparql.load_query(name))
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:16]


def is_edited() -> bool:
    """Tell whether a path query in queries/ is no longer the one that was shipped."""
    return any(query_digest(name) != digest for name, digest in SHIPPED.items())


def query_names(graph: WordGraph, pivot: str) -> list[str]:
    """Return the queries to run. The second is needed only if some pivot words' tags are vaguer."""
    tags = [graph.pos_names[code] for code in np.unique(graph.pos[graph.span(pivot)])]
    return list(SHIPPED)[: 2 if any(pos_covers(one, other) for one in tags for other in tags) else 1]


def select_paths(graph: WordGraph, route: Route, hubs: Sequence[int], cache: Path | None) -> Ids:
    """Return the source, pivot and target of each path, one a row."""
    names = query_names(graph, route[1])
    key = "paths", graph.digest, route, [SHIPPED[name] for name in names], hubs
    return cached(cache, key, lambda: _select(graph, route, names, hubs))["rows"]


@without_collector()
def _select(graph: WordGraph, route: Route, names: list[str], hubs: Sequence[int]) -> Arrays:
    found = [np.empty(0, np.int32)]
    with progress.step("Finding paths {}-{}-{}".format(*route)):
        engine = ox.Store()
        statements = "".join(_statements(graph, route, untagged=len(names) > 1))
        engine.bulk_load(statements, ox.RdfFormat.N_TRIPLES, lenient=True)
        for name in names:
            query = sparql.load_query(name, route, [f"w:{hub}" for hub in hubs])
            for batch in sparql.select_iris(engine, query):
                found.append(np.array([int(iri[2:]) for iri in batch], np.int32))
    return {"rows": np.concatenate(found).reshape(-1, 3)}


def _statements(graph: WordGraph, route: Route, *, untagged: bool) -> Iterator[str]:
    """Yield the layer with numbers for words, forms and parts of speech, which the queries only compare."""
    source, pivot, target = route
    for name, first, second in (("in", source, pivot), ("on", pivot, target)):
        yield f"<l:{name}> <{TIAD}sourceLanguage> {literal(first)} .\n"
        yield f"<l:{name}> <{TIAD}targetLanguage> {literal(second)} .\n"
    codes = {name: code for code, name in enumerate(graph.pos_names)}
    for general, kind in POS_KINDS:
        if general in codes and kind in codes:
            yield f"<p:{codes[kind]}> <{TIAD}kindOf> <p:{codes[general]}> .\n"

    span = graph.span(pivot)
    forms = np.zeros(len(graph), np.int32)
    forms[span.start + 1 : span.stop] = np.cumsum(graph.forms[span][1:] != graph.forms[span][:-1])
    (sources, arrivals), (departures, targets) = graph.links(source, pivot), graph.links(pivot, target)
    # A link to a pivot form that the other dictionary lacks is on no path.
    inward, onward = np.isin(forms[arrivals], forms[departures]), np.isin(forms[departures], forms[arrivals])
    yield _triples(sources[inward], "l:in", arrivals[inward])
    yield _triples(departures[onward], "l:on", targets[onward])

    words = np.union1d(sources[inward], targets[onward])
    if untagged:
        pivots = np.union1d(arrivals[inward], departures[onward])
        yield _triples(pivots, f"{TIAD}form", forms[pivots], "f")
        words = np.union1d(words, pivots)
    tagged = words[graph.pos[words] > 0]
    yield _triples(tagged, f"{TIAD}partOfSpeech", graph.pos[tagged], "p")


def _triples(words: Ids, predicate: str, objects: Ids, scheme: str = "w") -> str:
    line = f"<w:{{}}> <{predicate}> <{scheme}:{{}}> .\n"
    return "".join(map(line.format, words.tolist(), objects.tolist()))
