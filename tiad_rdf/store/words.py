"""The scorers' word graph, built from the dictionaries' links and kept as arrays."""

import json

import numpy as np
from scipy import sparse

from tiad_rdf.files.cache import Arrays
from tiad_rdf.model.wordgraph import WordGraph
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.store.contents import Contents


@without_collector()
def word_graph(contents: Contents) -> WordGraph:
    pairs, forbidden = [], set()
    with progress.step("Indexing words"):
        for part in contents.of_kind("dictionary"):
            allowed, barred = set(), set()
            for link in contents.files(part).read_links():
                words = link.left.word, link.right.word
                pairs.append(words)
                (barred if link.direction == "RL" else allowed).add(words)
                (barred if link.direction == "LR" else allowed).add(words[::-1])
            forbidden |= barred - allowed
        return WordGraph.from_pairs(pairs, forbidden)


def to_arrays(graph: WordGraph) -> Arrays:
    spans = {language: (span.start, span.stop) for language, span in graph.spans.items()}
    return {
        # A normal form holds no line break.
        "forms": np.frombuffer("".join(f"{form}\n" for form in graph.forms).encode(), np.uint8),
        "names": np.frombuffer(json.dumps([graph.pos_names, spans]).encode(), np.uint8),
        "pos": graph.pos,
        "indptr": graph.adjacency.indptr,
        "indices": graph.adjacency.indices,
        "forbidden": np.array(graph.forbidden.nonzero()),
    }


def from_arrays(arrays: Arrays) -> WordGraph:
    forms = np.array(arrays["forms"].tobytes().decode().split("\n")[:-1], object)
    pos_names, spans = json.loads(arrays["names"].tobytes())
    links = np.ones(len(arrays["indices"]), np.float32), arrays["indices"], arrays["indptr"]
    marks = np.ones(arrays["forbidden"].shape[1], np.float32), tuple(arrays["forbidden"])
    return WordGraph(
        forms,
        arrays["pos"].astype(np.uint8),
        tuple(pos_names),
        {language: slice(*span) for language, span in spans.items()},
        sparse.csr_array(links, shape=(len(forms), len(forms))),
        sparse.csr_array(marks, shape=(len(forms), len(forms))),
    )
