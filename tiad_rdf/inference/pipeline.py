"""The one way from sources to a run: choose the evidence, rank, cut, filter, and lay the verdicts over it."""

import logging
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from tiad_rdf import inventory
from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.inference import imported
from tiad_rdf.inference.concepts import merged, through_concepts, with_concepts_of_paths
from tiad_rdf.inference.filters import Filters, WordList
from tiad_rdf.inference.grounds import Grounds, grounds_for
from tiad_rdf.inference.imported import Scored, ScoredTable
from tiad_rdf.inference.missing import untranslated
from tiad_rdf.inference.path_queries import PathQuery
from tiad_rdf.inference.paths import PathSource
from tiad_rdf.inference.ranking import Ranking, through_graph
from tiad_rdf.inference.request import Request, check_threshold, language_pair, languages_in, run_name
from tiad_rdf.inference.rows import held_directly
from tiad_rdf.inference.suggested import with_suggestions
from tiad_rdf.inference.tracing import inputs_of, trace
from tiad_rdf.inventory.usage import without_offence, without_other_sex
from tiad_rdf.model.run import Input, in_order, reviewed
from tiad_rdf.model.verdicts import Pair, VerdictIndex, VerdictsByKey
from tiad_rdf.model.wordgraph import WordGraph
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.open_store import Store, snapshot_of, verdicts_of
from tiad_rdf.rdf.licenses import license_iri
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.scoring.named import DEFAULT_SCORER
from tiad_rdf.scoring.protocol import ScorerLike
from tiad_rdf.store.snapshot import Snapshot
from tiad_rdf.version import __version__
from tiad_rdf.witnesses.chat import LanguageModel
from tiad_rdf.writers.result import Result

_log = logging.getLogger(__name__)


class Draft(NamedTuple):
    """A scorer's rows, before the filters and the verdicts. It is plain data, which a worker can return."""

    source: str
    target: str
    name: str
    scorer: str
    rows: tuple[Translation, ...]
    settings: Mapping[str, str | int | float]
    candidates: int
    weights: Mapping[Pair, float]
    """As `Ranking.weights`."""
    files: Mapping[Path, str]
    """As `Run.files`."""
    headwords: Sequence[Word] | None = None
    """The words that were looked up in the sense inventory, if it was used."""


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
    llm: str | None = None,
    llm_model: str | None = None,
) -> Result:
    """Infer the dictionary from one language to another. A direct dictionary is never evidence.

    `scorer` is a name such as "ranker", "oneta" or "otic", a `Ranker` or `Oneta` with other settings, your
    own `Scorer`, or a function from a list of `CandidateRow` to their confidences. It chooses the default
    pivots and threshold. `only_new` drops the pairs that a direct dictionary holds. `name` tells the run from
    others of its language pair, and is by default the scorer's.

    `top` keeps each sense's best rows, `pos` some parts of speech, `words` the source words in a file
    or a list, and `require_path` the pairs that a path joins. These filters change no confidence.

    `paths` is a SPARQL query, or its file, that selects the candidates as the word nodes ?source, ?target and
    perhaps ?pivot. `scores` is another system's rows, which become the result as they are: a table's file,
    a DataFrame, or records of source, target, part of speech and confidence.

    `llm` is the address of a server with OpenAI's chat protocol, and `llm_model` the model there that is sent
    the glosses, and no headwords, for its suggestions.
    """
    filters = Filters.given(top, pos, words, require_path, only_new)
    language_model = LanguageModel.given(llm, llm_model)
    if scores is None:
        query = None if paths is None else PathQuery.given(paths)
        request = Request.given(
            scorer, name, pivots, threshold, filters, query=query, language_model=language_model
        )
        return run_on(grounds_for(store, request, source, target), request, verdicts_of(store).all())
    if scorer != DEFAULT_SCORER or languages_in(pivots) or paths is not None or language_model:
        raise TiadError("A scored table brings its own pairs and scores. Give it no scorer, pivots or paths.")
    snapshot = snapshot_of(store)
    drafted = _draft_from(scores, snapshot, source, target, name, threshold)
    return finish(snapshot, drafted, filters, verdicts_of(store).all())


