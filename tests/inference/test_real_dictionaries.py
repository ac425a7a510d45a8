"""One dictionary of glosses into another language."""

import pandas as pd
import pytest
from reading import links_in

import tiad_rdf
from tiad_rdf import Store, TiadError, infer, load

GLOSSES = """\
ci\t(zoology) a dog\tnoun
mainc\ta bench (long seat), form\tnoun
mainc\tspring\tnoun
canu\t(transitive) to sing\tverb
tai\thouses\tnoun
plas\ta large house\tnoun
afalau\tplural of afal\tnoun
afal\tapple\tnoun
yn\tPST2\tparticle
cwm\tcombe\tnoun
"""
CY_FR = {"source": "cy", "target": "fr"}


@pytest.fixture
def welsh(tmp_path):
    (tmp_path / "cy-en.tsv").write_text(GLOSSES)
    return tmp_path / "cy-en.tsv"


def first_choices(result):
    return {row.source.form: row.target.form for row in reversed(result.translations)}


def test_a_gloss_its_lemma_its_head_word_or_its_reference_is_translated(welsh, examples):
    result = infer(Store.from_sources(welsh, examples), **CY_FR, threshold=0)
    expected = {"mainc": "banc", "canu": "chanter", "tai": "maison", "plas": "maison", "afalau": "pomme"}
    assert first_choices(result).items() >= expected.items()
    best = {row.source.form: row.confidence for row in reversed(result.translations)}
    assert best["plas"] < best["afal"]


def test_the_entrys_senses_and_glosses_reach_the_store_and_the_rdf(welsh, examples, tmp_path):
    store = load(welsh, examples, store=tmp_path / "store")
    store.add(result := infer(store, **CY_FR))
    senses = {row.target.form: row.sense for row in result if row.source.form == "mainc"}
    assert (senses["banc"], senses["printemps"]) == (0, 1)
    query = """SELECT ?gloss ?sense ?place {
        ?node tiad:gloss ?gloss ; tiad:senseNumber ?sense .
        [] vartrans:source ?node ; tiad:place ?place ;
           vartrans:target/ontolex:isSenseOf/tiad:form "form"@en }"""
    assert [[term.toPython() for term in row] for row in store.graph.query(query)] == [
        ["a bench (long seat), form", 1, 2]
    ]
    result.write(tmp_path / "out.html")
    assert "a bench (long seat), form" in (tmp_path / "out.html").read_text()


def test_what_got_nothing_is_counted_and_listed(cli, welsh, examples, tmp_path):
    done = cli("infer", welsh, examples, "--from", "cy", "--to", "fr", "--missing", tmp_path / "rest.tsv")
    rest = dict(line.split("\t")[::2] for line in (tmp_path / "rest.tsv").read_text().splitlines()[1:])
    assert (rest["yn"], rest["cwm"]) == (
        "its glosses hold no word",
        "no other dictionary has its translations",
    )
    assert f"{9 - len(rest)} of 9 headwords" in done.stderr


def test_no_split_takes_each_cell_as_one_word(welsh):
    words = {link.right.word.form for link in links_in(Store.from_sources(welsh, split=False))}
    assert {"(transitive) to sing", "PST2"} < words


def test_a_missing_dictionary_is_named(welsh):
    with pytest.raises(TiadError, match=r"Add a dictionary between Zulu and .*FreeDict"):
        infer(Store.from_sources(welsh), source="cy", target="zu")
    with pytest.raises(TiadError, match="French"):
        infer(Store.from_sources(welsh, bundled=False, inventory=False), **CY_FR)


def test_spelling_alone_joins_no_unrelated_words(tmp_path):
    (tmp_path / "sw-en.tsv").write_text("nazi\tcoconut\tnoun\nelimika\tbe educated\tverb\nmbwa\tdog\tnoun\n")
    (tmp_path / "en-es.tsv").write_text("dog\tperro\tnoun\n")
    (tmp_path / "es-fr.tsv").write_text("perro\tchien\tnoun\nnacista\tnazi\tnoun\nquitar\téliminer\tverb\n")
    assert first_choices(infer(Store.from_sources(tmp_path), source="sw", target="fr")) == {"mbwa": "chien"}


def test_a_word_with_no_part_of_speech_gives_one_row_for_each_pair(tmp_path):
    (tmp_path / "wo-en.tsv").write_text("lekk\tto eat\nñam\tfood\n")
    (tmp_path / "en-es.tsv").write_text("eat\tcomer\tverb\nfood\tcomida\tnoun\nfood\tcomer\tnoun\n")
    (tmp_path / "es-fr.tsv").write_text("comer\tmanger\tverb\ncomer\tmanger\tnoun\ncomida\trepas\tnoun\n")
    rows = [
        (row.source.form, row.target.form, row.pos)
        for row in infer(Store.from_sources(tmp_path), source="wo", target="fr", threshold=0)
    ]
    assert len({row[:2] for row in rows}) == len(rows)
    assert rows[0] == ("lekk", "manger", "verb")


def test_our_guesses_in_a_folder_never_become_evidence(cli, welsh, examples, tmp_path):
    for name in ("cy-fr.tsv", "cy-fr.lift", "cy-fr.xlsx"):
        cli("infer", welsh, examples, "--from", "cy", "--to", "fr", "-o", tmp_path / name)
    assert [own.name for own in Store.from_sources(tmp_path).dictionaries] == ["cy-en"]


def test_features_have_the_same_columns_and_a_data_frame_becomes_a_run(examples):
    store = Store.from_sources(examples)
    train, test = (tiad_rdf.features(store, source="en", target=code) for code in ("es", "fr"))
    assert train.names == test.names and test.X.shape == (len(test.rows), len(test.names))
    assert train.known.any() and not test.known.any()
    frame = pd.DataFrame([(row.source.form, row.target.form, row.pos, 0.5) for row in test.rows])
    assert len(infer(store, source="en", target="fr", scores=frame)) == len(test.rows)


@pytest.mark.slow
def test_welsh_reaches_french_through_apertium(cli, real_data, tmp_path):
    folder = real_data / "one-dictionary"
    # This gold is from Wiktionary, as the inventory is.
    flags = "--from", "cy", "--to", "fr", "--no-inventory"
    done = cli("infer", folder / "cy-en.tsv.gz", *flags, "-o", tmp_path / "cy-fr.tsv")
    assert "bundled Apertium dictionaries join in" in done.stderr and "GPL" in done.stderr
    assert tiad_rdf.evaluate(tmp_path / "cy-fr.tsv", folder / "gold-cy-fr.tsv.gz").first_choice > 0.76


@pytest.mark.slow
def test_affixes_get_no_guess_and_a_second_witness_gives_its_path(real_data):
    sena = Store.from_sources(real_data / "formats/lift-fieldworks/Sena.lift", inventory=False)
    rows = infer(sena, source="seh", target="fr")
    assert not [row for row in rows if row.source.form in ("a-", "-a") and not row.paths]
    assert [
        bool(row.paths) for row in rows if (row.source.form, row.target.form) == ("bvuna", "cueillir")
    ] == [True]
