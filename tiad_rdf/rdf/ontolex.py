"""A run as OntoLex and vartrans, in Turtle. docs/rdf-model.md describes the shape."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from tiad_rdf.model.run import Run
from tiad_rdf.model.verdicts import Verdict, pair
from tiad_rdf.model.words import Entry, Translation, Word
from tiad_rdf.rdf.iris import Iris, slug
from tiad_rdf.rdf.metadata import metadata
from tiad_rdf.rdf.ntriples import literal

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def turtle(run: Run) -> Iterator[str]:
    """Yield the run in whole pieces of Turtle, without the prefixes."""
    paragraphs = chain(
        [metadata(run)], _Paragraphs(run), verdict_turtle(run.verdicts.values(), Iris(run.base_iri))
    )
    while piece := "".join(islice(paragraphs, 2000)):
        yield piece


def verdict_turtle(verdicts: Iterable[Verdict], iris: Iris) -> Iterator[str]:
    """Yield each verdict with its provenance. It names its words, so it needs no run beside it."""
    for verdict in verdicts:
        node = iris.verdict(verdict.first, verdict.second)
        text = (
            f"\n<{node}> a tiad:Verdict ;\n"
            f"  tiad:word <{iris.word(verdict.first)}>, <{iris.word(verdict.second)}> ;\n"
            f"  tiad:accepted {'true' if verdict.accepted else 'false'} ;\n"
            f"  prov:generatedAtTime {literal(verdict.time)}^^xsd:dateTime"
        )
        if verdict.reviewer:
            text += f" ;\n  prov:wasAttributedTo <{node}/reviewer> .\n"
            text += f"<{node}/reviewer> a prov:Agent ; foaf:name {literal(verdict.reviewer)}"
        yield f"{text} .\n"


class _Paragraphs:
    """Each translation, and then each entry that one mentions."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._iris = Iris(run.base_iri)
        self._set = self._iris.run(run.source, run.target, run.name)
        self._evidence = run.evidence()
        self._minter = Iris(self._evidence.base_iri)
        self._entries: dict[Word, str] = {}
        self._concepts: set[str] = set()

    def __iter__(self) -> Iterator[str]:
        yield from map(self._translation, self._run.translations)
        yield from (
            self._description(self._evidence.entries[word], node) for word, node in self._entries.items()
        )

    def _node(self, iri: str) -> str:
        same = self._minter.base == self._iris.base
        return f"<{iri if same else self._minter.rebase(iri, self._iris.base)}>"

    def _entry(self, word: Word) -> str:
        node = self._entries.get(word)
        if node is None:
            node = self._entries[word] = self._node(self._evidence.entries[word].iri)
        return node

    def _translation(self, row: Translation) -> str:
        iri = f"{self._set}/{slug(row.source)}/{slug(row.target)}"
        source, target = self._entry(row.source), self._entry(row.target)
        more = after = concept = ""
        if pivots := [self._entry(path[0]) for path in row.paths if len(path) == 1]:
            more += f" ;\n  tiad:pivot {', '.join(dict.fromkeys(pivots))}"
        if origins := self._evidence.origins.get((row.source, row.target)):
            more += f" ;\n  prov:wasDerivedFrom {', '.join(map(self._node, origins))}"
        if len(pivots) < len(row.paths):
            for number, path in enumerate((path for path in row.paths if len(path) > 1), 1):
                more += f" ;\n  tiad:path <{iri}/path/{number}/1>"
                after += self._steps(f"{iri}/path/{number}", path)
        if row.known:
            more += " ;\n  tiad:known true"
        if row.fallback:
            more += " ;\n  tiad:fallback true"
        if self._run.verdicts and (judged := pair(row.source, row.target)) in self._run.verdicts:
            more += f" ;\n  tiad:verdict <{self._iris.verdict(*judged)}>"
        if row.sense is not None:
            node = f"<{self._set}/sense/{slug(row.source)}/{row.sense}>"
            concept = f" ; ontolex:isLexicalizedSenseOf {node}"
            if node not in self._concepts:
                self._concepts.add(node)
                after += f"{node} a ontolex:LexicalConcept ; ontolex:isEvokedBy {source} .\n"
        return (
            f"\n<{self._set}> vartrans:trans <{iri}> .\n"
            f"<{iri}> a vartrans:Translation, tiad:InferredTranslation ;\n"
            f"  vartrans:source <{iri}/source> ;\n"
            f"  vartrans:target <{iri}/target> ;\n"
            f"  lexinfo3:translationConfidence {row.confidence:.6f}{more} .\n"
            f"<{iri}/source> a ontolex:LexicalSense ; ontolex:isSenseOf {source}{concept} .\n"
            f"<{iri}/target> a ontolex:LexicalSense ; ontolex:isSenseOf {target}{concept} .\n"
            f"{after}"
        )

    def _steps(self, iri: str, path: tuple[Word, ...]) -> str:
        text = ""
        for number, word in enumerate(path, 1):
            following = f" ; tiad:next <{iri}/{number + 1}>" if number < len(path) else ""
            text += f"<{iri}/{number}> a tiad:Step ; tiad:through {self._entry(word)}{following} .\n"
        return text

    def _description(self, entry: Entry, node: str) -> str:
        word, form = entry.word, self._node(entry.form_iri)
        pos = f" lexinfo:partOfSpeech lexinfo:{word.pos} ;" if word.pos else ""
        written = (
            word.form if entry.literal == word.form or _NOT_IN_XML.search(entry.literal) else entry.literal
        )
        return (
            f"\n{node} a ontolex:LexicalEntry ;{pos}\n  ontolex:lexicalForm {form} .\n"
            f"{form} a ontolex:Form ; ontolex:writtenRep {literal(written, entry.tag or word.language)} .\n"
        )
