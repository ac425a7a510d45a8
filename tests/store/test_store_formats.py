"""Exports, and the stores and exports that earlier releases wrote."""

import gc
import json
import shutil

import pytest
from store_views import BANC, BANQUE, BENCH, content, links, names, statements, table, unpacked
from worlds import give_verdict

from tiad_rdf import Store, TiadError, Word, infer, load
from tiad_rdf.model.verdicts import Verdict
from tiad_rdf.open_store import snapshot_of, verdicts_of

DIX = """<dictionary><sdefs><sdef n="n"/><sdef n="m"/></sdefs><section id="main" type="standard">
<e r="LR"><p><l>cric<s n="n"/><s n="m"/></l><r>gato<s n="n"/><s n="m"/></r></p></e>
</section></dictionary>"""
TIME = "2024-05-01T10:00:00Z"


def version(folder):
    return json.loads((folder / "manifest.json").read_text())["version"]


@pytest.fixture
def reviewed(examples, tmp_path):
    store = load(examples, store=tmp_path / "reviewed", base_iri="https://example.org/d/")
    (tmp_path / "apertium-fr-es.fr-es.dix").write_text(DIX)
    (tmp_path / "mine.csv").write_text('en,es,sense\ncat,gato,"a ""pet"""\n')
    load(*tmp_path.glob("*.*"), store=store.path, license="CC0-1.0", credit='A "maker"')
    added = Verdict(BENCH, Word("établi", "noun", "fr"), True, TIME, "First reviewer", True, ("en",))
    with verdicts_of(store).edit() as held:
        held.put(added.key, added)
    give_verdict(store, BENCH, BANQUE, "rejected")
    store.add(
        infer(store, source="en", target="fr", scorer="oneta").described(title="A title", publisher="A press")
    )
    return store


@pytest.mark.parametrize("name", ["all.nq", "all.trig", "all.nq.gz"])
def test_export_and_load_restore_everything(reviewed, tmp_path, caplog, name):
    reviewed.export(tmp_path / name)
    restored = load(tmp_path / name, store=tmp_path / "restored")
    assert content(restored) == content(reviewed)
    ((link,), (glossed,)) = (links(restored)[name] for name in ("apertium-fr-es.fr-es", "mine"))
    assert (link.direction, link.left.gender, link.left.analysis) == ("LR", "masculine", "cric<n><m>")
    assert glossed.sense == 'a "pet"'
    manifest = (reviewed.path / "manifest.json").read_bytes()
    load(tmp_path / name, store=reviewed.path)
    assert (reviewed.path / "manifest.json").read_bytes() == manifest
    assert "WARNING" not in caplog.text


def test_a_store_or_its_export_loads_under_a_new_base(reviewed, tmp_path):
    reviewed.export(tmp_path / "all.nq")
    for source in (reviewed.path, tmp_path / "all.nq"):
        moved = load(source, store=tmp_path / f"{source.stem}-moved", base_iri="https://example.org/e/")
        assert statements(moved) == {line.replace(b"org/d/", b"org/e/") for line in statements(reviewed)}


def test_a_plain_export_holds_each_statement_once_and_no_export_a_rejected_pair(reviewed, tmp_path):
    reviewed.export(tmp_path / "all.nt")
    assert sorted((tmp_path / "all.nt").read_bytes().splitlines()) == sorted(statements(reviewed))
    reviewed.export(tmp_path / "all.nq")
    text = (tmp_path / "all.nq").read_text()
    assert "oneta/bench-noun/banc-noun" in text
    assert "oneta/bench-noun/banque-noun" not in text
    assert "/review/en/bench-noun/fr/banque-noun" in text


@pytest.mark.parametrize("lost", [lambda line: '\\"parts\\"' in line, lambda line: '"UEsD' in line])
def test_an_export_that_lost_lines_is_refused(store, tmp_path, lost):
    store.export(tmp_path / "all.nq")
    lines = (tmp_path / "all.nq").read_text().splitlines(keepends=True)
    (tmp_path / "all.nq").write_text("".join(line for line in lines if not lost(line)))
    with pytest.raises(TiadError, match="cut short"):
        load(tmp_path / "all.nq", store=tmp_path / "restored")


