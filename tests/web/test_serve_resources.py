"""IRIs that resolve, search, downloads and verdicts, over HTTP."""

import csv
import io
from urllib.parse import quote, urlencode, urljoin

import pyoxigraph as ox
import pytest
from serving import MARKUP, RUN, eventually, make_store, marks, served

import tiad_rdf
from tiad_rdf.writers import OUTPUTS

pytestmark = pytest.mark.slow

BASE = "http://localhost:8000/"
TIAD = "urn:tiad-rdf:vocab:"
BENCH = f"""SELECT DISTINCT ?form {{
    [] a tiad:InferredTranslation ; vartrans:source/ontolex:isSenseOf <{BASE}word/en/bench-noun> ;
    vartrans:target/ontolex:isSenseOf/tiad:form ?form }} ORDER BY ?form"""


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return make_store(tmp_path_factory.mktemp("resources"))


@pytest.fixture(scope="module")
def server(store):
    with served(store) as client:
        yield client


def statements(reply):
    assert reply.status == 200, reply.text
    return {quad.triple for quad in ox.parse(reply.body, ox.RdfFormat.from_media_type(reply.media_type))}


def objects(triples, predicate):
    return sorted(triple.object.value for triple in triples if triple.predicate.value.endswith(predicate))


def minted(server, base):
    return server.values(
        f"""SELECT DISTINCT ?iri {{ {{ ?iri ?p ?o }} UNION {{ ?s ?iri ?o }} UNION {{ ?s ?p ?iri }}
        FILTER (isIRI(?iri) && STRSTARTS(STR(?iri), "{base}")) }}"""
    )


def test_every_minted_iri_resolves_in_three_formats(server):
    iris, whole = minted(server, BASE), statements(server.query("CONSTRUCT WHERE { ?s ?p ?o }"))
    assert {iri.split("/")[3] for iri in iris} == {"word", "link", "translation", "dictionary", "run"}
    for iri in iris:
        path = iri.removeprefix(BASE)
        turtle = statements(server.send(path, accept="text/turtle"))
        assert {triple for triple in whole if triple.subject.value == iri} <= turtle <= whole
        assert statements(server.send(path, accept="application/ld+json")) == turtle
        assert not server.html(path).xpath("//main//script | //main//b")


def test_every_link_on_the_main_pages_leads_somewhere(server):
    starts = [
        "",
        "word/en/bench-noun",
        f"word/en/{quote(MARKUP)}-noun",
        "word/en/and%2For-noun",
        f"run/{RUN}",
    ]
    starts += [
        f"run/{RUN}/bench-noun/banc-noun",
        "search?q=b",
        "query",
        ".well-known/void",
        "dictionary/en-es",
    ]
    links = {
        urljoin(server.url + path, link).partition("#")[0]
        for path in starts
        for link in server.html(path).xpath("//@href | //@src")
    }
    own = {link.removeprefix(server.url) for link in links if link.startswith(server.url)}
    assert [link for link in own if server.send(link).status >= 400] == []
    # What the store says nothing of is linked where it is published.
    assert "http://rdfs.org/ns/void" in links
    assert not [link for link in own if link.startswith("describe?iri=http")]


def test_an_iri_may_be_escaped_otherwise(server):
    spellings = ["word/fr/%C3%A9t%C3%A9-noun", "word/fr/%c3%a9%74%c3%a9%2Dnoun"]
    assert [objects(statements(server.send(f"{path}?format=nt")), "vocab:form") for path in spellings] == [
        ["été"]
    ] * 2


@pytest.mark.parametrize(
    ("path", "accept", "status"),
    [
        ("word/en/nothing-noun", "text/html", 404),
        ("word/en/bench-verb", "text/turtle", 404),
        ("word/%FF/%00-", "text/html", 404),
        ("word/en/%", "text/turtle", 404),
        ("review/a/b/c/d/e", "text/html", 404),
        (f"run/{RUN}/bench-noun/rive-noun", "text/html", 404),
        ("nowhere", "text/html", 404),
        ("word/en/bench-noun", "image/png", 406),
        ("word/en/bench-noun?format=pdf", "*/*", 400),
        ("describe?iri=no+iri", "text/html", 400),
        ("describe?iri=urn:x:unknown", "text/turtle", 404),
        ("download?run=nothing", "*/*", 404),
        (f"download?run={RUN}&threshold=nan", "*/*", 400),
        (f"download?run={RUN}&threshold=0,5", "*/*", 400),
        (f"download?run={RUN}&format=pdf", "*/*", 400),
        ("review", "text/html", 403),
    ],
)
def test_what_is_not_there(server, path, accept, status):
    assert server.send(path, accept=accept).status == status


