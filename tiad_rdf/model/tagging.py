"""The Apertium tags of an inferred translation, from the entries of its source dictionaries.

They are composed along its paths. Where that leaves a gap, or an analyser is at hand, they are made from how
each of the two words inflects.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, pairwise, product
from typing import NamedTuple, Protocol

from tiad_rdf.model import inflections
from tiad_rdf.model.analyses import Analysis, Tags, gender_tag, tags_of, usual_tags
from tiad_rdf.model.inflections import (
    GENDER,
    NUMBER,
    UNINFLECTED,
    Cell,
    Gendered,
    Inflection,
    Rule,
    Rules,
    cell_of,
    kind_of,
    rules_between,
)
from tiad_rdf.model.words import Entry, Link, Translation, Word

NO_GENDER = "the sources give no gender"
TWO_GENDERS = "the sources disagree on gender or number"
NO_POS = "the sources give no part of speech"

# For the sources that state no gender. Other languages are judged by their entries.
_GENDERED_NAMES = """an ar ast be bg br bs ca co cs cy da de el es fo fr frp fur ga gd gl he hi hr is it la
lb lt lv mk mt nb nl nn no oc pl pt rm ro ru sc scn sh sk sl sq sr sv szl uk ur"""
_GENDERED = frozenset(_GENDERED_NAMES.split())
_CLOSED = frozenset({"prn", "det", "detnt", "predet", "rel", "num"})

Forms = Sequence[Tags] | None
"""The tags of all the forms that an analyser has for a word, or None if there is no analyser."""

_Steps = tuple[Rules, ...]
"""The rules of each step of one path."""


class Tagged(NamedTuple):
    """A translation's entries in both directions."""

    forward: Rules
    backward: Rules
    doubt: str = ""
    """Why the tags are not settled, if they are not. The rules then hold only the part of speech."""


class _Composed(NamedTuple):
    """What a translation's paths give in one direction."""

    offered: Rules
    """The rules of all the paths."""
    agreed: Rules | None
    """The complete rules that most paths agree with. None means that they contradict each other."""
    has_paths: bool
    """Whether any path has tags at every step."""


class _Side(NamedTuple):
    """One word of a translation, with what is known of its tags."""

    word: Word
    hints: tuple[Tags, ...]
    """Its side of the rules that the paths give."""
    forms: Forms


class Links(Protocol):
    """The entries and links of some dictionaries, by their words."""

    def entries_of(self, word: Word) -> list[Entry]: ...

    def links_of(self, word: Word) -> list[Link]: ...

    def between(self, one: Word, other: Word) -> list[Link]: ...

    def gendered_languages(self) -> set[str]: ...


