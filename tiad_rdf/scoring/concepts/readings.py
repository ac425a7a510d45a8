"""Which concept each term of a gloss means. A *reading* is a term with one of its concepts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tiad_rdf.inventory.arrays import Array, group_maxima, members
from tiad_rdf.inventory.bundled import Inventory
from tiad_rdf.inventory.concepts import NO_CONCEPT, PARTS_OF_SPEECH, Concepts, Kind
from tiad_rdf.inventory.lexicon import Lexicon, Mark
from tiad_rdf.scoring.concepts.context import Descriptions
from tiad_rdf.scoring.concepts.lookups import Lookup

OTHER_POS = 0.1
"""What is left of a reading's odds if its part of speech is not the gloss's."""
NOTE_GAIN = 30
CONTEXT_GAIN = 4
AGREEMENT_GAIN = 15
"""How much the odds grow with a fitting note, with the rest of the gloss, and with other terms' readings."""
CLEAR_FIT = 0.5
"""A note that fits a concept this well rules out the concepts that it fits less than half as well."""
CLASS_FIT = 2.0
"""What a concept gains if it is a kind of what the note names, and does not merely mention it."""
SURE_FIT = 1.0
WELL_KNOWN = 20
"""A note is beyond doubt if it fits this well a concept that has words in this many languages."""


@dataclass(frozen=True)
class Readings:
    """Each array has one value for each reading."""

    lookup: Array
    concept: Array
    closeness: Array
    """How close the concept's word is to the term, in spelling and part of speech."""
    prior: Array
    """Its probability from the term alone, among the term's concepts of one kind, times their closeness."""
    share: Array
    """The same, given the whole gloss."""
    note_fit: Array
    context_fit: Array
    is_ruled_out: Array
    is_surely_ruled_out: Array
    """Whether it is ruled out by a note that is beyond doubt."""
    shape: tuple[int, int]

    def matrix(self, values: Array, wanted: Array | bool = True) -> sparse.csr_array:
        """Return one value for each wanted reading as a matrix of lookups by concepts."""
        kept = (values > 0) & wanted
        entries = values[kept].astype(np.float32), (self.lookup[kept], self.concept[kept])
        return sparse.csr_array(entries, shape=self.shape)


def link_odds(lexicon: Lexicon, links: Array, concepts: Concepts, language: str) -> Array:
    """Return the odds that each link's word, on its own, means the link's concept."""
    concept = lexicon.concept[links]
    kind, languages = concepts.kind[concept], concepts.languages[concept].astype(np.float32)
    rank, uses = lexicon.rank[links].astype(np.float32), lexicon.uses[links].astype(np.float32)
    as_synset = languages * (1 + uses) ** 0.7 / (1 + rank) ** 0.5 if language == "en" else languages**1.5
    odds = np.select([kind == Kind.TABLE, kind == Kind.SYNSET], [languages**2, as_synset], 0.6**rank)
    odds *= np.where(concepts.marks[concept] & Mark.UNUSUAL, 0.3, 1)
    return np.asarray(odds * lexicon.weight[links])


def pos_fit(wanted: Array, found: Array) -> Array:
    """Compare parts of speech, given as places in PARTS_OF_SPEECH.

    With none wanted, names are less likely.
    """
    is_name = found == PARTS_OF_SPEECH.index("properNoun")
    fit = np.where((wanted == found) | (wanted == 0), 1, OTHER_POS)
    return np.where(is_name & (wanted <= PARTS_OF_SPEECH.index("noun")), 0.5, fit)


def shares_in_kinds(owner: Array, kind: Array, odds: Array, closeness: Array) -> Array:
    """Turn odds into shares of each owner's concepts of one kind.

    Glosses are no rivals, so theirs stay as they are.
    """
    group = owner * len(Kind) + kind
    totals = np.bincount(group, odds)
    best_closeness = group_maxima(group, closeness, len(totals))
    return np.where(kind == Kind.GLOSS, odds, odds / totals[group] * best_closeness[group])


