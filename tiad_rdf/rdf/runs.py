"""A run as Turtle: its translations in OntoLex, and its metadata in VoID, DCAT and PROV."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

from tiad_rdf.model.run import Run, group_of
from tiad_rdf.model.verdicts import Verdict, key_of
from tiad_rdf.model.words import Concept, Entry, Translation, Word
from tiad_rdf.rdf.credit import resources_of
from tiad_rdf.rdf.iris import Iris, short_digest, slug
from tiad_rdf.rdf.meanings import concept_turtle, definitions, index_link, stated_sense_turtle
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.run_iris import Group, RunIris, run_iri
from tiad_rdf.rdf.turtle import (
    entry_turtle,
    filled,
    lexicon_turtle,
    pieces,
    sense_turtle,
    text_literal,
    text_property,
)

_CLASSES = "vartrans:Translation, tiad:InferredTranslation"


def turtle(run: Run, release: object = None, names: RunIris | None = None) -> Iterator[str]:
    """Yield a run as a file that stands alone, in whole pieces of Turtle without the prefixes."""
    names = names or RunIris.of(run)
    iris = Iris(run.base_iri)
    writer = _Writer(run, names)
    judged_words = sorted({word for verdict in run.verdicts.values() for word in verdict.pair})
    paragraphs = chain(
        [_head(run, names.dataset, release, stands_alone=True)],
        _summaries(run, names),
        writer.details(),
        writer.source_translations(),
        writer.entries(),
        writer.lexicons(),
        verdict_turtle(run.verdicts.values(), iris),
        (_word_turtle(word, iris) for word in judged_words),
    )
    return pieces(paragraphs)


def metadata(run: Run) -> str:
    """Return the translation set, its activity and its inputs, for a store's graph."""
    return _head(run, run_iri(run), None, stands_alone=False)


def _head(run: Run, iri: str, release: object, *, stands_alone: bool) -> str:
    return filled(
        "run.ttl",
        run=run,
        iri=iri,
        title=title_of(run),
        release=release,
        resources=resources_of(run),
        stands_alone=stands_alone,
    )


def summary_turtle(run: Run) -> Iterator[str]:
    """Yield what short queries read of each translation.

    Here and in the next two functions, what is said for one source word depends on no other's rows.
    """
    return pieces(_summaries(run, RunIris(run_iri(run), groups={})))


def detail_turtle(run: Run) -> Iterator[str]:
    """Yield the translations' senses and evidence."""
    return pieces(_Writer(run, RunIris.of(run)).details())


def entries_turtle(run: Run, *, with_lexicons: bool) -> Iterator[str]:
    """Yield the entries of the headwords, the translations and the pivots."""
    writer = _Writer(run, RunIris(run_iri(run), groups={}))
    writer.mention(words_of(run))
    return pieces(chain(writer.entries(), writer.lexicons() if with_lexicons else ()))


def words_of(run: Run) -> list[Word]:
    """Return a run's headwords, translations and pivots."""
    in_rows = (word for row in run.translations for word in chain(row.pair, *row.paths))
    return list(dict.fromkeys(chain(in_rows, (sense.headword for sense in run.senses))))


def title_of(run: Run) -> str:
    return run.title or f"Inferred {run.source}-{run.target} dictionary ({run.name})"


def verdict_turtle(verdicts: Iterable[Verdict], iris: Iris) -> Iterator[str]:
    """Yield each verdict with its provenance. It names its words, so it needs no run beside it."""
    for verdict in verdicts:
        node = iris.verdict(*verdict.pair, verdict.sense)
        text = (
            f"\n<{node}> a tiad:Verdict ;\n"
            f"  tiad:word <{iris.word(verdict.first)}>, <{iris.word(verdict.second)}> ;\n"
            f"  tiad:accepted {'true' if verdict.accepted else 'false'} ;\n"
            f"  prov:generatedAtTime {literal(verdict.time)}^^xsd:dateTime"
        )
        text += text_property("tiad:senseKey", verdict.sense)
        if verdict.added:
            text += " ;\n  tiad:added true"
        for word in verdict.pair:
            if word.language in verdict.preferred_for:
                text += f" ;\n  tiad:preferredFor <{iris.word(word)}>"
        if verdict.reviewer:
            text += f" ;\n  prov:wasAttributedTo <{node}/reviewer> .\n"
            text += f"<{node}/reviewer> a prov:Agent ; foaf:name {literal(verdict.reviewer)}"
        yield f"{text} .\n"


def _word_turtle(word: Word, iris: Iris) -> str:
    """Describe a word that a verdict names, as a store's normalised layer does."""
    pos = f" ; tiad:partOfSpeech lexinfo:{word.pos}" if word.pos else ""
    return f"\n<{iris.word(word)}> tiad:form {literal(word.form, word.language)}{pos} .\n"


