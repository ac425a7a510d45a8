"""The Apertium tags of an inferred translation, from the entries of its source dictionaries.

They are composed along its paths. Where that leaves a gap, or an analyser is at hand, they are made from how
each of the two words inflects.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, pairwise, product
from typing import NamedTuple

from tiad_rdf.model import inflections
from tiad_rdf.model.analyses import Analysis, Tags, gender_tag, usual_tags
from tiad_rdf.model.inflections import Inflection, Rule, Rules, kind_and_cell, rules_between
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


class Tagged(NamedTuple):
    """A translation's entries in both directions."""

    forward: Rules
    backward: Rules
    doubt: str = ""
    """Why the tags are not settled, if they are not. The rules then hold only the part of speech."""


class SourceTags:
    """What some dictionaries' entries say about their words' tags and about directions."""

    def __init__(self, links: Iterable[Link]) -> None:
        self._near: dict[Word, dict[Word, list[tuple[Entry, Entry, bool]]]] = defaultdict(dict)
        balance = Counter[str]()
        for link in links:
            left, right = link.left, link.right
            self._near[left.word].setdefault(right.word, []).append((left, right, link.direction != "RL"))
            self._near[right.word].setdefault(left.word, []).append((right, left, link.direction != "LR"))
            if left.analysis and right.analysis and (left.gender or right.gender):
                for entry in (left, right):
                    balance[entry.word.language] += 1 if entry.gender else -1
        self._gendered = _GENDERED | {language for language, count in balance.items() if count > 0}
        self._step = cache(self._read_step)
        self._sides = cache(self._read_sides)

    def paths(self, row: Translation) -> list[tuple[Word, ...]]:
        """Return a row's paths from end to end. A row that a reviewer added has none of its own."""
        pivots = row.paths or [(word,) for word in self._near[row.source] if word in self._near[row.target]]
        return [(row.source, *path, row.target) for path in pivots]

    def follows(self, path: Sequence[Word]) -> bool:
        """Tell whether a path takes none of its entries against the direction that it is marked with."""
        steps = (self._near[one].get(other) for one, other in pairwise(path))
        return all(step is None or any(allowed for _, _, allowed in step) for step in steps)

    def lemma(self, word: Word) -> str:
        """Return a word's lemma, with the group that most of its entries mark."""
        if word.form.isalpha():
            return word.form
        lemmas = Counter(side.lemma for side in self._sides(word))
        return min(lemmas, key=lambda lemma: (-lemmas[lemma], len(lemma), lemma), default=word.form)

    def stated(self, word: Word) -> list[Tags]:
        """Return the tags that each of a word's entries gives it."""
        return [side.tags for side in self._sides(word)]

    def tagged(self, row: Translation, forms: tuple[Forms, Forms] = (None, None)) -> Tagged:
        """Return the rules that join a row's two words."""
        paths = self.paths(row)
        gendered = row.source.language in self._gendered, row.target.language in self._gendered
        offers = self._offers(paths, gendered), self._offers([path[::-1] for path in paths], gendered[::-1])
        complete = [
            tuple(rules for rules in own if inflections.is_complete(rules, way))
            for own, way in zip(offers, (gendered, gendered[::-1]), strict=True)
        ]
        forward, backward = (inflections.agreed(own) if own else () for own in complete)
        analysed = forms != (None, None)
        if analysed and forward and backward and forward[0].input[0] in _CLOSED:
            forward, backward = _attested(forward, forms), _attested(backward, forms[::-1])
            analysed = False
        if forward and backward and not analysed:
            return Tagged(forward, backward)
        settled = forward or backward
        rules = [*(forward or ()), *(Rule(rule.output, rule.input) for rule in backward or ())]
        if not settled:
            rules = [rule for own in offers[0] for rule in own]
            rules += [Rule(rule.output, rule.input) for own in offers[1] for rule in own]
        made = self._from_inflections(row, rules, forms, passing=bool(settled))
        contested = None in (forward, backward) and not settled and None in forms
        if row.pos == "noun" and (contested or (any(offers) and not rules)):
            return _unsettled(made, TWO_GENDERS)
        if analysed or not settled:
            return made
        if made.doubt:
            return Tagged(forward or (), backward or ())
        return Tagged(forward or made.forward, backward or made.backward)

    def _offers(self, paths: list[tuple[Word, ...]], gendered: tuple[bool, bool]) -> list[Rules]:
        steps = (tuple(self._step(one, other) for one, other in pairwise(path)) for path in paths)
        return [inflections.composed(own, gendered) for own in steps if all(own)]

    def _read_step(self, one: Word, other: Word) -> Rules:
        rules: set[Rule] = set()
        for mine, theirs, allowed in self._near[one].get(other, ()):
            rule = Rule(Analysis.parse(mine.analysis).tags, Analysis.parse(theirs.analysis).tags)
            if allowed and all(rule):
                rules.update(inflections.usable(rule))
        return tuple(sorted(rules))

    def _read_sides(self, word: Word) -> list[Analysis]:
        """Return a word's side of each of its entries. A gender from another kind of source becomes a tag."""
        sides = []
        for entry, _, _ in (each for own in self._near[word].values() for each in own):
            side = (
                Analysis.parse(entry.analysis)
                if entry.analysis
                else Analysis(word.form, usual_tags(word.pos))
            )
            if side.tags == ("n",) and (tag := gender_tag(entry.gender)):
                side = side._replace(tags=("n", tag))
            if side.tags:
                sides.append(side)
        return sides

    def _from_inflections(
        self, row: Translation, rules: list[Rule], forms: tuple[Forms, Forms], *, passing: bool
    ) -> Tagged:
        """Join the words by how each inflects. `passing` says that a gender which `rules` omit is shared."""
        words = [word._replace(pos=word.pos or row.pos) for word in (row.source, row.target)]
        hints = [rule.input for rule in rules], [rule.output for rule in rules]
        found = [
            _narrowed(own, hint) if own else self._inflection(word, hint)
            for word, hint, own in zip(words, hints, forms, strict=True)
        ]
        genders = [{gender for gender, _ in word.cells} for word in found]
        shared = passing and not any(kind_and_cell(tags)[1][0] for rule in rules for tags in rule)
        if shared and all(word.language in self._gendered for word in words) and None in forms:
            known = found[forms[0] is None]
            found = [word._replace(cells=known.cells) for word in found]
        elif not all(word.kind for word in found):
            return _unsettled(Tagged((Rule(found[0].kind, found[1].kind),), ()), NO_POS)
        elif any(
            word.kind[0] == "n" and own == {""} and given is None and end.language in self._gendered
            for word, own, given, end in zip(found, genders, forms, words, strict=True)
        ):
            return _unsettled(Tagged((Rule(found[0].kind, found[1].kind),), ()), NO_GENDER)
        return Tagged(rules_between(found[0], found[1]), rules_between(found[1], found[0]))

    def _inflection(self, word: Word, hints: list[Tags]) -> Inflection:
        """Return how a word inflects, as far as its side of some rules, or else all its entries, can tell."""
        stated = self.stated(word)
        kinds = Counter(kind_and_cell(tags)[0] for tags in hints or stated)
        kind = min(kinds, key=lambda own: (-kinds[own], own), default=usual_tags(word.pos))
        if kind[:1] not in (("n",), ("adj",)):
            return Inflection(kind, frozenset({("", "")}))
        genders, numbers = (_stated(hints, axis) for axis in (0, 1))
        if word.language not in self._gendered:
            genders = genders or {""}
            numbers = numbers or ({"sg", "pl"} if kind[0] == "n" else {""})
        elif not genders:
            genders = _usual_genders(stated) or self._neighbours_genders(word)
            if kind[0] == "adj" and genders != {"mf"}:
                genders = {"m", "f"}
        return Inflection(kind, frozenset(product(genders or {""}, numbers or {"sg", "pl"})))

    def _neighbours_genders(self, word: Word) -> set[str]:
        """Return the genders of the words that it shares an entry with, where that entry names no gender."""
        alike = (
            other
            for other in self._near[word]
            if other.language in self._gendered
            and (rules := self._step(word, other) + self._step(other, word))
            and not any(kind_and_cell(tags)[1][0] for rule in rules for tags in rule)
        )
        return _usual_genders(tags for other in alike for tags in self.stated(other))


