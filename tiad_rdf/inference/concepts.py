"""Paths through the concepts of a user's own wordnets, termbases and word lists."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

import pyoxigraph as ox

from tiad_rdf.inference.ranking import Ranking
from tiad_rdf.inference.rows import held_directly
from tiad_rdf.model.concepts import ConceptWords
from tiad_rdf.model.pos import pos_agree
from tiad_rdf.model.run import in_order, on_sense
from tiad_rdf.model.words import Concept, Sense, Translation, Word
from tiad_rdf.rdf import sparql
from tiad_rdf.rdf.vocab import ONTOLEX, TIAD
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.store.parts import Part
from tiad_rdf.store.snapshot import Snapshot

_Pair = tuple[Word, Word]


def parts_joining(snapshot: Snapshot, source: str, target: str) -> list[Part]:
    """Return the dictionaries that have a concept with words in both of two languages."""
    names = {concept.source for concept, _ in _shared_concepts(snapshot, source, target)}
    return [snapshot.contents.parts[name] for name in sorted(names)]


def through_concepts(snapshot: Snapshot, source: str, target: str, threshold: float | None) -> Ranking:
    """Rank the pairs that share a concept. Unless the user gives a threshold, all of them are kept."""
    rows = _concept_rows(snapshot, source, target)
    cut = float(threshold or 0)
    return Ranking(
        source=source,
        target=target,
        size=len(rows),
        threshold=cut,
        settings={"concepts": "direct", "threshold": cut},
        headwords=lambda: sorted({row.source for row in rows}),
        kept=lambda: [row for row in rows if row.confidence >= cut],
        candidates=lambda words: [row for row in rows if row.source in words],
    )


def merged(scored: Ranking, stated: Ranking) -> Ranking:
    """Join a scorer's ranking with that of `through_concepts`."""
    return replace(
        scored,
        size=scored.size + stated.size,
        settings={**stated.settings, **scored.settings},
        headwords=lambda: sorted({*scored.headwords(), *stated.headwords()}),
        kept=cache(lambda: _merged_rows(scored.kept(), stated.kept())),
        candidates=lambda words: _merged_rows(scored.candidates(words), stated.candidates(words)),
    )


@without_collector()
def _concept_rows(snapshot: Snapshot, source: str, target: str) -> list[Translation]:
    """Return a row for each two words that share a concept.

    Their source says that they translate each other, so the confidence is at least 0.5. The rest of it is
    the Dice coefficient of their concepts, which puts first the words that share all their meanings.
    """
    concepts = list(_shared_concepts(snapshot, source, target))
    meanings: dict[Word, list[Concept]] = defaultdict(list)
    for concept in concepts:
        for word in concept.words:
            meanings[word].append(concept.concept)
    is_known = held_directly(snapshot.word_graph, source, target)
    senses: dict[Word, list[Sense]] = defaultdict(list)
    for sense in snapshot.senses.between(source, target):
        senses[sense.headword].append(sense)

    rows: list[Translation] = []
    for (word, other), shared in _concept_paths(concepts, source, target).items():
        dice = 2 * len(shared) / (len(meanings[word]) + len(meanings[other]))
        row = Translation(word, other, round((1 + dice) / 2, 6), known=is_known(word, other))
        row = row._replace(concept=shared[0])
        if word in senses:
            rows += _on_its_senses(row, senses[word], shared)
        else:
            rows.append(row._replace(sense=meanings[word].index(shared[0])))
    return sorted(rows, key=in_order)


def _merged_rows(scored: Sequence[Translation], stated: Sequence[Translation]) -> list[Translation]:
    """Join a scorer's rows with those that concepts give. A row of both kinds has the higher confidence."""

    def key(row: Translation) -> tuple[str, ...]:
        return row.source.form, row.pos, row.sense_key, row.target.form

    rows = {key(row): row for row in scored}
    scored_words = {row.source for row in scored}
    for row in stated:
        other = rows.get(key(row))
        if other:
            row = other._replace(confidence=max(row.confidence, other.confidence), concept=row.concept)
        elif row.source in scored_words and not row.source_sense:
            row = row._replace(sense=None)  # The scorer has numbered this word's senses in its own way.
        rows[key(row)] = row
    return sorted(rows.values(), key=in_order)


