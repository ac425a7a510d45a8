"""IRIs that resolve, search, downloads and verdicts, over HTTP."""

import csv
import io
import json
from urllib.parse import quote, urlencode, urljoin

import lxml.html
import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st
from serving import MARKUP, RUN, eventually, make_store, served

import tiad_rdf
from tiad_rdf import Translation, Word
from tiad_rdf.scoring.ranker.trusted import read_trusted
from tiad_rdf.web.drawing import HEIGHT, draw
from tiad_rdf.web.search import fold

BASE = "http://localhost:8000/"
TIAD = "urn:tiad-rdf:vocab:"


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


def html(server, path):
    reply = server.send(path, accept="text/html")
    assert (reply.status, reply.media_type) == (200, "text/html"), path
    return lxml.html.fromstring(reply.text)


def downloaded(server, **fields):
    reply = server.send(f"download?{urlencode({'run': RUN, **fields})}")
    return [tuple(line.split("\t")[:2]) for line in reply.text.splitlines()]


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
        assert not html(server, path).xpath("//main//script | //main//b")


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
        for link in html(server, path).xpath("//@href | //@src")
    }
    assert all(link.startswith(server.url) for link in links)
    assert [link for link in links if server.send(link.removeprefix(server.url)).status >= 400] == []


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
    ("typed", "language", "first"),
    [
        ("ETE", "", "été"),
        (" e\u0301te\u0301 ", "", "été"),
        ("coeur", "", "cœur"),
        ("collegi", "", "col·legi"),
        ("collège", "", "collège"),
        ("college", "", "college"),
        ("college", "fra", "collège"),
        ("<scr", "", MARKUP),
    ],
)
def test_suggestions_ignore_accents_and_case(server, typed, language, first):
    assert (
        json.loads(server.send(f"suggest?{urlencode({'q': typed, 'language': language})}").body)[0]["form"]
        == first
    )


def test_search_forgives_a_slip_and_goes_straight_to_a_lone_match(server):
    assert html(server, "search?q=prinetmps").xpath("//*[@class='match']/a/text()") == ["printemps"]
    assert server.send("search?q=printemps").headers["Location"] == "word/fr/printemps-noun"


@given(st.text())
def test_folding_a_word_starts_with_folding_its_start(text):
    assert fold(f"{text}a").startswith(fold(text))


def test_translations_stand_by_sense_and_are_found_from_either_end(server):
    def senses(path):
        found = html(server, path).find_class("sense")
        return [sorted(sense.xpath(".//li//a[@class='word']/text()")) for sense in found]

    assert sorted(senses("word/en/spring-noun")) == [["printemps"], ["quai", "ressort"]]
    assert senses("word/fr/banque-noun") == [["bank", "bench"]]


@given(
    st.lists(
        st.lists(st.lists(st.sampled_from(["a", "wwww", "語" * 40]), min_size=1, max_size=3)), min_size=1
    )
)
def test_boxes_stay_inside_the_drawing_and_apart(all_paths):
    rows = [
        Translation(
            Word("s", "", "en"),
            Word(str(number), "", "fr"),
            1,
            tuple(tuple(Word(form, "", "es") for form in path) for path in paths),
        )
        for number, paths in enumerate(all_paths)
    ]
    plan = draw(rows, 10)
    assert plan.omitted == max(sum(map(len, all_paths)) - 10, 0)
    for place, box in enumerate(plan.boxes):
        assert 0 <= box.x <= plan.width - box.width and HEIGHT / 2 <= box.y <= plan.height - HEIGHT / 2
        for other in plan.boxes[:place]:
            assert (
                abs(box.y - other.y) >= HEIGHT or box.x > other.x + other.width or other.x > box.x + box.width
            )


@pytest.mark.parametrize("suffix", ["tsv", "csv", "dix", "ttl", "nt", "jsonld", "rdf"])
def test_a_download_is_the_file_that_the_library_writes(server, store, tmp_path, suffix):
    store.result(RUN).above(0.6).write(tmp_path / f"out.{suffix}")
    reply = server.send(f"download?run={RUN}&threshold=0.6&format={suffix}")
    assert reply.body == (tmp_path / f"out.{suffix}").read_bytes()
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
        assert "and 2,475 more" in html(server, "dictionary/en-it").text_content()
        assert "None is saved yet" in html(server, "").text_content()


def test_verdicts_are_durable_published_and_outlive_a_run(tmp_path):
    store = make_store(tmp_path)
    with served(store, "--reviewer", "A. <Reader>") as server:
        assert server.judge("bench", "banque", "rejected").status == 204
        assert server.judge("bench", "banc", "accepted").status == 204
        assert ("bench", "banque") not in downloaded(server)
        assert ("bench", "banc") in downloaded(server)
        translation = statements(server.send(f"run/{RUN}/bench-noun/banque-noun?format=ttl"))
        (verdict,) = objects(translation, "vocab:verdict")
        described = statements(server.send(verdict.removeprefix(BASE), accept="text/turtle"))
        assert (objects(described, "accepted"), objects(described, "/name")) == (["false"], ["A. <Reader>"])
        server.process.kill()
    (trusted,) = read_trusted(store.path)
    assert [[(one.form, other.form) for one, other in pairs] for pairs in (trusted.right, trusted.wrong)] == [
        [("bench", "banc")],
        [("bench", "banque")],
    ]
    with served(store, "--review") as server:
        store.add(tiad_rdf.infer(store, source="en", target="fr", scorer="otic", threshold=0))
        eventually(lambda: server.send("download?run=en-fr/otic").status == 200)
        assert ("bench", "banque") not in downloaded(server, run="en-fr/otic")
        assert sorted(server.values("SELECT ?accepted { [] tiad:accepted ?accepted }")) == ["false", "true"]
        assert server.judge("bench", "banque", "").status == 204
        assert ("bench", "banque") in downloaded(server)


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
        assert ("bench", "banc") in downloaded(server)
