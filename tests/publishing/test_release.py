import gzip
import html
import json
import subprocess
from dataclasses import replace

import lxml.html
import pyoxigraph as ox
import pytest
import rdflib
from contract import LIME, TIAD, VOID
from published import (
    AWKWARD,
    BASE,
    GPL,
    answers,
    as_in_a_store,
    contents,
    dictionary,
    graph_of,
    public,
    triples,
    triples_of,
)
from worlds import give_verdict

from tiad_rdf import Store, TiadError, publish, validate
from tiad_rdf.model.run import Input
from tiad_rdf.open_store import snapshot_of
from tiad_rdf.publishing import void
from tiad_rdf.rdf.licenses import SPDX
from tiad_rdf.rdf.turtle import filled, parsed

PUBLIC = ("--base-iri", BASE, "--license", "GPL-3.0-or-later")


def dump(path):
    syntax = ox.RdfFormat.from_extension(path.suffixes[0][1:])
    return triples(ox.parse(gzip.decompress(path.read_bytes()), syntax))


def rows(path, query):
    return answers(graph_of(path), query)


def test_a_saved_run_is_released_under_the_public_base(store, cli, tmp_path, program):
    site = tmp_path / "new" / "site"
    assert "Published" in cli("publish", store.path, "-o", site, *PUBLIC).stderr
    expected = store.result("en-fr").described(base_iri=BASE, license=GPL)
    assert dump(site / "en-fr-oneta.ttl.gz") == dump(site / "en-fr-oneta.nt.gz")
    assert as_in_a_store(dump(site / "en-fr-oneta.nt.gz")) == triples_of(expected, tmp_path)
    expected.write(tmp_path / "expected.tsv")
    assert (site / "en-fr-oneta.tsv").read_bytes() == (tmp_path / "expected.tsv").read_bytes()
    for name, content in contents(site).items():
        assert b"localhost" not in (gzip.decompress(content) if name.endswith(".gz") else content), name
    checked = subprocess.run(
        [program("sha256sum"), "-c", "SHA256SUMS"], cwd=site, capture_output=True, check=True
    )
    assert checked.stdout.count(b": OK") == len(contents(site)) - 1
    assert validate(site).problems == ()


def test_a_file_a_store_and_a_result_give_the_same_release(store, tmp_path):
    store.result("en-fr").write(tmp_path / "en-fr.ttl.gz")
    releases = []
    for number, source in enumerate((store, store.result("en-fr"), tmp_path / "en-fr.ttl.gz")):
        publish(source, folder=tmp_path / str(number), base_iri=BASE, license=GPL)
        releases.append(contents(tmp_path / str(number)))
    assert releases[0] == releases[1] == releases[2]


def test_verdicts_since_the_save_are_published(store, tmp_path):
    rejected, accepted, *_ = store.result("en-fr")
    give_verdict(store, rejected.source, rejected.target, "rejected")
    give_verdict(store, accepted.source, accepted.target, "accepted", reviewer="R1")
    publish(store, folder=tmp_path / "site", base_iri=BASE, license=GPL)
    table = (tmp_path / "site" / "en-fr-oneta.tsv").read_text(encoding="utf-8")
    assert table.startswith(f"{accepted.source.form}\t{accepted.target.form}\t")
    assert (
        sum(line.endswith(f"<{TIAD}Verdict>") for line in dump(tmp_path / "site" / "en-fr-oneta.nt.gz")) == 2
    )
    assert "1 accepted, 1 rejected" in (tmp_path / "site" / "index.html").read_text(encoding="utf-8")


def test_a_stale_run_is_called_stale(store, cli, tmp_path):
    assert "is stale" not in cli("publish", store.path, "-o", tmp_path / "site", *PUBLIC).stderr
    store.remove("en-ca")
    said = cli("publish", store.path, "-o", tmp_path / "site", *PUBLIC).stderr
    assert "The run en-fr/oneta is stale: en-ca was removed" in said


