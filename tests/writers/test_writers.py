import csv
import subprocess
from dataclasses import replace
from decimal import Decimal

import pyoxigraph as ox
import pytest
import rdflib
from rdflib.compare import isomorphic
from rdflib.namespace import OWL, RDF, RDFS

from tiad_rdf import Store, TiadError, Word, infer, load
from tiad_rdf.inference.provenance import trace
from tiad_rdf.rdf.vocab import PREFIXES, TIAD
from tiad_rdf.runtime.resources import ONTOLOGY
from tiad_rdf.store.handle import snapshot_of, verdicts_of

AWKWARD = ["<script>\"'", "=1+1", "a\\b", "..", "50% & más", "x#y?z", "l'eau", "two words", "𝔘"]


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    for end in ("en", "fr"):
        rows = (f"{word}\tnoun\t{end}\tp{place}\tnoun\tes\n" for place, word in enumerate(AWKWARD))
        (folder / f"{end}-es.tsv").write_text("".join(rows), encoding="utf-8")
    return infer(Store.from_sources(folder), source="en", target="fr", name='a "name"/x').described(
        title='A """ title', publisher="Some <Press>", license="GPL-3.0-or-later"
    )


def graph_of(result, path):
    result.write(path)
    return rdflib.Graph().parse(path)


def test_every_syntax_holds_the_same_graph_and_words_stay_text(awkward, tmp_path):
    turtle, *others = (graph_of(awkward, tmp_path / f"out.{end}") for end in ("ttl", "nt", "jsonld", "rdf"))
    assert all(isomorphic(turtle, other) for other in others)
    written = turtle.objects(None, rdflib.URIRef(f"{PREFIXES['ontolex']}writtenRep"))
    assert {str(text) for text in written if text.language == "fr"} == set(AWKWARD)


@pytest.mark.parametrize(("suffix", "syntax"), [("ttl", "turtle"), ("nt", "ntriples"), ("rdf", "rdfxml")])
def test_strict_parsers_accept_the_output(awkward, tmp_path, program, suffix, syntax):
    path = tmp_path / f"out.{suffix}"
    awkward.write(path)
    done = subprocess.run([program("rapper"), "-q", "-i", syntax, path], capture_output=True, check=True)
    assert done.stdout.count(b"\n") == len(list(ox.parse(path=path)))
    assert not done.stderr


def test_rdf_beside_its_sources_leads_from_an_entry_to_the_rows_of_the_tsv(examples, tmp_path):
    result = infer(Store.from_sources(examples), source="en", target="fr")
    result.write(tmp_path / "out.tsv")
    graph = graph_of(result, tmp_path / "out.ttl")
    for path in examples.iterdir():
        graph.parse(path)
    found = graph.query(
        """SELECT DISTINCT ?word ?other ?confidence WHERE {
          <https://example.org/apertium/lexiconEN> lime:entry ?entry .
          ?entry ontolex:lexicalForm/ontolex:writtenRep ?word .
          ?t vartrans:source/ontolex:isSenseOf ?entry ; lexinfo3:translationConfidence ?confidence ;
             vartrans:target/ontolex:isSenseOf/ontolex:lexicalForm/ontolex:writtenRep ?other ;
             prov:wasDerivedFrom [ a vartrans:Translation ] }""",
        initNs=PREFIXES,
    )
    rows = [line.split("\t") for line in (tmp_path / "out.tsv").read_text().splitlines()]
    assert sorted((str(a), str(b), c.value) for a, b, c in found) == sorted(
        (source, target, Decimal(confidence)) for source, target, _, confidence in rows
    )


@pytest.mark.parametrize("suffix", ["tsv", "ttl", "jsonld", "nt.gz", "dix"])
def test_the_same_input_gives_the_same_bytes(examples, tmp_path, suffix):
    files = sorted(examples.iterdir())
    for name, order in (("a", files), ("b", files[::-1])):
        infer(Store.from_sources(*order), source="en", target="fr").write(tmp_path / f"{name}.{suffix}")
    assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()


