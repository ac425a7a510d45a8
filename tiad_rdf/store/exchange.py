"""A whole store as one RDF file, and back. docs/store.md describes the file."""

import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import IO, TYPE_CHECKING

import pyoxigraph as ox

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.files.outputs import format_suffix, write_whole
from tiad_rdf.model.verdicts import Pair, Verdict
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import segment
from tiad_rdf.rdf.vocab import TIAD
from tiad_rdf.runtime import progress
from tiad_rdf.sources.rdf.parsing import read_quads
from tiad_rdf.store import engine, layer, runs
from tiad_rdf.store.contents import Contents, new_key
from tiad_rdf.store.description import Description
from tiad_rdf.store.manifest import FORMAT_VERSION
from tiad_rdf.store.parts import Part
from tiad_rdf.store.snapshot import Snapshot

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_DATASETS = (".nq", ".trig")
_GRAPHS = (".nt", ".ttl")
_RECORDS = "urn:tiad-rdf:export"


def export(snapshot: Snapshot, verdicts: Mapping[Pair, Verdict], path: StrPath) -> None:
    suffix = format_suffix(path)
    if suffix not in _DATASETS + _GRAPHS:
        raise TiadError(
            f"Cannot tell which format to write {path} in. End its name in .nq or .trig for a file that "
            "`load` restores the store from, or in .nt or .ttl for the plain graph."
        )
    contents = snapshot.contents
    reviewed = _reviewed_parts(contents, verdicts)
    with write_whole(path) as file, progress.step("Exporting"):
        if suffix in _DATASETS:
            marker = f"<{contents.base_iri}> <{TIAD}storeFormat> {ntriples.literal(str(FORMAT_VERSION))} .\n"
            _write_graph(file, suffix, _RECORDS, [marker.encode()])
        counts = {"": _write_default_graph(snapshot, reviewed, file)}
        if suffix in _GRAPHS:
            return
        records = {}
        for part, statements in [*_dictionaries(contents), *reviewed]:
            graph = f"{_RECORDS}:{segment(part.name)}"
            counts[graph] = _write_graph(file, suffix, graph, statements)
            records[graph] = {**part.record(), "key": "", "origin": ""}
        record = ntriples.literal(json.dumps({"parts": records, "counts": counts}, ensure_ascii=False))
        _write_graph(file, suffix, _RECORDS, [f"<{contents.base_iri}> <{TIAD}record> {record} .\n".encode()])


def _dictionaries(contents: Contents) -> list[tuple[Part, Iterable[bytes]]]:
    parts = contents.of_kind("dictionary")
    return [(part, map(layer.without_layer, engine.statements(contents, [part]))) for part in parts]


def _reviewed_parts(contents: Contents, verdicts: Mapping[Pair, Verdict]) -> list[tuple[Part, list[bytes]]]:
    """Return the runs and verdicts as they are now, with what was judged since they were saved."""
    rejected = {
        (first.language, second.language)
        for first, second in verdicts
        if not verdicts[first, second].accepted
    }
    parts = []
    for part in contents.of_kind("run"):
        blocks = list(engine.statements(contents, [part]))
        if rejected.intersection(part.sizes):
            blocks = list(runs.run_statements(Description(blocks).run(), verdicts))
        parts.append((part, blocks))
    if verdicts:
        parts.append(
            (Part(runs.VERDICTS_PART, "verdicts", ""), list(runs.verdict_statements(contents, verdicts)))
        )
    return parts


def _write_default_graph(
    snapshot: Snapshot, reviewed: list[tuple[Part, list[bytes]]], file: IO[bytes]
) -> int:
    graph, contents = snapshot.engine(), snapshot.contents
    saved = _lines(engine.statements(contents, contents.of_kind("run", "verdicts")))
    current = _lines(block for _, blocks in reviewed for block in blocks)
    # What a run says of an entry, a dictionary may say too.
    stale = {line for line in saved - current if b"/run/" in line or b"/review/" in line}
    sieve = _Sieve(file, stale)
    graph.dump(sieve, ox.RdfFormat.N_TRIPLES, from_graph=ox.DefaultGraph())  # type: ignore[arg-type]
    sieve.write(b"".join(sorted(current - saved)))
    return sieve.count


def _lines(blocks: Iterable[bytes]) -> set[bytes]:
    return {line for block in blocks for line in io.BytesIO(block)}


class _Sieve(io.RawIOBase):
    """Passes lines on to a file, except some, and counts them."""

    def __init__(self, file: IO[bytes], unwanted: set[bytes]) -> None:
        self._file, self._unwanted, self._rest = file, unwanted, b""
        self.count = 0

    def write(self, buffer: "ReadableBuffer") -> int:
        data = bytes(buffer)
        whole, newline, self._rest = (self._rest + data).rpartition(b"\n")
        block = whole + newline
        if self._unwanted:
            block = b"".join(line for line in io.BytesIO(block) if line not in self._unwanted)
        self.count += block.count(b"\n")
        self._file.write(block)
        return len(data)


def _write_graph(file: IO[bytes], suffix: str, graph: str, blocks: Iterable[bytes]) -> int:
    count, trig = 0, suffix == ".trig"
    file.write(f"<{graph}> {{\n".encode() * trig)
    for block in blocks:
        count += block.count(b"\n")
        file.write(block if trig else block.replace(b" .\n", f" <{graph}> .\n".encode()))
    file.write(b"}\n" * trig)
    return count


def is_export(file: InputFile) -> bool:
    first = next(read_quads(file, _RECORDS), None) if file.suffix in _DATASETS else None
    return first is not None and first.predicate.value == f"{TIAD}storeFormat"


def unpack(file: InputFile, folder: Path) -> Contents:
    """Split an export into parts that have only their given statements."""
    contents, keys, counts = Contents("", {}, folder), {}, Counter[str]()
    notes: dict[str, str] = {}
    with progress.step(f"Reading {file.name}"):
        for name, quads in groupby(read_quads(file, _RECORDS), attrgetter("graph_name")):
            graph = getattr(name, "value", "")
            if graph == _RECORDS:
                for quad in quads:
                    contents.base_iri = contents.base_iri or getattr(quad.subject, "value", "")
                    notes[quad.predicate.value.removeprefix(TIAD)] = getattr(quad.object, "value", "")
                if notes["storeFormat"] != str(FORMAT_VERSION):
                    raise TiadError(f"{file.label} was exported by a later release. Upgrade tiad-rdf.")
            elif graph:
                keys[graph] = new_key()
                counts[graph] += _keep(quads, contents.files(Part("", "", keys[graph])).given)
            else:
                counts[graph] += sum(1 for _ in quads)
    try:
        record = json.loads(notes["record"])
        if Counter(record["counts"]) != counts:
            raise ValueError("the counts differ")
        parts = [replace(Part.from_record(part), key=keys[graph]) for graph, part in record["parts"].items()]
    except (KeyError, ValueError, TypeError) as error:
        raise TiadError(
            f"{file.label} is an exported store that is cut short or was edited. Export it again, "
            "or delete its first statement to load it as plain RDF."
        ) from error
    contents.parts = {part.name: part for part in parts}
    return contents


def _keep(quads: Iterator[ox.Quad], path: Path) -> int:
    count = 0
    with ntriples.create(path) as file:
        for block in ntriples.blocks_of(quad.triple for quad in quads):
            count += block.count(b"\n")
            file.write(block)
    return count
