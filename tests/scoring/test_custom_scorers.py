import json
import os
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from worlds import make_world

from tiad_rdf import Scores, Store, TiadError, Word, holdout, infer, submit

EN_FR = {"source": "en", "target": "fr"}


@pytest.fixture(scope="module")
def small(examples):
    return Store.from_sources(examples)


def by_paths(rows):
    return [len(row.paths) / 4 for row in rows]


class Everything:
    """Finds its own candidates: every pair of words that start with one letter."""

    name = "initials"
    whole_graph = True

    def score(self, task):
        graph = task.graph
        english, french = (range(len(graph))[graph.span(end)] for end in (task.source, task.target))
        found = [(a, b) for a in english for b in french if graph.forms[a][0] == graph.forms[b][0]]
        return Scores(*np.array(found).T, np.full(len(found), 0.5), threshold=0.4, settings={"letters": 1})


def test_a_function_is_given_each_candidate_with_its_paths(small):
    given = []
    result = infer(small, **EN_FR, scorer=lambda rows: given.extend(rows) or by_paths(rows))
    usual = infer(small, **EN_FR)
    assert sorted(given) == sorted((row.source, row.target, row.paths) for row in usual)
    assert {row[:3] for row in result} == {(*row[:2], len(row.paths) / 4) for row in usual}
    assert (result.key, infer(small, **EN_FR, scorer=by_paths).key) == ("en-fr/custom", "en-fr/by_paths")


@pytest.mark.parametrize("kind", [tuple, iter, np.array])
def test_scores_may_come_in_any_sequence(small, kind):
    result = infer(small, **EN_FR, scorer=lambda rows: kind(by_paths(rows)))
    assert result.translations == infer(small, **EN_FR, scorer=by_paths).translations


def test_a_scorer_may_find_its_own_candidates_unless_a_query_gives_them(small):
    result = infer(small, **EN_FR, scorer=Everything())
    assert (Word("spring", "noun", "en"), Word("ressort", "noun", "fr")) not in {row[:2] for row in result}
    assert {"letters": 1, "threshold": 0.4}.items() <= result.settings.items()
    query = 'SELECT * { ?source tiad:form "bench"@en . ?target tiad:form "banc"@fr }'
    assert len(infer(small, **EN_FR, scorer=Everything(), paths=query)) == 1 < len(result)


class Returning:
    def __init__(self, make):
        self.score = make


@pytest.mark.parametrize(
    ("scorer", "message"),
    [
        (lambda rows: [1.5] * len(rows), "1.5 for 'apple' and 'pomme'.*from 0 to 1"),
        (lambda rows: [-0.1] * len(rows), "from 0 to 1"),
        (lambda rows: [float("nan")] * len(rows), "returned nan"),
        (lambda rows: [0.5], "1 scores for 12 candidates"),
        (lambda rows: 0.5, "0.5 for 12 candidates"),
        (lambda rows: None, "None for 12 candidates"),
        (lambda rows: [[0.5, 0.5]] * len(rows), r"shape \(12, 2\)"),
        (lambda rows: ["high"] * len(rows), "other than numbers"),
        (Returning(lambda task: [0.5] * 12), "must return a tiad_rdf.Scores"),
        (Returning(lambda task: Scores(task.targets, task.sources, np.ones(12))), "not one of en"),
        (
            Returning(lambda task: Scores(task.sources[[0, 0]], task.targets[[0, 0]], [1, 1])),
            "each pair once",
        ),
        (Returning(lambda task: Scores(task.sources, task.targets, np.ones(12), 2)), "threshold of 2"),
        (42, "is not a scorer"),
    ],
)
def test_bad_scores_are_refused(small, scorer, message):
    with pytest.raises(TiadError, match=message):
        infer(small, **EN_FR, scorer=scorer)


def test_a_submission_scores_each_direction_of_a_users_scorer(small, tmp_path):
    submit(small, tmp_path, scorer=lambda rows: [row.source.language == "en" for row in rows])
    forth, back = ((tmp_path / f"trans_{pair}.tsv").read_text().splitlines() for pair in ("en-fr", "fr-en"))
    assert ({line[-8:] for line in forth}, {line[-8:] for line in back}) == ({"1.000000"}, {"0.000000"})


def test_holdout_takes_a_lone_scorer(tmp_path):
    store = Store.from_sources(make_world(concepts=20).write(tmp_path))
    for scorer, name in ((by_paths, "by_paths"), (Everything(), "initials"), ("otic", "otic")):
        assert list(holdout(store, source="en", target="es", scorers=scorer)) == [name]


WHEEL = {
    "outside.py": """
def same_length(rows):
    return [float(len(row.source.form) == len(row.target.form)) for row in rows]
""",
    "outside-1.0.dist-info/entry_points.txt": """[tiad_rdf.scorers]
length = outside:same_length
broken = outside:gone
""",
    "outside-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: outside\nVersion: 1.0\n",
    "outside-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "outside-1.0.dist-info/RECORD": "",
}


@pytest.mark.slow
def test_an_installed_package_adds_a_scorer_to_the_command_line(examples, tmp_path):
    with zipfile.ZipFile(tmp_path / "outside-1.0-py3-none-any.whl", "w") as wheel:
        for name, text in WHEEL.items():
            wheel.writestr(name, text)
    pip = sys.executable, "-m", "pip", "install", "--quiet", "--no-index"
    subprocess.run([*pip, "--target", tmp_path / "site", wheel.filename], check=True)
    places = filter(None, [str(tmp_path / "site"), os.environ.get("PYTHONPATH")])
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(places)}

    def run(*arguments):
        command = sys.executable, "-m", "tiad_rdf", *arguments
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    assert "|length]" in run("infer", "--help").stdout
    inferred = run("infer", examples, "--from", "en", "--to", "fr", "--scorer", "length", "--threshold", "1")
    assert "apple\tpomme\tnoun\t1.000000" in inferred.stdout
    assert "maison" not in inferred.stdout
    broken = run("infer", examples, "--from", "en", "--to", "fr", "--scorer", "broken")
    assert "cannot be loaded from outside:gone" in broken.stderr
    world = make_world(concepts=20).write(tmp_path / "world")
    compared = run("holdout", world, "--from", "en", "--to", "es", "--json")
    assert {"oneta", "otic", "length"} <= json.loads(compared.stdout).keys()
    assert "broken is left out" in compared.stderr
