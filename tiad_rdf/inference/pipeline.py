"""What a user asks of a run, checked once, whichever pairs of languages it is then applied to."""

import hashlib
import logging
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.inference import imported
from tiad_rdf.inference.filters import Filters, WordList
from tiad_rdf.inference.imported import Scored, ScoredTable
from tiad_rdf.inference.missing import untranslated
from tiad_rdf.inference.path_queries import PathQuery
from tiad_rdf.inference.paths import (
    Paths,
    PathSource,
    choose_pivots,
    find_paths,
    linking,
    missing_dictionary,
    queried_paths,
)
from tiad_rdf.inference.rows import held_directly, inputs_of, trace, translations
from tiad_rdf.model.normal import normal_form, normal_language
from tiad_rdf.model.run import reviewed
from tiad_rdf.model.verdicts import VerdictsByKey
from tiad_rdf.model.wordgraph import connected
from tiad_rdf.model.words import Translation
from tiad_rdf.open_store import Store, check_languages, connecting, snapshot_of, verdicts_of
from tiad_rdf.runtime import progress
from tiad_rdf.scoring.named import DEFAULT_SCORER, scorer_for
from tiad_rdf.scoring.protocol import Scorer, ScorerLike, Task
from tiad_rdf.store.format1 import stored_code
from tiad_rdf.store.snapshot import Snapshot
from tiad_rdf.version import __version__
from tiad_rdf.writers.result import Result

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    scorer: Scorer
    name: str
    pivots: tuple[str, ...] = ()
    threshold: float | None = None
    filters: Filters = field(default_factory=Filters)

    @classmethod
    def given(
        cls,
        scorer: ScorerLike,
        name: str | None,
        pivots: Iterable[str],
        threshold: float | None,
        filters: Filters,
    ) -> "Request":
        """Check the arguments of `infer`."""
        check_threshold(threshold)
        made = scorer_for(scorer)
        return cls(
            made, run_name(made.name if name is None else name), languages_in(pivots), threshold, filters
        )


def languages_in(tags: Iterable[str], held: Container[str] = ()) -> tuple[str, ...]:
    """Return the languages of an argument that is one tag or several, by the codes that a graph holds."""
    return tuple(
        stored_code(normal_language(tag), held) for tag in ([tags] if isinstance(tags, str) else tags)
    )


def language_pair(source: str, target: str, held: Container[str]) -> tuple[str, str]:
    source, target = languages_in((source, target), held)
    if source == target:
        raise TiadError(f"The source and the target language are both {source}. Give two languages.")
    return source, target


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise TiadError(f"The threshold must be from 0 to 1, not {threshold}.")


def run_name(text: str) -> str:
    name = normal_form(text)
    if not name.strip("."):
        raise TiadError("A run's name needs a letter or a digit.")
    return name


class Draft(NamedTuple):
    """A scorer's rows, before the filters and the verdicts. It is plain data, which a worker can return."""

    source: str
    target: str
    name: str
    scorer: str
    rows: tuple[Translation, ...]
    settings: Mapping[str, str | int | float]
    candidates: int
    weights: list[float] | None = None
    """For each row, its `Scores.weights`."""
    files: Mapping[Path, str] | None = None
    """As `Run.files`."""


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
    paths: StrPath | None = None,
    scores: Scored | None = None,
) -> Result:
    """Infer the dictionary from one language to another. A direct dictionary is never evidence.

    `scorer` is a name such as "ranker", "oneta" or "otic", a `Ranker` or `Oneta` with other settings, your
    own `Scorer`, or a function from a list of `CandidateRow` to their confidences. It chooses the default
    pivots and threshold. `only_new` drops the pairs that a direct dictionary holds. `name` tells the run from
    others of its language pair, and is by default the scorer's.

    `top` keeps each source word's best rows, `pos` some parts of speech, `words` the source words in a file
    or a list, and `require_path` the pairs that a path joins. These filters change no confidence.

    `paths` is a SPARQL query, or its file, that selects the candidates as the word nodes ?source, ?target and
    perhaps ?pivot. `scores` is another system's rows, which become the result as they are: a table's file,
    a DataFrame, or records of source, target, part of speech and confidence.
    """
    filters = Filters.given(top, pos, words, require_path, only_new)
    if scores is None:
        request = Request.given(scorer, name, pivots, threshold, filters)
        snapshot = snapshot_of(
            store if paths else evidence_for(store, source, target, request.scorer.whole_graph)
        )
        drafted = draft(snapshot, request, source, target, None if paths is None else PathQuery.given(paths))
    elif scorer != DEFAULT_SCORER or languages_in(pivots) or paths is not None:
        raise TiadError("A scored table brings its own pairs and scores. Give it no scorer, pivots or paths.")
    else:
        snapshot = snapshot_of(store)
        drafted = _draft_from(scores, snapshot, source, target, name, threshold)
    return finish(snapshot, drafted, filters, verdicts_of(store).all())


