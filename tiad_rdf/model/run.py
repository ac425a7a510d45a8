"""An inferred dictionary as data: what the writers are given, and what a store gives back."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple, TypeVar

from tiad_rdf.model.verdicts import (
    Verdict,
    VerdictIndex,
    VerdictKey,
    VerdictsByKey,
    key_of,
    mark_of,
    verdict_key,
)
from tiad_rdf.model.words import Entry, Sense, Translation, Word


class Input(NamedTuple):
    """A dictionary that a run drew on."""

    name: str
    digest: str
    license: str
    credit: str


class Evidence(NamedTuple):
    """How a run's words and paths appear in the source data. Only RDF needs it."""

    base_iri: str
    """The base that its minted IRIs lie under."""
    entries: Mapping[Word, Entry]
    """For each source, pivot and target word, its entry with both IRIs."""
    origins: Mapping[tuple[Word, Word], tuple[str, ...]]
    """For each source and target, the IRIs of the translations that its paths follow."""
    analyses: Mapping[tuple[Word, Word], tuple[str, str]] = MappingProxyType({})
    """For each source and target whose paths have Apertium's tags, its two sides, as in `Entry.analysis`."""
    glosses: Mapping[tuple[Word, Word], tuple[str, ...]] = MappingProxyType({})
    """For each source and target, the glosses in the source word's own entry that its paths start from."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Run:
    source: str
    target: str
    name: str
    translations: tuple[Translation, ...] = field(repr=False)
    """One for each source word, sense and target word: by source word, then by sense, then the best first."""
    scorer: str
    settings: Mapping[str, str | int | float]
    inputs: tuple[Input, ...] = field(repr=False)
    version: str
    """The release of tiad-rdf that inferred it."""
    base_iri: str
    evidence: Callable[[], Evidence] = field(repr=False)
    senses: tuple[Sense, ...] = field(default=(), repr=False)
    """All the senses that the source dictionary states, translated or not, by headword and number."""
    title: str = ""
    publisher: str = ""
    license: str = ""
    verdicts: VerdictsByKey = field(default_factory=dict, repr=False)
    """The verdicts on its language pair. Rejected rows are not among its translations."""
    overruled: tuple[Translation, ...] = field(default=(), repr=False)
    """The scorer's rows that the verdicts took out or raised to confidence 1, as it gave them."""
    supplied: frozenset[VerdictKey] = field(default=frozenset(), repr=False)
    """The keys of the rows that stand as a verdict made them, and not as the scorer did."""
    files: Mapping[Path, str] = field(default_factory=dict, repr=False)
    """The corpora and other files of evidence that it read, with their digests. No output holds them."""
    untranslated: Callable[[], Mapping[Word, str]] = field(default=dict, repr=False)
    """Gives the source words that got no translation, each with the reason. A saved run has none."""

    @property
    def key(self) -> str:
        """What a store calls it, such as `en-fr/oneta`."""
        return f"{self.source}-{self.target}/{self.name}"

    def pairs(self) -> tuple[Translation, ...]:
        """Return the view without senses: each pair once, by its best row, and a word's best first.

        A pair is checked if any of its senses is.
        """
        if not any(row.source_sense for row in self.translations):
            return self.translations
        best: dict[tuple[str, str, str], Translation] = {}
        for row in self.translations:
            # Two senses may give one spelling under two parts of speech, which a list cannot tell apart.
            listed_as = row.source.form, row.target.form, row.pos
            held = best.get(listed_as)
            if held is None:
                best[listed_as] = row
            else:
                surer = row if row.confidence > held.confidence else held
                best[listed_as] = surer._replace(checked=row.checked or held.checked)

        def order(row: Translation) -> tuple[str, str, bool, float, str]:
            is_preferred = mark_of(self.verdict_on(row), row.source) == "preferred"
            return row.source.form, row.pos, not is_preferred, -row.confidence, row.target.form

        return tuple(sorted(best.values(), key=order))

    def verdict_on(self, row: Translation) -> Verdict | None:
        """Return the verdict that holds for a row: that on its sense, or else that on its two words."""
        return self._verdict_index.on(row)

    @cached_property
    def _verdict_index(self) -> VerdictIndex:
        return VerdictIndex(self.verdicts)


def group_of(row: Translation) -> tuple[str, str, int]:
    """Return what the rivals for one place share: a source form, a part of speech, and a sense's number.

    The number is 0 where the source states no senses.
    """
    if row.source_sense is None:
        return row.source.form, row.pos, 0
    return row.source.form, row.source.pos, row.source_sense.number


def in_order(row: Translation) -> tuple[str, str, int, float, str]:
    """Return the key that a scorer's rows are sorted by: headword, then sense, then the best first."""
    return *group_of(row), -row.confidence, row.target.form


