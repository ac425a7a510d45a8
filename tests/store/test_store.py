import json
import shutil
from pathlib import Path

import pytest
import rdflib
from store_views import content, names, statements, table

from tiad_rdf import Store, TiadError, infer, load
from tiad_rdf.open_store import snapshot_of


@pytest.fixture
def words(tmp_path):
    return table(tmp_path / "en-es.tsv", "cat gato", "house casa")


def test_loading_and_saving_the_same_again_changes_nothing(store, examples):
    manifest = (store.path / "manifest.json").read_bytes()
    load(examples, store=store.path)
    store.add(infer(store, source="en", target="fr", scorer="oneta"))
    assert (store.path / "manifest.json").read_bytes() == manifest


def test_only_sparql_builds_the_index(store, cli, tmp_path):
    cli("explain", store.path, "--from", "en", "--to", "fr", "--word", "bench")
    cli("info", store.path)
    cli("export", store.path, "-o", tmp_path / "all.nq")
    cli("remove", store.path, "es-pt")
    assert sorted(path.name for path in store.path.iterdir()) == ["data", "manifest.json"]


def test_removing_leaves_what_loading_the_rest_would_give(store, examples):
    assert store.remove("en-fr") == "en-fr/oneta"
    assert store.remove("ES-EN") == "en-es"
    rest = Store.from_sources(*(path for path in examples.iterdir() if path.stem != "en-es"))
    assert statements(store) == statements(rest)
    assert len(list(store.path.glob("data/*/parts/*"))) == 8


def test_saving_again_replaces_the_run_and_other_names_stay(store):
    store.add(infer(store, source="en", target="fr", scorer="oneta", name="all"))
    strict = infer(store, source="en", target="fr", scorer="oneta", threshold=0.95)
    store.add(strict)
    assert store.runs == ["en-fr/all", "en-fr/oneta"]
    assert store.result("en-fr/oneta").translations == strict.translations
    assert store.result("en-fr/oneta").evidence() == strict.evidence()
    with pytest.raises(TiadError, match="could mean en-fr/all or en-fr/oneta"):
        store.remove("en-fr")


def test_a_run_outlives_its_store_and_later_changes(store, examples, tmp_path):
    temporary = Store.from_sources(examples, store)
    runs = [store.result("en-fr"), temporary.result("en-fr")]
    store.remove("en-fr")
    del temporary
    assert runs[0].evidence().origins == runs[1].evidence().origins != {}


def test_one_bad_file_among_many_loads_nothing(store, words, tmp_path):
    before = content(store)
    (tmp_path / "broken.ttl").write_text("<a> <b> .")
    for folder in (store.path, tmp_path / "new"):
        with pytest.raises(TiadError, match=r"broken\.ttl"):
            load(words, tmp_path / "broken.ttl", store=folder)
    assert content(Store.open(store.path)) == before
    assert not (tmp_path / "new").exists()


def test_a_folder_that_is_no_store_is_refused_and_untouched(words, tmp_path):
    with pytest.raises(TiadError, match="is not a tiad-rdf store"):
        load(words, store=tmp_path)
    with pytest.raises(TiadError, match="does not exist"):
        Store.open(tmp_path / "typo")
    assert list(tmp_path.iterdir()) == [words]


def test_a_later_format_is_refused(store, words):
    path = store.path / "manifest.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), "version": 99}))
    for action in (lambda: Store.open(store.path), lambda: load(words, store=store.path)):
        with pytest.raises(TiadError, match="Upgrade tiad-rdf"):
            action()
    assert any(store.path.glob("data/*/parts/*"))


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("{")])
def test_a_lost_manifest_names_its_spare_and_nothing_is_overwritten(store, words, damage):
    before = content(store)
    damage(store.path / "manifest.json")
    with pytest.raises(TiadError, match=r"Copy (\S+) over \S+$") as caught:
        load(words, store=store.path)
    shutil.copy(str(caught.value).split()[-3], store.path / "manifest.json")
    assert content(Store.open(store.path)) == before


def truncate(path):
    path.write_bytes(path.read_bytes()[:-30])


@pytest.mark.parametrize("damage", [truncate, Path.unlink])
@pytest.mark.parametrize(("name", "file"), [("es-pt", "given"), ("es-pt", "table"), ("en-fr/oneta", "table")])
def test_a_damaged_file_is_named_and_the_rest_can_be_saved(store, cli, tmp_path, damage, name, file):
    contents = snapshot_of(store).contents
    path = getattr(contents.files(contents.parts[name]), file)
    damage(path)
    message = cli("export", store.path, "-o", tmp_path / "all.nq", status=1).stderr
    assert str(path) in message
    assert not (tmp_path / "all.nq").exists()
    cli(*message.split("`")[1].split()[1:])
    cli("export", store.path, "-o", tmp_path / "all.nq")
    assert len(store.dictionaries) + len(store.runs) == 5


def test_loading_and_saving_again_mend_damaged_files(store, examples):
    before = content(store)
    for path in store.path.glob("data/*/parts/*"):
        truncate(path)
    load(examples, store=store.path)
    store.add(infer(store, source="en", target="fr", scorer="oneta"))
    assert content(store) == before


def test_the_cache_is_disposable(store):
    before = infer(store, source="en", target="fr", scorer="oneta").translations
    for path in (store.path / "cache").iterdir():
        path.write_bytes(path.read_bytes()[:40])
    assert infer(Store.open(store.path), source="en", target="fr", scorer="oneta").translations == before
    shutil.rmtree(store.path / "cache")
    assert infer(Store.open(store.path), source="en", target="fr", scorer="oneta").translations == before


def test_an_open_store_and_an_rdflib_graph_are_sources(store, examples, words, tmp_path):
    temporary = Store.from_sources(words)
    assert names(load(temporary, store=tmp_path / "kept")) == ["en-es"]
    assert content(Store.from_sources(store)) == content(store)
    graph = rdflib.Graph(identifier="https://example.org/french").parse(examples / "fr-es.ttl")
    both = Store.from_sources(temporary, graph)
    assert names(both) == ["en-es", "french"]
    assert ("house", "maison") in [
        (row.source.form, row.target.form) for row in infer(both, source="en", target="fr", scorer="oneta")
    ]
    with pytest.raises(TiadError, match="A list is no source"):
        Store.from_sources([words])


def test_load_and_info_say_how_a_file_was_read(cli, tmp_path):
    (tmp_path / "en-sw.csv").write_text("sw,en\ndirisha,window\nmlango,door\nnyumba,house\n")
    loaded = cli("load", tmp_path / "en-sw.csv", "--store", tmp_path / "store")
    assert "en-sw.csv: Swahili dirisha = English window, 3 pairs" in loaded.stderr
    assert "Swahili dirisha = English window" in cli("info", tmp_path / "store").stdout