def test_a_word_that_was_edited_in_an_export_is_taken(tmp_path, caplog):
    Store.from_sources(table(tmp_path / "en-es.tsv", "cat gato")).export(tmp_path / "all.nq")
    (tmp_path / "all.nq").write_text((tmp_path / "all.nq").read_text().replace('"gato"', '"gata"'))
    assert links(Store.from_sources(tmp_path / "all.nq"))["en-es"][0].right.word.form == "gata"
    assert "en-es was edited" in caplog.text


def test_an_edit_of_an_exports_default_graph_alone_is_refused(tmp_path):
    Store.from_sources(table(tmp_path / "en-es.tsv", "cat gato")).export(tmp_path / "all.nq")
    (tmp_path / "all.nq").write_text((tmp_path / "all.nq").read_text().replace('"gato"@es .', '"gata"@es .'))
    with pytest.raises(TiadError, match=r"default graph of .* was edited"):
        Store.from_sources(tmp_path / "all.nq")


def test_a_copy_with_an_older_manifest_loses_no_data(store, tmp_path):
    copy = tmp_path / "copy"
    copy.mkdir()
    shutil.copy(store.path / "manifest.json", copy)
    store.add(infer(store, source="en", target="pt"))
    gc.collect()
    shutil.copytree(store.path / "data", copy / "data")
    before = sorted(copy.rglob("*.zip"))
    with pytest.raises(TiadError, match="missing or incomplete"):
        load(table(tmp_path / "en-it.tsv", "cat gatto"), store=copy)
    assert before and sorted(copy.rglob("*.zip")) == before


def test_format_1_opens_whole_and_migrates_on_its_first_change(tmp_path):
    folder = unpacked("store-format-1", tmp_path)
    store = Store.open(folder)
    assert names(store) == ["en-ca", "en-es", "es-pt", "fr-ca", "fr-es"]
    assert (
        len(store.result("en-fr/oneta")) == len(infer(store, source="en", target="fr", scorer="oneta")) == 11
    )
    assert {verdict.pair: verdict.accepted for verdict in verdicts_of(store).all().values()} == {
        (BENCH, BANC): True,
        (BENCH, BANQUE): False,
    }
    assert len(store.graph.query("SELECT ?t WHERE { ?t a vartrans:Translation }")) == 34 + 11
    before = content(store)
    with pytest.raises(TiadError):
        store.remove("nothing")
    assert version(folder) == 1
    store.add(infer(store, source="es", target="ca"))
    store.remove("es-ca")
    assert (version(folder), content(store)) == (3, before)
    gc.collect()  # The rdflib graph was still reading the old generation.
    assert not any(folder.glob("data/*/graph"))


@pytest.mark.parametrize("source", ["store", "export.nq", "export.trig"])
def test_format_1_and_its_exports_load_with_tables_rights_and_old_language_codes(tmp_path, source):
    unpacked("store-format-1-tables", tmp_path)
    for store in (Store.from_sources(tmp_path / source), load(tmp_path / source, store=tmp_path / "new")):
        assert store.base_iri == "https://example.org/d/"
        assert {own.credit for own in store.dictionaries} == {"A maker"}
        assert [row.target.form for row in store.result("en-fr")] == ["chat", "maison"]
        assert [verdict.reviewer for verdict in verdicts_of(store).all().values()] == ["", "R1"]
        snapshot = snapshot_of(store)
        assert snapshot.stale(snapshot.contents.find("en-fr", "run")) == ""
        assert snapshot.genders == {}
        result = infer(store, source="hbs", target="en", scorer="otic")
        assert (result.source, len(result)) == ("sr-Latn", 2)