def test_only_csv_escapes_formulas(awkward, tmp_path):
    awkward.write(tmp_path / "out.csv")
    awkward.write(tmp_path / "out.tsv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["target"] for row in csv.DictReader(file)} == {*AWKWARD, "'=1+1"} - {"=1+1"}
    assert "=1+1\t=1+1\tnoun\t1.000000" in (tmp_path / "out.tsv").read_text(encoding="utf-8").splitlines()


def test_lt_comp_compiles_the_dix_and_it_translates(awkward, examples, tmp_path, program):
    plain = infer(Store.from_sources(examples), source="en", target="fr")
    for result in (awkward, plain):
        result.write(tmp_path / "en-fr.dix")
        subprocess.run([program("lt-comp"), "lr", "en-fr.dix", "en-fr.bin"], cwd=tmp_path, check=True)
    command = [program("lt-proc"), "-b", tmp_path / "en-fr.bin"]
    done = subprocess.run(command, input="^house<n><pl>$", text=True, capture_output=True, check=True)
    assert done.stdout == "^house<n><pl>/maison<n><pl>$"


@pytest.mark.parametrize(
    ("name", "message"), [("out.doc", r"\.tsv, \.csv"), ("no/out.ttl", "does not exist")]
)
def test_an_output_that_cannot_be_written_leaves_nothing(awkward, tmp_path, name, message):
    with pytest.raises(TiadError, match=message):
        awkward.write(tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.fixture
def everything(store, tmp_path):
    """A graph with every kind of statement that we write."""
    entry = '<e r="LR"><p><l>cat<s n="n"/></l><r>gato<s n="n"/></r></p></e>'
    (tmp_path / "en-pt.dix").write_text(f"<dictionary><section>{entry}</section></dictionary>")
    load(tmp_path / "en-pt.dix", store=store.path, license="MIT", credit="Its makers")
    verdicts_of(store).record(
        Word("bank", "noun", "en"), Word("rive", "noun", "fr"), accepted=True, reviewer="R"
    )
    result = infer(store, source="en", target="fr").described(publisher="A press", license="MIT")
    long = Word("casa", "noun", "es"), Word("casa", "noun", "ca")
    rows = tuple(row._replace(paths=(*row.paths, long), known=True, sense=0, fallback=True) for row in result)
    store.add(replace(result, translations=rows, evidence=lambda: trace(snapshot_of(store), rows)))
    assert store.result("en-fr").translations == rows
    store.export(tmp_path / "all.nt")
    return rdflib.Graph().parse(tmp_path / "all.nt")


def test_every_term_exists_and_respects_its_domain_and_range(everything, real_data):
    known = rdflib.Graph().parse(ONTOLOGY / "tiad.ttl")
    for path in (real_data / "vocabularies").iterdir():
        known.parse(path)
    spaces = (getattr(rdflib, name) for name in ("DCAT", "DCTERMS", "FOAF", "PROV", "RDF", "RDFS", "VOID"))
    listed = {str(space): space for space in spaces}
    objects = {term for term in everything.objects() if isinstance(term, rdflib.URIRef)}
    for term in {*everything.predicates(), *objects} - set(map(rdflib.URIRef, PREFIXES.values())):
        for space in (space for space in PREFIXES.values() if term.startswith(space)):
            assert term in listed[space] if space in listed else (term, None, None) in known, term

    def classes(node):
        own = [*everything.objects(node, RDF.type), *known.objects(node, RDF.type)]
        return {wider for kind in own for wider in known.transitive_objects(kind, RDFS.subClassOf)}

    def allowed(kind):
        members = known.value(kind, OWL.unionOf)
        return set(known.items(members)) if members else {kind}

    for subject, predicate, value in everything:
        for node, role in ((subject, RDFS.domain), (value, RDFS.range)):
            for kinds in map(allowed, known.objects(predicate, role)):
                if isinstance(node, rdflib.Literal):
                    datatype = node.datatype or (RDF.langString if node.language else rdflib.XSD.string)
                    assert kinds & {datatype, RDFS.Literal, rdflib.XSD.language}, (predicate, node)
                else:
                    assert kinds & (classes(node) | {OWL.Thing}), (predicate, role, node)


def test_our_vocabulary_defines_nothing_that_is_never_written(everything):
    defined = set(rdflib.Graph().parse(ONTOLOGY / "tiad.ttl").subjects(RDFS.isDefinedBy))
    unused = defined - {term for triple in everything for term in triple}
    assert {term.removeprefix(TIAD) for term in unused} == {"record", "storeFormat"}  # Only in .nq and .trig.
