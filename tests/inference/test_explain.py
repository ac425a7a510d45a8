import pytest
from worlds import make_world, write_rows

from tiad_rdf import Store, TiadError, explain, infer, load


@pytest.fixture(scope="module")
def benches(tmp_path_factory):
    folder = tmp_path_factory.mktemp("benches")
    for name, pairs in {
        "en-es": "bench=banco bank=banco island=isla",
        "es-fr": "banco=banc banco=banque",
        "es-eo": "banco=benko banco=banko",
        "en-eo": "bench=benko bank=banko",
        "eo-fr": "benko=banc banko=banque",
        "en-fr": "bench=banc only=seul",
    }.items():
        write_rows(folder / f"{name}.tsv", ((*pair.split("="), "noun") for pair in pairs.split()))
    return folder


def test_it_agrees_with_infer(tmp_path):
    store = load(make_world().write(tmp_path / "dictionaries"), store=tmp_path / "store")
    runs = {name: infer(store, source="fr", target="en", scorer=name) for name in ("ranker", "oneta")}
    words = sorted({row.source.form for row in runs["ranker"] if row.sense})[:5]
    assert words
    for word in words:
        found = explain(store, word, source="fr", target="en")
        assert [c.translation for c in found if c.kept] == [
            r for r in runs["ranker"] if r.source.form == word
        ]
        oneta = {c.translation.target: c.scores["oneta"] for c in found}
        for row in runs["oneta"]:
            if row.source.form == word:
                assert oneta[row.target] == pytest.approx(row.confidence, abs=1e-4)


def test_a_small_graph_is_explained_without_the_ranker(cli, benches):
    result = cli("explain", benches, "--word", "Bench", "--from", "en", "--to", "fr")
    assert "too small" in result.stderr
    text = result.stdout
    assert text.index("  banc: oneta") < text.index("  banque: oneta")
    assert text.count("in the direct dictionary") == 1
    assert "path: bench → benko (eo) → banc" in text
    assert "shared topics: " in text
    assert "- bench (en), benko (eo), banc (fr)" in text
    assert "- bank (en), banko (eo), banque (fr)" in text


def test_a_word_that_leads_nowhere(cli, benches):
    assert "no candidate" in cli("explain", benches, "--word", "island", "--from", "en", "--to", "fr").stdout


@pytest.mark.parametrize(
    ("word", "pos", "message"),
    [
        ("bnech", None, "Did you mean 'bench'"),
        ("", None, "dictionary form"),
        ("only", None, "never evidence"),
        ("bench", "verb", "Choose among: noun"),
        ("bench", "thing", "not a part of speech"),
    ],
)
def test_a_wrong_word_gets_a_remedy(benches, word, pos, message):
    with pytest.raises(TiadError, match=message):
        explain(Store.from_sources(benches), word, source="en", target="fr", pos=pos)
