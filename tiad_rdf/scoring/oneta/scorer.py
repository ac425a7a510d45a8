"""Orthonormal explicit topic analysis (McCrae, Cimiano and Klinger, 2013; McCrae, 2019)."""

import logging
import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath, each_path
from tiad_rdf.model.wordgraph import Flags, Floats, Ids, WordGraph
from tiad_rdf.scoring.oneta.solvers import SOLVERS, WEIGHTINGS, Solver
from tiad_rdf.scoring.oneta.spaces import CorpusSpace, DictionarySpace, Space
from tiad_rdf.scoring.protocol import Scores, Task
from tiad_rdf.topics.corpora import digests, find_corpora, required

log = logging.getLogger(__name__)

# Compared with others on en-es in docs/oneta.md.
DICTIONARY_SOLVER = Solver("exact", "tfidf", ridge=1.0, kernel_size=1000)
CORPUS_SOLVER = Solver("frequent", "tfidf", ridge=1.0, kernel_size=1000)
ALPHA = 0.3
COMBINATIONS = ("mean", "fallback", "strict")

_SHARED_TOPICS = 5


class SharedTopic(NamedTuple):
    """A topic whose documents hold both words of a pair."""

    label: str
    corpus: str
    """Its corpus's file name, or "" for a dictionary topic."""
    weight: float
    """Its term of the sum that is the two words' cosine."""


class Oneta:
    """Scores a pair by the cosine of its two words' topic vectors.

    Topics come from the dictionaries, and from each `corpus`: `"bundled"`, or a file or folder of aligned
    text or of fitted topics. With a corpus, the solver's settings apply to it alone. None is the default.
    """

    whole_graph = False

    def __init__(
        self,
        corpus: StrPath | Iterable[StrPath] = (),
        *,
        solver: str | None = None,
        kernel_size: int | None = None,
        weighting: str | None = None,
        ridge: float | None = None,
        alpha: float | None = None,
        combine: str | None = None,
    ) -> None:
        self._corpora = find_corpora(each_path(corpus))
        default = CORPUS_SOLVER if self._corpora else DICTIONARY_SOLVER
        self._solver = Solver(
            _choice("solver", solver, SOLVERS, default.name),
            _choice("weighting", weighting, WEIGHTINGS, default.weighting),
            float(_number("ridge", ridge, default.ridge)),
            int(_number("kernel size", kernel_size, default.kernel_size)),
        )
        self._dictionary_solver = DICTIONARY_SOLVER if self._corpora else self._solver
        self._alpha = float(_number("alpha", alpha, ALPHA))
        self._combine = _choice("combination", combine, COMBINATIONS, COMBINATIONS[0])
        if self._alpha == 0:
            raise TiadError("An alpha of 0 would give every pair the same confidence. Give a larger one.")
        if combine is not None and not self._corpora:
            raise TiadError("--combine joins a corpus's topics with the dictionaries'. Give a --corpus too.")
        for name, value in (("kernel_size", kernel_size), ("ridge", ridge)):
            if value is not None and name not in self._solver.settings:
                raise TiadError(
                    f"The {self._solver.name} solver has no {name.replace('_', ' ')}. "
                    "Leave it out, or give --solver lsolve or --solver frequent."
                )

    @property
    def name(self) -> str:
        """`oneta`, or `esa` if the topics are not orthonormalised."""
        plain = self._solver.name == "esa" or self._solver.settings.get("kernel_size") == 0
        return "esa" if plain else "oneta"

    @property
    def fingerprint(self) -> str:
        """All that the scores depend on besides the task."""
        return repr((self._solver, self._alpha, self._combine, list(self.files.values())))

    @cached_property
    def files(self) -> dict[Path, str]:
        """The files of its corpora, with their digests."""
        return digests(self._corpora)

    def score(self, task: Task) -> Scores:
        graph, pairs = task.graph, (task.source, task.target, task.sources, task.targets)
        settings = self._solver.settings
        settings.update(alpha=self._alpha, topics="dictionaries")
        fallback = None
        if not self._corpora:
            cosines = np.abs(self._cosines(graph, *pairs))
        else:
            space = CorpusSpace(graph, required(self._corpora, task.source, task.target), self._solver)
            cosines = np.abs(space.cosines(*pairs))
            settings |= {"topics": ", ".join(space.names), "combine": self._combine}
            if self._combine != "strict":
                fallback = np.isnan(cosines)
                _report(fallback, "that the corpus lacks, and fall back on dictionary topics")
                others = np.nan_to_num(np.abs(self._cosines(graph, *pairs)))
                joined = (cosines + others) / 2 if self._combine == "mean" else cosines
                cosines = np.where(fallback, others, joined)
        _report(np.isnan(cosines), "that no topic holds, and score 0")
        confidence = np.nan_to_num(cosines) ** self._alpha
        return Scores(
            task.sources, task.targets, confidence, settings=settings, fallback=fallback, oneta=confidence
        )

    def _cosines(self, graph: WordGraph, source: str, target: str, sources: Ids, targets: Ids) -> Floats:
        """Return the cosine of any pairs of words over dictionary topics, or NaN if no topic holds one."""
        space = DictionarySpace(graph, source, target, self._dictionary_solver)
        return space.cosines(source, target, sources, targets)


def shared_topics(oneta: Oneta, task: Task) -> list[list[SharedTopic]]:
    """For each of a few candidates, list the weightiest shared topics of the corpus and the dictionaries."""
    spaces: list[Space] = [DictionarySpace(task.graph, task.source, task.target, oneta._dictionary_solver)]
    if oneta._corpora:
        spaces.insert(
            0, CorpusSpace(task.graph, required(oneta._corpora, task.source, task.target), oneta._solver)
        )
    pairs = task.source, task.target, task.sources, task.targets
    found = zip(*(space.shared(*pairs, _SHARED_TOPICS) for space in spaces), strict=True)
    return [[SharedTopic(*topic) for topics in of_pair for topic in topics] for of_pair in found]


def _report(affected: Flags, fate: str) -> None:
    count = int(affected.sum())
    if count:
        share = count / len(affected)
        log.info("%s", f"{count:,} of {len(affected):,} candidates ({share:.1%}) have a word {fate}.")


def _choice(name: str, value: str | None, choices: Sequence[str], default: str) -> str:
    if value is not None and value.lower() not in choices:
        raise TiadError(f"ONETA has no {name} {value!r}. Choose from {', '.join(choices)}.")
    return default if value is None else value.lower()


def _number(name: str, value: float | None, default: float) -> float:
    if value is not None and not 0 <= value < math.inf:
        raise TiadError(f"ONETA's {name} cannot be {value}. Give a finite number that is not negative.")
    return default if value is None else value
