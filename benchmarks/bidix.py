"""How well `bidix` serves a maintainer: against a real bidix, and in a real translator.

python benchmarks/bidix.py triangle    # en-gl from eng-spa and es-gl
python benchmarks/bidix.py pipeline    # pt-gl extended; needs Debian's apertium-pt-gl
"""

import argparse
import gzip
import json
import random
import re
import subprocess
import tempfile
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from lxml import etree
from measure import real_data, table_row

import tiad_rdf
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.analyses import Analysis
from tiad_rdf.model.inflections import cell_of, kind_of
from tiad_rdf.sources.apertium.dix import read_dix
from tiad_rdf.sources.protocol import Findings, ReadOptions

PAIR = Path("/usr/share/apertium/apertium-pt-gl")
SEGMENTS = 1_000
"""How many are taken from each corpus."""
UNIT = re.compile(r"\^((?:\\.|[^$\\])*)\$")


def run(command: str, text: str = "") -> str:
    return subprocess.run(command, shell=True, input=text, text=True, capture_output=True, check=True).stdout


def real(name: str) -> Path:
    return real_data() / "bidix" / f"apertium-{name}.{name}.dix.gz"


def compiled(content: bytes, path: Path, *, ours: bool = True) -> dict[str, Path]:
    """Compile a bidix both ways. A real one goes without its regular expressions, which take minutes."""
    if not ours:
        root = etree.fromstring(content)
        for entry in root.xpath("section/e[re]"):
            entry.getparent().remove(entry)
        content = etree.tostring(root, encoding="utf-8")
    path.write_bytes(content)
    if ours:
        run(f"apertium-validate-dictionary {path}")
    for way in ("lr", "rl"):
        run(f"lt-comp {way} {path} {path}.{way}")
    return {way: Path(f"{path}.{way}") for way in ("lr", "rl")}


def looked_up(transducer: Path, analyses: Iterable[str]) -> list[list[str]]:
    output = run(f"lt-proc -b {transducer}", "".join(f"^{analysis}$\n" for analysis in analyses))
    found = []
    for unit in UNIT.findall(output):
        _analysis, *translations = re.split(r"(?<!\\)/", unit)
        is_unknown = translations[0].startswith("@")
        found.append([] if is_unknown else translations)
    return found


def lemma_of(analysis: str) -> str:
    lemma, _, _ = analysis.partition("<")
    return lemma


def probes(name: str, side: int, tag: str) -> list[str]:
    """Return one form of each word on a side of a real bidix: a noun's singular, a verb's infinitive."""
    found = set()
    for link in read_dix([InputFile.at(real(name))], ReadOptions(), Findings()):
        lemma, tags = Analysis.parse(link[side].analysis)
        if tags[:1] == (tag,):
            kind, gender = kind_of(tags), cell_of(tags).gender
            if link[side].word.language == "en":
                rest = {"n": ("sg",), "adj": (), "vblex": ("inf",)}[tag]
            else:
                rest = ("inf",) if tag == "vblex" else (gender if gender in ("f", "mf") else "m", "sg")
            found.add(str(Analysis(lemma, (("n",) if tag == "n" else kind) + rest)))
    return sorted(found)


def triangle(folder: Path, scorer: str, threshold: float | None) -> None:
    store = tiad_rdf.Store.from_sources(real("eng-spa"), real("es-gl"))
    made = tiad_rdf.bidix(store, source="en", target="gl", scorer=scorer, threshold=threshold)
    ours = compiled(made.content, folder / "ours.dix")
    theirs = compiled(gzip.decompress(real("en-gl").read_bytes()), folder / "real.dix", ours=False)
    table_row(
        "Direction",
        "Words",
        "One real output",
        "Translated",
        "Same lemma",
        "Same output",
        "Of those with the lemma",
    )
    for side, way in enumerate(("lr", "rl")):
        for tag in ("n", "adj", "vblex"):
            analyses = probes("en-gl", side, tag)
            outputs = zip(looked_up(theirs[way], analyses), looked_up(ours[way], analyses), strict=True)
            single = [(expected[0], given) for expected, given in outputs if len(expected) == 1]
            translated = [(expected, given) for expected, given in single if given]
            lemmas = sum(lemma_of(expected) == lemma_of(given[0]) for expected, given in translated)
            same = sum([expected] == given for expected, given in translated)
            table_row(
                way.upper(), tag, len(single), len(translated), lemmas, same / len(translated), same / lemmas
            )


