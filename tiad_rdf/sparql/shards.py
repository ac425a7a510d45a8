"""A store's graph in shards: blocks of statements, each with a cache key for all that it depends on.

The index and the exports are both made from them. The index keeps the shards whose keys are unchanged.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

from tiad_rdf.model.run import reviewed
from tiad_rdf.model.verdicts import Verdict, VerdictsByKey
from tiad_rdf.model.words import Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.concepts import concept_statements
from tiad_rdf.rdf.dictionaries import dictionary_statements
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.runs import metadata, rows_turtle, verdict_turtle
from tiad_rdf.rdf.turtle import parsed, pieces
from tiad_rdf.rdf.vocab import DCT, RDF, TIAD
from tiad_rdf.sparql import layer
from tiad_rdf.store.concepts import ConceptTable
from tiad_rdf.store.parts import Part
from tiad_rdf.store.snapshot import Snapshot
from tiad_rdf.writers.result import Result

Blocks = Callable[[], Iterator[bytes]]

_ROWS_A_SLICE = 4000
"""A verdict changes the statements of one word, and so only that word's slice of a run is made again."""
_VERDICT_SLICES = 16
_DECIMAL = re.compile(rb'\.\d*0(?="\^\^<http://www\.w3\.org/2001/XMLSchema#decimal> \.\n)')

# About how many statements each thing gives.
_OF_A_LINK = 18
_OF_A_LINK_IN_THE_LAYER = 5
_OF_A_ROW = 25
_OF_A_VERDICT = 5


@dataclass(frozen=True)
class Shard:
    key: tuple[object, ...]
    """All that its statements depend on, beside the store's base IRI and the release."""
    blocks: Blocks
    """Yields its statements as N-Triples. Other shards may hold some of them too."""
    work: int = 0
    """About how many statements it has, for showing progress."""
    file: Path | None = None
    """A gzipped file that holds just its statements, if there is one."""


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

        self._reviewed_run = reviewed_run

    def __iter__(self) -> Iterator[Shard]:
        dictionaries = self._contents.of_kind("dictionary")
        if dictionaries:
            yield Shard(("kinds",), layer.kinds)
        for part in self._contents.parts.values():
            yield from self.of(part)
            if part.kind == "dictionary":
                work = _OF_A_LINK_IN_THE_LAYER * part.size
                yield Shard(("layer", part.key), partial(self._layer, part), work)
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
        work = _OF_A_LINK * part.size
        if part.has_statements:
            yield Shard(("given", part.key), files.read_given, work, files.given)
        if part.kind == "dictionary":
            yield Shard(("about", part.name, part.license, part.credit), partial(self._description, part))
            if not part.in_ontolex:
                yield Shard(("ontolex", part.key, part.name), partial(self._ontolex, part), work)
        elif part.kind == "run":
            # The sources have their lexicons, and TIAD's OTIC client reads only one for each language.
            yield from self._of_run(part, with_lexicons=False)

    def of_verdicts(self) -> Iterator[Shard]:
        for some in _sliced(self._verdicts.values(), _VERDICT_SLICES, lambda verdict: verdict.first):
            if some:
                yield self._of_verdicts(some)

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
        for number, some in enumerate(_sliced(verdicts, count, source_word)):
            blocks = partial(self._rows, part, number, count, with_lexicons)
            yield Shard(
                ("rows", part.key, number, some, with_lexicons), blocks, _OF_A_ROW * part.size // count
            )

    def _rows(self, part: Part, number: int, count: int, with_lexicons: bool) -> Iterator[bytes]:
        """Yield one of `count` slices of a run."""
        run = self._reviewed_run(part.name)
        rows = tuple(row for row in run.translations if _slice_of(row.source, count) == number)
        senses = tuple(sense for sense in run.senses if _slice_of(sense.headword, count) == number)
        return _blocks(
            rows_turtle(replace(run, translations=rows, senses=senses), with_lexicons=with_lexicons)
        )

    def _of_verdicts(self, verdicts: list[Verdict]) -> Shard:
        def blocks() -> Iterator[bytes]:
            return _blocks(pieces(verdict_turtle(verdicts, self._iris)))

        return Shard(("verdicts", verdicts), blocks, _OF_A_VERDICT * len(verdicts))

    def _ontolex(self, part: Part) -> Iterator[bytes]:
        table = self._contents.files(part).link_table()
        yield from dictionary_statements(part.name, part.sizes, table.links(), self._iris, table.senses)
        yield from concept_statements(part.name, ConceptTable(table, part.name), self._iris)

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
        yield _DECIMAL.sub(lambda decimals: decimals[0].rstrip(b"0").rstrip(b"."), block)


def _slice_of(word: Word, count: int) -> int:
    return zlib.crc32(word.form.encode()) % count


def _sliced(verdicts: Iterable[Verdict], count: int, word: Callable[[Verdict], Word]) -> list[list[Verdict]]:
    """Deal verdicts into `count` slices, by one word of each."""
    slices: list[list[Verdict]] = [[] for _ in range(count)]
    for verdict in verdicts:
        slices[_slice_of(word(verdict), count)].append(verdict)
    return slices
