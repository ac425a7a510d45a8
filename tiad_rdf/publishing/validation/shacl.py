"""Checking our SHACL shapes as SPARQL on Oxigraph.

pySHACL visits one node at a time in Python, which is slow for a dictionary. Here each property shape is one
query over all its nodes. The tests hold the two to the same findings.

A shape has sh:targetClass or sh:targetSubjectsOf, and an sh:message wherever it has a constraint. Its paths
are predicates, sequences, alternatives or inverses. Its constraints are those in `_TESTS`, sh:class,
sh:minCount, sh:maxCount, and sh:sparql with a query that binds $this itself. Any other is refused.
"""

import math
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

import pyoxigraph as ox

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.publishing.validation.report import Findings, Problem
from tiad_rdf.rdf.vocab import RDF, RDFS, XSD
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.resources import ONTOLOGY
from tiad_rdf.runtime.wording import counted
from tiad_rdf.sources.rdf.parsing import read_quads
from tiad_rdf.store.parts import explaining

SH = "http://www.w3.org/ns/shacl#"

_CASTS = ("boolean", "dateTime", "decimal", "integer")
_KINDS = {"IRI": "isIRI(?value)", "Literal": "isLiteral(?value)", "BlankNodeOrIRI": "!isLiteral(?value)"}
_TESTS = {
    "datatype": "DATATYPE(?value) = {0}",
    "maxInclusive": "?value <= {0}",
    "minInclusive": "?value >= {0}",
    "nodeKind": "",
    "pattern": "REGEX(STR(?value), {0})",
}
_TARGETS = ("targetClass", "targetSubjectsOf")
_KNOWN = {*_TESTS, *_TARGETS, "class", "minCount", "maxCount", "message", "path", "property", "sparql"}

Term = ox.NamedNode | ox.BlankNode | ox.Literal | ox.Triple


class Violation(NamedTuple):
    node: Term
    rule: str
    """The shape's message."""
    value: Term | None = None
    """The value that breaks the rule, unless it is their number."""
    number: int | None = None


class _Constraints(NamedTuple):
    """A node shape or a property shape, in SPARQL's terms."""

    rule: str
    path: str
    """Empty for a node shape."""
    test: str
    """What must be true of each ?value."""
    classes: list[Term]
    least: int
    most: float


class _Shape(NamedTuple):
    classes: list[Term]
    subjects_of: list[Term]
    constraints: list[_Constraints]
    queries: list[tuple[str, str]]
    """Each rule with its query."""


def check(graph: ox.Store) -> tuple[int, list[Violation]]:
    """Return how many nodes of the default graph the shapes apply to, and how those break them."""
    shapes = _shapes()
    data = _DataGraph(graph)
    checked: set[Term] = set()
    found: list[Violation] = []
    with progress.step("Checking the shapes", sum(len(shape.constraints) for shape in shapes)) as advance:
        for shape in shapes:
            patterns = [f"?this {predicate} []" for predicate in shape.subjects_of]
            patterns += (pattern for class_ in shape.classes for pattern in data.instance_patterns(class_))
            nodes = data.matching(patterns)
            checked |= nodes
            for constraints in shape.constraints:
                found += data.violations(patterns, nodes, constraints) if nodes else ()
                advance(1)
            for rule, query in shape.queries if nodes else ():
                rows = _select(graph, query)
                found += (Violation(row["this"], rule, row["value"]) for row in rows if row["this"] in nodes)
    return len(checked), list(dict.fromkeys(found))


class _DataGraph:
    def __init__(self, graph: ox.Store) -> None:
        self._graph = graph
        self._instances: dict[Term, set[Term]] = {}

    def instance_patterns(self, class_: Term) -> list[str]:
        query = f"SELECT ?class {{ ?class <{RDFS}subClassOf>+ {class_} FILTER isIRI(?class) }}"
        return [f"?this a {name}" for name in {class_, *(row[0] for row in _select(self._graph, query))}]

    def matching(self, patterns: list[str]) -> set[Term]:
        return {row[0] for row in _select(self._graph, f"SELECT ?this {{ {_union(patterns)} }}")}

    def violations(self, patterns: list[str], nodes: set[Term], rules: _Constraints) -> Iterator[Violation]:
        # LATERAL makes Oxigraph follow the path from each node. Its planner might join whole tables instead.
        reach = f"LATERAL {{ ?this {rules.path} ?value }}" if rules.path else "BIND (?this AS ?value)"
        fault = f"IF(COALESCE({rules.test or 'true'}, false), ?unbound, true)"
        query = f"SELECT DISTINCT ?this ?value ({fault} AS ?fault) {{ {_union(patterns)} {reach} }}"
        # Asking for each value's class would scan a translation set's statements once for each member.
        classes = [self._instances_of(class_) for class_ in rules.classes]
        counts = Counter[Term]()
        for node, value, is_faulty in _select(self._graph, query):
            counts[node] += 1
            if is_faulty is not None or any(value not in instances for instances in classes):
                yield Violation(node, rules.rule, value if rules.path else None)
        for node in nodes.difference(counts) if rules.least else ():
            yield Violation(node, rules.rule, number=0)
        for node, count in counts.items():
            if not rules.least <= count <= rules.most:
                yield Violation(node, rules.rule, number=count)

    def _instances_of(self, class_: Term) -> set[Term]:
        if class_ not in self._instances:
            self._instances[class_] = self.matching(self.instance_patterns(class_))
        return self._instances[class_]


