"""The published figures, on the 27 real dictionaries. Candidates come from the matrix, to skip a load."""

import gzip
from statistics import mean

import numpy as np
import pytest

from tiad_rdf import Oneta, Ranker, Translation, Word, evaluate
from tiad_rdf.model.wordgraph import WordGraph
from tiad_rdf.scoring.protocol import Task

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def graph(real_data):
    def pairs():
        for path in (real_data / "apertium-pairs").glob("*.tsv.gz"):
            with gzip.open(path, "rt", encoding="utf-8") as lines:
                for cells in (line.rstrip("\n").split("\t") for line in lines):
                    yield Word(*cells[:3]), Word(*cells[3:])

    return WordGraph.from_pairs(pairs())


def predicted(graph, scorer, source, target, pivots=("ca", "es")):
    graph = graph.without(source, target)
    a, b, links = graph.span(source), graph.span(target), graph.adjacency
    joined = sum(links[a, span] @ links[span, b] for span in map(graph.span, pivots)).tocoo()
    sources, targets = joined.row + a.start, joined.col + b.start
    kept = graph.agree(sources, targets)
    scores = scorer.score(Task(graph, source, target, pivots, sources[kept], targets[kept]))
    kept = np.flatnonzero(scores.confidence >= scores.threshold)
    senses = scores.senses(kept) if scores.senses else [None] * len(kept)
    words = graph.words(scores.sources[kept]), graph.words(scores.targets[kept])
    columns = zip(*words, scores.confidence[kept].round(6), senses, strict=True)
    return [Translation(*row, sense=sense) for *row, sense in columns]


def test_the_defaults_on_the_tiad_pairs(graph, real_data):
    found = [
        evaluate(predicted(graph, Oneta(), *pair.split("-")), real_data / f"gold/{pair}.tsv.gz")
        for pair in ("en-fr", "en-pt", "fr-pt")
    ]
    assert mean(evaluation.f1 for evaluation in found) >= 0.62
    assert mean(evaluation.recall_at(0.9) for evaluation in found) >= 0.42


def test_the_papers_table_2(graph, real_data):
    rows = predicted(graph, Oneta(), "en", "es", ("ca",))
    found = evaluate(rows, real_data / "apertium-pairs/en-es.tsv.gz", source_only=True)
    assert (round(found.precision, 2), round(found.recall, 2)) == (0.82, 0.61)


def test_a_corpus_raises_recall_at_high_precision(graph, real_data):
    rows = predicted(graph, Oneta(real_data / "corpus"), "en", "fr")
    assert evaluate(rows, real_data / "gold/en-fr.tsv.gz").recall_at(0.9) >= 0.35


@pytest.fixture(scope="module")
def ranked(graph):
    ranker, found = Ranker(), {}
    for pair in ("en-fr", "en-pt", "fr-pt"):
        ends = pair.split("-")
        found[pair] = predicted(graph, ranker, *ends, tuple(sorted(set(graph.languages) - set(ends))))
    return found


def test_the_ranker_on_the_tiad_pairs(ranked, real_data):
    found = [evaluate(rows, real_data / f"gold/{pair}.tsv.gz") for pair, rows in ranked.items()]
    assert mean(evaluation.f1 for evaluation in found) >= 0.675
    assert mean(evaluation.recall_at(0.9) for evaluation in found) >= 0.52


def test_the_ranker_tells_a_bench_from_a_bank(ranked):
    bench, bank = (
        {row.target.form: row for row in ranked["en-fr"] if row.source == Word(form, "noun", "en")}
        for form in ("bench", "bank")
    )
    assert "banque" not in bench or bench["banc"].confidence > bench["banque"].confidence
    assert 0 <= bank["rive"].sense == bank["rivage"].sense != bank["banque"].sense >= 0
