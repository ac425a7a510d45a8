"""Checking an RDF file against the shapes."""

import tempfile
from collections.abc import Iterator
from itertools import chain, islice

import pyoxigraph as ox

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.publishing.validation import shacl
from tiad_rdf.publishing.validation.report import Findings, Problem
from tiad_rdf.rdf.vocab import PREFIXES
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.wording import counted
from tiad_rdf.sources.rdf.parsing import read_quads
from tiad_rdf.store.parts import explaining

_MOST_IN_MEMORY = 4_000_000
"""Statements, in about 2 GB. A larger graph is put on disk."""
_BASE = "file:///"
"""What relative IRIs are resolved against."""


def check_graph(file: InputFile, *, needs_shapes: bool = True) -> Findings:
    """Check all of a file's graphs as one. A release's links and deprecations are under no shape."""
    with explaining("hold the graph in the temporary folder"), tempfile.TemporaryDirectory() as folder:
        nodes, violations = shacl.check(_graph(file, folder))
    problems = [Problem(file.label, _message(one), node=str(one.node)) for one in violations]
    if not (nodes or needs_shapes):
        return "its syntax", problems
    if not nodes:
        message = "It holds no OntoLex entry or translation and no VoID dataset, so no shape applies to it."
        problems.append(Problem(file.label, message))
    return counted(nodes, "node"), sorted(problems, key=lambda problem: (problem.node or "", problem.message))


def _graph(file: InputFile, folder: str) -> ox.Store:
    quads, graph = _statements(file), ox.Store()
    with progress.step(f"Reading {file.name}"):
        graph.bulk_extend(islice(quads, _MOST_IN_MEMORY))
        if more := list(islice(quads, 1)):
            held, graph = graph, ox.Store(folder)
            graph.bulk_extend(held)
            del held
            graph.bulk_extend(chain(more, quads))
    return graph


def _statements(file: InputFile) -> Iterator[ox.Quad]:
    quads = read_quads(file, _BASE)
    if file.suffix in (".nq", ".trig", ".jsonld", ".json"):
        return (ox.Quad(quad.subject, quad.predicate, quad.object) for quad in quads)
    return quads


def _message(violation: shacl.Violation) -> str:
    if violation.number is not None:
        return f"{violation.rule} Found: {violation.number or 'none'}."
    if violation.value is None:
        return violation.rule
    value = str(violation.value).replace(f"^^<{PREFIXES['xsd']}", "^^xsd:", 1)
    return f"{violation.rule} Found: {(value.removesuffix('>') if '^^xsd:' in value else value)[:300]}"
