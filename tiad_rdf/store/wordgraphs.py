"""The scorers' word graph, built from the dictionaries' links and kept as arrays."""

import json
from collections.abc import Iterable
from itertools import islice

import numpy as np
from scipy import sparse

from tiad_rdf.files.cache import Arrays
from tiad_rdf.model.wordgraph import Ids, WordGraph, keys
from tiad_rdf.model.words import Word
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.store.tables import LinkTable, Numbering


@without_collector()
def word_graph(tables: Iterable[LinkTable]) -> WordGraph:
    numbers = Numbering[Word]()
    links: list[Ids] = [np.empty((0, 2), np.int32)]
    forbidden = list(links)
    with progress.step("Indexing words"):
        for table in tables:
            own = np.fromiter(map(numbers.__getitem__, table.words), np.int32)
            links.append(own[np.array(table.ends, np.int32).T])
            forbidden.append(_forbidden(links[-1], table.link_column("direction")))
        return WordGraph.from_numbered(list(numbers), np.concatenate(links), np.concatenate(forbidden))


def _forbidden(links: Ids, directions: Iterable[str]) -> Ids:
    """Return the directed links that a dictionary marks as unused, and that no other entry of it uses."""
    marks = np.array(list(islice(directions, len(links))), str)
    both_ways, unused = (
        np.concatenate([links, links[:, ::-1]]),
        np.concatenate([marks == "RL", marks == "LR"]),
    )
    codes = keys(*both_ways.T)
    return np.asarray(both_ways[unused][~np.isin(codes[unused], codes[~unused])])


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
