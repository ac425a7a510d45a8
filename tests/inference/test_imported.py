import pytest
from reading import saved
from worlds import give_verdict

from tiad_rdf import Store, TiadError, infer

EN_FR = ("--from", "en", "--to", "fr")
ROWS = (
    "house\tmaison\tnoun\t0.4\nzebra\tzèbre\tnoun\t0.8\nhouse\tlogis\tnoun\t0.5\nhouse\tmaison\tnoun\t0.9\n"
)
IN_ORDER = "house\tmaison\tnoun\t0.900000\nhouse\tlogis\tnoun\t0.500000\nzebra\tzèbre\tnoun\t0.800000\n"


def test_another_systems_table_is_saved_reviewed_and_published(cli, store, tmp_path):
    cli("infer", store.path, *EN_FR, "--scores", saved(tmp_path / "rival.tsv", ROWS), "--save")
    run = Store.open(store.path).result("en-fr/rival")
    run.write(tmp_path / "back.tsv")
    assert (tmp_path / "back.tsv").read_text(encoding="utf-8") == IN_ORDER
    assert (run.scorer, run.settings["scores"]) == ("imported", "rival.tsv")
    assert [len(row.paths) for row in run] == [2, 0, 0]
    assert not run.to_graph().query("ASK { ?row prov:wasDerivedFrom ?link }").askAnswer
    run.write(tmp_path / "rival.ttl")
    cli("validate", tmp_path / "rival.ttl")

    logis = run.translations[1]
    give_verdict(store, logis.source, logis.target, "rejected")
    assert [row.target.form for row in store.result("rival")] == ["maison", "zèbre"]
    release = "-o", tmp_path / "release", "--base-iri", "https://example.org/", "--license", "GPL-3.0-only"
    cli("publish", store.path, *release)
    assert any("rival" in str(path) for path in (tmp_path / "release").rglob("*"))


def test_the_threshold_and_the_filters_apply(store, tmp_path):
    table = saved(tmp_path / "rival.tsv", ROWS)
    for cut in ({"threshold": 0.6}, {"top": 1}):
        result = infer(store, source="en", target="fr", scores=table, **cut)
        assert [row.target.form for row in result] == ["maison", "zèbre"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("house\tmaison\tnoun\t12.5\n", "lie from 0 to 1"),
        ("maison\thouse\tnoun\t0.5\n", "--from fr --to en"),
        ("", "holds no translations"),
    ],
)
def test_a_bad_table_names_its_cause(store, tmp_path, rows, message):
    with pytest.raises(TiadError, match=message):
        infer(store, source="en", target="fr", scores=saved(tmp_path / "rival.tsv", rows))


def test_a_table_takes_no_scorer(cli, examples, tmp_path):
    flags = "--scores", saved(tmp_path / "rival.tsv", ROWS), "--scorer", "otic"
    assert "its own pairs and scores" in cli("infer", examples, *EN_FR, *flags, status=2).stderr