@without_collector()
def with_concepts_of_paths(snapshot: Snapshot, rows: Sequence[Translation]) -> tuple[Translation, ...]:
    """Give each row the first concept that is a step of one of its paths."""
    meanings: dict[tuple[str, str], dict[Concept, None]] = defaultdict(dict)
    for concept in snapshot.concepts():
        for word in concept.words:
            # A pivot meets a word with no part of speech in its form alone.
            meanings[word.form, word.language][concept.concept] = None
    if not meanings:
        return tuple(rows)

    def concepts_on(row: Translation) -> Iterator[Concept]:
        for path in row.paths:
            for one, other in pairwise((row.source, *path, row.target)):
                others = meanings.get((other.form, other.language), {})
                yield from filter(others.__contains__, meanings.get((one.form, one.language), ()))

    return tuple(row._replace(concept=row.concept or next(concepts_on(row), None)) for row in rows)


def _shared_concepts(snapshot: Snapshot, source: str, target: str) -> Iterator[ConceptWords]:
    """Yield the concepts that have words in both of two languages, with only those words."""
    for concept, entries in snapshot.concepts({source, target}):
        kept = tuple(entry for entry in entries if entry.word.language in (source, target))
        if len({entry.word.language for entry in kept}) == 2:
            yield ConceptWords(concept, kept)


def _concept_paths(concepts: Sequence[ConceptWords], source: str, target: str) -> dict[_Pair, list[Concept]]:
    """Return the concepts that join each two words, from concept-paths.rq on a copy of what it reads."""
    words = sorted({word for concept in concepts for word in concept.words})
    engine = ox.Store()
    with progress.step(f"Finding concepts {source}-{target}"):
        engine.bulk_load("".join(_statements(concepts, words)), ox.RdfFormat.N_TRIPLES, lenient=True)
        solutions = engine.query(sparql.load_query("concept-paths", (source, target)))
        assert isinstance(solutions, ox.QuerySolutions)
        paths = sorted([int(node.value.partition(":")[2]) for node in solution] for solution in solutions)
    shared: dict[_Pair, list[Concept]] = defaultdict(list)
    for word, concept, other in paths:
        if pos_agree(words[word].pos, words[other].pos):
            shared[words[word], words[other]].append(concepts[concept].concept)
    return shared


def _statements(concepts: Sequence[ConceptWords], words: Sequence[Word]) -> Iterator[str]:
    """Yield the graph with numbers for words and concepts. Of a written form the query reads only the tag."""
    numbers = {word: number for number, word in enumerate(words)}
    for word, number in numbers.items():
        yield f'<w:{number}> <{TIAD}form> ""@{word.language.lower()} .\n'
        yield f"<w:{number}> <{TIAD}entry> <w:{number}> .\n"
    for number, concept in enumerate(concepts):
        for word in concept.words:
            yield f"<w:{numbers[word]}> <{ONTOLEX}evokes> <c:{number}> .\n"


def _on_its_senses(row: Translation, senses: Sequence[Sense], shared: Sequence[Concept]) -> list[Translation]:
    """Put a row on each sense of its word that is one of its concepts, or else that lists its translation."""
    by_key = {concept.key: concept for concept in shared}
    rows = []
    for sense in senses:
        glosses = [gloss for gloss in sense.glosses if gloss.language == row.target.language]
        if sense.identifier in by_key:
            rows.append(on_sense(row, sense)._replace(concept=by_key[sense.identifier]))
        elif any(term.form == row.target.form for gloss in glosses for term in gloss.terms):
            rows.append(on_sense(row, sense))
    return rows or [row]