def portuguese() -> str:
    segments = []
    for path in sorted((real_data() / "corpus").glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            texts = (json.loads(line).get("pt") for line in lines)
            segments += islice(filter(None, texts), SEGMENTS)
    return "\n".join(re.sub(r"[\s@#*]+", " ", segment) for segment in segments)


class Outcome(NamedTuple):
    """What the translator made of a text."""

    entries: list[str]
    """Each word's entry from the bidix."""
    missing: int
    """How often it marks a word with @, which the bidix lacks."""
    ungenerated: int
    """How often it marks a word with #, which it cannot inflect."""


def translated(tagged: str, transducer: Path) -> Outcome:
    rules = f"{PAIR}/apertium-pt-gl.pt-gl.t1x {PAIR}/pt-gl.t1x.bin"
    text = run(f"apertium-transfer {rules} {transducer} | lt-proc -g {PAIR}/pt-gl.autogen.bin", tagged)
    entries = UNIT.findall(run(f"lt-proc -b {transducer}", tagged))
    return Outcome(entries, missing=text.count("@"), ungenerated=text.count("#"))


def pipeline(folder: Path, scorer: str, threshold: float | None) -> None:
    steps = f"lt-proc {PAIR}/pt-gl.automorf.bin | apertium-tagger -g {PAIR}/pt-gl.prob | apertium-pretransfer"
    tagged = run(f"apertium-destxt | {steps}", portuguese())
    analysers = {"pt": PAIR / "pt-gl.automorf.bin", "gl": PAIR / "gl-pt.automorf.bin"}
    store = tiad_rdf.Store.from_sources()
    whole = gzip.decompress(real("pt-gl").read_bytes())
    path = folder / "apertium-pt-gl.pt-gl.dix"
    root = etree.fromstring(whole)
    entries = root.xpath("section/e[not(re)]")
    hidden = random.Random(0).sample(entries, len(entries) // 10)
    for entry in hidden:
        entry.getparent().remove(entry)
    table_row("Bidix", "Entries added", "Words", "@ before", "# before", "@ after", "# after", "Changed")
    for name, content in (("Real", whole), ("A tenth hidden", etree.tostring(root, encoding="utf-8"))):
        before = compiled(content, path)
        made = tiad_rdf.bidix(
            store,
            source="pt",
            target="gl",
            extend=path,
            analysers=analysers,
            scorer=scorer,
            threshold=threshold,
        )
        after = compiled(made.content, folder / "extended.dix")
        old = translated(tagged, before["lr"])
        new = translated(tagged, after["lr"])
        changed = sum(
            was != now and "/@" not in was for was, now in zip(old.entries, new.entries, strict=True)
        )
        marks = old.missing, old.ungenerated, new.missing, new.ungenerated
        table_row(name, made.entries, len(old.entries), *marks, changed)
    full_path = folder / "full.dix"
    full_path.write_bytes(whole)
    full, kept, extended = (word_pairs(each) for each in (full_path, path, folder / "extended.dix"))
    print(f"Of {len(full - kept):,} hidden word pairs, {len((full - kept) & extended):,} came back.")


def word_pairs(path: Path) -> set[tuple[tiad_rdf.Word, tiad_rdf.Word]]:
    links = read_dix([InputFile.at(path)], ReadOptions(("pt", "gl")), Findings())
    return {(link.left.word, link.right.word) for link in links}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=["triangle", "pipeline"])
    parser.add_argument("--scorer", default="ranker")
    parser.add_argument("--threshold", type=float)
    parser.add_argument("--keep", type=Path, help="a folder to leave the dictionaries in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        part = triangle if options.part == "triangle" else pipeline
        part(options.keep or Path(folder), options.scorer, options.threshold)


if __name__ == "__main__":
    main()