def row_analyses(
    rows: Iterable[Translation], links: Sequence[Link]
) -> dict[tuple[Word, Word], tuple[str, str]]:
    """Return the sides of one entry for each row that needs more than its forms and its part of speech."""
    marked = {entry.word for link in links for entry in link[:2] if entry.analysis or entry.gender}
    rows = [row for row in rows if not marked.isdisjoint(row[:2])]
    ends = {word for row in rows for word in chain(row[:2], *row.paths)}
    tags = SourceTags(link for link in links if link.left.word in ends or link.right.word in ends)
    found = {}
    for row in rows:
        forward, backward, _ = tags.tagged(row)
        mirrored = [Rule(rule.output, rule.input) for rule in backward]
        rule = min(
            forward or mirrored,
            key=lambda own: (len(own.input), own not in mirrored, "f" in own.input, "pl" in own.input),
        )
        lemmas = tags.lemma(row.source), tags.lemma(row.target)
        if all(rule) and (lemmas, *rule) != ((row.source.form, row.target.form), *[usual_tags(row.pos)] * 2):
            found[row.source, row.target] = (
                str(Analysis(lemmas[0], rule[0])),
                str(Analysis(lemmas[1], rule[1])),
            )
    return found


def _unsettled(tagged: Tagged, doubt: str) -> Tagged:
    one, other = (kind_and_cell(tags)[0] for tags in tagged.forward[0])
    return Tagged((Rule(one, other),), (Rule(other, one),), doubt)