def weigh_readings(
    lookups: Sequence[Lookup], inventory: Inventory, descriptions: Descriptions, target: str
) -> Readings:
    concepts = inventory.concepts
    lookup, concept, closeness, odds = _find_readings(lookups, inventory, target)
    kind = concepts.kind[concept]
    may_offend = np.array([one.may_offend for one in lookups])[lookup]
    is_offensive = (concepts.marks[concept] & Mark.OFFENSIVE) > 0
    odds *= np.where(is_offensive, np.where(may_offend, 3, 0.02), 1)
    prior = shares_in_kinds(lookup, kind, odds, closeness)

    note_fit, context_fit = np.zeros(len(lookup)), np.zeros(len(lookup))
    is_of_class = np.zeros(len(lookup), bool)
    has_context = np.array([bool(one.notes or one.context) for one in lookups])
    for reading in np.flatnonzero(has_context[lookup]).tolist():
        one, number = lookups[lookup[reading]], int(concept[reading])
        note_fit[reading] = descriptions.fit(one.notes, number)
        is_of_class[reading] = descriptions.is_kind_of(number, one.classes)
        context_fit[reading] = descriptions.fit(one.context, number)
    note_fit += CLASS_FIT * is_of_class
    # A note cannot choose a concept of another part of speech.
    note_fit[closeness < 0.5 * group_maxima(lookup, closeness, len(lookups))[lookup]] = 0
    best_fit = group_maxima(lookup, note_fit, len(lookups))[lookup]

    shape = len(lookups), len(concepts)
    agreement = _agreement(lookups, sparse.csr_array((np.sqrt(prior), (lookup, concept)), shape), concepts)
    gain = (1 + NOTE_GAIN * note_fit**1.5) * (1 + CONTEXT_GAIN * context_fit)
    gain *= 1 + AGREEMENT_GAIN * values_at(agreement, lookup, concept)
    share = shares_in_kinds(lookup, kind, odds * np.where(kind == Kind.GLOSS, gain**0.4, gain), closeness)
    fits_well = note_fit >= SURE_FIT
    # A concept with no place in WordNet cannot show what it is a kind of.
    may_be_of_class = fits_well & (concepts.broader[concept] == NO_CONCEPT)
    is_ruled_out = (best_fit >= CLEAR_FIT) & (note_fit < best_fit / 2) & ~may_be_of_class
    is_sure = ~is_ruled_out & fits_well & (concepts.languages[concept] >= WELL_KNOWN)
    return Readings(
        lookup=lookup,
        concept=concept,
        closeness=closeness,
        prior=prior,
        share=share,
        note_fit=note_fit,
        context_fit=context_fit,
        is_ruled_out=is_ruled_out,
        is_surely_ruled_out=is_ruled_out & np.isin(lookup, lookup[is_sure]),
        shape=shape,
    )


def values_at(matrix: sparse.csr_array, rows: Array, columns: Array) -> Array:
    """Return a matrix's value at each row and column."""
    if not len(rows):
        return np.zeros(0, np.float32)
    matrix.sum_duplicates()
    return np.asarray(matrix[rows, columns])


def _find_readings(lookups: Sequence[Lookup], inventory: Inventory, target: str) -> list[Array]:
    """Return each reading's lookup, concept, closeness and odds."""
    concepts = inventory.concepts
    has_target_word = np.diff(inventory.names(target).indptr) > 0
    numbered = [(number, match) for number, lookup in enumerate(lookups) for match in lookup.matches]
    parts = []
    for language in sorted({match.language for _, match in numbered}):
        lexicon = inventory.lexicon(language)
        numbers, matches = zip(*(pair for pair in numbered if pair[1].language == language), strict=True)
        owner, links = members(lexicon.starts, np.array([match.word for match in matches]))
        concept = lexicon.concept[links]
        wanted = np.array([PARTS_OF_SPEECH.index(match.pos) for match in matches])[owner]
        closeness = np.array([match.closeness for match in matches], float)[owner]
        closeness *= pos_fit(wanted, concepts.pos[concept])
        odds = closeness * link_odds(lexicon, links, concepts, language)
        closeness *= np.where(lexicon.marks[links] & Mark.INDIRECT, 0.6, 1)
        # An English word stands in the glosses of many languages, and only the target's lead anywhere.
        is_useful = (concepts.kind[concept] != Kind.GLOSS) | has_target_word[concept]
        parts.append([column[is_useful] for column in (np.array(numbers)[owner], concept, closeness, odds)])
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def _agreement(lookups: Sequence[Lookup], likely: sparse.csr_array, concepts: Concepts) -> sparse.csr_array:
    """Return for each lookup how far the other terms of its sense have each concept, or one near it."""
    by_sense: dict[int, list[int]] = {}
    for number, lookup in enumerate(lookups):
        by_sense.setdefault(lookup.sense, []).append(number)
    others = sparse.lil_array((len(lookups), len(lookups)))
    for number, lookup in enumerate(lookups):
        others.rows[number] = [other for other in by_sense[lookup.sense] if other != number]
        others.data[number] = [1.0] * len(others.rows[number])
    supported = others.tocsr() @ likely
    return supported + supported @ concepts.neighbours
