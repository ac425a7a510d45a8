"""A user's own wordnets, termbases and thesauri, from the file to a row and back out of an export."""

import json

import pytest
from reading import pairs_in, saved

from tiad_rdf import Store, TiadError, infer, load
from tiad_rdf.open_store import snapshot_of
from tiad_rdf.rdf.sparql import load_query
from tiad_rdf.store import concepts

MEANINGS = {
    "a seat": {"en": ["bench"], "fi": ["penkki"], "hu": ["pad"]},
    "a firm": {"en": ["bank"], "fi": ["pankki"], "hu": ["bank"]},
    "a shore": {"en": ["bank", "shore"], "fi": ["ranta"], "hu": ["part"]},
}
EN_FI = {
    ("bench", "penkki", "a seat"),
    ("bank", "pankki", "a firm"),
    ("bank", "ranta", "a shore"),
    ("shore", "ranta", "a shore"),
}


def lmf(languages=("en", "fi", "hu")):
    text = ""
    for language in languages:
        text += f'<Lexicon label="Net" language="{language}" license="CC BY 4.0">'
        for number, (definition, words) in enumerate(MEANINGS.items()):
            for word in words[language]:
                text += f'<LexicalEntry><Lemma writtenForm="{word}" partOfSpeech="n"/>'
                text += f'<Sense synset="s{number}"/></LexicalEntry>'
            text += f'<Synset id="s{number}" ili="i{number}"><Definition>{definition}</Definition></Synset>'
        text += "</Lexicon>"
    return f"<LexicalResource>{text}</LexicalResource>"


def tbx():
    text = ""
    for number, (definition, words) in enumerate(MEANINGS.items()):
        text += f'<termEntry id="c{number}"><descrip type="definition">{definition}</descrip>'
        for language, forms in words.items():
            text += f'<langSet xml:lang="{language}"><tig><term>{", ".join(forms)}</term></tig></langSet>'
        text += "</termEntry>"
    return f"<martif><text><body>{text}</body></text></martif>"


def skos():
    text = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
    for number, (definition, words) in enumerate(MEANINGS.items()):
        labels = ", ".join(f'"{form}"@{language}' for language, forms in words.items() for form in forms)
        text += f'<urn:c:{number}> skos:prefLabel {labels} ; skos:definition "{definition}"@en .\n'
    return text


def wiktextract():
    entries = {}
    for definition, words in MEANINGS.items():
        rows = [{"code": code, "word": words[code][0], "sense": definition} for code in ("fi", "hu")]
        for headword in words["en"]:
            entries.setdefault(headword, []).extend(rows)
    records = (
        {"word": word, "lang_code": "en", "pos": "noun", "translations": rows}
        for word, rows in entries.items()
    )
    return "".join(json.dumps(record) + "\n" for record in records)


FILES = {"net.xml": lmf(), "terms.tbx": tbx(), "thesaurus.ttl": skos(), "kaikki.jsonl": wiktextract()}


def rows(store, source, target, **options):
    result = infer(store, source=source, target=target, **options)
    return {(row.source.form, row.target.form, row.concept and row.concept.definition) for row in result}


@pytest.mark.parametrize("name", FILES)
def test_two_languages_of_one_file_are_joined_through_its_concepts(tmp_path, name):
    store = Store.from_sources(saved(tmp_path / name, FILES[name]))
    assert rows(store, "en", "fi", threshold=0.5) >= EN_FI
    assert ("ranta", "part", "a shore") in rows(store, "fi", "hu", threshold=0.5)


def test_info_tells_that_concepts_join_two_languages(cli, tmp_path):
    told = cli("info", saved(tmp_path / "net.xml", lmf(("en", "fi")))).stdout
    assert "share a concept" in told
    assert "No pair can be inferred" not in told


def test_two_wordnets_need_no_third_language(tmp_path):
    store = load(saved(tmp_path / "net.xml", lmf(("en", "fi"))), store=tmp_path / "store")
    assert rows(store, "en", "fi") == rows(store, "en", "fi", scorer="otic") == EN_FI
    result = infer(store, source="en", target="fi")
    assert [row.confidence for row in result if row.target.form == "ranta"] == [0.833333, 1]
    assert [source.name for source in result.inputs] == ["net"]
    store.add(result)
    assert {row.concept.ili for row in store.result("en-fi")} == {"i0", "i1", "i2"}
    with pytest.raises(TiadError, match="no path"):
        infer(store, source="en", target="fi", pivots=["es"])


def test_a_concept_is_one_step_of_a_longer_path(tmp_path):
    files = saved(tmp_path / "net.xml", lmf()), saved(tmp_path / "cy-en.tsv", "mainc\tbench\tnoun\n")
    assert rows(Store.from_sources(*files), "cy", "fi", scorer="otic") == {("mainc", "penkki", "a seat")}


def test_the_graph_has_concepts_and_their_links_but_no_pair_is_stored(tmp_path):
    store = load(saved(tmp_path / "net.xml", lmf()), store=tmp_path / "store")
    base = store.base_iri
    assert len(store.graph.query(load_query("concept-paths", ("en", "fi")))) == len(EN_FI)
    linked = store.graph.query(f"SELECT ?word {{ <{base}word/fi/ranta-noun> <{base}link/fi/hu> ?word }}")
    assert [str(word) for (word,) in linked] == [f"{base}word/hu/part-noun"]
    assert store.dictionaries[0].sizes == {("en", "fi"): 4, ("en", "hu"): 4, ("fi", "hu"): 3}
    assert [list(table.links()) for table in snapshot_of(store).tables()] == [[]]


def test_past_the_limit_concepts_still_join_any_two_languages(tmp_path, monkeypatch):
    monkeypatch.setattr(concepts, "MAX_IMPLIED", 5)
    store = Store.from_sources(saved(tmp_path / "net.xml", lmf()))
    assert set(store.dictionaries[0].sizes) == {("en", "fi"), ("en", "hu")}
    assert ("ranta", "part", "a shore") in rows(store, "fi", "hu")


@pytest.mark.parametrize("name", ["all.nq", "all.ttl"])
def test_an_export_restores_the_concepts_beside_other_dictionaries(tmp_path, name):
    files = saved(tmp_path / "net.xml", lmf()), saved(tmp_path / "cy-en.tsv", "mainc\tbench\tnoun\n")
    store = Store.from_sources(*files)
    store.export(tmp_path / name)
    restored = Store.from_sources(tmp_path / name)

    def meanings(held):
        found = snapshot_of(held).concepts()
        return {
            (concept.key, concept.definition, concept.ili, frozenset(entry.word for entry in entries))
            for concept, entries in found
        }

    assert len(meanings(store)) == len(MEANINGS)
    assert meanings(restored) == meanings(store)
    assert pairs_in(restored) == pairs_in(store)
