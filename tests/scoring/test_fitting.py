"""The script that fits the ranker's model, on made-up languages."""

from pathlib import Path

import pytest
from worlds import make_world

from tiad_rdf import Word
from tiad_rdf.scoring.ranker.resources import Resources
from tiad_rdf.scoring.ranker.training import Labels


def test_a_brief_fit_learns_to_put_right_translations_first(monkeypatch):
    pytest.importorskip("torch", reason="the encoder extra is not installed")
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    import fit_ranker

    world, setting = make_world(), fit_ranker.Setting("made up")
    right = [(Word(one, pos, "en"), Word(other, pos, "fr")) for one, other, pos in world.truth("en", "fr")]
    described = fit_ranker.describe(
        setting, world.graph(), Labels("", ("en", "fr"), right), Resources(), None
    )
    judged = fit_ranker.judged_from(setting, described)
    f1, *_ = fit_ranker.figures(fit_ranker.train([judged], 150), judged)
    assert f1 > 0.6
