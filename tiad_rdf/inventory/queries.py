"""How near two words are in meaning, which `check` asks."""

from enum import IntEnum

from tiad_rdf.inventory.bundled import Inventory, bundled_inventory
from tiad_rdf.inventory.concepts import Kind
from tiad_rdf.model.words import Word


class Relation(IntEnum):
    """How near two words are in meaning. A greater one is nearer."""

    UNKNOWN = 0
    """The inventory lacks one of the words."""
    UNRELATED = 1
    NEIGHBOURS = 2
    """Many languages have one word for a concept of each, or the two translate one English word."""
    SYNONYMS = 3
    """They share a concept."""


def relation(one: Word, other: Word, inventory: Inventory | None = None) -> Relation:
    """Tell how near two words of any languages are. Case, hyphens and parts of speech do not count."""
    inventory = inventory or bundled_inventory()
    if not (inventory.has(one.language) and inventory.has(other.language)):
        return Relation.UNKNOWN
    first, second = (inventory.concepts_of(word.form, word.language) for word in (one, other))
    if not (first and second):
        return Relation.UNKNOWN
    if first & second:
        return Relation.SYNONYMS
    if _near(first, one.language, inventory) & second or _near(second, other.language, inventory) & first:
        return Relation.NEIGHBOURS
    return Relation.UNRELATED


def _near(concepts: set[int], language: str, inventory: Inventory) -> set[int]:
    """Return the neighbours of some concepts.

    A gloss has none, so the senses of its English terms stand in.
    """
    neighbours, english = inventory.concepts.neighbours, inventory.lexicon("en")
    near = set()
    for concept in concepts:
        near.update(neighbours.indices[neighbours.indptr[concept] : neighbours.indptr[concept + 1]].tolist())
        if inventory.concepts.kind[concept] == Kind.GLOSS and language != "en":
            for word, _ in inventory.words_for(concept, "en"):
                near.update(english.concept[english.links_of(word)].tolist())
    return near
