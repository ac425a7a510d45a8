"""From senses to rows, with the concept that joins each to its target word."""

from collections.abc import Iterable, Sequence, Set
from types import MappingProxyType

import numpy as np

from tiad_rdf.inventory.arrays import Array
from tiad_rdf.inventory.bundled import Inventory, bundled_inventory
from tiad_rdf.inventory.concepts import PARTS_OF_SPEECH
from tiad_rdf.inventory.spelling import spelling_key
from tiad_rdf.inventory.usage import without_offence, without_other_sex
from tiad_rdf.model.words import Gloss, Sense, Term, Translation, Word
from tiad_rdf.runtime import progress
from tiad_rdf.scoring.concepts.choice import BySense, grouped_by_sense
from tiad_rdf.scoring.concepts.evidence import Candidates, Evidence
from tiad_rdf.scoring.concepts.network import Network, bundled_network

FLOOR = 0.02
"""No candidate below this confidence is returned."""
BATCH = 4000
"""Senses that are scored together."""
MIN_POS_SHARE = 0.15
GRAPH_WEIGHT = 0.3
"""The most that the ranker's confidence adds to what the inventory leaves in doubt."""


def translate_senses(
    senses: Sequence[Sense],
    target: str,
    *,
    graph_rows: Sequence[Translation] = (),
    inventory: Inventory | None = None,
    network: Network | None = None,
) -> list[Translation]:
    """Return the candidates of each sense in turn, the best first. `chosen` makes the default cut.

    `graph_rows` are the ranker's rows for the same senses. They raise the confidence of the words that they
    share with the inventory, and add their other words. A row with no `source_sense` counts for each sense of
    its word.
    """
    inventory = inventory or bundled_inventory()
    network = network or bundled_network()
    evidence = Evidence(inventory, target)
    from_graph = grouped_by_sense(graph_rows)
    rows = []
    with progress.step("Translating through concepts", len(senses)) as advance:
        for start in range(0, len(senses), BATCH):
            batch = senses[start : start + BATCH]
            found = evidence.candidates(batch)
            confidences = network.confidences(found.features) if found else np.zeros(0)
            rows += rows_of(batch, found, confidences, inventory, from_graph)
            advance(len(batch))
    return rows


def translate_words(
    source: str, target: str, *, forms: Set[str] | None = None, inventory: Inventory | None = None
) -> list[Translation]:
    """Return the candidates of each word that `words_of` gives for the source language."""
    inventory = inventory or bundled_inventory()
    words = words_of(source, forms, inventory)
    senses = [Sense(word, "", 1, (Gloss(source, word.form, (Term(word.form),)),)) for word in words]
    rows = translate_senses(senses, target, inventory=inventory)
    return [row._replace(source_sense=None, sense=None, paths=()) for row in rows]


def rows_of(
    senses: Sequence[Sense],
    found: Candidates | None,
    confidences: Array,
    inventory: Inventory,
    from_graph: BySense = MappingProxyType({}),
) -> list[Translation]:
    """Make the rows of one batch from its scored candidates, and the ranker's rows by word and sense."""
    rows = []
    for sense, rivals in zip(senses, _rows_by_sense(senses, found, confidences, inventory), strict=True):
        rows += _with_graph(sense, rivals, _rows_for(sense, from_graph))
    return without_other_sex(without_offence(rows))


def with_graph_rows(
    senses: Sequence[Sense],
    rows: Iterable[Translation],
    graph_rows: Sequence[Translation],
    settled: Set[Sense],
) -> list[Translation]:
    """Add the ranker's evidence to some rows, as `translate_senses` does. A `settled` sense gains no word."""
    found = grouped_by_sense(rows)
    from_graph = grouped_by_sense(graph_rows)
    joined = []
    for sense in senses:
        worst_first = sorted(found.get((sense.headword, sense.key), ()), key=lambda row: row.confidence)
        rivals = {spelling_key(row.target.form): row for row in worst_first}
        others = _rows_for(sense, from_graph)
        if sense in settled:
            others = [other for other in others if spelling_key(other.target.form) in rivals]
        joined += _with_graph(sense, rivals, others)
    return joined


def _rows_for(sense: Sense, from_graph: BySense) -> list[Translation]:
    """Return the ranker's rows for a sense, or else those for its word."""
    return from_graph.get((sense.headword, sense.key)) or from_graph.get((sense.headword, ""), [])


def _rows_by_sense(
    senses: Sequence[Sense], found: Candidates | None, confidences: Array, inventory: Inventory
) -> list[dict[str, Translation]]:
    """Return each sense's rows by their `spelling_key`, so that a word has one.

    A word that is ruled out scores 0.
    """
    rivals_of: list[dict[str, Translation]] = [{} for _ in senses]
    if found is None:
        return rivals_of
    worth_a_row = np.flatnonzero((confidences >= FLOOR) | found.is_ruled_out)
    for candidate in worth_a_row[np.argsort(-confidences[worth_a_row], kind="stable")].tolist():
        sense, concept = senses[found.sense[candidate]], int(found.concept[candidate])
        word = found.targets[candidate]
        row = Translation(
            source=sense.headword,
            target=word._replace(pos=word.pos or sense.headword.pos),
            confidence=0.0 if found.is_ruled_out[candidate] else round(float(confidences[candidate]), 6),
            paths=((found.lookups[found.lookup[candidate]].pivot,),),
            sense=sense.number - 1,
            source_sense=sense,
            concept=inventory.concepts.concept(concept),
        )
        rivals_of[found.sense[candidate]].setdefault(spelling_key(word.form), row)
    return rivals_of


def _with_graph(
    sense: Sense, rivals: dict[str, Translation], graph_rows: list[Translation]
) -> list[Translation]:
    """Add the ranker's evidence to a sense's rows, and return those that reach the floor, the best first."""
    best_first = sorted(graph_rows, key=lambda row: -row.confidence)
    seen = set()
    for other in best_first:
        key = spelling_key(other.target.form)
        if key in seen:
            continue
        seen.add(key)
        added = GRAPH_WEIGHT * other.confidence**2
        row = rivals.get(key)
        if row is None:
            rivals[key] = other._replace(
                confidence=round(added, 6), source_sense=sense, sense=sense.number - 1
            )
        elif row.confidence:
            confidence = round(row.confidence + (1 - row.confidence) * added, 6)
            paths = tuple(dict.fromkeys((*row.paths, *other.paths)))
            rivals[key] = row._replace(
                confidence=confidence, paths=paths, known=other.known, oneta=other.oneta
            )
    kept = (row for row in rivals.values() if row.confidence >= FLOOR)
    return sorted(kept, key=lambda row: (-row.confidence, row.target))


def words_of(language: str, forms: Set[str] | None = None, inventory: Inventory | None = None) -> list[Word]:
    """Return a language's words, or those so written, in each of their usual parts of speech."""
    inventory = inventory or bundled_inventory()
    lexicon = inventory.lexicon(language)
    weights = np.zeros((len(lexicon.forms), len(PARTS_OF_SPEECH)))
    np.add.at(weights, (lexicon.word, inventory.concepts.pos[lexicon.concept]), lexicon.weight)
    is_usual = (weights >= MIN_POS_SHARE * weights.sum(axis=1, keepdims=True)) & lexicon.is_word[
        :, np.newaxis
    ]
    words = (
        Word(lexicon.forms[word], PARTS_OF_SPEECH[pos], language)
        for word, pos in np.argwhere(is_usual).tolist()
    )
    return [word for word in words if forms is None or word.form in forms]
