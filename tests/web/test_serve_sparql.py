"""The endpoint, as real clients use it, and its limits."""

import csv
import io
import json
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode
from urllib.request import urlopen

import psutil
import pyoxigraph as ox
import pytest
import rdflib
import servers
import SPARQLWrapper
from contract import QUERIES
from hypothesis import given
from hypothesis import strategies as st
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from serving import MARKUP, RUNAWAY, Reply, eventually, make_store, mock, served

import tiad_rdf
from tiad_rdf.web.endpoint.worker import check_no_service
from tiad_rdf.web.limits import MAX_QUERY_BYTES, MAX_RUNNING, MAX_WAITING

pytestmark = pytest.mark.slow

BASE = "http://localhost:8000/"
FORM = "application/x-www-form-urlencoded"
SUMMER = f"<{BASE}word/fr/%C3%A9t%C3%A9-noun>"
ITS_FORM = f"SELECT ?form {{ {SUMMER} <urn:tiad-rdf:vocab:form> ?form }}"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return make_store(tmp_path_factory.mktemp("sparql"))


@pytest.fixture(scope="module")
def server(store):
    with served(store, "--max-result", 1, "--max-memory", 200) as client:
        yield client


@pytest.fixture(scope="module")
def listener():
    """A server that no query should reach, and the requests that it got."""
    calls = []

    def respond(request, body):
        calls.append(request.path)
        return Reply(404, {"Content-Length": "0"}, b"")

    with mock(respond) as client:
        yield client.url, calls


def workers(server):
    return psutil.Process(server.process.pid).children()


@pytest.mark.parametrize(
    ("method", "encoding"), [("GET", "urlencoded"), ("POST", "urlencoded"), ("POST", "postdirectly")]
)
def test_sparqlwrapper_keeps_percent_encoded_iris(server, method, encoding):
    client = SPARQLWrapper.SPARQLWrapper(f"{server.url}sparql", returnFormat="json")
    client.setMethod(method)
    client.setRequestMethod(encoding)
    client.setQuery(ITS_FORM)
    assert client.queryAndConvert()["results"]["bindings"] == [
        {"form": {"type": "literal", "value": "été", "xml:lang": "fr"}}
    ]


@pytest.mark.parametrize("method", ["GET", "POST", "POST_FORM"])
def test_rdflib_sees_each_triple_of_the_store_once(server, store, method, tmp_path):
    graph = rdflib.Graph(
        SPARQLStore(f"{server.url}sparql", method=method), rdflib.graph.DATASET_DEFAULT_GRAPH_ID
    )
    store.export(tmp_path / "all.nt")
    assert sorted(graph.triples((None, None, None))) == sorted(rdflib.Graph().parse(tmp_path / "all.nt"))


def test_curl(server, program):
    command = [program("curl"), "-sSf", "--noproxy", "*", "-H", "Accept: text/csv", f"{server.url}sparql"]
    done = subprocess.run(
        [*command, "--data-urlencode", f"query={ITS_FORM}"], capture_output=True, check=True
    )
    assert done.stdout.decode() == "form\r\nété\r\n"


def test_oxigraph_federates_to_us(server):
    query = f"SELECT ?form {{ SERVICE <{server.url}sparql> {{ {SUMMER} <urn:tiad-rdf:vocab:form> ?form }} }}"
    with servers.oxigraph() as other, urlopen(f"{other.query_url}?{urlencode({'query': query})}") as reply:
        assert [row["form"]["value"] for row in json.load(reply)["results"]["bindings"]] == ["été"]


def test_inferring_from_our_endpoint_gives_the_same_dictionary(server, store):
    remote = tiad_rdf.Store.from_sources(tiad_rdf.Endpoint(f"{server.url}sparql"))
    again = tiad_rdf.infer(remote, source="en", target="fr", scorer="oneta", threshold=0)
    assert [(*row[:3], row.known) for row in again] == [(*row[:3], False) for row in store.result("en-fr")]


@pytest.mark.parametrize("name", ["JSON", "XML", "TSV"])
def test_tables_and_booleans(server, name):
    syntax = getattr(ox.QueryResultsFormat, name)
    reply = server.query(f"SELECT ?text {{ BIND({ox.Literal(MARKUP)} AS ?text) }}", syntax.media_type)
    assert reply.media_type == syntax.media_type.partition(";")[0]
    assert [row["text"].value for row in ox.parse_query_results(reply.body, syntax)] == [MARKUP]
    assert ox.parse_query_results(server.query("ASK { ?s ?p ?o }", syntax.media_type).body, syntax)
    assert not ox.parse_query_results(server.query("ASK { ?s ?s ?s }", syntax.media_type).body, syntax)


def test_csv_for_programs_keeps_words_exactly(server):
    reply = server.query('SELECT ?form { ?word tiad:form ?form FILTER(STRSTARTS(?form, "=")) }', "text/csv")
    assert list(csv.reader(io.StringIO(reply.text))) == [["form"], ["=1+1"]]