def test_vocabulary_and_void(server, store):
    terms = {triple.subject.value for triple in statements(server.send("vocab"))}
    assert set(minted(server, TIAD)) <= terms
    void = statements(server.send(".well-known/void"))
    assert objects(void, "#sparqlEndpoint") == [f"{BASE}sparql"]
    assert str(len(store.result(RUN))) in objects(void, "#entities")
    assert statements(server.send("", accept="text/turtle")) == void


@pytest.mark.parametrize(
    ("iri", "subject"),
    [
        (f"{TIAD}pivot", None),
        (TIAD, f"{TIAD}pivot"),
        (f"{BASE}.well-known/void", None),
        (BASE, f"{BASE}.well-known/void"),
        (f"{BASE}sparql", None),
        (f"{BASE}word/fr/été-noun", f"{BASE}word/fr/%C3%A9t%C3%A9-noun"),
        (f"{BASE}word/fr/e\u0301te\u0301-noun", f"{BASE}word/fr/%C3%A9t%C3%A9-noun"),
    ],
)
def test_describe_gives_as_rdf_what_it_gives_as_a_page(server, iri, subject):
    path = f"describe?{urlencode({'iri': iri})}"
    assert server.send(path, accept="text/html").status == 303
    described = statements(server.send(path, accept="text/turtle"))
    assert (subject or iri) in {triple.subject.value for triple in described}


def test_every_part_of_the_dataset_is_described(server):
    nodes = {triple.subject.value for triple in statements(server.send(".well-known/void"))}
    parts = [iri for iri in nodes if iri.startswith(f"{BASE}.well-known/void#")]
    assert parts
    for iri in parts:
        described = statements(server.send(f"describe?{urlencode({'iri': iri, 'format': 'ttl'})}"))
        assert iri in {triple.subject.value for triple in described}


def test_only_rdf_waits_for_the_index(tmp_path):
    go = tmp_path / "go"
    held_back = f"""
import os, time
from tiad_rdf.web import background
def index(*arguments, build=background.index_of):
    while not os.path.exists({str(go)!r}):
        time.sleep(0.05)
    return build(*arguments)
background.index_of = index"""
    pages = ["", "search?q=ben", "word/en/bench-noun", f"run/{RUN}", f"run/{RUN}/bench-noun/banc-noun"]
    pages += ["review", "quality", "verdicts", "dictionary/en-es", f"download?run={RUN}"]
    with served(make_store(tmp_path), "--review", "--timeout", 1, first=held_back) as server:
        assert server.judge("bench", "banque", "rejected").status == 204
        assert [path for path in pages if server.send(path, accept="text/html").status != 200] == []
        for reply in (server.query("ASK {}"), server.send("word/en/bench-noun?format=ttl")):
            assert (reply.status, reply.headers["Retry-After"]) == (503, "10")
        go.touch()
        eventually(lambda: server.send("word/en/bench-noun?format=ttl").status == 200)


def test_a_changed_source_makes_a_run_stale(tmp_path):
    store = make_store(tmp_path)
    with served(store, "--review") as server:
        paths = ["", f"run/{RUN}", "word/en/bench-noun", "review"]
        assert not any("stale" in server.html(path).text_content() for path in paths)
        with (tmp_path / "sources" / "en-es.tsv").open("a") as file:
            file.write("house\tnoun\ten\tcasa\tnoun\tes\n")
        tiad_rdf.load(tmp_path / "sources" / "en-es.tsv", store=store.path)
        eventually(lambda: all("stale" in server.html(path).text_content() for path in paths))
        assert "en-es has changed" in server.html(f"run/{RUN}").text_content()


def test_translations_stand_by_sense_and_are_found_from_either_end(server):
    def senses(path):
        found = server.html(path).find_class("sense")
        return [sorted(sense.xpath(".//li//a[@class='word']/text()")) for sense in found]

    assert sorted(senses("word/en/spring-noun")) == [["printemps"], ["quai", "ressort"]]
    assert senses("word/fr/banque-noun") == [["bank", "bench"]]


@pytest.mark.parametrize("suffix", [suffix[1:] for suffix in OUTPUTS])
def test_a_download_is_the_file_that_the_library_writes(server, store, tmp_path, suffix):
    store.result(RUN).above(0.6).write(tmp_path / f"out.{suffix}")
    reply = server.send(f"download?run={RUN}&threshold=0.6&format={suffix}")
    assert reply.body == (tmp_path / f"out.{suffix}").read_bytes()
    assert server.html(f"run/{RUN}").xpath(f"//select[@name='format']/option[@value='{suffix}']")
    assert reply.headers.get_filename() == f"en-fr-oneta.{suffix}"


def test_a_formula_stays_text_in_a_spreadsheet(server):
    rows = csv.reader(io.StringIO(server.send(f"download?run={RUN}&format=csv").text))
    assert ["'=1+1", "'@somme"] in [row[:2] for row in rows]


