"""Print the tables of docs/accuracy.md, and draw its plot.

    python benchmarks/accuracy.py [PART ...] [--store STORE] [--plot docs/images/accuracy.svg]

The dictionaries, the gold, the corpus and the rivals are under $TIAD_RDF_DATA. STORE, a store of the 27
Apertium dictionaries, saves reading them. The part `encoder` needs that extra, and downloads LaBSE.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean

import hidden_glosses
import numpy as np
from measure import real_data, table_row

from tiad_rdf import Oneta, Ranker, Store, evaluate
from tiad_rdf.evaluation.measures import Evaluation
from tiad_rdf.evaluation.plot import plot_precision_recall
from tiad_rdf.inference.paths import Detached
from tiad_rdf.inference.ranking import prepare
from tiad_rdf.open_store import snapshot_of
from tiad_rdf.scoring.named import scorer_for
from tiad_rdf.scoring.protocol import ScorerLike
from tiad_rdf.scoring.ranker.training import threshold_for
from tiad_rdf.sources.tables.rows import read_rows

DATA = real_data()
PAIRS = ("en-fr", "en-pt", "fr-pt")
OPEN_CLASSES = ("noun", "verb", "adjective", "adverb")
CORPUS = {"corpus": DATA / "corpus", "no_corpus": True}
PUBLISHED = "en-es en-ca fr-es fr-ca eo-fr eo-ca eo-en eo-es oc-ca oc-es oc-fr"
LABSE = {"encoder": "sentence-transformers/LaBSE"}
RIVALS = {
    "OTIC through Spanish": "otic-es",
    "Cycle density (ApertiumBidixGen)": "cycles",
    "OTIC through Catalan": "otic-ca",
}
MEASURES = "Mean F1", "Precision", "Recall", "F1, 2019 filter", "Recall at precision 0.9"
HEADING = "System", *PAIRS, *MEASURES, "First choice", "Everyday words"
PLOTTED = (*RIVALS, "ONETA", "Ranker", "Ranker, LaBSE")

Row = tuple[str, str, str, float]
curves: dict[str, Evaluation] = {}


@dataclass
class Output:
    """Every candidate of one pair of languages, with the default cut and the cuts for two precisions."""

    rows: list[Row]
    threshold: float = 0.0
    cuts: tuple[float, ...] = ()
    pathless: frozenset[Row] = frozenset()
    """The rows that reach the threshold, but not the higher one for pairs with no path."""

    @property
    def kept(self) -> list[Row]:
        return [row for row in self.rows if row[-1] >= self.threshold and row not in self.pathless]


@cache
def gold(pair: str) -> list[tuple[str, ...]]:
    return [(row.source, row.target, row.pos) for row in read_rows(DATA / f"gold/{pair}.tsv.gz")]


def scored(store: Store, scorer: ScorerLike, pair: str, truth: list[tuple[str, ...]] | None) -> Output:
    """Score as `infer` does, but skip the paths, and the rows that no measure looks at."""
    scorer = scorer_for(scorer)
    task, _ = prepare(snapshot_of(store), *pair.split("-"), whole_graph=scorer.whole_graph)
    scores, asked = scorer.score(task), {row[0] for row in truth or ()}
    kept = np.array([not truth or form in asked for form in task.graph.forms[scores.sources].tolist()])
    words = task.graph.words(scores.sources[kept]), task.graph.words(scores.targets[kept])
    columns = zip(*words, scores.confidence[kept].round(6).tolist(), strict=True)
    rows = [(one.form, other.form, one.pos or other.pos, confidence) for one, other, confidence in columns]
    wanted = () if scores.weights is None else (0.9, 0.95)
    cuts = tuple(threshold_for(precision, scores.confidence, scores.weights) for precision in wanted)
    scores = scores.only(np.flatnonzero(kept))
    between = (scores.confidence >= scores.threshold) & (scores.confidence < scores.pathless_threshold)
    doubtful = np.flatnonzero(between)
    paths = scores.long_paths(doubtful) if len(doubtful) else []
    pathless = frozenset(rows[place] for place, found in zip(doubtful, paths, strict=True) if not found)
    return Output(rows, scores.threshold, cuts, pathless)


def report(name: str, output_of: Callable[[str], Output]) -> None:
    """Print a system's row of the table, and below it a calibrated system's figures of calibration."""
    whole, cells, reached = [], [], []
    for pair in PAIRS:
        output, everyday = output_of(pair), DATA / f"gold/everyday-{pair[:2]}.txt"
        found = evaluate(output.rows, gold(pair))
        kept = evaluate(output.kept, gold(pair))
        strict = evaluate(output.kept, gold(pair), source_only=True)
        common = evaluate(output.rows, gold(pair), words=everyday, pos=OPEN_CLASSES)
        first = found.first_choice, common.first_choice
        cells.append((kept.f1, kept.precision, kept.recall, strict.f1, found.recall_at(0.9), *first))
        whole.append(found)
        reached.append([(found.at(cut).correct, found.at(cut).kept) for cut in output.cuts])
    table_row(name, *(f1 for f1, *_ in cells), *map(mean, zip(*cells, strict=True)))
    curves.setdefault(name, whole[0])
    if reached[0]:
        precisions = " and ".join(f"{right / kept:.3f}" for right, kept in np.sum(reached, axis=0))
        print(f"  Calibration error {calibration_error(whole):.3f}; asked 0.9 and 0.95, got {precisions}")


def calibration_error(found: list[Evaluation]) -> float:
    """Return the gap between confidence and precision, over ten bins of equal width, weighted by size."""
    gaps = np.zeros(10)
    for one in found:
        confidence, kept, correct = np.array([(p.threshold, p.kept, p.correct) for p in one.curve]).T
        surplus = confidence * np.diff(kept, prepend=0) - np.diff(correct, prepend=0)
        gaps += np.bincount(np.minimum(confidence * 10, 9).astype(int), surplus, 10)
    return np.abs(gaps).sum() / sum(one.kept for one in found)


def systems(store: Store, scorers: dict[str, ScorerLike]) -> None:
    for name, scorer in scorers.items():
        report(name, lambda pair, scorer=scorer: scored(store, scorer, pair, gold(pair)))


def rivals(_: Callable[[], Store]) -> None:
    for name, stem in RIVALS.items():
        files = {pair: DATA / f"peer-output/{stem}_{pair}.tsv.gz" for pair in PAIRS}
        report(name, lambda pair, files=files: Output(list(read_rows(files[pair], scored=True))))


def plain(store: Callable[[], Store]) -> None:
    systems(store(), {"ONETA": "oneta", "Ranker": Ranker(), "Ranker, no corpus": Ranker(no_corpus=True)})


def corpus(store: Callable[[], Store]) -> None:
    systems(store(), {"Ranker, 13 corpora": Ranker(**CORPUS), "ONETA, bundled corpus": Oneta("bundled")})


def encoder(store: Callable[[], Store]) -> None:
    systems(store(), {"Ranker, LaBSE": Ranker(**LABSE)})


def bundled(_: Callable[[], Store]) -> None:
    systems(Store.from_sources(inventory=False), {"Ranker, bundled": Ranker(), "ONETA, bundled": "oneta"})


def harder(store: Callable[[], Store]) -> None:
    """Compare first choices where the ranker has least to go on."""
    basque = [(row.source, row.target, row.pos) for row in read_rows(DATA / "apertium-pairs/eu-en.tsv.gz")]
    two = Store.from_sources(*(DATA / f"sample-source/{name}.tsv.gz" for name in ("en-es", "fr-es")))
    table_row("First choice", "ONETA", "Ranker")
    for name, sources, pair, truth in (
        ("eu-en, hidden among the 27", store(), "eu-en", basque),
        ("en-fr, from en-es and fr-es alone", two, "en-fr", gold("en-fr")),
    ):
        found = (evaluate(scored(sources, scorer, pair, truth).rows, truth) for scorer in ("oneta", "ranker"))
        table_row(name, *(one.first_choice for one in found))


def small(_: Callable[[], Store]) -> None:
    table_row("Small pair", "ONETA: F1", "First choice", "Ranker: F1", "First choice")
    for path in sorted(DATA.glob("small-pairs/*.tsv.gz")):
        pair, _, _ = path.name.partition(".")
        truth = [(row.source, row.target, row.pos) for row in read_rows(path)]
        cells = []
        for scorer in ("oneta", "ranker"):
            output = scored(Store.from_sources(inventory=False), scorer, pair, truth)
            found = evaluate(output.rows, truth, threshold=output.threshold)
            cells += found.f1, found.first_choice
        table_row(pair, *cells)


def published(store: Callable[[], Store]) -> None:
    """Hide each of eleven dictionaries, and measure as Goel, Gracia and Forcada (2022) do."""
    snapshot = snapshot_of(store())
    graph, cells = snapshot.word_graph, []
    pairs = [tuple(sorted(pair.split("-"))) for pair in PUBLISHED.split()]
    is_listed = np.array([[tuple(sorted((a, b))) in pairs for a in graph.languages] for b in graph.languages])
    eleven = graph.keeping(lambda one, other: is_listed[graph.language[one], graph.language[other]])
    for pair in pairs:
        task, _ = prepare(Detached(eleven, cache=None, senses=snapshot.senses), *pair, whole_graph=True)
        scores = Ranker().score(task)
        sure = scores.confidence >= 0.5
        ends = task.graph.words(scores.sources[sure]), task.graph.words(scores.targets[sure])
        found = set(zip(*ends, strict=True))
        hidden = set(zip(*map(eleven.words, eleven.links(*pair)), strict=True))
        words, right = {word for ends in hidden for word in ends}, len(found & hidden)
        reachable = sum(min(map(task.graph.find, ends)) >= 0 for ends in hidden)
        cells.append((right / sum(map(words.issuperset, found)), right / reachable, len(found) / len(hidden)))
    table_row("Mean of the eleven", "Both-word precision", "Both-word recall", "Relative size")
    table_row("Ranker, at 0.5", *map(mean, zip(*cells, strict=True)))


def hidden(store: Callable[[], Store]) -> None:
    """Hide a gloss language of each of nine works, and translate through the sense inventory."""
    hidden_glosses.print_tables()


PARTS = {
    part.__name__: part
    for part in (rivals, plain, corpus, encoder, bundled, harder, small, published, hidden)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"Some of: {', '.join(PARTS)}.")
    parser.add_argument("--store", type=Path)
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"There is no part named {unknown.pop()}.")

    @cache
    def apertium() -> Store:
        return Store.open(arguments.store) if arguments.store else Store.from_sources(DATA / "apertium-pairs")

    table_row(*HEADING)
    for name in arguments.parts or PARTS:
        PARTS[name](apertium)
    if arguments.plot:
        plot_precision_recall({name: curves[name] for name in PLOTTED if name in curves}, arguments.plot)
