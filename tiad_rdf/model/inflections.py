"""Apertium's rules for gender and number: between two words' inflections, and composed along a path."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product, takewhile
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


class Cell(NamedTuple):
    """A form's gender and number. Either is "" for a word that has none."""

    gender: str
    number: str


GENDER, NUMBER = range(2)
"""The two axes of a cell, for code that treats them alike."""
UNINFLECTED = frozenset({Cell("", "")})


class Gendered(NamedTuple):
    """Whether the nouns of each of two languages have a gender."""

    source: bool
    target: bool

    def reversed(self) -> "Gendered":
        return Gendered(self.target, self.source)


class Rule(NamedTuple):
    """An entry's tags in one direction. Tags that follow the input are copied after the output."""

    input: Tags
    output: Tags

    def reversed(self) -> "Rule":
        return Rule(self.output, self.input)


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
def kind_of(tags: Tags) -> Tags:
    """Return the first tags of an analysis, which stay the same in all forms of its word."""
    if _is_verb(tags):
        return (tags[0], *takewhile(OWN_TAGS.__contains__, tags[1:]))
    varying = GENDERS | NUMBERS | _DEGREES
    return tuple(takewhile(lambda tag: tag not in varying, tags))


@lru_cache(maxsize=1 << 14)
def cell_of(tags: Tags) -> Cell:
    """Return the gender and the number of an analysis. Those of a verb do not count."""
    if _is_verb(tags):
        return Cell("", "")
    gender = next((tag for tag in tags if tag in GENDERS), "")
    number = next((tag for tag in tags if tag in NUMBERS), "")
    return Cell(gender, number)


def _is_verb(tags: Tags) -> bool:
    return part_of_speech(tags) in ("verb", "modal")


def inflections(analyses: Iterable[Tags]) -> list[Inflection]:
    """Group a lemma's analyses by their kind, the plainest first."""
    cells = defaultdict(set)
    for tags in analyses:
        if _DEGREES.isdisjoint(tags):
            cells[kind_of(tags)].add(cell_of(tags))
    return [Inflection(kind, frozenset(cells[kind])) for kind in sorted(cells, key=lambda k: (len(k), k))]


def decided(tags: Iterable[str]) -> set[str]:
    """Return some genders or numbers with each undecided one spelled out."""
    return {choice for tag in tags for choice in UNDECIDED.get(tag, (tag,))}


@lru_cache(maxsize=1 << 14)
def rules_between(source: Inflection, target: Inflection) -> Rules:
    """Return the fewest rules that take each form of one word to a form of another."""
    source_genders = {cell.gender for cell in source.cells}
    target_genders = {cell.gender for cell in target.cells}
    if source.kind[:1] != ("n",) and UNINFLECTED in (source.cells, target.cells):
        # Transfer rules make such a word agree. They need to be told only of a gender that never varies.
        return (Rule(source.kind + _if_fixed(source_genders), target.kind + _if_fixed(target_genders)),)
    images = {cell: _nearest(cell, target.cells) for cell in sorted(source.cells)}
    if source_genders == target_genders and all(cell == image for cell, image in images.items()):
        return (Rule(source.kind, target.kind),)
    pairs: list[tuple[Cell, Cell]] = []
    for gender in sorted(source_genders, key=_default_first):
        of_gender = {cell: image for cell, image in images.items() if cell.gender == gender}
        image_genders = {image.gender for image in of_gender.values()}
        keeps_number = all(cell.number == image.number for cell, image in of_gender.items())
        if len(image_genders) == 1 and keeps_number:
            pairs.append((Cell(gender, ""), Cell(image_genders.pop(), "")))
        else:
            pairs += of_gender.items()
    return tuple(
        Rule((*source.kind, *filter(None, cell)), (*target.kind, *filter(None, image)))
        for cell, image in pairs
    )


def _if_fixed(genders: set[str]) -> Tags:
    return tuple(filter(None, genders)) if len(genders) == 1 else ()


def _nearest(cell: Cell, cells: Collection[Cell]) -> Cell:
    """Return the cell that a form translates to. It is undecided on an axis where there is a free choice."""
    for axis, wanted in enumerate(cell):
        fitting = [other for other in cells if other[axis] == wanted or {other[axis], wanted} & _EITHER]
        cells = fitting or cells
    chosen = []
    for axis, undecided in enumerate(UNDECIDED):
        offered = {other[axis] for other in cells}
        value = cell[axis] if cell[axis] in offered else min(offered, key=_default_first)
        is_free = value != cell[axis] and offered.issuperset(UNDECIDED[undecided])
        chosen.append(undecided if is_free else value)
        cells = [other for other in cells if other[axis] == value]
    return Cell(*chosen)


def _default_first(tag: str) -> tuple[bool, str]:
    return tag not in ("m", "sg"), tag


def usable(rule: Rule) -> Iterator[Rule]:
    """Yield a rule with inputs that can occur. A one-way dictionary read backwards has `GD` there."""
    tags = rule.input[:-1] if rule.input[-1:] == ("ND",) and "ND" not in rule.output else rule.input
    if any(tag in UNDECIDED for tag in rule.output) and any(tag in UNDECIDED for tag in tags):
        yield rule
    elif sum(tag in UNDECIDED for tag in tags) <= len(UNDECIDED):
        choices = (UNDECIDED.get(tag, (tag,)) for tag in tags)
        yield from (Rule(chosen, rule.output) for chosen in product(*choices))


