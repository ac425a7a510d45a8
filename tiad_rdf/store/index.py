"""The scorers' word graph, built from the rows of queries/links.rq and kept as arrays."""

import json
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from tiad_rdf.model.wordgraph import WordGraph
from tiad_rdf.rdf import sparql
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.store import working
from tiad_rdf.store.contents import Contents

Arrays = Mapping[str, NDArray[np.generic]]


@without_collector()
def query_word_graph(contents: Contents) -> WordGraph:
    numbers: dict[str, int] = {}
    ends = [np.empty(0, np.int32)]
    with progress.step("Indexing words"):
        for engine in working.link_engines(contents):
            for batch in sparql.select_iris(engine, sparql.load_query("links")):
                ends.append(np.array([numbers.setdefault(iri, len(numbers)) for iri in batch], np.int32))
        joined = np.concatenate(ends)
        return WordGraph.from_numbered(list(map(contents.iris.word_at, numbers)), joined[0::2], joined[1::2])


def to_arrays(graph: WordGraph) -> Arrays:
    spans = {language: (span.start, span.stop) for language, span in graph.spans.items()}
    return {
        # A normal form holds no line break.
        "forms": np.frombuffer("".join(f"{form}\n" for form in graph.forms).encode(), np.uint8),
        "names": np.frombuffer(json.dumps([graph.pos_names, spans]).encode(), np.uint8),
        "pos": graph.pos,
        "indptr": graph.adjacency.indptr,
        "indices": graph.adjacency.indices,
    }


def from_arrays(arrays: Arrays) -> WordGraph:
    forms = np.array(arrays["forms"].tobytes().decode().split("\n")[:-1], object)
    pos_names, spans = json.loads(arrays["names"].tobytes())
    links = np.ones(len(arrays["indices"]), np.float32), arrays["indices"], arrays["indptr"]
    return WordGraph(
        forms,
        arrays["pos"].astype(np.uint8),
        tuple(pos_names),
        {language: slice(*span) for language, span in spans.items()},
        sparse.csr_array(links, shape=(len(forms), len(forms))),
    )
