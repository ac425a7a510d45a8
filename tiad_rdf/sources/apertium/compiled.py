"""Apertium's compiled bilingual dictionaries: one `*.autobil.bin` for each direction."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.analyses import GROUP, Analysis
from tiad_rdf.model.normal import find_language, normal_form
from tiad_rdf.model.words import Link
from tiad_rdf.sources.apertium.entries import JOINED, UNTAGGED, WILDCARDS, entry, flaw
from tiad_rdf.sources.apertium.transducers import is_tag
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


def direction_of(name: str) -> Direction | None:
    """Return the languages that a file such as `eng-spa.autobil.bin` translates from and to."""
    stem = name.removesuffix(SUFFIX)
    match = _NAME.fullmatch(_ENDING.sub("", stem))
    if match and (source := find_language(match["left"])) and (target := find_language(match["right"])):
        return Direction(source, target, stem == f"{match['left']}-{match['right']}")
    return None


def read_compiled(files: Sequence[InputFile], options: ReadOptions, findings: Findings) -> Iterator[Link]:
    """Yield the pairs in one transducer, or in it and its reverse. A pair that only one holds is one-way."""
    named = direction_of(files[0].plain_name)
    languages = named[:2] if named else options.languages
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
    from tiad_rdf.sources.apertium.patterns import PATTERNS, plain_entries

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
    if len(runs) == 3 and runs[2][0] == GROUP:
        runs[0] += runs.pop()
    letters = [symbol for run in runs[:1] for symbol in run if not is_tag(symbol)]
    tags = [symbol for run in runs for symbol in run if is_tag(symbol)]
    # The tilde wakes the post-generator, and is no part of the word.
    side = Analysis(normal_form("".join(letters).replace("~", "")), tuple(tag[1:-1] for tag in tags))
    if not _WILDCARDS.isdisjoint(symbols):
        return side, WILDCARDS
    if len(runs) <= 1 + bool(letters):
        return side, ""
    return side, JOINED if "+" in symbols else "entries with text among their tags"
