import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import saved

from tiad_rdf import TiadError, evaluate

GOLD = "cat\tchat\tnoun\ncat\tmatou\tnoun\ndog\tchien\tnoun\neat\tmanger\tverb\n"
PREDICTIONS = (
    "cat\tchat\tnoun\t0.9\n"
    "cat\tchat\tnoun\t0.1\n"  # A repeat.
    "cat\tchien\tnoun\t0.6\n"  # Wrong.
    "dog\tchien\tnoun\t0.3\n"
    "dog\ttoutou\tnoun\t0.8\n"  # The target is not in the gold.
    "eat\tmanger\tnoun\t0.7\n"  # Nor is this source, as a noun.
)


@pytest.fixture
def files(tmp_path):
    return saved(tmp_path / "system.tsv", PREDICTIONS), saved(tmp_path / "gold.tsv", GOLD)


@pytest.mark.parametrize(
    ("options", "figures"),
    [
        ([], (2 / 3, 2 / 4, 4 / 7, 2 / 3)),
        (["--threshold", 0.6], (1 / 2, 1 / 4, 2 / 6, 1 / 3)),
        (["--threshold", 1], (0, 0, 0, 0)),
        (["--source-only"], (2 / 4, 2 / 4, 4 / 8, 2 / 3)),
        (["--ignore-pos"], (3 / 4, 3 / 4, 6 / 8, 1)),
    ],
)
def test_measures(cli, files, options, figures):
    report = json.loads(cli("evaluate", *files, "--json", *options).stdout)
    assert [report[name] for name in ("precision", "recall", "f1", "coverage")] == pytest.approx(figures)


def test_sweep_includes_a_confidence_equal_to_its_threshold(cli, files):
    sweep = json.loads(cli("evaluate", *files, "--json", "--sweep").stdout)["sweep"]
    assert [point["kept"] for point in sweep] == [3, 3, 3, 3, 2, 2, 2, 1, 1, 1, 0]
    assert len(cli("evaluate", *files, "--sweep").stdout.splitlines()) == 14


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_plot_of_several_systems(cli, files, tmp_path, suffix, start):
    other, plot = saved(tmp_path / "_$x^$.tsv", ""), tmp_path / f"plot.{suffix}"
    assert len(json.loads(cli("evaluate", other, *files, "--plot", plot, "--json").stdout)) == 2
    assert plot.read_bytes().startswith(start)
    assert suffix != "svg" or b"_$x^$.tsv" in plot.read_bytes()


def test_files_saved_by_a_spreadsheet_score_the_same(files, tmp_path):
    rows = PREDICTIONS.replace("\t", ";").replace(".", ",").replace("noun", "Noun")
    resaved = f"\ufeffRun 3;;;\n;;;\nSource;Target;POS;Confidence\n{rows}".replace("\n", "\r\n")
    gold = saved(tmp_path / "gold.csv.gz", gzip.compress(GOLD.replace("\t", ",").encode()))
    assert evaluate(saved(tmp_path / "system.csv", resaved), gold) == evaluate(*files)


@pytest.mark.parametrize(
    ("predictions", "gold", "message"),
    [
        (PREDICTIONS + "a\tb\tnoun\thigh\n", GOLD, "line 7: the confidence 'high' is not a number"),
        (PREDICTIONS + "a\tb\tnoun\tnan\n", GOLD, "line 7: the confidence 'nan'"),
        (PREDICTIONS + "a\tb\tnoun\n", GOLD, "line 7: the confidence is missing"),
        (PREDICTIONS, "", "holds no translations"),
    ],
)
def test_refusals_name_the_cause(cli, tmp_path, predictions, gold, message):
    paths = saved(tmp_path / "system.tsv", predictions), saved(tmp_path / "gold.tsv", gold)
    assert message in cli("evaluate", *paths, status=1).stderr


