"""What RDF says beside two written forms: labels, literals, concepts, grammar and odd IRIs."""

import json

import pytest
from reading import links_in, saved, words

from tiad_rdf import Store, TiadError, Word
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.words import Entry, Link
from tiad_rdf.rdf.dictionaries import entry_statements, translation_statements
from tiad_rdf.rdf.iris import DEFAULT_BASE, Iris
from tiad_rdf.sources.rdf.parsing import read_quads, read_statements
from tiad_rdf.sources.rdf.shapes import Facts

PREFIXES = """@prefix : <http://example.org/> . @prefix o: <http://www.w3.org/ns/lemon/ontolex#> .
@prefix v: <http://www.w3.org/ns/lemon/vartrans#> .
@prefix l: <http://www.lexinfo.net/ontology/2.0/lexinfo#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix ap: <http://wiki.apertium.org/wiki/Bidix#> .
@prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix wb: <http://wikiba.se/ontology#> . @prefix wn: <https://globalwordnet.github.io/schemas/wn#> .
@prefix db: <http://kaiko.getalp.org/dbnary#> .
"""
DOG = ':dog o:canonicalForm [ o:writtenRep "dog"@en ] ; l:partOfSpeech l:noun ; o:sense :s .\n'


def loaded(tmp_path, text):
    return links_in(Store.from_sources(saved(tmp_path / "words.ttl", PREFIXES + text)))


@pytest.mark.parametrize(
    "text",
    [
        ':s l:senseTranslation "chien"@fr .',
        ':dog v:translatableAs "chien"@fr .',
        ':t v:source :s ; v:target "chien"@fr .',
        ':dog v:translatableAs :c . :c a o:Word ; rdfs:label "chien"@fr ; l:partOfSpeech l:noun .',
        ':s v:translation :r . :r rdfs:label "un sens"@fr ;'
        '  o:isSenseOf [ rdfs:label "chien"@fr ; l:partOfSpeech l:noun ] .',
        ":s v:translation :r . :c o:sense :r ;"
        '  o:canonicalForm [ rdfs:label "chien"@fr ] ; l:partOfSpeech l:noun .',
        ':s wdt:P5137 wd:Q144 . :c wb:lemma "chien"@fr ; wb:lexicalCategory wd:Q1084 ;'
        '  o:sense [ wdt:P5137 wd:Q144 ] ; o:lexicalForm [ rdfs:label "chiens"@fr ] .',
        ':s o:isLexicalizedSenseOf [ wn:ili :i1 ] . :c o:canonicalForm [ o:writtenRep "chien"@fr ] ;'
        "  wn:partOfSpeech wn:noun ; o:sense [ o:isLexicalizedSenseOf [ wn:ili :i1 ] ] .",
    ],
)
def test_words_that_are_labels_or_literals_or_share_a_concept(tmp_path, text):
    assert words(loaded(tmp_path, DOG + text)) == ["dog noun en = chien noun fr"]


def test_the_label_of_a_sense_is_no_word(tmp_path):
    with pytest.raises(TiadError, match="no translations found"):
        loaded(tmp_path, DOG + ':s v:translation :r . :r a o:LexicalSense ; rdfs:label "un animal"@fr .')


@pytest.mark.parametrize(
    ("node", "grammar", "gender", "analysis"),
    [
        (":c", "l:morphosyntacticProperty ap:sg, ap:m, ap:n", "masculine", "can<n><m>"),
        (":c", "l:morphosyntacticProperty ap:f, ap:m, ap:n", "", ""),
        (":c", "l:partOfSpeech l:noun ; l:gender l:masculine, l:feminine", "feminine masculine", ""),
        (":c", "l:partOfSpeech l:noun ; wdt:P5185 wd:Q1305037", "commonGender", ""),
        (":can-vbser-gl", "l:partOfSpeech l:verb", "", "can<vbser>"),
    ],
)
def test_gender_and_tags(tmp_path, node, grammar, gender, analysis):
    text = f':dog v:translatableAs {node} . {node} o:lexicalForm [ o:writtenRep "can"@gl ] ; {grammar} .'
    (link,) = loaded(tmp_path, DOG + text)
    assert (link.right.gender, link.right.analysis) == (gender, analysis)


def test_our_own_rdf_gives_back_tags_directions_and_senses(tmp_path):
    left = Entry(Word("take away", "verb", "en"), "take away", "en", analysis="take# away<vblex><sep>")
    right = Entry(
        Word("retirada", "noun", "es"), "retirada", "es", gender="feminine", analysis="retirada<n><f>"
    )
    links, pairs, iris = [Link(left, right, direction="RL", sense="2")], [("en", "es")], Iris(DEFAULT_BASE)
    blocks = [
        *entry_statements(pairs, [left, right], (), iris),
        *translation_statements("d", pairs, links, (), iris),
    ]
    (link,) = links_in(Store.from_sources(saved(tmp_path / "d.nt", b"".join(blocks))))
    assert (link.left.analysis, link.right.analysis) == (left.analysis, right.analysis)
    assert (link.right.gender, link.direction, link.sense) == ("feminine", "RL", "2")


def test_a_lexicon_lists_its_entries_without_translations(tmp_path):
    text = DOG + ':s rdfs:label "an animal"@en . wd:L1 wb:lemma "Hund"@de ; wb:lexicalCategory wd:Q1084 .'
    facts = Facts()
    for block in read_statements(InputFile.at(saved(tmp_path / "a.ttl", PREFIXES + text)), "urn:node:"):
        facts.add(block)
    assert [entry.word for entry in facts.lexicon.entries()] == [
        ("dog", "noun", "en"),
        ("Hund", "noun", "de"),
    ]


def test_a_private_use_character_in_an_iri_is_encoded_and_in_a_word_kept(tmp_path):
    text = '<http://example.org/t\ue001> db:isTranslationOf :dog ; db:writtenForm "<\ue001>"@zh .'
    (link,) = loaded(tmp_path, DOG + text)
    assert (link.iri, link.right.word.form) == ("http://example.org/t%EE%80%81", "<\ue001>")
    with pytest.raises(TiadError, match="invalid IRI"):
        list(read_quads(InputFile.at(tmp_path / "words.ttl"), DEFAULT_BASE))


def chain(length, link="t{}:a", end="http://example.org/"):
    return {f"t{n}": link.format(n + 1) for n in range(length)} | {f"t{length}": end}


@pytest.mark.parametrize(
    "context",
    [
        chain(20_000),
        chain(20_000, "t{}", end="t0"),
        [{term: {"@id": value} for term, value in chain(20_000).items()}],
        chain(200, end={"@id": "urn:a", "@context": chain(200)}),
    ],
    ids=["prefixes", "cycle", "definitions", "scoped"],
)
def test_a_context_of_chained_terms_is_refused(tmp_path, context):
    path = saved(tmp_path / "a.jsonld", json.dumps({"@context": context, "@id": "urn:a", "t0": "b"}))
    with pytest.raises(TiadError, match="over 256 terms by one another"):
        Store.from_sources(path)


def test_a_large_context_is_read(tmp_path):
    context = chain(250, "t{}") | {f"p{n}": "t250:a" for n in range(2000)}
    path = saved(tmp_path / "a.jsonld", json.dumps({"@context": context, "@id": "urn:a", "t0": "b"}))
    assert len(list(read_quads(InputFile.at(path), DEFAULT_BASE))) == 1
