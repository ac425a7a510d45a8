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
    translation_turtle,
)


def dictionary_statements(
    name: str,
    pairs: Collection[tuple[str, str]],
    links: Iterable[Link],
    iris: Iris,
    senses: Iterable[Sense] = (),
) -> Iterator[bytes]:
    """Yield a dictionary's lexicons, entries, senses and translations as blocks of N-Triples.

    `pairs` are its pairs of languages, each in alphabetical order.
    """
    paragraphs = _Writer(iris.dictionary(name), pairs, iris).paragraphs(links, senses)
    return ntriples.blocks_of(parsed(pieces(paragraphs)))


class _Writer:
    def __init__(self, dictionary: str, pairs: Collection[tuple[str, str]], iris: Iris) -> None:
        self._dictionary = dictionary
        self._iris = iris
        # TIAD's OTIC client finds a translation set by its two languages, so each pair has a set of its own.
        self._sets = {
            pair: f"<{dictionary}/{'-'.join(pair)}>" if len(pairs) > 1 else f"<{dictionary}>"
            for pair in pairs
        }
        self._entry_nodes: dict[Entry, str] = {}
        self._first_variants: dict[tuple[Word, Word], tuple[str, ...]] = {}

    def paragraphs(self, links: Iterable[Link], senses: Iterable[Sense]) -> Iterator[str]:
        yield from self._sets_and_lexicons()
        described_senses = set()
        for link in links:
            for entry in (link.left, link.right):
                if entry not in self._entry_nodes:
                    yield self._entry(entry)
            sense = link.source_sense
            if sense and sense.key not in described_senses:
                described_senses.add(sense.key)
                yield stated_sense_turtle(sense, self._entry_nodes[link.left], self._iris)
            yield self._translation(link)
        for sense in senses:
            if sense.key not in described_senses:
                yield from self._untranslated(sense)

    def _sets_and_lexicons(self) -> Iterator[str]:
        for (first, second), node in self._sets.items():
            yield f"{node} a vartrans:TranslationSet ; lime:language {literal(first)}, {literal(second)} .\n"
            if len(self._sets) > 1:
                yield f"<{self._dictionary}> dct:hasPart {node} .\n"
        for language in sorted({language for pair in self._sets for language in pair}):
            yield lexicon_turtle(language, self._iris)

    def _entry(self, entry: Entry) -> str:
        word = entry.word
        node = f"<{entry.iri or self._iris.word(word)}>"
        form = f"<{entry.form_iri or self._iris.form(word)}>"
        self._entry_nodes[entry] = node
        # Only its own source can say which form of an entry with an IRI is the canonical one.
        description = entry_turtle(node, form, entry, is_canonical=not entry.iri)
        return f"<{self._iris.lexicon(word.language)}> lime:entry {node} .\n{description}"

    def _untranslated(self, sense: Sense) -> Iterator[str]:
        """Yield a sense whose glosses hold no term."""
        entry = Entry(sense.headword, sense.headword.form, "")
        if entry not in self._entry_nodes:
            yield self._entry(entry)
        yield stated_sense_turtle(sense, self._entry_nodes[entry], self._iris)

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
            senses = sense_turtle(source, self._entry_nodes[link.left], notes)
        target = f"<{link.right_sense or minted + '/target'}>"
        notes = text_property("tiad:analysis", link.right.analysis)
        senses += sense_turtle(target, self._entry_nodes[link.right], notes)

        first, second = sorted((link.left.word.language, link.right.word.language))
        member_of = self._sets[first, second]
        node = f"<{link.iri or minted}>"
        return translation_turtle(member_of, node, source, target, "vartrans:Translation", more) + senses

    def _minted(self, link: Link) -> str:
        """Name a link. Two words may be linked again with other tags or in another sense, under a new IRI."""
        words = link.left.word, link.right.word
        sense = link.source_sense.key if link.source_sense else link.sense
        variant = link.left.analysis, link.right.analysis, link.direction, sense
        iri = self._iris.translation(*words)
        if self._first_variants.setdefault(words, variant) == variant:
            return iri
        return f"{iri}/{short_digest(variant)}"
