"""A query waits only for the statements that it can read, and gets the answer that the whole graph gives."""

import pyoxigraph as ox
import pytest
from contract import PREFIXES, QUERIES
from hypothesis import given, settings
from hypothesis import strategies as st
from published import glossed
from store_views import BANQUE, BENCH, table
from worlds import give_verdict

from tiad_rdf import load
from tiad_rdf.open_store import snapshot_of, verdicts_of
from tiad_rdf.rdf.vocab import RDF, expanded
from tiad_rdf.sparql.index import index_of
from tiad_rdf.sparql.shards import Shards
from tiad_rdf.sparql.terms import terms_read_by


@pytest.mark.parametrize(
    ("query", "terms"),
    [
        (
            'SELECT ?a ?b ?c { [] tiad:sourceForm "?s ?p ?o"@en ; tiad:rank 1 } # ?s ?p ?o',
            "tiad:sourceForm tiad:rank",
        ),
        (
            "PREFIX tiad: <http://purl.org/dc/terms/> ASK { ?s a tiad:X ; tiad:p/^tiad:q+ tiad:o }",
            "dct:X dct:p dct:q",
        ),
        (
            "SELECT (COUNT(*) AS ?n) { VALUES (?a ?b ?c) { (1 2 3) } "
            "?a tiad:p ?b FILTER (?b > 1) } GROUP BY ?a ?b ?c",
            "tiad:p",
        ),
    ],
)
def test_the_terms_of_a_plain_query(query, terms):
    assert terms_read_by(query) == expanded(terms)


@pytest.mark.parametrize(
    "query",
    [
        'ASK { ?s tiad:p "x"@be-BY ; ?p ?o }',
        "DESCRIBE <urn:x:a>",
        "BASE <urn:x:> ASK { ?s <p> ?o }",
        "SELECT (EXISTS { ?s ?p ?o } AS ?any) {}",
        "SELECT * { ?s tiad:p ?o } ORDER BY (EXISTS { ?s ?p 1 })",
        r"ASK { ?s tiad:a\-b ?o }",
        r"ASK { ?s <urn:x:\u0070> ?o }",
    ],
)
def test_a_query_that_may_read_anything(query):
    assert terms_read_by(query) is None


GRAPH = """@prefix : <urn:x:> .
:a a :C, :D ; :p :b, (:a) ; :q true, -1, .5, "t", [ :r :a ] . :b :p :c ; :r :a . (:b) :q :a . :c :s :d ."""
NODES = ["?x", "?y", ":a", "<urn:x:b>", ":d", "[]", "[ :r ?x ]", "[ ?v ?x ]", "(?x)"]
VALUES = [*NODES, ":C", ":C, :D", "?x, (?y)", "true", "-1", ".5", '"t"']
PATHS = [
    ":p",
    ":q",
    "a",
    "rdf:type",
    "?v",
    "^a",
    ":p/a",
    ":p|:q",
    "(:p|:q)",
    ":p*",
    ":p? ",
    ":p+",
    "(:p)*",
    "!:p",
    "!(:p)",
    "!a",
]
PATTERNS = st.tuples(
    st.sampled_from(NODES),
    st.sampled_from(PATHS),
    st.sampled_from(VALUES),
    st.sampled_from(
        [".", "; :r ?z .", "; ?w ?z .", "FILTER (BOUND(?x))", "OPTIONAL { ?x :s ?z }", "VALUES ?u { 1 }"]
    ),
).map(" ".join)


@settings(max_examples=500, derandomize=True)
@given(st.lists(PATTERNS, min_size=1, max_size=2))
def test_no_other_statement_changes_the_answer(patterns):
    query = f"PREFIX : <urn:x:> SELECT * {{ {' '.join(patterns)} }}"
    terms = terms_read_by(query)
    if terms is None:
        return
    quads = list(ox.parse(GRAPH, ox.RdfFormat.TURTLE))
    answers = []
    for some in (quads, [quad for quad in quads if term_of(quad) in terms]):
        graph = ox.Store()
        graph.extend(some)
        answers.append(sorted(str(list(row)) for row in graph.query(query, prefixes=PREFIXES)))
    assert answers[0] == answers[1]


def term_of(quad):
    return quad.object.value if quad.predicate.value == f"{RDF}type" else quad.predicate.value


def test_no_shard_has_a_term_that_it_is_said_to_lack(store, tmp_path):
    load(table(tmp_path / "en-es-mine.tsv", "seat banco"), store=store.path)
    store.add(glossed())
    give_verdict(store, BENCH, BANQUE, "accepted", reviewer="R")
    snapshot = snapshot_of(store)
    shards = Shards(snapshot, verdicts_of(store).all())
    for whole in (*shards, *shards.of_runs(snapshot.contents.of_kind("run"))):
        for shard in whole.halves():
            quads = ox.parse(b"".join(shard.blocks()), ox.RdfFormat.N_TRIPLES)
            assert all(shard.may_have(frozenset([term_of(quad)])) for quad in quads), shard.key


@pytest.mark.parametrize("runs", [(), ("en-fr",)])
def test_the_index_grows_with_the_queries_and_answers_as_the_whole_does(store, runs):
    texts = ['SELECT ?best { [] tiad:sourceForm "bench"@en ; tiad:rank 1 ; tiad:targetForm ?best }']
    texts.append('SELECT ?form { ?form ontolex:writtenRep "bench"@en }')
    texts += (path.read_text() for path in sorted((QUERIES / "examples").glob("*.rq")))

    def answer(index, text):
        return sorted(str(list(row)) for row in index.engine.query(text, prefixes=PREFIXES))

    answers, sizes = [], []
    for text in texts:
        index = index_of(snapshot_of(store), runs=runs, terms=terms_read_by(text))
        answers.append(answer(index, text))
        sizes.append(len(index.engine))
    whole = index_of(snapshot_of(store), runs=runs)
    assert answers == [answer(whole, text) for text in texts]
    assert answers[0] and answers[1]
    assert sizes == sorted(sizes) and sizes[1] < len(whole.engine)
