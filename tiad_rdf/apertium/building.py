"""From inferred translations to a bidix that an Apertium pair can use."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain, groupby, product
from typing import NamedTuple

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
from tiad_rdf.model.inflections import Rule, Rules, overlap
from tiad_rdf.model.normal import normal_language
from tiad_rdf.model.tagging import Forms, SourceTags, Tagged
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.open_store import Store, snapshot_of, verdicts_of
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.runtime.wording import hundredths
from tiad_rdf.scoring.named import DEFAULT_SCORER
from tiad_rdf.scoring.protocol import ScorerLike
from tiad_rdf.store.link_index import LinkIndex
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

    def word(self, side: int) -> Word:
        """Return the left (0) or the right (1) word."""
        return self.row.target if side else self.row.source

    def rules(self, side: int) -> Rules:
        """Return the rules that translate the left (0) or the right (1) word."""
        return self.tagged.backward if side else self.tagged.forward

    def entries(self, comment: str) -> list[DixEntry]:
        """Return the entries for its chosen rules. A rule and its mirror image are one entry."""
        forward, backward = self.chosen[0], [rule.reversed() for rule in self.chosen[1]]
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
    claims: dict[str, list[_Claim]] = defaultdict(list)

    def claim(proposal: Proposal, rules: Iterable[Rule]) -> None:
        lemma, form = proposal.lemmas[side], proposal.word(side).form
        free = [
            rule
            for rule in rules
            if not any(_clashes(_Claim(form, rule.input), better) for better in claims[lemma])
            and not is_taken(Analysis(lemma, rule.input))
        ]
        proposal.chosen[side].extend(free)
        claims[lemma] += [_Claim(form, rule.input) for rule in free]

    usable = [proposal for proposal in proposals if proposal.ranks[side] is not None]
    usable.sort(key=lambda proposal: (proposal.ranks[side], proposal.lemmas[1 - side]))
    for proposal in usable:
        claim(proposal, proposal.rules(side))
    for proposal, close in product(usable, CLOSE_USES):
        rule = next((rule for rule in proposal.chosen[side] if rule.input in close), None)
        if rule:
            uses = [tags for tags in close if has_tag(proposal.word(side), tags[0])]
            claim(proposal, [Rule(tags, rule.output) for tags in uses])


class _Claim(NamedTuple):
    """Some analyses of a lemma that a word's translation has taken."""

    form: str
    tags: Tags


def _clashes(worse: _Claim, better: _Claim) -> bool:
    """Tell whether two inputs overlap. A plural with its own sense, as goods, leaves the rest free."""
    if worse.form != better.form:
        # Veuve has the lemma of veuf. Its entry is the longer one, which lt-proc prefers.
        return worse.tags == better.tags
    return overlap(worse.tags, better.tags) and "pl" not in better.tags[len(worse.tags) :]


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
            (word.language, word.form, word.pos, ", ".join(other.form for other in translations))
            for word, translations in self.unknown.items()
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
        # A direct dictionary is no evidence for tags either.
        links = LinkIndex(snapshot.tables(), around=lambda word: word.language not in (source, target))
        tags = SourceTags(links)
        return _Builder(result, tags, existing, known).build(rows)


def _read_analysers(paths: Mapping[str, StrPath], languages: tuple[str, str]) -> dict[str, Analyser]:
    named = {normal_language(language): path for language, path in paths.items()}
    others = sorted(named.keys() - set(languages))
    if others:
        raise TiadError(f"An analyser is given for {others[0]}. Give one for {' or '.join(languages)}.")
    with progress.step("Reading the analysers"):
        return {language: Analyser(path) for language, path in named.items()}