def evidence_for(store: Store, source: str, target: str, whole_graph: bool = True) -> Store:
    """Return a store, with the bundled dictionaries if it takes those to connect two languages."""
    held = {language for part in store.dictionaries for pair in part.sizes for language in pair}
    ends = language_pair(source, target, held)
    if whole_graph:
        return connecting(store, ends, lambda pairs: connected(pairs, *ends))
    return connecting(store, ends, lambda pairs: bool(linking(pairs, *ends)))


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
    check_languages(
        (source, target), held, missing_dictionary(snapshot.word_graph.dictionaries, source, target)
    )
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
        senses=snapshot.senses(source),
    )
    return task, paths


def draft(
    snapshot: PathSource, request: Request, source: str, target: str, query: PathQuery | None = None
) -> Draft:
    """Find and score the candidates, and keep those that reach the threshold."""
    scorer = request.scorer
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
    if request.threshold is not None:
        scores = replace(scores, best_of_sense=None, pathless_threshold=0.0)
    rows, weights = translations(snapshot, task, paths, scores, threshold)
    names = task.source, task.target, request.name, scorer.name
    return Draft(*names, rows, settings, len(scores.sources), weights, getattr(scorer, "files", {}))


def _draft_from(
    scores: Scored, snapshot: Snapshot, source: str, target: str, name: str | None, threshold: float | None
) -> Draft:
    check_threshold(threshold)
    source, target = language_pair(source, target, snapshot.word_graph.languages)
    table, graph = ScoredTable.of(scores), snapshot.word_graph.without(source, target)
    read, cut = table.translations(source, target, graph), float(threshold or 0)
    held = held_directly(snapshot.word_graph, source, target)
    rows = tuple(row._replace(known=held(row.source, row.target)) for row in read if row.confidence >= cut)
    names = source, target, run_name(table.name if name is None else name), imported.SCORER
    return Draft(*names, rows, {**table.settings, "threshold": cut}, len(read), None, table.files)


def finish(snapshot: Snapshot, drafted: Draft, filters: Filters, verdicts: VerdictsByKey) -> Result:
    """Filter a scorer's rows, give them their provenance, and lay the verdicts over them."""
    graph = snapshot.word_graph
    held = (*graph.forms[graph.span(drafted.source)], *(row.source.form for row in drafted.rows))
    forms = filters.forms(held)
    rows = filters.apply(drafted.rows, forms, verdicts)
    if not rows:
        cause = "was found: " + (
            "the query gave none" if "paths" in drafted.settings else "no pivot word is shared"
        )
        cause = "passes the threshold and filters" if drafted.candidates else cause
        _log.warning("No translation from %s to %s %s.", drafted.source, drafted.target, cause)
    result = Result(
        source=drafted.source,
        target=drafted.target,
        name=drafted.name,
        translations=rows,
        senses=snapshot.senses(drafted.source),
        scorer=drafted.scorer,
        settings={**drafted.settings, **filters.settings},
        inputs=inputs_of(snapshot, drafted.source, drafted.target, rows),
        files=drafted.files or {},
        version=__version__,
        base_iri=snapshot.contents.base_iri,
        evidence=cache(partial(trace, snapshot, rows, derived=drafted.scorer != imported.SCORER)),
    )
    result = reviewed(result, verdicts)
    if result.verdicts:  # The pairs that reviewers added are filtered too, and use places.
        result = replace(result, translations=filters.apply(result.translations, forms, verdicts))
    filters.report_missing(result, result.target)
    return replace(result, untranslated=cache(partial(untranslated, snapshot, result, filters)))
