"""The evidence that a user may add to the ranker, or lack."""

import csv
import gzip
import logging
import random
import zlib
from types import SimpleNamespace

import numpy as np
import pytest
from worlds import make_world, write_rows

from tiad_rdf import Ranker, Store, TiadError, Word, WordGraph, evaluate, infer
from tiad_rdf.scoring.ranker import encoder
from tiad_rdf.scoring.ranker.evidence import KINDS
from tiad_rdf.scoring.ranker.features import kind_of, tabulate
from tiad_rdf.scoring.ranker.frequencies import Frequencies
from tiad_rdf.scoring.ranker.model import shipped_model
from tiad_rdf.scoring.ranker.pairing import Pairing
from tiad_rdf.scoring.ranker.resources import Corpora, Resources

WORLD = make_world()
TRUTH = WORLD.truth("en", "fr")
LABSE = "sentence-transformers/LaBSE"


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return Store.from_sources(WORLD.write(tmp_path_factory.mktemp("world")))


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(encoder, "user_cache", lambda: tmp_path / "cache")


def rank(store, source="en", target="fr", **settings):
    return infer(store, source=source, target=target, scorer=Ranker(**settings), threshold=0)


def quality(store, **settings):
    return evaluate(rank(store, **settings), TRUTH).average_precision


def fake_encoder(folder, monkeypatch, *, knows, asked=None, fail_after=None):
    """Return the folder of a model that puts each concept's words together, or that only makes noise."""
    asked = [] if asked is None else asked
    concepts = {}
    for own in WORLD.names.values():
        for number, words in enumerate(own):
            for word in words:
                concepts.setdefault(word.form, []).append(number)

    def noise(seed):
        return np.random.default_rng(seed).normal(size=96)

    def encode(forms, **_):
        if len(asked) == fail_after:
            raise KeyboardInterrupt
        asked.extend(forms)
        rows = np.array(
            [noise(zlib.crc32(f.encode())) / 2 + knows * sum(map(noise, concepts[f])) for f in forms]
        )
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    model = SimpleNamespace(encode=encode, tokenizer=lambda forms: {"input_ids": forms})
    monkeypatch.setattr(encoder.Encoder, "_model", model)
    folder.mkdir(exist_ok=True)
    (folder / "weights").write_text(str(knows))
    return folder


def test_the_shipped_model_names_the_evidence_of_today(tmp_path, monkeypatch):
    links = [pair for own in WORLD.dictionaries.values() for pair in own]
    corpus = WORLD.write_corpus(tmp_path / "text.jsonl", ("en", "fr"))
    counts = write_rows(tmp_path / "en.tsv", [(row[0], "10") for row in TRUTH])
    resources = Resources([corpus], [counts], fake_encoder(tmp_path / "model", monkeypatch, knows=1))
    table = tabulate(Pairing(WordGraph.from_pairs(links), "en", "fr", resources))
    assert {*map(kind_of, table.columns), "glosses"} == set(KINDS)
    shipped = {name for name in shipped_model().network.columns if kind_of(name) != "glosses"}
    assert set(table.columns) == shipped
    assert all(np.isfinite(values).all() for values in table.columns.values())


def test_a_words_family_proposes_and_supports_a_pair():
    links = [
        (Word("tukulin", "adjective", "sw"), pivot := Word("wanu", "adjective", "qu")),
        (pivot, Word("bidarte", "adjective", "eu")),
        (kin := Word("tukulinwa", "adverb", "sw"), Word("sara", "adverb", "qu")),
        (Word("mayu", "adverb", "qu"), other := Word("bidarteki", "adverb", "eu")),
    ]
    graph = WordGraph.from_pairs(links)
    table = tabulate(Pairing(graph, "eu", "sw", Resources()))
    (place,) = np.flatnonzero((table.first == graph.find(other)) & (table.second == graph.find(kin)))
    assert table.proposed["families"][place] and not table.proposed["walks"][place]
    assert table.columns["families.relatives"][place] > 0


@pytest.mark.parametrize("name", ["eu.tsv", "eu_50k.txt", "Basque counts.csv"])
def test_word_counts_put_the_commoner_translation_first(tmp_path, name):
    write_rows(tmp_path / "sw-qu.tsv", [("tukul", "wanu", "noun")])
    write_rows(tmp_path / "qu-eu.tsv", [("wanu", "bidar", "noun"), ("wanu", "gomez", "noun")])
    store = Store.from_sources(tmp_path)
    for common, rare in (("bidar", "gomez"), ("gomez", "bidar")):
        counts = write_rows(tmp_path / name, [("eta", "9000000"), (common.title(), "900"), (rare, "1")])
        result = rank(store, "sw", "eu", frequencies=counts)
        assert result.translations[0].target.form == common
        assert result.settings["frequencies"] == name


@pytest.mark.slow
def test_a_lemma_counts_its_forms_and_no_language_borrows_a_neighbours_list():
    frequencies = Frequencies([], Corpora().lemma_counts)
    zipf = frequencies.of(["falloir", "maison", "logis"], "fr")
    assert zipf.lemma[0] > zipf.form[0] + 1
    assert zipf.form[1] > zipf.form[2] + 1
    assert frequencies.of(["casa", "mesa"], "gl") is None


def test_a_corpus_gives_the_frequencies_of_other_languages(tmp_path):
    (tmp_path / "text.jsonl").write_text('{"eu": "etxe etxe etxe etxe ate", "qu": "wasi"}\n')
    zipf = Frequencies([], Corpora([tmp_path]).lemma_counts).of(["etxe", "ate", "katu"], "eu")
    assert zipf.lemma[0] > zipf.lemma[1] > zipf.lemma[2]