def test_another_base_moves_every_iri(store):
    base = "https://example.org/dictionary/"
    with served(store, "--base-iri", base) as server:
        assert minted(server, BASE) == []
        assert f"{base}word/en/bench-noun" in minted(server, base)
        for path in ["word/en/and%2For-noun", "dictionary/en-es", f"run/{RUN}/bench-noun/banc-noun"]:
            # A proxy may take the base's path off, or leave it on.
            for prefix in ["", "dictionary/"]:
                triples = statements(server.send(prefix + path, accept="text/turtle"))
                assert base + path in {triple.subject.value for triple in triples}
        assert server.send("dictionary").headers["Location"] == "./dictionary/"
        assert BASE not in server.send(f"download?run={RUN}&format=nt").text


def test_source_iris_and_large_sets_are_described(examples, tmp_path):
    (tmp_path / "en-it.tsv").write_text("".join(f"a{n}\tnoun\ten\tb{n}\tnoun\tit\n" for n in range(2500)))
    with served(tiad_rdf.load(examples, tmp_path / "en-it.tsv", store=tmp_path / "store")) as server:
        entry = server.values('SELECT ?entry { [] tiad:form "bench"@en ; tiad:entry ?entry }')[0]
        assert objects(
            statements(server.send(f"describe?{urlencode({'iri': entry, 'format': 'ttl'})}")), "#lexicalForm"
        )
        assert len(objects(statements(server.send("dictionary/en-it?format=nt")), "#trans")) == 2500
        pages = [server.html(f"dictionary/en-it?page={number}") for number in range(1, 26)]
        listed = [form for page in pages for form in page.xpath("//li/span[1]/a/text()")]
        assert listed == sorted(f"a{n}" for n in range(2500))
        sought = server.html("dictionary/en-it?language=it&start=B777").get_element_by_id("sought")
        assert sought.xpath(".//a/text()") == ["b777", "a777"]
        assert "None is saved yet" in server.html("").text_content()


def test_verdicts_are_durable_published_and_outlive_a_run(tmp_path):
    store = make_store(tmp_path)
    with served(store, "--reviewer", "A. <Reader>") as server:
        assert server.judge("bench", "banque", "rejected").status == 204
        assert server.judge("bench", "banc", "accepted").status == 204
        assert ("bench", "banque") not in server.downloaded()
        assert ("bench", "banc") in server.downloaded()
        translation = statements(server.send(f"run/{RUN}/bench-noun/banque-noun?format=ttl"))
        (verdict,) = [one.subject.value for one in translation if one.predicate.value == f"{TIAD}accepted"]
        described = statements(server.send(verdict.removeprefix(BASE), accept="text/turtle"))
        assert (objects(described, "accepted"), objects(described, "/name")) == (["false"], ["A. <Reader>"])
        assert f"{BASE}run/{RUN}/bench-noun/banque-noun" not in {one.subject.value for one in translation}
        assert server.values(BENCH) == ["banc", "banquette"]
        server.process.kill()
    assert marks(store) == {("bench", "banc"): "accepted", ("bench", "banque"): "rejected"}
    with served(store, "--review") as server:
        store.add(tiad_rdf.infer(store, source="en", target="fr", scorer="otic", threshold=0))
        eventually(lambda: server.send("download?run=en-fr/otic").status == 200)
        assert ("bench", "banque") not in server.downloaded(run="en-fr/otic")
        assert sorted(server.values("SELECT ?accepted { [] tiad:accepted ?accepted }")) == ["false", "true"]
        assert server.judge("bench", "banque", "").status == 204
        assert ("bench", "banque") in server.downloaded()
        assert server.values(BENCH) == ["banc", "banque", "banquette"]


def test_only_our_own_pages_can_post_verdicts(server, tmp_path):
    assert server.judge("bench", "banc", "rejected").status == 403
    with served(make_store(tmp_path), "--review") as server:
        rebound = f"example.org:{server.port}"
        for headers in [
            {"origin": "https://example.org"},
            {"origin": "http://localhost:8000"},
            {"origin": "null"},
            {"sec_fetch_site": "same-site"},
            {"content_type": "text/plain"},
            {"host": rebound, "origin": f"http://{rebound}", "sec_fetch_site": "same-origin"},
        ]:
            assert server.judge("bench", "banc", "rejected", **headers).status == 403, headers
        asked = server.send(
            "verdicts", method="OPTIONS", origin="https://example.org", access_control_request_method="POST"
        )
        assert "Access-Control-Allow-Origin" not in asked.headers
        assert server.judge("bench", "rive", "rejected").status == 404
        for body in ["", "[]", '{"words": [[], []], "verdict": ""}', '{"words": 1}', "[" * 50_000]:
            assert server.send("verdicts", body, content_type="application/json").status == 400
        assert ("bench", "banc") in server.downloaded()