@without_collector()
def run_on(grounds: Grounds, request: Request, verdicts: VerdictsByKey) -> Result:
    """Make the run that a request asks for, from evidence that has been chosen."""
    drafted = draft(rank(grounds, request), request, verdicts)
    return finish(snapshot_of(grounds.store), drafted, request.filters, verdicts)


def rank(grounds: Grounds, request: Request, forms: Set[str] | None = None) -> Ranking:
    """Score the candidates. With `forms`, those of other headwords may be left out."""
    scored = _scored(grounds, request, forms) if grounds.uses_scorer else None
    if scored and not grounds.uses_concepts:
        return scored
    stated = through_concepts(snapshot_of(grounds.store), grounds.source, grounds.target, request.threshold)
    if request.ranker:
        stated = _decent(stated, snapshot_of(grounds.store).word_graph)
    return merged(scored, stated) if scored else stated


def _scored(grounds: Grounds, request: Request, forms: Set[str] | None) -> Ranking:
    snapshot = snapshot_of(grounds.store)
    if not grounds.uses_inventory:
        return rank_in_graph(snapshot, request, grounds.source, grounds.target)
    from tiad_rdf.inference.inventory_route import through_inventory

    # A witness is judged on all the words.
    has_witness = bool(request.suggestions or request.language_model)
    ranking = through_inventory(
        snapshot, request, grounds.source, grounds.target, None if has_witness else forms
    )
    return _judged(ranking, snapshot, request)


def rank_in_graph(snapshot: PathSource, request: Request, source: str, target: str) -> Ranking:
    """Score the candidates that dictionaries join, with none of the inventory's translations."""
    return _judged(through_graph(snapshot, request, source, target), snapshot, request)


def _judged(ranking: Ranking, snapshot: PathSource, request: Request) -> Ranking:
    """Weigh any suggestions, and leave out what must never be written. This is for the ranker alone."""
    if request.ranker is None:
        return ranking
    graph = snapshot.word_graph
    weighed = with_suggestions(_decent(ranking, graph), snapshot, request)
    return _decent(weighed, graph) if request.suggestions or request.language_model else weighed


def _decent(ranking: Ranking, graph: WordGraph) -> Ranking:
    def translations(word: Word) -> list[Word]:
        """Return those of a noun, which alone can name a sex. A direct dictionary is no evidence."""
        if word.pos not in ("", "noun"):
            return []
        number = graph.find(word)
        if number < 0:
            return []
        linked = graph.words(graph.neighbours(number))
        return [other for other in linked if other.language not in (ranking.source, ranking.target)]

    def decent(rows: Sequence[Translation]) -> list[Translation]:
        return without_other_sex(without_offence(rows), translations)

    return replace(
        ranking,
        kept=cache(lambda: decent(ranking.kept())),
        candidates=lambda words: decent(ranking.candidates(words)),
    )


def draft(ranking: Ranking, request: Request, verdicts: VerdictsByKey) -> Draft:
    """Keep the candidates that pass the threshold."""
    kept = ranking.kept()
    rows = sorted([*kept, *_accepted_below_threshold(ranking, kept, verdicts)], key=in_order)
    return Draft(
        source=ranking.source,
        target=ranking.target,
        name=request.name,
        scorer=request.scorer.name,
        rows=tuple(rows),
        settings=ranking.settings,
        candidates=ranking.size,
        weights=ranking.weights(),
        files=getattr(request.scorer, "files", {}),
        headwords=ranking.headwords() if "inventory" in ranking.settings else None,
    )


