"""Training the ranker's network on a graph's hidden dictionaries, and on what the user trusts."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.model.wordgraph import Flags, WordGraph
from tiad_rdf.runtime import progress
from tiad_rdf.scoring.ranker import calibration, hiding, network
from tiad_rdf.scoring.ranker.corpora import Corpora
from tiad_rdf.scoring.ranker.features import Table, tabulate
from tiad_rdf.scoring.ranker.hiding import Languages
from tiad_rdf.scoring.ranker.letters import Letters
from tiad_rdf.scoring.ranker.pairing import has_pos
from tiad_rdf.scoring.ranker.trusted import Trusted

_log = logging.getLogger(__name__)

MIN_EXAMPLES = 50
"""Training needs this many right candidates, and as many wrong ones."""

_HIDDEN_DICTIONARIES = 4
_EXAMPLES_EACH = 60_000
_TRUSTED_EXAMPLES_EACH = 250_000
_TRUSTED_TO_TRAIN = 1000
"""With fewer right or wrong examples than this, trusted labels only calibrate."""


class TooSmallError(TiadError):
    """The graph cannot train the ranker, though other scorers may work on it."""


@dataclass(frozen=True, eq=False)
class Lesson:
    """Judged candidates of one pair of languages."""

    table: Table
    right: Flags


@dataclass(frozen=True, eq=False)
class Course:
    """All that training depends on."""

    graph: WordGraph
    letters: Letters
    distance: int
    """How many dictionaries lie between the languages that the network is for."""
    corpora: Corpora
    trusted: Sequence[Trusted]

    def teachers(self) -> list[Languages]:
        able = (own for own in hiding.teachers(self.graph, self.distance) if self.corpora.cover(own))
        return [own for _, own in zip(range(_HIDDEN_DICTIONARIES), able, strict=False)]

    def model(self) -> network.Network:
        """Train with the corpora if every kind of example has them, and otherwise without."""
        if self.corpora.names and all(self.corpora.cover(labels.languages) for labels in self.trusted):
            with suppress(TooSmallError):
                return fit(*self.lessons())
        return fit(*replace(self, corpora=Corpora()).lessons())

    def lesson(self, languages: Languages, trusted: Trusted | None = None) -> Lesson | None:
        """Infer a pair without its dictionary, and judge the candidates by that or by trusted labels."""
        hidden, _ = hiding.to_hide(self.graph, languages, self.distance)
        pairing, answers = hiding.hide(self.graph, self.letters, hidden)
        if not all(len(side.words) for side in pairing.sides):
            return None
        table = tabulate(pairing, self.corpora.cooccurrence(pairing))
        judged, right = (trusted.answers(pairing.graph) if trusted else answers).mark(
            table.first, table.second
        )
        random = np.random.default_rng(0)
        if not trusted:
            judged &= ~_surplus_names(pairing.graph, table, judged, random)
        limit = _TRUSTED_EXAMPLES_EACH if trusted else _EXAMPLES_EACH
        kept = np.sort(random.permutation(np.flatnonzero(judged))[:limit])
        return Lesson(table.rows(kept), right[kept]) if len(kept) else None

    def lessons(self) -> tuple[list[Lesson], list[Lesson]]:
        """Return the lessons of the hidden dictionaries, and those of the trusted labels."""
        teachers = self.teachers()
        hidden: list[Lesson] = []
        vouched = []
        with progress.step("Preparing the ranker's examples", len(teachers) + len(self.trusted)) as advance:
            for languages in teachers:
                hidden += filter(None, [self.lesson(languages)])
                advance(1)
            for labels in self.trusted:
                if lesson := self.lesson(labels.languages, labels):
                    vouched.append(lesson)
                else:
                    _log.warning(
                        "%s judges no %s-%s candidate of this graph, so it teaches the ranker nothing there.",
                        *(labels.name, *labels.languages),
                    )
                advance(1)
        return hidden, vouched


def _surplus_names(graph: WordGraph, table: Table, judged: Flags, random: np.random.Generator) -> Flags:
    """Pick examples to leave out. Some dictionaries are mostly proper nouns, which teach little."""
    names = judged & has_pos(graph, "properNoun")[table.first]
    room = max(np.count_nonzero(judged & ~names) / 20, _EXAMPLES_EACH / 20)
    return np.asarray(names & (random.random(len(names)) * names.sum() > room))


def fit(hidden: Sequence[Lesson], trusted: Sequence[Lesson]) -> network.Network:
    """Return a network whose log-odds are calibrated to the trusted labels, or else to a full dictionary."""
    learns_trusted = _rarer(trusted) >= (
        _TRUSTED_TO_TRAIN if _rarer(hidden) >= MIN_EXAMPLES else MIN_EXAMPLES
    )
    stages = [hidden] * (_rarer(hidden) >= MIN_EXAMPLES) + [trusted] * learns_trusted
    if not stages:
        right = sum(int(lesson.right.sum()) for lesson in hidden)
        wrong = sum(len(lesson.right) for lesson in hidden) - right
        raise TooSmallError(
            f"The graph is too small to train the ranker on: hiding its dictionaries gives {right:,} right "
            f"and {wrong:,} wrong examples, and it needs {MIN_EXAMPLES} of each. Use --scorer oneta, which "
            "needs no training, or load dictionaries that close a circle of languages, or give --train-gold."
        )
    with progress.step("Training the ranker"):
        model = network.train([_joined(stage) for stage in stages], stages[0][0].table.mirror)
    if not learns_trusted:
        model = model.scaled(*calibration.FULL_DICTIONARY)
    if trusted:
        values, right_ones = _joined(trusted)
        model = model.scaled(*calibration.refit(model.logits(values), right_ones))
    return model


def _rarer(lessons: Sequence[Lesson]) -> int:
    """Return the number of right examples or of wrong ones, whichever is less."""
    right = sum(int(lesson.right.sum()) for lesson in lessons)
    return min(right, sum(len(lesson.right) for lesson in lessons) - right)


def _joined(lessons: Sequence[Lesson]) -> network.Examples:
    values = np.ascontiguousarray(np.vstack([lesson.table.values for lesson in lessons]))
    return values, np.concatenate([lesson.right for lesson in lessons])
