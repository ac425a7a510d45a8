"""Parsing runs and verdicts back from the RDF that we wrote for them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from tiad_rdf.errors import TiadError
from tiad_rdf.model.glosses import read_gloss
from tiad_rdf.model.normal import normal_form, normal_language
from tiad_rdf.model.run import Evidence, Input, in_order, reviewed
from tiad_rdf.model.verdicts import Pair, Verdict, VerdictIndex, VerdictsByKey, pair
from tiad_rdf.model.words import Concept, Entry, Sense, Translation, Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris, off_page, word_in_slug
from tiad_rdf.rdf.runs import title_of
from tiad_rdf.rdf.vocab import ILI, LEXINFO, ONTOLEX, PREFIXES, XSD
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.writers.result import Result

_INCOMPLETE = "The inferred dictionary is incomplete, or is not as tiad-rdf wrote it."
_ANY_BASE = Iris("")


@cache
def term_for(name: str) -> str:
    """Return a prefixed name as N-Triples writes it."""
    prefix, _, local = name.partition(":")
    return f"<{PREFIXES[prefix]}{local}>"


def lines_of_runs(runs: Iterable[str]) -> re.Pattern[bytes]:
    """Return a pattern for the lines that name anything under some runs, or under their bases' verdicts."""
    names = _names_under(runs)
    return re.compile(rf"(?m)^(?:\S+ \S+ )?(?:{names}).*\n".encode())


def lines_for_runs(runs: Iterable[str]) -> re.Pattern[bytes]:
    """Return a pattern for the lines that a `Description` needs to read some runs among other data."""
    of_senses_and_concepts = r"<\S*[/#](?:sense/[0-9a-f]{16}|concept/[^/\s]+/[^/\s]+)>"
    of_entries = rf"\S+ <(?:{ONTOLEX}(?:lexicalForm|writtenRep)|{LEXINFO}(?:partOfSpeech|gender))>"
    return re.compile(f"(?m)^(?:{_names_under(runs)}|{of_senses_and_concepts}|{of_entries}).*\n".encode())


def _names_under(runs: Iterable[str]) -> str:
    patterns = set()
    for run in runs:
        base, _, name = run.rpartition("run/")
        # In a release, most IRIs stand behind the `#` of a page.
        start = rf"<{re.escape(base)}(?:[^#>\s]*#)?"
        patterns.add(f"{start}(?:run/{re.escape(name)}[/#>]|review/)")
    return "|".join(sorted(patterns))


class Description:
    """Statements that we wrote, looked up by subject and prefixed property."""

    @without_collector()
    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._objects: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for block in blocks:
            for subject, predicate, term in ntriples.statements(block):
                self._objects[predicate][subject].append(term)
        # Files that were joined repeat the statements that they share.
        for objects in self._objects.values():
            for terms in objects.values():
                if len(terms) > 1:
                    terms[:] = dict.fromkeys(terms)

    def verdicts(self) -> list[Verdict]:
        return [self._verdict(node) for node in self.instances("tiad:Verdict")]

    def run(self) -> Result:
        """Return the one run that the statements describe, with the verdicts among them."""
        runs = self.runs()
        if len(runs) != 1:
            raise TiadError(_INCOMPLETE)
        return runs[0]

    @without_collector()
    def runs(self) -> list[Result]:
        """Return each run that the statements describe, with the verdicts among them."""
        try:
            verdicts = {verdict.key: verdict for verdict in self.verdicts()}
            return [_RunReader(self, node).read(verdicts) for node in sorted(self.instances("tiad:Run"))]
        except (ValueError, IndexError, TypeError) as error:
            raise TiadError(_INCOMPLETE) from error

    def instances(self, class_: str) -> list[str]:
        term = term_for(class_)
        return [node for node, classes in self._objects[term_for("rdf:type")].items() if term in classes]

    def terms(self, node: str, name: str) -> list[str]:
        """Return all the values of a node's property, as N-Triples writes them."""
        return self._objects[term_for(name)].get(node, [])

    def term(self, node: str, name: str) -> str:
        """Return the first value of a node's property as N-Triples writes it, or "" if it has none."""
        terms = self.terms(node, name)
        return terms[0] if terms else ""

    def text(self, node: str, name: str) -> str:
        """Return the text or the IRI of that value."""
        return ntriples.value(self.term(node, name))

    def _verdict(self, node: str) -> Verdict:
        def words(name: str) -> list[Word]:
            return [_ANY_BASE.word_at(ntriples.value(term)) for term in self.terms(node, name)]

        first, second = pair(*words("tiad:word"))
        return Verdict(
            first,
            second,
            accepted=self.text(node, "tiad:accepted") == "true",
            time=self.text(node, "prov:generatedAtTime"),
            reviewer=self.text(self.term(node, "prov:wasAttributedTo"), "foaf:name"),
            added=self.text(node, "tiad:added") == "true",
            preferred_for=tuple(sorted(word.language for word in words("tiad:preferredFor"))),
            sense=self.text(node, "tiad:senseKey"),
        )


