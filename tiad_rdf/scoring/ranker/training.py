"""Fitting the model's last layer and its calibration to labels: trusted dictionaries, and verdicts."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from scipy.special import expit

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.model.verdicts import Pair, Verdict, VerdictIndex, pair
from tiad_rdf.model.wordgraph import Flags, Floats, Ids, WordGraph, keys, numbered
from tiad_rdf.model.words import Word
from tiad_rdf.runtime import progress
from tiad_rdf.scoring.matrices import Pairs
from tiad_rdf.scoring.ranker.features import tabulate
from tiad_rdf.scoring.ranker.model import BLEND, Model
from tiad_rdf.scoring.ranker.pairing import Pairing
from tiad_rdf.scoring.ranker.resources import Resources
from tiad_rdf.sources.protocol import Findings, ReadOptions
from tiad_rdf.store.manifest import is_store
from tiad_rdf.store.verdicts import FILE_NAME, Verdicts

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Marks:
    """What some labels say of each candidate."""

    right: Flags
    lenient: Flags
    """Whether it is judged as TIAD judges: by a verdict, or by a dictionary that holds both its words."""
    strict: Flags
    """Whether it is judged by a verdict, or by a dictionary that holds either word."""


@dataclass(frozen=True, eq=False)
class Labels:
    """What one file says of one pair of languages."""

    name: str
    languages: tuple[str, str]
    right: list[Pair]
    wrong: list[Pair] | None = None
    """None for a dictionary, where any other pair of its words counts as wrong."""
    preferred: list[tuple[Word, Word]] = field(default_factory=list)
    """Words, each with the translation that a reviewer put first."""

    def reviewed(self, graph: WordGraph) -> Pairs:
        """Return the pairs with a verdict, which are examples even if nothing proposes them."""
        first, second = numbered(graph, [] if self.wrong is None else self.right + self.wrong)
        held = (first >= 0) & (second >= 0)
        return first[held], second[held]

    def mark(self, graph: WordGraph, first: Ids, second: Ids) -> Marks:
        listed_first, listed_second = numbered(graph, self.right)
        right = np.isin(keys(first, second), keys(listed_first, listed_second))
        if self.wrong is None:
            holds_first, holds_second = np.isin(first, listed_first), np.isin(second, listed_second)
            return Marks(right, holds_first & holds_second, holds_first | holds_second)
        judged = right | np.isin(keys(first, second), keys(*numbered(graph, self.wrong)))
        return Marks(right, judged, judged)

    def preferences(self, graph: WordGraph, first: Ids, second: Ids) -> Pairs:
        """Return the places of preferred candidates, once for each rival, and those of the rivals."""
        found = [np.empty((2, 0), np.intp)]
        for word, choice in zip(*numbered(graph, self.preferred), strict=True):
            of_word = np.flatnonzero((first == word) | (second == word))
            is_chosen = (first[of_word] == choice) | (second[of_word] == choice)
            if is_chosen.any():
                rivals = of_word[~is_chosen]
                found.append(np.array([np.full(len(rivals), of_word[is_chosen][0]), rivals]))
        better, worse = np.hstack(found)
        return better, worse


def read_labels(path: StrPath) -> list[Labels]:
    """Read a table, a `.dix` file, or the verdicts of a store."""
    name = Path(path).resolve().name
    file = Path(path, FILE_NAME) if is_store(Path(path)) else Path(path)
    if file.suffix != ".sqlite" or not Path(path).exists():
        right = _by_languages(_dictionary(path))
        if not right:
            raise TiadError(f"{path} holds no translations to train on. Give a table of word pairs.")
        return [Labels(name, languages, pairs) for languages, pairs in right.items()]
    groups = defaultdict(list)
    held = Verdicts(file).all()
    index = VerdictIndex(held)
    # The ranker learns from pairs, so a pair that is only wrong for one sense is no example.
    for verdict in sorted(one for one in held.values() if index.on_words(*one.pair) == one):
        groups[verdict.first.language, verdict.second.language].append(verdict)
    if not groups:
        raise TiadError(
            f"{path} holds no verdicts to train on. Review some translations with tiad-rdf serve."
        )
    return [_of_verdicts(name, languages, verdicts) for languages, verdicts in sorted(groups.items())]


def _of_verdicts(name: str, languages: tuple[str, str], verdicts: list[Verdict]) -> Labels:
    right, wrong = ([(v.first, v.second) for v in verdicts if v.accepted == kept] for kept in (True, False))
    preferred = [
        (word, choice)
        for verdict in verdicts
        for word, choice in ((verdict.first, verdict.second), (verdict.second, verdict.first))
        if word.language in verdict.preferred_for
    ]
    return Labels(name, languages, right, wrong, preferred)


def _dictionary(path: StrPath) -> Iterable[Pair]:
    from tiad_rdf.sources.apertium.dix import read_dix
    from tiad_rdf.sources.tables.reader import read_table

    file = InputFile.at(path)
    reader = read_dix if file.suffix in (".dix", ".metadix") else read_table
    return (pair(link.left.word, link.right.word) for link in reader([file], ReadOptions(), Findings()))


def _by_languages(pairs: Iterable[tuple[Word, Word]]) -> dict[tuple[str, str], list[Pair]]:
    groups = defaultdict(list)
    for first, second in sorted(set(pairs)):
        if first.language != second.language:
            groups[first.language, second.language].append((first, second))
    return dict(sorted(groups.items()))


_PENALTY = 100.0
"""The L2 regularisation of the last layer's weights towards their shipped values."""
_MAX_EXAMPLES = 300_000
"""Of one file's pair of languages."""


