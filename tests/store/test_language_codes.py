"""Stores and exports that have an earlier code for a language, such as `swh` for `sw`."""

import pytest
from store_views import unpacked
from worlds import give_verdict

from tiad_rdf import Store, Word, infer, load
from tiad_rdf.open_store import verdicts_of
from tiad_rdf.scoring.ranker.frequencies import Frequencies
from tiad_rdf.store.parts import Part, with_current_codes


def pairs(result):
    return [(row.source.form, row.target.form) for row in result]


@pytest.mark.parametrize("source", ["store", "export.nq"])
def test_dictionaries_runs_and_verdicts_take_todays_codes(tmp_path, source):
    folder = unpacked("store-format-2-codes", tmp_path)
    opened = Store.open(folder) if source == "store" else Store.from_sources(tmp_path / source)
    load(tmp_path / source, store=tmp_path / "new")
    for store in opened, load(tmp_path / source, store=tmp_path / "new"):
        joined = infer(store, source="en", target="fr", scorer="otic", threshold=0, pivots=["swh"])
        assert ("house", "maison") in pairs(joined)
        run = store.result("zh-nb")
        assert (run.key, pairs(run)) == ("zh-nb/otic", [("房子", "hjem"), ("房子", "hus")])
        assert pairs(store.result("cmn-no/otic")) == pairs(run)
        assert [verdict.preferred_for for verdict in verdicts_of(store).all().values()] == [("zh",), ()]


def test_a_rejection_under_an_earlier_code_can_be_withdrawn(tmp_path):
    store = Store.open(unpacked("store-format-2-codes", tmp_path))
    dog = Word("狗", "noun", "zh"), Word("hund", "noun", "nb")
    give_verdict(store, *dog, "")
    store.remove("sw-fr")
    assert [row.checked for row in store.result("zh-nb") if row.pair == dog] == [True]


def test_runs_under_two_codes_of_one_language_are_both_kept():
    runs = [Part(f"en-{code}/ranker", "run", code, sizes={("en", code): 1}) for code in ("swh", "sw")]
    assert [part.name for part in with_current_codes(runs)] == ["en-sw/ranker-en-swh", "en-sw/ranker"]


@pytest.mark.parametrize(
    ("language", "word"), [("zh-Hant", "國家"), ("zh", "國家"), ("sr-Latn", "kuća"), ("sr", "кућа")]
)
def test_a_language_has_frequencies_in_either_script(language, word):
    assert Frequencies().of([word], language).form[0] > 4.5


def test_wordnets_that_were_stored_as_pairs_still_give_paths(tmp_path):
    store = Store.open(unpacked("store-format-2-codes", tmp_path))
    assert pairs(infer(store, source="es", target="fr", scorer="otic")) == [("gato", "chat")]
