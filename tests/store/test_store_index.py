"""The index is derived data, and always agrees with the parts and the verdicts."""

import random
import re
import shutil

import pyoxigraph as ox
import pytest
from contract import QUERIES
from store_views import BANC, BANQUE, BENCH, indexed, statements, table
from worlds import give_verdict

from tiad_rdf import Store, Word, WordGraph, infer, load
from tiad_rdf.model.verdicts import Verdict, pair, verdict_key
from tiad_rdf.open_store import snapshot_of, verdicts_of
from tiad_rdf.sparql import shards
from tiad_rdf.sparql.index import index_of
from tiad_rdf.store.verdicts import now

BANQUES = """SELECT ?t WHERE { ?t a tiad:InferredTranslation .
  FILTER (STRENDS(STR(?t), "/bench-noun/banque-noun")) }"""


def afresh(store):
    graph = ox.Store()
    graph.load(b"\n".join(statements(store)), ox.RdfFormat.N_TRIPLES)
    return sorted(map(str, graph))


def test_the_next_query_sees_a_verdict_and_its_withdrawal_after_a_new_save(store):
    graph = store.graph
    assert len(graph.query(BANQUES)) == 1
    give_verdict(Store.open(store.path), BANQUE, BENCH, "rejected")
    assert len(graph.query(BANQUES)) == 0
    assert graph.query("ASK { ?v a tiad:Verdict ; tiad:accepted false }").askAnswer
    store.add(infer(store, source="en", target="fr", scorer="oneta").described(title="Saved again"))
    assert len(store.result("en-fr")) == 11
    give_verdict(store, BENCH, BANQUE, "")
    assert (len(store.result("en-fr")), len(store.graph.query(BANQUES))) == (12, 1)


@pytest.mark.slow
def test_a_shared_triple_comes_back_once_and_outlives_one_of_its_owners(store):
    query = 'SELECT ?form WHERE { ?form ontolex:writtenRep "house"@en }'
    assert len(store.graph.query(query)) == 1
    store.remove("en-es")
    store.remove("en-fr/oneta")
    assert len(store.graph.query(query)) == 1
    store.remove("en-ca")
    assert len(store.graph.query(query)) == 0


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_after_any_changes_the_index_is_what_a_new_one_would_be(store, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(shards, "_ROWS_A_SLICE", 4)
    chance = random.Random(seed)
    pairs = [row[:2] for row in store.result("en-fr")] + [(BENCH, Word("établi", "noun", "fr"))]

    def judge():
        words, accepted = chance.choice(pairs), chance.random() < 0.6
        preferred = ("en",) * (accepted and chance.random() < 0.5)
        with verdicts_of(store).edit() as held:
            is_added = accepted and words == pairs[-1]
            held.put(verdict_key(*words), Verdict(*pair(*words), accepted, now(), "", is_added, preferred))

    def edit():
        rows = chance.sample(["bench banco", "house casa", "cat gato", "seat banco"], 2)
        load(table(tmp_path / "en-es-mine.tsv", *rows), store=store.path, credit=f"Maker {chance.random()}")

    def save():
        source, target = chance.sample(["en", "fr"], 2)
        store.add(infer(store, source=source, target=target, scorer="otic", threshold=chance.random()))

    def remove():
        if store.runs:
            store.remove(chance.choice(store.runs))

    for change in [judge, judge, edit, save, remove, lambda: give_verdict(store, *pairs[0], "")] * 3:
        change()
        assert indexed(store) == afresh(store)
    assert len(list(store.path.glob("index/*/graph"))) <= 2


def test_the_slices_of_a_run_make_up_its_own_file(store, tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "_ROWS_A_SLICE", 3)
    give_verdict(store, BENCH, BANQUE, "rejected")
    give_verdict(store, BENCH, BANC, "accepted")
    store.result("en-fr").write(tmp_path / "run.nt")
    for dictionary in store.dictionaries:
        store.remove(dictionary.name)
    written = ox.Store()  # It writes decimals as the store does.
    written.load(path=tmp_path / "run.nt")
    dump = written.dump(format=ox.RdfFormat.N_TRIPLES, from_graph=ox.DefaultGraph())
    assert statements(store) <= set(dump.splitlines())
    # Only the file has what it needs to stand alone. In a store, the sources say that.
    for line in set(dump.splitlines()) - statements(store):
        assert re.search(rb"/lime#|vocab:(modelVersion|form|partOfSpeech)>", line)


def test_a_change_to_the_index_reads_no_other_part(store):
    indexed(store)
    store.add(infer(store, source="en", target="fr", scorer="oneta", threshold=0.95))
    expected, contents = afresh(store), snapshot_of(store).contents
    for part in contents.of_kind("dictionary"):
        for path in contents.files(part).paths:
            path.write_bytes(bytes(path.stat().st_size))
    assert indexed(store) == expected


@pytest.mark.slow
def test_a_deleted_or_damaged_index_is_built_again(store):
    before = indexed(store)
    shutil.rmtree(store.path / "index")
    assert indexed(store) == before
    max(store.path.glob("index/*/graph/*.sst"), key=lambda path: path.stat().st_size).write_bytes(b"")
    assert indexed(Store.open(store.path)) == before


@pytest.mark.slow
def test_an_index_under_another_base_follows_verdicts_and_few_bases_are_kept(store):
    give_verdict(store, BENCH, BANQUE, "rejected")
    for name in "abc":
        base = f"https://example.org/{name}/"
        moved = indexed(Store.open(store.path), base)
    assert len(list(store.path.glob("index/*/graph"))) == 2
    assert moved == sorted(line.replace(store.base_iri, base) for line in indexed(store))


def test_a_graph_of_a_temporary_store_follows_its_changes(examples):
    store = Store.from_sources(examples)
    graph = store.graph
    store.add(infer(store, source="en", target="fr", scorer="oneta"))
    del store
    assert len(graph.query(BANQUES)) == 1


def test_the_layer_holds_the_links_of_the_word_graph(store):
    snapshot = snapshot_of(store)
    rows = index_of(snapshot).engine.query((QUERIES / "links.rq").read_text())
    pairs = [tuple(snapshot.contents.iris.word_at(node.value) for node in row) for row in rows]
    assert WordGraph.from_pairs(pairs).digest == snapshot.word_graph.digest
