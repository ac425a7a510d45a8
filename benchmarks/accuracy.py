"""Print the tables of docs/accuracy.md, and draw its plot.

    python benchmarks/accuracy.py STORE [--plot docs/images/accuracy.svg]

STORE holds the 27 Apertium dictionaries. The gold, the corpus and the rivals are under $TIAD_RDF_DATA.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

import numpy as np
from measure import real_data, table_row

from tiad_rdf import Oneta, Ranker, Store, evaluate, infer, submit
from tiad_rdf.evaluation.measures import Evaluation
from tiad_rdf.evaluation.plot import plot_precision_recall

DATA = real_data()
PAIRS = ("en-fr", "en-pt", "fr-pt")
GOLD = {pair: DATA / f"gold/{pair}.tsv.gz" for pair in PAIRS}
TRUSTED = {"train_gold": DATA / "gold/en-es.tsv.gz"}
CORPUS = {"corpus": DATA / "corpus"}
RIVALS = {
    "OTIC through Spanish": "otic-es",
    "Cycle density (ApertiumBidixGen)": "cycles",
    "OTIC through Catalan": "otic-ca",
}
RANKERS = {
    "Ranker": {},
    "Ranker, en-es gold": TRUSTED,
    "Ranker, corpus": CORPUS,
    "Ranker, corpus and en-es gold": CORPUS | TRUSTED,
}


def submitted(store: Store, **options: object) -> list[Evaluation]:
    with tempfile.TemporaryDirectory() as folder:
        submit(store, folder, **options)
        return [evaluate(Path(folder, f"trans_{pair}.tsv"), GOLD[pair]) for pair in PAIRS]


def report(name: str, found: list[Evaluation]) -> Evaluation:
    means = (mean(getattr(one, measure) for one in found) for measure in ("f1", "precision", "recall"))
    table_row(name, *(one.f1 for one in found), *means, mean(one.recall_at(0.9) for one in found))
    return found[0]


def calibration_error(found: list[Evaluation]) -> float:
    """Return the gap between confidence and precision, over ten bins of equal width, weighted by size."""
    gaps = np.zeros(10)
    for one in found:
        confidence, kept, correct = np.array([(p.threshold, p.kept, p.correct) for p in one.curve]).T
        surplus = confidence * np.diff(kept, prepend=0) - np.diff(correct, prepend=0)
        gaps += np.bincount(np.minimum(confidence * 10, 9).astype(int), surplus, 10)
    return np.abs(gaps).sum() / sum(one.kept for one in found)


def pooled_precision(found: list[Evaluation]) -> float:
    return sum(one.correct for one in found) / sum(one.kept for one in found)


def main(store: Store, plot: Path | None) -> None:
    heading = "System", *PAIRS, "Mean F1", "Precision", "Recall", "Recall at precision 0.9"
    table_row(*heading)
    curves = {}
    for name, stem in RIVALS.items():
        curves[name] = report(
            name, [evaluate(DATA / f"peer-output/{stem}_{p}.tsv.gz", GOLD[p]) for p in PAIRS]
        )
    scorers = {"OTIC": "otic", "ONETA": "oneta", "ONETA, corpus": Oneta(**CORPUS)}
    for name, scorer in scorers.items():
        curves[name] = report(name, submitted(store, scorer=scorer))
    errors = {}
    for name, own in RANKERS.items():
        found = submitted(store, scorer=Ranker(**own))
        report(name, found)
        whole = submitted(store, scorer=Ranker(**own), threshold=0)
        curves[name], errors[name] = whole[0], (calibration_error(whole), calibration_error(found))
    if plot:
        shown = *RIVALS, "ONETA", "Ranker", "Ranker, corpus and en-es gold"
        plot_precision_recall({name: curves[name] for name in shown}, plot)

    print()
    table_row("System", "Error, all candidates", "Error, default threshold", "`--precision 0.9`", "`0.95`")
    for name, own in RANKERS.items():
        reached = (pooled_precision(submitted(store, scorer=Ranker(**own, precision=p))) for p in (0.9, 0.95))
        table_row(name, *errors[name], *reached)

    print("\nThe seven bundled dictionaries")
    table_row(*heading)
    bundled = Store.from_sources()
    for name in ("OTIC", "ONETA", "Ranker"):
        report(name, submitted(bundled, scorer=name.lower()))

    print("\nen-es, judged by Wiktionary")
    table_row("System", "F1", "Average precision", "Recall at precision 0.9")
    for name in ("OTIC", "ONETA", "Ranker"):
        found = evaluate(infer(store, source="en", target="es", scorer=name.lower()), TRUSTED["train_gold"])
        table_row(name, found.f1, found.average_precision, found.recall_at(0.9))
    print()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path)
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    main(Store.open(arguments.store), arguments.plot)