AnyRun = TypeVar("AnyRun", bound=Run)


def under_verdicts(
    rows: Iterable[Translation], verdicts: VerdictsByKey, source: str, senses: Iterable[Sense] = ()
) -> tuple[list[Translation], list[Translation]]:
    """Return a scorer's rows as some verdicts leave them, and then the originals of those that they change.

    A rejected row goes. An accepted one is marked as checked, and comes in with confidence 1 if the scorer
    lacks it. Added and preferred rows have confidence 1. `senses` are the source words' senses, in order.
    """
    scored, index = list(rows), VerdictIndex(verdicts)
    kept, overruled = [], []
    for row in scored:
        verdict = index.on(row)
        if verdict is None:
            kept.append(row)
        elif not verdict.accepted:
            overruled.append(row)
        elif verdict.is_certain_from(source):
            overruled.append(row)
            kept.append(row._replace(confidence=1.0, checked=True))
        else:
            kept.append(row._replace(checked=True))
    kept += _rows_from_verdicts(scored, verdicts, source, senses)

    def order(row: Translation) -> tuple[object, ...]:
        return group_of(row), _precedence(row, index.on(row) if row.checked else None), in_order(row)

    return sorted(kept, key=order), overruled


def _precedence(row: Translation, verdict: Verdict | None) -> int:
    """Rank a row among its rivals, before confidence does. In a sense, a person's words precede guesses."""
    if verdict and row.source.language in verdict.preferred_for:
        return 0 if verdict.sense else 1
    return 2 if verdict and row.source_sense else 3


def _rows_from_verdicts(
    scored: list[Translation], verdicts: VerdictsByKey, source: str, senses: Iterable[Sense]
) -> list[Translation]:
    """Return a row for each accepted word that the scorer lacks.

    A verdict on a sense is placed on that sense. One on a pair stays on the senses that propose it, and
    goes to the first sense only if no sense proposes the pair or has a verdict of its own on it.
    """
    accepted = [verdict for verdict in verdicts.values() if verdict.accepted]
    judged_words = {verdict.ends(source)[0] for verdict in accepted}
    senses_of: dict[Word, dict[str, Sense]] = defaultdict(dict)
    for sense in senses:
        if sense.headword in judged_words:
            senses_of[sense.headword][sense.key] = sense
    proposed = [row for row in scored if row.source in judged_words]
    proposed_keys, proposed_pairs = {key_of(row) for row in proposed}, {row.pair for row in proposed}
    index, rows = VerdictIndex(verdicts), []
    for verdict in accepted:
        word, other = verdict.ends(source)
        row, stated = Translation(word, other, 1.0, checked=True), senses_of[word]
        if verdict.sense in stated:
            if verdict.key not in proposed_keys:
                rows.append(on_sense(row, stated[verdict.sense]))
            continue
        holds_for_pair = index.on_words(word, other) == verdict
        if not holds_for_pair or row.pair in proposed_pairs:
            continue
        is_judged_by_sense = any(verdict_key(word, other, key) in verdicts for key in stated)
        if not stated:
            rows.append(row)
        elif not verdict.sense and not is_judged_by_sense:
            first_sense = next(iter(stated.values()))
            rows.append(on_sense(row, first_sense))
    return rows


def on_sense(row: Translation, sense: Sense) -> Translation:
    """Return a row as a translation of one sense of its source word."""
    return row._replace(sense=sense.number - 1, source_sense=sense)


def reviewed(run: AnyRun, verdicts: VerdictsByKey) -> AnyRun:
    """Return a run under some verdicts, in place of any earlier ones."""
    run, languages = unreviewed(run), {run.source, run.target}
    relevant = {
        key: verdict
        for key, verdict in verdicts.items()
        if {key.first.language, key.second.language} == languages
    }
    if not relevant:
        return run
    rows, overruled = under_verdicts(run.translations, relevant, run.source, run.senses)
    checked = {key_of(row) for row in rows if row.checked}
    judged_words = {row.source for row in rows if row.checked}
    scored = {key_of(row) for row in run.translations if row.source in judged_words}
    as_scored = scored.difference(map(key_of, overruled))
    return replace(
        run,
        translations=tuple(rows),
        verdicts=relevant,
        overruled=tuple(overruled),
        supplied=frozenset(checked - as_scored),
    )


def unreviewed(run: AnyRun) -> AnyRun:
    """Return a run as its scorer gave it."""
    if not run.verdicts:
        return run
    rows = list(run.overruled)
    for row in run.translations:
        if not row.checked:
            rows.append(row)
        elif key_of(row) not in run.supplied:
            rows.append(row._replace(checked=False))
    rows.sort(key=in_order)
    return replace(run, translations=tuple(rows), verdicts={}, overruled=(), supplied=frozenset())
