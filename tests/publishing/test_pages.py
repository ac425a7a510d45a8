import re
import subprocess
import threading
import unicodedata
import urllib.request
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urldefrag, urljoin

import lxml.html
import pyoxigraph as ox
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from published import AWKWARD, contents, graph_of, minted, public, triples

from tiad_rdf import TiadError, Word, load, publish, validate
from tiad_rdf.publishing.edition import on_page
from tiad_rdf.rdf.iris import Iris, off_page, run_path, slug

ODD = (
    *AWKWARD,
    "Bill",
    "bill",
    "BILL",
    "straße",
    "strasse",
    "and/or",
    "why?",
    "C#",
    "con.",
    "a+b",
    "%41",
    "été",
    "é" * 300,
    "take away",
    "</script>",
    "_x",
)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A second release on a plain static server, with its folder and base."""
    root = tmp_path_factory.mktemp("host")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        base, folder = f"http://127.0.0.1:{server.server_port}/data/", root / "data"
        publish(public([*ODD, "gone"]), folder=folder, base_iri=base, pages=True, release="1")
        publish(public(ODD), folder=folder, previous=folder, release="2")
        yield folder, base
        server.shutdown()


def fetch(url):
    with urllib.request.urlopen(url, timeout=60) as reply:
        return reply.url, reply.read()


@pytest.mark.slow
def test_every_iri_leads_to_a_page_and_to_all_that_the_dump_says_of_it(site):
    folder, base = site
    whole, seen = graph_of(folder / "en-fr-oneta.nt.gz", folder / "deprecated.ttl"), set()
    nodes = {term for quad in whole for term in (quad.subject, quad.object) if term.value.startswith(base)}
    for document in {urldefrag(node.value).url for node in nodes} - {f"{base}void.ttl"}:
        url, html = fetch(document)
        page = lxml.html.fromstring(html)
        turtle = list(
            ox.parse(
                fetch(urljoin(url, page.xpath("//link[@rel='alternate']/@href")[0]))[1], ox.RdfFormat.TURTLE
            )
        )
        assert triples(ox.parse(page.findtext(".//script"), ox.RdfFormat.JSON_LD)) == triples(turtle)
        seen |= triples(turtle)
        for node in (node for node in nodes if urldefrag(node.value).url == document):
            own = [
                quad
                for quad in whole.quads_for_pattern(node, None, None)
                if not quad.predicate.value.endswith(("#trans", "#entry"))
            ]
            assert triples(own) <= triples(turtle)
            assert str(node) in "".join(triples(turtle))
            if re.search(r"#run/.*-noun/[^/]*-noun$", node.value):
                assert node.value.partition("#")[2] in page.xpath("//@id")
    assert seen == triples(whole)


@pytest.mark.slow
def test_a_reader_can_walk_from_the_landing_page_to_every_word(site):
    _, base = site
    ahead, pages = [base], {}
    while ahead:
        url, html = fetch(ahead.pop())
        if url not in pages and url.endswith(("/", ".html")):
            pages[url] = page = lxml.html.fromstring(html)
            links = {urldefrag(urljoin(url, link)).url for link in page.xpath("//@href")}
            ahead += [link for link in links if link.startswith(base) and link not in pages]
    assert set(ODD) <= {text for page in pages.values() for text in page.xpath("//h1/bdi/text()")}


@pytest.mark.slow
def test_other_programs_read_the_pages(site, program):
    folder, base = site
    translation = rdflib.URIRef(f"{base}word/en/bench-noun#run/en-fr/main/bench-noun/banc-noun")
    for graph in (
        rdflib.Graph().parse(f"{base}word/en/bench-noun.ttl"),
        rdflib.Graph().parse(translation, format="json-ld"),
    ):
        assert {"0.9", "0.900000"} & set(map(str, graph.objects(translation)))
    for name in ("word/fr/%C3%A9t%C3%A9-noun.ttl", "void.ttl", "deprecated.ttl"):
        command = [program("rapper"), "-q", "-i", "turtle", base + name]
        lines = subprocess.run(command, capture_output=True, check=True).stdout
        assert triples(ox.parse(lines, ox.RdfFormat.N_TRIPLES)) == triples(graph_of(folder / unquote(name)))
    subprocess.run([program("sha256sum"), "-c", "SHA256SUMS"], cwd=folder, capture_output=True, check=True)


def test_files_have_names_that_any_disk_takes_and_are_two_for_a_word(site):
    names = list(contents(site[0]))
    assert len({unicodedata.normalize("NFD", name).casefold() for name in names}) == len(names)
    assert not [
        name for name in names if re.search(r'[<>:"\\|?*%#+]|(^|/)[._]', name) or len(name.encode()) > 140
    ]
    assert [name for name in sorted(names) if "en/bill" in name] == [
        "word/en/bill-noun.ttl",
        "word/en/bill-noun/index.html",
    ]
    assert [name for name in sorted(names) if name.startswith("run/")] == [
        "run/en-fr/main.ttl",
        "run/en-fr/main/index.html",
    ]
    assert validate(site[0]).problems == ()


def test_a_dump_with_pages_is_still_a_run(tmp_path):
    publish(public(ODD), folder=tmp_path / "site", pages=True)
    dump = tmp_path / "site" / "en-fr-oneta.nt.gz"
    assert load(dump, store=tmp_path / "store").result("en-fr").translations == public(ODD).translations
    publish(dump, folder=tmp_path / "again", pages=True)
    assert minted(tmp_path / "again" / dump.name) == minted(dump)


def test_pages_go_with_their_words_and_the_users_own_stay(tmp_path):
    publish(public(["old", "mine"]), folder=tmp_path, pages=True)
    (tmp_path / "word" / "en" / "mine-noun" / "notes.txt").write_text("mine")
    (tmp_path / "word" / "en" / "bench-noun.ttl").write_text("edited")
    with pytest.raises(TiadError, match=r"holds word/en/bench-noun\.ttl, which"):
        publish(public(), folder=tmp_path, pages=True)
    publish(public(), folder=tmp_path, replace=True)
    assert sorted(path.name for path in (tmp_path / "word").rglob("*")) == [
        "bench-noun.ttl",
        "en",
        "mine-noun",
        "notes.txt",
    ]


@pytest.mark.parametrize("names", [["a/b"], [".."], ["why?"], ["mine", "Mine"]])
def test_a_run_whose_name_is_no_folder_is_refused(names, tmp_path):
    with pytest.raises(TiadError, match="--name"):
        publish(*(public(name=name) for name in names), folder=tmp_path, pages=True)


@given(st.text(min_size=1), st.sampled_from(["", "noun", "properNoun"]), st.sampled_from(["en", "zh-Hant"]))
def test_an_iri_on_a_page_tells_which_it_was(form, pos, language):
    word, iris = Word(form, pos, language), Iris("")
    run = run_path(f"{language}-fr/sense")
    paths = (
        iris.word(word),
        iris.form(word),
        iris.verdict(word, word),
        f"{run}/{slug(word)}/{slug(word)}",
        f"{run}/sense/{slug(word)}/1",
    )
    assert [off_page(on_page(path)) for path in paths] == list(paths)
    assert len({on_page(path).partition("#")[0] for path in paths}) == 1
