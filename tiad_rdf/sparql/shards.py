"""A store's graph in shards: blocks of statements, each with a cache key for all that it depends on.

The index and the exports are both made from them. The index keeps the shards whose keys are unchanged,
and waits with a shard until a query may read it.
"""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TypeVar

from tiad_rdf.model.run import Run, reviewed
from tiad_rdf.model.verdicts import Verdict, VerdictsByKey
from tiad_rdf.model.words import Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.concepts import concept_statements
from tiad_rdf.rdf.dictionaries import entry_statements, translation_statements
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.runs import detail_turtle, entries_turtle, metadata, summary_turtle, verdict_turtle
from tiad_rdf.rdf.turtle import parsed, pieces
from tiad_rdf.rdf.vocab import DCT, RDF, TIAD, XSD, expanded
from tiad_rdf.sparql import layer
from tiad_rdf.sparql.terms import Terms
from tiad_rdf.store.concepts import ConceptTable
from tiad_rdf.store.parts import Part
from tiad_rdf.store.snapshot import Snapshot
from tiad_rdf.writers.result import Result

Blocks = Callable[[], Iterator[bytes]]
_Item = TypeVar("_Item")

_ROWS_A_SLICE = 4000
"""A verdict changes the statements of one word, and so only that word's slice of a run is made again."""
_VERDICT_SLICES = 16
_AFTER_A_DECIMAL = f'"^^<{XSD}decimal> .\n'.encode()

# About how many statements each thing gives.
_OF_A_LINK = 10
_OF_A_LINK_IN_THE_LAYER = 5
_OF_A_LINKS_ENTRIES = 8
_OF_A_ROW = 9
"""In the summary. Its entries and its details have about twice as many each."""
_OF_A_VERDICT = 5

# The terms that tell the shards apart. Any term that is not listed may be in any shard.
_OF_FORMS = expanded("ontolex:writtenRep ontolex:lexicalForm ontolex:canonicalForm")
_OF_ENTRIES = _OF_FORMS | expanded("lexinfo:partOfSpeech lexinfo:gender lime:entry")
_OF_RUNS_ALONE = expanded(
    "tiad:InferredTranslation tiad:sourceForm tiad:sourceGloss tiad:targetForm tiad:rank tiad:onetaScore "
    "lexinfo3:translationConfidence tiad:checked tiad:verdict tiad:scorerConfidence "
    "tiad:Verdict tiad:accepted tiad:Run tiad:name tiad:scorer tiad:setting"
)
_NOT_OF_LINKS = _OF_RUNS_ALONE | _OF_ENTRIES
_OF_SUMMARIES = _OF_RUNS_ALONE | expanded(
    "vartrans:trans tiad:partOfSpeech dct:title void:entities prov:wasGeneratedBy rdf:value"
)


@dataclass(frozen=True)
class Shard:
    key: tuple[object, ...]
    """All that its statements depend on, beside the store's base IRI and the release."""
    blocks: Blocks
    """Yields its statements as N-Triples. Other shards may hold some of them too."""
    work: int = 0
    """About how many statements it has, for showing progress."""
    file: Path | None = None
    """A gzipped file that holds all its statements, if there is one."""
    lacks: frozenset[str] = frozenset()
    """Terms that it is known not to have. A shard that names none is in every index."""
    only: frozenset[str] = frozenset()
    """All the properties that it has, if those are known."""
    has_entries: bool = False
    """Whether it describes entries. Many queries read only their forms, so the index takes those apart."""

    def may_have(self, terms: Terms) -> bool:
        if terms is None:
            return True
        if self.only:
            return not terms.isdisjoint(self.only)
        return not self.lacks or not terms <= self.lacks

    def halves(self) -> Iterator["Shard"]:
        """Yield its entries' forms and then the rest, or just itself if it has no entries."""
        if not self.has_entries:
            yield self
            return
        work = self.work // 2
        forms = partial(_half, self.blocks, of_forms=True)
        yield Shard((*self.key, "forms"), forms, work, self.file, only=_OF_FORMS)
        rest = partial(_half, self.blocks, of_forms=False)
        yield Shard((*self.key, "rest"), rest, work, self.file, lacks=self.lacks | _OF_FORMS)