@dataclass(frozen=True, eq=False)
class Examples:
    """The inputs of the network's last layer for some judged candidates, each row ending in a 1."""

    inputs: Floats
    right: Flags
    lenient: Flags
    preferences: Floats
    """The inputs for a preferred translation, less those for one of its rivals."""


def adapted(model: Model, graph: WordGraph, resources: Resources, labels: Sequence[Labels]) -> Model:
    """Return the model as the labels correct it. A few move it little, and thousands decide."""
    found = []
    with progress.step("Training the ranker", len(labels)) as advance:
        for source in labels:
            examples = _examples(model, graph.without(*source.languages), resources, source)
            if examples:
                found.append(examples)
            else:
                _log.warning(
                    "%s judges no %s candidate of this graph, so it teaches the ranker nothing there.",
                    source.name,
                    "-".join(source.languages),
                )
            advance(1)
    if not found:
        return model
    columns = zip(*(vars(examples).values() for examples in found), strict=True)
    return _fitted(model, Examples(*map(np.concatenate, columns)))


def _examples(model: Model, graph: WordGraph, resources: Resources, labels: Labels) -> Examples | None:
    """Infer a pair without its own dictionary, and judge the candidates by the labels."""
    if not graph.spans.keys() >= set(labels.languages):
        return None
    table = tabulate(Pairing(graph, *labels.languages, resources), labels.reviewed(graph))
    marks = labels.mark(graph, table.first, table.second)
    if not marks.lenient.any():
        return None
    trust, width = model.encoder_trust(table), len(model.head)
    identity = np.eye(width, dtype=np.float32)
    # The sample goes by spelling, which an edit elsewhere in the graph does not shift.
    lots = resources.letters(graph).digest.view(np.uint64)
    lots = (lots[table.first] ^ lots[table.second] >> np.uint64(1)) % 1000
    kept = marks.strict & (lots < 1000 * _MAX_EXAMPLES / marks.strict.sum())
    inputs, better, worse = (
        model.outputs(table.rows(rows), identity, trust)
        for rows in (kept, *labels.preferences(graph, table.first, table.second))
    )
    return Examples(inputs, marks.right[kept], marks.lenient[kept], better - worse)


def _fitted(model: Model, examples: Examples) -> Model:
    penalty, heads = np.full(len(model.head), _PENALTY), []
    for output, judged in enumerate((examples.lenient, np.ones_like(examples.lenient))):
        inputs = np.vstack([examples.inputs[judged], examples.preferences])
        right = np.append(examples.right[judged], np.ones(len(examples.preferences), bool))
        heads.append(logistic_fit(inputs, right, model.head[:, output], penalty))
    head = np.column_stack(heads).astype(np.float32)
    scores = examples.inputs[examples.lenient] @ head @ BLEND
    line = recalibrate(scores, examples.right[examples.lenient], model.calibration)
    return replace(model, head=head, calibration=line)


THRESHOLD = 0.31
"""Half of the best F1 on en-es. With calibrated scores that is the cut which gives the best F1 (Lipton,
Elkan and Naryanaswamy, 2014)."""

_PRIOR_WEIGHT = np.array([25.0, 4.0])
"""The L2 regularisation of slope and shift, so that a handful of verdicts cannot carry them far."""
_MIN_SLOPE = 0.1


def logistic_fit(inputs: Floats, right: Flags, prior: Floats, penalty: Floats) -> Floats:
    """Return the coefficients of a logistic regression that is regularised towards a prior.

    The problem is convex, so a small change in the examples makes a small change in the result.
    """
    from scipy.optimize import minimize

    def cost(found: Floats) -> tuple[float, Floats]:
        fitted, pull = rows @ found, penalty * (found - prior)
        loss = np.sum(np.logaddexp(0, fitted) - fitted * right) + pull @ (found - prior) / 2
        return float(loss), rows.T @ (expit(fitted) - right) + pull

    rows = inputs.astype(np.float64)
    return np.asarray(minimize(cost, prior.astype(np.float64), jac=True, method="L-BFGS-B", tol=1e-13).x)


def recalibrate(scores: Floats, right: Flags, line: Floats) -> Floats:
    """Move a slope and a shift towards those that best turn scores into log-odds (Platt, 1999)."""
    inputs = np.column_stack([scores, np.ones(len(scores))])
    slope, shift = logistic_fit(inputs, right, line, _PRIOR_WEIGHT)
    return np.array([max(slope, _MIN_SLOPE), shift])


def threshold_for(precision: float, confidence: Floats, weights: Floats) -> float | None:
    """Return the lowest cut that keeps a weighted mean confidence of at least a precision, if any does."""
    levels, places = np.unique(-np.round(confidence, 6), return_inverse=True)
    mass = np.bincount(places, weights)
    reached = np.flatnonzero(np.cumsum(-levels * mass) >= precision * np.cumsum(mass))
    return float(-levels[reached[-1]]) if len(reached) else None
