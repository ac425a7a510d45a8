"""Rebuild the gold from public sources, and measure both scorers on the bundled dictionaries with it.

    sudo apt install dict-freedict-fra-por dict-freedict-por-fra
    python benchmarks/public_gold.py FOLDER [--extracts PLACE] [--pair PAIR]

The gold is the work of Wiktionary's contributors, under CC BY-SA 3.0. FOLDER/gold then serves the other
benchmarks too, with TIAD_RDF_DATA=FOLDER.
"""

import argparse
import gzip
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from measure import table_row
from wordfreq import zipf_frequency

from tiad_rdf import Store, Word, evaluate, infer
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.normal import normal_form
from tiad_rdf.open_store import snapshot_of
from tiad_rdf.sources.downloads import download, is_url

EXTRACTS = "https://raw.githubusercontent.com/open-dsl-dict/wiktionary-dict/74c2c11f3398606ef334dd6d0d3ecb9555a44faf/src"
PAIRS = ("en-fr", "en-pt", "fr-pt")
OPEN_CLASSES = {"n": "noun", "v": "verb", "adj": "adjective", "adv": "adverb"}
POS = OPEN_CLASSES | {"prop": "properNoun", "pn": "properNoun"}
POS |= dict.fromkeys(("m", "f", "m-f", "mf"), "noun") | dict.fromkeys(("vt", "vi", "vr"), "verb")
EVERYDAY_ZIPF = 4

Row = tuple[str, str, str]


def extract(place: str, source: str, target: str) -> Iterator[Row]:
    """Read one of Matthias Buchmeier's extracts, whose lines are `word {pos} (gloss) :: one {m}, other`."""
    name = f"{place}/{source}-{target}-enwiktionary.txt"
    with tempfile.TemporaryDirectory() as scratch:
        for line in (download(name, Path(scratch)) if is_url(name) else InputFile.at(name)).lines():
            entry = re.fullmatch(r"(?P<headword>[^#{]+) \{(?P<pos>[^}]+)}.* :: (?P<words>.+)", line.strip())
            if entry and entry["pos"] in POS:
                without_brackets = re.sub(r"\{.*?}|\[.*?]|\(.*?\)", "", entry["words"])
                for word in re.split("[,;]", without_brackets):
                    form = word.strip().removeprefix("to " if target == "en" else "")
                    yield entry["headword"], form, POS[entry["pos"]]


def wikdict(name: str) -> Iterator[Row]:
    """Read Debian's text of a WikDict dictionary. Translations follow the headword, or a sense's number."""
    lines = gzip.decompress(Path(f"/usr/share/dictd/freedict-{name}.dict.dz").read_bytes()).decode()
    headword, pos, is_first = "", None, False
    for line in lines.split("\n"):
        head = re.fullmatch(r"(?P<headword>.+?)(?: /.*/)? <(?P<pos>\w+)[^<>]*>", line)
        if head:
            headword, pos = head["headword"], POS.get(head["pos"])
        elif pos and (is_first or re.match(r"\d+\. ", line)):
            yield from ((headword, word, pos) for word in re.sub(r"^\d+\. | \d+\.$", "", line).split(", "))
        is_first = bool(head)


def gold(store: Store, pair: str, extracts: str) -> list[Row]:
    """Join a pair's two directions, and keep the rows whose words Apertium has, as TIAD does."""
    source, target = pair.split("-")
    if source == "en":
        there, back = extract(extracts, source, target), extract(extracts, target, source)
    else:
        there, back = wikdict("fra-por"), wikdict("por-fra")
    rows = {(normal_form(form), normal_form(other), pos) for form, other, pos in there}
    rows |= {(normal_form(form), normal_form(other), pos) for other, form, pos in back}
    graph = snapshot_of(store).word_graph
    held = set(graph.words(range(len(graph))))
    return sorted(
        (form, other, pos)
        for form, other, pos in rows
        if Word(form, pos, source) in held and Word(other, pos, target) in held
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--extracts", default=EXTRACTS, help="the address or folder of the extracts")
    parser.add_argument("--pair", action="append", choices=PAIRS, help="only this pair")
    options = parser.parse_args()
    folder = options.folder / "gold"
    folder.mkdir(parents=True, exist_ok=True)
    store = Store.from_sources()
    everyday = {"en": set[str](), "fr": set[str]()}
    golds = {pair: gold(store, pair, options.extracts) for pair in options.pair or PAIRS}
    for pair, rows in golds.items():
        text = "".join("\t".join(row) + "\n" for row in rows)
        (folder / f"{pair}.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
        forms = (form for form, _, _ in rows if " " not in form)
        source, _ = pair.split("-")
        everyday[source].update(form for form in forms if zipf_frequency(form, source) >= EVERYDAY_ZIPF)
    for language, forms in everyday.items():
        (folder / f"everyday-{language}.txt").write_text("\n".join(sorted(forms)), encoding="utf-8")

    table_row("Scorer", "Mean F1", "First choice, everyday words")
    for scorer in ("oneta", "ranker"):
        figures = []
        for pair, rows in golds.items():
            source, target = pair.split("-")
            kept, every = (
                infer(store, source=source, target=target, scorer=scorer, threshold=cut) for cut in (None, 0)
            )
            common = evaluate(every, rows, words=everyday[source], pos=OPEN_CLASSES.values())
            figures.append((evaluate(kept, rows).f1, common.first_choice))
        table_row(scorer, *map(mean, zip(*figures, strict=True)))


if __name__ == "__main__":
    main()
