import json
import logging
import os
import signal
from functools import partial

import numpy as np
import pytest
from worlds import give_verdict, make_world

import tiad_rdf
from tiad_rdf import Oneta, Ranker, Scores, Store, TiadError, infer

MISSING = ["ca-es", "en-fr", "en-pt", "fr-pt"]
complete = partial(tiad_rdf.complete, scorer="oneta")


@pytest.fixture(scope="module")
def small(examples):
    return Store.from_sources(examples)


def names(report, wanted=lambda pair: True):
    return [f"{pair.source}-{pair.target}" for pair in report if wanted(pair)]


def made_anew(report):
    return names(report, lambda pair: not pair.resumed and not pair.error)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.tsv")}


def test_each_file_equals_a_run_of_its_own(small, tmp_path, caplog):
    report = complete(small, tmp_path / "new" / "folder", top=2)
    assert names(report) == MISSING
    assert "No single pivot joins ca-pt" in caplog.text
    for pair in report:
        alone = infer(small, source=pair.source, target=pair.target, scorer="oneta", top=2)
        alone.write(tmp_path / f"{pair.source}-{pair.target}.tsv")
        assert (pair.size, pair.words) == (len(alone), len({row.source for row in alone}))
    assert files(tmp_path / "new" / "folder") == files(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"languages": ["pt", "eng", "fr"]}, ["en-fr", "en-pt", "fr-pt"]),
        ({"languages": "pt"}, ["en-pt", "fr-pt"]),
        ({"languages": ["en", "es"]}, []),
        ({"pivots": ["ca", "en"]}, ["ca-es", "en-fr"]),
    ],
)
def test_languages_and_pivots_choose_the_pairs(small, tmp_path, arguments, expected):
    assert made_anew(complete(small, tmp_path, **arguments)) == expected


def test_only_what_has_changed_is_made_again(store, tmp_path):
    folder = tmp_path / "out"
    first, whole = complete(store, folder), files(folder)
    assert [pair._replace(resumed=False) for pair in complete(store, folder)] == first
    (folder / "en-pt.tsv").unlink()
    assert made_anew(complete(store, folder)) == ["en-pt"]
    assert files(folder) == whole
    give_verdict(store, *store.result("en-fr").translations[0][:2], "rejected")
    assert made_anew(complete(store, folder)) == ["en-fr"]
    for change in ({"top": 1}, {"scorer": Oneta(alpha=1)}, {"scorer": "otic"}, {}):
        assert made_anew(complete(store, folder, **change)) == MISSING
    store.remove("en-ca")
    assert made_anew(complete(store, folder)) == MISSING
    (folder / ".tiad-rdf-complete.json").write_text("[1")
    assert made_anew(complete(store, folder, replace=True)) == MISSING


def test_an_edited_file_and_a_stranger_are_kept_and_named(cli, examples, tmp_path):
    (tmp_path / "fr-pt.tsv").write_text("mine")
    assert "fr-pt.tsv was edited or is not from" in cli("complete", examples, "-o", tmp_path, status=1).stderr
    (tmp_path / "en-fr.tsv").write_text("edited")
    assert "failed: en-fr, fr-pt" in cli("complete", examples, "-o", tmp_path, "--top", 1, status=1).stderr
    assert [(tmp_path / name).read_text() for name in ("fr-pt.tsv", "en-fr.tsv")] == ["mine", "edited"]
    cli("complete", examples, "-o", tmp_path, "--replace")
    assert "house\tmaison" in (tmp_path / "en-fr.tsv").read_text()


def test_saved_runs_resume_too(store):
    complete(store, save=True, name="all")
    assert {f"{pair}/all" for pair in MISSING} < set(store.runs)
    assert list(store.result("en-fr/all")) == list(store.result("en-fr/oneta"))
    store.remove("en-pt/all")
    assert made_anew(complete(store, save=True, name="all")) == ["en-pt"]


def test_a_users_scorer_resumes_only_after_an_interruption(small, tmp_path):
    calls = []

    def scorer(rows):
        calls.append(rows)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return [0.5] * len(rows)

    with pytest.raises(KeyboardInterrupt):
        complete(small, tmp_path, scorer=scorer)
    assert len(files(tmp_path)) == len(made_anew(complete(small, tmp_path, scorer=scorer))) == 2
    assert made_anew(complete(small, tmp_path, scorer=scorer)) == MISSING