class SourceTags:
    """What some dictionaries' entries say about their words' tags and about directions."""

    def __init__(self, links: Links, genders: Mapping[Word, str] | None = None) -> None:
        """`genders` has words' LexInfo genders from all the dictionaries, where only some are given."""
        self._genders = genders or {}
        self._links = links
        self._gendered = _GENDERED | links.gendered_languages()
        self._steps: dict[tuple[Word, Word], Rules] = {}
        self._inflections: dict[tuple[Word, tuple[Tags, ...]], Inflection] = {}

    def stated(self, word: Word) -> list[Tags]:
        """Return the tags that a word has in each of its links."""
        stated = []
        for entry in self._sides(word):
            tags = tags_of(entry.analysis) if entry.analysis else usual_tags(word.pos)
            if tags == ("n",) and gender_tag(entry.gender):
                tags = "n", gender_tag(entry.gender)  # A gender from another kind of source becomes a tag.
            if tags:
                stated.append(tags)
        return stated

    def lemma(self, word: Word) -> str:
        """Return the lemma that a word has in most links, which may mark a group or be a masculine."""
        as_written = f"{word.form}<"
        entries = self._links.entries_of(word)
        if all(entry.analysis.startswith(as_written) for entry in entries if entry.analysis):
            return word.form
        lemmas = Counter(
            Analysis.parse(entry.analysis).lemma for entry in self._sides(word) if entry.analysis
        )
        return min(lemmas, key=lambda lemma: (-lemmas[lemma], len(lemma), lemma), default=word.form)

    def paths(self, row: Translation) -> list[tuple[Word, ...]]:
        """Return a row's paths from end to end. A row that a reviewer added has none of its own."""
        if row.paths:
            return [(row.source, *path, row.target) for path in row.paths]
        of_target = self._partners(row.target)
        return [(row.source, word, row.target) for word in self._partners(row.source) if word in of_target]

    def follows(self, path: Sequence[Word]) -> bool:
        """Tell whether a path takes none of its entries against the direction that it is marked with."""
        for one, other in pairwise(path):
            links = self._links.between(one, other)
            if links and not any(_may_start_at(one, link) for link in links):
                return False
        return True

    def tagged(self, row: Translation, forms: tuple[Forms, Forms] = (None, None)) -> Tagged:
        """Return the rules that join a row's two words."""
        paths = self.paths(row)
        gendered = Gendered(row.source.language in self._gendered, row.target.language in self._gendered)
        there = _composed(self._steps_of(paths), gendered)
        back = _composed(self._steps_of(path[::-1] for path in paths), gendered.reversed())
        forward, backward = there.agreed, back.agreed
        is_analysed = forms != (None, None)
        if is_analysed and forward and backward and forward[0].input[0] in _CLOSED:
            forward, backward = _attested(forward, *forms), _attested(backward, *reversed(forms))
            is_analysed = False
        if forward and backward and not is_analysed:
            return Tagged(forward, backward)

        is_settled = bool(forward or backward)
        source_forms, target_forms = forms
        if source_forms and target_forms and not is_settled:
            by_kind = _by_shared_kinds(source_forms, target_forms)
            if by_kind.forward:
                return by_kind
        if is_settled:
            rules = (*(forward or ()), *_reversed(backward or ()))
        else:
            rules = (*there.offered, *_reversed(back.offered))
        made = self._from_inflections(row, rules, forms, is_settled)
        is_contested = None in (forward, backward) and not is_settled and None in forms
        entries_never_meet = (there.has_paths or back.has_paths) and not rules
        if row.pos == "noun" and (is_contested or entries_never_meet):
            return _unsettled(kind_of(made.forward[0].input), kind_of(made.forward[0].output), TWO_GENDERS)
        if is_analysed or not is_settled:
            return made
        if made.doubt:
            return Tagged(forward or (), backward or ())
        return Tagged(forward or made.forward, backward or made.backward)

    def _partners(self, word: Word) -> dict[Word, None]:
        links = self._links.links_of(word)
        return dict.fromkeys(link.right.word if link.left.word == word else link.left.word for link in links)

    def _sides(self, word: Word) -> list[Entry]:
        return [link.left if link.left.word == word else link.right for link in self._links.links_of(word)]

    def _steps_of(self, paths: Iterable[tuple[Word, ...]]) -> tuple[_Steps, ...]:
        """Return the steps of each path that has rules at every one."""
        found = (tuple(map(self._step, path, path[1:])) for path in paths)
        return tuple(steps for steps in found if all(steps))

    def _step(self, one: Word, other: Word) -> Rules:
        """Return the rules from one word to another. Those back again are found on the way."""
        if (one, other) not in self._steps:
            links = self._links.between(one, other)
            self._steps[one, other] = _rules_from(one, links)
            self._steps[other, one] = _rules_from(other, links)
        return self._steps[one, other]

    def _from_inflections(
        self, row: Translation, rules: Rules, forms: tuple[Forms, Forms], is_settled: bool
    ) -> Tagged:
        """Join the words by how each inflects. Where settled rules omit the gender, the two share it."""
        source_forms, target_forms = forms
        source = _Side(_with_pos(row.source, row.pos), tuple(rule.input for rule in rules), source_forms)
        target = _Side(_with_pos(row.target, row.pos), tuple(rule.output for rule in rules), target_forms)
        one, other = self._inflection_of(source), self._inflection_of(target)
        are_gendered = source.word.language in self._gendered and target.word.language in self._gendered
        if is_settled and are_gendered and None in forms and not _name_a_gender(rules):
            cells = other.cells if source_forms is None else one.cells
            one, other = one._replace(cells=cells), other._replace(cells=cells)
        elif not one.kind or not other.kind:
            return _unsettled(one.kind, other.kind, NO_POS)
        elif self._lacks_gender(source, one) or self._lacks_gender(target, other):
            return _unsettled(one.kind, other.kind, NO_GENDER)
        return Tagged(rules_between(one, other), rules_between(other, one))

    def _lacks_gender(self, side: _Side, inflection: Inflection) -> bool:
        needs_one = inflection.kind[0] == "n" and side.word.language in self._gendered
        return needs_one and side.forms is None and not any(cell.gender for cell in inflection.cells)

    def _inflection_of(self, side: _Side) -> Inflection:
        if side.forms:
            return _narrowed(side.forms, side.hints)
        if (side.word, side.hints) not in self._inflections:
            self._inflections[side.word, side.hints] = self._find_inflection(side.word, side.hints)
        return self._inflections[side.word, side.hints]

    def _find_inflection(self, word: Word, hints: tuple[Tags, ...]) -> Inflection:
        """Return how a word inflects, as far as its side of some rules, or else all its entries, can tell."""
        stated = self.stated(word)
        kind = _commonest_kind(hints or tuple(stated)) or usual_tags(word.pos)
        if kind[:1] not in (("n",), ("adj",)):
            return Inflection(kind, UNINFLECTED)
        genders, numbers = _confined_to(hints, GENDER), _confined_to(hints, NUMBER)
        if word.language not in self._gendered:
            numbers = numbers or ({"sg", "pl"} if kind[0] == "n" else {""})
        elif not genders:
            genders = _usual_genders(stated) or self._partners_genders(word)
            if kind[0] == "adj" and genders != {"mf"}:
                genders = {"m", "f"}
        return Inflection(kind, frozenset(map(Cell._make, product(genders or {""}, numbers or {"sg", "pl"}))))

    def _partners_genders(self, word: Word) -> set[str]:
        """Return the genders of the words that it shares an entry with, where that entry names no gender."""
        stated: list[Tags] = []
        for other in self._partners(word):
            if other.language in self._gendered:
                rules = self._step(word, other) + self._step(other, word)
                if rules and not _name_a_gender(rules):
                    tag = gender_tag(self._genders.get(other, ""))
                    stated += [("n", tag)] if tag else self.stated(other)
        return _usual_genders(stated)