class _RunReader:
    """Reads one run, and gathers its evidence on the way."""

    def __init__(self, description: Description, node: str) -> None:
        self._terms = description.terms
        self._term = description.term
        self._text = description.text
        self._node = node
        self._source = self._text(node, "tiad:sourceLanguage")
        self._target = self._text(node, "tiad:targetLanguage")
        self._base = ntriples.value(node).rpartition(f"run/{self._source}-{self._target}/")[0]
        if not self._base:
            raise ValueError(node)
        self._entries: dict[Word, Entry] = {}
        self._pivots: dict[str, Word] = {}
        self._origins: dict[Pair, tuple[str, ...]] = {}
        self._analyses: dict[Pair, tuple[str, str]] = {}
        self._glosses: dict[Pair, tuple[str, ...]] = {}
        self._senses = {sense: self._sense(sense) for sense in self._terms(node, "tiad:sourceSense")}

    def read(self, verdicts: VerdictsByKey) -> Result:
        node = self._node
        activity = self._terms(node, "prov:wasGeneratedBy")[0]
        rows = sorted(self._scored_rows(VerdictIndex(verdicts)), key=in_order)
        senses = sorted(self._senses.values(), key=lambda sense: (sense.headword, sense.number))
        evidence = Evidence(self._base, self._entries, self._origins, self._analyses, self._glosses)
        publisher = self._term(node, "dct:publisher")
        result = Result(
            source=self._source,
            target=self._target,
            name=self._text(node, "tiad:name"),
            translations=tuple(rows),
            senses=tuple(senses),
            scorer=self._text(activity, "tiad:scorer"),
            settings=dict(map(self._setting, self._terms(activity, "tiad:setting"))),
            inputs=tuple(map(self._input, self._terms(activity, "prov:used"))),
            version=self._text(activity, "tiad:version"),
            base_iri=self._base,
            evidence=lambda: evidence,
            publisher=self._text(publisher, "foaf:name") or ntriples.value(publisher),
            license=self._text(node, "dct:license"),
        )
        title = self._text(node, "dct:title")
        if title != title_of(result):
            result = replace(result, title=title)
        return reviewed(result, verdicts)

    def _scored_rows(self, verdicts: VerdictIndex) -> Iterator[Translation]:
        """Yield the rows as their scorer gave them, without those that only a verdict put there."""
        for node in self._terms(self._node, "vartrans:trans"):
            row = self._translation(node)
            verdict = verdicts.on(row) if self._term(node, "tiad:verdict") else None
            if verdict is None:
                yield row
                continue
            scorer_confidence = self._text(node, "tiad:scorerConfidence")
            has_no_grounds = row.confidence == 1 and not row.is_supported and not row.proposed_by
            if scorer_confidence:
                yield row._replace(confidence=float(scorer_confidence))
            elif not (verdict.is_certain_from(self._source) or has_no_grounds):
                yield row

    def _translation(self, node: str) -> Translation:
        _run, _languages, _name, source_slug, target_slug, *_ = self._path_of(node).split("/")
        source = word_in_slug(source_slug, self._source)
        target = word_in_slug(target_slug, self._target)
        source_sense = self._terms(node, "vartrans:source")[0]
        target_sense = self._terms(node, "vartrans:target")[0]
        self._note_entry(source, source_sense)
        self._note_entry(target, target_sense)
        self._note_evidence((source, target), node, source_sense, target_sense)

        paths = [(self._pivot(entry),) for entry in self._terms(node, "tiad:pivot")]
        long_paths = [tuple(self._steps(step)) for step in self._terms(node, "tiad:path")]
        oneta = self._text(node, "tiad:onetaScore")
        return Translation(
            source,
            target,
            float(self._text(node, "lexinfo3:translationConfidence")),
            (*paths, *long_paths),
            known=bool(self._term(node, "tiad:known")),
            sense=self._group_number(target_sense),
            fallback=bool(self._term(node, "tiad:fallback")),
            oneta=float(oneta) if oneta else None,
            source_sense=self._senses.get(source_sense),
            concept=self._concept(self._term(node, "tiad:concept")),
            proposed_by=self._text(self._term(node, "prov:wasAttributedTo"), "foaf:name"),
        )

    def _path_of(self, node: str) -> str:
        """Return the path under the base of a translation or a sense, which may stand on a page."""
        return off_page(ntriples.value(node).removeprefix(self._base))

    def _note_entry(self, word: Word, sense: str) -> None:
        """Keep the entry that a sense belongs to. Of its spellings, that of the word counts."""
        if word in self._entries:
            return
        entries = self._readings(self._terms(sense, "ontolex:isSenseOf")[0])
        spelt_alike = (entry for entry in entries if entry.word.form == word.form)
        entry = next(spelt_alike, entries[0]._replace(literal=word.form))
        self._entries[word] = entry._replace(word=word)

    def _note_evidence(self, words: Pair, node: str, source_sense: str, target_sense: str) -> None:
        self._origins[words] = tuple(map(ntriples.value, self._terms(node, "prov:wasDerivedFrom")))
        if source_sense in self._senses:
            source_analysis = self._text(node, "tiad:sourceAnalysis")
        else:
            source_analysis = self._text(source_sense, "tiad:analysis")
            glosses = self._terms(source_sense, "tiad:gloss")
            if glosses:
                self._glosses[words] = tuple(map(ntriples.value, glosses))
        if source_analysis:
            self._analyses[words] = source_analysis, self._text(target_sense, "tiad:analysis")

    def _sense(self, node: str) -> Sense:
        """Return a sense that the source states. Its glosses are parsed again, as the RDF has their texts."""
        _word, language, headword_slug, _sense, key = self._path_of(node).split("/")
        headword = word_in_slug(headword_slug, language)
        self._note_entry(headword, node)
        glosses = [
            read_gloss(text, normal_language(tag), headword.pos)
            for text, tag in map(ntriples.read_literal, self._terms(node, "skos:definition"))
        ]
        first_gloss = self._text(node, "tiad:gloss")
        glosses.sort(key=lambda gloss: gloss.text != first_gloss)
        number = int(self._text(node, "tiad:senseNumber"))
        return Sense(headword, key, number, tuple(glosses), self._text(node, "dct:identifier"))

    def _group_number(self, sense: str) -> int | None:
        group = self._term(sense, "ontolex:isLexicalizedSenseOf")
        if not group:
            return None
        # Files from before tiad:senseNumber have the number at the end of the group's IRI.
        return int(self._text(group, "tiad:senseNumber") or ntriples.value(group).rpartition("/")[2])

    def _concept(self, node: str) -> Concept | None:
        if not node:
            return None
        return Concept(
            source=self._text(node, "tiad:conceptSource"),
            key=self._text(node, "dct:identifier"),
            definition=self._text(node, "skos:definition"),
            ili=self._text(node, "wn:ili").removeprefix(ILI),
        )

    def _steps(self, step: str) -> Iterator[Word]:
        seen = set()
        while step and step not in seen:
            seen.add(step)
            yield self._pivot(self._terms(step, "tiad:through")[0])
            step = self._term(step, "tiad:next")

    def _pivot(self, node: str) -> Word:
        if node not in self._pivots:
            entry = self._readings(node)[0]
            self._entries.setdefault(entry.word, entry)
            self._pivots[node] = entry.word
        return self._pivots[node]

    def _readings(self, node: str) -> list[Entry]:
        """Return an entry once for each of its spellings."""
        pos = _local_name(self._term(node, "lexinfo:partOfSpeech"))
        gender = " ".join(sorted(map(_local_name, self._terms(node, "lexinfo:gender"))))
        entries = []
        for form in self._terms(node, "ontolex:lexicalForm"):
            for text, tag in map(ntriples.read_literal, self._terms(form, "ontolex:writtenRep")):
                word = Word(normal_form(text), pos, normal_language(tag))
                entries.append(Entry(word, text, tag, ntriples.value(node), ntriples.value(form), gender))
        return entries

    def _input(self, node: str) -> Input:
        return Input(
            name=self._text(node, "dct:title"),
            digest=self._text(node, "tiad:sha256"),
            license=self._text(node, "dct:license"),
            credit=self._text(node, "tiad:credit"),
        )

    def _setting(self, node: str) -> tuple[str, str | int | float]:
        name = self._text(node, "tiad:name")
        term = self._terms(node, "rdf:value")[0]
        text = ntriples.value(term)
        if term.endswith(f"<{XSD}integer>"):
            return name, int(text)
        if term.endswith(f"<{XSD}decimal>"):
            return name, float(text)
        if term.endswith(f"<{XSD}boolean>"):
            return name, text == "true"
        return name, text


def _local_name(term: str) -> str:
    return ntriples.value(term).rpartition("#")[2]
