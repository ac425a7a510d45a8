"""Measure `check` on real lists with planted errors.

python benchmarks/checking.py
"""

import csv
import os
import random
import tempfile
from pathlib import Path
from statistics import fmean

import tiad_rdf
from tiad_rdf.model.glosses import read_gloss

PLANTED = 40
SIZE = 1200
SEEDS = 3
LISTS = (("cawl", "fr"), ("cawl", "pt"), ("hdi", "fr"), ("guarayu", "es"), ("sena", "pt"), ("tukita", "ru"))


def word_list(folder: Path, language: str) -> list[tuple[str, str, str]]:
    """Return the distinct senses whose two glosses each start with one word."""
    pairs = {}
    with (folder / "senses.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            english = read_gloss(row["en"] or "", "en", row["pos"]).terms
            other = read_gloss(row[language] or "", language, row["pos"]).terms
            if english and other and english[0].form.isalpha() and other[0].form.isalpha():
                pairs.setdefault((english[0].form, other[0].form), row["pos"])
    return [(*pair, pos) for pair, pos in pairs.items()][:SIZE]


def with_errors(
    rows: list[tuple[str, str, str]], seed: int
) -> tuple[list[tuple[str, str, str]], set[tuple[str, str]]]:
    """Swap two letters in half of some rows, and give the other half another row's translation."""
    rng = random.Random(seed)
    changed, planted = list(rows), set()
    for place in rng.sample(range(len(rows)), len(rows)):
        word, translation, pos = rows[place]
        if len(planted) % 2:
            _, wrong, _ = rng.choice(rows)
        else:
            at = rng.randrange(max(len(translation) - 1, 1))
            wrong = translation[:at] + translation[at : at + 2][::-1] + translation[at + 2 :]
        if wrong != translation:
            changed[place] = word, wrong, pos
            planted.add((word, wrong))
        if len(planted) == PLANTED:
            break
    return changed, planted


def found_first(rows: list[tuple[str, str, str]], language: str, seed: int) -> int:
    changed, planted = with_errors(rows, seed)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"en-{language}.tsv"
        path.write_text("".join("\t".join(row) + "\n" for row in changed), encoding="utf-8")
        first = tiad_rdf.check(path).findings[:PLANTED]
    return len(planted & {(finding.word, finding.translation) for finding in first})


def main() -> None:
    works = Path(os.environ["TIAD_RDF_DATA"]) / "two-glosses"
    print(f"| List | Pairs | Planted errors among the first {PLANTED} |\n|---|--:|--:|")
    means = []
    for work, language in LISTS:
        rows = word_list(works / work, language)
        means.append(fmean(found_first(rows, language, seed) for seed in range(SEEDS)))
        print(f"| `{work}`, en-{language} | {len(rows):,} | {means[-1]:.1f} |", flush=True)
    print(f"| Mean | | {fmean(means):.1f} |")


if __name__ == "__main__":
    main()
