"""Comparing scorers on a graph's own dictionary, for users who have no gold standard."""

import logging
from collections.abc import Iterable

from tiad_rdf.errors import TiadError
from tiad_rdf.evaluation.measures import Evaluation, evaluate
from tiad_rdf.inference.pipeline import rank_in_graph
from tiad_rdf.inference.request import Request, language_pair, languages_in
from tiad_rdf.open_store import Store, check_languages, snapshot_of
from tiad_rdf.scoring.named import scorer_for, usable_scorers
from tiad_rdf.scoring.protocol import ScorerLike
from tiad_rdf.sources.tables.rows import Row

_log = logging.getLogger(__name__)


def holdout(
    store: Store,
    *,
    source: str,
    target: str,
    pivots: Iterable[str] = (),
    scorers: ScorerLike | Iterable[ScorerLike] | None = None,
    source_only: bool = False,
) -> dict[str, Evaluation]:
    """Hide the dictionary of two languages, infer it with each scorer, and evaluate each result against it.

    `scorers` is one scorer or several, each as in `infer`; by default, all that are installed. The results
    are by scorer's name, each at that scorer's default threshold and without reviewers' verdicts. A scorer
    that cannot work on the graph is left out with a warning, unless none can. `source_only` is as in
    `evaluate`.
    """
    snapshot = snapshot_of(store)
    graph = snapshot.word_graph
    source, target = language_pair(source, target, graph.languages)
    check_languages((source, target), graph.languages)
    source_numbers, target_numbers = graph.links(source, target)
    pairs = zip(graph.words(source_numbers), graph.words(target_numbers), strict=True)
    gold = [Row(word.form, other.form, word.pos or other.pos) for word, other in pairs]
    if not gold:
        held = ", ".join(map("-".join, graph.dictionaries))
        raise TiadError(f"There is no {source}-{target} dictionary to hide. Choose among: {held}.")
    scorers = usable_scorers() if scorers is None else scorers
    several = scorers if isinstance(scorers, Iterable) and not isinstance(scorers, str) else [scorers]
    chosen = [scorer_for(scorer) for scorer in several]
    if len({scorer.name for scorer in chosen}) < len(chosen):
        raise TiadError("Two of the scorers have one name. Rename one, or compare them in separate runs.")
    pivots = languages_in(pivots)

    evaluations = {}
    failures = {}
    for scorer in chosen:
        try:
            ranking = rank_in_graph(snapshot, Request.given(scorer, pivots=pivots), source, target)
        except TiadError as error:
            failures[scorer.name] = error
            continue
        # First choice needs the rows under the threshold too.
        rows = ranking.candidates(set(ranking.headwords()))
        both_have_pos = any(row.pos for row in rows) and any(row.pos for row in gold)
        evaluations[scorer.name] = evaluate(
            rows,
            gold,
            threshold=ranking.threshold,
            source_only=source_only,
            ignore_pos=not both_have_pos,
        )
    for name, failure in failures.items():
        if not evaluations:
            raise failure
        _log.warning("%s is left out. %s", name, failure)
    return evaluations
