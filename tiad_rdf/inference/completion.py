"""Inferring every dictionary that a graph lacks."""

import logging
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import fmean

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.files.outputs import check_folder
from tiad_rdf.inference import working_copy
from tiad_rdf.inference.filters import Filters, WordList
from tiad_rdf.inference.ledger import Completion, Ledger
from tiad_rdf.inference.paths import PathSource, connected, linking
from tiad_rdf.inference.pipeline import Draft, draft, finish
from tiad_rdf.inference.precision import expected_precision
from tiad_rdf.inference.request import Languages, Request, languages_in
from tiad_rdf.model.wordgraph import WordGraph
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.cluster import Failure, workers_at
from tiad_rdf.scoring.named import DEFAULT_SCORER
from tiad_rdf.scoring.protocol import ScorerLike
from tiad_rdf.store.handle import Store, check_languages, snapshot_of, verdicts_of
from tiad_rdf.writers.result import Result

__all__ = ["Completion", "complete"]

_log = logging.getLogger(__name__)

_WORTH_A_PROCESS = 100_000
"""Links in the graph, times pairs to infer. Starting a process takes about as long as this much work."""


def complete(
    store: Store,
    folder: StrPath | None = None,
    *,
    save: bool = False,
    languages: Iterable[str] = (),
    pivots: Iterable[str] = (),
    scorer: ScorerLike = DEFAULT_SCORER,
    threshold: float | None = None,
    name: str | None = None,
    top: int | None = None,
    pos: str | Iterable[str] = (),
    words: WordList | None = None,
    require_path: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
) -> list[Completion]:
    """Infer each dictionary that a store lacks and the scorer can reach, and report on each.

    Each is written as `folder/en-fr.tsv`, its languages in alphabetical order, and with `save` is saved as a
    run. `languages` keeps the pairs among two or more, or the pairs with a single one. The work runs on some
    `workers`, by default one a core, or on the Dask cluster whose address is `scheduler`. The other arguments
    are those of `infer`.

    The same call again skips what is done. A pair that fails has an `error`, and the others are still made.
    """
    if folder is None and not save:
        raise TiadError("The dictionaries need somewhere to go. Give a folder, or save them in the store.")
    if folder is not None:
        check_folder(folder)
    request = Request.given(scorer, name, pivots, threshold, Filters.given(top, pos, words, require_path))
    snapshot, verdicts = snapshot_of(store), verdicts_of(store).all()
    graph = snapshot.word_graph
    request = replace(request, pivots=_held(request.pivots, graph))
    pairs = _missing(graph, _held(languages, graph), request)
    ledger = Ledger(store, None if folder is None else Path(folder), save, request, verdicts)
    report = {pair: done for pair in pairs if (done := ledger.earlier(pair))}
    if report:
        _log.info("Resuming: %d of the %d dictionaries are already done.", len(report), len(pairs))
    # The largest first, so that no worker is left with one at the end.
    todo = sorted(set(pairs).difference(report), key=lambda pair: (-_size(graph, pair), pair))
    worthwhile = graph.adjacency.nnz / 2 * len(todo) > _WORTH_A_PROCESS and not working_copy.is_edited()

    with (
        workers_at(workers, scheduler) as pool,
        progress.step("Inferring dictionaries", len(todo)) as advance,
    ):
        elsewhere = pool.are_elsewhere(len(todo), worthwhile=worthwhile)
        work = partial(_draft, _Detached(graph, snapshot.cache) if elsewhere else snapshot, request)
        with closing(pool.outcomes(work, todo, worthwhile=worthwhile)) as outcomes:
            for pair, drafted in outcomes:
                try:
                    if isinstance(drafted, Failure):
                        raise TiadError(drafted.message)
                    result = finish(snapshot, drafted, request.filters, verdicts)
                    report[pair] = _summary(result, drafted)
                    ledger.keep(result, report[pair])
                except TiadError as error:
                    _log.warning("%s-%s failed. %s", *pair, error)
                    report[pair] = Completion(*pair, error=str(error))
                advance(1)
    ledger.close()
    return [report[pair] for pair in pairs]


@dataclass(frozen=True)
class _Detached:
    """What a worker is sent in place of the store, whose files it may not see."""

    word_graph: WordGraph
    cache: Path | None


def _draft(snapshot: PathSource, request: Request, pair: Languages) -> Draft:
    pivots = [pivot for pivot in request.pivots if pivot not in pair]
    if not request.scorer.whole_graph:
        pivots = [pivot for pivot in pivots if pivot in linking(snapshot.word_graph.dictionaries, *pair)]
    return draft(snapshot, replace(request, pivots=tuple(pivots)), *pair)


def _held(tags: Iterable[str], graph: WordGraph) -> tuple[str, ...]:
    languages = tuple(dict.fromkeys(languages_in(tags, graph.languages)))
    check_languages(languages, graph.languages)
    return languages


def _missing(graph: WordGraph, among: tuple[str, ...], request: Request) -> list[Languages]:
    """Return the pairs of languages that have no dictionary and can be reached, and name the others."""
    through = request.pivots or graph.languages
    lacking = [
        pair
        for pair in combinations(sorted(graph.languages), 2)
        if pair not in graph.dictionaries and len(set(among).intersection(pair)) >= min(len(among), 2)
    ]
    far = [pair for pair in lacking if connected(graph, *pair, through)]
    near = [pair for pair in far if set(linking(graph.dictionaries, *pair)).intersection(through)]
    reached = far if request.scorer.whole_graph else near
    for left_out, cause in (
        (set(far).difference(reached), "No single pivot joins %s. --scorer ranker follows longer paths."),
        (set(lacking).difference(far), "No path joins %s."),
    ):
        if names := sorted(map("-".join, left_out)):
            more = f" and {len(names) - 8} more pairs" if len(names) > 8 else ""
            _log.warning(cause, ", ".join(names[:8]) + more)
    if not lacking:
        _log.warning("No dictionary is missing among %s.", ", ".join(among if among[1:] else graph.languages))
    return reached


def _size(graph: WordGraph, pair: Languages) -> int:
    return min(len(graph.forms[graph.span(language)]) for language in pair)


def _summary(result: Result, drafted: Draft) -> Completion:
    return Completion(
        result.source,
        result.target,
        size=len(result),
        words=len({(row.source.form, row.pos) for row in result}),
        mean_confidence=fmean(row.confidence for row in result) if len(result) else None,
        expected_precision=expected_precision(result, drafted),
    )