def _accepted_below_threshold(
    ranking: Ranking, kept: Sequence[Translation], verdicts: VerdictsByKey
) -> list[Translation]:
    """Find the sense of each accepted pair that no sense keeps. It is the one that likes the pair best."""
    on_pairs = [verdict for verdict in verdicts.values() if verdict.accepted and not verdict.sense]
    unplaced = {verdict.ends(ranking.source) for verdict in on_pairs}
    unplaced = {(word, other) for word, other in unplaced if other.language == ranking.target}
    unplaced -= {row.pair for row in kept}
    if not unplaced:
        return []
    index = VerdictIndex(verdicts)
    best: dict[Pair, Translation] = {}
    for row in sorted(ranking.candidates({word for word, _ in unplaced}), key=lambda row: -row.confidence):
        verdict = index.on(row)
        if row.source_sense and row.pair in unplaced and verdict and verdict.accepted:
            best.setdefault(row.pair, row)
    return list(best.values())


def _draft_from(
    scores: Scored, snapshot: Snapshot, source: str, target: str, name: str | None, threshold: float | None
) -> Draft:
    check_threshold(threshold)
    source, target = language_pair(source, target, snapshot.word_graph.languages)
    table = ScoredTable.of(scores)
    read = table.translations(source, target, snapshot.word_graph.without(source, target))
    cut = float(threshold or 0)
    held = held_directly(snapshot.word_graph, source, target)
    return Draft(
        source=source,
        target=target,
        name=run_name(table.name if name is None else name),
        scorer=imported.SCORER,
        rows=tuple(row._replace(known=held(row.source, row.target)) for row in read if row.confidence >= cut),
        settings={**table.settings, "threshold": cut},
        candidates=len(read),
        weights={},
        files=table.files or {},
    )


def finish(snapshot: Snapshot, drafted: Draft, filters: Filters, verdicts: VerdictsByKey) -> Result:
    """Filter a scorer's rows, give them their provenance, and lay the verdicts over them."""
    graph = snapshot.word_graph
    senses = snapshot.senses.between(drafted.source, drafted.target)
    held = [*graph.forms[graph.span(drafted.source)], *(row.source.form for row in drafted.rows)]
    held += (sense.headword.form for sense in senses)
    forms = filters.forms(held)
    rows = filters.apply(drafted.rows, forms, verdicts)
    if drafted.scorer != imported.SCORER:
        rows = with_concepts_of_paths(snapshot, rows)
    if not rows:
        _log.warning("No translation from %s to %s %s.", drafted.source, drafted.target, _why_none(drafted))
    inputs = inputs_of(snapshot, drafted.source, drafted.target, rows)
    if "inventory" in drafted.settings:
        inputs += (
            Input(inventory.NAME, inventory.digest(), license_iri(inventory.LICENSE), inventory.CREDIT),
        )
    result = Result(
        source=drafted.source,
        target=drafted.target,
        name=drafted.name,
        translations=rows,
        senses=filters.wanted_senses(senses, forms),
        scorer=drafted.scorer,
        settings={**drafted.settings, **filters.settings},
        inputs=inputs,
        files=drafted.files,
        version=__version__,
        base_iri=snapshot.contents.base_iri,
        evidence=cache(partial(trace, snapshot, rows, derived=drafted.scorer != imported.SCORER)),
    )
    result = reviewed(result, verdicts)
    if result.verdicts:  # The pairs that reviewers added are filtered too, and use places.
        result = replace(result, translations=filters.apply(result.translations, forms, verdicts))
    filters.report_missing(result, result.target)
    reasons = partial(untranslated, snapshot, result, filters, drafted.headwords)
    return replace(result, untranslated=cache(reasons))


def _why_none(drafted: Draft) -> str:
    if drafted.candidates:
        return "passes the threshold and filters"
    if "paths" in drafted.settings:
        return "was found: the query gave none"
    if "inventory" in drafted.settings:
        return "was found: the sense inventory has none of these words"
    return "was found: no pivot word is shared"