@lru_cache(maxsize=1 << 16)
def composed(steps: tuple[Rules, ...], gendered: Gendered) -> Rules:
    """Return the rules from the start of a path to its end. There are none if its entries do not meet."""
    rules = steps[0]
    for step in steps[1:]:
        rules = tuple(dict.fromkeys(made for rule in rules for made in _then(rule, step, gendered.source)))
    ends = {tag for rule in steps[-1] for tag in rule.output}
    # What only passes through from a pivot may have no meaning in the target language.
    foreign = (OWN_TAGS if gendered.target else OWN_TAGS | GENDERS) - ends
    cleaned = (
        Rule(rule.input, tuple(tag for tag in rule.output if tag not in foreign))
        for rule in rules
        if UNDECIDED.keys().isdisjoint(rule.input)
    )
    return tuple(sorted({made for rule in cleaned for made in _agreeing(rule, gendered)}))


def is_complete(rules: Rules, gendered: Gendered) -> bool:
    """Tell whether rules give each noun the one gender that it needs."""
    for rule in rules:
        if rule.input[:1] == ("n",) == rule.output[:1]:
            input_has_one, output_has_one = (
                bool(cell_of(rule.input).gender),
                bool(cell_of(rule.output).gender),
            )
            if gendered.source and gendered.target:
                is_right = input_has_one == output_has_one  # A gender that neither side names is copied.
            else:
                is_right = (input_has_one or not gendered.source) and (output_has_one or not gendered.target)
            if not is_right:
                return False
    return bool(rules)


@lru_cache(maxsize=1 << 16)
def agreed(offers: tuple[Rules, ...]) -> Rules | None:
    """Return the rules that most paths agree with, or None if as many say masculine as say feminine."""
    support = {rules: sum(_agree(rules, other) for other in offers) for rules in offers}
    best = [rules for rules, count in support.items() if count == max(support.values())]
    rivals = [rule for rules in best for rule in rules]
    for tags in {rule.input for rule in rivals}:
        genders = {cell_of(output).gender for rules in best for output in applied(rules, tags)}
        if genders == {"m", "f"}:
            return None
    chosen = min(best, key=lambda rules: (min(len(rule.input) for rule in rules), -len(rules), rules))
    # Another path may cover another kind of the word, as the article beside the neuter one.
    for rules in sorted(support, key=lambda rules: (-support[rules], rules)):
        kinds = {kind_of(rule.input) for rule in chosen}
        chosen += tuple(rule for rule in rules if not any(overlap(rule.input, kind) for kind in kinds))
    # Where a source offers two outputs for one input, the fuller one is kept.
    return tuple({rule.input: rule for rule in sorted(chosen, key=lambda rule: len(rule.output))}.values())


def _then(rule: Rule, step: Rules, gendered: bool) -> list[Rule]:
    """Return one rule followed by the next dictionary's."""
    middle = rule.output
    made = [Rule(rule.input, output) for output in applied(step, middle)]
    narrower = [onward for onward in step if onward.input != middle and starts_with(onward.input, middle)]
    for onward in narrower:
        extra = tuple(tag for tag in onward.input[len(middle) :] if tag not in OWN_TAGS)
        if gendered or GENDERS.isdisjoint(extra):
            made.append(Rule(rule.input + extra, onward.output))
    if made:
        return made
    if narrower and not gendered and "GD" not in middle:
        # The next dictionary asks for a gender, and the source language has none to give.
        found = _then(Rule(rule.input, (*middle, "GD")), step, gendered)
        if middle[0] == "n" or not found:
            return found
        return [_without_agreement(rule.input, found[0].output)]
    if not OWN_TAGS.isdisjoint(middle):
        return _then(Rule(rule.input, tuple(tag for tag in middle if tag not in OWN_TAGS)), step, gendered)
    return next((_either(rule, step, gendered, tag) for tag in middle if tag in UNDECIDED), [])


def _either(rule: Rule, step: Rules, gendered: bool, undecided: str) -> list[Rule]:
    """Follow both values of an undecided tag. It stays undecided if both come through."""
    first, second = UNDECIDED[undecided]
    ones, others = (
        _then(Rule(rule.input, _replaced(rule.output, undecided, value)), step, gendered)
        for value in (first, second)
    )
    if any(second in other.output for other in others):
        ones = [Rule(one.input, _replaced(one.output, first, undecided)) for one in ones]
    return ones or others


def _without_agreement(tags: Tags, output: Tags) -> Rule:
    kind, gender = kind_of(output), cell_of(output).gender
    return Rule(tags, kind if gender in ("", "GD") else (*kind, gender))


def _agreeing(rule: Rule, gendered: Gendered) -> Sequence[Rule]:
    """Restore the agreement of an adjective, which a pivot language with no genders has dropped."""
    if all(gendered) and rule.input[:1] == ("adj",):
        if rule == Rule(("adj",), ("adj", "mf")):
            return [Rule(("adj", gender), rule.output) for gender in UNDECIDED["GD"]]
        if rule == Rule(("adj", "mf"), ("adj",)):
            return [Rule(rule.input, ("adj", "GD"))]
    return [rule]


def _agree(one: Rules, other: Rules) -> bool:
    outputs = (product(applied(one, rule.input), applied(other, rule.input)) for rule in one + other)
    return one == other or all(overlap(mine, theirs) for pairs in outputs for mine, theirs in pairs)


def _replaced(tags: Tags, old: str, new: str) -> Tags:
    return tuple(new if tag == old else tag for tag in tags)
