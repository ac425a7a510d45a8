import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from published import public

from tiad_rdf import TiadError, Translation, Word, diff, infer, publish
from tiad_rdf.model.run import Input, in_order

OLD = {
    ("bank", "banque"): 0.9,
    ("bank", "rive"): 0.3,
    ("cat", "chat"): 0.2,
    ("dog", "chien"): 0.5,
    ("eye", "œil"): 1,
}
NEW = {
    ("bank", "banque"): 0.4,
    ("bank", "rive"): 0.6,
    ("cat", "chat"): 0.3,
    ("dog", "chien"): 0.51,
    ("fox", "renard"): 0.7,
}


def result(confidences, **fields):
    rows = (
        Translation(Word(source, "noun", "en"), Word(target, "noun", "fr"), confidence)
        for (source, target), confidence in confidences.items()
    )
    return replace(
        public(), translations=tuple(sorted(rows, key=in_order)), verdicts={}, overruled=(), **fields
    )


def pairs(changes):
    (one,) = changes.dictionaries
    return one.added, one.removed, one.first_choices, one.moved, one.small_moves


def test_each_kind_of_change_is_found():
    assert pairs(diff(result(OLD), result(NEW))) == (
        (("fox", "renard", "noun", 0.7),),
        (("eye", "œil", "noun", 1),),
        (("bank", "noun", "banque", "rive"),),
        (
            ("bank", "banque", "noun", 0.9, 0.4),
            ("bank", "rive", "noun", 0.3, 0.6),
            ("cat", "chat", "noun", 0.2, 0.3),
        ),
        1,
    )
    assert len(diff(result(OLD), result(NEW), min_move=0.4).dictionaries[0].moved) == 1
    assert not diff(result(OLD), result(OLD))


@pytest.mark.parametrize("name", ["x.tsv", "x.csv.gz", "x.ttl", "x.jsonld", "release", "pages"])
def test_every_kind_of_side_gives_the_same_changes(name, tmp_path):
    if "." in name:
        result(OLD).write(tmp_path / name)
    else:
        publish(result(OLD), folder=tmp_path / name, pages=name == "pages")
    assert pairs(diff(tmp_path / name, result(NEW))) == pairs(diff(result(OLD), result(NEW)))
    assert not diff(result(OLD), tmp_path / name)


def test_the_order_of_a_table_does_not_choose_among_equals(tmp_path):
    rows = ["cat\tchat\tnoun\t0.5\n", "cat\tmatou\tnoun\t0.5\n"]
    (tmp_path / "a.tsv").write_text("".join(rows))
    (tmp_path / "b.tsv").write_text("".join(reversed(rows)))
    assert not diff(tmp_path / "a.tsv", tmp_path / "b.tsv")


def test_the_report_and_the_json_name_the_inputs_and_settings_that_differ(cli, tmp_path):
    inputs = [Input(name, digest * 64, "", "") for name, digest in zip("abab", "1213", strict=True)]
    publish(result(OLD, inputs=(*inputs[:2], Input("c", "", "", ""))), folder=tmp_path / "old")
    result(NEW, inputs=tuple(inputs[2:]), settings={"threshold": 0.1}).write(tmp_path / "new.nt")
    sides = tmp_path / "old", tmp_path / "new.nt"
    report = cli("diff", *sides, "--limit", 2).stdout
    assert "1 pair added and 1 removed, which makes 5. 1 first choice changed. 3 large moves" in report
    assert "  b was changed\n  c was removed\n  threshold was 0.0 and is 0.1\n" in report
    assert "  bank  noun  banque → rive\n" in report
    assert report.endswith("  bank  noun  rive    0.30 → 0.60\n  and 1 more\n")
    (record,) = json.loads(cli("diff", *sides, "--json").stdout)["dictionaries"]
    assert record["inputs"] == {"b": "changed", "c": "removed"}
    assert record["added"] == [{"source": "fox", "target": "renard", "pos": "noun", "confidence": 0.7}]


def test_runs_are_paired_by_name_then_by_languages(tmp_path):
    publish(public(), public(name="a"), public(target="pt"), public(target="ca"), folder=tmp_path / "old")
    publish(public(), public(name="b"), public(target="pt"), public(target="gl"), folder=tmp_path / "new")
    assert {(one.old, one.new) for one in diff(tmp_path / "old", tmp_path / "new").dictionaries} == {
        ("en-fr/oneta", "en-fr/oneta"),
        ("en-pt/oneta", "en-pt/oneta"),
        ("en-fr/a", "en-fr/b"),
        ("en-ca/oneta", None),
        (None, "en-gl/oneta"),
    }


def test_two_runs_of_one_store(store, cli):
    store.add(infer(store, source="en", target="fr", scorer="otic"))
    report = cli("diff", store.path, store.path, "--run", "oneta", "--run", "otic").stdout
    assert report.startswith("en-fr/oneta → en-fr/otic\n")
    assert "scorer was oneta and is otic" in report


def test_mistakes_are_named(tmp_path, examples):
    publish(public(), folder=tmp_path / "edited")
    (tmp_path / "edited" / "en-fr-oneta.tsv").write_text("")
    for other, options, message in [
        (public(target="pt"), {}, "same languages"),
        (tmp_path, {}, "neither a store nor a release"),
        (tmp_path / "absent.tsv", {}, "no such file"),
        (tmp_path / "edited", {}, "has changed since it was published"),
        (examples / "en-es.ttl", {}, "not one whole inferred dictionary"),
        (public(), {"new_run": "otic"}, "Choose among: en-fr/oneta"),
        (public(), {"min_move": float("nan")}, "from 0 to 1"),
    ]:
        with pytest.raises(TiadError, match=message):
            diff(public(), other, **options)


_WORDS = st.sampled_from("abc")
_DICTIONARIES = st.dictionaries(st.tuples(_WORDS, _WORDS), st.sampled_from([0.0, 0.1, 0.15, 1.0]))


@given(_DICTIONARIES, _DICTIONARIES)
def test_the_changes_turn_the_old_into_the_new(old, new):
    added, removed, _, moved, small = pairs(diff(result(old), result(new), min_move=0))
    patched = {key: value for key, value in old.items() if key not in {row[:2] for row in removed}}
    assert (patched | {row[:2]: row[-1] for row in (*added, *moved)}, small) == (new, 0)
