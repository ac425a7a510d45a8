"""A source dictionary as OntoLex, in the shape of Apertium RDF."""

from collections.abc import Collection, Iterable, Iterator

from tiad_rdf.model.words import Entry, Link, Sense, Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris, short_digest
from tiad_rdf.rdf.meanings import stated_sense_turtle
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.turtle import (
    entry_turtle,
    lexicon_turtle,
    parsed,
    pieces,
    sense_turtle,
    text_property,
)

Pairs = Collection[tuple[str, str]]
"""A dictionary's pairs of languages, each in alphabetical order."""


def entry_statements(
    pairs: Pairs, entries: Iterable[Entry], senses: Iterable[Sense], iris: Iris
) -> Iterator[bytes]:
    """Yield a dictionary's lexicons with their entries, as blocks of N-Triples."""
    return ntriples.blocks_of(parsed(pieces(_lexicons(pairs, entries, senses, iris))))


def translation_statements(
    name: str, pairs: Pairs, links: Iterable[Link], senses: Iterable[Sense], iris: Iris
) -> Iterator[bytes]:
    """Yield a dictionary's translations with their senses, as blocks of N-Triples."""
    paragraphs = _Writer(iris.dictionary(name), pairs, iris).paragraphs(links, senses)
    return ntriples.blocks_of(parsed(pieces(paragraphs)))


def _lexicons(pairs: Pairs, entries: Iterable[Entry], senses: Iterable[Sense], iris: Iris) -> Iterator[str]:
    for language in sorted({language for pair in pairs for language in pair}):
        yield lexicon_turtle(language, iris)
    headwords = (Entry(sense.headword, sense.headword.form, "") for sense in senses)
    # Entries that differ only in their tags of Apertium have one description.
    for entry in dict.fromkeys(entry._replace(analysis="") for entry in _with_headwords(entries, headwords)):
        node = _entry_node(entry, iris)
        form = f"<{entry.form_iri or iris.form(entry.word)}>"
        yield f"<{iris.lexicon(entry.word.language)}> lime:entry {node} .\n"
        # Only its own source can say which form of an entry with an IRI is the canonical one.
        yield entry_turtle(node, form, entry, is_canonical=not entry.iri)


def _with_headwords(entries: Iterable[Entry], headwords: Iterable[Entry]) -> Iterator[Entry]:
    """Yield some entries, and then the headwords that have none because their glosses hold no term."""
    words = set()
    for entry in entries:
        words.add(entry.word)
        yield entry
    yield from (headword for headword in headwords if headword.word not in words)


def _entry_node(entry: Entry, iris: Iris) -> str:
    return f"<{entry.iri or iris.word(entry.word)}>"


class _Writer:
    def __init__(self, dictionary: str, pairs: Pairs, iris: Iris) -> None:
        self._dictionary = dictionary
        self._iris = iris
        # TIAD's OTIC client finds a translation set by its two languages, so each pair has a set of its own.
        self._sets = {
            pair: f"<{dictionary}/{'-'.join(pair)}>" if len(pairs) > 1 else f"<{dictionary}>"
            for pair in pairs
        }
        self._first_variants: dict[tuple[Word, Word], tuple[str, ...]] = {}

    def paragraphs(self, links: Iterable[Link], senses: Iterable[Sense]) -> Iterator[str]:
        for (first, second), node in self._sets.items():
            yield f"{node} a vartrans:TranslationSet ; lime:language {literal(first)}, {literal(second)} .\n"
            if len(self._sets) > 1:
                yield f"<{self._dictionary}> dct:hasPart {node} .\n"
        entry_nodes = {}
        for link in links:
            if link.source_sense:
                entry_nodes[link.left.word] = _entry_node(link.left, self._iris)
            yield self._translation(link)
        for sense in senses:
            entry = entry_nodes.get(sense.headword) or f"<{self._iris.word(sense.headword)}>"
            yield stated_sense_turtle(sense, entry, self._iris)

    def _translation(self, link: Link) -> str:
        minted = self._minted(link)
        more = text_property("tiad:direction", link.direction)
        label = text_property("tiad:senseLabel", link.sense)
        if link.source_sense:
            source = f"<{self._iris.sense(link.source_sense)}>"
            more += f" ; tiad:place {link.place}"
            senses = f"{source} a ontolex:LexicalSense{label} .\n" if label else ""
        else:
            source = f"<{link.left_sense or minted + '/source'}>"
            notes = text_property("tiad:analysis", link.left.analysis) + label
            senses = sense_turtle(source, _entry_node(link.left, self._iris), notes)
        target = f"<{link.right_sense or minted + '/target'}>"
        notes = text_property("tiad:analysis", link.right.analysis)
        senses += sense_turtle(target, _entry_node(link.right, self._iris), notes)

        first, second = sorted((link.left.word.language, link.right.word.language))
        member_of = self._sets[first, second]
        node = f"<{link.iri or minted}>"
        return (
            f"\n{member_of} vartrans:trans {node} .\n{node} a vartrans:Translation ;\n"
            f"  vartrans:source {source} ;\n  vartrans:target {target}{more} .\n{senses}"
        )

    def _minted(self, link: Link) -> str:
        """Name a link. Two words may be linked again with other tags or in another sense, under a new IRI."""
        words = link.left.word, link.right.word
        sense = link.source_sense.key if link.source_sense else link.sense
        variant = link.left.analysis, link.right.analysis, link.direction, sense
        iri = self._iris.translation(*words)
        if self._first_variants.setdefault(words, variant) == variant:
            return iri
        return f"{iri}/{short_digest(variant)}"
