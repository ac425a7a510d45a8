"""Validate, release and upload a full-size dictionary: en-fr at threshold 0 from the 27 dictionaries.

Usage: python benchmarks/publishing.py [FILE]
FILE is an RDF file that `infer` wrote, to use instead. The uploads need the servers that the tests use.
"""

import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from measure import Cost, measure, real_data, tiad

from tiad_rdf.publishing.selection import gather

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "support"))
import servers

SHAPES = Path(__file__).resolve().parents[1] / "ontology" / "shapes.ttl"
PUBLIC = ("--base-iri", "https://example.org/dictionaries/", "--license", "GPL-3.0-only")
SAMPLE = 200
"""Translations in the file that pySHACL is timed on."""


def show(name: str, cost: Cost) -> Cost:
    print(f"{name:44} {cost.wall:6.1f} s {cost.cpu:6.1f} CPU s {cost.memory:5.2f} GB", flush=True)
    return cost


def write_sample(whole: Path, sample: Path) -> None:
    (result,) = gather([whole], [])
    print(f"{len(result):,} translations")
    replace(result, translations=result.translations[:SAMPLE]).write(sample)


def main(folder: Path) -> None:
    whole, sample = Path(sys.argv[1]) if sys.argv[1:] else folder / "en-fr.ttl", folder / "sample.ttl"
    if not sys.argv[1:]:
        tiad("infer", real_data() / "apertium-pairs", "--from=en", "--to=fr", "--threshold=0", "-o", whole)
    show("validate", tiad("validate", whole))
    show("publish -o", tiad("publish", whole, *PUBLIC, "-o", folder / "site"))
    show("diff", tiad("diff", folder / "site", whole))
    show(
        "publish --previous",
        tiad("publish", whole, *PUBLIC, "-o", folder / "next", "--previous", folder / "site"),
    )
    show("publish --pages", tiad("publish", whole, *PUBLIC, "-o", folder / "pages", "--pages"))
    sizes = [path.stat().st_size for path in (folder / "pages").rglob("*") if path.is_file()]
    print(f"With pages, the release has {len(sizes):,} files and {sum(sizes) / 1e6:,.0f} MB.")
    for start in (servers.oxigraph, *([servers.virtuoso] if shutil.which("virtuoso-t") else [])):
        with start() as server:
            # The second upload replaces the first. `publish` fails unless the server holds every statement.
            for flag, url in (("--graph-store", server.graph_store_url), ("--update", server.update_url)):
                show(f"publish {flag} to {start.__name__}", tiad("publish", whole, *PUBLIC, flag, url))
    write_sample(whole, sample)
    ours = show(f"validate, {SAMPLE} translations", tiad("validate", sample))
    theirs = show(
        f"pySHACL, {SAMPLE} translations", measure(sys.executable, "-m", "pyshacl", "-s", SHAPES, sample)
    )
    print(f"pySHACL takes {theirs.cpu / ours.cpu:.0f} times the CPU time.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
