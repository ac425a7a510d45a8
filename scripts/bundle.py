"""Make data/dictionaries/ from Debian's compiled Apertium pairs.

    sudo apt install lttoolbox-dev $(python scripts/bundle.py --packages)
    python scripts/bundle.py

The same packages give the same bytes.
"""

import argparse
import gzip
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from tiad_rdf.model.analyses import Analysis
from tiad_rdf.model.words import Link
from tiad_rdf.rdf.licenses import SPDX
from tiad_rdf.runtime.resources import DICTIONARIES
from tiad_rdf.sources.apertium.entries import entry
from tiad_rdf.sources.formats import READERS
from tiad_rdf.sources.locate import locate
from tiad_rdf.sources.protocol import Findings, ReadOptions

# TIAD's own pairs (en-fr, en-pt and fr-pt) must never be here: they are what results are judged on.
PACKAGES = {
    "an-ca": "apertium-arg-cat",
    "ca-it": "apertium-cat-ita",
    "en-ca": "apertium-eng-cat",
    "en-es": "apertium-eng-spa",
    "en-gl": "apertium-en-gl",
    "eo-ca": "apertium-eo-ca",
    "eo-en": "apertium-eo-en",
    "eo-es": "apertium-eo-es",
    "eo-fr": "apertium-eo-fr",
    "es-an": "apertium-spa-arg",
    "es-ca": "apertium-spa-cat",
    "es-gl": "apertium-es-gl",
    "es-it": "apertium-spa-ita",
    "es-pt": "apertium-es-pt",
    "eu-en": "apertium-eu-en",
    "eu-es": "apertium-eu-es",
    "fr-ca": "apertium-fra-cat",
    "fr-es": "apertium-fr-es",
    "oc-ca": "apertium-oc-ca",
    "oc-es": "apertium-oc-es",
    "oc-fr": "apertium-oci-fra",
    "pt-ca": "apertium-por-cat",
    "pt-gl": "apertium-pt-gl",
}
LICENSES = {"GPL-2": "GPL-2.0-only", "GPL-2+": "GPL-2.0-or-later", "GPL-3+": "GPL-3.0-or-later"}
NAME_SPREAD = 6
"""A name is kept if this many dictionaries hold it. Most others are villages and surnames."""
NUMERAL_LETTERS = 12
"""Longer numerals are spelled out from shorter ones."""


def listing_lines(links: Sequence[Link], license_: str, credit: str) -> Iterator[str]:
    """Yield the listing of some links, which all have the same language on the left."""
    languages = f"{links[0].left.word.language} {links[0].right.word.language}"
    yield f"# Apertium entries\n# languages: {languages}\n# license: {license_}\n# credit: {credit}\n"
    yield from (f"{link.left.analysis}\t{link.right.analysis}\t{link.direction}\n" for link in links)


def output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def read(name: str) -> list[Link]:
    """Return a package's links, with the name's first language on the left."""
    files = output("dpkg-query", "--listfiles", PACKAGES[name]).splitlines()
    (folder,) = {Path(file).parent for file in files if file.endswith(".autobil.bin")}
    with tempfile.TemporaryDirectory() as scratch:
        (source,) = (each for each in locate([folder], Path(scratch)) if each.kind == "compiled")
        links = list(READERS[source.kind](source.files, ReadOptions(), Findings()))
    if name.startswith(f"{links[0].left.word.language}-"):
        return links
    return [Link(link.right, link.left, direction=link.direction[::-1]) for link in links]


def cleaned(link: Link) -> Link:
    """Drop the note of sense that eu-en adds to some lemmas, as in `iturri__spring`."""
    sides = [Analysis.parse(re.sub(r"^([^_]+)__(?!.*__)[^<]*", r"\1", side.analysis)) for side in link[:2]]
    left, right = (
        entry(side, own.word.language) if "__" in own.analysis else own
        for side, own in zip(sides, link[:2], strict=True)
    )
    return link._replace(left=left, right=right)


def is_name(link: Link) -> bool:
    return "properNoun" in (link.left.word.pos, link.right.word.pos)


def is_kept(link: Link, spread: Counter[str]) -> bool:
    words = link.left.word, link.right.word
    if not all(word.pos and any(map(str.isalpha, word.form)) and "__" not in word.form for word in words):
        return False
    if is_name(link):
        person = re.search("<(ant|cog)>", link.left.analysis + link.right.analysis)
        copied = words[0].form == words[1].form
        return not (person and copied) and max(spread[word.form] for word in words) >= NAME_SPREAD
    return not any(
        word.pos == "numeral" and (len(word.form) > NUMERAL_LETTERS or re.search(r"\d", word.form))
        for word in words
    )


def write(name: str, links: list[Link], folder: Path) -> str:
    """Write a listing and its package's notice, and return its row for data/README.md."""
    package = PACKAGES[name]
    notice = shutil.copyfile(f"/usr/share/doc/{package}/copyright", folder / f"{package}.copyright")
    stated = re.search(r"^Files: \*\n(?:.+\n)*?License: (\S+)", notice.read_text("utf-8"), re.MULTILINE)
    if not stated or stated[1] not in LICENSES:
        sys.exit(f"{notice} gives no licence that this script knows.")
    version = output("dpkg-query", "--show", "--showformat=${source:Upstream-Version}", package)
    credit = f"The Apertium project's authors ({package} {version})"
    text = "".join(listing_lines(sorted(links), SPDX + LICENSES[stated[1]], credit))
    (folder / f"{name}.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    pairs = len({(link.left.word, link.right.word) for link in links})
    return f"| `{name}.tsv.gz` | {pairs:,} | {package} {version} | {LICENSES[stated[1]]} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--packages", action="store_true", help="only list the packages to install")
    parser.add_argument("--output", type=Path, default=DICTIONARIES, help="the folder to write to")
    options = parser.parse_args()
    if options.packages:
        sys.stdout.write(" ".join(PACKAGES.values()) + "\n")
        return
    dictionaries = {name: list(set(map(cleaned, read(name)))) for name in PACKAGES}
    spread = Counter[str]()
    for links in dictionaries.values():
        spread.update({side.word.form for link in links if is_name(link) for side in link[:2]})
    options.output.mkdir(parents=True, exist_ok=True)
    for name, links in dictionaries.items():
        sys.stdout.write(
            write(name, [link for link in links if is_kept(link, spread)], options.output) + "\n"
        )


if __name__ == "__main__":
    main()
