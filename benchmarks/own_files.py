"""How the time and memory of giving a file back grow when the file grows tenfold.

Each file is parsed, and each of its senses gains three words, in a process of its own. Nothing is inferred.
"""

import sys
import tempfile
from pathlib import Path

from measure import Cost, measure
from reader_memory import write_rows

SENSES = 5_000
MAX_GROWTH = 15
"""Python's garbage collector adds a little to tenfold. A quadratic step would give a hundredfold."""

_CLASSES = {"words.lift": "lift:LiftFile", "eng-spa.tei": "tei:TeiFile", "fj-en.db": "toolbox:ToolboxFile"}
_GLOSS = """
import sys
from pkgutil import resolve_name
from tiad_rdf import Translation, Word
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.glossing.protocol import Additions
from tiad_rdf.sources.protocol import ReadOptions

file = resolve_name(f"tiad_rdf.glossing.{sys.argv[2]}")(InputFile.at(sys.argv[1]), ReadOptions())
words = [Word(form, "", "fr") for form in ("un", "deux", "trois")]
rows = {link.slot: [Translation(link.left.word, word, 0.5) for word in words] for link in file.links}
assert file.glossed(Additions("fr", rows)).count(b"[tiad-rdf") == int(sys.argv[3])
"""


def cost_of(name: str, senses: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        write_rows(path, senses)
        return measure(sys.executable, "-c", _GLOSS, path, _CLASSES[name], str(senses))


def main() -> None:
    print(f"| File | {SENSES:,} senses | {10 * SENSES:,} senses |")
    print("|---|---|---|")
    growths = []
    for name in _CLASSES:
        small, large = cost_of(name, SENSES), cost_of(name, 10 * SENSES)
        growths += [large.cpu / small.cpu, large.memory / small.memory]
        cells = [f"{cost.cpu:.1f} s, {cost.memory * 1e3:.0f} MB" for cost in (small, large)]
        print(f"| {name} | {' | '.join(cells)} |")
    if max(growths) > MAX_GROWTH:
        sys.exit(f"Time or memory grew {max(growths):.1f}-fold.")


if __name__ == "__main__":
    main()
