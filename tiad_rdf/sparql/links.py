"""Links out: from our entries to those of other lexicons, and the links that users state themselves."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.words import Entry, Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris, segment
from tiad_rdf.rdf.licenses import CC0
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.turtle import entry_turtle, parsed, pieces
from tiad_rdf.rdf.vocab import ILI, ONTOLEX, OWL, RDF, SKOS
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.sources.locate import Source
from tiad_rdf.sources.rdf.parsing import read_statements
from tiad_rdf.sources.rdf.shapes import Facts
from tiad_rdf.sources.wikidata import CREDIT, lexeme_entries
from tiad_rdf.sources.wordnets import indexed_words

SAME_AS = f"{OWL}sameAs"
_DENOTES = f"{ONTOLEX}denotes"

Triple = tuple[str, str, str]
"""The IRIs of a subject, a predicate and an object."""

_MAPPINGS = {SAME_AS, *(f"{SKOS}{kind}Match" for kind in ("exact", "close", "broad", "narrow", "related"))}
_BLANK = re.compile(r"/node/[0-9a-f]{16}/\d+/blank-\d+")
"""The IRI that a source's blank node was given, which is nothing for the world to follow."""


@dataclass(frozen=True)
class Links:
    """What one source offers to link to."""

    entries: Mapping[Word, str]
    """The IRI of each word for which the lexicon has just one entry."""
    ambiguous: int
    """The number of words for which it has several."""
    meanings: Mapping[Word, Sequence[str]]
    """For each word of a wordnet that gives its entries no IRIs, its meanings in the interlingual index."""
    stated: Sequence[Triple]
    """The links that it states itself. In a lexicon, only `owl:sameAs` and SKOS's matches count as links."""
    license: str
    credit: str

    @classmethod
    def read(cls, blocks: Iterable[bytes], label: str = "") -> Self:
        """Read a source's statements. With the `label` of its file, refuse a source that offers nothing."""
        facts = Facts()
        stated: dict[Triple, None] = {}
        has_forms = False
        with without_collector():
            for block in blocks:
                facts.add(block)
                has_forms |= b"#writtenRep> " in block or b"#lemma> " in block
                stated |= dict.fromkeys(_between_iris(block, only_mappings=has_forms))
            found = list(facts.lexicon.entries())
        is_lexicon = bool(found) or has_forms
        nodes: dict[Word, set[str]] = {}
        for entry in found:
            if entry.word.pos:
                nodes.setdefault(entry.word, set()).add(entry.iri)
        sole = {word: min(iris) for word, iris in nodes.items() if len(iris) == 1}
        entries = {word: iri for word, iri in sole.items() if not _BLANK.search(iri)}
        meanings = {word: _indexes(facts, iri) for word, iri in sole.items() if word not in entries}
        links = cls(
            entries,
            len(nodes) - len(sole),
            {word: indexes for word, indexes in meanings.items() if indexes},
            _mappings(stated) if is_lexicon else list(stated),
            *facts.rights(),
        )
        if label and not links.summary:
            cause = (
                "none of its entries has an IRI, a written form with a language, and a part of speech"
                if is_lexicon
                else "it holds no lexical entry, and no statement that joins two IRIs"
            )
            raise TiadError(f"{label} offers nothing to link to: {cause}. Give an OntoLex lexicon, or links.")
        return links

    @property
    def summary(self) -> str:
        counts = {
            "word{} to link to": len(self.entries) + len(self.meanings),
            "ambiguous word{} left out": self.ambiguous,
            "stated link{}": len(self.stated),
        }
        phrases = (
            f"{count:,} {noun.format('' if count == 1 else 's')}" for noun, count in counts.items() if count
        )
        return ", ".join(phrases)

    def matches(self, entries: Iterable[tuple[Word, str]]) -> list[Triple]:
        """Link each of our entries, given as its word and IRI, to the lexicon's entry or to its meanings."""
        found = set()
        for word, ours in entries:
            if self.entries.get(word, ours) != ours:
                found.add((ours, SAME_AS, self.entries[word]))
            found.update((ours, _DENOTES, index) for index in self.meanings.get(word, ()))
        return sorted(found)

    def statements(self, entries: Iterable[Entry], iris: Iris) -> Iterator[bytes]:
        """Yield the matches of a store's entries as blocks of N-Triples."""
        known = (entry for entry in entries if entry.word in self.entries or entry.word in self.meanings)
        links = self.matches((entry.word, entry.iri or iris.word(entry.word)) for entry in known)
        return map(str.encode, pieces(lines([link]) for link in links))


