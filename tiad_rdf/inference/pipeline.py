"""The pipeline: from a store, through pivot paths and a scorer, to an inferred dictionary."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.inference.filters import Filters, WordList
from tiad_rdf.inference.paths import Paths, choose_pivots, find_paths
from tiad_rdf.inference.provenance import trace
from tiad_rdf.model.normal import normal_form, normal_language
from tiad_rdf.model.run import Input, in_order
from tiad_rdf.model.wordgraph import Floats, Ids, WordGraph
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.scoring.named import DEFAULT_SCORER, scorer_for
from tiad_rdf.scoring.protocol import PivotPaths, ScorerLike, Scores, Task
from tiad_rdf.store.handle import Store, check_languages, snapshot_of, verdicts_of
from tiad_rdf.store.snapshot import Snapshot
from tiad_rdf.version import __version__
from tiad_rdf.writers.result import Result, reviewed

_log = logging.getLogger(__name__)


def prepare(
    snapshot: Snapshot, source: str, target: str, pivots: Iterable[str] = (), *, whole_graph: bool
) -> tuple[Task, Paths]:
    """Return a scorer's task and the paths behind its candidates."""
    source, target = normal_language(source), normal_language(target)
    if source == target:
        raise TiadError(f"The source and the target language are both {source}. Give two languages.")
    check_languages((source, target), snapshot.word_graph.languages)
    asked = [normal_language(pivot) for pivot in ([pivots] if isinstance(pivots, str) else pivots)]
    graph = snapshot.word_graph.without(source, target)
    chosen = choose_pivots(graph, source, target, asked, every=whole_graph)
    graph = (graph if whole_graph else graph.touching(source, target)).bridged((source, target))
    paths = find_paths(snapshot, graph, source, target, chosen)
    between = partial(paths.between, graph)
    return Task(graph, source, target, chosen, *paths.candidates(), snapshot.cache, False, between), paths


def infer(
    store: Store,
    *,
    source: str,
    target: str,
    pivots: Iterable[str] = (),
    scorer: ScorerLike = DEFAULT_SCORER,
    threshold: float | None = None,
    only_new: bool = False,
    name: str | None = None,
    top: int | None = None,
    pos: str | Iterable[str] = (),
    words: WordList | None = None,
    require_path: bool = False,
) -> Result:
    """Infer the dictionary from one language to another. A direct dictionary is never evidence.

    `scorer` is a name such as "oneta", "otic" or "ranker", an `Oneta` or `Ranker` with other settings, your
    own `Scorer`, or a function from a list of `CandidateRow` to their confidences. It chooses the default
    pivots and threshold. `only_new` drops the pairs that a direct dictionary holds. `name` tells the run from
    others of its language pair, and is by default the scorer's.

    `top` keeps each source word's best rows, `pos` some parts of speech, `words` the source words in a file
    or a list, and `require_path` the pairs that a path joins. These filters change no confidence.
    """
    if threshold is not None and not 0 <= threshold <= 1:
        raise TiadError(f"The threshold must be from 0 to 1, not {threshold}.")
    filters = Filters.given(top, pos, words, require_path)
    scorer = scorer_for(scorer)
    name = scorer.name if name is None else normal_form(name)
    if not name.strip("."):
        raise TiadError("A run's name needs a letter or a digit.")
    snapshot = snapshot_of(store)
    task, paths = prepare(snapshot, source, target, pivots, whole_graph=scorer.whole_graph)
    with progress.step(f"Scoring {task.source}-{task.target}"):
        scores = scorer.score(task)
    threshold = float(scores.threshold if threshold is None else threshold)
    rows = translations(snapshot, task, paths, scores, threshold)
    verdicts = verdicts_of(store).all()
    forms = filters.forms(snapshot.word_graph.forms[snapshot.word_graph.span(task.source)])
    rows = filters.apply([row for row in rows if not (only_new and row.known)], forms, verdicts)
    if not rows:
        cause = (
            "passes the threshold and filters"
            if len(scores.sources)
            else "was found: no pivot word is shared"
        )
        _log.warning("No translation from %s to %s %s.", task.source, task.target, cause)
    settings = {**(scores.settings or {}), "pivots": " ".join(task.pivots), "threshold": threshold}
    result = Result(
        source=task.source,
        target=task.target,
        name=name,
        translations=rows,
        scorer=scorer.name,
        settings=settings | filters.settings | ({"only_new": True} if only_new else {}),
        inputs=tuple(
            Input(part.name, part.digest, part.license, part.credit)
            for part in snapshot.contents.of_kind("dictionary")
            if not task.graph.dictionaries.keys().isdisjoint(part.sizes)
        ),
        version=__version__,
        base_iri=snapshot.contents.base_iri,
        evidence=cache(partial(trace, snapshot, rows)),
    )
    result = reviewed(result, verdicts)
    if result.verdicts:  # The pairs that reviewers added are filtered too, and use places.
        result = replace(result, translations=filters.apply(result.translations, forms, verdicts))
    filters.report_missing(result)
    return result


@without_collector()
def translations(
    snapshot: Snapshot, task: Task, paths: Paths, scores: Scores, threshold: float
) -> tuple[Translation, ...]:
    """Return the candidates that reach a threshold, as rows in order."""
    confidence: Floats = np.round(scores.confidence.astype(np.float64), 6)
    kept = np.flatnonzero(confidence >= threshold)
    sources, targets = task.graph.words(scores.sources[kept]), task.graph.words(scores.targets[kept])
    senses = scores.senses(kept).tolist() if scores.senses else [-1] * len(kept)
    columns = (
        sources,
        targets,
        confidence[kept].tolist(),
        _pivots(task.graph, paths, scores, kept),
        map(_held(snapshot.word_graph, task.source, task.target), sources, targets),
        [None if sense < 0 else sense for sense in senses],
        [False] * len(kept) if scores.fallback is None else scores.fallback[kept].tolist(),
    )
    return tuple(_distinct(sorted(map(Translation, *columns), key=in_order)))


def _pivots(graph: WordGraph, paths: Paths, scores: Scores, kept: Ids) -> list[PivotPaths]:
    found = paths.between(graph, scores.sources[kept], scores.targets[kept])
    if scores.long_paths:
        far = np.flatnonzero([not own for own in found])
        longer = scores.long_paths(kept[far])
        words = iter(graph.words([number for own in longer for path in own for number in path]))
        for place, own in zip(far.tolist(), longer, strict=True):
            found[place] = tuple(tuple(next(words) for _ in path) for path in own)
    return found


def _held(graph: WordGraph, source: str, target: str) -> Callable[[Word, Word], bool]:
    """Return a test of whether the direct dictionary holds a pair. No part of speech matches any."""
    tags = defaultdict(list)
    for one, other in zip(*map(graph.words, graph.links(source, target)), strict=True):
        tags[one.form, other.form].append(one.pos or other.pos)

    def held(one: Word, other: Word) -> bool:
        pos = one.pos or other.pos
        return any(not tag or not pos or tag == pos for tag in tags.get((one.form, other.form), ()))

    return held


def _distinct(rows: Iterable[Translation]) -> Iterator[Translation]:
    """Keep the first of rows that read alike, as a tagged and an untagged word's can."""
    seen = set()
    for row in rows:
        if (key := (row.source.form, row.target.form, row.pos)) not in seen:
            seen.add(key)
            yield row
