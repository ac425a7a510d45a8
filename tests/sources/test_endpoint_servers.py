"""Reading from real triple stores gives what reading the files gives."""

import zipfile

import pytest
import servers
from editions import EN_ES, EN_FR, ES_FR, PREFIXES, SHAPES, turtle
from reading import candidates, expected, links_in, pair, pairs, pairs_in, saved
from SPARQLWrapper import SPARQLWrapper

from tiad_rdf import Endpoint, Store, TiadError, infer
from tiad_rdf.sources.endpoint import reader


@pytest.fixture(scope="module", params=["oxigraph", "virtuoso"])
def server(request, program):
    if request.param == "virtuoso":
        program("virtuoso-t")
    with getattr(servers, request.param)() as running:
        yield running


@pytest.fixture
def publish(server, tmp_path, request):
    """Put each of some Turtle texts in a graph of its own, and return the endpoint for those graphs."""

    def put(*texts):
        graphs = [f"urn:test:{tmp_path.name}:{number}" for number in range(len(texts))]
        for graph, text in zip(graphs, texts, strict=True):
            server.load(saved(tmp_path / "data.ttl", text), graph)
        return Endpoint(server.query_url, graphs)

    return put


def test_named_graphs_are_found_when_none_is_given(server, publish):
    publish(turtle([("etxe", "casa", "noun")], ("eu", "gl")))
    assert pairs(Endpoint(server.query_url), touching=["eu"]) == {
        pair("etxe", "noun", "eu", "casa", "noun", "gl")
    }


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape(publish, shape, tmp_path):
    texts = turtle(EN_ES, ("en", "es"), shape), turtle(ES_FR, ("es", "fr"), shape)
    remote = Store.from_sources(publish(*texts))
    local = Store.from_sources(saved(tmp_path / "both.ttl", "".join(texts)))
    assert sorted(links_in(remote)) == sorted(links_in(local))
    assert candidates(remote) == EN_FR


def test_shapes_may_be_mixed(publish):
    rows = [(f"word {number}", f"palabra {number}", "noun") for number in range(len(SHAPES))]
    texts = [turtle([row], ("en", "es"), shape) for row, shape in zip(rows, SHAPES, strict=True)]
    assert pairs(publish(*texts)) == expected(rows)


def test_statements_in_two_graphs_count_once(publish):
    text = turtle(EN_ES, ("en", "es"))
    assert len(links_in(Store.from_sources(publish(text, text)))) == len(EN_ES)


def test_only_translations_are_read(publish):
    entries = "".join(
        f":{name}-sense ontolex:isSenseOf :{name} ."
        f':{name} ontolex:lexicalForm [ ontolex:writtenRep "{name}"@{tag} ] .'
        for name, tag in [
            ("cat", "en-GB"),
            ("gato", "es"),
            ("perro", "es"),
            ("minino", "es"),
            ("felino", "es"),
        ]
    )
    relations = """
        [] vartrans:source :cat-sense ; vartrans:target :gato-sense .
        [] a vartrans:SenseRelation ; vartrans:source :cat-sense ; vartrans:target :perro-sense .
        [] vartrans:category lexinfo:hypernym ; vartrans:source :cat-sense ; vartrans:target :felino-sense .
        [] a vartrans:Translation, <urn:tiad-rdf:vocab:InferredTranslation> ;
            vartrans:source :cat-sense ; vartrans:target :minino-sense .
    """
    assert pairs(publish(PREFIXES + entries + relations)) == {pair("cat", "", "en", "gato", "", "es")}


def test_genders_are_read(publish):
    text = """
        :sea ontolex:canonicalForm [ ontolex:writtenRep "sea"@en ] ; vartrans:translatableAs :mar .
        :mar ontolex:canonicalForm [ ontolex:writtenRep "mar"@es ] ;
            lexinfo:gender lexinfo:masculine, lexinfo:feminine .
    """
    (link,) = links_in(Store.from_sources(publish(PREFIXES + text)))
    assert (link.left.gender, link.right.gender) == ("", "feminine masculine")


def test_small_pages_join_up(publish, monkeypatch):
    monkeypatch.setattr(reader, "MAX_PAGE", 7)
    rows = [(f"word {number}", f"año {number}", "noun") for number in range(40)]
    assert pairs(publish(turtle(rows, ("en", "es")))) == expected(rows)


def test_graph_without_dictionaries(server):
    with pytest.raises(TiadError, match="no translations found"):
        pairs(Endpoint(server.query_url, ["urn:test:nothing"]))


@pytest.mark.parametrize("server", ["virtuoso"], indirect=True)
def test_digest_login(server, publish, monkeypatch):
    graphs = publish(turtle(EN_ES, ("en", "es")))._graphs
    with pytest.raises(TiadError, match="TIAD_RDF_USER"):
        pairs(Endpoint(f"{server.query_url}-auth", graphs))
    monkeypatch.setenv("TIAD_RDF_USER", server.login[0])
    monkeypatch.setenv("TIAD_RDF_PASSWORD", server.login[1])
    assert pairs(Endpoint(f"{server.query_url}-auth", graphs)) == expected(EN_ES)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["oxigraph", "virtuoso"])
def test_real_dictionaries_at_full_size(real_data, program, tmp_path, name):
    """Each is over twice Virtuoso's cap of 10,000 rows."""
    zips = [real_data / "apertium-rdf" / f"apertium-{pair}-rdf.zip" for pair in ("en-es", "fr-es")]
    if name == "virtuoso":
        program("virtuoso-t")
    with (
        servers.virtuoso(servers.VIRTUOSO_TIME_LIMITS) if name == "virtuoso" else servers.oxigraph() as server
    ):
        for path in zips:
            with zipfile.ZipFile(path) as archive:
                for member in archive.namelist():
                    server.load(archive.extract(member, tmp_path), f"urn:test:{path.stem}")
        remote = Store.from_sources(Endpoint(server.query_url))
    local = Store.from_sources(*zips)
    assert len(pairs_in(local)) > 50_000
    assert sorted(links_in(remote)) == sorted(links_in(local))
    inferred = [infer(store, source="en", target="fr").translations for store in (remote, local)]
    assert inferred[0] == inferred[1]


def test_a_sparqlwrapper_is_read_with_its_graphs(server, publish, tmp_path):
    wrapper = SPARQLWrapper(server.query_url)
    publish(turtle(EN_ES, ("en", "es")), turtle(ES_FR, ("es", "fr")))
    wrapper.addParameter("default-graph-uri", f"urn:test:{tmp_path.name}:0")
    assert pairs(wrapper) == expected(EN_ES)