@pytest.mark.parametrize(
    "media_type", ["text/turtle", "application/ld+json", "application/n-triples", "application/rdf+xml"]
)
@pytest.mark.parametrize("query", [f"DESCRIBE {SUMMER}", f"CONSTRUCT WHERE {{ {SUMMER} ?p ?o }}"])
def test_graphs(server, store, media_type, query):
    reply = server.query(query, media_type)
    assert reply.media_type == media_type
    expected = set(store.graph.triples((rdflib.URIRef(SUMMER[1:-1]), None, None)))
    assert set(rdflib.Graph().parse(data=reply.body, format=media_type)) == expected != set()


@pytest.mark.parametrize(
    ("accept", "expected"),
    [
        ("*/*", "application/sparql-results+json"),
        ("text/html,application/xhtml+xml,*/*;q=0.8", "application/sparql-results+json"),
        ("application/sparql-results+json;q=0.1, TEXT/CSV", "text/csv"),
        ("text/csv;q=0, text/*", "text/tab-separated-values"),
        ("text/csv; charset=utf-8,", "text/csv"),
        ("text/html, image/gif, *; q=.2, */*; q=.2", "application/sparql-results+json"),
        ("application/json", "application/sparql-results+json"),
    ],
)
def test_accept(server, accept, expected):
    reply = server.query(ITS_FORM, accept)
    assert (reply.status, reply.media_type) == (200, expected)
    assert "Accept" in reply.headers["Vary"].split(", ")


def test_every_example_query_runs(server):
    statuses = {path.name: server.query(path.read_text()).status for path in QUERIES.glob("examples/*.rq")}
    assert set(statuses.values()) == {200}, statuses


@pytest.mark.parametrize("name", ["translations-of-a-word", "evidence-for-a-word", "entry-to-entry"])
def test_an_example_finds_a_word_from_either_side(server, name):
    query = (QUERIES / "examples" / f"{name}.rq").read_text()
    for word, translation in [('"spring"@en', "printemps"), ('"printemps"@fr', "spring")]:
        assert translation in server.query(re.sub(r'"\w+"@en', word, query)).text


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELECT * { ?a lemon:form ?c }", "The prefix lemon: is not declared"),
        ('SELECT * { ?a tiad:form "service"@en ; lemon:x ?c }', "The prefix lemon: is not declared"),
        ('SELECT * {\n?a tiad:form "service"@en ?c . }', "error at 2:"),
        ("SELECT ?service { ?service ?b ?c ", "ends before it is complete"),
        ("SELECT ?x { ?a ?b ?c } GROUP BY ?a", "contains a variable that is unbound"),
    ],
)
def test_a_mistake_is_told_plainly_and_truly(server, query, cause):
    reply = server.query(query)
    assert reply.status == 400
    assert cause in reply.text
    assert "SERVICE" not in reply.text and "\\u{" not in reply.text


def test_service_description(server):
    graph = rdflib.Graph().parse(data=server.send("sparql").body, format="turtle")
    endpoint = rdflib.URIRef("http://www.w3.org/ns/sparql-service-description#endpoint")
    assert list(graph.objects(None, endpoint)) == [rdflib.URIRef(f"{BASE}sparql")]
    assert server.send("sparql", accept="text/html").headers["Location"] == "query"


@pytest.mark.parametrize(
    ("path", "body", "headers", "status", "cause"),
    [
        ("sparql?query=SELEKT", None, {}, 400, "error at 1:"),
        ("sparql?query=", None, {}, 400, "exactly one"),
        ("sparql?query=ASK{}&query=ASK{}", None, {}, 400, "exactly one"),
        ("sparql?query=%FF", None, {}, 400, "UTF-8"),
        ("sparql?query=ASK{}&default-graph-uri=no+iri", None, {}, 400, "absolute IRIs"),
        ("sparql?query=ASK{}", None, {"accept": "image/png"}, 406, "Accept"),
        ("sparql?query=CLEAR+ALL", None, {}, 400, "error at 1:"),
        ("sparql", "update=CLEAR+ALL", {"content_type": FORM}, 403, "read-only"),
        ("sparql", "CLEAR ALL", {"content_type": "application/sparql-update"}, 403, "read-only"),
        ("sparql", "ASK {}", {"content_type": "text/plain"}, 415, "application/sparql-query"),
        ("sparql", "", {"content_type": FORM}, 400, "exactly one"),
    ],
)
def test_mistakes_are_named(server, path, body, headers, status, cause):
    reply = server.send(path, body, **headers)
    assert (reply.status, reply.media_type) == (status, "text/plain")
    assert cause in reply.text