def test_a_run_is_stale_when_its_file_of_evidence_changes(store, cli, tmp_path):
    (scores := tmp_path / "mt.en-fr.tsv").write_text("bench\tbanc\t0.9\nbench\tbanque\t0.1\n")
    cli("infer", store.path, "--from", "en", "--to", "fr", "--evidence", scores, "--save")
    scores.write_text("bench\tbanc\t0.2\n")
    said = cli("publish", store.path, "-o", tmp_path / "site", *PUBLIC).stderr
    assert "en-fr/ranker is stale: mt.en-fr.tsv has changed" in said


def test_a_release_never_replaces_the_file_that_it_is_made_from(cli, tmp_path):
    publish(public(), folder=tmp_path)
    before = contents(tmp_path)
    said = cli("publish", tmp_path / "en-fr-oneta.nt.gz", "-o", tmp_path, "--title", "New", status=1).stderr
    assert "this command reads that file" in said
    assert contents(tmp_path) == before


def test_the_description_counts_what_the_dumps_hold(tmp_path):
    counts = publish(public(), public(["dog"], target="pt"), folder=tmp_path, title="Two", publisher="A & B")
    french, portuguese = dump(tmp_path / "en-fr-oneta.nt.gz"), dump(tmp_path / "en-pt-oneta.nt.gz")
    assert counts == {str(tmp_path): len(french | portuguese)}
    description = tmp_path / "void.ttl"
    assert rows(
        description, "SELECT ?title ?n ?m { ?d dct:title ?title ; void:entities ?n ; void:triples ?m }"
    ) == [
        ("Inferred en-fr dictionary (oneta)", "9", str(len(french))),
        ("Inferred en-pt dictionary (oneta)", "3", str(len(portuguese))),
        ("Two", "12", str(len(french | portuguese))),
    ]
    lexicons = rows(
        description, "SELECT ?language ?n { ?lexicon lime:language ?language ; lime:lexicalEntries ?n }"
    )
    assert lexicons == [("en", "3"), ("en", "9"), ("fr", "8"), ("pt", "2")]
    credits = (
        "SELECT DISTINCT ?credit ?license { ?run dct:source [ tiad:credit ?credit ; dct:license ?license ] }"
    )
    assert rows(description, credits) == [("The <Apertium> authors", GPL)]
    assert rows(description, "SELECT DISTINCT ?name { ?d dct:publisher/foaf:name ?name }") == [("A & B",)]
    files = rows(
        description,
        """PREFIX spdx: <http://spdx.org/rdf/terms#> SELECT ?url ?size ?sum {
        ?d dcat:distribution [ dcat:downloadURL ?url ; dcat:byteSize ?size ;
        spdx:checksum/spdx:checksumValue ?sum ] }""",
    )
    assert len(files) == 6
    for url, size, digest in files:
        name = url.removeprefix(BASE)
        assert (tmp_path / name).stat().st_size == int(size)
        assert f"{digest}  {name}\n" in (tmp_path / "SHA256SUMS").read_text()
    for (example,) in rows(description, "SELECT ?example { ?d void:exampleResource ?example }"):
        assert any(line.startswith(f"<{example}> ") for line in french | portuguese)


@pytest.mark.slow
def test_the_description_uses_terms_that_exist(tmp_path, real_data):
    publish(public(["old"]), folder=tmp_path)
    publish(public(), folder=tmp_path, publisher="P", previous=tmp_path, release="2", issued="2026-01-01")
    # rdflib lists DCAT 2.
    dcat_3 = {
        f"{rdflib.DCAT}{name}" for name in ("version", "previousVersion", "hasVersion", "hasCurrentVersion")
    }
    lime = rdflib.Graph().parse(real_data / "vocabularies" / "lime.ttl")
    own = rdflib.Graph().parse(tmp_path / "tiad.ttl")
    for _, predicate, value in rdflib.Graph().parse(tmp_path / "void.ttl"):
        term = value if predicate == rdflib.RDF.type else predicate
        for namespace in (rdflib.DCAT, rdflib.DCTERMS, rdflib.FOAF, rdflib.VOID):
            assert not term.startswith(str(namespace)) or str(term) in dcat_3 or term in namespace, term
        for namespace, graph in ((LIME, lime), (TIAD, own)):
            assert not term.startswith(namespace) or (term, None, None) in graph, term


