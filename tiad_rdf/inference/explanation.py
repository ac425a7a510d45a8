"""One word's candidates, with all that speaks for and against each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath, each_path
from tiad_rdf.inference.paths import linking
from tiad_rdf.inference.pipeline import evidence_for, prepare
from tiad_rdf.inference.rows import translations
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.pos import find_pos
from tiad_rdf.model.run import in_order, under_verdicts
from tiad_rdf.model.verdicts import VerdictIndex, mark_of
from tiad_rdf.model.wordgraph import Ids, WordGraph
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.open_store import Store, snapshot_of, verdicts_of
from tiad_rdf.scoring import senses
from tiad_rdf.scoring.oneta.scorer import Oneta, SharedTopic, shared_topics
from tiad_rdf.scoring.otic import Otic
from tiad_rdf.scoring.protocol import Task
from tiad_rdf.scoring.ranker.scorer import Ranker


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
    **settings: Any,
) -> list[Candidate]:
    """Return a word's candidates with their evidence, by part of speech and then best first.

    `corpus` and any `settings` are `Ranker`'s. A store on disk keeps the ranker's work for the next word.
    """
    corpus = each_path(corpus)
    ranker, oneta = Ranker(corpus=corpus, **settings), Oneta(corpus)
    snapshot = snapshot_of(evidence_for(store, source, target))
    task, paths = prepare(snapshot, source, target, pivots, whole_graph=True)
    graph = task.graph
    asked = _look_up(task, snapshot.word_graph, normal_form(word), pos)
    scores = ranker.score(task)
    ranked = scores.only(np.flatnonzero(np.isin(scores.sources, asked)))

    through = tuple(set(task.pivots).intersection(linking(graph.dictionaries, task.source, task.target)))
    own = replace(task, pivots=through, sources=ranked.sources, targets=ranked.targets)
    values = {ranker.name: ranked} | {scorer.name: scorer.score(own) for scorer in (oneta, Otic())}
    topics = shared_topics(oneta, own)
    ends = zip(graph.words(own.sources), graph.words(own.targets), strict=True)
    places = {words: place for place, words in enumerate(ends)}
    kept = translations(snapshot, task, paths, ranked, ranked.threshold)[0]
    senses_of = {row[:2]: row.sense for row in kept}
    rows = [
        row._replace(sense=senses_of.get(row[:2]))
        for row in translations(snapshot, task, paths, replace(ranked, pathless_threshold=0.0), 0.0)[0]
    ]
    between, own_words = verdicts_of(store).between(task.source, task.target), set(graph.words(asked))
    verdicts = {key: verdict for key, verdict in between.items() if own_words.intersection(verdict.pair)}
    index = VerdictIndex(verdicts)
    standing, overruled = under_verdicts(rows, verdicts, task.source)
    standing += [row for row in overruled if mark_of(index.on(row), row.source) == "rejected"]

    pivot_senses = cache(partial(_senses_of, graph))

    def describe(row: Translation) -> Candidate:
        place, verdict = places.get(row[:2]), index.on(row)
        scored = {} if place is None else {name: own.confidence[place] for name, own in values.items()}
        rivals = {path[0]: pivot_senses(path[0]) for path in row.paths}
        return Candidate(
            row,
            kept=row[:2] in senses_of if verdict is None else verdict.accepted,
            verdict=None if verdict is None else verdict.accepted,
            scores={name: round(float(value), 6) for name, value in scored.items()},
            topics=() if place is None else tuple(topics[place]),
            rival_senses={pivot: groups for pivot, groups in rivals.items() if groups[1:]},
            added=verdict is not None and verdict.added and verdict.accepted,
            preferred=mark_of(verdict, row.source) == "preferred",
        )

    found = map(describe, standing)
    return sorted(found, key=lambda own: (own.translation.pos, not own.preferred, in_order(own.translation)))


def _look_up(task: Task, whole: WordGraph, form: str, pos: str | None) -> Ids:
    """Return the source words with a form, in another letter case if there are none in its own."""
    graph, wanted = task.graph, find_pos(pos or "")
    if wanted is None:
        raise TiadError(f"{pos!r} is not a part of speech. Use a name such as noun, verb or adjective.")
    for spelling in (form, form.lower(), form.title(), form.upper()):
        if found := graph.homographs(spelling, task.source):
            tags = [word.pos for word in graph.words(found)]
            if fitting := [
                n for n, tag in zip(found, tags, strict=True) if not wanted or tag in (wanted, "")
            ]:
                return np.array(fitting)
            raise TiadError(f"No dictionary has {spelling!r} as {wanted}. Choose among: {', '.join(tags)}.")
    if whole.homographs(form, task.source):
        raise TiadError(
            f"Only the {task.source}-{task.target} dictionary holds {form!r}, and that is never evidence. "
            "Load another dictionary with the word."
        )
    from rapidfuzz import distance, process

    forms = sorted(set(graph.forms[graph.span(task.source)]))
    near = process.extract(form, forms, scorer=distance.OSA.normalized_similarity, score_cutoff=0.6, limit=3)
    remedy = f"Did you mean {' or '.join(repr(m[0]) for m in near)}?" if near else "Give its dictionary form."
    raise TiadError(f"No dictionary holds the word {form!r} in {task.source}. {remedy}")


def _senses_of(graph: WordGraph, pivot: Word) -> tuple[tuple[Word, ...], ...]:
    """Group a pivot word's translations by sense."""
    number = graph.find(pivot)
    words = graph.neighbours(number)
    owner = np.full(len(words), number)
    groups = senses.group(graph.unlinked(owner, words), owner, words)
    return tuple(tuple(graph.words(words[groups == sense])) for sense in range(groups.max(initial=-1) + 1))
