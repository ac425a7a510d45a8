import json
import threading
import urllib.request
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import urlencode

import pyoxigraph as ox
import pytest
import servers
from contract import DCAT, OWL, VOID, XSD
from published import BASE, as_in_a_store, dictionary, public, triples, triples_of
from scripted import Answer, scripted

from tiad_rdf import TiadError, publish
from tiad_rdf.files.remote import Remote
from tiad_rdf.publishing import upload
from tiad_rdf.rdf import ntriples

pytestmark = pytest.mark.slow

SIZE_AND_DATE = 2
"""The statements that an upload has beyond its run's own file."""

_numbers = count()


@pytest.fixture(scope="module")
def oxigraph():
    with servers.oxigraph() as server:
        yield server


@pytest.fixture(scope="module")
def virtuoso(program):
    program("virtuoso-t")
    with servers.virtuoso() as server:
        yield server


@pytest.fixture(params=["oxigraph", "virtuoso"])
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["graph_store", "update", "both"])
def service(request, server):
    urls = {"graph_store": server.graph_store_url, "update": server.update_url}
    return urls if request.param == "both" else {request.param: urls[request.param]}


@pytest.fixture
def graph():
    return f"https://example.org/graph?n={next(_numbers)}&a=%20b"


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(ntriples, "_BLOCK_STATEMENTS", 60)
    monkeypatch.setattr(upload, "_STATEMENTS_AN_UPDATE", 25)


def select(server, query):
    body = urlencode({"query": query}).encode()
    request = urllib.request.Request(server.query_url, body, {"Accept": "application/sparql-results+json"})
    with urllib.request.urlopen(request, timeout=60) as reply:
        return json.load(reply)["results"]["bindings"]


def read_back(server, graph):
    def term(value):
        if value["type"] == "uri":
            return ox.NamedNode(value["value"])
        if "xml:lang" in value:
            return ox.Literal(value["value"], language=value["xml:lang"])
        return ox.Literal(value["value"], datatype=ox.NamedNode(value.get("datatype", f"{XSD}string")))

    rows = select(server, f"SELECT * {{ GRAPH <{graph}> {{ ?s ?p ?o }} }}")
    held = triples(ox.Quad(*(term(row[name]) for name in "spo")) for row in rows)
    return as_in_a_store(held - {f'<{graph}> <{VOID}triples> "{len(held)}"^^<{XSD}integer>'})


def staged(server):
    return select(
        server, 'SELECT ?g { GRAPH ?g { ?s a ?o } FILTER STRSTARTS(STR(?g), "urn:tiad-rdf") } LIMIT 1'
    )


def test_an_upload_reads_back_whole_and_a_second_changes_nothing(
    server, service, graph, tmp_path, small_parts
):
    expected = triples_of(public(), tmp_path)
    for _ in range(2):
        assert publish(public(), graph=graph, **service) == {graph: len(expected) + SIZE_AND_DATE}
        assert read_back(server, graph) == expected
    assert not staged(server)


def test_a_run_past_virtuosos_limit_on_a_transaction_is_uploaded(program, graph, tmp_path):
    program("virtuoso-t")
    run = public([f"word {number}" for number in range(3000)])
    with servers.virtuoso(transaction_bytes=1_000_000) as server:
        size = len(triples_of(run, tmp_path)) + SIZE_AND_DATE
        for _ in range(2):
            assert publish(run, graph=graph, update=server.update_url) == {graph: size}
        assert not staged(server)


def test_a_smaller_run_leaves_nothing_of_the_earlier_one(server, service, graph, tmp_path):
    publish(public(), graph=graph, **service)
    publish(public(["new"]), graph=graph, **service)
    assert read_back(server, graph) == triples_of(public(["new"]), tmp_path)


