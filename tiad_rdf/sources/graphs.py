"""A graph that a program holds in rdflib, as a source."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, TypeGuard
from uuid import uuid4

from tiad_rdf.errors import TiadError
from tiad_rdf.rdf.iris import is_iri

if TYPE_CHECKING:
    import rdflib


def is_graph(place: object) -> TypeGuard["rdflib.Graph"]:
    """Tell whether a source is an rdflib Graph or Dataset, without the cost of importing rdflib."""
    return "rdflib" in sys.modules and isinstance(place, sys.modules["rdflib"].Graph)


def write_graph(graph: "rdflib.Graph", scratch: Path) -> Path:
    """Write a graph, or all the graphs of a dataset, as an RDF file under `scratch`.

    The file is named after the end of the graph's identifier. Its lines are sorted, so that equal graphs
    are the same source.
    """
    import rdflib

    triples = (quad[:3] for quad in graph.quads()) if isinstance(graph, rdflib.ConjunctiveGraph) else graph
    whole = rdflib.Graph() if isinstance(graph, rdflib.ConjunctiveGraph) else graph
    for triple in triples:
        for term in triple:
            if isinstance(term, rdflib.URIRef) and not is_iri(term):
                raise TiadError(
                    f"The rdflib graph holds {str(term)[:200]!r}, which is not a valid IRI. Correct it."
                )
        if whole is not graph:
            whole.add(triple)
    path = scratch / uuid4().hex / f"{_name(graph)}.nt"
    path.parent.mkdir()
    path.write_bytes(b"\n".join(sorted(whole.serialize(format="nt", encoding="utf-8").split(b"\n"))))
    return path


def _name(graph: "rdflib.Graph") -> str:
    import rdflib

    named = not isinstance(graph, rdflib.ConjunctiveGraph) and isinstance(graph.identifier, rdflib.URIRef)
    if not named or graph.identifier == rdflib.graph.DATASET_DEFAULT_GRAPH_ID:
        return "graph"
    return "".join(re.findall(r"[\w-]", re.split("[/:#]", graph.identifier.rstrip("/#"))[-1]))[:60] or "graph"
