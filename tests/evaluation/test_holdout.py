import json
from functools import partial

import pytest
from worlds import make_world

from tiad_rdf import Store, TiadError, evaluate, holdout, infer


@pytest.mark.slow
def test_it_equals_inferring_without_the_dictionary(tmp_path):
    world = make_world()
    found = holdout(Store.from_sources(world.write(tmp_path)), source="es", target="en")
    (tmp_path / "en-es.tsv").unlink()
    rest = Store.from_sources(tmp_path)
    gold = [(b.form, a.form, a.pos) for a, b in world.dictionaries["en-es"]]
    assert list(found) == ["ranker", "oneta", "otic"]
    for name, evaluation in found.items():
        run = partial(infer, rest, source="es", target="en", scorer=name)
        assert evaluation.curve == evaluate(run(), gold).curve
        assert evaluation.first_choice == evaluate(run(threshold=0), gold).first_choice
    assert found["ranker"].f1 > found["oneta"].f1


def test_a_scorer_that_cannot_run_is_left_out(tmp_path, caplog):
    def fussy(rows):
        raise TiadError("The graph is too small.")

    run = partial(
        holdout, Store.from_sources(make_world(concepts=12).write(tmp_path)), source="en", target="es"
    )
    assert list(run(scorers=[fussy, "otic"])) == ["otic"]
    assert "fussy is left out" in caplog.text
    with pytest.raises(TiadError, match="too small"):
        run(scorers=fussy)


def test_the_table_and_the_json_compare_the_scorers(cli, tmp_path):
    folder = make_world(concepts=12).write(tmp_path)
    command = "holdout", folder, "--from", "en", "--to", "es", "--scorer", "oneta", "--scorer", "otic"
    oneta, otic = json.loads(cli(*command, "--json").stdout).values()
    assert otic["against_first"]["first_choice"]["difference"] == otic["first_choice"] - oneta["first_choice"]
    low, high = oneta["intervals"]["first_choice"]
    row = f"first choice oneta {oneta['first_choice']:.3f} {low:.3f} to {high:.3f}"
    assert row in " ".join(cli(*command).stdout.split())


def test_it_lists_the_dictionaries_that_can_be_hidden(examples):
    with pytest.raises(TiadError, match=r"no en-fr dictionary to hide.*en-es"):
        holdout(Store.from_sources(examples), source="en", target="fr")