def test_other_data_is_replaced_only_on_request(server, service, graph, tmp_path):
    own, headers = b"<urn:x:s> <urn:x:p> <urn:x:o> .", {"Content-Type": "text/turtle"}
    Remote(server.graph_store_url).send("PUT", own, headers, urlencode({"graph": graph}))
    with pytest.raises(TiadError, match=r"1 statement that no upload.*--replace"):
        publish(public(), graph=graph, **service)
    assert read_back(server, graph) == {"<urn:x:s> <urn:x:p> <urn:x:o>"}
    publish(public(), graph=graph, replace=True, **service)
    with pytest.raises(TiadError, match=f"another run, <{BASE}run/en-fr/main>"):
        publish(public(target="pt"), graph=graph, **service)
    assert read_back(server, graph) == triples_of(public(), tmp_path)


def test_runs_go_to_their_own_graphs_or_to_one(oxigraph, graph, tmp_path):
    runs = public(), public(target="pt")
    french, portuguese = (triples_of(run, tmp_path) for run in runs)
    publish(*runs, update=oxigraph.update_url)
    assert read_back(oxigraph, f"{BASE}run/en-fr/main") == french
    assert read_back(oxigraph, f"{BASE}run/en-pt/main") == portuguese
    assert publish(*runs, graph_store=oxigraph.graph_store_url, graph=graph) == {
        graph: len(french | portuguese) + SIZE_AND_DATE + 1
    }
    assert read_back(oxigraph, graph) == french | portuguese


def test_uploads_keep_the_iris_that_the_server_has(oxigraph, tmp_path):
    base = "https://example.org/earlier/"
    run = public().described(base_iri=base)
    run.write(tmp_path / "earlier.nt")
    graph, statements = f"{base}run/en-fr/oneta", (tmp_path / "earlier.nt").read_bytes()
    size = f'<{graph}> <{VOID}triples> "{len(set(statements.splitlines())) + 1}"^^<{XSD}integer> .\n'
    headers, name = {"Content-Type": "text/turtle"}, urlencode({"graph": graph})
    Remote(oxigraph.graph_store_url).send("PUT", statements + size.encode(), headers, name)
    assert list(publish(run, update=oxigraph.update_url)) == [graph]
    assert select(oxigraph, f"SELECT * {{ GRAPH <{graph}> {{ <{graph}/bench-noun/banc-noun> a ?class }} }}")
    for scorer, name in (("otic", "main"), ("ranker", "ranker"), ("otic", "main")):
        other = replace(run, name=scorer, scorer=scorer)
        assert list(publish(other, update=oxigraph.update_url)) == [f"{base}run/en-fr/{name}"]


def test_a_cut_off_upload_leaves_the_old_graph(server, service, graph, tmp_path, small_parts, monkeypatch):
    publish(public(), graph=graph, **service)
    send = upload.TripleStore._send

    def cut_off(self, graph, block, *, is_first):
        if not is_first:
            raise KeyboardInterrupt
        send(self, graph, block, is_first=is_first)

    monkeypatch.setattr(upload.TripleStore, "_send", cut_off)
    with pytest.raises(KeyboardInterrupt):
        publish(public(["new"]), graph=graph, **service)
    assert read_back(server, graph) == triples_of(public(), tmp_path)
    assert not staged(server)


def test_what_a_user_added_to_an_upload_is_not_lost(server, service, graph):
    publish(public(), graph=graph, **service)
    own, headers = b"<urn:x:s> <urn:x:p> <urn:x:o> .", {"Content-Type": "text/turtle"}
    Remote(server.graph_store_url).send("POST", own, headers, urlencode({"graph": graph}))
    with pytest.raises(TiadError, match=r"1 statement that no upload.*--replace"):
        publish(public(["new"]), graph=graph, **service)
    assert "<urn:x:s> <urn:x:p> <urn:x:o>" in read_back(server, graph)


@pytest.mark.parametrize("flag", ["--graph-store", "--update"])
def test_virtuoso_with_a_password(virtuoso, flag, graph, cli, tmp_path, monkeypatch):
    dictionary().write(tmp_path / "en-fr.ttl")
    url = f"{virtuoso.update_url if flag == '--update' else virtuoso.graph_store_url}-auth"
    command = ("publish", tmp_path / "en-fr.ttl", flag, url, "--graph", graph)
    command += ("--base-iri", BASE, "--license", "gpl-3.0-or-later")
    assert "TIAD_RDF_USER" in cli(*command, status=1).stderr
    monkeypatch.setenv("TIAD_RDF_USER", virtuoso.login[0])
    monkeypatch.setenv("TIAD_RDF_PASSWORD", virtuoso.login[1])
    assert f"in the graph <{graph}>" in cli(*command).stderr
    assert read_back(virtuoso, graph) == triples_of(public(), tmp_path)


