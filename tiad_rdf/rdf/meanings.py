"""Senses that a dictionary states, and concepts, as Turtle."""

from tiad_rdf.model.words import Concept, Sense
from tiad_rdf.rdf.iris import Iris, segment
from tiad_rdf.rdf.turtle import sense_turtle, text_literal, text_property
from tiad_rdf.rdf.vocab import ILI


def stated_sense_turtle(sense: Sense, entry: str, iris: Iris) -> str:
    """Describe a dictionary's sense with its author's glosses, given the node of its entry."""
    node = f"<{iris.sense(sense)}>"
    more = text_property("tiad:senseKey", sense.key) + f" ; tiad:senseNumber {sense.number}"
    more += text_property("dct:identifier", sense.identifier)
    more += text_property("tiad:gloss", sense.gloss)
    more += definitions(sense)
    return f"\n{entry} ontolex:sense {node} .\n" + sense_turtle(node, entry, more)


def definitions(sense: Sense) -> str:
    """Return each gloss of a sense as a further property, tagged with its language."""
    texts = (text_literal(gloss.text, gloss.language) for gloss in sense.glosses if gloss.text)
    return "".join(f" ; skos:definition {text}" for text in texts)


def concept_turtle(concept: Concept, iris: Iris) -> str:
    """Describe a concept of a wordnet, a termbase or the inventory."""
    more = text_property("tiad:conceptSource", concept.source) + text_property("dct:identifier", concept.key)
    more += text_property("rdfs:label", concept.definition or concept.key)
    more += text_property("skos:definition", concept.definition)
    return f"\n<{iris.concept(concept)}> a ontolex:LexicalConcept{more}{index_link(concept)} .\n"


def index_link(concept: Concept) -> str:
    """Return a concept's place in the interlingual index as a further property, or nothing if it has none."""
    return f" ; wn:ili <{ILI}{segment(concept.ili)}>" if concept.ili else ""
