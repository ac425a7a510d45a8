"""How the memory and time of the .dix and table readers grow when a file grows tenfold.

Each file is read in a process of its own, and its translations are dropped as they come, so the figures leave
out the graph.
"""

import sys
import tempfile
from pathlib import Path

from measure import Cost, measure

ROWS = 100_000
MAX_GROWTH = 1.2

_NOUN = '<pardef n="n"><e><i><s n="n"/></i></e></pardef>'
# For each file: its start, each row and its end.
_FILES = {
    "en-es.dix": (
        f"<dictionary><pardefs>{_NOUN}</pardefs><section>\n",
        '<e><p><l>word{0}</l><r>palabra{0}</r></p><par n="n"/></e>\n',
        "</section></dictionary>",
    ),
    "en-es.tsv": ("", "word{0}\tnoun\ten\tpalabra{0}\tnoun\tes\n", ""),
    "en-es.csv": ("English;Spanish;POS\n", 'word{0};"palabra; {0}";noun\n', ""),
}
_READ = """
import sys
from collections import Counter
from tiad_rdf.sources.protocol import Findings, ReadOptions
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.sources.apertium.dix import read_dix
from tiad_rdf.sources.tables.reader import read_table

file = InputFile.at(sys.argv[1])
links = (read_dix if file.suffix == ".dix" else read_table)([file], ReadOptions(), Findings())
assert sum(1 for _ in links) == int(sys.argv[2])
"""


def cost_of(name: str, rows: int) -> Cost:
    start, row, end = _FILES[name]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        with path.open("w", encoding="utf-8") as file:
            file.write(start)
            file.writelines(map(row.format, range(rows)))
            file.write(end)
        return measure(sys.executable, "-c", _READ, path, str(rows))


def main() -> None:
    print(f"| File | Memory, {ROWS:,} rows | Memory, {10 * ROWS:,} rows | Growth of CPU time |")
    print("|---|---|---|---|")
    growths = []
    for name in _FILES:
        small, large = cost_of(name, ROWS), cost_of(name, 10 * ROWS)
        growths.append(large.memory / small.memory)
        sizes = " | ".join(f"{cost.memory * 1e3:.0f} MB" for cost in (small, large))
        print(f"| {name} | {sizes} | {large.cpu / small.cpu:.1f} × |")
    if max(growths) > MAX_GROWTH:
        sys.exit(f"Memory grew {max(growths):.1f}-fold.")


if __name__ == "__main__":
    main()