class _Writer:
    """Yields the paragraphs of one run. It notes the words that they mention, which `entries` describes."""

    def __init__(self, run: Run, names: RunIris) -> None:
        self._run = run
        self._names = names
        self._set = f"<{names.dataset}>"
        self._iris = Iris(run.base_iri)
        self._evidence = run.evidence()
        self._evidence_iris = Iris(self._evidence.base_iri)
        self._entry_nodes: dict[Word, str] = {}

    def mention(self, words: Iterable[Word]) -> None:
        for word in words:
            self._entry_node(word)

    def details(self) -> Iterator[str]:
        """Yield each translation's senses and evidence, and then the groups, concepts and models named."""
        rows = self._run.translations
        groups: dict[Group, list[Translation]] = defaultdict(list)
        for row in rows:
            yield self._translation(row)
            if row.sense is not None:
                groups[row.source, row.sense].append(row)
        for group, members in groups.items():
            yield self._group(group, members)
        senses = chain(self._run.senses, (row.source_sense for row in rows if row.source_sense))
        for sense in {sense.key: sense for sense in senses}.values():
            yield stated_sense_turtle(sense, self._entry_node(sense.headword), self._iris)
            yield f"{self._set} tiad:sourceSense <{self._iris.sense(sense)}> .\n"
        for concept in dict.fromkeys(row.concept for row in rows if row.concept):
            yield concept_turtle(concept, self._iris)
        for name in dict.fromkeys(row.proposed_by for row in rows if row.proposed_by):
            yield f"\n{self._proposer(name)} a prov:Agent ; foaf:name {text_literal(name)} .\n"

    def source_translations(self) -> Iterator[str]:
        """Yield the source translations that the rows derive from, where we minted their IRIs.

        They are no `vartrans:Translation`, so that nobody who reads the file takes them for its content.
        """
        origins = (self._evidence.origins.get(row.pair, ()) for row in self._run.translations)
        for iri in dict.fromkeys(chain.from_iterable(origins)):
            if not self._evidence_iris.owns(iri):
                continue
            text = f"{self._node(iri)} a tiad:SourceTranslation"
            words = self._evidence_iris.words_of_translation(iri)
            if words:
                label = " = ".join(f"{word.form} ({word.language})" for word in words)
                entries = ", ".join(map(self._entry_node, words))
                text += f" ; rdfs:label {text_literal(label)} ; tiad:joins {entries}"
            yield f"{text} .\n"

    def entries(self) -> Iterator[str]:
        """Yield the entry of each word that has been mentioned."""
        for word, node in self._entry_nodes.items():
            entry = self._entry(word)
            yield entry_turtle(
                node, self._node(entry.form_iri), entry, is_canonical=self._is_canonical(entry)
            )

    def lexicons(self) -> Iterator[str]:
        """Yield a lexicon for each language, with the entries that have been mentioned."""
        for language in sorted({word.language for word in self._entry_nodes}):
            yield lexicon_turtle(language, self._iris)
        for word, node in self._entry_nodes.items():
            yield f"<{self._iris.lexicon(word.language)}> lime:entry {node} .\n"

    def _translation(self, row: Translation) -> str:
        iri = self._names.translation(row)
        source_entry = self._entry_node(row.source)
        target_entry = self._entry_node(row.target)
        source_analysis, target_analysis = self._evidence.analyses.get(row.pair, ("", ""))
        long_paths = {self._path_iri(iri, path): path for path in row.paths if len(path) > 1}
        more = self._grounds(row)
        more += "".join(f" ;\n  tiad:path <{path_iri}/1>" for path_iri in long_paths)
        in_group = ""
        if row.sense is not None:
            in_group = f" ; ontolex:isLexicalizedSenseOf <{self._names.group(row.source, row.sense)}>"

        if row.source_sense:
            # The sense is shared by all its translations, so this one's analysis cannot stand on it.
            source = f"<{self._iris.sense(row.source_sense)}>"
            more += text_property("tiad:sourceAnalysis", source_analysis)
            senses = ""
        else:
            source = f"<{iri}/source>"
            notes = in_group + text_property("tiad:analysis", source_analysis)
            for gloss in self._evidence.glosses.get(row.pair, ()):
                notes += text_property("tiad:gloss", gloss)
            senses = _sense_of_entry(source, source_entry, notes)
        target = f"<{iri}/target>"
        senses += _sense_of_entry(
            target, target_entry, in_group + text_property("tiad:analysis", target_analysis)
        )

        steps = "".join(self._steps(path_iri, path) for path_iri, path in long_paths.items())
        return f"\n<{iri}> vartrans:source {source} ;\n  vartrans:target {target}{more} .\n{senses}{steps}"

    def _grounds(self, row: Translation) -> str:
        """Return the further properties that say why a row was inferred."""
        more = ""
        pivots = dict.fromkeys(self._entry_node(path[0]) for path in row.paths if len(path) == 1)
        if pivots:
            more += f" ;\n  tiad:pivot {', '.join(pivots)}"
        origins = self._evidence.origins.get(row.pair)
        if origins:
            more += f" ;\n  prov:wasDerivedFrom {', '.join(map(self._node, origins))}"
        if row.concept:
            more += f" ;\n  tiad:concept <{self._iris.concept(row.concept)}>"
        if row.proposed_by:
            more += f" ;\n  prov:wasAttributedTo {self._proposer(row.proposed_by)}"
            more += f" ; tiad:supported {'true' if row.is_supported else 'false'}"
        if row.known:
            more += " ;\n  tiad:known true"
        if row.fallback:
            more += " ;\n  tiad:fallback true"
        return more

    def _group(self, group: Group, rows: list[Translation]) -> str:
        """Describe the meaning that some translations of a word share, given them with the best first."""
        word, number = group
        node = f"<{self._names.group(word, number)}>"
        sense = rows[0].source_sense
        concept = _best_concept(rows)
        meaning = sense.gloss if sense else ""
        meaning = meaning or ", ".join(row.target.form for row in rows)
        text = (
            f"\n{node} a ontolex:LexicalConcept ; ontolex:isEvokedBy {self._entry_node(word)} ;"
            f" tiad:senseNumber {number} ;\n  rdfs:label {text_literal(f'{word.form}: {meaning}')}"
        )
        if sense:
            text += definitions(sense)
        elif concept:
            text += text_property("skos:definition", concept.definition)
        if concept:
            text += index_link(concept)
        if sense:
            text += f" .\n<{self._iris.sense(sense)}> ontolex:isLexicalizedSenseOf {node}"
        return f"{text} .\n"

    def _is_canonical(self, entry: Entry) -> bool:
        """A source may give one entry several spellings, and OntoLex allows only one canonical form."""
        if entry.form_iri == f"{entry.iri}/form":
            return True
        return entry.form_iri == self._first_forms[entry.iri]

    @cached_property
    def _first_forms(self) -> dict[str, str]:
        """The smallest of each entry's form IRIs."""
        forms: dict[str, str] = {}
        for entry in self._evidence.entries.values():
            forms[entry.iri] = min(entry.form_iri, forms.get(entry.iri, entry.form_iri))
        return forms

    def _path_iri(self, translation: str, path: tuple[Word, ...]) -> str:
        return f"{translation}/path/{short_digest(f'{word.language}/{slug(word)}' for word in path)}"

    def _steps(self, iri: str, path: tuple[Word, ...]) -> str:
        text = ""
        for number, word in enumerate(path, 1):
            following = f" ; tiad:next <{iri}/{number + 1}>" if number < len(path) else ""
            text += f"<{iri}/{number}> a tiad:Step ; tiad:through {self._entry_node(word)}{following} .\n"
        return text

    def _proposer(self, name: str) -> str:
        return f"<{self._names.dataset}/proposer/{short_digest([name])}>"

    def _entry(self, word: Word) -> Entry:
        return self._evidence.entries.get(word) or self._evidence_iris.entry(word)

    def _entry_node(self, word: Word) -> str:
        if word not in self._entry_nodes:
            self._entry_nodes[word] = self._node(self._entry(word).iri)
        return self._entry_nodes[word]

    def _node(self, iri: str) -> str:
        """Return an IRI of the evidence as a node, under the run's base if we minted it."""
        return f"<{self._evidence_iris.rebase(iri, self._iris.base)}>"