def _attested(rules: Rules, forms: tuple[Forms, Forms]) -> Rules:
    """Keep the rules whose sides the analysers have. They list an enclitic only as part of its verb."""

    def has(own: Forms, side: Tags) -> bool:
        free = ["pro" if tag == "enc" else tag for tag in side]
        return own is None or any(
            all(map(lambda a, b: b in inflections.decided([a]), wanted, tags))
            for tags in own
            for wanted in (side, free)
        )

    return tuple(rule for rule in rules if all(map(has, forms, rule)))


def _stated(sides: Sequence[Tags], axis: int) -> set[str]:
    """Return the genders (0) or numbers (1) that some sides are confined to, or none if one is open."""
    values = {kind_and_cell(tags)[1][axis] for tags in sides}
    return set() if "" in values else inflections.decided(values)


def _narrowed(forms: Sequence[Tags], hints: list[Tags]) -> Inflection:
    """Return how an analyser's word inflects, in the forms that the sources' entries are about."""
    kinds = [kind_and_cell(tags)[0] for tags in hints]
    offered = inflections.inflections(forms) or [Inflection(forms[0][:1], frozenset({("", "")}))]
    kind, cells = min(
        offered,
        key=lambda own: (
            own.kind not in kinds,
            not any(inflections.overlap(own.kind, hint) for hint in kinds),
        ),
    )
    for axis in (0, 1):
        stated = _stated(hints, axis)
        cells = frozenset(cell for cell in cells if cell[axis] in stated) or cells
    return Inflection(kind, cells)


def _usual_genders(sides: Iterable[Tags]) -> set[str]:
    """Return the genders of a word's entries, without those that few of them state."""
    counts = Counter(gender for tags in sides if (gender := kind_and_cell(tags)[1][0]))
    most = max(counts.values(), default=0)
    usual = {gender for gender, count in counts.items() if 2 * count > most}
    return {"mf"} if "mf" in usual else inflections.decided(usual)
