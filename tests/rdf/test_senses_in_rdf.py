"""A source's senses in RDF: one node each, in the dictionary and in every run, which reads back."""

from dataclasses import replace

import pytest
from published import answers, glossed, graph_of

from tiad_rdf import Store, infer, load, validate
from tiad_rdf.model.run import reviewed
from tiad_rdf.model.verdicts import Verdict
from tiad_rdf.open_store import snapshot_of

WELSH = ["mainc\tbench, seat\tnoun", "mainc\tbench (of judges)\tnoun", "afal\tapple\tnoun"]
SENSES = "SELECT DISTINCT ?gloss ?sense { ?sense a ontolex:LexicalSense ; tiad:gloss ?gloss }"


def store_of(rows, examples, folder):
    folder.mkdir()
    (folder / "cy-en.tsv").write_text("\n".join(["Welsh\tEnglish\tpos", *rows]) + "\n")
    store = load(folder / "cy-en.tsv", examples, store=folder / "store")
    store.add(*(infer(store, source="cy", target=target, threshold=0) for target in ("fr", "pt")))
    return store


def test_a_sense_is_one_node_whatever_the_order_of_the_file(examples, tmp_path):
    found = []
    for name, rows in (("first", WELSH), ("turned", WELSH[::-1])):
        store = store_of(rows, examples, tmp_path / name)
        store.export(tmp_path / name / "all.nt")
        store.result("cy-fr").write(tmp_path / name / "run.nt")
        found += [answers(graph_of(tmp_path / name / file), SENSES) for file in ("all.nt", "run.nt")]
    assert [gloss for gloss, _ in found[0]] == ["apple", "bench (of judges)", "bench, seat"]
    assert all(senses == found[0] for senses in found)


def test_a_plain_export_gives_back_the_senses_and_the_runs(examples, tmp_path):
    store = store_of(WELSH, examples, tmp_path / "first")
    store.export(tmp_path / "all.nt")
    assert validate(tmp_path / "all.nt").problems == ()
    again = Store.from_sources(tmp_path / "all.nt")
    assert snapshot_of(again).senses.between("cy", "fr") == snapshot_of(store).senses.between("cy", "fr")
    assert again.result("cy-fr").translations == store.result("cy-fr").translations


@pytest.mark.parametrize("name", ["run.ttl", "run.rdf"])
def test_rows_senses_concepts_models_and_verdicts_read_back(name, tmp_path):
    run = glossed()
    shared = [row for row in run if row.target.form == "banc"]
    verdicts = [
        Verdict(*row.pair, is_accepted, "2025-01-01T10:00:00Z", "R", added=True, sense=row.sense_key)
        for row, is_accepted in zip(shared, (True, False), strict=True)
    ]
    for result in (run, reviewed(run, {verdict.key: verdict for verdict in verdicts})):
        result.write(tmp_path / name)
        back = Store.from_sources(tmp_path / name).result("cy-fr")
        assert (back.translations, back.senses) == (result.translations, result.senses)
        assert back.verdicts == result.verdicts
        assert validate(tmp_path / name).problems == ()


def test_provenance_names_the_model_and_whether_the_graph_supports_it(tmp_path):
    glossed().write(tmp_path / "run.nt")
    query = """SELECT ?word ?model ?supported {
        [] tiad:targetForm ?word ; prov:wasAttributedTo/foaf:name ?model ; tiad:supported ?supported }"""
    assert answers(graph_of(tmp_path / "run.nt"), query) == [
        ("pomme", "small/model:1b", "true"),
        ("tribunal", "small/model:1b", "false"),
    ]


def test_a_gloss_stays_text_in_every_syntax(tmp_path):
    run = glossed()
    sense = run.senses[0]
    awkward = sense._replace(glosses=(sense.glosses[0]._replace(text='a" .\n<x>\x0b\\'),))
    replace(run, translations=(), senses=(awkward,)).write(tmp_path / "run.rdf")
    assert [gloss for gloss, _ in answers(graph_of(tmp_path / "run.rdf"), SENSES)] == ['a" .\n<x> \\']


def test_a_run_of_some_words_gives_away_no_other_sense(examples, tmp_path):
    store = store_of(WELSH, examples, tmp_path / "first")
    infer(store, source="cy", target="fr", words=["afal"]).write(tmp_path / "run.nt")
    assert [gloss for gloss, _ in answers(graph_of(tmp_path / "run.nt"), SENSES)] == ["apple"]


def test_a_spelling_that_two_senses_give_is_listed_once(tmp_path):
    run = glossed()
    *others, last = run.translations
    as_a_name = last._replace(target=last.target._replace(pos="properNoun"))
    replace(run, translations=(*others, as_a_name)).write(tmp_path / "run.tsv")
    assert validate(tmp_path / "run.tsv").problems == ()
