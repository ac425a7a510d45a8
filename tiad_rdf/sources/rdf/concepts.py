"""Finding concepts in RDF: those that senses and entries point to, and those of a SKOS thesaurus."""

import re
from collections.abc import Iterable, Mapping

from tiad_rdf.model.words import Entry
from tiad_rdf.rdf import ntriples
from tiad_rdf.sources.links import LinkMaker
from tiad_rdf.sources.rdf.entries import Lexicon, Objects
from tiad_rdf.sources.rdf.roles import DATASETS

_ILI = re.compile(r"/(i\d+)>$")


class ConceptFinder:
    """Gives a maker the concepts in some statements, which are sorted by their roles."""

    def __init__(self, of: Mapping[str, Objects], lexicon: Lexicon, maker: LinkMaker) -> None:
        self._of = of
        self._lexicon = lexicon
        self._maker = maker

    def add_exported(self) -> None:
        """Add the concepts that tiad-rdf wrote for a source dictionary."""
        for node, entries in self._members("concept").items():
            if node in self._of["concept source"]:
                key = self._text("identifier", node) or ntriples.value(node)
                self._maker.add_concept(key, entries, self._text("definition", node), self._ili(node))

    def add_shared(self, role: str) -> None:
        """Add what senses or entries point to in a role. Each part of speech gives a concept of its own."""
        groups: dict[tuple[str, str], list[Entry]] = {}
        definitions: dict[str, str] = {}
        for node, entries in self._members(role).items():
            if node in self._of["concept source"]:
                continue
            # Wordnets have their own synsets, which meet in the interlingual index.
            shared = self._of["index"].get(node, [node])[0]
            definitions[shared] = definitions.get(shared) or self._text("definition", node)
            for entry in entries:
                groups.setdefault((shared, entry.word.pos), []).append(entry)
        for (shared, pos), entries in groups.items():
            key = f"{ntriples.value(shared)} {pos}".strip()
            self._maker.add_concept(key, entries, definitions[shared], _ili_in([shared]))

    def add_thesaurus(self) -> None:
        """Add each SKOS concept, whose labels are its words."""
        labels = {
            node: self._labels(node)
            for node in self._of["preferred label"]
            if DATASETS.isdisjoint(self._of["type"].get(node, ()))
        }
        languages = {entry.word.language for entries in labels.values() for entry in entries}
        if not self._maker.wanted <= languages:
            self._maker.wanted = frozenset()  # The option was meant for another source.
        for node, entries in labels.items():
            self._maker.add_concept(ntriples.value(node), entries, self._text("definition", node))

    def _members(self, role: str) -> dict[str, list[Entry]]:
        members: dict[str, list[Entry]] = {}
        for sense_or_entry, nodes in self._of[role].items():
            for node in nodes:
                members.setdefault(node, []).extend(self._lexicon.at(sense_or_entry, None))
        return members

    def _labels(self, node: str) -> list[Entry]:
        terms = self._of["preferred label"][node] + self._of["other label"].get(node, [])
        entries = (self._maker.entry(*ntriples.read_literal(term)) for term in terms if term.startswith('"'))
        return [entry for entry in entries if entry]

    def _text(self, role: str, node: str) -> str:
        """Return a node's text in a role: the English one, or else the first."""
        texts = [ntriples.read_literal(term) for term in self._of[role].get(node, ()) if term.startswith('"')]
        english = [text for text, tag in texts if tag.partition("-")[0] == "en"]
        return next(iter(english or [text for text, _ in texts]), "")

    def _ili(self, node: str) -> str:
        return _ili_in(self._of["index"].get(node, ()))


def _ili_in(nodes: Iterable[str]) -> str:
    found = (_ILI.search(node) for node in nodes)
    return next((match[1] for match in found if match), "")
