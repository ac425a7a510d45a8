"""Which evidence a run draws on, and that TIAD's figures never rest on the inventory's translations."""

import json

import pytest

import tiad_rdf
from tiad_rdf import Store, TiadError, infer, load
from tiad_rdf.inference import inventory_route

INVENTORY = "sense inventory"


@pytest.fixture
def welsh(tmp_path):
    path = tmp_path / "cy-en.tsv"
    path.write_text("ci\ta dog\tnoun\ntŷ\ta house\tnoun\n", encoding="utf-8")
    return path


@pytest.fixture
def forbidden(monkeypatch):
    def refuse(*arguments):
        raise AssertionError("The inventory's translations were used.")

    monkeypatch.setattr(inventory_route, "through_inventory", refuse)


def names(result):
    return {used.name for used in result.inputs}


def first(result, form):
    return next(row.target.form for row in result if row.source.form == form)


def test_one_dictionary_goes_through_the_inventory_under_one_licence(welsh):
    result = infer(Store.from_sources(welsh), source="cy", target="ru")
    assert names(result) == {"cy-en", INVENTORY}
    assert [used.license for used in result.inputs if used.license] == [
        "https://spdx.org/licenses/CC-BY-SA-4.0"
    ]
    assert first(result, "ci") == "собака"
    assert all(row.concept.definition for row in result)


def test_the_inventory_leads_to_the_dictionary_too(welsh):
    result = infer(Store.from_sources(welsh), source="ru", target="cy")
    assert first(result, "собака") == "ci"


def test_sources_that_connect_are_enough_unless_the_inventory_is_asked_for(welsh, examples):
    assert INVENTORY not in names(infer(Store.from_sources(welsh, examples), source="cy", target="fr"))
    both = infer(Store.from_sources(welsh, examples, inventory=True), source="cy", target="fr")
    assert {"cy-en", "en-es", INVENTORY} <= names(both)
    assert first(both, "ci") == "chien"


def test_a_store_remembers_to_do_without_the_inventory(welsh, tmp_path):
    store = load(welsh, store=tmp_path / "store", inventory=False)
    with pytest.raises(TiadError, match="No dictionary holds the language 'ru'"):
        infer(Store.open(store.path), source="cy", target="ru")
    assert len(infer(Store.from_sources(store.path, inventory=True), source="cy", target="ru"))


def test_dictionaries_bridge_to_languages_that_the_inventory_lacks(tmp_path):
    (tmp_path / "sjd-ru.tsv").write_text("пе̄ннэ\tсобака\tnoun\n", encoding="utf-8")
    (tmp_path / "gl-es.tsv").write_text("can\tperro\tnoun\n", encoding="utf-8")
    store = Store.from_sources(tmp_path, bundled=False)
    (row,) = infer(store, source="sjd", target="gl")
    assert [word.form for word in (*row.paths[0], row.target)] == ["собака", "perro", "can"]


@pytest.mark.slow
def test_a_note_rules_out_senses_in_a_language_that_only_apertium_has(tmp_path):
    rows = "ffynnon\tspring (of water)\tnoun\ngellygen\tpear (tree)\tnoun\nci\ta dog\tnoun\n"
    (tmp_path / "cy-en.tsv").write_text(rows, encoding="utf-8")
    result = infer(Store.from_sources(tmp_path / "cy-en.tsv"), source="cy", target="oc")
    assert [first(result, form) for form in ("ffynnon", "gellygen", "ci")] == ["font", "perièr", "can"]
    assert {row.target.form for row in result}.isdisjoint({"prima", "primauera", "printemps", "pera"})


def test_the_authors_gloss_in_the_target_language_is_no_evidence(tmp_path):
    rows = "Welsh\tEnglish\tFrench\nci\ta dog\tgirafe\ncath\ta cat\t\n"
    (tmp_path / "a.tsv").write_text(rows, encoding="utf-8")
    result = infer(Store.from_sources(tmp_path / "a.tsv"), source="cy", target="fr", threshold=0)
    assert (first(result, "ci"), first(result, "cath")) == ("chien", "chat")
    assert "girafe" not in [row.target.form for row in result]


def test_a_saved_run_keeps_its_senses_and_concepts(welsh, tmp_path):
    store = load(welsh, store=tmp_path / "store")
    result = infer(store, source="cy", target="de")
    store.add(result)
    saved = Store.open(store.path).result("cy-de")
    assert (saved.translations, saved.senses) == (result.translations, result.senses)


def test_two_languages_of_the_inventory_need_no_dictionary(cli):
    done = cli("explain", "--word", "anjing", "--from", "id", "--to", "fr")
    assert done.stdout.split("\n\n")[1].startswith("  chien: ")
    assert "Apertium" not in done.stderr


def test_info_lists_the_inventorys_languages(cli, welsh):
    sizes = json.loads(cli("info", welsh, "--json").stdout)["inventory"]
    assert len(sizes) >= 45 and sizes["sw"] > 1000
    assert "Swahili" in cli("info", welsh).stdout


def test_a_thin_language_says_how_much_it_reached(cli, welsh):
    done = cli("infer", welsh, "--from", "cy", "--to", "sw")
    assert "words of Swahili" in done.stderr and "of 2 headwords" in done.stderr


def test_submit_and_holdout_use_none_of_its_translations(cli, examples, forbidden, tmp_path):
    store = Store.from_sources(examples)
    assert len(tiad_rdf.submit(store, tmp_path)) == 6
    assert tiad_rdf.holdout(Store.from_sources(examples, inventory=True), source="en", target="es")
    assert "TIAD forbids" in cli("submit", examples, "-o", tmp_path, "--inventory", status=1).stderr


def test_submit_does_not_fall_back_on_it(examples, forbidden, tmp_path):
    with pytest.raises(TiadError, match="No dictionary holds"):
        tiad_rdf.submit(Store.from_sources(examples / "en-es.ttl", bundled=False), tmp_path)


@pytest.mark.slow
def test_the_readmes_english_french_uses_none_of_its_translations(cli, forbidden):
    assert "house\tmaison\tnoun\t" in cli("infer", "--from", "en", "--to", "fr").stdout


@pytest.mark.parametrize("languages", [("zu", "fr"), ("fr", "zu")])
def test_only_the_language_that_nothing_has_is_blamed(cli, languages):
    source, target = languages
    message = cli("infer", "--from", source, "--to", target, status=1).stderr
    assert "No dictionary holds the language 'zu'" in message and "sense inventory" in message
