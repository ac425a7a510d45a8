"""Measure how cost grows with the graph, and what a hub word costs, for docs/speed.md.

Usage: python benchmarks/growth.py
"""

import tempfile
from pathlib import Path

import numpy as np
from measure import Cost, tiad

EN_FR = ("--from", "en", "--to", "fr")
PAIRS = 25_000
"""In each of six dictionaries, which is about the size of the real pivot dictionaries."""


def synthetic(folder: Path, pairs: int) -> Path:
    """Write dictionaries in which a meaning has one word a language, and one pair in four is a near miss."""
    folder.mkdir()
    random = np.random.default_rng(0)
    for end in ("en", "fr", "pt"):
        for pivot in ("es", "ca"):
            meanings = random.integers(0, pairs, pairs)
            near_misses = meanings + random.integers(1, 4, pairs)
            others = np.where(random.random(pairs) < 0.25, near_misses, meanings)
            rows = (
                f"w{a}\tnoun\t{end}\tw{b}\tnoun\t{pivot}\n" for a, b in zip(meanings, others, strict=True)
            )
            (folder / f"{end}-{pivot}.tsv").write_text("".join(rows))
    return folder


def row(work: str, small: Cost, large: Cost) -> None:
    print(
        f"| {work} | {small.cpu:.1f} s, {small.memory:.2f} GB | {large.cpu:.1f} s, {large.memory:.2f} GB "
        f"| {large.cpu / small.cpu:.1f} × | {large.memory / small.memory:.1f} × |",
        flush=True,
    )


def main(scratch: Path) -> None:
    small, large = synthetic(scratch / "small", PAIRS), synthetic(scratch / "large", 10 * PAIRS)
    print("| Work | Small | Large | CPU time | Memory |\n|---|---|---|---|---|")
    plain = tiad("infer", small, *EN_FR)
    row("`infer` from files, ten times the pairs", plain, tiad("infer", large, *EN_FR))
    row("`load`, ten times the pairs", *(tiad("load", f, "--store", f"{f}.store") for f in (small, large)))
    for end in ("en", "fr"):
        with (small / f"{end}-es.tsv").open("a") as file:
            file.writelines(f"w{number}\tnoun\t{end}\thub\tnoun\tes\n" for number in range(10_000))
    row("`infer` with a hub of 10,000 translations a side", plain, tiad("infer", small, *EN_FR))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