def row_analyses(
    rows: Iterable[Translation], links: Links, genders: Mapping[Word, str]
) -> dict[tuple[Word, Word], tuple[str, str]]:
    """Return the sides of one entry for each row that needs more than its forms and its part of speech."""

    @cache
    def is_marked(word: Word) -> bool:
        return any(entry.analysis or entry.gender for entry in links.entries_of(word))

    rows = [row for row in rows if is_marked(row.source) or is_marked(row.target)]
    if not rows:
        return {}
    tags, found = SourceTags(links, genders), {}
    for row in rows:
        rule = _plainest(tags.tagged(row))
        source, target = (
            Analysis(tags.lemma(row.source), rule.input),
            Analysis(tags.lemma(row.target), rule.output),
        )
        usual = usual_tags(row.pos)
        is_usual = source == (row.source.form, usual) and target == (row.target.form, usual)
        if rule.input and rule.output and not is_usual:
            found[row.source, row.target] = str(source), str(target)
    return found


@lru_cache(maxsize=1 << 14)
def _plainest(tagged: Tagged) -> Rule:
    """Return the rule to show: a short one that holds both ways, in the masculine singular."""
    mirrored = _reversed(tagged.backward)
    return min(
        tagged.forward or mirrored,
        key=lambda rule: (len(rule.input), rule not in mirrored, "f" in rule.input, "pl" in rule.input),
    )


@lru_cache(maxsize=1 << 16)
def _composed(paths: tuple[_Steps, ...], gendered: Gendered) -> _Composed:
    offers = [inflections.composed(steps, gendered) for steps in paths]
    complete = tuple(rules for rules in offers if inflections.is_complete(rules, gendered))
    agreed = inflections.agreed(complete) if complete else ()
    return _Composed(tuple(chain.from_iterable(offers)), agreed, bool(paths))


def _rules_from(word: Word, links: Iterable[Link]) -> Rules:
    """Return the rules of some links, as they apply from one of their two words."""
    rules: set[Rule] = set()
    for link in links:
        start, end = (link.left, link.right) if link.left.word == word else (link.right, link.left)
        if start.analysis and end.analysis and _may_start_at(word, link):
            rules.update(_usable(tags_of(start.analysis), tags_of(end.analysis)))
    return tuple(sorted(rules))


