import json
import shutil
from pathlib import Path

import pytest

from tiad_rdf import Store, TiadError, Word, infer, load
from tiad_rdf.store.handle import snapshot_of, verdicts_of

BENCH, BANQUE, BANC = Word("bench", "noun", "en"), Word("banque", "noun", "fr"), Word("banc", "noun", "fr")


def triples(store):
    return sorted(map(str, snapshot_of(store).engine()))


def names(store):
    return [dictionary.name for dictionary in store.dictionaries]


def content(store):
    runs = {
        name: (run.translations, dict(run.settings)) for name in store.runs for run in [store.result(name)]
    }
    return store.base_iri, store.dictionaries, runs, verdicts_of(store).all(), triples(store)


@pytest.fixture
def words(tmp_path):
    path = tmp_path / "en-es.tsv"
    path.write_text("cat\tnoun\ten\tgato\tnoun\tes\nhouse\tnoun\ten\tcasa\tnoun\tes\n")
    return path


def test_loading_the_same_files_again_changes_nothing(store, examples):
    manifest = (store.path / "manifest.json").read_bytes()
    load(examples, store=store.path)
    store.add(infer(store, source="en", target="fr"))
    assert (store.path / "manifest.json").read_bytes() == manifest


def test_a_shared_triple_comes_back_once_and_outlives_one_of_its_owners(store):
    query = 'SELECT ?form WHERE { ?form ontolex:writtenRep "house"@en }'
    assert len(store.graph.query(query)) == 1
    store.remove("en-es")
    store.remove("en-fr/oneta")
    assert len(store.graph.query(query)) == 1
    store.remove("en-ca")
    assert len(store.graph.query(query)) == 0


def test_removing_leaves_what_loading_the_rest_would_give(store, examples):
    assert store.remove("en-fr") == "en-fr/oneta"
    assert store.remove("ES-EN") == "en-es"
    rest = Store.from_sources(*(path for path in examples.iterdir() if path.stem != "en-es"))
    assert triples(store) == triples(rest)
    assert (
        infer(store, source="en", target="fr").translations
        == infer(rest, source="en", target="fr").translations
    )


def test_an_edited_file_replaces_its_earlier_self(words, tmp_path):
    load(words, store=tmp_path / "store")
    words.write_text("dog\tnoun\ten\tperro\tnoun\tes\n")
    assert triples(load(words, store=tmp_path / "store")) == triples(Store.from_sources(words))


def test_a_namesake_from_elsewhere_is_added_unless_it_is_to_replace(store, words, tmp_path):
    other = load(store.path, store=tmp_path / "other")
    assert {"en-es", "en-es-2"} < set(names(load(words, store=store.path)))
    assert store.graph.query('ASK { ?d a tiad:SourceDictionary ; dct:title "en-es-2" }').askAnswer
    replaced = load(words, store=other.path, replace=True)
    assert [own.sizes for own in replaced.dictionaries if "en-es" in own.name] == [{("en", "es"): 2}]


def test_saving_again_replaces_the_run_and_other_names_stay(store):
    store.add(infer(store, source="en", target="fr", name="all"))
    strict = infer(store, source="en", target="fr", threshold=0.95)
    store.add(strict)
    assert store.runs == ["en-fr/all", "en-fr/oneta"]
    assert store.result("en-fr/oneta").translations == strict.translations
    count = "SELECT ?t WHERE { ?t lexinfo3:translationConfidence ?c }"
    assert len(store.graph.query(count)) == len(strict) + 12 < 24
    with pytest.raises(TiadError, match="could mean en-fr/all or en-fr/oneta"):
        store.remove("en-fr")


def test_a_temporary_store_takes_runs_too(examples):
    store = Store.from_sources(examples)
    graph = store.graph
    store.add(infer(store, source="en", target="fr"))
    assert len(graph.query("SELECT ?t WHERE { ?t a tiad:InferredTranslation }")) == 12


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
    with pytest.raises(TiadError, match=r"Copy (\S+) over it") as caught:
        load(words, store=store.path)
    shutil.copy(str(caught.value).split()[-3], store.path / "manifest.json")
    assert content(Store.open(store.path)) == before


