"""How a word inflects for gender and number, and the bilingual entries that join two such words."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from tiad_rdf.model.analyses import Tags, part_of_speech

GENDERS = frozenset({"m", "f", "mf", "nt", "ut", "un", "mfn", "ma", "mi", "GD"})
NUMBERS = frozenset({"sg", "pl", "sp", "du", "ND"})
UNDECIDED = {"GD": ("m", "f"), "ND": ("sg", "pl")}
"""The tags that leave a choice to the transfer rules, with the default and the other value."""
OWN_TAGS = frozenset({"sint", "sep", "pron", "unc", "tv", "iv"})
"""Tags that class a word within its own language, and say nothing about its translations."""

_DEGREES = frozenset({"comp", "sup", "ssup", "dim", "aug"})
_EITHER = frozenset({"", "mf", "mfn", "un", "sp"})

Cell = tuple[str, str]
"""A gender and a number. Either is "" for a word that has none."""


class Rule(NamedTuple):
    """An entry's tags in one direction. Tags that follow the input are copied after the output."""

    input: Tags
    output: Tags


Rules = tuple[Rule, ...]


class Inflection(NamedTuple):
    kind: Tags
    """The tags that all its forms start with, such as `n acr` or `vblex sep`."""
    cells: frozenset[Cell]


def starts_with(tags: Tags, start: Tags) -> bool:
    return tags[: len(start)] == start


def overlap(one: Tags, other: Tags) -> bool:
    """Tell whether some analysis starts with both."""
    return all(mine == theirs for mine, theirs in zip(one, other, strict=False))


def applied(rules: Iterable[Rule], tags: Tags) -> list[Tags]:
    """Return the outputs for some tags. As in `lt-proc -b`, only the longest inputs that match count."""
    matches = [rule for rule in rules if starts_with(tags, rule.input)]
    longest = max((len(rule.input) for rule in matches), default=0)
    return [rule.output + tags[longest:] for rule in matches if len(rule.input) == longest]


@lru_cache(maxsize=1 << 14)
def kind_and_cell(tags: Tags) -> tuple[Tags, Cell]:
    """Divide an analysis into what stays the same in all forms of its word, and its gender and number."""
    if part_of_speech(tags) in ("verb", "modal"):
        return (tags[0], *takewhile(OWN_TAGS.__contains__, tags[1:])), ("", "")
    kind = tuple(
        takewhile(lambda tag: tag not in GENDERS and tag not in NUMBERS and tag not in _DEGREES, tags)
    )
    gender, number = (next((tag for tag in tags if tag in own), "") for own in (GENDERS, NUMBERS))
    return kind, (gender, number)


def inflections(analyses: Iterable[Tags]) -> list[Inflection]:
    """Group a lemma's analyses by their kind, the plainest first."""
    cells = defaultdict(set)
    for tags in analyses:
        if _DEGREES.isdisjoint(tags):
            kind, cell = kind_and_cell(tags)
            cells[kind].add(cell)
    return [Inflection(kind, frozenset(cells[kind])) for kind in sorted(cells, key=lambda k: (len(k), k))]


def decided(tags: Iterable[str]) -> set[str]:
    """Return some genders or numbers with each undecided one spelled out."""
    return {choice for tag in tags for choice in UNDECIDED.get(tag, (tag,))}


@lru_cache(maxsize=1 << 14)
def rules_between(source: Inflection, target: Inflection) -> Rules:
    """Return the fewest rules that take each form of one word to a form of another."""
    genders = [{gender for gender, _ in word.cells} for word in (source, target)]
    if source.kind[:1] != ("n",) and {("", "")} in (source.cells, target.cells):
        # Transfer rules make such a word agree. They need to be told only of a gender that never varies.
        fixed = [tuple(filter(None, own)) if len(own) == 1 else () for own in genders]
        return (Rule(source.kind + fixed[0], target.kind + fixed[1]),)
    images = {cell: _nearest(cell, target.cells) for cell in sorted(source.cells)}
    if genders[0] == genders[1] and all(cell == image for cell, image in images.items()):
        return (Rule(source.kind, target.kind),)
    pairs: list[tuple[Cell, Cell]] = []
    for gender in sorted(genders[0], key=_default_first):
        own = [(cell, image) for cell, image in images.items() if cell[0] == gender]
        alike = len({image[0] for _, image in own}) == 1 and all(cell[1] == image[1] for cell, image in own)
        pairs += [((gender, ""), (own[0][1][0], ""))] if alike else own
    return tuple(
        Rule((*source.kind, *filter(None, cell)), (*target.kind, *filter(None, image)))
        for cell, image in pairs
    )


def _nearest(cell: Cell, cells: Collection[Cell]) -> Cell:
    for axis, wanted in enumerate(cell):
        cells = [own for own in cells if own[axis] == wanted or {own[axis], wanted} & _EITHER] or cells
    chosen = []
    for axis, undecided in enumerate(UNDECIDED):
        offered = {own[axis] for own in cells}
        value = cell[axis] if cell[axis] in offered else min(offered, key=_default_first)
        chosen.append(
            undecided if value != cell[axis] and offered.issuperset(UNDECIDED[undecided]) else value
        )
        cells = [own for own in cells if own[axis] == value]
    return chosen[0], chosen[1]


def _default_first(tag: str) -> tuple[bool, str]:
    return tag not in ("m", "sg"), tag