@lru_cache(maxsize=1 << 14)
def _usable(start: Tags, end: Tags) -> Rules:
    return tuple(inflections.usable(Rule(start, end))) if start and end else ()


def _may_start_at(word: Word, link: Link) -> bool:
    return link.direction != ("RL" if link.left.word == word else "LR")


def _with_pos(word: Word, pos: str) -> Word:
    return word if word.pos else word._replace(pos=pos)


def _reversed(rules: Rules) -> Rules:
    return tuple(rule.reversed() for rule in rules)


def _name_a_gender(rules: Rules) -> bool:
    return any(cell_of(rule.input).gender or cell_of(rule.output).gender for rule in rules)


def _unsettled(source_kind: Tags, target_kind: Tags, doubt: str) -> Tagged:
    rule = Rule(source_kind, target_kind)
    return Tagged((rule,), (rule.reversed(),), doubt)


def _by_shared_kinds(source_forms: Sequence[Tags], target_forms: Sequence[Tags]) -> Tagged:
    """Join two words of a closed class in each use that both analysers give, such as `det def`."""
    targets = {inflection.kind: inflection for inflection in inflections.inflections(target_forms)}
    forward: list[Rule] = []
    backward: list[Rule] = []
    for source in inflections.inflections(source_forms):
        if source.kind in targets and not _CLOSED.isdisjoint(source.kind):
            # An analyser lists an enclitic only as part of its verb, so it is taken to be like the proclitic.
            enclitic = tuple("enc" if tag == "pro" else tag for tag in source.kind)
            for kind in dict.fromkeys((source.kind, enclitic)):
                one, other = source._replace(kind=kind), targets[source.kind]._replace(kind=kind)
                forward += rules_between(one, other)
                backward += rules_between(other, one)
    return Tagged(tuple(dict.fromkeys(forward)), tuple(dict.fromkeys(backward)))


def _attested(rules: Rules, source_forms: Forms, target_forms: Forms) -> Rules:
    """Keep the rules whose sides the analysers have."""
    return tuple(rule for rule in rules if _has(source_forms, rule.input) and _has(target_forms, rule.output))


def _has(forms: Forms, side: Tags) -> bool:
    if forms is None:
        return True
    # An analyser lists an enclitic only as part of its verb.
    as_proclitic = tuple("pro" if tag == "enc" else tag for tag in side)
    return any(_fits(wanted, tags) for tags in forms for wanted in (side, as_proclitic))


def _fits(wanted: Tags, tags: Tags) -> bool:
    return all(tag in inflections.decided([asked]) for asked, tag in zip(wanted, tags, strict=False))


@lru_cache(maxsize=1 << 14)
def _commonest_kind(sides: tuple[Tags, ...]) -> Tags:
    kinds = Counter(map(kind_of, sides))
    return min(kinds, key=lambda kind: (-kinds[kind], kind), default=())


def _confined_to(sides: Sequence[Tags], axis: int) -> set[str]:
    """Return the genders or the numbers that some sides are confined to, or none if one is open."""
    values = {cell_of(tags)[axis] for tags in sides}
    return set() if "" in values else inflections.decided(values)


def _narrowed(forms: Sequence[Tags], hints: Sequence[Tags]) -> Inflection:
    """Return how an analyser's word inflects, in the forms that the sources' entries are about."""
    hinted_kinds = [kind_of(tags) for tags in hints]

    def distance(offer: Inflection) -> tuple[bool, bool]:
        overlaps = any(inflections.overlap(offer.kind, kind) for kind in hinted_kinds)
        return offer.kind not in hinted_kinds, not overlaps

    offered = inflections.inflections(forms) or [Inflection(forms[0][:1], UNINFLECTED)]
    kind, cells = min(offered, key=distance)
    for axis in (GENDER, NUMBER):
        values = _confined_to(hints, axis)
        cells = frozenset(cell for cell in cells if cell[axis] in values) or cells
    return Inflection(kind, cells)


def _usual_genders(sides: Iterable[Tags]) -> set[str]:
    """Return the genders of a word's entries, without those that few of them state."""
    counts = Counter(cell_of(tags).gender for tags in sides)
    del counts[""]
    most = max(counts.values(), default=0)
    usual = {gender for gender, count in counts.items() if 2 * count > most}
    return {"mf"} if "mf" in usual else inflections.decided(usual)
