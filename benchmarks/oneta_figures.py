"""Print the tables of docs/oneta.md, and draw its plot.

    python benchmarks/oneta_figures.py STORE [--corpus PATH] [--plot docs/images/table2.svg]

STORE holds the 27 Apertium dictionaries. The gold and the default corpus are under $TIAD_RDF_DATA.
"""

import argparse
from pathlib import Path
from statistics import mean

from measure import real_data, table_row

from tiad_rdf import Oneta, Store, evaluate, infer
from tiad_rdf.evaluation.plot import plot_precision_recall

DATA = real_data()
PAPER = {"solver": "lsolve", "ridge": 0, "combine": "strict"}
DICTIONARY_SETTINGS = [{}, {"ridge": 0.3}, {"ridge": 10}, {"weighting": "counts"}, {"solver": "esa"}]
CORPUS_SETTINGS = [
    {},
    {"combine": "fallback"},
    {"combine": "strict"},
    {"combine": "strict", "kernel_size": 100},
    {"combine": "strict", "ridge": 0},
    {"combine": "strict", "ridge": 100},
    {"combine": "strict", "weighting": "counts"},
    {"combine": "strict", "solver": "esa"},
    {"combine": "strict", "solver": "lsolve"},
    PAPER,
    PAPER | {"weighting": "counts"},
]


def systems(corpus: Path) -> dict[str, Oneta | str]:
    return {
        "Dictionary topics": Oneta(),
        "Corpus and dictionary topics": Oneta(corpus),
        "Corpus, with fallback": Oneta(corpus, combine="fallback"),
        "Corpus alone": Oneta(corpus, combine="strict"),
        "Corpus alone, L-Solve": Oneta(corpus, **PAPER),
        "OTIC": "otic",
    }


def settings(store: Store, corpus: Path) -> None:
    table_row("Topics", "Settings", "Average precision", "Recall at precision 0.9")
    for name, corpora, trials in (
        ("Dictionaries", (), DICTIONARY_SETTINGS),
        ("Corpus", corpus, CORPUS_SETTINGS),
    ):
        for trial in trials:
            result = infer(store, source="en", target="es", pivots=["ca"], scorer=Oneta(corpora, **trial))
            found = evaluate(result, DATA / "gold/en-es.tsv.gz")
            flags = " ".join(f"--{key.replace('_', '-')} {value}" for key, value in trial.items())
            table_row(
                name,
                f"`{flags}`" if flags else "the defaults",
                f"{found.average_precision:.4f}",
                found.recall_at(0.9),
            )


def table2(store: Store, corpus: Path, plot: Path | None) -> None:
    found = {
        name: evaluate(
            infer(store, source="en", target="es", pivots=["ca"], scorer=scorer, threshold=0),
            DATA / "apertium-pairs/en-es.tsv.gz",
            source_only=True,
        )
        for name, scorer in systems(corpus).items()
        if name not in ("Corpus, with fallback", "OTIC")
    }
    table_row("Threshold", *found)
    for points in zip(*(evaluation.sweep() for evaluation in found.values()), strict=True):
        table_row(f"{points[0].threshold:g}", *(f"{p.precision:.3f} / {p.recall:.3f}" for p in points))
    if plot:
        plot_precision_recall(found, plot)


def gold(store: Store, corpus: Path) -> None:
    pairs = [("en", "fr"), ("en", "pt"), ("fr", "pt")]
    table_row("Recall at precision 0.9", *map("-".join, pairs), "Mean", "Mean F1")
    for name, scorer in systems(corpus).items():
        found = [
            evaluate(
                infer(store, source=a, target=b, scorer=scorer, threshold=0), DATA / f"gold/{a}-{b}.tsv.gz"
            )
            for a, b in pairs
        ]
        recalls = [evaluation.recall_at(0.9) for evaluation in found]
        table_row(name, *recalls, mean(recalls), mean(evaluation.f1 for evaluation in found))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store")
    parser.add_argument("--corpus", type=Path, default=DATA / "corpus")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    dictionaries = Store.open(options.store)
    table2(dictionaries, options.corpus, options.plot)
    print()
    gold(dictionaries, options.corpus)
    print()
    settings(dictionaries, options.corpus)