def scored(path, right, wrong):
    rng = random.Random(0)
    others = [(a, rng.choice(TRUTH[n % 2 :: 2])[1], pos) for n, (a, _, pos) in enumerate(TRUTH)]
    rows = [
        (a, b, f"{rng.gauss(mean, 1):.3f}")
        for own, mean in ((TRUTH, right), (others, wrong))
        for a, b, _ in own
    ]
    return write_rows(path, rows)


@pytest.mark.parametrize(("right", "wrong"), [(-2, -6), (3, 7)], ids=["log-probabilities", "costs"])
def test_own_scores_help_whatever_their_scale(world, tmp_path, right, wrong):
    assert quality(world, evidence=scored(tmp_path / "mt.en-fr.tsv", right, wrong)) > quality(world) + 0.03


def test_own_scores_that_are_noise_do_no_harm(world, tmp_path):
    rng = random.Random(0)
    rows = [(row.target.form, row.source.form, row.pos, str(rng.random())) for row in rank(world)]
    assert quality(world, evidence=write_rows(tmp_path / "fr-en.tsv", rows)) > quality(world) - 0.01


def test_reversed_scores_are_refused_though_most_of_their_words_are_unknown(world, tmp_path):
    known = [(row.source.form, row.target.form, row.pos, "0.9") for row in rank(world).translations[:20]]
    unknown = [(f"left{n}", f"right{n}", "noun", "0.9") for n in range(200)]
    with pytest.raises(TiadError, match="opposite order"):
        rank(world, evidence=write_rows(tmp_path / "fr-en.tsv", known + unknown))


@pytest.mark.parametrize(
    ("setting", "name", "message"),
    [
        ("evidence", "scores.tsv", "does not name its languages"),
        ("evidence", "fr-en.tsv", "opposite order"),
        ("evidence", "en-de.tsv", "it is for de"),
        ("frequencies", "counts.tsv", "does not name its language"),
        ("frequencies", "de.tsv", "it is for de"),
    ],
)
def test_a_misnamed_file_is_refused(world, tmp_path, setting, name, message):
    with pytest.raises(TiadError, match=message):
        rank(world, **{setting: scored(tmp_path / name, 20, 10)})


def test_the_exported_table_holds_every_candidate(cli, tmp_path):
    sources = WORLD.write(tmp_path / "sources")
    flags = "--from", "fr", "--to", "en", "--scorer", "ranker", "--export-features", tmp_path / "features"
    cli("infer", sources, *flags, "-o", tmp_path / "out.tsv")
    with gzip.open(tmp_path / "features/en-fr.features.csv.gz", "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    expected = {
        (r.source.form, r.target.form, r.pos): r.confidence for r in rank(Store.from_sources(sources))
    }
    assert {(r["en"], r["fr"], r["pos"]): float(r["confidence"]) for r in rows} == pytest.approx(
        expected, abs=2e-6
    )
    assert 0.5 < max(float(row["walks.closeness"]) for row in rows) < 1


def test_an_encoder_helps_only_where_it_knows_the_languages(world, tmp_path, monkeypatch, caplog):
    plain = quality(world)
    assert quality(world, encoder=fake_encoder(tmp_path / "model", monkeypatch, knows=1)) > plain + 0.05
    with caplog.at_level(logging.WARNING):
        assert quality(world, encoder=fake_encoder(tmp_path / "model", monkeypatch, knows=0)) > plain - 0.005
    assert "counts for little" in caplog.text


def test_an_interrupted_encoding_resumes(tmp_path, monkeypatch):
    forms, asked = sorted({row[0] for row in TRUTH}), []
    monkeypatch.setattr(encoder, "_SAVED_TOGETHER", 50)
    folder = fake_encoder(tmp_path / "model", monkeypatch, knows=1, asked=asked, fail_after=100)
    with pytest.raises(KeyboardInterrupt):
        encoder.Encoder(folder).vectors(forms, "en")
    fake_encoder(folder, monkeypatch, knows=1, asked=asked)
    vectors = encoder.Encoder(folder).vectors(forms, "en")
    np.testing.assert_array_equal(encoder.Encoder(folder).vectors(forms[::-1], "en"), vectors[::-1])
    assert sorted(asked) == forms


def test_a_missing_folder_is_not_sought_on_the_hub(tmp_path):
    with pytest.raises(TiadError, match="not a folder"):
        Ranker(encoder=str(tmp_path / "model"))


@pytest.mark.slow
def test_labse_tells_a_bench_from_a_bank(tmp_path):
    pytest.importorskip("sentence_transformers")
    pairs = {
        "bank": "banque",
        "bench": "banc",
        "dog": "chien",
        "water": "eau",
        "book": "livre",
        "sun": "soleil",
    }
    pivots = ["banco", "banco", "perro", "agua", "libro", "sol"]
    write_rows(tmp_path / "en-es.tsv", zip(pairs, pivots, strict=True))
    write_rows(tmp_path / "fr-es.tsv", [*zip(pairs.values(), pivots, strict=True), ("chat", "perro")])
    try:
        result = rank(Store.from_sources(tmp_path), encoder=LABSE)
    except TiadError as error:
        if "Cannot load the encoder" not in str(error):
            raise
        pytest.skip(str(error))
    assert {row.source.form: row.target.form for row in reversed(result.translations)} == pairs
    assert result.settings["encoder"] == LABSE


@pytest.mark.parametrize("name", ["./models/labse", "/no/such/folder", "data/labse"])
def test_a_mistyped_folder_is_not_sought_on_the_hub(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    with pytest.raises(TiadError, match="is not a folder"):
        Ranker(encoder=name)
