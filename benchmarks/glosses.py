"""Print the figures of docs/accuracy.md on real dictionaries and on senses, from the data in $TIAD_RDF_DATA.

python benchmarks/glosses.py [headwords] [senses] [groups] [es]

With `es`, the headwords are also translated into Spanish, whose gold is the one to choose settings on.
"""

import gzip
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from accuracy import calibration_error
from measure import real_data, table_row

from tiad_rdf import Store, evaluate, gloss, infer
from tiad_rdf.sources.tables.rows import read_rows

FOLDER = real_data() / "one-dictionary"


def cells_of(path: Path) -> list[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [line.rstrip("\n").split("\t") for line in lines]


def headwords() -> None:
    """Infer each dictionary with no options, and judge it on the gold's headwords."""
    table_row(
        "Pair", "First choice", "Translated", "Precision", "Calibration error", "Kept with no path", "Right"
    )
    for target in ("fr", "es") if "es" in sys.argv else ("fr",):
        for source in ("cy", "tl", "et", "is"):
            store = Store.from_sources(FOLDER / f"{source}-en.tsv.gz", inventory=False)
            run = infer(store, source=source, target=target)
            result = run.pairs()
            gold = {
                (row.source, row.target, row.pos)
                for row in read_rows(FOLDER / f"gold-{source}-{target}.tsv.gz")
            }
            found = evaluate(result, gold)
            asked = {(form, pos) for form, _, pos in gold}
            done = len({row.source for row in result})
            guesses = [(row.source.form, row.target.form, row.pos) for row in result if not row.paths]
            right = [(form, other, pos) in gold for form, other, pos in guesses if (form, pos) in asked]
            share = done / (done + len(run.untranslated()))
            figures = found.first_choice, share, found.precision, float(calibration_error([found]))
            table_row(f"{source}-{target}", *figures, len(guesses), f"{sum(right)} of {len(right)}")


def senses() -> None:
    """Gloss each Turkish sense from its English gloss alone."""
    rows = cells_of(FOLDER / "tr-senses.tsv.gz")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "tr-en.tsv")
        path.write_text("".join("\t".join(row[:3]) + "\n" for row in rows), encoding="utf-8")
        for target, column in (("fr", 3), ("es", 4)):
            lines = gloss(path, target=target, inventory=False).content.decode().splitlines()
            firsts = (line.split("\t")[3].partition("; ")[0] for line in lines)
            right = [
                first in row[column].split("|")
                for first, row in zip(firsts, rows, strict=True)
                if row[column]
            ]
            table_row(f"A sense's first word in {target}", float(np.mean(right)))


def groups() -> None:
    """Compare the graph's grouping of a word's translations with Wiktionary's senses."""
    table_row("Language", "Grouping", "B-cubed F1", "Pairs placed rightly", "Pairwise F1")
    for target in ("es", "it", "ca"):
        labels, words, tallies = defaultdict(set), defaultdict(list), defaultdict(list)
        for form, pos, sense, translation in cells_of(real_data() / f"senses/en-{target}.tsv.gz"):
            labels[form, pos, translation].add(sense)
        for row in infer(Store.from_sources(inventory=False), source="en", target=target):
            if gold := labels.get((row.source.form, row.pos, row.target.form)):
                words[row.source].append((gold, row.target if row.sense is None else row.sense))
        for rows in (rows for rows in words.values() if rows[1:]):
            same, pairs = (
                np.array([[bool(a & b) for a, _ in rows] for b, _ in rows]),
                np.triu_indices(len(rows), 1),
            )
            ours = np.array([[a == b for _, a in rows] for _, b in rows])
            for name, found in (
                ("Graph", ours),
                ("All in one", ours | True),
                ("Each alone", np.eye(len(rows)) > 0),
            ):
                precision, recall = (np.mean((same & found).sum(1) / of.sum(1)) for of in (found, same))
                counts = (2 * (same & found)[pairs].sum(), same[pairs].sum() + found[pairs].sum())
                tallies[name].append(
                    (2 / (1 / precision + 1 / recall), (same == found)[pairs].mean(), *counts)
                )
        for name, figures in tallies.items():
            cubed, placed, shared, total = np.mean(figures, axis=0).tolist()
            table_row(target, name, cubed, placed, shared / total)


if __name__ == "__main__":
    for part in (headwords, senses, groups):
        if part.__name__ in sys.argv or not sys.argv[1:]:
            part()
