import pytest
from worlds import make_world, write_rows

from tiad_rdf import Store, TiadError, Word, explain, infer, load
from tiad_rdf.model.verdicts import Verdict, verdict_key
from tiad_rdf.open_store import verdicts_of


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


def test_a_small_graph_is_explained(cli, benches):
    result = cli("explain", benches, "--word", "Bench", "--from", "en", "--to", "fr")
    text = result.stdout
    assert text.index("  banc: ranker") < text.index("  banque: ranker")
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


def test_it_shows_what_reviewers_added_and_preferred(cli, benches, tmp_path):
    store, bench = load(benches, store=tmp_path / "store"), Word("bench", "noun", "en")
    with verdicts_of(store).edit() as held:
        for form, marks in (("établi", {"added": True}), ("banque", {"preferred_for": ("en",)})):
            word = Word(form, "noun", "fr")
            held.put(verdict_key(bench, word), Verdict(bench, word, True, "2026-01-01T00:00:00Z", **marks))
    found = explain(store, "bench", source="en", target="fr")
    inferred = infer(store, source="en", target="fr", scorer="ranker", words=["bench"])
    assert [c.translation[:3] for c in found if c.kept] == [row[:3] for row in inferred]
    assert [c.translation.target.form for c in found] == ["banque", "établi", "banc"]
    text = cli("explain", store.path, "--word", "bench", "--from", "en", "--to", "fr").stdout
    assert "établi: no score (kept; added in review)" in text
    assert "accepted in review; preferred" in text
