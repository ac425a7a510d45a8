"""Print how far a two-row edit moves the ranker's en-fr, and how good its pairs with no path are.

python benchmarks/steadiness.py
"""

import gzip
import shutil
import tempfile
from pathlib import Path

from measure import real_data, table_row

from tiad_rdf import Store, evaluate, infer

DATA = real_data()

with tempfile.TemporaryDirectory() as folder:
    for source in (DATA / "sample-source").glob("*.tsv.gz"):
        shutil.copyfile(source, Path(folder, source.name))
    before = infer(Store.from_sources(folder, inventory=False), source="en", target="fr")

    # Two English words exchange their Spanish translations.
    edited = Path(folder, "en-es.tsv.gz")
    rows = [line.split("\t") for line in gzip.decompress(edited.read_bytes()).decode().splitlines()]
    one, other = (next(row for row in rows if row[:2] == [form, "noun"]) for form in ("house", "dog"))
    one[3], other[3] = other[3], one[3]
    edited.write_bytes(gzip.compress("".join("\t".join(row) + "\n" for row in rows).encode()))
    after = infer(Store.from_sources(folder, inventory=False), source="en", target="fr")

table_row("Pairs kept", len(before))
table_row("Pairs that come or go", len({row.pair for row in before} ^ {row.pair for row in after}))
for name, has_path in (("with a path", True), ("with no path", False)):
    kept = [row for row in before if bool(row.paths) == has_path]
    found = evaluate(kept, DATA / "gold/en-fr.tsv.gz", source_only=True)
    table_row(f"Kept {name}; judged; confirmed, by the 2019 filter", len(kept), found.kept, found.precision)
