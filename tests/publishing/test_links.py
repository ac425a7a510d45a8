import json

import pytest
from published import BASE, GPL, answers, graph_of, minted

import tiad_rdf
from tiad_rdf import TiadError, load, publish, validate

PREFIXES = """@prefix ontolex: <http://www.w3.org/ns/lemon/ontolex#> .
@prefix lexinfo: <http://www.lexinfo.net/ontology/2.0/lexinfo#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <https://example.net/lex/> .
"""
LEXICON = [
    ("bench", "bench", "en", "noun"),
    ("to-bench", "bench", "en", "verb"),
    ("bank-1", "bank", "en", "noun"),
    ("bank-2", "bank", "en", "noun"),
    ("ete", "e\u0301te\u0301", "fr-FR", "noun"),
    ("banc-ca", "banc", "ca", "noun"),
    ("Summer", "Summer", "en", "noun"),
    ("absent", "absent", "en", "noun"),
]
MATCHED = [
    ("word/en/bench-noun", "https://example.net/lex/bench"),
    ("word/fr/%C3%A9t%C3%A9-noun", "https://example.net/lex/ete"),
]
SAME = "SELECT DISTINCT ?ours ?theirs { ?ours owl:sameAs ?theirs }"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "en-es.tsv").write_text("bench\tbanco\tnoun\nbank\tbanco\tnoun\nsummer\tverano\tnoun\n")
    (tmp_path / "fr-es.tsv").write_text("banc\tbanco\tnoun\nété\tverano\tnoun\n", encoding="utf-8")
    entries = "".join(
        f":{name} lexinfo:partOfSpeech lexinfo:{pos} ; "
        f'ontolex:canonicalForm [ ontolex:writtenRep "{text}"@{tag} ] .\n'
        for name, text, tag, pos in LEXICON
    )
    (tmp_path / "lexicon.ttl").write_text(PREFIXES + entries, encoding="utf-8")
    return tmp_path


def linked(folder, name, **options):
    store = load(folder / "en-es.tsv", folder / "fr-es.tsv", store=folder / "store")
    store.add(tiad_rdf.infer(store, source="en", target="fr", scorer="otic"))
    return load(folder / name, store=folder / "store", links=True, **options)


def same(store):
    return sorted(
        (ours.removeprefix(store.base_iri), str(theirs)) for ours, theirs in store.graph.query(SAME)
    )


def test_only_an_entry_with_the_same_form_part_of_speech_and_language_and_no_rival_is_linked(folder):
    store = linked(folder, "lexicon.ttl")
    assert same(store) == MATCHED
    assert [one.name for one in store.dictionaries] == ["en-es", "fr-es"]


@pytest.mark.slow
def test_links_follow_the_dictionaries_and_outlive_an_export(folder, cli):
    cli("load", folder / "lexicon.ttl", "--links", "--store", folder / "store")
    store = load(folder / "en-es.tsv", folder / "fr-es.tsv", store=folder / "store")
    assert same(store) == MATCHED
    store.export(folder / "all.nq")
    for one in (store, load(folder / "all.nq", store=folder / "copy")):
        assert same(one) == MATCHED
        one.remove("fr-es")
        assert same(one) == MATCHED[:1]
        one.remove("lexicon")
        assert same(one) == []


def test_a_release_carries_a_linkset(folder, caplog):
    store, site = linked(folder, "lexicon.ttl", license="CC0-1.0", credit="Lexicographers"), folder / "site"
    publish(store, folder=site, base_iri=BASE, license=GPL)
    query = """SELECT ?size ?dump ?ours ?space ?credit { ?set a void:Linkset ; void:linkPredicate owl:sameAs ;
        void:triples ?size ; void:dataDump ?dump ; void:subjectsTarget ?ours ;
        void:objectsTarget [ void:uriSpace ?space ; tiad:credit ?credit ] . ?ours void:subset ?set }"""
    name = "links-lexicon-sameas.nt.gz"
    assert answers(graph_of(site / "void.ttl"), query) == [
        ("2", BASE + name, f"{BASE}void.ttl#release", "https://example.net/lex/", "Lexicographers")
    ]
    assert answers(graph_of(site / name), SAME) == [(BASE + ours, theirs) for ours, theirs in MATCHED]
    assert name in (site / "index.html").read_text(encoding="utf-8")
    assert validate(site).problems == ()
    assert "stale" not in caplog.text


def test_wikidatas_lexemes_are_linked_to(folder):
    lexemes = [
        {
            "id": name,
            "type": "lexeme",
            "lexicalCategory": category,
            "lemmas": {"en": {"language": "en", "value": "bench"}},
        }
        for name, category in (("L1", "Q1084"), ("L2", "Q24905"))
    ]
    (folder / "lexemes.json").write_text(json.dumps({"entities": {one["id"]: one for one in lexemes}}))
    store = linked(folder, "lexemes.json")
    assert same(store) == [("word/en/bench-noun", "http://www.wikidata.org/entity/L1")]
    publish(store, folder=folder / "site", base_iri=BASE, license=GPL, pages=True)
    assert "CC0-1.0" in (folder / "site" / "index.html").read_text(encoding="utf-8")
    for name in ("bench-noun.ttl", "bench-noun/index.html"):
        assert "http://www.wikidata.org/entity/L1" in (folder / "site" / "word" / "en" / name).read_text(
            "utf-8"
        )


@pytest.mark.parametrize("pages", [False, True])
def test_the_users_own_links_follow_their_ends_into_the_release(pages, folder):
    own = f"""<http://localhost:8000/word/fr/été-noun> ontolex:denotes :summer .
        <{BASE}run/en-fr/otic/bench-noun/banc-noun/source> ontolex:reference :seat .
        :bank skos:closeMatch <{BASE}word/en/bank-noun> .
        <{BASE}word/en/absent-noun> ontolex:denotes :absence ."""
    (folder / "mine.ttl").write_text(PREFIXES + own, encoding="utf-8")
    site = folder / "site"
    publish(linked(folder, "mine.ttl"), folder=site, base_iri=BASE, license=GPL, pages=pages)
    dumps = list(site.glob("links-*"))
    assert len(dumps) == len(graph_of(*dumps)) == len(minted(*dumps)) == 3
    assert minted(*dumps) <= minted(site / "en-fr-otic.nt.gz")
    inward = "SELECT ?o { ?set void:linkPredicate ?p ; void:objectsTarget ?o FILTER REGEX(STR(?p), 'skos') }"
    assert answers(graph_of(site / "void.ttl"), inward) == [(f"{BASE}void.ttl#release",)]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("en-pt.tsv", "bench\tbanco\tnoun\n", "without --links"),
        ("notes.ttl", PREFIXES + ':a skos:note "text" .', "no lexical entry"),
        (
            "bare.ttl",
            PREFIXES + ':a ontolex:canonicalForm [ ontolex:writtenRep "bench"@en ] .',
            "a part of speech",
        ),
    ],
)
def test_what_offers_no_link_is_refused(name, text, message, folder):
    (folder / name).write_text(text)
    with pytest.raises(TiadError, match=message):
        load(folder / name, store=folder / "store", links=True)