def _summaries(run: Run, names: RunIris) -> Iterator[str]:
    """Yield each translation with its words, its rank, its scores and what a reviewer did to it."""
    iris = Iris(run.base_iri)
    scorer_confidences = {key_of(row): row.confidence for row in run.overruled}
    ranks = Counter[tuple[str, str, int]]()
    for row in run.translations:
        rivals = group_of(row)
        ranks[rivals] += 1
        node = f"<{names.translation(row)}>"
        text = (
            f"\n<{names.dataset}> vartrans:trans {node} .\n{node} a {_CLASSES} ;\n"
            f"  tiad:sourceForm {literal(row.source.form, row.source.language)} ;"
            f" tiad:targetForm {literal(row.target.form, row.target.language)}"
        )
        if row.source_sense:
            text += text_property("tiad:sourceGloss", row.source_sense.gloss)
        if row.pos:
            text += f" ; tiad:partOfSpeech lexinfo:{row.pos}"
        text += f" ; tiad:rank {ranks[rivals]} ;\n  lexinfo3:translationConfidence {row.confidence:.6f}"
        if row.oneta is not None:
            text += f" ; tiad:onetaScore {row.oneta:.6f}"
        if row.checked:
            text += " ;\n  tiad:checked true"
        verdict = run.verdict_on(row)
        if verdict:
            text += f" ;\n  tiad:verdict <{iris.verdict(*verdict.pair, verdict.sense)}>"
        if verdict and key_of(row) in scorer_confidences:
            text += f" ;\n  tiad:scorerConfidence {scorer_confidences[key_of(row)]:.6f}"
        yield f"{text} .\n"


def _sense_of_entry(node: str, entry: str, more: str) -> str:
    return f"{sense_turtle(node, entry, more)}{entry} ontolex:sense {node} .\n"


def _best_concept(rows: list[Translation]) -> Concept | None:
    """Return the concept of the first row that has one."""
    return next((row.concept for row in rows if row.concept), None)
