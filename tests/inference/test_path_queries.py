from functools import partial

import pytest
from contract import QUERIES
from worlds import make_world, write_rows

from tiad_rdf import Store, TiadError, infer
from tiad_rdf.inference import path_queries

EN_FR = {"source": "en", "target": "fr"}
LINK = "?{0} ?{0}_{1} ?{1} . ?{0}_{1} rdfs:subPropertyOf tiad:link ."
ANY_TWO_LINKS = f"{LINK.format('source', 'pivot')} {LINK.format('pivot', 'target')}"
# As above, but in OntoLex, where an inferred translation looks like any other.
STEP = """?{0}_{1} vartrans:source/ontolex:isSenseOf/^tiad:entry ?{0} ;
    vartrans:target/ontolex:isSenseOf/^tiad:entry ?{1} ."""
oneta = partial(infer, scorer="oneta")


@pytest.fixture(scope="module")
def small(examples):
    return Store.from_sources(examples)


def pairs(result):
    return {(row.source.form, row.target.form) for row in result}


@pytest.mark.parametrize("scorer", ["oneta", "otic"])
def test_the_shipped_query_gives_what_the_working_copy_does(small, scorer):
    queried = oneta(small, **EN_FR, scorer=scorer, paths=QUERIES / "pivot-paths.rq")
    assert queried.translations == oneta(small, **EN_FR, scorer=scorer, pivots="es").translations
    assert queried.settings["paths"] == "pivot-paths.rq"


def test_the_examples_do_what_they_say_for_any_languages(small):
    for ends in (EN_FR, {"source": "fr", "target": "en"}):
        whole = oneta(small, **ends)
        twice = [row for row in whole if len({path[0].language for path in row.paths}) > 1]
        assert 0 < len(twice) < len(whole)
        assert list(oneta(small, **ends, paths="two-pivots-agree")) == twice
    plain = pairs(oneta(small, **EN_FR, paths=QUERIES / "paths" / "unambiguous-pivot.rq"))
    assert ("house", "maison") in plain
    assert ("bench", "banque") not in plain


def test_a_query_reads_the_whole_graph_afresh_each_time(cli, store, tmp_path):
    query = tmp_path / "mine.rq"
    for word, expected in (("house", "maison"), ("apple", "pomme")):
        query.write_text(
            f'SELECT * {{ ?source tiad:entry/ontolex:lexicalForm/ontolex:writtenRep "{word}"@en . '
            f"{ANY_TWO_LINKS} }}"
        )
        done = cli("infer", store.path, "--from", "en", "--to", "fr", "--paths", query)
        assert done.stdout.split("\t")[:2] == [word, expected]
    assert "do not lead from en to fr" in done.stderr


def test_a_pair_needs_no_pivot_and_can_be_written_as_rdf(small):
    query = 'SELECT * { ?source tiad:form "house"@en . ?target tiad:form "pomme"@fr }'
    result = oneta(small, **EN_FR, paths=query)
    assert [(row.target.form, row.confidence, row.paths) for row in result] == [("pomme", 0, ())]
    assert result.to_graph().query("ASK { ?row a tiad:InferredTranslation }").askAnswer
    assert not oneta(small, **EN_FR, paths=query, require_path=True).translations


def test_a_pivot_language_chooses_among_the_querys_paths(small):
    query = f"SELECT * {{ {ANY_TWO_LINKS} }}"
    assert list(oneta(small, **EN_FR, paths=query, pivots="ca")) == list(oneta(small, **EN_FR, pivots="ca"))


def test_a_path_through_a_saved_run_is_left_out(examples, caplog):
    store = Store.from_sources(examples)
    store.add(infer(store, source="en", target="pt"), infer(store, source="pt", target="fr"))
    query = f"SELECT * {{ {STEP.format('source', 'pivot')} {STEP.format('pivot', 'target')} }}"
    result = oneta(store, **EN_FR, paths=query)
    assert not any(path[0].language == "pt" for row in result for path in row.paths)
    assert "follow the direct dictionary or a saved run" in caplog.text


def test_candidates_that_the_direct_dictionary_may_have_given_are_reported(examples, tmp_path, caplog):
    rows = [("house", "noun", "en", "pomme", "noun", "fr"), ("hut", "noun", "en", "maison", "noun", "fr")]
    store = Store.from_sources(examples, write_rows(tmp_path / "en-fr.tsv", rows))
    query = 'SELECT * { ?link tiad:sourceLanguage "en" ; tiad:targetLanguage "fr" . ?source ?link ?target }'
    assert [(row.confidence, row.known) for row in oneta(store, **EN_FR, paths=query)] == [(0, True)]
    assert "can see the direct en-fr dictionary" in caplog.text
    assert "only the direct dictionary or a saved run holds one of their words" in caplog.text


@pytest.mark.slow
def test_the_ranker_scores_the_querys_candidates_and_no_others(tmp_path):
    store = Store.from_sources(make_world().write(tmp_path))
    asked = {**EN_FR, "paths": "two-pivots-agree", "threshold": 0}
    ranked = infer(store, scorer="ranker", **asked)
    assert len(ranked) > 50
    assert pairs(ranked) == pairs(infer(store, scorer="otic", **asked))


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("missing.rq", "does not exist.*two-pivots-agree"),
        ("SELECT ?source { ?source", "no SPARQL query"),
        ("SELECT ?a ?b { ?a ?p ?b }", r"must SELECT \?source and \?target"),
        ("SELECT * { ?source ontolex:lexicalForm ?target }", "must be a word node"),
        ("SELECT * { ?source tiad:form ?target }", "must be a word node"),
        ('SELECT ?source ?target { ?source tiad:form "house"@en }', r"nothing as \?target"),
        ('SELECT * { ?source tiad:form "casa"@es . ?target tiad:form "maison"@fr }', r"a \?source in en"),
        (f"SELECT * {'{' * 5000} ?source ?p ?target {'}' * 5000}", "limit"),
        ("SELECT * { ?source tiad:form ?a . ?target tiad:form ?b }", "over 100 rows"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_query_names_its_cause(small, monkeypatch, query, message):
    monkeypatch.setattr(path_queries, "MAX_ROWS", 100)
    with pytest.raises(TiadError, match=message):
        oneta(small, **EN_FR, paths=query)
