"""A run as Turtle: its translations in OntoLex, and its metadata in VoID, DCAT and PROV."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count, groupby

from tiad_rdf.model.run import Run
from tiad_rdf.model.verdicts import Verdict
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.rdf.iris import Iris, run_path, short_digest, slug
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.turtle import entry_turtle, filled, pieces, sense_turtle, text_property, translation_turtle

_CLASSES = "vartrans:Translation, tiad:InferredTranslation"


def turtle(run: Run, release: object = None) -> Iterator[str]:
    """Yield the run in whole pieces of Turtle, without the prefixes."""
    verdicts = verdict_turtle(run.verdicts.values(), Iris(run.base_iri))
    return pieces(chain([metadata(run, release)], _Paragraphs(run), verdicts))


def run_iri(run: Run) -> str:
    """Name a run's translation set. All that the run alone owns lies under it."""
    return run.base_iri + run_path(run.key)


def rows_turtle(run: Run) -> Iterator[str]:
    """Yield only the translations and their entries. Those of one source word depend on no other's."""
    return pieces(_Paragraphs(run))


def sense_groups(rows: Iterable[Translation]) -> dict[tuple[Word, int], str]:
    """Return the path under its run of each source word's numbered sense.

    The path follows from the group's words, so an IRI is kept only while it names the same group.
    """
    members = defaultdict(list)
    for row in rows:
        if row.sense is not None:
            members[row.source, row.sense].append(slug(row.target))
    return {key: f"sense/{slug(key[0])}/{short_digest(sorted(own))}" for key, own in members.items()}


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
        if verdict.added:
            text += " ;\n  tiad:added true"
        for word in (verdict.first, verdict.second):
            if word.language in verdict.preferred_for:
                text += f" ;\n  tiad:preferredFor <{iris.word(word)}>"
        if verdict.reviewer:
            text += f" ;\n  prov:wasAttributedTo <{node}/reviewer> .\n"
            text += f"<{node}/reviewer> a prov:Agent ; foaf:name {literal(verdict.reviewer)}"
        yield f"{text} .\n"


class _Paragraphs:
    """Each translation, and then each entry that one mentions."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._iris = Iris(run.base_iri)
        self._set = run_iri(run)
        self._evidence = run.evidence()
        self._minter = Iris(self._evidence.base_iri)
        self._entries: dict[Word, str] = {}
        self._groups = sense_groups(run.translations)
        self._concepts: set[str] = set()
        self._scored = {(row.source, row.target): row.confidence for row in run.overruled}

    def __iter__(self) -> Iterator[str]:
        for _, rows in groupby(self._run.translations, lambda row: (row.source.form, row.pos)):
            yield from map(self._translation, rows, count(1))
        for word, node in self._entries.items():
            entry = self._evidence.entries.get(word) or self._minter.entry(word)
            yield entry_turtle(node, self._node(entry.form_iri), entry)

    def _node(self, iri: str) -> str:
        same = self._minter.base == self._iris.base
        return f"<{iri if same else self._minter.rebase(iri, self._iris.base)}>"

    def _entry(self, word: Word) -> str:
        node = self._entries.get(word)
        if node is None:
            entry = self._evidence.entries.get(word) or self._minter.entry(word)
            node = self._entries[word] = self._node(entry.iri)
        return node

    def _translation(self, row: Translation, rank: int) -> str:
        iri = f"{self._set}/{slug(row.source)}/{slug(row.target)}"
        source, target = self._entry(row.source), self._entry(row.target)
        more = (
            f" ;\n  tiad:sourceForm {literal(row.source.form, row.source.language)} ;"
            f" tiad:targetForm {literal(row.target.form, row.target.language)} ;"
            f"{f' tiad:partOfSpeech lexinfo:{row.pos} ;' if row.pos else ''} tiad:rank {rank} ;"
            f"\n  lexinfo3:translationConfidence {row.confidence:.6f}"
        )
        if row.oneta is not None:
            more += f" ; tiad:onetaScore {row.oneta:.6f}"
        after = concept = ""
        if pivots := [self._entry(path[0]) for path in row.paths if len(path) == 1]:
            more += f" ;\n  tiad:pivot {', '.join(dict.fromkeys(pivots))}"
        if origins := self._evidence.origins.get((row.source, row.target)):
            more += f" ;\n  prov:wasDerivedFrom {', '.join(map(self._node, origins))}"
        if len(pivots) < len(row.paths):
            for path in (path for path in row.paths if len(path) > 1):
                steps = f"{iri}/path/{short_digest(f'{word.language}/{slug(word)}' for word in path)}"
                more += f" ;\n  tiad:path <{steps}/1>"
                after += self._steps(steps, path)
        if row.known:
            more += " ;\n  tiad:known true"
        if row.fallback:
            more += " ;\n  tiad:fallback true"
        if verdict := self._run.verdict_on(row):
            more += f" ;\n  tiad:verdict <{self._iris.verdict(*verdict.pair)}>"
            if (scored := self._scored.get((row.source, row.target))) is not None:
                more += f" ;\n  tiad:scorerConfidence {scored:.6f}"
        if row.sense is not None:
            node = f"<{self._set}/{self._groups[row.source, row.sense]}>"
            concept = f" ; ontolex:isLexicalizedSenseOf {node}"
            if node not in self._concepts:
                self._concepts.add(node)
                after += f"{node} a ontolex:LexicalConcept ; ontolex:isEvokedBy {source} ; "
                after += f"tiad:senseNumber {row.sense} .\n"
        left, right = self._evidence.analyses.get((row.source, row.target), ("", ""))
        glosses = "".join(
            text_property("tiad:gloss", text) for text in self._evidence.glosses.get(row[:2], ())
        )
        senses = f"<{iri}/source>", f"<{iri}/target>"
        return (
            translation_turtle(f"<{self._set}>", f"<{iri}>", *senses, _CLASSES, more)
            + sense_turtle(senses[0], source, concept + text_property("tiad:analysis", left) + glosses)
            + sense_turtle(senses[1], target, concept + text_property("tiad:analysis", right))
            + after
        )

    def _steps(self, iri: str, path: tuple[Word, ...]) -> str:
        text = ""
        for number, word in enumerate(path, 1):
            following = f" ; tiad:next <{iri}/{number + 1}>" if number < len(path) else ""
            text += f"<{iri}/{number}> a tiad:Step ; tiad:through {self._entry(word)}{following} .\n"
        return text


def title_of(run: Run) -> str:
    return run.title or f"Inferred {run.source}-{run.target} dictionary ({run.name})"


def metadata(run: Run, release: object = None) -> str:
    """Return the translation set, with the version of any release, its activity and its inputs."""
    return filled("run.ttl", run=run, iri=run_iri(run), title=title_of(run), release=release)