def test_a_pair_that_fails_costs_no_other(cli, examples, small, tmp_path):
    report = complete(small, tmp_path / "a", scorer=lambda rows: [1 / (len(rows) - 12) ** 2] * len(rows))
    assert made_anew(report) == ["ca-es", "en-pt", "fr-pt"]
    assert "ZeroDivisionError at test_complete.py" in report[1].error
    (tmp_path / "b" / "en-pt.tsv").mkdir(parents=True)
    done = cli("complete", examples, "-o", tmp_path / "b", "--scorer", "oneta", status=1)
    assert "1 of the 4 dictionaries failed: en-pt" in done.stderr
    assert [line.split()[:2] for line in done.stdout.splitlines()[2:4]] == [
        ["en-fr", "12"],
        ["en-pt", "failed"],
    ]


def test_only_the_ranker_expects_a_precision(small, tmp_path):
    def expected(scorer, **filters):
        (pair,) = complete(small, tmp_path, scorer=scorer, languages=["en", "fr"], **filters)
        return pair.expected_precision

    assert 0.3 < expected("ranker") < expected("ranker", top=1) < 1
    assert expected("oneta") is expected("otic") is None


@pytest.mark.slow
def test_a_changed_corpus_is_noticed(small, tmp_path):
    def run(word):
        (tmp_path / "news.jsonl").write_text(json.dumps({"id": "1", "en": "house", "fr": word}))
        scorer = Oneta(tmp_path / "news.jsonl")
        return made_anew(complete(small, tmp_path / "out", scorer=scorer, languages=["en", "fr"]))

    assert [run("pomme"), run("pomme"), run("verre")] == [["en-fr"], [], ["en-fr"]]


def test_expected_precision_is_the_weighted_mean_of_the_kept_rows(small, tmp_path):
    class Calibrated:
        def score(self, task):
            house = task.graph.forms[task.sources] == "house"
            return Scores(task.sources, task.targets, np.where(house, 1, 0.5), weights=np.where(house, 2, 1))

    (pair,) = complete(small, tmp_path, scorer=Calibrated(), languages=["en", "fr"], words=["house", "apple"])
    assert (pair.mean_confidence, pair.expected_precision) == pytest.approx((0.75, 2.5 / 3))


@pytest.mark.slow
def test_the_ranker_reaches_every_pair_at_the_precision_asked_for(tmp_path):
    store = Store.from_sources(make_world().write(tmp_path / "in"))
    report = complete(store, tmp_path / "out", scorer=Ranker(precision=0.6), languages=["en", "fr", "ro"])
    assert made_anew(report) == ["en-fr", "en-ro", "fr-ro"]
    assert all(pair.expected_precision >= 0.6 for pair in report)


def test_the_command_refuses_before_any_work(cli, examples, tmp_path):
    assert "-o DIR" in cli("complete", examples, status=2).stderr
    assert "needs a store" in cli("complete", examples, "--save", status=2).stderr
    assert "'de'" in cli("complete", examples, "-o", tmp_path, "--language", "de", status=1).stderr
    with pytest.raises(TiadError, match="not both"):
        complete(Store.from_sources(examples), tmp_path, workers=2, scheduler="nonsense://")


@pytest.mark.slow
def test_processes_and_a_dask_cluster_give_the_same_files(cli, examples, tmp_path):
    from distributed import LocalCluster

    def run(name, *flags):
        done = cli("complete", examples, "-o", tmp_path / name, "--json", *flags)
        return json.loads(done.stdout), files(tmp_path / name)

    here = run("here", "--workers", 1)
    assert len(here[1]) == 5
    assert run("processes", "--workers", 2) == here
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path / "work"}
    with LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster:
        assert run("dask", "--scheduler", cluster.scheduler_address) == here
        assert cluster.scheduler.n_tasks >= 4


@pytest.mark.slow
def test_a_pair_that_kills_its_worker_costs_no_other(small, tmp_path, caplog):
    parent = os.getpid()

    def scorer(rows):
        logging.getLogger(tiad_rdf.__name__).warning("Scoring %d rows.", len(rows))
        if len(rows) == 12 and os.getpid() != parent:
            os.kill(os.getpid(), signal.SIGKILL)
        return [0.5] * len(rows)

    report = complete(small, tmp_path, scorer=scorer, workers=2)
    assert made_anew(report) == ["ca-es", "en-pt", "fr-pt"]
    assert "killed" in report[1].error
    assert "Scoring 7 rows." in caplog.text