@contextmanager
def web_site():
    """Answer every request with a page, as a site's front door does."""
    methods = []

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            methods.append(self.command)
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"<html>Welcome</html>")

        do_POST = do_PUT = answer  # noqa: N815

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{site.server_port}/", methods
        site.shutdown()


@pytest.mark.parametrize("service", ["graph_store", "update"])
def test_a_server_that_stores_nothing_is_found_out(service, oxigraph, graph):
    with web_site() as (url, _):
        with pytest.raises(TiadError, match=r"(?s)not a SPARQL result.*--endpoint"):
            publish(public(), graph=graph, **{service: url})
        with pytest.raises(TiadError, match="were sent, but the server shows 0"):
            publish(public(), graph=graph, endpoint=oxigraph.query_url, **{service: url})


@pytest.mark.parametrize("heeds_charset", [True, False])
def test_accents_reach_a_server_that_assumes_latin_1_or_their_loss_is_found(heeds_charset, oxigraph, graph):
    def forward(request):
        is_utf8 = heeds_charset and "charset=utf-8" in request.headers["Content-Type"]
        update = request.body.decode("utf-8" if is_utf8 else "latin-1").encode()
        Remote(oxigraph.update_url).send("POST", update, {"Content-Type": "application/sparql-update"})
        return Answer()

    publish(public(["old"]), graph=graph, update=oxigraph.update_url)
    with scripted(forward) as proxy:
        upload_accents = partial(publish, public(["été"]), graph=graph, update=proxy.url)
        if heeds_charset:
            upload_accents(endpoint=oxigraph.query_url)
        else:
            with pytest.raises(TiadError, match="'été' was sent, but the server has it as 'Ã©tÃ©'"):
                upload_accents(endpoint=oxigraph.query_url)
    held = "".join(read_back(oxigraph, graph))
    assert ('"été"@en' in held, '"old"@en' in held) == (heeds_charset, not heeds_charset)


def test_an_upload_beside_a_release_has_its_version_and_deprecations(oxigraph, graph, tmp_path):
    publish(public(["old"]), folder=tmp_path)
    publish(
        public([]), folder=tmp_path, previous=tmp_path, release="2", update=oxigraph.update_url, graph=graph
    )
    held = read_back(oxigraph, graph)
    assert f'<{BASE}run/en-fr/oneta> <{DCAT}version> "2"' in held
    assert f'<{BASE}run/en-fr/oneta/old-noun/old-noun> <{OWL}deprecated> "true"^^<{XSD}boolean>' in held


def test_an_unchecked_upload_says_so(caplog):
    with web_site() as (url, methods):
        publish(public(), graph_store=url, replace=True)
    assert "PUT" in methods
    assert "not checked" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"graph": "x> ; DROP ALL"}, "not an IRI"),
        ({"graph": ""}, "not an IRI"),
        ({"timeout": 0}, "timeout"),
        ({"endpoint": "example"}, "not a URL"),
    ],
)
def test_mistakes_are_found_before_anything_is_sent(options, message):
    with web_site() as (url, methods), pytest.raises(TiadError, match=message):
        publish(public(), update=url, **options)
    assert not methods


def test_a_graph_in_the_address_is_refused(oxigraph):
    with pytest.raises(TiadError, match="name the graph with --graph"):
        publish(public(), graph_store=f"{oxigraph.graph_store_url}?default")


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("/store", "/query"),
        ("/ds/data?key=1", "/ds/query?key=1"),
        ("/ds/update/", "/ds/query"),
        ("/sparql-graph-crud-auth", "/sparql-auth"),
        ("/repositories/data/statements", "/repositories/data"),
        ("/sparql", "/sparql"),
    ],
)
def test_the_query_service_beside_an_address(given, expected):
    assert upload._services(f"http://a:b@update{given}")[0] == f"http://a:b@update{expected}"
