"""From inferred translations to a bidix that an Apertium pair can use."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain, groupby, product

from tiad_rdf.apertium.analysers import CLOSE_USES, Analyser
from tiad_rdf.apertium.existing import WAYS, ExistingBidix
from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.files.outputs import check_writable, format_suffix, write_whole
from tiad_rdf.inference.filters import Filters, WordList
from tiad_rdf.inference.grounds import grounds_for
from tiad_rdf.inference.missing import commonest_first
from tiad_rdf.inference.pipeline import run_on
from tiad_rdf.inference.request import Request
from tiad_rdf.model.analyses import Analysis, Tags, part_of_speech, usual_tags
from tiad_rdf.model.inflections import Rule, overlap
from tiad_rdf.model.normal import normal_language
from tiad_rdf.model.tagging import Forms, SourceTags, Tagged
from tiad_rdf.model.words import Link, Translation, Word
from tiad_rdf.open_store import Store, snapshot_of, verdicts_of
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.runtime.wording import hundredths
from tiad_rdf.scoring.named import DEFAULT_SCORER
from tiad_rdf.scoring.protocol import ScorerLike
from tiad_rdf.store.snapshot import Snapshot
from tiad_rdf.writers.dix import DixEntry, document
from tiad_rdf.writers.result import Result
from tiad_rdf.writers.tables import write_table

Rank = tuple[float, ...]
"""The smallest wins."""


@dataclass
class Proposal:
    """A translation that may enter the bidix. Each pair of values is for LR, then for RL."""

    row: Translation
    lemmas: tuple[str, str]
    tagged: Tagged
    ranks: tuple[Rank | None, Rank | None]
    """None where it may not be used."""
    chosen: tuple[list[Rule], list[Rule]] = field(default_factory=lambda: ([], []))

    def entries(self, comment: str) -> list[DixEntry]:
        """Return the entries for its chosen rules. A rule and its mirror image are one entry."""
        forward, backward = self.chosen[0], [Rule(rule.output, rule.input) for rule in self.chosen[1]]
        directions = dict.fromkeys(forward, "LR") | {
            rule: "" if rule in forward else "RL" for rule in backward
        }
        doubt = self.tagged.doubt
        return [
            DixEntry(
                Analysis(self.lemmas[0], left),
                Analysis(self.lemmas[1], right),
                (self.row.source.form, self.row.target.form),
                f"check: {doubt}; {comment}" if doubt else comment,
                direction,
                ignored=bool(doubt),
            )
            for (left, right), direction in directions.items()
        ]


def choose(
    proposals: Sequence[Proposal],
    side: int,
    is_taken: Callable[[Analysis], bool],
    has_tag: Callable[[Word, str], bool],
) -> None:
    """Give each analysis of the left (0) or right (1) words to the best proposal that has a rule for it.

    One whose tags are in doubt keeps its place too, so that settling them makes no second default. What is
    left then takes the translation of its word's closest use, as `poder<vblex>` that of `poder<vbmod>`.
    """
    claimed: dict[str, list[Tags]] = defaultdict(list)

    def claim(proposal: Proposal, rules: Iterable[Rule]) -> None:
        lemma = proposal.lemmas[side]
        free = [
            rule
            for rule in rules
            if not any(_clashes(rule.input, tags) for tags in claimed[lemma])
            and not is_taken(Analysis(lemma, rule.input))
        ]
        proposal.chosen[side].extend(free)
        claimed[lemma] += [rule.input for rule in free]

    usable = [proposal for proposal in proposals if proposal.ranks[side] is not None]
    usable.sort(key=lambda own: (own.ranks[side], own.lemmas[1 - side]))
    for proposal in usable:
        claim(proposal, (proposal.tagged.forward, proposal.tagged.backward)[side])
    for proposal, close in product(usable, CLOSE_USES):
        word = (proposal.row.source, proposal.row.target)[side]
        for rule in [own for own in proposal.chosen[side] if own.input in close][:1]:
            claim(proposal, [Rule(tags, rule.output) for tags in close if has_tag(word, tags[0])])


def _clashes(worse: Tags, better: Tags) -> bool:
    """Tell whether two inputs overlap. A plural with its own sense, as goods, leaves the rest free."""
    return overlap(worse, better) and "pl" not in better[len(worse) :]


@dataclass(frozen=True, kw_only=True)
class Bidix:
    """An Apertium bilingual dictionary, with a report on how it was made."""

    content: bytes = field(repr=False)
    """The whole `.dix` file."""
    entries: int
    """The number of new entries that compile."""
    translations: int
    """The number of translations in those entries. One may need several, as for two genders."""
    unsettled: Mapping[str, int]
    """By reason, the number of translations that are written with `i="yes"`, for a maintainer to check."""
    left_out: Mapping[str, int]
    """By reason, the number of translations that are not written."""
    unknown: Mapping[Word, tuple[Word, ...]] = field(repr=False)
    """The words that an analyser lacks, the commonest first, each with its translations."""
    words: int
    """The number of source words that have an entry."""
    missing: Mapping[Word, str] = field(repr=False)
    """The other source words, each with the reason."""

    def write(self, path: StrPath) -> None:
        """Write the dictionary, whole or not at all."""
        check_dix_name(path)
        with write_whole(path) as file:
            file.write(self.content)

    def write_unknown(self, path: StrPath) -> None:
        """Write a table of the unknown words: language, word, part of speech and translations."""
        rows = (
            (w.language, w.form, w.pos, ", ".join(other.form for other in own))
            for w, own in self.unknown.items()
        )
        write_table([("language", "word", "pos", "translations"), *rows], path)


def check_dix_name(path: StrPath) -> None:
    """Raise now the error that writing a bidix would raise after long work."""
    if format_suffix(path) not in (".dix", ".metadix"):
        raise TiadError(f"Cannot write {path}: a bidix's name ends in .dix. For other formats, use infer.")
    check_writable(path)


_AGAINST = "the sources allow neither direction"
_TRANSLATED = "the extended bidix already translates the words"
_SET_ASIDE = 'the extended bidix has the pair with i="yes"'
_UNKNOWN = "an analyser lacks a word"
_OUTRANKED = "another translation is the default"


def bidix(
    store: Store,
    *,
    source: str,
    target: str,
    extend: StrPath | None = None,
    analysers: Mapping[str, StrPath] | None = None,
    pivots: Iterable[str] = (),
    scorer: ScorerLike = DEFAULT_SCORER,
    threshold: float | None = None,
    top: int | None = None,
    pos: str | Iterable[str] = (),
    words: WordList | None = None,
    require_path: bool = False,
) -> Bidix:
    """Infer an Apertium bilingual dictionary, with tags and one default translation in each direction.

    `extend` is a `.dix` to copy and add to. `analysers` gives either language's compiled analyser, whose
    words alone are kept. The other arguments are those of `infer`.
    """
    source, target = normal_language(source), normal_language(target)
    existing = None if extend is None else ExistingBidix(extend, source, target)
    known = _read_analysers(analysers or {}, (source, target))
    request = Request.given(scorer, None, pivots, threshold, Filters.given(top, pos, words, require_path))
    grounds = grounds_for(store, request, source, target, inventory_by_default=False)
    snapshot = snapshot_of(grounds.store)
    result = run_on(grounds, request, verdicts_of(store).all())
    rows = list(result.pairs())
    if existing and existing.left_language == target:
        rows = [row.turned() for row in rows]
    with progress.step("Composing the entries"), without_collector():
        return _Builder(result, SourceTags(_links(snapshot, source, target)), existing, known).build(rows)


def _read_analysers(paths: Mapping[str, StrPath], languages: tuple[str, str]) -> dict[str, Analyser]:
    named = {normal_language(language): path for language, path in paths.items()}
    if others := sorted(named.keys() - set(languages)):
        raise TiadError(f"An analyser is given for {others[0]}. Give one for {' or '.join(languages)}.")
    with progress.step("Reading the analysers"):
        return {language: Analyser(path) for language, path in named.items()}


def _links(snapshot: Snapshot, source: str, target: str) -> Iterator[Link]:
    """Yield the sources' links. A direct dictionary is no evidence for tags either."""
    for table in snapshot.tables():
        for link in table.links():
            if {link.left.word.language, link.right.word.language} != {source, target}:
                yield link


