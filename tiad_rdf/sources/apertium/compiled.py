"""Apertium's folders, installed or cloned, and their compiled dictionaries: an `.autobil.bin` a direction."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, product
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.analyses import GROUP, Analysis
from tiad_rdf.model.normal import find_language, normal_form
from tiad_rdf.model.words import Link
from tiad_rdf.sources.apertium.entries import JOINED, UNTAGGED, WILDCARDS, entry, flaw
from tiad_rdf.sources.apertium.transducers import is_tag
from tiad_rdf.sources.locate import Listing, Source, on_disk
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.protocol import Findings, ReadOptions

SUFFIX = ".autobil.bin"

# eng-spa, es-pt_BR, oc@aran-ca, eco-fr-es, ca-eo-translit
_NAME = re.compile(r"(?P<prefix>.*-)??(?P<left>[a-z]{2,3})(?:[_@][^-]*)?-(?P<right>[a-z]{2,3})(?:[_@][^-]*)?")
_ENDING = re.compile(r"-[a-z]{4,}$")
_WILDCARDS = frozenset({"<ANY_TAG>", "<ANY_CHAR>", "<$>"})


class Direction(NamedTuple):
    """What a transducer's name says."""

    source: str
    target: str
    plain: bool
    """Whether it is the usual one, and no variant such as `es-pt_BR`."""

    @property
    def languages(self) -> tuple[str, str]:
        return self.source, self.target


def direction_of(name: str) -> Direction | None:
    """Return the languages that a file such as `eng-spa.autobil.bin` translates from and to."""
    stem = name.removesuffix(SUFFIX)
    match = _NAME.fullmatch(_ENDING.sub("", stem))
    if not match:
        return None
    source, target = find_language(match["left"]), find_language(match["right"])
    if not source or not target:
        return None
    return Direction(source, target, stem == f"{match['left']}-{match['right']}")


def read_compiled(files: Sequence[InputFile], options: ReadOptions, findings: Findings) -> Iterator[Link]:
    """Yield the pairs in one transducer, or in it and its reverse. A pair that only one holds is one-way."""
    named = direction_of(files[0].plain_name)
    languages = named.languages if named else options.languages
    if not languages:
        raise TiadError(
            f"{files[0].label}: no language pair is given. Add an option such as --languages en es for its "
            f"input and output, or name the file as Apertium does: eng-spa{SUFFIX}"
        )
    directions = dict.fromkeys(_pairs(files[0], findings.skipped), "LR" if files[1:] else "")
    for file in files[1:]:
        skipped = Counter[str]()
        for right, left in _pairs(file, skipped, reverse=True):
            directions[left, right] = "" if (left, right) in directions else "RL"
        findings.skipped |= skipped
    for (left, right), direction in sorted(directions.items()):
        yield Link(entry(left, languages[0]), entry(right, languages[1]), direction=direction)


def _pairs(file: InputFile, skipped: Counter[str], reverse: bool = False) -> set[tuple[Analysis, Analysis]]:
    # SciPy is slow to import, and this module is loaded whenever a folder is searched.
    from tiad_rdf.sources.apertium.transducers import PATTERNS, plain_entries

    found = set()
    for symbols in plain_entries(file, skipped):
        (one, one_flaw), (other, other_flaw) = map(_side, symbols)
        reason = one_flaw or other_flaw or (flaw(other, one) if reverse else flaw(one, other))
        if not reason and (not one.tags or one.tags[0] in ("web", "url", "email")):
            reason = PATTERNS if one.tags else UNTAGGED
        if reason:
            skipped[reason] += 1
        else:
            found.add((one, other))
    return found


def _side(symbols: list[str]) -> tuple[Analysis, str]:
    """Return one side of an entry, and why it is not one word."""
    # As in a .dix, tags before the lemma are its prefixes, and a group after the tags belongs to it.
    runs = [list(run) for _, run in groupby(symbols, is_tag)]
    if len(runs) > 2 and is_tag(symbols[0]):
        del runs[0]
    if len(runs) == 3:
        lemma, tag_run, group = runs
        if group[0] == GROUP:
            runs = [lemma + group, tag_run]
    letters = [symbol for run in runs[:1] for symbol in run if not is_tag(symbol)]
    tags = [symbol for run in runs for symbol in run if is_tag(symbol)]
    # The tilde wakes the post-generator, and is no part of the word.
    side = Analysis(normal_form("".join(letters).replace("~", "")), tuple(tag[1:-1] for tag in tags))
    if not _WILDCARDS.isdisjoint(symbols):
        return side, WILDCARDS
    if len(runs) <= 1 + bool(letters):
        return side, ""
    return side, JOINED if "+" in symbols else "entries with text among their tags"


_log = logging.getLogger(__name__)

