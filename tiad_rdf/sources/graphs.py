"""Taking an rdflib graph as a source, by writing it as a file."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, TypeGuard
from uuid import uuid4

from tiad_rdf.errors import TiadError
from tiad_rdf.rdf.iris import is_iri

if TYPE_CHECKING:
    import rdflib

_MAX_NAME = 60


def is_graph(place: object) -> TypeGuard["rdflib.Graph"]:
    """Tell whether a source is an rdflib Graph or Dataset, without the cost of importing rdflib."""
    return "rdflib" in sys.modules and isinstance(place, sys.modules["rdflib"].Graph)


def write_graph(graph: "rdflib.Graph", scratch: Path) -> Path:
    """Write a graph, or all the graphs of a dataset, as an RDF file under `scratch`.

    The file is named after the end of the graph's identifier. Its lines are sorted, so that equal graphs
    are the same source.
    """
    whole = _merged(graph)
    _check_iris(whole)
    lines = whole.serialize(format="nt", encoding="utf-8").split(b"\n")
    path = scratch / uuid4().hex / f"{_name(graph)}.nt"
    path.parent.mkdir()
    path.write_bytes(b"\n".join(sorted(lines)))
    return path


def _merged(graph: "rdflib.Graph") -> "rdflib.Graph":
    """Return all the graphs of a dataset as one."""
    import rdflib

    if not isinstance(graph, rdflib.ConjunctiveGraph):
        return graph
    whole = rdflib.Graph()
    for subject, predicate, value, _ in graph.quads():
        whole.add((subject, predicate, value))
    return whole


def _check_iris(graph: "rdflib.Graph") -> None:
    import rdflib

    for triple in graph:
        for term in triple:
            if isinstance(term, rdflib.URIRef) and not is_iri(term):
                raise TiadError(
                    f"The rdflib graph holds {str(term)[:200]!r}, which is not a valid IRI. Correct it."
                )


def _name(graph: "rdflib.Graph") -> str:
    import rdflib

    is_named = not isinstance(graph, rdflib.ConjunctiveGraph) and isinstance(graph.identifier, rdflib.URIRef)
    if not is_named or graph.identifier == rdflib.graph.DATASET_DEFAULT_GRAPH_ID:
        return "graph"
    last_part = re.split("[/:#]", graph.identifier.rstrip("/#"))[-1]
    return re.sub(r"[^\w-]", "", last_part)[:_MAX_NAME] or "graph"
