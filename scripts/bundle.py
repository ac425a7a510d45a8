"""Make data/dictionaries/ from Debian's compiled Apertium pairs and the Apertium RDF edition.

    mkdir debs && (cd debs && apt-get download $(python ../scripts/bundle.py --packages))
    python scripts/bundle.py debs

It needs lt-proc, from Debian's lttoolbox, and the edition's listing in $TIAD_RDF_DATA/apertium-pairs.
The same inputs give the same bytes.

All that is bundled can be published under GPL 3. A package that is under GPL 2 alone cannot, so its pair of
languages comes from the RDF edition, which has no tags.
"""

import argparse
import gzip
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from bundle_sexes import Dictionaries, Nouns, with_feminine_words

from tiad_rdf.model.analyses import Analysis
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.words import Entry, Link, Word
from tiad_rdf.rdf.licenses import SPDX
from tiad_rdf.runtime.resources import DICTIONARIES
from tiad_rdf.sources.apertium.entries import entry
from tiad_rdf.sources.apertium.listing import listing_lines
from tiad_rdf.sources.formats import READERS
from tiad_rdf.sources.locate import locate
from tiad_rdf.sources.protocol import Findings, ReadOptions

# TIAD's own pairs (en-fr, en-pt and fr-pt) must never be here: they are what results are judged on.
PACKAGES = {
    "an-ca": "apertium-arg-cat",
    "ca-it": "apertium-cat-ita",
    "en-ca": "apertium-eng-cat",
    "eo-fr": "apertium-eo-fr",
    "es-an": "apertium-spa-arg",
    "es-ca": "apertium-spa-cat",
    "fr-ca": "apertium-fra-cat",
    "oc-fr": "apertium-oci-fra",
    "pt-ca": "apertium-por-cat",
}
FROM_THE_EDITION = "en-es en-gl eo-ca eo-en eo-es es-gl es-it es-pt eu-en eu-es fr-es oc-ca oc-es pt-gl"
GENERATORS = {
    "an": "apertium-arg-cat/cat-arg.autogen.bin",
    "ca": "apertium-eng-cat/eng-cat.autogen.bin",
    "es": "apertium-spa-arg/arg-spa.autogen.bin",
    "fr": "apertium-oci-fra/oci-fra.autogen.bin",
    "it": "apertium-cat-ita/cat-ita.autogen.bin",
    "oc": "apertium-oci-fra/fra-oci.autogen.bin",
    "pt": "apertium-por-cat/cat-por.autogen.bin",
}
LICENSES = {"GPL-2+": "GPL-2.0-or-later", "GPL-3+": "GPL-3.0-or-later"}
NAME_SPREAD = 6
"""A name is kept if this many dictionaries hold it. Most others are villages and surnames."""
NUMERAL_LETTERS = 12
"""Longer numerals are spelled out from shorter ones."""

_DEBRIS = re.compile(r'[<>="*()!;_\\]')
_BLANK_FOR_GROUP = re.compile(r"(?<=\w)#(?=\w)")
_BLANK_BEFORE_HYPHEN = re.compile(r"(?<=\w) -(?=\w)")
_OTHER_SPELLINGS = {"fr": {"oe": "œ", "ae": "æ"}, "pt": {"gü": "gu", "qü": "qu"}}
"""For each language, what some of its words have in place of the usual letters."""
_ALWAYS_LIGATURE = re.compile("oe(?=u|il)")


class Origin(NamedTuple):
    title: str
    license: str
    credit: str


EDITION = Origin(
    "Apertium RDF v2.1",
    "GPL-3.0-only",
    "The Apertium project's authors (Apertium RDF v2.1, by ACoLi and the University of Zaragoza)",
)


def output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def unpack(package: str, debs: Path, root: Path, folder: Path) -> Origin:
    """Unpack a package under a root, and copy its notice to the bundle's folder."""
    (deb,) = debs.glob(f"{package}_*.deb")
    output("dpkg-deb", "--extract", deb, root)
    notice = shutil.copyfile(root / f"usr/share/doc/{package}/copyright", folder / f"{package}.copyright")
    stated = re.search(r"^Files: \*\n(?:.+\n)*?License: (\S+)", notice.read_text("utf-8"), re.MULTILINE)
    if not stated or stated[1] not in LICENSES:
        sys.exit(f"{notice} gives no licence that is known to allow GPL 3.")
    version, _, _ = output("dpkg-deb", "--field", deb, "Version").rpartition("-")
    title = f"{package} {version}"
    return Origin(title, LICENSES[stated[1]], f"The Apertium project's authors ({title})")


def read_package(name: str, folder: Path) -> list[Link]:
    """Return a compiled pair's links, with the name's first language on the left."""
    with tempfile.TemporaryDirectory() as scratch:
        (source,) = (each for each in locate([folder], Path(scratch)) if each.kind == "compiled")
        links = list(READERS[source.kind](source.files, ReadOptions(), Findings()))
    if name.startswith(f"{links[0].left.word.language}-"):
        return links
    return [Link(link.right, link.left, direction=link.direction[::-1]) for link in links]


def read_edition(path: Path) -> Iterator[Link]:
    """Yield the links of a table of form, part of speech and language, twice over."""

    def side(form: str, pos: str, language: str) -> Entry:
        form = _BLANK_BEFORE_HYPHEN.sub("-", normal_form(form.replace("_", " ").replace("’", "'")))
        return Entry(Word(form, pos, language), form, language)

    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            cells = line.rstrip("\n").split("\t")
            yield Link(side(*cells[:3]), side(*cells[3:]))