def test_a_damaged_part_of_format_1_does_not_stop_its_migration(tmp_path):
    folder = unpacked("store-format-1-tables", tmp_path)
    for part in json.loads((folder / "manifest.json").read_bytes())["parts"]:
        if part["name"] in ("en-es", "en-fr/otic"):
            for path in folder.glob(f"data/*/parts/{part['key']}.*"):
                path.write_bytes(b"\x1f\x8b")
    store = Store.open(folder)
    store.remove("en-es")
    with pytest.raises(TiadError, match="and with it the run en-fr/otic"):
        store.export(tmp_path / "all.nq")
    store.remove("en-fr")
    store.export(tmp_path / "all.nq")
    assert len(Store.from_sources(tmp_path / "all.nq").dictionaries) == 2


@pytest.mark.parametrize("source", ["store", "export.nq", "export.trig"])
def test_format_2_and_its_exports_open_whole(tmp_path, source):
    unpacked("store-format-2", tmp_path)
    for store in (Store.from_sources(tmp_path / source), load(tmp_path / source, store=tmp_path / "new")):
        assert names(store) == ["apertium-fr-es.fr-es", "en-es", "fr-es", "mine"]
        assert {own.credit for own in store.dictionaries} == {"A maker"}
        jack, result = links(store)["apertium-fr-es.fr-es"][0], store.result("en-fr")
        assert (jack.left.analysis, jack.left.gender, jack.direction) == ("cric<n><m>", "masculine", "LR")
        assert links(store)["mine"][0].sense == 'a "tool"'
        assert (len(result), result.title) == (12, "A title")
        assert [row.target.form for row in result if row.source == BENCH] == ["établi", "banc"]
        assert ("jack<n>", "cric<n><m>") in result.evidence().analyses.values()
        assert store.graph.query("ASK { ?word owl:sameAs <https://example.net/jack> }")
        give_verdict(store, BENCH, BANQUE, "")
        assert len(store.result("en-fr")) == 13


@pytest.mark.parametrize("source", ["store", "export.nq"])
def test_the_glosses_of_format_2_become_the_senses_that_their_files_give(tmp_path, source):
    unpacked("store-format-2-glosses", tmp_path)
    fresh = snapshot_of(Store.from_sources(tmp_path / "cy-en.tsv", tmp_path / "words.lift")).senses
    for store in (Store.from_sources(tmp_path / source), load(tmp_path / source, store=tmp_path / "new")):
        stated = snapshot_of(store).senses
        *with_words, without_word = stated.between("cy", "fr")
        assert [(sense.key, sense.number, sense.gloss) for sense in with_words] == [
            (sense.key, sense.number, sense.gloss) for sense in fresh.between("cy", "fr")[:-1]
        ]
        assert without_word.headword.form == "yn"
        assert stated.between("br", "fr") == fresh.between("br", "fr")
        saved = [(row.source.form, row.target.form) for row in store.result("cy-fr")]
        assert saved == [
            ("afal", "pomme"),
            ("mainc", "établi"),
            ("mainc", "banc"),
            ("tai", "maison"),
            ("tŷ", "maison"),
        ]
        again = infer(store, source="cy", target="fr")
        assert [(row.source.form, row.target.form) for row in again] == saved
        assert again.translations[0].source_sense.gloss == "an apple (fruit)"


@pytest.mark.parametrize("source", ["store", "export.nq"])
def test_format_3_and_its_exports_open_whole(tmp_path, source):
    unpacked("store-format-3", tmp_path)
    for store in (Store.from_sources(tmp_path / source), load(tmp_path / source, store=tmp_path / "new")):
        assert names(store) == ["terms", "welsh"]
        result = store.result("cy-fr")
        assert [sense.gloss for sense in result.senses] == ["zebra", "an apple (fruit)", "bench", "PROG"]
        rows = {row.target.form: row for row in result}
        assert rows["pomme"].source_sense.glosses[0].notes == ("fruit",) and rows["pomme"].concept.definition
        assert rows["siège"].checked and rows["siège"].source_sense.gloss == "bench" and "banc" not in rows
        assert [concept.concept.key for concept in snapshot_of(store).concepts()] == ["c1"]
