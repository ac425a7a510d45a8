import json

import pytest
from worlds import make_world

from tiad_rdf import Store, TiadError, evaluate, holdout, infer


def test_it_equals_inferring_without_the_dictionary(tmp_path):
    world = make_world()
    found = holdout(Store.from_sources(world.write(tmp_path)), source="es", target="en")
    (tmp_path / "en-es.tsv").unlink()
    rest, gold = (
        Store.from_sources(tmp_path),
        [(b.form, a.form, a.pos) for a, b in world.dictionaries["en-es"]],
    )
    assert list(found) == ["oneta", "otic", "ranker"]
    for name, evaluation in found.items():
        assert evaluation.curve == evaluate(infer(rest, source="es", target="en", scorer=name), gold).curve
    assert found["ranker"].f1 > found["oneta"].f1


def test_a_scorer_that_cannot_run_is_left_out(cli, tmp_path):
    folder = make_world(concepts=12).write(tmp_path)
    result = cli("holdout", folder, "--from", "en", "--to", "es", "--json")
    assert "ranker is left out" in result.stderr
    report = json.loads(result.stdout)
    assert list(report) == ["oneta", "otic"]
    assert f"{report['otic']['f1']:.3f}" in cli("holdout", folder, "--from", "en", "--to", "es").stdout
    alone = cli("holdout", folder, "--from", "en", "--to", "es", "--scorer", "ranker", status=1)
    assert "too small" in alone.stderr


def test_it_lists_the_dictionaries_that_can_be_hidden(examples):
    with pytest.raises(TiadError, match=r"no en-fr dictionary to hide.*en-es"):
        holdout(Store.from_sources(examples), source="en", target="fr")
