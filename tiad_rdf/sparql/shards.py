"""A store's graph in shards: blocks of statements, each with a cache key for all that it depends on.

The index and the exports are both made from them. The index keeps the shards whose keys are unchanged.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from operator import attrgetter
from pathlib import Path

from tiad_rdf.model.run import reviewed
from tiad_rdf.model.verdicts import Verdict, VerdictsByKey
from tiad_rdf.model.words import Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.runs import metadata, rows_turtle, verdict_turtle
from tiad_rdf.rdf.turtle import dictionary_statements, parsed, pieces
from tiad_rdf.rdf.vocab import DCT, RDF, TIAD
from tiad_rdf.sparql import layer
from tiad_rdf.store.parts import Part
from tiad_rdf.store.snapshot import Snapshot
from tiad_rdf.writers.result import Result

Blocks = Callable[[], Iterator[bytes]]

_ROWS_A_SLICE = 4000
"""A verdict changes the statements of one word, and so only that word's slice of a run is made again."""
_VERDICT_SLICES = 16
_DECIMAL = re.compile(rb'\.\d*0(?="\^\^<http://www\.w3\.org/2001/XMLSchema#decimal> \.\n)')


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
        contents = self._contents = snapshot.contents
        self._verdicts = verdicts
        self._by_languages: dict[tuple[str, str], list[Verdict]] = defaultdict(list)
        for verdict in verdicts.values():
            self._by_languages[verdict.first.language, verdict.second.language].append(verdict)
        latest = lru_cache(maxsize=1)(lambda name: reviewed(snapshot.run(contents.parts[name]), verdicts))
        self._reviewed: Callable[[str], Result] = latest

    def __iter__(self) -> Iterator[Shard]:
        contents = self._contents
        if dictionaries := contents.of_kind("dictionary"):
            yield Shard(("kinds",), layer.kinds)
        for part in contents.parts.values():
            yield from self.of(part)
            if part.kind == "dictionary":
                yield Shard(("layer", part.key), partial(self._layer, part), 5 * part.size)
            elif part.kind == "links":
                key = "matches", part.key, [dictionary.key for dictionary in dictionaries]
                yield Shard(key, partial(self._matches, part))
        yield from self.of_verdicts()

    def of_runs(self, runs: Iterable[Part]) -> Iterator[Shard]:
        """Yield some runs alone, with the verdicts on their languages and the words that those name."""
        for part in runs:
            yield from self._of_run(part)
            for own in _sliced(
                self._by_languages[next(iter(part.sizes))], attrgetter("first"), _VERDICT_SLICES
            ):
                words = sorted({word for verdict in own for word in verdict.pair})
                yield self._of_verdicts(own)
                yield Shard(("words", words), partial(layer.words, words, self._contents.iris))

    def of(self, part: Part) -> Iterator[Shard]:
        """Yield what a part says itself, the given statements first."""
        files, iris = self._contents.files(part), self._contents.iris
        if part.has_statements:
            yield Shard(("given", part.key), files.read_given, 18 * part.size, files.given)
        if part.kind == "dictionary":
            yield Shard(("about", part.name, part.license, part.credit), partial(self._description, part))
            if not part.in_ontolex:
                yield Shard(
                    ("ontolex", part.key, part.name),
                    lambda: dictionary_statements(part.name, part.sizes, files.link_table().links(), iris),
                    18 * part.size,
                )
        elif part.kind == "run":
            yield from self._of_run(part)

    def of_verdicts(self) -> Iterator[Shard]:
        slices = _sliced(self._verdicts.values(), attrgetter("first"), _VERDICT_SLICES)
        return map(self._of_verdicts, filter(None, slices))

    def _of_run(self, part: Part) -> Iterator[Shard]:
        verdicts = self._by_languages[next(iter(part.sizes))]
        yield Shard(("run", part.key, verdicts), lambda: _blocks([metadata(self._reviewed(part.name))]))
        count = part.size // _ROWS_A_SLICE + 1

        def source(verdict: Verdict) -> Word:
            is_first = part.name.startswith(f"{verdict.first.language}-{verdict.second.language}/")
            return verdict.first if is_first else verdict.second

        for number, own in enumerate(_sliced(verdicts, source, count)):
            blocks = partial(self._rows, part, number, count)
            yield Shard(("rows", part.key, number, own), blocks, 20 * part.size // count)

    def _rows(self, part: Part, number: int, count: int) -> Iterator[bytes]:
        run = self._reviewed(part.name)
        rows = tuple(row for row in run.translations if _slice(row.source, count) == number)
        return _blocks(rows_turtle(replace(run, translations=rows)))

    def _of_verdicts(self, own: list[Verdict]) -> Shard:
        iris = self._contents.iris
        return Shard(("verdicts", own), lambda: _blocks(pieces(verdict_turtle(own, iris))), 5 * len(own))

    def _layer(self, part: Part) -> Iterator[bytes]:
        return layer.statements(part.sizes, self._contents.files(part).link_table(), self._contents.iris)

    def _matches(self, part: Part) -> Iterator[bytes]:
        from tiad_rdf.sparql.links import Links

        contents = self._contents
        tables = (contents.files(own).link_table() for own in contents.of_kind("dictionary"))
        entries = (entry for table in tables for entry in table.entries)
        return iter(Links.read(contents.files(part).read_given()).statements(entries, contents.iris))

    def _description(self, part: Part) -> Iterator[bytes]:
        objects = {
            f"{RDF}type": f"<{TIAD}SourceDictionary>",
            f"{DCT}title": literal(part.name),
            f"{DCT}license": part.license and f"<{part.license}>",
            f"{TIAD}credit": part.credit and literal(part.credit),
        }
        node = self._contents.iris.dictionary(part.name)
        yield "".join(f"<{node}> <{name}> {term} .\n" for name, term in objects.items() if term).encode()


def _blocks(turtle: Iterable[str]) -> Iterator[bytes]:
    """Decimals lose their last zeros, as in Oxigraph, so that an export and SPARQL give the same terms."""
    blocks = ntriples.blocks_of(parsed(turtle))
    return (_DECIMAL.sub(lambda number: number[0].rstrip(b"0").rstrip(b"."), block) for block in blocks)


def _slice(word: Word, count: int) -> int:
    return zlib.crc32(word.form.encode()) % count


def _sliced(verdicts: Iterable[Verdict], word: Callable[[Verdict], Word], count: int) -> list[list[Verdict]]:
    slices: list[list[Verdict]] = [[] for _ in range(count)]
    for verdict in verdicts:
        slices[_slice(word(verdict), count)].append(verdict)
    return slices
