"""What loading does to the dictionaries and runs that a store already has."""

import json
import shutil

import pytest
from store_views import BANC, BANQUE, BENCH, forms, names, statements, table
from worlds import give_verdict

from tiad_rdf import Store, TiadError, infer, load
from tiad_rdf.open_store import snapshot_of, verdicts_of


def stale(store):
    snapshot = snapshot_of(store)
    return snapshot.stale(snapshot.contents.find("en-fr", "run"))


def test_an_edited_file_replaces_its_earlier_self(tmp_path):
    load(table(tmp_path / "en-es.tsv", "cat gato"), store=tmp_path / "store")
    edited = table(tmp_path / "en-es.tsv", "dog perro")
    assert statements(load(edited, store=tmp_path / "store")) == statements(Store.from_sources(edited))


def test_replace_after_the_warning_leaves_only_the_new_version(tmp_path, caplog):
    store = load(table(tmp_path / "a/es-fr.tsv", "gato chat"), store=tmp_path / "store", license="CC0-1.0")
    edited = table(tmp_path / "b/es-fr.tsv", "perro chien")
    assert names(load(edited, store=store.path)) == ["es-fr", "es-fr-2"]
    assert "use --replace" in caplog.text
    assert names(load(edited, store=store.path, replace=True)) == ["es-fr"]
    assert forms(store) == {"perro", "chien"}
    assert "CC0" in store.dictionaries[0].license


def test_namesakes_in_one_load_never_replace_each_other(tmp_path):
    files = [table(tmp_path / "a/es-fr.tsv", "gato chat"), table(tmp_path / "b/es-fr.tsv", "perro chien")]
    for order in (files, files[::-1], files):
        store = load(*order, store=tmp_path / "store", replace=True)
        assert (len(names(store)), len(forms(store))) == (2, 4)


def test_moving_a_project_makes_no_duplicate(tmp_path):
    load(table(tmp_path / "old/words/es-fr.tsv", "gato chat"), store=tmp_path / "old/store").close()
    shutil.move(tmp_path / "old", tmp_path / "new")
    store = load(table(tmp_path / "new/words/es-fr.tsv", "perro chien"), store=tmp_path / "new/store")
    assert forms(store) == {"perro", "chien"}
    shutil.move(tmp_path / "new/words", tmp_path / "elsewhere")
    load(tmp_path / "elsewhere", store=store.path)
    assert forms(load(table(tmp_path / "elsewhere/es-fr.tsv", "pez poisson"), store=store.path)) == {
        "pez",
        "poisson",
    }


def test_a_file_edited_to_equal_another_loses_its_old_words(tmp_path):
    one, other = table(tmp_path / "es-fr-a.tsv", "gato chat"), table(tmp_path / "es-fr-b.tsv", "perro chien")
    store = load(one, other, store=tmp_path / "store")
    shutil.copy(one, other)
    assert forms(load(other, store=store.path)) == {"gato", "chat"}
    table(other, "pez poisson")
    assert forms(load(other, store=store.path)) == {"gato", "chat", "pez", "poisson"}


@pytest.mark.parametrize(("folder", "replace"), [("a", False), ("b", True)])
def test_licence_and_credit_outlive_an_update(tmp_path, folder, replace):
    rights = {"license": "CC0-1.0", "credit": "A maker"}
    store = load(table(tmp_path / "a/es-fr.tsv", "gato chat"), store=tmp_path / "store", **rights)
    before = store.dictionaries[0][3:]
    edited = table(tmp_path / folder / "es-fr.tsv", "perro chien")
    assert [own[3:] for own in load(edited, store=store.path, replace=replace).dictionaries] == [before]
    assert load(edited, store=store.path, credit="Another").dictionaries[0][3:] == (before[0], "Another")


def test_a_load_replaces_only_what_came_from_its_file_with_its_languages(tmp_path):
    (words := tmp_path / "words.csv").write_text("en,es,fr\ncat,gato,chat\n")
    load(words, store=tmp_path / "store", languages=("en", "es"))
    load(words, store=tmp_path / "store", languages=("es", "fr"))
    words.write_text("en,es,fr\ndog,perro,chien\n")
    store = load(words, store=tmp_path / "store", languages=("es", "fr"))
    assert forms(store) == {"cat", "gato", "perro", "chien"}


