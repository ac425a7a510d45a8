"""Parsing runs and verdicts back from the RDF that we wrote for them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cache

from tiad_rdf.errors import TiadError
from tiad_rdf.model.normal import normal_form, normal_language
from tiad_rdf.model.run import Evidence, Input, in_order, reviewed
from tiad_rdf.model.verdicts import Pair, Verdict, VerdictIndex, VerdictsByKey, pair
from tiad_rdf.model.words import Entry, Translation, Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris, word_in_slug
from tiad_rdf.rdf.runs import title_of
from tiad_rdf.rdf.vocab import PREFIXES, XSD
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.writers.result import Result

_INCOMPLETE = "The inferred dictionary is incomplete, or is not as tiad-rdf wrote it."


@cache
def term_for(name: str) -> str:
    prefix, _, local = name.partition(":")
    return f"<{PREFIXES[prefix]}{local}>"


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
        self._entries: dict[Word, Entry] = {}
        self._pivots: dict[str, Word] = {}
        self._analyses: dict[Pair, tuple[str, str]] = {}
        self._glosses: dict[Pair, tuple[str, ...]] = {}

    def verdicts(self) -> list[Verdict]:
        found = []
        for node in self._instances("tiad:Verdict"):
            words = pair(*(Iris("").word_at(word[1:-1]) for word in self._all(node, "tiad:word")))
            accepted, added = (self._text(node, name) == "true" for name in ("tiad:accepted", "tiad:added"))
            time = self._text(node, "prov:generatedAtTime")
            reviewer = self._text(f"{node[:-1]}/reviewer>", "foaf:name")
            preferred = sorted(
                Iris("").word_at(word[1:-1]).language for word in self._all(node, "tiad:preferredFor")
            )
            found.append(Verdict(*words, accepted, time, reviewer, added, tuple(preferred)))
        return found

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
            return [self._run(node, verdicts) for node in sorted(self._instances("tiad:Run"))]
        except (ValueError, IndexError, TypeError) as error:
            raise TiadError(_INCOMPLETE) from error

    def _run(self, node: str, verdicts: VerdictsByKey) -> Result:
        self._entries, self._pivots, self._analyses, self._glosses = {}, {}, {}, {}
        source, target = self._text(node, "tiad:sourceLanguage"), self._text(node, "tiad:targetLanguage")
        base, activity = node[1:].rsplit("run/", 1)[0], self._all(node, "prov:wasGeneratedBy")[0]
        if not node.startswith(f"<{base}run/{source}-{target}/"):
            raise ValueError(node)
        rows = {iri: self._translation(iri, source, target) for iri in self._all(node, "vartrans:trans")}
        origins = {
            (row.source, row.target): tuple(term[1:-1] for term in self._all(iri, "prov:wasDerivedFrom"))
            for iri, row in rows.items()
        }
        index = VerdictIndex(verdicts)
        for iri, row in list(rows.items()) if verdicts else ():
            verdict = index.on(row)
            if scored := self._text(iri, "tiad:scorerConfidence"):
                rows[iri] = row._replace(confidence=float(scored))
            elif (
                verdict
                and self._all(iri, "tiad:verdict")
                and (verdict.is_certain_from(source) or (row.confidence == 1 and not row.paths))
            ):
                del rows[iri]  # The scorer did not give it.
        evidence = Evidence(base, self._entries, origins, self._analyses, self._glosses)
        publisher = self._text(node, "dct:publisher")
        result = Result(
            source=source,
            target=target,
            name=self._text(node, "tiad:name"),
            translations=tuple(sorted(rows.values(), key=in_order)),
            scorer=self._text(activity, "tiad:scorer"),
            settings=dict(map(self._setting, self._all(activity, "tiad:setting"))),
            inputs=tuple(map(self._input, self._all(activity, "prov:used"))),
            version=self._text(activity, "tiad:version"),
            base_iri=base,
            evidence=lambda: evidence,
            publisher=self._text(f"<{publisher}>", "foaf:name") or publisher,
            license=self._text(node, "dct:license"),
        )
        title = self._text(node, "dct:title")
        return reviewed(result if title == title_of(result) else replace(result, title=title), verdicts)

    def _input(self, node: str) -> Input:
        names = "dct:title", "tiad:sha256", "dct:license", "tiad:credit"
        return Input(*(self._text(node, name) for name in names))

    def _translation(self, node: str, source: str, target: str) -> Translation:
        _, *slugs = node[:-1].rsplit("/", 2)
        words = [word_in_slug(text, language) for text, language in zip(slugs, (source, target), strict=True)]
        senses = [self._all(node, role)[0] for role in ("vartrans:source", "vartrans:target")]
        for word, sense in zip(words, senses, strict=True):
            if word not in self._entries:
                entries = self._readings(self._all(sense, "ontolex:isSenseOf")[0])
                same = (entry for entry in entries if entry.word.form == word.form)
                self._entries[word] = next(same, entries[0]._replace(literal=word.form))._replace(word=word)
        if left := self._text(senses[0], "tiad:analysis"):
            self._analyses[words[0], words[1]] = left, self._text(senses[1], "tiad:analysis")
        if glosses := self._all(senses[0], "tiad:gloss"):
            self._glosses[words[0], words[1]] = tuple(map(ntriples.value, glosses))
        oneta = self._text(node, "tiad:onetaScore")
        paths = [(self._pivot(entry),) for entry in self._all(node, "tiad:pivot")]
        concept = self._text(senses[0], "ontolex:isLexicalizedSenseOf")
        # Files from before tiad:senseNumber have the number at the end of the concept's IRI.
        number = self._text(f"<{concept}>", "tiad:senseNumber") or concept.rpartition("/")[2]
        return Translation(
            words[0],
            words[1],
            float(self._text(node, "lexinfo3:translationConfidence")),
            (*paths, *(tuple(self._steps(step)) for step in self._all(node, "tiad:path"))),
            known=bool(self._all(node, "tiad:known")),
            sense=int(number) if concept else None,
            fallback=bool(self._all(node, "tiad:fallback")),
            oneta=float(oneta) if oneta else None,
        )

    def _steps(self, step: str) -> Iterator[Word]:
        seen = set()
        while step and step not in seen:
            seen.add(step)
            yield self._pivot(self._all(step, "tiad:through")[0])
            step = "".join(self._all(step, "tiad:next")[:1])

    def _pivot(self, node: str) -> Word:
        if node not in self._pivots:
            entry = self._readings(node)[0]
            self._pivots[node] = self._entries.setdefault(entry.word, entry).word
        return self._pivots[node]

    def _readings(self, node: str) -> list[Entry]:
        pos = self._text(node, "lexinfo:partOfSpeech").rpartition("#")[2]
        gender = " ".join(sorted(term[:-1].rpartition("#")[2] for term in self._all(node, "lexinfo:gender")))
        return [
            Entry(
                Word(normal_form(text), pos, normal_language(tag)), text, tag, node[1:-1], form[1:-1], gender
            )
            for form in self._all(node, "ontolex:lexicalForm")
            for text, tag in map(ntriples.read_literal, self._all(form, "ontolex:writtenRep"))
        ]

    def _setting(self, node: str) -> tuple[str, str | int | float]:
        term = self._all(node, "rdf:value")[0]
        text, datatype = ntriples.value(term), term.rpartition('"')[2].removeprefix(f"^^<{XSD}")
        numbers = {"integer>": int, "decimal>": lambda text: float(Decimal(text)), "boolean>": "true".__eq__}
        return self._text(node, "tiad:name"), numbers[datatype](text) if datatype in numbers else text

    def _instances(self, class_: str) -> list[str]:
        term = term_for(class_)
        return [node for node, classes in self._objects[term_for("rdf:type")].items() if term in classes]

    def _all(self, node: str, name: str) -> list[str]:
        return self._objects[term_for(name)].get(node, [])

    def _text(self, node: str, name: str) -> str:
        return next(map(ntriples.value, self._all(node, name)), "")
