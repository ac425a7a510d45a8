"""Every term that we write exists, and is used within its domain and range."""

from dataclasses import replace

import pytest
import rdflib
from contract import LIME, ONTOLOGY, PREFIXES, TIAD, VARTRANS
from published import glossed
from rdflib.namespace import OWL, RDF, RDFS

from tiad_rdf import Word, infer, load
from tiad_rdf.inference.tracing import trace
from tiad_rdf.model.verdicts import Verdict, pair, verdict_key
from tiad_rdf.open_store import snapshot_of, verdicts_of


@pytest.fixture(scope="module")
def everything(examples, tmp_path_factory):
    """A graph with every kind of statement that we write."""
    folder = tmp_path_factory.mktemp("everything")
    entry = '<e r="LR"><p><l>cat<s n="n"/></l><r>gato<s n="n"/><s n="m"/></r></p></e>'
    (folder / "en-pt.dix").write_text(f"<dictionary><section>{entry}</section></dictionary>")
    (folder / "words.csv").write_text(
        "English,Spanish,Italian,pos,sense\nand,y,e,conj,1\nbut,pero,ma,cnjcoo,2\n"
    )
    sources = examples, folder / "en-pt.dix", folder / "words.csv"
    store = load(*sources, store=folder / "store", license="MIT", credit="Its makers")
    result = infer(store, source="en", target="fr").described(publisher="A press", license="MIT")
    long = Word("casa", "noun", "es"), Word("casa", "noun", "ca")
    rows = tuple(row._replace(paths=(*row.paths, long), known=True, sense=0, fallback=True) for row in result)
    store.add(
        replace(result, translations=rows, evidence=lambda: trace(snapshot_of(store), rows, derived=True))
    )
    assert store.result("en-fr").translations == rows
    words = pair(Word("bank", "noun", "en"), Word("rive", "noun", "fr"))
    verdict = Verdict(*words, True, "2025-01-01T10:00:00Z", "R", added=True, preferred_for=("en",))
    with verdicts_of(store).edit() as verdicts:
        verdicts.put(verdict_key(*words), verdict)
    store.export(folder / "all.nt")
    run = glossed()
    evidence = run.evidence()._replace(analyses={run.translations[0].pair: ("afal<n>", "pomme<n><f>")})
    replace(run, evidence=lambda: evidence).write(folder / "glossed.nt")
    return rdflib.Graph().parse(folder / "all.nt").parse(folder / "glossed.nt")


@pytest.mark.slow
def test_every_term_exists_and_respects_its_domain_and_range(everything, real_data):
    known = rdflib.Graph().parse(ONTOLOGY / "tiad.ttl")
    for path in (real_data / "vocabularies").iterdir():
        known.parse(path)
    names = ("DCAT", "DCTERMS", "FOAF", "OWL", "PROV", "RDF", "RDFS", "SKOS", "VOID")
    listed = {str(space): space for space in (getattr(rdflib, name) for name in names)}
    listed[PREFIXES["wn"]] = {rdflib.URIRef(PREFIXES["wn"] + "ili")}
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

    outside = set()
    for subject, predicate, value in everything:
        for node, role in ((subject, RDFS.domain), (value, RDFS.range)):
            for kinds in map(allowed, known.objects(predicate, role)):
                if isinstance(node, rdflib.Literal):
                    datatype = node.datatype or (RDF.langString if node.language else rdflib.XSD.string)
                    assert kinds & {datatype, RDFS.Literal, rdflib.XSD.language}, (predicate, node)
                elif not kinds & (classes(node) | {OWL.Thing}):
                    is_set = rdflib.URIRef(f"{VARTRANS}TranslationSet") in classes(node)
                    outside.add((str(predicate), "a translation set" if is_set else node))
    # Apertium RDF says this of its sets, and TIAD's OTIC client depends on it.
    assert outside == {(f"{LIME}language", "a translation set")}


def test_our_vocabulary_defines_nothing_that_is_never_written(everything):
    """Three terms stand only in an export to .nq or .trig, or in a release's description."""
    defined = set(rdflib.Graph().parse(ONTOLOGY / "tiad.ttl").subjects(RDFS.isDefinedBy))
    unused = defined - {term for triple in everything for term in triple}
    assert {term.removeprefix(TIAD) for term in unused} == {"record", "storeFormat", "Release"}
