"""One word's candidates, with all that speaks for and against each."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from tiad_rdf import inventory
from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath, each_path
from tiad_rdf.inference.grounds import grounds_for
from tiad_rdf.inference.paths import linking
from tiad_rdf.inference.pipeline import rank
from tiad_rdf.inference.ranking import Ranking
from tiad_rdf.inference.request import Request
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.pos import find_pos
from tiad_rdf.model.run import group_of, in_order, under_verdicts
from tiad_rdf.model.verdicts import Pair, VerdictIndex, mark_of
from tiad_rdf.model.wordgraph import WordGraph
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.open_store import Store, snapshot_of, verdicts_of
from tiad_rdf.scoring import senses
from tiad_rdf.scoring.oneta.scorer import Oneta, SharedTopic, shared_topics
from tiad_rdf.scoring.otic import Otic
from tiad_rdf.scoring.protocol import Task
from tiad_rdf.scoring.ranker.scorer import Ranker
from tiad_rdf.witnesses.chat import LanguageModel


@dataclass(frozen=True)
class Candidate:
    """A possible translation. Its confidence and sense are those that `infer` gives with the ranker."""

    translation: Translation
    kept: bool
    """Whether `infer` would give it with the ranker's default threshold."""
    verdict: bool | None
    """Whether a reviewer accepted it, if one has judged it."""
    scores: Mapping[str, float]
    """Each scorer's value, by name. A pair that only a reviewer proposed has none."""
    topics: tuple[SharedTopic, ...]
    """The weightiest topics that the two words share."""
    rival_senses: Mapping[Word, tuple[tuple[Word, ...], ...]]
    """For each pivot word whose translations fall into several senses, those senses."""
    added: bool = False
    """Whether a reviewer supplied it."""
    preferred: bool = False
    """Whether a reviewer chose it as the word's first translation."""


def explain(
    store: Store,
    word: str,
    *,
    source: str,
    target: str,
    pos: str | None = None,
    pivots: Iterable[str] = (),
    corpus: StrPath | Iterable[StrPath] = (),
    llm: str | None = None,
    llm_model: str | None = None,
    **settings: Any,
) -> list[Candidate]:
    """Return a word's candidates with their evidence, by part of speech, then by sense, then best first.

    `corpus` and any `settings` are `Ranker`'s. A store on disk keeps the ranker's work for the next word.
    """
    corpus = each_path(corpus)
    ranker = Ranker(corpus=corpus, **settings)
    request = Request.given(ranker, pivots=pivots, language_model=LanguageModel.given(llm, llm_model))
    grounds = grounds_for(store, request, source, target)
    snapshot = snapshot_of(grounds.store)
    form = normal_form(word)
    ranking = rank(grounds, request, set(_spellings(form)))
    asked = _look_up(ranking, snapshot.word_graph, form, pos)

    # The graph groups a word's translations into senses only among those that are kept.
    kept = {(row.pair, row.sense_key): row for row in ranking.kept() if row.source in asked}
    rows = []
    for row in ranking.candidates(asked):
        unkept = row if row.source_sense else row._replace(sense=None)
        rows.append(kept.get((row.pair, row.sense_key), unkept))
    confidences = {(row.pair, row.sense_key): row.confidence for row in rows}

    between = verdicts_of(store).between(ranking.source, ranking.target)
    forms = {headword.form for headword in asked}
    verdicts = {
        key: verdict for key, verdict in between.items() if verdict.ends(ranking.source)[0].form in forms
    }
    index = VerdictIndex(verdicts)
    stated = snapshot.senses.between(ranking.source, ranking.target)
    standing, overruled = under_verdicts(rows, verdicts, ranking.source, stated)
    standing += [row for row in overruled if mark_of(index.on(row), row.source) == "rejected"]

    task = ranking.scored[0] if ranking.scored else None
    baselines = _baselines(task, rows, Oneta(corpus)) if task else {}
    senses_of = cache(partial(_senses_of, task.graph if task else None))

    def describe(row: Translation) -> Candidate:
        verdict = index.on(row)
        identity = row.pair, row.sense_key
        baseline = baselines.get(row.pair, _Baseline({}, ()))
        scores = {ranker.name: confidences[identity]} if identity in confidences else {}
        rivals = {path[0]: senses_of(path[0]) for path in row.paths}
        return Candidate(
            row,
            kept=identity in kept if verdict is None else verdict.accepted,
            verdict=None if verdict is None else verdict.accepted,
            scores=scores | baseline.scores,
            topics=baseline.topics,
            rival_senses={pivot: groups for pivot, groups in rivals.items() if len(groups) > 1},
            added=verdict is not None and verdict.added and verdict.accepted,
            preferred=mark_of(verdict, row.source) == "preferred",
        )

    def order(candidate: Candidate) -> tuple[object, ...]:
        row = candidate.translation
        return group_of(row), not candidate.preferred, in_order(row)

    return sorted((describe(row) for row in standing if row.source in asked), key=order)


