"""The example queries, and queries of single runs, against what the API says of the same runs."""

from collections import Counter
from pathlib import Path

import pytest
from store_views import BANQUE, BENCH, unpacked
from worlds import give_verdict

from tiad_rdf import Store, infer, load

EXAMPLES = Path(__file__).parents[2] / "queries" / "examples"
WORDS = ("spring", "bench", "webcam")


@pytest.fixture(scope="module", params=["tiny", pytest.param("bundled", marks=pytest.mark.slow)])
def saved(request, examples, tmp_path_factory):
    """Two runs of en-fr, and the graph of just those."""
    store = load(*[examples] * (request.param == "tiny"), store=tmp_path_factory.mktemp("saved") / "store")
    runs = [infer(store, source="en", target="fr", scorer=name) for name in ("ranker", "otic")]
    store.add(*runs)
    return runs, store.graph_of(*store.runs)


def answer(graph, name, word="bench"):
    text = (
        (EXAMPLES / f"{name}.rq").read_text().replace('"spring"', '"bench"').replace('"bench"', f'"{word}"')
    )
    return [{key: value.toPython() for key, value in row.asdict().items()} for row in graph.query(text)]


def rows_of(runs, word):
    return [row for run in runs for row in run if row.source.form == word]


@pytest.mark.parametrize("word", WORDS)
def test_a_words_translations_and_their_evidence(saved, word):
    runs, graph = saved
    found = answer(graph, "translations-of-a-word", word)
    assert Counter((row["translation"], float(row["confidence"])) for row in found) == Counter(
        (row.target.form, row.confidence) for row in rows_of(runs, word)
    )
    found = answer(graph, "evidence-for-a-word", word)
    assert Counter(
        (row["translation"], frozenset(filter(None, row["pivots"].split(", ")))) for row in found
    ) == Counter(
        (row.target.form, frozenset(f"{own.form} ({own.language})" for path in row.paths for own in path))
        for row in rows_of(runs, word)
    )


def test_coverage_and_sizes(saved):
    runs, graph = saved
    found = answer(graph, "coverage-by-part-of-speech")
    assert sum(row["words"] for row in found) == sum(len({row.source for row in run}) for run in runs)
    total = sum(map(len, runs))
    assert sum(row["translations"] for row in found) == total
    assert sum(row["translations"] for row in answer(graph, "confidence-bands")) == total


def test_the_least_certain(saved):
    runs, graph = saved
    found = [float(row["confidence"]) for row in answer(graph, "least-certain")]
    assert found and found == sorted(row.confidence for run in runs for row in run)[: len(found)]


def test_where_runs_disagree(saved):
    runs, graph = saved
    one, other = ({row.source: row.target.form for row in reversed(run.translations)} for run in runs)
    differing = sorted(word.form for word in one.keys() & other.keys() if one[word] != other[word])
    assert sorted(row["word"] for row in answer(graph, "where-runs-disagree")) == differing


def test_a_query_of_one_run_sees_no_other_and_follows_verdicts(store, cli):
    store.add(infer(store, source="en", target="pt"))
    query = "SELECT ?to { [] tiad:sourceForm ?from ; tiad:targetForm ?to }"

    def asked():
        return cli("query", store.path, "--run", "en-fr", "--query", query, "--format", "tsv").stdout

    assert '"banque"@fr' in asked() and "@pt" not in asked()
    before = asked().count('"banque"')
    give_verdict(store, BENCH, BANQUE, "rejected")
    assert asked().count('"banque"') == before - 1


@pytest.mark.parametrize("name", ["store-format-1", "store-format-2"])
def test_a_run_that_an_earlier_release_saved_answers_short_queries(name, tmp_path):
    graph = Store.open(unpacked(name, tmp_path)).graph_of("en-fr/oneta")
    query = 'SELECT ?to { [] tiad:sourceForm "house"@en ; tiad:rank 1 ; tiad:targetForm ?to }'
    assert [str(row.to) for row in graph.query(query)] == ["maison"]


def test_an_example_names_its_word_once():
    for path in EXAMPLES.glob("*.rq"):
        assert path.read_text().count('"@en') <= 1, path.name