class _Builder:
    """Its rows have the bidix's left language as their source."""

    def __init__(
        self, result: Result, tags: SourceTags, existing: ExistingBidix | None, analysers: dict[str, Analyser]
    ) -> None:
        self._result, self._tags, self._existing, self._analysers = result, tags, existing, analysers
        self._look_up = cache(self._find)
        self._waiting: dict[Word, list[Word]] = defaultdict(list)

    def build(self, rows: Iterable[Translation]) -> Bidix:
        outcomes = {row: self._propose(row) for row in rows}
        proposals = [own for own in outcomes.values() if isinstance(own, Proposal)]
        for side in (0, 1):
            choose(proposals, side, partial(self._is_taken, side), self._has_tag)
        left_out = {row: own for row, own in outcomes.items() if isinstance(own, str)}
        left_out |= {own.row: self._why_unchosen(own) for own in proposals if not any(own.chosen)}
        source = self._result.source
        fates = [*left_out.items(), *((own.row, own.tagged.doubt) for own in proposals if any(own.chosen))]
        reasons = {word: why for row, why in fates for word in row[:2] if word.language == source}
        done = {word for row, why in fates if why in ("", _TRANSLATED) for word in row[:2]} & reasons.keys()
        kept = sorted(
            (own for own in proposals if any(own.chosen)),
            key=lambda own: (bool(own.tagged.doubt), own.row.pos, own.lemmas[0].casefold(), own.lemmas),
        )
        lines, tags, count = self._credits(), set[str](), 0
        for (unsettled, pos), group in groupby(kept, lambda own: (bool(own.tagged.doubt), own.row.pos)):
            lines += ["", f"<!-- {'To check: ' if unsettled else ''}{pos or 'no part of speech'} -->"]
            for entry in (entry for own in group for entry in own.entries(self._comment(own.row))):
                lines.append(entry.xml)
                tags.update(entry.tags)
                count += not unsettled
        lines = lines if kept else []
        doubts = Counter(own.tagged.doubt for own in kept)
        return Bidix(
            content=self._existing.extended(tags, ["", *lines] if lines else [])
            if self._existing
            else document(tags, lines).encode(),
            entries=count,
            translations=doubts.pop("", 0),
            unsettled=dict(doubts.most_common()),
            left_out=dict(Counter(left_out.values()).most_common()),
            unknown={word: tuple(self._waiting[word]) for word in self._most_needed()},
            words=len(done),
            missing={
                word: why
                for word, why in {**self._result.untranslated(), **reasons}.items()
                if word not in done
            },
        )

    def _propose(self, row: Translation) -> Proposal | str:
        """Return a row's proposal, or why it has none."""
        ends = row.source, row.target
        if self._existing and self._existing.has_set_aside(row.source.form, row.target.form, row.pos):
            return _SET_ASIDE
        paths = self._tags.paths(row)
        ranks = (
            self._rank(row, row.source, paths),
            self._rank(row, row.target, [path[::-1] for path in paths]),
        )
        if ranks == (None, None):
            return _AGAINST
        (left, left_forms), (right, right_forms) = (self._look_up(word, row.pos) for word in ends)
        if [] not in (left_forms, right_forms):
            return Proposal(row, (left, right), self._tags.tagged(row, (left_forms, right_forms)), ranks)
        sides = (Analysis(lemma, usual_tags(row.pos)) for lemma in (left, right))
        if all(
            rank is None or self._is_taken(n, side)
            for n, (rank, side) in enumerate(zip(ranks, sides, strict=True))
        ):
            return _TRANSLATED
        for word, other, forms in ((*ends, left_forms), (*ends[::-1], right_forms)):
            if forms == []:
                self._waiting[word].append(other)
        return _UNKNOWN

    def _rank(self, row: Translation, start: Word, paths: list[tuple[Word, ...]]) -> Rank | None:
        """Rank a row among one of its words' translations. Reviewers overrule the sources' directions."""
        verdict = self._result.verdict_on(row)
        accepted = verdict is not None and verdict.accepted
        preferred = verdict is not None and start.language in verdict.preferred_for
        followed = sum(map(self._tags.follows, paths))
        # A numeral has one meaning, so the direction on its entry is about its tags alone.
        if paths and not followed and not accepted and row.pos != "numeral":
            return None
        return not preferred, not accepted, not followed, -row.confidence, -followed

    def _find(self, word: Word, pos: str) -> tuple[str, Forms]:
        lemma = self._tags.lemma(word)
        analyser = self._analysers.get(word.language)
        return analyser.look_up(lemma, word.form, word.pos or pos) if analyser else (lemma, None)

    def _has_tag(self, word: Word, tag: str) -> bool:
        word = word._replace(pos=part_of_speech((tag,)))
        forms = self._look_up(word, word.pos)[1]
        return any(tags[0] == tag for tags in (self._tags.stated(word) if forms is None else forms))

    def _most_needed(self) -> list[Word]:
        """Order the unknown words by their frequency, or else by that of their translations.

        A form that its analyser has in another part of speech comes last, as its frequency is that word's.
        """
        others = commonest_first(dict.fromkeys(chain(*self._waiting.values())))
        places = {word: place for place, word in enumerate(others)}
        words = sorted(self._waiting, key=lambda word: min(places[own] for own in self._waiting[word]))
        return sorted(
            commonest_first(words), key=lambda own: self._look_up(own._replace(pos=""), "")[1] != []
        )

    def _is_taken(self, side: int, analysis: Analysis) -> bool:
        return self._existing is not None and self._existing.translates(WAYS[side], analysis)

    def _why_unchosen(self, proposal: Proposal) -> str:
        taken = (
            self._is_taken(side, Analysis(proposal.lemmas[side], rule.input))
            for side, rules in enumerate((proposal.tagged.forward, proposal.tagged.backward))
            for rule in rules
            if proposal.ranks[side] is not None
        )
        return _TRANSLATED if self._existing and all(taken) else _OUTRANKED

    def _comment(self, row: Translation) -> str:
        if self._result.verdict_on(row):
            return "accepted in review"
        return f"confidence {hundredths(row.confidence)}"

    def _credits(self) -> list[str]:
        """Return comments that name the sources, whose licences apply to the entries."""
        result = self._result
        lines = [f"Inferred by tiad-rdf {result.version} ({result.scorer}) from:"]
        lines += [", ".join(filter(None, (own.name, own.credit, own.license))) for own in result.inputs]
        return [f"<!-- {re.sub('-(?=-)', '- ', line)} -->" for line in lines]