def with_plain_lemma(side: Entry) -> Entry:
    """Restore the blank of `eau#de vie`, and drop the note of sense from a lemma such as `mineur_petit`."""
    lemma, tags = Analysis.parse(side.analysis)
    lemma = _BLANK_FOR_GROUP.sub("# ", lemma)
    if side.word.pos in ("noun", "adjective"):
        lemma, _, _ = lemma.partition("_")
    return entry(Analysis(lemma, tags), side.word.language)


def is_name(link: Link) -> bool:
    return "properNoun" in (link.left.word.pos, link.right.word.pos)


def is_wanted(side: Entry) -> bool:
    """Tell whether an entry is of a word, and not of markup, a sign or a long numeral."""
    form, pos, _ = side.word
    is_long_numeral = pos == "numeral" and (len(form) > NUMERAL_LETTERS or re.search(r"\d", form))
    is_placeholder = form.lower() == "prpers"  # Apertium's lemma for any personal pronoun.
    has_debris = is_placeholder or _DEBRIS.search(form) or "_" in Analysis.parse(side.analysis).lemma
    return bool(pos) and any(map(str.isalpha, form)) and not is_long_numeral and not has_debris


def with_few_names(dictionaries: Dictionaries) -> Dictionaries:
    """Keep the names that many dictionaries hold, except those of people that both sides spell alike."""
    spread = Counter[str]()
    people = set()
    for links in dictionaries.values():
        names = [side for link in links if is_name(link) for side in (link.left, link.right)]
        spread.update({side.word.form for side in names})
        people |= {side.word.form for side in names if re.search("<(ant|cog)>", side.analysis)}

    def is_kept(link: Link) -> bool:
        left, right = link.left.word.form, link.right.word.form
        if link.left.analysis:
            is_person = bool(re.search("<(ant|cog)>", link.left.analysis + link.right.analysis))
        else:
            is_person = left in people
        return max(spread[left], spread[right]) >= NAME_SPREAD and not (is_person and left == right)

    return {
        name: [link for link in links if not is_name(link) or is_kept(link)]
        for name, links in dictionaries.items()
    }


def with_one_spelling(dictionaries: Dictionaries) -> Dictionaries:
    """Write `cœur` for `coeur`, and `aguentar` for `agüentar`, where the dictionaries have both."""
    words = {side.word for side in sides_of(dictionaries)}

    def respelt(side: Entry) -> Entry:
        form, _, language = side.word
        if language == "fr":
            form = _ALWAYS_LIGATURE.sub("œ", form)
        for other, usual in _OTHER_SPELLINGS.get(language, {}).items():
            if other in form and side.word._replace(form=form.replace(other, usual)) in words:
                form = form.replace(other, usual)
        return side if form == side.word.form else side._replace(word=side.word._replace(form=form))

    return {
        name: [link._replace(left=respelt(link.left), right=respelt(link.right)) for link in links]
        for name, links in dictionaries.items()
    }


def sides_of(dictionaries: Dictionaries) -> Iterable[Entry]:
    return (side for links in dictionaries.values() for link in links for side in (link.left, link.right))


def mended(dictionaries: Dictionaries, pairs_folder: Path) -> Dictionaries:
    """Return the dictionaries as they are bundled, given the folder of the unpacked pairs."""
    wanted = {}
    for name, links in dictionaries.items():
        if name in PACKAGES:
            links = [
                link._replace(left=with_plain_lemma(link.left), right=with_plain_lemma(link.right))
                for link in links
            ]
        wanted[name] = [link for link in links if is_wanted(link.left) and is_wanted(link.right)]
    wanted = with_one_spelling(wanted)
    generators = {language: pairs_folder / path for language, path in GENERATORS.items()}
    return with_feminine_words(wanted, Nouns(wanted, generators))


def write(name: str, links: list[Link], origin: Origin, folder: Path) -> str:
    """Write a listing, and return its row for data/README.md."""
    text = "".join(listing_lines(links, SPDX + origin.license, origin.credit))
    (folder / f"{name}.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    pairs = len({(link.left.word, link.right.word) for link in links})
    return f"| `{name}.tsv.gz` | {pairs:,} | {origin.title} | {origin.license} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("debs", type=Path, nargs="?", help="the folder of the downloaded packages")
    parser.add_argument("--packages", action="store_true", help="only list the packages to download")
    parser.add_argument("--output", type=Path, default=DICTIONARIES, help="the folder to write to")
    options = parser.parse_args()
    if options.packages:
        print(*PACKAGES.values())
        return
    if not options.debs:
        parser.error("Give the folder of the downloaded packages.")
    options.output.mkdir(parents=True, exist_ok=True)
    edition = Path(os.environ["TIAD_RDF_DATA"], "apertium-pairs")
    dictionaries = {name: list(read_edition(edition / f"{name}.tsv.gz")) for name in FROM_THE_EDITION.split()}
    origins = dict.fromkeys(dictionaries, EDITION)
    with tempfile.TemporaryDirectory() as root:
        pairs_folder = Path(root, "usr/share/apertium")
        for name, package in PACKAGES.items():
            origins[name] = unpack(package, options.debs, Path(root), options.output)
            dictionaries[name] = read_package(name, pairs_folder / package)
        dictionaries = mended(with_few_names(dictionaries), pairs_folder)
    for name, links in sorted(dictionaries.items()):
        print(write(name, links, origins[name], options.output))


if __name__ == "__main__":
    main()
