"""Links out: from our entries to those of other lexicons, and the links that users state themselves."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.words import Entry, Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.rdf.licenses import CC0
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.turtle import entry_turtle, parsed, pieces
from tiad_rdf.rdf.vocab import OWL, RDF
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.sources.locate import Source
from tiad_rdf.sources.rdf.parsing import read_statements
from tiad_rdf.sources.rdf.shapes import Facts
from tiad_rdf.sources.wikidata import CREDIT, lexeme_entries

SAME_AS = f"{OWL}sameAs"

Triple = tuple[str, str, str]
"""Three IRIs."""

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_MAPPINGS = {SAME_AS, *(f"{_SKOS}{kind}Match" for kind in ("exact", "close", "broad", "narrow", "related"))}
_BLANK = re.compile(r"/node/[0-9a-f]{16}/\d+/blank-\d+")
"""The IRI that a source's blank node was given, which is nothing for the world to follow."""


@dataclass(frozen=True)
class Links:
    """What one source offers to link to."""

    entries: Mapping[Word, str]
    """The IRI of each word for which the lexicon has just one entry."""
    ambiguous: int
    """The number of words for which it has several."""
    stated: Sequence[Triple]
    """The links that it states itself. In a lexicon, only `owl:sameAs` and SKOS's matches count as links."""
    license: str
    credit: str

    @classmethod
    def read(cls, blocks: Iterable[bytes], label: str = "") -> Self:
        """Read a source's statements. With the `label` of its file, refuse a source that offers nothing."""
        facts, stated, has_forms = Facts(), dict[Triple, None](), False
        with without_collector():
            for block in blocks:
                facts.add(block)
                has_forms |= b"#writtenRep> " in block or b"#lemma> " in block
                stated |= dict.fromkeys(_between_iris(block, only_mappings=has_forms))
            found = list(facts.lexicon.entries())
        nodes: dict[Word, set[str]] = {}
        for entry in found:
            if entry.word.pos:
                nodes.setdefault(entry.word, set()).add(entry.iri)
        ambiguous = sum(len(own) > 1 for own in nodes.values())
        entries = {word: iri for word, (iri, *rivals) in nodes.items() if not (rivals or _BLANK.search(iri))}
        links = [link for link in stated if link[1] in _MAPPINGS or not (found or has_forms)]
        if label and not (entries or ambiguous or links):
            cause = (
                "none of its entries has an IRI, a written form with a language, and a part of speech"
                if found or has_forms
                else "it holds no lexical entry, and no statement that joins two IRIs"
            )
            raise TiadError(f"{label} offers nothing to link to: {cause}. Give an OntoLex lexicon, or links.")
        return cls(entries, ambiguous, links, *facts.rights())

    @property
    def summary(self) -> str:
        counts = {
            "word{} to link to": len(self.entries),
            "ambiguous word{} left out": self.ambiguous,
            "stated link{}": len(self.stated),
        }
        return ", ".join(f"{n:,} {noun.format('s' * (n != 1))}" for noun, n in counts.items() if n)

    def matches(self, entries: Iterable[tuple[Word, str]]) -> list[Triple]:
        """Link each of our entries, given as its word and IRI, to the lexicon's only entry for that word."""
        found = ((iri, self.entries.get(word, iri)) for word, iri in entries)
        return sorted({(ours, SAME_AS, theirs) for ours, theirs in found if ours != theirs})

    def statements(self, entries: Iterable[Entry], iris: Iris) -> Iterator[bytes]:
        """Yield the matches of a store's entries as blocks of N-Triples."""
        known = (entry for entry in entries if entry.word in self.entries)
        links = self.matches((entry.word, entry.iri or iris.word(entry.word)) for entry in known)
        return map(str.encode, pieces(lines([link]) for link in links))


def lines(links: Iterable[Triple]) -> str:
    """Return links as N-Triples."""
    return "".join(f"<{subject}> <{predicate}> <{object_}> .\n" for subject, predicate, object_ in links)


def _between_iris(block: bytes, *, only_mappings: bool) -> Iterator[Triple]:
    if only_mappings and b"#sameAs> " not in block and b"Match> " not in block:
        return
    for subject, predicate, object_ in ntriples.statements(block):
        is_link = predicate[1:-1] in _MAPPINGS if only_mappings else predicate != f"<{RDF}type>"
        if is_link and object_[0] == "<" and object_[1] != "<" and not _BLANK.search(subject + object_):
            yield subject[1:-1], predicate[1:-1], object_[1:-1]


def source_statements(source: Source, iris: Iris) -> Iterator[bytes]:
    """Yield RDF as it is, and Wikidata's JSON as the OntoLex entries of its lexemes."""
    if source.kind not in ("rdf", "wikidata"):
        raise TiadError(
            f"{source.label} is neither RDF nor Wikidata's lexemes, so it has no IRIs to link to. "
            "To read its translations, load it without --links."
        )
    for number, file in enumerate(source.files, 1):
        nodes = f"{iris.nodes(source.digest)}{number}/"
        if source.kind == "rdf":
            yield from read_statements(file, nodes)
        else:
            yield from ntriples.blocks_of(parsed(pieces(_lexemes(file, nodes))))


def _lexemes(file: InputFile, nodes: str) -> Iterator[str]:
    yield f"<{nodes}dataset> a void:Dataset ; dct:license <{CC0}> ; dct:creator {literal(CREDIT)} .\n"
    # Wikidata gives a lemma no IRI, so its form gets one as a blank node would.
    for number, entry in enumerate(lexeme_entries(file), 1):
        yield entry_turtle(f"<{entry.iri}>", f"<{nodes}lemma-{number}>", entry)