class Shards:
    """The graph of some contents under some verdicts. Listing its shards reads no part."""

    def __init__(self, snapshot: Snapshot, verdicts: VerdictsByKey) -> None:
        self._contents = snapshot.contents
        self._iris = snapshot.contents.iris
        self._verdicts = verdicts
        self._by_languages: dict[tuple[str, str], list[Verdict]] = defaultdict(list)
        for verdict in verdicts.values():
            self._by_languages[verdict.first.language, verdict.second.language].append(verdict)

        @lru_cache(maxsize=1)
        def reviewed_run(name: str) -> Result:
            return reviewed(snapshot.run(snapshot.contents.parts[name]), verdicts)

        @lru_cache(maxsize=1)
        def run_slices(name: str, count: int) -> list[Run]:
            return _sliced_run(reviewed_run(name), count)

        self._reviewed_run = reviewed_run
        self._run_slices = run_slices

    def __iter__(self) -> Iterator[Shard]:
        dictionaries = self._contents.of_kind("dictionary")
        if dictionaries:
            yield Shard(("kinds",), layer.kinds)
        for part in self._contents.parts.values():
            yield from self.of(part)
            if part.kind == "dictionary":
                work = _OF_A_LINK_IN_THE_LAYER * part.size
                yield Shard(("layer", part.key), partial(self._layer, part), work, lacks=_NOT_OF_LINKS)
            elif part.kind == "links":
                key = "matches", part.key, [dictionary.key for dictionary in dictionaries]
                yield Shard(key, partial(self._matches, part))
        yield from self.of_verdicts()

    def of_runs(self, runs: Iterable[Part]) -> Iterator[Shard]:
        """Yield some runs alone, with the verdicts on their languages and the words that those name."""
        for part in runs:
            yield from self._of_run(part, with_lexicons=True)
            verdicts = self._verdicts_on(part)
            for some in _sliced(verdicts, _VERDICT_SLICES, lambda verdict: verdict.first):
                words = sorted({word for verdict in some for word in verdict.pair})
                yield self._of_verdicts(some)
                yield Shard(("words", words), partial(layer.words, words, self._iris))

    def of(self, part: Part) -> Iterator[Shard]:
        """Yield what a part says itself, the given statements first."""
        files = self._contents.files(part)
        if part.has_statements:
            work = (_OF_A_LINK + _OF_A_LINKS_ENTRIES) * part.size
            yield Shard(("given", part.key), files.read_given, work, files.given, has_entries=True)
        if part.kind == "dictionary":
            yield Shard(("about", part.name, part.license, part.credit), partial(self._description, part))
            if not part.in_ontolex:
                yield from self._in_ontolex(part)
        elif part.kind == "run":
            # The sources have their lexicons, and TIAD's OTIC client reads only one for each language.
            yield from self._of_run(part, with_lexicons=False)

    def of_verdicts(self) -> Iterator[Shard]:
        for some in _sliced(self._verdicts.values(), _VERDICT_SLICES, lambda verdict: verdict.first):
            if some:
                yield self._of_verdicts(some)

    def _in_ontolex(self, part: Part) -> Iterator[Shard]:
        """Yield the OntoLex of a dictionary that came as something else."""
        table = self._contents.files(part).link_table

        def entries() -> Iterator[bytes]:
            read = table()
            yield from entry_statements(part.sizes, read.entries, read.senses, self._iris)
            yield from concept_statements(part.name, ConceptTable(read, part.name), self._iris)

        def translations() -> Iterator[bytes]:
            read = table()
            return translation_statements(part.name, part.sizes, read.links(), read.senses, self._iris)

        work = _OF_A_LINKS_ENTRIES * part.size
        yield Shard(("entries", part.key, part.name), entries, work, lacks=_OF_RUNS_ALONE, has_entries=True)
        work = _OF_A_LINK * part.size
        yield Shard(("translations", part.key, part.name), translations, work, lacks=_NOT_OF_LINKS)

    def _verdicts_on(self, run: Part) -> list[Verdict]:
        (languages,) = run.sizes
        return self._by_languages[languages]

    def _of_run(self, part: Part, *, with_lexicons: bool) -> Iterator[Shard]:
        verdicts = self._verdicts_on(part)
        yield Shard(("run", part.key, verdicts), lambda: _blocks([metadata(self._reviewed_run(part.name))]))

        def source_word(verdict: Verdict) -> Word:
            is_first = part.name.startswith(f"{verdict.first.language}-{verdict.second.language}/")
            return verdict.first if is_first else verdict.second

        count = part.size // _ROWS_A_SLICE + 1
        work = _OF_A_ROW * part.size // count
        aspects: dict[str, tuple[Callable[[Run], Iterator[str]], frozenset[str]]] = {
            "summaries": (summary_turtle, frozenset()),
            "entries": (partial(entries_turtle, with_lexicons=with_lexicons), _OF_SUMMARIES),
            "details": (detail_turtle, _OF_SUMMARIES | _OF_ENTRIES),
        }
        for aspect, (turtle, lacks) in aspects.items():
            for number, some in enumerate(_sliced(verdicts, count, source_word)):
                blocks = partial(self._run_statements, part.name, number, count, turtle)
                key = aspect, part.key, number, some, with_lexicons
                yield Shard(key, blocks, work, lacks=lacks, has_entries=aspect == "entries")

    def _run_statements(
        self, name: str, number: int, count: int, turtle: Callable[[Run], Iterator[str]]
    ) -> Iterator[bytes]:
        return _blocks(turtle(self._run_slices(name, count)[number]))

    def _of_verdicts(self, verdicts: list[Verdict]) -> Shard:
        def blocks() -> Iterator[bytes]:
            return _blocks(pieces(verdict_turtle(verdicts, self._iris)))

        return Shard(("verdicts", verdicts), blocks, _OF_A_VERDICT * len(verdicts))

    def _layer(self, part: Part) -> Iterator[bytes]:
        return layer.statements(part.sizes, self._contents.files(part).link_table(), self._iris)

    def _matches(self, part: Part) -> Iterator[bytes]:
        from tiad_rdf.sparql.links import Links

        contents = self._contents
        tables = (contents.files(dictionary).link_table() for dictionary in contents.of_kind("dictionary"))
        entries = (entry for table in tables for entry in table.entries)
        return iter(Links.read(contents.files(part).read_given()).statements(entries, self._iris))

    def _description(self, part: Part) -> Iterator[bytes]:
        objects = {f"{RDF}type": f"<{TIAD}SourceDictionary>", f"{DCT}title": literal(part.name)}
        if part.license:
            objects[f"{DCT}license"] = f"<{part.license}>"
        if part.credit:
            objects[f"{TIAD}credit"] = literal(part.credit)
        node = self._iris.dictionary(part.name)
        yield "".join(f"<{node}> <{predicate}> {term} .\n" for predicate, term in objects.items()).encode()