def test_the_size_of_a_query_is_limited(server):
    longest = "ASK {}".ljust(MAX_QUERY_BYTES)
    sizes = [longest, f"{longest} "]
    assert [server.query(query).status for query in sizes] == [200, 413]
    assert [
        server.send("sparql", query, content_type="application/sparql-query").status for query in sizes
    ] == [200, 413]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
        "ASK{sErViCe<URL>{}}",
        "ASK{SERVICESILENT<URL>{}}",
        "ASK{SERVICE#\n<URL>{}}",
        "PREFIX : <URL> ASK{SERVICE:x{}}",
        "PREFIX : <URL> PREFIX trueserqice: <urn:x:> ASK{?s ?p trueservice:x{}}",
        "BASE <URL> ASK{?s ?p ?o.SERVICE<>{}}",
        "ASK { VALUES ?at { <URL> } SERVICE ?at {} }",
        "ASK { FILTER(1<2)SERVICE<URL>{} }",
        "ASK { BIND('''a'#''' AS ?x) SERVICE <URL> {} }",
        "SELECT * { ?s ?p ?o } ORDER BY (EXISTS { SERVICE <URL> {} })",
        "CONSTRUCT { ?s ?p ?o } { { SELECT * { OPTIONAL { SERVICE <URL> { ?s ?p ?o } } } } }",
        "ASK { \\u0053ERVICE <URL> {} }",
        "ASK { SE\\U00000052VICE <URL> {} }",
    ],
)
def test_service_is_refused_however_it_is_spelt(server, listener, query):
    url, calls = listener
    assert server.query(query.replace("URL", url)).status == 400
    assert "SERVICE is not allowed" in server.query(f"ASK {{ SERVICE <{url}> {{}} }}").text
    assert not calls


def test_service_is_still_a_word(server):
    query = """PREFIX service: <urn:tiad-rdf:vocab:> # SERVICE <urn:x> {}
        SELECT ?service { ?SERVICE service:form "service"@en, ?service }"""
    assert server.values(query) == ["service"]


@given(st.lists(st.sampled_from(["service", "SERVICE ", "<urn:x>", "{}", '"', "'", "#", "\n", "\\", "é"])))
def test_no_string_is_taken_for_service(pieces):
    check_no_service(f"ASK {{ ?s ?p {ox.Literal(''.join(pieces))} }}", BASE)


def test_datasets_fetch_nothing_and_are_empty(server, listener):
    url, calls = listener
    for reply in [
        server.query(f"ASK FROM <{url}> {{ ?s ?p ?o }}"),
        server.query(f"ASK FROM NAMED <{url}> {{ GRAPH ?g {{ ?s ?p ?o }} }}"),
        server.query("ASK { ?s ?p ?o }", **{"default-graph-uri": url}),
    ]:
        assert json.loads(reply.body)["boolean"] is False
    assert not calls


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELECT * { ?a ?b ?c . ?d ?e ?f }", "limit of 1 MB"),
        ("CONSTRUCT { [] ?b ?f } { ?a ?b ?c . ?d ?e ?f }", "limit of 1 MB"),
        ("SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i } ORDER BY ?a", "memory limit of 200 MB"),
        pytest.param("ASK " + "{" * 50_000 + "}" * 50_000, "nested", id="nesting"),
    ],
)
def test_a_query_past_a_limit_gives_no_part_of_its_result(server, query, cause):
    reply = server.send("sparql", query, content_type="application/sparql-query")
    assert (reply.status, reply.media_type) == (422, "text/plain")
    assert cause in reply.text
    assert server.values(ITS_FORM) == ["été"]


def test_a_runaway_is_killed_while_others_are_answered(store):
    with served(store, "--timeout", 4) as server, ThreadPoolExecutor() as pool:
        runaway = pool.submit(server.query, RUNAWAY)
        (worker,) = eventually(lambda: workers(server))
        assert server.values(ITS_FORM) == ["été"]
        assert not runaway.done()
        assert runaway.result()[::2] == (503, b"The query was stopped at the time limit of 4 s.\n")
        assert not worker.is_running()


def test_queries_stop_when_their_clients_go_and_a_flood_is_turned_away(store):
    request = f"GET /sparql?{urlencode({'query': RUNAWAY})} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    with served(store, "--timeout", 600) as server:
        clients = [
            socket.create_connection(("127.0.0.1", server.port)) for _ in range(MAX_RUNNING + MAX_WAITING)
        ]
        for client in clients:
            client.sendall(request)
        eventually(lambda: len(workers(server)) == MAX_RUNNING)
        assert server.send("word/en/bench-noun").status == 200
        assert server.query("ASK {}").status == 503
        for client in clients:
            client.close()
        eventually(lambda: not workers(server))
        assert server.values(ITS_FORM) == ["été"]


def test_a_busy_port_and_a_missing_store_are_named(cli, server, store, tmp_path):
    assert "Try another --port" in cli("serve", store.path, "--port", server.port, status=1).stderr
    assert "tiad-rdf load" in cli("serve", tmp_path / "none", "--port", 0, status=1).stderr
