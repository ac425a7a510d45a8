"""rdflib on both sides of a store: as a source, and as the view of its statements."""

import pytest
import rdflib
from contract import PREFIXES
from rdflib.plugins.sparql import prepareQuery
from reading import pairs

from tiad_rdf import Store, TiadError, load

BANK = {"form": rdflib.Literal("bank", lang="en")}
PATTERN = "{ ?word tiad:form ?form ; ?link ?other . ?link tiad:targetLanguage 'es' . ?other tiad:form ?text }"


@pytest.fixture(scope="module")
def graph(examples):
    return Store.from_sources(examples).graph


@pytest.fixture(scope="module")
def plain(graph):
    return rdflib.Graph().parse(data=graph.serialize(format="nt").replace(f"^^<{rdflib.XSD.string}>", ""))


@pytest.mark.parametrize(
    "query",
    [
        f"SELECT ?text {PATTERN}",
        f"# SELECT ?form\nselect distinct ?text {PATTERN} ORDER BY ?text",
        f"SELECT ?form ?text {PATTERN}",
        f"SELECT (COUNT(*) AS ?n) {PATTERN}",
        f"SELECT ?word {{ {{ SELECT ?word ?form {PATTERN} }} }}",
        "SELECT ?word { ?word tiad:form ?own FILTER (?own = ?form) }",
        "SELECT ?link { ?link tiad:targetLanguage 'pt' }",
    ],
)
def test_initial_bindings_give_what_rdflib_gives(graph, plain, query):
    expected = plain.query(query, initBindings=BANK, initNs=PREFIXES)
    for asked in (query, prepareQuery(query, PREFIXES)):
        answer = graph.query(asked, initBindings=BANK)
        assert answer.vars == expected.vars
        assert sorted(answer) == sorted(expected) != []


@pytest.mark.parametrize(
    "change",
    [
        lambda graph, triple: graph.add(triple),
        lambda graph, triple: graph.remove((None, None, None)),
        lambda graph, triple: graph.set(triple),
        lambda graph, triple: graph.__iadd__([triple]),
        lambda graph, triple: graph.update("INSERT DATA { <urn:a> <urn:a> <urn:a> }"),
        lambda graph, triple: graph.parse(data="<urn:a> <urn:a> <urn:a> .", format="turtle"),
    ],
)
def test_writing_says_what_to_do_instead(graph, plain, change):
    with pytest.raises(TiadError, match=r"tiad_rdf\.load"):
        change(graph, (rdflib.URIRef("urn:a"),) * 3)
    assert len(graph) == len(plain)


def test_a_graph_and_a_dataset_are_sources(examples):
    graph, dataset = rdflib.Graph(), rdflib.Dataset()
    for path in examples.iterdir():
        graph.parse(path)
        dataset.graph(rdflib.URIRef(f"urn:{path.stem}")).parse(path)
    assert pairs(graph) == pairs(dataset) == pairs(examples)


def test_a_graph_is_named_by_its_identifier_and_loads_once(examples, tmp_path):
    for _ in range(2):
        graph = rdflib.Graph(identifier="https://example.org/graphs/mine/").parse(examples / "en-es.ttl")
        store = load(graph, store=tmp_path / "store")
    assert [dictionary.name for dictionary in store.dictionaries] == ["mine"]


def test_an_invalid_iri_is_named():
    graph = rdflib.Graph().add((rdflib.URIRef("urn:two words"), rdflib.RDF.type, rdflib.OWL.Thing))
    with pytest.raises(TiadError, match="urn:two words"):
        Store.from_sources(graph)