_DICTIONARY = re.compile(r"apertium-[^.]+\.[^.]+\.(meta)?dix")
_BILINGUAL = re.compile(r"apertium-[^.]+\.(?!post-)[a-z]{2,3}(_\w+)?-[a-z]{2,3}(_\w+)?\.(meta)?dix")
_BUILD_FILES = ("modes.xml", "Makefile.am", "configure.ac")
_MACHINERY = re.compile(r"\.(bin|prob|t\dx|[alr][rlst]x|mode|hfst|att|dtd|rnc|xslt?)$")


def claim_packages(listing: Listing) -> list[Source]:
    """Take the bilingual dictionary of each clone and the compiled ones, and rule out their other files."""
    found = [source for folder in _clones(listing) for source in _from_clone(listing, folder)]
    compiled = [
        replace(source, kind="compiled") for source in listing.values() if _name(source).endswith(SUFFIX)
    ]
    if compiled:
        # A direction's preferences lie beside it, as fra-cat.xml.
        settings = {
            path.with_name(path.name.replace(SUFFIX, ".xml")) for path in listing if SUFFIX in path.name
        }
        for path in [path for path in listing if path in settings or _MACHINERY.search(_name(listing[path]))]:
            del listing[path]
    # A dictionary's source says all that its compiled form does.
    written = {
        (_folder(source), frozenset(languages_in_name(_name(source)) or ()))
        for source in listing.values()
        if _BILINGUAL.fullmatch(_name(source))
    }
    return found + [source for source in compiled if _pair(source) not in written]


def join_directions(sources: list[Source]) -> list[Source]:
    """Make one source of a pair's two transducers. A variant is read only if it is named or alone."""
    pairs: dict[tuple[str, frozenset[str]], list[Source]] = defaultdict(list)
    unnamed: list[Source] = []
    for source in sources:
        (pairs[_pair(source)] if _direction(source) else unnamed).append(source)
    return unnamed + [joined for of_pair in pairs.values() for joined in _joined(of_pair)]


def _clones(listing: Listing) -> list[PurePosixPath]:
    """Return the folders that hold a package's dictionary, and have its name or its build files."""
    found = set()
    for path, source in listing.items():
        is_named = PurePosixPath(_folder(source)).name.startswith(_name(source).partition(".")[0])
        if _DICTIONARY.fullmatch(_name(source)) and (
            is_named or listing.keys() & map(path.with_name, _BUILD_FILES)
        ):
            found.add(path.parent)
    return sorted(found)


def _from_clone(listing: Listing, folder: PurePosixPath) -> list[Source]:
    inside = {path: listing.pop(path) for path in list(listing) if path.is_relative_to(folder)}
    at_top = [source for path, source in inside.items() if path.parent == folder]
    # A .metadix is read only where the .dix that is built from it is missing.
    by_name = {
        source.name: replace(source, kind="dix")
        for source in sorted(at_top, key=_name, reverse=True)
        if _BILINGUAL.fullmatch(_name(source))
    }
    if by_name and len(inside) > len(at_top):
        _log.info("%s is an Apertium package, so only its bilingual dictionary is read.", _folder(at_top[0]))
    return list(by_name.values())


def _joined(sources: list[Source]) -> list[Source]:
    named = [source for source in sources if source.named]
    for source in named:
        if Path(source.origin).is_file():
            siblings = map(on_disk, sorted(Path(source.origin).parent.glob(f"*{SUFFIX}")))
            sources = sources + [sibling for sibling in siblings if _pair(sibling) == _pair(source)]
    in_folder = languages_in_name(PurePosixPath(_folder(sources[0])).name)
    ways: dict[tuple[str, str], list[Source]] = defaultdict(list)
    for source in sources:
        direction = _direction(source)
        if direction:
            ways[direction.languages].append(source)
    choices = [_chosen(ways[way]) for way in sorted(ways, key=lambda way: (way != in_folder, way))]
    return [_source(group, named=bool(named)) for group in product(*choices)]


def _chosen(sources: list[Source]) -> list[Source]:
    return [source for source in sources if source.named] or [
        min(sources, key=lambda s: (_varies(s), _name(s)))
    ]


def _source(group: tuple[Source, ...], *, named: bool) -> Source:
    stem = _name(max(group, key=_varies)).removesuffix(SUFFIX)
    files = tuple(source.files[0] for source in group)
    return Source(f"apertium-{stem}", "compiled", files, f"{_folder(group[0])}/{stem}{SUFFIX}", named)


def _name(source: Source) -> str:
    return source.files[0].plain_name


def _folder(source: Source) -> str:
    return str(PurePosixPath(source.origin).parent)


def _direction(source: Source) -> Direction | None:
    return direction_of(_name(source))


def _varies(source: Source) -> bool:
    direction = _direction(source)
    return not (direction and direction.plain)


def _pair(source: Source) -> tuple[str, frozenset[str]]:
    direction = _direction(source)
    return _folder(source), frozenset(direction.languages if direction else (_name(source),))