def test_the_cache_is_disposable(store):
    before = infer(store, source="en", target="fr").translations
    for path in (store.path / "cache").iterdir():
        path.write_bytes(path.read_bytes()[:40])
    assert infer(Store.open(store.path), source="en", target="fr").translations == before
    shutil.rmtree(store.path / "cache")
    assert infer(Store.open(store.path), source="en", target="fr").translations == before


@pytest.fixture
def reviewed(examples, words, tmp_path):
    store = load(examples, store=tmp_path / "reviewed", base_iri="https://example.org/d/")
    load(words, store=store.path, license="CC0-1.0", credit='A "maker"')
    verdicts_of(store).record(BENCH, BANC, accepted=True, reviewer="First reviewer")
    verdicts_of(store).record(BENCH, BANQUE, accepted=False)
    store.add(infer(store, source="en", target="fr").described(title="A title", publisher="A press"))
    return store


@pytest.mark.parametrize("name", ["all.nq", "all.trig", "all.nq.gz"])
def test_export_and_load_restore_everything(reviewed, tmp_path, name):
    reviewed.export(tmp_path / name)
    restored = load(tmp_path / name, store=tmp_path / "restored")
    assert content(restored) == content(reviewed)
    assert content(load(tmp_path / name, store=reviewed.path)) == content(restored)


def test_a_store_loads_into_another_under_a_new_base(reviewed, tmp_path):
    moved = load(reviewed.path, store=tmp_path / "moved", base_iri="https://example.org/e/")
    assert triples(moved) == sorted(line.replace("org/d/", "org/e/") for line in triples(reviewed))


def test_a_rejected_pair_stays_out_of_exports_and_reruns(store, tmp_path):
    verdicts_of(store).record(BANQUE, BENCH, accepted=False)
    store.export(tmp_path / "all.nt")
    text = (tmp_path / "all.nt").read_text()
    assert "oneta/bench-noun/banc-noun" in text
    assert "oneta/bench-noun/banque-noun" not in text
    assert "/review/en/bench-noun/fr/banque-noun" in text
    assert len(infer(store, source="fr", target="en")) == len(store.result("en-fr")) == 11


def test_an_export_that_is_cut_short_is_refused(store, tmp_path):
    store.export(tmp_path / "all.nq")
    lines = (tmp_path / "all.nq").read_text().splitlines(keepends=True)
    (tmp_path / "all.nq").write_text("".join(lines[:-20]))
    with pytest.raises(TiadError, match="cut short"):
        load(tmp_path / "all.nq", store=tmp_path / "restored")


def test_our_own_output_loads_as_a_run_and_not_as_evidence(store, examples, tmp_path):
    store.result("en-fr").write(tmp_path / "out.ttl")
    again = Store.from_sources(examples, tmp_path / "out.ttl")
    assert again.runs == ["en-fr/oneta"]
    assert triples(again) == triples(store)


def test_a_store_of_format_1_opens_whole_and_takes_changes(tmp_path, words):
    shutil.unpack_archive(
        Path(__file__).parents[1] / "fixtures" / "store-format-1.tar.xz", tmp_path, filter="data"
    )
    store = Store.open(tmp_path / "store")
    assert names(store) == ["en-ca", "en-es", "es-pt", "fr-ca", "fr-es"]
    assert len(store.result("en-fr/oneta")) == 11
    assert {words: verdict.accepted for words, verdict in verdicts_of(store).all().items()} == {
        (BENCH, BANC): True,
        (BENCH, BANQUE): False,
    }
    assert len(store.graph.query("SELECT ?t WHERE { ?t a vartrans:Translation }")) == 34 + 11
    assert len(infer(load(words, store=store.path), source="en", target="fr")) == 11
