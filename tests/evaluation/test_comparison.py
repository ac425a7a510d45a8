import json
import random

import numpy as np
import pytest
from reading import saved

from tiad_rdf import TiadError, compare, evaluate

MEASURES = ("precision", "recall", "f1", "coverage", "first_choice")

GOLD = [(f"s{number}", f"t{number}", "noun") for number in range(400)]


def system(right):
    """Give each word one translation: its own for those in `right`, and else its neighbour's."""
    return [(s, GOLD[at if at in right else at - 1][1], pos, 0.5) for at, (s, _, pos) in enumerate(GOLD)]


def table(rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def test_an_interval_is_that_of_a_binomial_share():
    first = compare({"half": evaluate(system(range(200)), GOLD)})["half"]["first_choice"]
    margin = 1.96 * np.sqrt(0.25 / 400)
    assert (first.value, *first.interval) == pytest.approx((0.5, 0.5 - margin, 0.5 + margin), abs=0.006)


def test_pairing_finds_a_gain_that_the_separate_intervals_hide():
    right = {"base": range(200), "same": range(200), "better": range(212), "other": range(188, 400)}
    found = {
        name: own["f1"]
        for name, own in compare({n: evaluate(system(r), GOLD) for n, r in right.items()}).items()
    }
    assert found["better"].interval[0] < found["base"].interval[1]
    assert found["better"].difference == found["other"].difference == pytest.approx(0.03)
    assert found["better"].p < 0.01 < 0.3 < found["other"].p
    assert (found["same"].p, found["same"].difference_interval) == (1, (0, 0))


def test_the_values_are_the_evaluations_own():
    rng = random.Random(0)
    gold, rows = (
        [(f"s{rng.randrange(30)}", f"t{rng.randrange(9)}", "noun") for _ in range(n)] for n in (60, 99)
    )
    own = evaluate([(*row, rng.random()) for row in rows], gold, threshold=0.4)
    assert [compare({"a": own})["a"][m].value for m in MEASURES] == pytest.approx(
        [getattr(own, m) for m in MEASURES]
    )


def test_systems_on_different_golds_are_not_compared():
    with pytest.raises(TiadError, match="same source words"):
        compare({"a": evaluate(system(range(9)), GOLD), "b": evaluate(system(range(9)), GOLD[1:])})


@pytest.fixture
def folders(tmp_path):
    for name, sizes in (("first", (100, 300)), ("second", (200, 400))):
        for pair, size in zip(("en-fr", "fr-pt"), sizes, strict=True):
            saved(tmp_path / name / f"trans_{pair}.tsv", table(system(range(size))))
        saved(tmp_path / name / "trans_fr-en.tsv", "a\tb\tnoun\t1\n")
        saved(tmp_path / name / "README.txt", "Our system.")
    saved(tmp_path / "gold" / "en-fr.tsv", table(GOLD))
    saved(tmp_path / "gold" / "pt-fr.tsv", table((t, s, pos) for s, t, pos in GOLD))
    return tmp_path / "first", tmp_path / "second", tmp_path / "gold"


def test_submissions_are_matched_to_the_gold_by_their_languages(cli, folders):
    done = cli("evaluate", *folders, "--json")
    first, second = json.loads(done.stdout)
    assert {pair: own["f1"] for pair, own in first["pairs"].items()} == {"en-fr": 0.25, "fr-pt": 0.75}
    assert (first["f1"], second["against_first"]["f1"]["difference"]) == (0.5, 0.25)
    assert "Not scored, for want of a gold file of their own: fr-en." in done.stderr
    lines = [line.split() for line in cli("evaluate", *folders).stdout.splitlines()]
    assert ["second", "mean", "0.750"] in [line[:3] for line in lines]
    assert any(line[:2] == ["second", "0.750"] and "+0.250" in line and "<0.001" in line for line in lines)


def test_a_folder_may_meet_a_single_file(cli, folders):
    first, _, gold = folders
    for places in ((first, gold / "en-fr.tsv"), (first / "trans_en-fr.tsv", gold)):
        assert json.loads(cli("evaluate", *places, "--json").stdout)["f1"] == 0.25


def test_folders_that_do_not_match_are_refused(cli, folders, tmp_path):
    first, second, gold = folders
    assert (
        "two languages in its name"
        in cli("evaluate", first, saved(tmp_path / "gold.tsv", ""), status=1).stderr
    )
    assert "same languages" in cli("evaluate", first, saved(tmp_path / "de-nl.tsv", ""), status=1).stderr
    (second / "trans_en-fr.tsv").unlink()
    assert "no file for en-fr" in cli("evaluate", first, second, gold, status=1).stderr