def test_bad_paths(cli, files, tmp_path):
    assert "no such file" in cli("evaluate", tmp_path / "none.tsv", files[1], status=1).stderr
    assert ".png, .svg or .pdf" in cli("evaluate", *files, "--plot", tmp_path / "a.doc", status=1).stderr


def test_rdf_is_not_taken_for_a_table(tmp_path, files):
    with pytest.raises(TiadError, match="not a table"):
        evaluate(saved(tmp_path / "en-fr.ttl", "<urn:a> <urn:b> <urn:c>, <urn:d> ."), files[1])


def test_a_confidence_must_be_a_number(files):
    with pytest.raises(TiadError, match="not a number"):
        evaluate([("cat", "chat", "noun", float("nan"))], files[1])


@pytest.mark.parametrize(
    ("row", "warning"),
    [
        (("chat", "cat", "noun", 1.0), "the other way round"),
        (("cat", "chat", "", 1.0), "--ignore-pos"),
        (("cat", "chat", "noun", 90.0), "outside 0 to 1"),
    ],
)
def test_misleading_figures_come_with_a_warning(files, caplog, row, warning):
    evaluate([row], files[1])
    assert warning in caplog.text


triples = st.tuples(st.sampled_from("abc"), st.sampled_from("xyz"), st.sampled_from(["noun", "verb"]))
levels = st.sampled_from([0.0, 0.3, 0.5, 1.0])


@given(st.lists(st.tuples(triples, levels)), st.sets(triples, min_size=1), levels)
def test_agrees_with_the_definitions(predictions, gold, threshold):
    sources, targets = {(s, pos) for s, _, pos in gold}, {(t, pos) for _, t, pos in gold}
    kept = {
        (s, t, pos)
        for (s, t, pos), confidence in predictions
        if confidence >= threshold and (s, pos) in sources and (t, pos) in targets
    }
    rows = [(*triple, confidence) for triple, confidence in predictions]
    for result in (evaluate(rows, gold, threshold=threshold), evaluate(rows, gold).at(threshold)):
        assert result.precision == len(kept & gold) / max(len(kept), 1)
        assert result.recall == len(kept & gold) / len(gold)
        assert result.coverage == len({(s, pos) for s, _, pos in kept}) / len(sources)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pair", "f1", "first"), [("en-fr", 0.533, 0.594), ("en-pt", 0.590, 0.613), ("fr-pt", 0.712, 0.717)]
)
def test_real_baseline_scores_as_an_independent_scorer_has_it(real_data, pair, f1, first):
    result = evaluate(
        real_data / "peer-output" / f"otic-ca_{pair}.tsv.gz", real_data / "gold" / f"{pair}.tsv.gz"
    )
    assert (round(result.f1, 3), round(result.first_choice, 3)) == (f1, first)


@pytest.mark.parametrize("options", [{}, {"threshold": 1}, {"source_only": True}])
def test_first_choice_knows_no_threshold_and_no_filter(files, options):
    # Cat is right. Dog's first is a word that the gold lacks, and eat has no translation as a verb.
    assert evaluate(*files, **options).first_choice == 1 / 3


def test_a_tie_for_first_choice_goes_to_the_earlier_row(files):
    wrong, right = ("dog", "chat", "noun", 0.5), ("dog", "chien", "noun", 0.5)
    assert evaluate([right, wrong], files[1]).first_choice == 1 / 3
    assert evaluate([(*right[:3], 0.1), wrong, right], files[1]).first_choice == 0


def test_only_some_source_words_can_be_judged(cli, files, tmp_path):
    words = saved(tmp_path / "words.txt", "cat\neat\n")
    report = json.loads(cli("evaluate", *files, "--json", "--words", words, "--pos", "noun").stdout)
    assert [report[name] for name in ("first_choice", "gold_size", "kept", "correct")] == [1, 2, 2, 1]
    assert "none of the words" in cli("evaluate", *files, "--pos", "adverb", status=1).stderr
