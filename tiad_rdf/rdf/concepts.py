"""A source dictionary's concepts as OntoLex: each concept once, and the entries that evoke it."""

from collections.abc import Iterable, Iterator

from tiad_rdf.model.concepts import ConceptWords
from tiad_rdf.model.words import Entry
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.rdf.meanings import concept_turtle
from tiad_rdf.rdf.turtle import entry_turtle, parsed, pieces


def concept_statements(dictionary: str, concepts: Iterable[ConceptWords], iris: Iris) -> Iterator[bytes]:
    """Yield the concepts of the dictionary with some name, as blocks of N-Triples."""
    return ntriples.blocks_of(parsed(pieces(_paragraphs(dictionary, concepts, iris))))


def _paragraphs(dictionary: str, concepts: Iterable[ConceptWords], iris: Iris) -> Iterator[str]:
    described: set[Entry] = set()
    for concept, entries in concepts:
        node = f"<{iris.concept(concept)}>"
        yield concept_turtle(concept, iris)
        yield f"{node} dct:isPartOf <{iris.dictionary(dictionary)}> .\n"
        for entry in entries:
            entry_node = f"<{entry.iri or iris.word(entry.word)}>"
            yield f"{entry_node} ontolex:evokes {node} .\n"
            if entry not in described:
                described.add(entry)
                form = f"<{entry.form_iri or iris.form(entry.word)}>"
                yield f"<{iris.lexicon(entry.word.language)}> lime:entry {entry_node} .\n"
                yield entry_turtle(entry_node, form, entry, is_canonical=not entry.iri)