class _Builder:
    """Its rows have the bidix's left language as their source."""

    def __init__(
        self, result: Result, tags: SourceTags, existing: ExistingBidix | None, analysers: dict[str, Analyser]
    ) -> None:
        self._result, self._tags, self._existing, self._analysers = result, tags, existing, analysers
        self._look_up = cache(self._find)
        self._waiting: dict[Word, list[Word]] = defaultdict(list)

    def build(self, rows: Iterable[Translation]) -> Bidix:
        proposals, left_out = [], {}
        for row in rows:
            outcome = self._propose(row)
            if isinstance(outcome, Proposal):
                proposals.append(outcome)
            else:
                left_out[row] = outcome
        for side in (0, 1):
            choose(proposals, side, partial(self._is_taken, side), self._has_tag)
        kept = []
        for proposal in proposals:
            if any(proposal.chosen):
                kept.append(proposal)
            else:
                left_out[proposal.row] = self._why_unchosen(proposal)

        content, entries = self._document(kept)
        doubts = Counter(proposal.tagged.doubt for proposal in kept)
        fates = [*left_out.items(), *((proposal.row, proposal.tagged.doubt) for proposal in kept)]
        reasons = {self._source_word(row): why for row, why in fates}
        done = {self._source_word(row) for row, why in fates if why in ("", _TRANSLATED)}
        reasons = {**self._result.untranslated(), **reasons}
        return Bidix(
            content=content,
            entries=entries,
            translations=doubts.pop("", 0),
            unsettled=dict(doubts.most_common()),
            left_out=dict(Counter(left_out.values()).most_common()),
            unknown={word: tuple(self._waiting[word]) for word in self._most_needed()},
            words=len(done),
            missing={word: why for word, why in reasons.items() if word not in done},
        )

    def _source_word(self, row: Translation) -> Word:
        """Return a row's word in the language that was asked for, which may be the bidix's right one."""
        return row.source if row.source.language == self._result.source else row.target

    def _document(self, kept: list[Proposal]) -> tuple[bytes, int]:
        """Return the whole file, and the number of its new entries that compile."""

        def section(proposal: Proposal) -> tuple[bool, str]:
            return bool(proposal.tagged.doubt), proposal.row.pos

        in_order = sorted(kept, key=lambda each: (section(each), each.lemmas[0].casefold(), each.lemmas))
        lines, tags, count = self._credits() if kept else [], set[str](), 0
        for (is_unsettled, pos), proposals in groupby(in_order, section):
            lines += ["", f"<!-- {'To check: ' if is_unsettled else ''}{pos or 'no part of speech'} -->"]
            for proposal in proposals:
                for entry in proposal.entries(self._comment(proposal.row)):
                    lines.append(entry.xml)
                    tags.update(entry.tags)
                    if not is_unsettled:
                        count += 1
        if self._existing:
            return self._existing.extended(tags, ["", *lines] if lines else []), count
        return document(tags, lines).encode(), count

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
        for word, other, forms in (row.source, row.target, left_forms), (row.target, row.source, right_forms):
            if forms == []:
                self._waiting[word].append(other)
        return _UNKNOWN

    def _rank(self, row: Translation, start: Word, paths: list[tuple[Word, ...]]) -> Rank | None:
        """Rank a row among one of its words' translations. Reviewers overrule the sources' directions."""
        verdict = self._result.verdict_on(row)
        accepted = verdict is not None and verdict.accepted
        preferred = verdict is not None and start.language in verdict.preferred_for
        followed = sum(map(self._tags.follows, paths))
        # A row lists all its paths through one pivot, but only a few longer ones, which prove nothing.
        has_all_paths = any(len(path) == 1 for path in row.paths)
        # A numeral has one meaning, so the direction on its entry is about its tags alone.
        if has_all_paths and not followed and not accepted and row.pos != "numeral":
            return None
        return not preferred, not accepted, not followed, -row.confidence, -followed

    def _find(self, word: Word, pos: str) -> tuple[str, Forms]:
        lemma = self._tags.lemma(word)
        analyser = self._analysers.get(word.language)
        return analyser.look_up(lemma, word.form, word.pos or pos) if analyser else (lemma, None)

    def _has_tag(self, word: Word, tag: str) -> bool:
        word = word._replace(pos=part_of_speech((tag,)))
        _, forms = self._look_up(word, word.pos)
        return any(tags[0] == tag for tags in (self._tags.stated(word) if forms is None else forms))

    def _most_needed(self) -> list[Word]:
        """Order the unknown words by their frequency, or else by that of their translations.

        A form that its analyser has in another part of speech comes last, as its frequency is that word's.
        """
        others = commonest_first(dict.fromkeys(chain(*self._waiting.values())))
        places = {word: place for place, word in enumerate(others)}
        words = sorted(self._waiting, key=lambda word: min(places[other] for other in self._waiting[word]))
        return sorted(commonest_first(words), key=self._has_homograph)

    def _has_homograph(self, word: Word) -> bool:
        _, forms = self._look_up(word._replace(pos=""), "")
        return forms != []

    def _is_taken(self, side: int, analysis: Analysis) -> bool:
        return self._existing is not None and self._existing.translates(WAYS[side], analysis)

    def _why_unchosen(self, proposal: Proposal) -> str:
        taken = (
            self._is_taken(side, Analysis(proposal.lemmas[side], rule.input))
            for side in (0, 1)
            for rule in proposal.rules(side)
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
        for source in result.inputs:
            lines.append(", ".join(filter(None, (source.name, source.credit, source.license))))
        return [f"<!-- {re.sub('-(?=-)', '- ', line)} -->" for line in lines]
