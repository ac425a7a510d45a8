"""An inferred dictionary as data: what the writers are given, and what a store gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple

from tiad_rdf.model.verdicts import Pair, Verdict
from tiad_rdf.model.words import Entry, Translation, Word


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
    title: str = ""
    publisher: str = ""
    license: str = ""
    verdicts: Mapping[Pair, Verdict] = field(default_factory=dict, repr=False)
    """The verdicts on its language pair. Rejected pairs are not among its translations."""
    overruled: tuple[Translation, ...] = field(default=(), repr=False)
    """The scorer's own rows for the pairs that the verdicts took out or raised to confidence 1."""

    @property
    def key(self) -> str:
        """What a store calls it, such as `en-fr/oneta`."""
        return f"{self.source}-{self.target}/{self.name}"


def in_order(translation: Translation) -> tuple[str, str, float, str]:
    """Return the key that a run's translations are sorted by."""
    return translation.source.form, translation.pos, -translation.confidence, translation.target.form