def _union(patterns: list[str]) -> str:
    return " UNION ".join(f"{{ {pattern} }}" for pattern in patterns)


def _select(graph: ox.Store, query: str) -> ox.QuerySolutions:
    solutions = graph.query(query)
    assert isinstance(solutions, ox.QuerySolutions)
    return solutions


@cache
def _shapes() -> list[_Shape]:
    return read_shapes((ONTOLOGY / "shapes.ttl").read_text(encoding="utf-8"))


def read_shapes(turtle: str) -> list[_Shape]:
    return list(_ShapesGraph(turtle).shapes())


class _ShapesGraph:
    def __init__(self, turtle: str) -> None:
        self._nodes: dict[Term, dict[str, list[Term]]] = defaultdict(lambda: defaultdict(list))
        for quad in ox.parse(turtle, ox.RdfFormat.TURTLE):
            self._nodes[quad.subject][quad.predicate.value.removeprefix(SH)].append(quad.object)

    def shapes(self) -> Iterator[_Shape]:
        for node, stated in list(self._nodes.items()):
            if ox.NamedNode(f"{SH}NodeShape") in stated[f"{RDF}type"]:
                constraints = [self._constraints(shape) for shape in (node, *stated["property"])]
                constraints = [one for one in constraints if one.test or one.classes or one.path]
                queries = [self._query(self._nodes[query]) for query in stated["sparql"]]
                yield _Shape(stated["targetClass"], stated["targetSubjectsOf"], constraints, queries)

    def _constraints(self, shape: Term) -> _Constraints:
        stated = self._nodes[shape]
        unknown = [name for name in stated if ":" not in name and name not in _KNOWN]
        if unknown:
            raise NotImplementedError(f"sh:{unknown[0]} is not among the parts of SHACL that are checked.")
        return _Constraints(
            "".join(map(_text, stated["message"])),
            "".join(map(self._path, stated["path"])),
            " && ".join(f"({_test(name, term)})" for name in _TESTS for term in stated[name]),
            stated["class"],
            max((int(_text(count)) for count in stated["minCount"]), default=0),
            min((int(_text(count)) for count in stated["maxCount"]), default=math.inf),
        )

    def _path(self, path: Term) -> str:
        if isinstance(path, ox.NamedNode):
            return str(path)
        stated = self._nodes[path]
        if stated["inversePath"]:
            return f"^({self._path(stated['inversePath'][0])})"
        if stated["alternativePath"]:
            return f"({'|'.join(map(self._path, self._list(stated['alternativePath'][0])))})"
        return f"({'/'.join(map(self._path, self._list(path)))})"

    def _list(self, node: Term) -> Iterator[Term]:
        while node != ox.NamedNode(f"{RDF}nil"):
            yield self._nodes[node][f"{RDF}first"][0]
            node = self._nodes[node][f"{RDF}rest"][0]

    def _query(self, stated: dict[str, list[Term]]) -> tuple[str, str]:
        declared = (
            self._nodes[node] for owner in stated["prefixes"] for node in self._nodes[owner]["declare"]
        )
        prefixes = "".join(
            f"PREFIX {_text(one['prefix'][0])}: <{_text(one['namespace'][0])}> " for one in declared
        )
        return _text(stated["message"][0]), prefixes + _text(stated["select"][0])


def _test(name: str, term: Term) -> str:
    local = _text(term).rpartition("#")[2]
    if name == "nodeKind":
        return _KINDS[local]
    if name == "datatype" and local in _CASTS:
        # SHACL also asks that the literal be well-formed, which it is if its text can be cast.
        return f"DATATYPE(?value) = {term} && isLiteral({term}(STR(?value)))"
    return _TESTS[name].format(term)


def _text(term: Term) -> str:
    assert not isinstance(term, ox.Triple)
    return term.value


_MOST_IN_MEMORY = 4_000_000
"""Statements, in about 2 GB. A larger graph is put on disk."""
_CHARACTERS_SHOWN = 300
_BASE = "file:///"
"""What relative IRIs are resolved against."""


def check_graph(file: InputFile, *, needs_shapes: bool = True) -> Findings:
    """Check all of a file's graphs as one. A release's links and deprecations are under no shape."""
    with explaining("hold the graph in the temporary folder"), tempfile.TemporaryDirectory() as folder:
        nodes, violations = check(_graph(file, folder))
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
        more = list(islice(quads, 1))
        if more:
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


def _message(violation: Violation) -> str:
    if violation.number is not None:
        return f"{violation.rule} Found: {violation.number or 'none'}."
    if violation.value is None:
        return violation.rule
    value = re.sub(rf"\^\^<{re.escape(XSD)}(\w+)>$", r"^^xsd:\1", str(violation.value))
    return f"{violation.rule} Found: {value[:_CHARACTERS_SHOWN]}"
