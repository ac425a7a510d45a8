"""The scored candidates of one pair of languages, and how a scorer finds them in the word graph."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from tiad_rdf.inference.path_queries import PathQuery
from tiad_rdf.inference.paths import (
    Paths,
    PathSource,
    choose_pivots,
    find_paths,
    missing_dictionary,
    queried_paths,
)
from tiad_rdf.inference.request import Request, language_pair, languages_in
from tiad_rdf.inference.rows import translations
from tiad_rdf.model.verdicts import Pair
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.open_store import check_languages
from tiad_rdf.runtime import progress
from tiad_rdf.scoring.protocol import Scores, Task


@dataclass(frozen=True, kw_only=True, eq=False)
class Ranking:
    """Rows take time to make, so they are made only when they are asked for."""

    source: str
    target: str
    size: int
    """The number of candidates."""
    threshold: float
    settings: Mapping[str, str | int | float]
    headwords: Callable[[], Sequence[Word]]
    """Gives the words that were to be translated."""
    kept: Callable[[], Sequence[Translation]]
    """Gives the rows that pass the threshold."""
    candidates: Callable[[Set[Word]], Sequence[Translation]]
    """Gives every row of some headwords, whatever its confidence."""
    weights: Callable[[], Mapping[Pair, float]] = dict
    """Gives the `Scores.weights` of the kept pairs, if the scorer has any."""
    scored: tuple[Task, Scores] | None = None
    """What the scorer was given and gave back, if the word graph was scored."""


def prepare(
    snapshot: PathSource,
    source: str,
    target: str,
    pivots: Iterable[str] = (),
    *,
    whole_graph: bool,
    query: PathQuery | None = None,
) -> tuple[Task, Paths]:
    """Return a scorer's task and the paths behind its candidates."""
    held = snapshot.word_graph.languages
    source, target = language_pair(source, target, held)
    remedy = missing_dictionary(snapshot.word_graph.dictionaries, source, target)
    check_languages((source, target), held, remedy)
    asked = languages_in(pivots, held)
    stated = snapshot.word_graph.without(source, target)
    evidence = stated if whole_graph else stated.touching(source, target)
    graph = evidence.bridged((source, target))
    if query is None:
        chosen = choose_pivots(stated, source, target, asked, every=whole_graph)
        paths = find_paths(evidence, graph, (source, target), chosen, snapshot.cache)
    else:
        paths, chosen = queried_paths(snapshot, query, evidence, source, target, asked)
    task = Task(
        graph,
        source,
        target,
        chosen,
        *paths.candidates(),
        snapshot.cache,
        closed=query is not None,
        paths_between=partial(paths.between, graph),
        require_path=bool(asked) and query is None,
        senses=snapshot.senses.between(source, target),
    )
    return task, paths


def through_graph(snapshot: PathSource, request: Request, source: str, target: str) -> Ranking:
    """Find the candidates that the dictionaries join, and have the request's scorer score them."""
    scorer, query = request.scorer, request.query
    task, paths = prepare(
        snapshot, source, target, request.pivots, whole_graph=scorer.whole_graph, query=query
    )
    task = replace(task, require_path=task.require_path or request.filters.require_path)
    with progress.step(f"Scoring {task.source}-{task.target}"):
        scores = scorer.score(task)
    threshold = float(scores.threshold if request.threshold is None else request.threshold)
    settings = {**(scores.settings or {}), "pivots": " ".join(task.pivots), "threshold": threshold}
    if query:
        settings |= {"paths": query.name, "paths_sha256": hashlib.sha256(query.text.encode()).hexdigest()}
    # A threshold that the user gives is the only cut.
    uncut = replace(scores, best_of_sense=None, pathless_threshold=0.0)

    @cache
    def kept_and_weights() -> tuple[tuple[Translation, ...], dict[Pair, float]]:
        return translations(snapshot, task, paths, scores if request.threshold is None else uncut, threshold)

    def kept() -> Sequence[Translation]:
        rows, _ = kept_and_weights()
        return rows

    def weights() -> Mapping[Pair, float]:
        _, by_pair = kept_and_weights()
        return by_pair

    def headwords() -> list[Word]:
        span = task.graph.span(task.source)
        return task.graph.words(np.arange(span.start, span.stop))

    def candidates(words: Set[Word]) -> Sequence[Translation]:
        places = np.flatnonzero(np.isin(scores.sources, [task.graph.find(word) for word in words]))
        rows, _ = translations(snapshot, task, paths, uncut.only(places), 0.0)
        return rows

    return Ranking(
        source=task.source,
        target=task.target,
        size=len(scores.sources),
        threshold=threshold,
        settings=settings,
        headwords=headwords,
        kept=kept,
        candidates=candidates,
        weights=weights,
        scored=(task, scores),
    )
