"""An inferred dictionary as data: what the writers are given, and what a store gives back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple, TypeVar

from tiad_rdf.model.verdicts import Pair, Verdict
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
    """In order of source word, then of falling confidence."""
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
    verdicts: Mapping[Pair, Verdict] = field(default_factory=dict, repr=False)
    """The verdicts on its language pair. Rejected pairs are not among its translations."""
    overruled: tuple[Translation, ...] = field(default=(), repr=False)
    """The scorer's own rows for the pairs that the verdicts took out or raised to confidence 1."""
    supplied: frozenset[Pair] = field(default=frozenset(), repr=False)
    """The pairs whose rows come from a verdict, and not from the scorer."""
    files: Mapping[Path, str] = field(default_factory=dict, repr=False)
    """The corpora and other files of evidence that it read, with their digests. No output holds them."""
    untranslated: Callable[[], Mapping[Word, str]] = field(default=dict, repr=False)
    """Gives the source words that got no translation, each with the reason. A saved run has none."""

    @property
    def key(self) -> str:
        """What a store calls it, such as `en-fr/oneta`."""
        return f"{self.source}-{self.target}/{self.name}"


def in_order(translation: Translation) -> tuple[str, str, float, str]:
    """Return the key that a run's translations are sorted by."""
    return translation.source.form, translation.pos, -translation.confidence, translation.target.form


AnyRun = TypeVar("AnyRun", bound=Run)


def under_verdicts(
    rows: Iterable[Translation], verdicts: Mapping[Pair, Verdict], source: str
) -> tuple[list[Translation], list[Translation]]:
    """Return a scorer's rows as some verdicts leave them, and the scorer's own for those that they change.

    A rejected pair goes. An accepted pair stays, and comes in with confidence 1 if the rows lack it. Added
    and preferred pairs have confidence 1, and the preferred one is its word's first.
    """
    judged = {verdict.ends(source): verdict for verdict in verdicts.values()}
    preferred = {ends for ends, verdict in judged.items() if source in verdict.preferred_for}
    kept, overruled = [], []
    for row in rows:
        verdict = judged.pop(row[:2], None)
        if verdict is None or (verdict.accepted and not verdict.is_certain_from(source)):
            kept.append(row)
        else:
            overruled.append(row)
            kept += [row._replace(confidence=1.0)] * verdict.accepted
    kept += [Translation(*ends, 1.0) for ends, verdict in judged.items() if verdict.accepted]
    kept.sort(key=lambda row: (row.source.form, row.pos, row[:2] not in preferred, in_order(row)))
    return kept, overruled


def reviewed(run: AnyRun, verdicts: Mapping[Pair, Verdict]) -> AnyRun:
    """Return a run under some verdicts, in place of any earlier ones."""
    run, languages = unreviewed(run), {run.source, run.target}
    own = {words: verdict for words, verdict in verdicts.items() if {w.language for w in words} == languages}
    if not own:
        return run
    rows, overruled = under_verdicts(run.translations, own, run.source)
    scored = {row[:2] for row in run.translations}.difference(row[:2] for row in overruled)
    supplied = frozenset(row[:2] for row in rows).difference(scored)
    return replace(run, translations=tuple(rows), verdicts=own, overruled=tuple(overruled), supplied=supplied)


def unreviewed(run: AnyRun) -> AnyRun:
    """Return a run as its scorer gave it."""
    if not run.verdicts:
        return run
    rows = [*(row for row in run.translations if row[:2] not in run.supplied), *run.overruled]
    return replace(
        run, translations=tuple(sorted(rows, key=in_order)), verdicts={}, overruled=(), supplied=frozenset()
    )
