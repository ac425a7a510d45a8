"""The published figures, on real dictionaries."""

import json
from statistics import mean

import pytest

from tiad_rdf import Oneta, Store, Word, evaluate, infer

pytestmark = pytest.mark.slow
PAIRS = ("en-fr", "en-pt", "fr-pt")


@pytest.fixture(scope="module")
def apertium(real_data):
    return Store.from_sources(real_data / "apertium-pairs")


def inferred(store, **options):
    return {pair: infer(store, source=pair[:2], target=pair[3:], **options) for pair in PAIRS}


def judged(results, real_data):
    return [evaluate(rows, real_data / f"gold/{pair}.tsv.gz") for pair, rows in results.items()]


@pytest.fixture(scope="module")
def defaults():
    return inferred(Store.from_sources())


def test_the_defaults_on_the_tiad_pairs(defaults, real_data):
    found = judged(defaults, real_data)
    assert mean(evaluation.f1 for evaluation in found) >= 0.69
    assert mean(evaluation.recall_at(0.9) for evaluation in found) >= 0.55


def test_the_ranker_tells_a_bench_from_a_bank(apertium):
    # Rivage, the rarer word for a bank, is just under the default threshold.
    rows = infer(apertium, source="en", target="fr", threshold=0.2, words=["bench", "bank"])
    bench, bank = (
        {row.target.form: row for row in rows if row.source == Word(form, "noun", "en")}
        for form in ("bench", "bank")
    )
    assert "banque" not in bench or bench["banc"].confidence > bench["banque"].confidence
    assert 0 <= bank["rive"].sense == bank["rivage"].sense != bank["banque"].sense >= 0


def test_one_dissenting_source_gives_no_second_gender(defaults, tmp_path):
    defaults["en-fr"].write(tmp_path / "en-fr.jsonl")
    rows = map(json.loads, (tmp_path / "en-fr.jsonl").read_bytes().splitlines())
    assert {row["target_gender"] for row in rows if row["target"] == "année"} == {"feminine"}


def test_oneta_on_the_tiad_pairs(apertium, real_data):
    found = judged(inferred(apertium, scorer="oneta"), real_data)
    assert mean(evaluation.f1 for evaluation in found) >= 0.62
    assert mean(evaluation.recall_at(0.9) for evaluation in found) >= 0.42


def test_the_papers_table_2(apertium, real_data):
    rows = infer(apertium, source="en", target="es", pivots=["ca"], scorer="oneta")
    found = evaluate(rows, real_data / "apertium-pairs/en-es.tsv.gz", source_only=True)
    assert (round(found.precision, 2), round(found.recall, 2)) == (0.82, 0.61)


def test_the_bundled_corpus_raises_onetas_recall_at_high_precision(apertium, real_data):
    rows = infer(apertium, source="en", target="fr", scorer=Oneta("bundled"))
    assert evaluate(rows, real_data / "gold/en-fr.tsv.gz").recall_at(0.9) >= 0.35