class _Baseline(NamedTuple):
    """What ONETA and OTIC make of a pair."""

    scores: dict[str, float]
    topics: tuple[SharedTopic, ...]


def _baselines(task: Task, rows: Sequence[Translation], oneta: Oneta) -> dict[Pair, _Baseline]:
    """Score the pairs whose two words the graph has."""
    graph = task.graph
    numbers = {(graph.find(row.source), graph.find(row.target)) for row in rows}
    held = sorted(ends for ends in numbers if -1 not in ends)
    sources, targets = np.array(held, np.int32).reshape(-1, 2).T
    pivots = set(task.pivots).intersection(linking(graph.dictionaries, task.source, task.target))
    narrowed = replace(task, pivots=tuple(pivots), sources=sources, targets=targets)
    confidences = {scorer.name: scorer.score(narrowed).confidence for scorer in (oneta, Otic())}
    topics = shared_topics(oneta, narrowed)
    baselines = {}
    for place, words in enumerate(zip(graph.words(sources), graph.words(targets), strict=True)):
        scores = {name: round(float(values[place]), 6) for name, values in confidences.items()}
        baselines[words] = _Baseline(scores, tuple(topics[place]))
    return baselines


def _spellings(form: str) -> tuple[str, ...]:
    return form, form.lower(), form.title(), form.upper()


def _look_up(ranking: Ranking, graph: WordGraph, form: str, pos: str | None) -> set[Word]:
    """Return the source words with a form, in another letter case if there are none in its own."""
    wanted = find_pos(pos or "")
    if wanted is None:
        raise TiadError(f"{pos!r} is not a part of speech. Use a name such as noun, verb or adjective.")
    headwords = ranking.headwords()
    for spelling in _spellings(form):
        found = [word for word in headwords if word.form == spelling]
        fitting = {word for word in found if not wanted or word.pos in (wanted, "")}
        if fitting:
            return fitting
        if found:
            tags = ", ".join(word.pos for word in found)
            raise TiadError(f"No dictionary has {spelling!r} as {wanted}. Choose among: {tags}.")
    if graph.homographs(form, ranking.source):
        raise TiadError(
            f"Only the {ranking.source}-{ranking.target} dictionary holds {form!r}, and that is never "
            "evidence. Load another dictionary with the word."
        )
    raise TiadError(
        f"No dictionary holds the word {form!r} in {ranking.source}. {_remedy(form, ranking, graph)}"
    )


def _remedy(form: str, ranking: Ranking, graph: WordGraph) -> str:
    from rapidfuzz import distance, process

    forms = sorted(set(graph.forms[graph.span(ranking.source)]))
    if not forms and inventory.listed_as(ranking.source):
        from tiad_rdf.inventory.bundled import bundled_inventory

        forms = bundled_inventory().lexicon(ranking.source).forms
    near = process.extract(form, forms, scorer=distance.OSA.normalized_similarity, score_cutoff=0.6, limit=3)
    names = " or ".join(repr(spelling) for spelling, _, _ in near)
    return f"Did you mean {names}?" if near else "Give its dictionary form."


def _senses_of(graph: WordGraph | None, pivot: Word) -> tuple[tuple[Word, ...], ...]:
    """Group a pivot word's translations by sense."""
    if graph is None or graph.find(pivot) < 0:
        return ()
    number = graph.find(pivot)
    words = graph.neighbours(number)
    owner = np.full(len(words), number)
    groups = senses.group(graph.unlinked(owner, words), owner, words)
    return tuple(tuple(graph.words(words[groups == sense])) for sense in range(groups.max(initial=-1) + 1))