def test_a_store_is_described_from_its_manifest(store):
    document = f"{BASE}.well-known/void"
    dataset = void.store_dataset(
        snapshot_of(store).contents, document, sparql_endpoint=f"{BASE}sparql", base_iri=BASE
    )
    lines = triples(parsed([filled("void.ttl", document=document, dataset=dataset)]))
    assert f"<{document}#dataset> <{VOID}sparqlEndpoint> <{BASE}sparql>" in lines
    assert f"<{document}#dataset> <{VOID}subset> <{BASE}dictionary/en-es>" in lines
    size = ox.Literal(len(store.result("en-fr")))
    assert f"<{BASE}run/en-fr/oneta> <{VOID}entities> {size}" in lines


@pytest.mark.parametrize("text", [*AWKWARD, "</script><b>", "${title}"])
def test_the_page_keeps_text_as_text(text, tmp_path):
    publish(
        public([text], name=text + "x"), folder=tmp_path, title=text, publisher=text, license="javascript:x()"
    )
    page = lxml.html.fromstring((tmp_path / "index.html").read_text(encoding="utf-8"))
    assert page.findtext(".//h1") == page.findtext(".//title") == text
    assert page.xpath("//bdi/text()").count(text) == 2
    (script,) = page.iter("script")
    assert json.loads(script.text)["name"] == text
    assert all(link == GPL or (tmp_path / link).is_file() for link in page.xpath("//a/@href"))


def test_the_query_on_the_page_works(tmp_path):
    publish(public(), folder=tmp_path)
    query = html.unescape(
        (tmp_path / "index.html").read_text(encoding="utf-8").split("<pre>")[1].split("</pre>")[0]
    )
    public().write(tmp_path / "graph.ttl")
    found = rows(tmp_path / "graph.ttl", query)
    assert ("bench", "banc", "0.9") in found
    assert len(found) == len(public())


def test_names_that_look_alike_get_their_own_files(tmp_path):
    publish(*(public(name=name) for name in ("é/..", "E", "心")), folder=tmp_path)
    assert sorted(path.name for path in tmp_path.glob("*.tsv")) == [
        "en-fr-e-2.tsv",
        "en-fr-e.tsv",
        "en-fr.tsv",
    ]


def test_a_new_release_replaces_the_old_and_nothing_else(tmp_path):
    (tmp_path / "CNAME").write_text("example.org")
    publish(public(), public(target="pt"), folder=tmp_path)
    (tmp_path / "en-pt-oneta.tsv").write_text("edited")
    with pytest.raises(TiadError, match="has changed since it was published"):
        publish(public(["new"]), folder=tmp_path)
    publish(public(["new"]), folder=tmp_path, replace=True)
    first = contents(tmp_path)
    assert (first["CNAME"], first["en-pt-oneta.tsv"]) == (b"example.org", b"edited")
    assert "en-pt-oneta.nt.gz" not in first
    assert b"new\tnew" in first["en-fr-oneta.tsv"]
    publish(public(["new"]), folder=tmp_path)
    assert contents(tmp_path) == first


@pytest.mark.parametrize(
    ("name", "is_release"), [("index.html", False), ("SHA256SUMS", False), ("index.html", True)]
)
def test_a_file_of_the_user_is_never_overwritten(name, is_release, tmp_path):
    if is_release:
        publish(public(["old"]), folder=tmp_path)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(TiadError, match=f"holds {name}, which"):
        publish(public(), folder=tmp_path)
    assert contents(tmp_path) == before