def _blocks(turtle: Iterable[str]) -> Iterator[bytes]:
    """Yield Turtle as N-Triples. Decimals lose their last zeros, so that an export agrees with Oxigraph."""
    for block in ntriples.blocks_of(parsed(turtle)):
        *decimals, rest = block.split(_AFTER_A_DECIMAL)
        yield _AFTER_A_DECIMAL.join([*map(_without_last_zeros, decimals), rest])


def _without_last_zeros(text: bytes) -> bytes:
    """Trim text that ends in a decimal."""
    has_point = text.rfind(b".") > text.rfind(b'"')
    return text.rstrip(b"0").removesuffix(b".") if has_point else text


def _half(blocks: Blocks, *, of_forms: bool) -> Iterator[bytes]:
    """Yield the statements that give entries their forms, or else all the others."""
    predicates = {f"<{term}>".encode() for term in _OF_FORMS}
    for block in blocks():
        lines = block.splitlines(keepends=True)
        yield b"".join([line for line in lines if (line.split(b" ", 2)[1] in predicates) == of_forms])


def _sliced_run(run: Run, count: int) -> list[Run]:
    """Return a run in `count` slices, each with all that belongs to some of its source words."""
    rows = _sliced(run.translations, count, lambda row: row.source)
    senses = _sliced(run.senses, count, lambda sense: sense.headword)
    return [
        replace(run, translations=tuple(some_rows), senses=tuple(some_senses))
        for some_rows, some_senses in zip(rows, senses, strict=True)
    ]


def _sliced(items: Iterable[_Item], count: int, word: Callable[[_Item], Word]) -> list[list[_Item]]:
    """Deal items into `count` slices, by the written form of one word of each."""
    slices: list[list[_Item]] = [[] for _ in range(count)]
    for item in items:
        slices[zlib.crc32(word(item).form.encode()) % count].append(item)
    return slices
