"""The ONETA scorer, on dictionary topics and on corpora."""

import json
import logging
from pathlib import Path

import numpy as np
import pytest

import tiad_rdf
from tiad_rdf import Oneta, Task, TiadError, Word, WordGraph
from tiad_rdf.scoring.oneta.scorer import shared_topics
from tiad_rdf.scoring.oneta.solvers import SOLVERS

CORPUS = Path(__file__).parents[2] / "data" / "examples" / "corpus.jsonl"
PIVOTS = {
    "banco": (["bank", "bench"], ["banc", "banque"]),
    "banqueta": (["bench"], ["banc"]),
    "patata": (["potato"], ["pomme de terre"]),
    "agua": (["water"], ["eau"]),
    "tejón": (["badger"], ["blaireau"]),
    "molde": (["cast"], ["moule à pain"]),
}
GRAPH = WordGraph.from_pairs(
    (Word(pivot, "noun", "es"), Word(form, "noun", language))
    for pivot, sides in PIVOTS.items()
    for language, forms in zip(("en", "fr"), sides, strict=True)
    for form in forms
)
PAIRS = sorted({(en, fr) for english, french in PIVOTS.values() for en in english for fr in french})
SOURCES, TARGETS = np.array(
    [(GRAPH.find(Word(en, "noun", "en")), GRAPH.find(Word(fr, "noun", "fr"))) for en, fr in PAIRS]
).T
TASK = Task(GRAPH, "en", "fr", ("es",), SOURCES, TARGETS)
LACKING = {("badger", "blaireau"), ("cast", "moule à pain")}


def scored(*corpus, **settings):
    return dict(zip(PAIRS, Oneta(corpus, **settings).score(TASK).confidence, strict=True))


def test_dictionary_topics_give_the_ridge_solutions_cosine():
    # Bank and bench over banco and banqueta. The French side is the same, with banque and banc.
    x = np.array([[1, 0], [1, 1]]) / [2**0.5, 1]
    bank, bench = x @ np.linalg.inv(x.T @ x + np.eye(2))
    cosine = abs(bank @ bench) / np.linalg.norm(bank) / np.linalg.norm(bench)
    found = scored(weighting="counts")
    assert [found["bank", "banc"], found["bench", "banque"]] == pytest.approx([cosine**0.3] * 2)
    assert [found["bank", "banque"], found["bench", "banc"]] == pytest.approx([1, 1])
    assert scored(weighting="counts", alpha=1)["bank", "banc"] == pytest.approx(cosine)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_corpus_tells_senses_apart_and_matches_inflected_multiwords(solver):
    found = scored(CORPUS, solver=solver, combine="strict", alpha=1)
    right = [("bank", "banque"), ("bench", "banc"), ("water", "eau"), ("potato", "pomme de terre")]
    assert min(found[pair] for pair in right) > 0.9
    assert max(found["bank", "banc"], found["bench", "banque"]) < 0.2


def test_words_that_the_corpus_lacks_fall_back_unless_strict(caplog):
    caplog.set_level(logging.INFO)
    dictionary, strict = scored(alpha=1), scored(CORPUS, combine="strict", alpha=1)
    assert [strict[pair] for pair in LACKING] == [0, 0]
    assert "2 of 8 candidates (25.0%) have a word that no topic holds" in caplog.text
    fallen = {pair: dictionary[pair] for pair in LACKING}
    assert scored(CORPUS, combine="fallback", alpha=1) == strict | fallen
    assert scored(CORPUS, alpha=1) == {pair: (strict[pair] + dictionary[pair]) / 2 for pair in PAIRS} | fallen
    assert Oneta(CORPUS).score(TASK).fallback.tolist() == [pair in LACKING for pair in PAIRS]


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("corpus", [(), CORPUS])
def test_both_directions_get_the_same_confidence(corpus, solver):
    scorer, back = Oneta(corpus, solver=solver), Task(GRAPH, "fr", "en", ("es",), TARGETS, SOURCES)
    assert scorer.score(TASK).confidence.tolist() == scorer.score(back).confidence.tolist()


def test_a_corpus_scores_the_same_fitted_split_or_with_one_sided_topics(tmp_path):
    lines = CORPUS.read_text(encoding="utf-8").splitlines()
    (tmp_path / "a.jsonl").write_text("\n".join([json.dumps({"en": "a bank"}), *lines[:4]]), encoding="utf-8")
    (tmp_path / "b.jsonl").write_text("\n".join(lines[4:]), encoding="utf-8")
    assert tiad_rdf.fit_topics(tmp_path / "b.jsonl", tmp_path / "b.topics") == len(lines) - 4
    assert scored(tmp_path / "a.jsonl", tmp_path / "b.topics") == pytest.approx(scored(CORPUS))


def test_a_folder_with_a_corpus_and_its_fitted_topics_is_refused(tmp_path):
    (tmp_path / "c.jsonl").write_bytes(CORPUS.read_bytes())
    tiad_rdf.fit_topics(tmp_path / "c.jsonl", tmp_path / "c.topics")
    with pytest.raises(TiadError, match=r"c\.jsonl.*c\.topics|c\.topics.*c\.jsonl"):
        Oneta(tmp_path)


def test_shared_topics_are_those_of_the_corpus():
    place = [PAIRS.index(("bench", "banc"))]
    (shared,) = shared_topics(Oneta(CORPUS), Task(GRAPH, "en", "fr", ("es",), SOURCES[place], TARGETS[place]))
    assert {(topic.label, topic.corpus) for topic in shared} == {
        *((label, "corpus.jsonl") for label in ("park", "garden")),
        *((f"{pivot} (es, noun)", "") for pivot in ("banco", "banqueta")),
    }


def test_a_run_without_orthonormalisation_is_not_called_oneta():
    scorers = Oneta(), Oneta(solver="ESA"), Oneta(solver="lsolve", kernel_size=0)
    assert [scorer.name for scorer in scorers] == ["oneta", "esa", "esa"]


def test_a_corpus_that_lacks_a_language_is_refused(tmp_path):
    (tmp_path / "c.jsonl").write_text('{"en": "cat", "oc": "gat"}')
    with pytest.raises(TiadError, match=r"no text in fr\. Its languages: en, oc"):
        scored(tmp_path)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"solver": "svd"}, "no solver 'svd'"),
        ({"ridge": float("nan")}, "finite number"),
        ({"alpha": 0}, "same confidence"),
        ({"kernel_size": 5}, "exact solver has no kernel size"),
        ({"combine": "strict"}, "--corpus"),
    ],
)
def test_wrong_settings_are_refused(settings, cause):
    with pytest.raises(TiadError, match=cause):
        Oneta(**settings)
