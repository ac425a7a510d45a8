"""What every scorer is given and gives back."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from tiad_rdf.model.wordgraph import Flags, Floats, Ids, WordGraph
from tiad_rdf.model.words import Sense, Word

PivotPaths = tuple[tuple[Word, ...], ...]
"""The pivot words of each path between two words."""


class CandidateRow(NamedTuple):
    """A pair to be scored, as a scoring function is given it."""

    source: Word
    target: Word
    paths: PivotPaths

    @property
    def pos(self) -> str:
        """The part of speech of whichever end has one."""
        return self.source.pos or self.target.pos


@dataclass(frozen=True, eq=False)
class Task:
    """A dictionary to infer."""

    graph: WordGraph
    """All the evidence. The direct dictionary of the two languages is already out of it."""
    source: str
    target: str
    pivots: tuple[str, ...]
    """The languages that candidates may pass through. They do not limit the evidence."""
    sources: Ids
    """With `targets`, the distinct candidates that one pivot word or the user's query joins, sorted."""
    targets: Ids
    cache: Path | None = None
    """A folder for work worth keeping. It may be emptied at any time, be shared, or be read-only."""
    closed: bool = False
    """Whether the candidates are the user's own. Any others that the scorer finds are then dropped."""
    paths_between: Callable[[Ids, Ids], list[PivotPaths]] | None = None
    """Given some candidates' sources and targets, lists each one's paths."""
    require_path: bool = False
    """Whether every pair needs a path through `pivots`, because the user named them or asked for paths."""
    senses: Sequence[Sense] = ()
    """The stated senses of the source language's words. Each one's `number` is as in `graph.glosses`."""

    def rows(self) -> list[CandidateRow]:
        """Return the candidates as words, with their paths."""
        ends = self.sources, self.targets
        paths = self.paths_between(*ends) if self.paths_between else [()] * len(self.sources)
        return list(map(CandidateRow, *map(self.graph.words, ends), paths))


@dataclass(frozen=True, eq=False)
class Scores:
    """A confidence in [0, 1] for each candidate: those of the task, and any that the scorer found."""

    sources: Ids
    targets: Ids
    confidence: Floats
    threshold: float = 0.0
    """The scorer's default cut, which the caller applies."""
    settings: Mapping[str, str | int | float] | None = None
    """What ran, for the provenance: no paths of the user's machine, only file names."""
    fallback: Flags | None = None
    """Which candidates were scored on dictionary topics because the corpus lacks a word."""
    senses: Callable[[Ids], Ids] | None = None
    """Given the places of the candidates kept, numbers each one's sense of its source word, or -1."""
    long_paths: Callable[[Ids], list[list[tuple[int, ...]]]] | None = None
    """Given the places of candidates that no single pivot joins, lists the pivots of their best paths."""
    oneta: Floats | None = None
    """ONETA's own score for each candidate, or NaN."""
    best_of_sense: Flags | None = None
    """The candidates that the default threshold never drops: the best for each sense of a glossed word."""
    pathless_threshold: float = 0.0
    """A higher default cut for the candidates that have no path."""
    weights: Floats | None = None
    """Set only by a scorer whose confidences are probabilities. The precision to expect of some candidates is
    their mean confidence under these weights."""
    sense_numbers: Ids | None = None
    """For each candidate, the number of the source word's sense that it translates, from 1, or 0 for none.
    Where this is set, a pair of words may come once for each sense."""

    def only(self, places: Ids) -> "Scores":
        """Return the scores of the candidates at some places."""
        narrowed: dict[str, Any] = {}
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray):
                narrowed[name] = value[places]
            elif callable(value):
                narrowed[name] = _asking_at(places, value)
        return replace(self, **narrowed)


def _asking_at(places: Ids, lookup: Callable[[Ids], Any]) -> Callable[[Ids], Any]:
    """Return a lookup by place for a list that keeps only the candidates at `places`."""
    return lambda new_places: lookup(places[new_places])


class Scorer(Protocol):
    """Settings go in a scorer's constructor. One scorer may be given several tasks, and may reuse work."""

    @property
    def name(self) -> str:
        """The default name of a run."""

    @property
    def whole_graph(self) -> bool:
        """Whether it needs every dictionary, and by default pivots through every language.

        Other scorers need only the dictionaries that touch the source or the target language.
        """

    def score(self, task: Task) -> Scores:
        """Score a task.

        A built-in scorer gives a pair the same confidence in both directions. Another scorer that does may
        say so with `symmetric = True`, and `submit` then runs it once for both.
        """


ScoringFunction = Callable[[list[CandidateRow]], Iterable[float]]
"""Gives a confidence from 0 to 1 for each row, in order."""

ScorerLike = str | Scorer | ScoringFunction
