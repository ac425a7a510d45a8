"""Measure the tables of docs/complete.md, on the 27 dictionaries.

The first sets `complete` against its pairs inferred one by one. The second sets the precision that it expects
against the precision that is found.

Usage: TIAD_RDF_DATA=FOLDER python benchmarks/complete.py [speed|precision] [SCORER...]
"""

import shutil
import sys
import tempfile
from pathlib import Path

from measure import real_data, table_row, tiad

from tiad_rdf import Store, evaluate
from tiad_rdf.inference.completion import summary
from tiad_rdf.inference.filters import Filters
from tiad_rdf.inference.pipeline import draft, finish, rank_in_graph
from tiad_rdf.inference.request import Request
from tiad_rdf.open_store import snapshot_of

WITH_GOLD = ("en-fr", "en-pt", "fr-pt")
HIDDEN = ("ca-it", "en-eu", "en-gl", "eo-fr", "fr-oc")


def speed(loaded: Path, scorers: list[str]) -> None:
    scratch = loaded.parent
    print("| Scorer | Pairs | One by one | `complete` | Ratio, wall | Ratio, CPU | Peak memory |")
    print("|---|---|---|---|---|---|---|")
    for scorer in scorers:
        # Each way starts from the store as `load` left it, with nothing cached by the other.
        together, apart = (shutil.copytree(loaded, scratch / scorer / way) for way in ("together", "apart"))
        folder, single = scratch / scorer / "all", scratch / scorer / "single.tsv"
        whole = tiad("complete", together, "--scorer", scorer, "-o", folder)
        costs = []
        for file in sorted(folder.glob("*.tsv")):
            source, target = file.stem.split("-")
            costs.append(
                tiad("infer", apart, "--scorer", scorer, "--from", source, "--to", target, "-o", single)
            )
            if single.read_bytes() != file.read_bytes():
                sys.exit(f"{file.name} differs from the same pair inferred alone, with {scorer}.")
        wall, cpu = sum(cost.wall for cost in costs), sum(cost.cpu for cost in costs)
        times = f"{wall:.0f} s", f"{whole.wall:.0f} s"
        table_row(scorer, len(costs), *times, whole.wall / wall, whole.cpu / cpu, f"{whole.memory:.2f} GB")


def precision(loaded: Path, scorers: list[str]) -> None:
    store = Store.open(loaded)
    snapshot, graph = snapshot_of(store), snapshot_of(store).word_graph
    print("| Scorer | Pair | Judged by | Expected | Found |\n|---|---|---|---|---|")
    for scorer in scorers:
        request = Request.given(scorer, None, (), None, Filters())
        for pair in (*WITH_GOLD, *HIDDEN):
            drafted = draft(rank_in_graph(snapshot, request, *pair.split("-")), request, {})
            result = finish(snapshot, drafted, Filters(), {})
            if pair in HIDDEN:
                links = zip(*map(graph.words, graph.links(*pair.split("-"))), strict=True)
                judge, gold = "Apertium", [(one.form, other.form, one.pos) for one, other in links]
            else:
                judge, gold = "Wiktionary", real_data() / "gold" / f"{pair}.tsv.gz"
            expected = summary(result, drafted).expected_precision
            table_row(scorer, pair, judge, expected or "-", evaluate(result, gold).precision)


if __name__ == "__main__":
    tables = {"speed": speed, "precision": precision}
    with tempfile.TemporaryDirectory() as name:
        tiad("load", real_data() / "apertium-pairs", "--store", Path(name, "loaded"))
        for table in [tables[word] for word in sys.argv[1:] if word in tables] or tables.values():
            table(
                Path(name, "loaded"),
                [word for word in sys.argv[1:] if word not in tables] or ["ranker"],
            )
