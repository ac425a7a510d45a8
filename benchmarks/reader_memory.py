"""How the memory and time of the streaming readers grow when a file grows tenfold.

Each file is read in a process of its own, and its translations are dropped as they come, so the figures leave
out the graph.
"""

import sys
import tempfile
from pathlib import Path

from measure import Cost, measure

ROWS = 20_000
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
    "eng-spa.tei": (
        "<TEI><text><body>\n",
        "<superEntry><entry><form><orth>word{0}</orth></form><gramGrp><pos>n</pos></gramGrp>"
        '<sense><cit type="trans"><quote>palabra{0}</quote></cit></sense></entry></superEntry>\n',
        "</body></text></TEI>",
    ),
    "words.lift": (
        "<lift>\n",
        '<entry><lexical-unit><form lang="en"><text>word{0}</text></form></lexical-unit>'
        '<sense><gloss lang="es"><text>palabra{0}</text></gloss></sense></entry>\n',
        "</lift>",
    ),
    "fj-en.db": ("\\_sh v3.0\n", "\n\\lx word{0}\n\\ps n\n\\ge house {0}\n", ""),
    "sme-spa.xml": (
        "<r>\n",
        '<e><lg><l pos="N">word{0}</l></lg><mg><tg xml:lang="spa"><t>palabra{0}</t></tg></mg></e>\n',
        "</r>",
    ),
    "terms.tbx": (
        "<martif><text><body>\n",
        '<termEntry><langSet xml:lang="en"><tig><term>word{0}</term></tig></langSet>'
        '<langSet xml:lang="es"><tig><term>palabra{0}</term></tig></langSet></termEntry>\n',
        "</body></text></martif>",
    ),
    "wiktionary.jsonl": (
        "",
        '{{"word": "word{0}", "lang_code": "en", "pos": "noun", '
        '"translations": [{{"code": "es", "word": "palabra{0}"}}]}}\n',
        "",
    ),
}
_READ = """
import sys
from pathlib import Path
from tiad_rdf.sources.formats import READERS
from tiad_rdf.sources.locate import locate
from tiad_rdf.sources.protocol import Findings, ReadOptions

(source,) = locate([sys.argv[1]], Path(sys.argv[1]).parent)
links = READERS[source.kind](source.files, ReadOptions(), Findings())
assert sum(1 for _ in links) == int(sys.argv[2])
"""


def write_rows(path: Path, rows: int) -> None:
    """Write a dictionary in the format that its name stands for."""
    start, row, end = _FILES[path.name]
    with path.open("w", encoding="utf-8") as file:
        file.write(start)
        file.writelines(map(row.format, range(rows)))
        file.write(end)


def cost_of(name: str, rows: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        write_rows(path, rows)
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