def _mappings(links: Iterable[Triple]) -> list[Triple]:
    return [(subject, predicate, object_) for subject, predicate, object_ in links if predicate in _MAPPINGS]


def _indexes(facts: Facts, entry: str) -> list[str]:
    return [iri for iri in facts.concepts_of(entry) if iri.startswith(ILI)]


def lines(links: Iterable[Triple]) -> str:
    """Return links as N-Triples."""
    return "".join(f"<{subject}> <{predicate}> <{object_}> .\n" for subject, predicate, object_ in links)


def _between_iris(block: bytes, *, only_mappings: bool) -> Iterator[Triple]:
    if only_mappings and b"#sameAs> " not in block and b"Match> " not in block:
        return
    for subject, predicate, object_ in ntriples.statements(block):
        is_iri = object_.startswith("<") and not object_.startswith("<<")
        name = ntriples.value(predicate)
        is_link = name in _MAPPINGS if only_mappings else name != f"{RDF}type"
        if is_link and is_iri and not _BLANK.search(subject + object_):
            yield ntriples.value(subject), name, ntriples.value(object_)


def source_statements(source: Source, iris: Iris) -> Iterator[bytes]:
    """Yield RDF as it is, and Wikidata's JSON and wordnets in WN-LMF as OntoLex entries."""
    if source.kind not in ("rdf", "wikidata", "wordnet"):
        raise TiadError(
            f"{source.label} is neither RDF, a wordnet nor Wikidata's lexemes, so it has no IRIs to link to. "
            "To read its translations, load it without --links."
        )
    if source.kind == "wordnet":
        yield from ntriples.blocks_of(parsed(pieces(_wordnet(source, f"{iris.nodes(source.digest)}1/"))))
        return
    for number, file in enumerate(source.files, 1):
        nodes = f"{iris.nodes(source.digest)}{number}/"
        if source.kind == "rdf":
            yield from read_statements(file, nodes)
        else:
            yield from ntriples.blocks_of(parsed(pieces(_lexemes(file, nodes))))


def _wordnet(source: Source, nodes: str) -> Iterator[str]:
    """WN-LMF gives an entry no IRI, so it gets one as a blank node would. Only the index can be linked to."""
    wordnet = indexed_words(source.files)
    if not wordnet.indexes:
        raise TiadError(f"{source.label} offers nothing to link to: none of its words' synsets has an `ili`.")
    license_ = f" ; dct:license <{wordnet.license}>" if wordnet.license else ""
    yield f"<{nodes}dataset> a void:Dataset{license_} ; dct:creator {literal(wordnet.credit)} .\n"
    for number, (entry, indexes) in enumerate(wordnet.indexes.items(), 1):
        node = f"<{nodes}blank-{number}>"
        yield entry_turtle(node, f"<{nodes}lemma-{number}>", entry)
        for index in indexes:
            yield f"{node} <{_DENOTES}> <{ILI}{segment(index)}> .\n"


def _lexemes(file: InputFile, nodes: str) -> Iterator[str]:
    yield f"<{nodes}dataset> a void:Dataset ; dct:license <{CC0}> ; dct:creator {literal(CREDIT)} .\n"
    # Wikidata gives a lemma no IRI, so its form gets one as a blank node would.
    for number, entry in enumerate(lexeme_entries(file), 1):
        yield entry_turtle(f"<{entry.iri}>", f"<{nodes}lemma-{number}>", entry)
