"""Comparing scorers on a graph's own dictionary, for users who have no gold standard."""

import logging
from collections.abc import Iterable

from tiad_rdf.errors import TiadError
from tiad_rdf.evaluation.measures import Evaluation, evaluate
from tiad_rdf.inference.pipeline import infer
from tiad_rdf.model.normal import normal_language
from tiad_rdf.scoring.named import scorer_for, scorer_table
from tiad_rdf.scoring.protocol import ScorerLike
from tiad_rdf.store.handle import Store, check_languages, snapshot_of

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

    The results are by scorer's name, each at that scorer's default threshold. A scorer that cannot work on
    the graph is left out with a warning, unless none can. `source_only` is as in `evaluate`.
    """
    graph = snapshot_of(store).word_graph
    source, target = normal_language(source), normal_language(target)
    check_languages((source, target), graph.languages)
    pairs = zip(*map(graph.words, graph.links(source, target)), strict=True)
    gold = [(one.form, other.form, one.pos or other.pos) for one, other in pairs]
    if not gold:
        held = ", ".join(map("-".join, graph.dictionaries))
        raise TiadError(f"There is no {source}-{target} dictionary to hide. Choose among: {held}.")
    scorers = scorer_table() if scorers is None else scorers
    several = scorers if isinstance(scorers, Iterable) and not isinstance(scorers, str) else [scorers]
    chosen = [scorer_for(scorer) for scorer in several]
    if len({scorer.name for scorer in chosen}) < len(chosen):
        raise TiadError("Two of the scorers have one name. Compare them in separate runs.")
    pivots = [pivots] if isinstance(pivots, str) else list(pivots)

    evaluations, failures = {}, {}
    for scorer in chosen:
        try:
            result = infer(store, source=source, target=target, pivots=pivots, scorer=scorer)
        except TiadError as error:
            failures[scorer.name] = error
            continue
        threshold = float(result.settings["threshold"])
        untagged = not any(pos for *_, pos in gold) or not any(row.pos for row in result)
        evaluations[scorer.name] = evaluate(
            result, gold, threshold=threshold, source_only=source_only, ignore_pos=untagged
        )
    for name, failure in failures.items():
        if not evaluations:
            raise failure
        _log.warning("%s is left out. %s", name, failure)
    return evaluations
