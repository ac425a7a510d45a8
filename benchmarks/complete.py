"""Measure `complete` on the 27 dictionaries against its pairs inferred one by one, and compare their files.

Usage: TIAD_RDF_DATA=FOLDER python benchmarks/complete.py [SCORER...]
"""

import shutil
import sys
import tempfile
from pathlib import Path

from measure import real_data, table_row, tiad

TARGET = 0.5


def main(scratch: Path, scorers: list[str]) -> None:
    loaded = scratch / "loaded"
    tiad("load", real_data() / "apertium-pairs", "--store", loaded)
    print("| Scorer | Pairs | One by one | `complete` | Ratio, wall | Target | Ratio, CPU | Peak memory |")
    print("|---|---|---|---|---|---|---|---|")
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
        table_row(
            scorer, len(costs), *times, whole.wall / wall, TARGET, whole.cpu / cpu, f"{whole.memory:.2f} GB"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), sys.argv[1:] or ["oneta"])
