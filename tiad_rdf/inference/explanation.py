"""One word's candidates, with all that speaks for and against each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath, each_path
from tiad_rdf.inference.paths import linking
from tiad_rdf.inference.pipeline import prepare
from tiad_rdf.inference.rows import translations
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.pos import find_pos
from tiad_rdf.model.run import in_order
from tiad_rdf.model.verdicts import pair
from tiad_rdf.model.wordgraph import Ids, WordGraph
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.open_store import Store, snapshot_of, verdicts_of
from tiad_rdf.scoring import senses
from tiad_rdf.scoring.oneta.scorer import Oneta, SharedTopic, shared_topics
from tiad_rdf.scoring.otic import Otic
from tiad_rdf.scoring.protocol import Scores, Task
from tiad_rdf.scoring.ranker import Ranker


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
    train_gold: StrPath | Iterable[StrPath] = (),
    frequencies: StrPath | Iterable[StrPath] = (),
    encoder: StrPath | None = None,
    evidence: StrPath | Iterable[StrPath] = (),
) -> list[Candidate]:
    """Return a word's candidates with their evidence, by part of speech and then best first.

    The arguments from `corpus` on are `Ranker`'s. A store on disk keeps the ranker's work for the next word.
    """
    corpus = each_path(corpus)
    ranker = Ranker(
        corpus=corpus, train_gold=train_gold, frequencies=frequencies, encoder=encoder, evidence=evidence
    )
    oneta = Oneta(corpus)
    snapshot = snapshot_of(store)
    task, paths = prepare(snapshot, source, target, pivots, whole_graph=True)
    graph = task.graph
    asked = _look_up(task, snapshot.word_graph, normal_form(word), pos)
    ranked = _of_words(ranker.score(task), asked)

    through = tuple(set(task.pivots).intersection(linking(graph.dictionaries, task.source, task.target)))
    own = replace(task, pivots=through, sources=ranked.sources, targets=ranked.targets)
    values = {ranker.name: ranked} | {scorer.name: scorer.score(own) for scorer in (oneta, Otic())}
    topics = shared_topics(oneta, own)
    ends = zip(graph.words(own.sources), graph.words(own.targets), strict=True)
    places = {words: place for place, words in enumerate(ends)}
    rivals, verdicts = _rival_senses(graph, asked), verdicts_of(store).all()

    def describe(row: Translation) -> Candidate:
        place, verdict = places.get(row[:2]), verdicts.get(pair(row.source, row.target))
        scored = {} if place is None else {name: own.confidence[place] for name, own in values.items()}
        certain = verdict is not None and verdict.is_certain_from(task.source)
        return Candidate(
            row._replace(confidence=1.0) if certain else row,
            kept=certain or (row.confidence >= ranked.threshold and (verdict is None or verdict.accepted)),
            verdict=None if verdict is None else verdict.accepted,
            scores={name: round(float(value), 6) for name, value in scored.items()},
            topics=() if place is None else tuple(topics[place]),
            rival_senses={path[0]: rivals[path[0]] for path in row.paths if path[0] in rivals},
            added=verdict is not None and verdict.added,
            preferred=verdict is not None and task.source in verdict.preferred_for,
        )

    headwords = graph.words(asked)
    unproposed = [
        Translation(one, other, 1.0)
        for words, verdict in verdicts.items()
        for one, other in (words, words[::-1])
        if one in headwords and other.language == task.target and (one, other) not in places
        if verdict.is_certain_from(task.source)
    ]
    found = map(describe, (*translations(snapshot, task, paths, ranked, 0.0), *unproposed))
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


def _of_words(scores: Scores, words: Ids) -> Scores:
    """Cut scores down to some source words. Senses are those of the translations that pass the threshold."""
    own = np.flatnonzero(np.isin(scores.sources, words))
    passing = np.round(scores.confidence[own], 6) >= scores.threshold
    numbers = np.full(len(own), -1)
    if scores.senses:
        numbers[passing] = scores.senses(own[passing])
    long_paths = scores.long_paths
    return Scores(
        scores.sources[own],
        scores.targets[own],
        scores.confidence[own],
        scores.threshold,
        senses=lambda places: numbers[places],
        long_paths=long_paths and (lambda places: long_paths(own[places])),
    )


def _rival_senses(graph: WordGraph, words: Ids) -> dict[Word, tuple[tuple[Word, ...], ...]]:
    """Split these words' pivots. A translation that hangs together with no other is not a sense."""
    links: sparse.csr_array = senses.without_hubs(graph).adjacency
    pivots = np.unique(links[words].indices)
    split = senses.split(links, pivots)
    found = {}
    for row, pivot in enumerate(graph.words(pivots)):
        own = split[[row]]
        groups = [own.indices[own.data == number] for number in np.unique(own.data)]
        if len(settled := [tuple(graph.words(group)) for group in groups if len(group) > 1]) > 1:
            found[pivot] = tuple(settled)
    return found