def test_runs_are_chosen_by_name(tmp_path):
    runs = public(), public(name="otic"), public(target="pt")
    for names, stems in (
        ("EN-PT", ["en-pt-oneta"]),
        (["otic", "en-fr/oneta"], ["en-fr-oneta", "en-fr-otic"]),
    ):
        publish(*runs, folder=tmp_path, runs=names)
        assert sorted(path.stem for path in tmp_path.glob("*.tsv")) == stems


def test_mistakes_name_their_remedy_and_write_nothing(store, cli, tmp_path, examples):
    site, table, cut = tmp_path / "site", tmp_path / "en-fr.tsv", tmp_path / "cut.nt"
    dictionary().write(table)
    dictionary().write(cut)
    cut.write_bytes(b"".join(cut.read_bytes().splitlines(keepends=True)[:80]))
    for arguments, message in [
        ((store.path, *PUBLIC), "--graph-store"),
        ((store.path, "-o", site, *PUBLIC[:2]), "give --license"),
        ((store.path, "-o", site, *PUBLIC[2:]), "give --base-iri"),
        ((store.path, "-o", site, *PUBLIC, "--license", "free"), "SPDX"),
        ((store.path, "-o", site, *PUBLIC, "--run", "en-de"), "Choose among: en-fr/oneta"),
        ((store.path, "-o", site, *PUBLIC, "--graph", BASE), "apply to an upload"),
        ((store.path, store.path, "-o", site, *PUBLIC), "Two runs"),
        ((store.path, "-o", table / "site", *PUBLIC), "is a file"),
        ((store.path, "-o", store.path, *PUBLIC), "is a store"),
        ((store.path, "-o", "", *PUBLIC), "is empty"),
        ((table, "-o", site, *PUBLIC), "is not RDF"),
        ((cut, "-o", site, *PUBLIC), "not one whole"),
        ((examples / "en-es.ttl", "-o", site, *PUBLIC), "not one whole"),
        ((tmp_path / "absent", "-o", site, *PUBLIC), "does not exist"),
    ]:
        assert message in cli("publish", *arguments, status=1).stderr
        assert not site.exists()
    with pytest.raises(TiadError, match="no saved run"):
        publish(Store.from_sources(examples), folder=site)
    with pytest.raises(TiadError, match="holds no translation"):
        publish(replace(public(), translations=(), verdicts={}), folder=site)
    with pytest.raises(TiadError, match="--base-iri"):
        publish(public(), replace(public(target="pt"), base_iri="https://example.com/"), folder=site)


@pytest.mark.parametrize(
    ("source", "chosen", "is_doubtful"),
    [
        ("GPL-2.0-or-later", "GPL-3.0-or-later", False),
        ("GPL-3.0-or-later", "GPL-3.0-only", False),
        ("GPL-2.0-only", "GPL-3.0-only", True),
        ("GPL-3.0-only", "GPL-3.0-or-later", True),
        ("GPL-3.0-only", "CC0-1.0", True),
        ("CC-BY-SA-3.0", "CC-BY-SA-4.0", False),
        ("CC-BY-SA-4.0", "GPL-3.0-only", False),
        ("CC-BY-SA-4.0", "CC-BY-4.0", True),
        ("CC0-1.0", "MIT", False),
    ],
)
def test_a_licence_that_a_source_may_not_allow(source, chosen, is_doubtful, tmp_path, caplog):
    inputs = Input("en-es", "", SPDX + source, ""), Input("fr-es", "", "", "")
    publish(replace(public([]), inputs=inputs), folder=tmp_path, license=chosen)
    assert (f"en-es is {source}" in caplog.text) == is_doubtful
    assert "No licence is recorded for fr-es" in caplog.text


def test_a_share_alike_licence_is_known_by_its_own_address_too(tmp_path, caplog):
    inputs = (Input("en-es", "", "https://creativecommons.org/licenses/by-sa/3.0/", ""),)
    publish(replace(public([]), inputs=inputs), folder=tmp_path, license="MIT")
    assert "en-es is CC-BY-SA-3.0" in caplog.text