def test_a_load_asks_about_a_file_that_was_moved_and_edited(tmp_path):
    store = load(table(tmp_path / "a/es-fr.tsv", "gato chat"), store=tmp_path / "store")
    edited = table(tmp_path / "b/es-fr.tsv", "gato matou")
    with pytest.raises(TiadError, match="a new version of the store's es-fr"):
        load(edited, store=store.path)
    assert forms(load(edited, store=store.path, replace=True)) == {"gato", "matou"}


def test_a_run_is_stale_for_as_long_as_its_sources_differ(tmp_path, cli):
    english, french = table(tmp_path / "en-es.tsv", "cat gato"), table(tmp_path / "es-fr.tsv", "gato chat")
    store = load(english, french, store=tmp_path / "store")
    store.add(infer(store, source="en", target="fr", scorer="otic"))
    assert stale(load(table(tmp_path / "de-it.tsv", "Katze gatto"), store=store.path)) == ""
    assert stale(load(table(french, "gato chat", "gato cric"), store=store.path)) == "es-fr has changed"
    assert "en-fr/otic is stale, since es-fr has changed" in cli("info", store.path).stdout
    assert json.loads(cli("info", store.path, "--json").stdout)["stale"] == {
        "en-fr/otic": "es-fr has changed"
    }
    store.export(tmp_path / "all.nq")
    assert stale(Store.from_sources(tmp_path / "all.nq")) == "es-fr has changed"
    assert stale(load(table(french, "gato chat"), store=store.path)) == ""
    load(table(tmp_path / "en-ca.tsv", "cat gat"), store=store.path).remove("en-es")
    assert stale(store) == "en-es was removed, en-ca was added"


def test_a_run_from_a_file_is_not_stale_with_or_without_its_sources(store, examples, tmp_path):
    store.result("en-fr").write(tmp_path / "run.ttl")
    alone = load(tmp_path / "run.ttl", store=tmp_path / "alone")
    assert stale(alone) == stale(load(examples, store=alone.path)) == ""


@pytest.mark.parametrize("kind", ["export", "store"])
def test_an_old_backup_leaves_newer_work_alone(store, tmp_path, caplog, kind):
    load(table(tmp_path / "de-es.tsv", "Katze gato"), store=store.path)
    verdicts = verdicts_of(store)
    give_verdict(verdicts, BENCH, BANQUE, "rejected")
    give_verdict(verdicts, BENCH, BANC, "rejected")
    backup = tmp_path / "backup.nq"
    store.export(backup) if kind == "export" else shutil.copytree(store.path, backup)
    give_verdict(verdicts, BENCH, BANQUE, "")
    give_verdict(verdicts, BENCH, BANC, "accepted")
    load(table(tmp_path / "de-es.tsv", "Hund perro"), store=store.path)
    store.add(infer(store, source="en", target="fr", scorer="oneta", threshold=0.95))
    newer = statements(store)
    assert statements(load(backup, store=store.path)) == newer
    assert caplog.text.count("use --replace") == 2
    load(backup, store=store.path, replace=True)
    assert (len(store.result("en-fr")), "Hund" in forms(store)) == (12, False)
    assert {one.pair: one.accepted for one in verdicts.all().values()} == {(BENCH, BANC): True}


def test_our_own_output_loads_as_a_run_and_not_as_evidence(store, examples, tmp_path):
    store.result("en-fr").write(tmp_path / "out.ttl")
    again = load(examples, tmp_path / "out.ttl", store=tmp_path / "again")
    assert statements(again) == statements(store)
    strict = store.result("en-fr").above(0.95)
    strict.write(tmp_path / "out.ttl")
    assert load(tmp_path / "out.ttl", store=again.path).result("en-fr").translations == strict.translations


def test_one_file_may_hold_two_runs(store, tmp_path):
    runs = [store.result("en-fr"), infer(store, source="en", target="pt")]
    for number, run in enumerate(runs):
        run.write(tmp_path / f"{number}.nt")
    (tmp_path / "both.nt").write_bytes((tmp_path / "0.nt").read_bytes() + (tmp_path / "1.nt").read_bytes())
    loaded = Store.from_sources(tmp_path / "both.nt")
    assert loaded.dictionaries == []
    assert [loaded.result(run.key).translations for run in runs] == [run.translations for run in runs]


def test_the_runs_in_a_plain_export_still_follow_verdicts(store, tmp_path):
    store.export(tmp_path / "all.nt")
    loaded = Store.from_sources(tmp_path / "all.nt")
    assert (names(loaded), loaded.runs) == (["all"], ["en-fr/oneta"])
    give_verdict(loaded, BENCH, BANQUE, "rejected")
    assert not any(b"oneta/bench-noun/banque-noun" in line for line in statements(loaded))
