"""A whole store as one RDF file. docs/store.md describes the file."""

import base64
import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO, Any

import numpy as np
from xxhash import xxh3_64

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.files.outputs import format_suffix, write_whole
from tiad_rdf.loading.imports import DATASETS, RECORDS, VERDICTS
from tiad_rdf.rdf.iris import segment
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.vocab import TIAD
from tiad_rdf.runtime import progress
from tiad_rdf.sparql.shards import Shard, Shards
from tiad_rdf.sparql.updates import HashedBlock, Hashes, among, union
from tiad_rdf.store import tables
from tiad_rdf.store.manifest import FORMAT_VERSION
from tiad_rdf.store.parts import Part, PartFiles
from tiad_rdf.store.snapshot import Snapshot

_GRAPHS = (".nt", ".ttl")
_BYTES_A_LITERAL = 48 << 10


def export(snapshot: Snapshot, path: StrPath) -> None:
    """Write a store to a file, in the format that its name asks for."""
    suffix = format_suffix(path)
    if suffix not in DATASETS + _GRAPHS:
        raise TiadError(
            f"Cannot tell which format to write {path} in. End its name in .nq or .trig for a file that "
            "`load` restores the store from, or in .nt or .ttl for the plain graph."
        )
    contents = snapshot.contents
    verdicts = snapshot.verdicts.all()
    shards = Shards(snapshot, verdicts)
    work = sum(shard.work for shard in shards)
    if suffix in DATASETS:
        work *= 2  # Each statement goes into the default graph, and into the graph of its part.
    with write_whole(path) as file, progress.step("Exporting", work) as advance:
        if suffix in _GRAPHS:
            file.writelines(_distinct(shards, advance))
            return
        dataset = _Dataset(file, trig=suffix == ".trig")
        dataset.note(contents.base_iri, "storeFormat", [str(FORMAT_VERSION)])
        dataset.write("", _distinct(shards, advance))
        for part in contents.parts.values():
            graph = dataset.write_part(part, shards.of(part), advance)
            if part.kind != "links":
                dataset.note(graph, "record", _encoded(contents.files(part)))
        if verdicts:
            dataset.write_part(VERDICTS, shards.of_verdicts(), advance)
        dataset.note(contents.base_iri, "record", [json.dumps(dataset.record, ensure_ascii=False)])


class _Dataset:
    """Writes graphs as N-Quads or TriG, and keeps what `load` checks them against."""

    def __init__(self, file: IO[bytes], *, trig: bool) -> None:
        self._file = file
        self._trig = trig
        self.record: dict[str, dict[str, Any]] = {"parts": {}, "counts": {}, "given": {}, "checksums": {}}

    def write(self, graph: str, blocks: Iterable[bytes]) -> None:
        """Write blocks of N-Triples as a named graph, or as the default graph if its name is ""."""
        has_braces = bool(graph) and self._trig
        is_named_on_each_line = bool(graph) and not self._trig
        count = 0
        checksum = xxh3_64()
        if has_braces:
            self._file.write(f"<{graph}> {{\n".encode())
        for block in blocks:
            count += block.count(b"\n")
            checksum.update(block)
            if is_named_on_each_line:
                block = block.replace(b" .\n", f" <{graph}> .\n".encode())
            self._file.write(block)
        if has_braces:
            self._file.write(b"}\n")
        if graph != RECORDS:
            self.record["counts"][graph] = count
            self.record["checksums"][graph] = checksum.hexdigest()

    def write_part(self, part: Part, shards: Iterable[Shard], advance: progress.Advance) -> str:
        """Write the named graph of a part, and return its IRI."""
        graph = f"{RECORDS}:{segment(part.name)}"
        self.record["parts"][graph] = replace(part, key="", origins=(), method="", evidence_files={}).record()
        self.record["given"][graph] = 0

        def blocks() -> Iterator[bytes]:
            for shard in shards:
                for block in shard.blocks():
                    if shard.file:
                        self.record["given"][graph] += block.count(b"\n")
                    yield block
                advance(shard.work)

        self.write(graph, blocks())
        return graph

    def note(self, subject: str, name: str, texts: Iterable[str]) -> None:
        """Write a statement with each text into the graph of records."""
        self.write(RECORDS, (f"<{subject}> <{TIAD}{name}> {literal(text)} .\n".encode() for text in texts))


def _distinct(shards: Iterable[Shard], advance: progress.Advance) -> Iterator[bytes]:
    """Yield each statement once.

    The hashes seen so far lie in a few sorted arrays, each less than half the size of the one before.
    """
    seen: list[Hashes] = []
    for shard in shards:
        for block in map(HashedBlock, shard.blocks()):
            hashes, first_lines = np.unique(block.hashes, return_index=True)
            for earlier in seen:
                is_new = ~among(hashes, earlier)
                hashes = hashes[is_new]
                first_lines = first_lines[is_new]
            wanted = np.zeros(len(block.hashes), bool)
            wanted[first_lines] = True
            yield block.only(wanted)
            while seen and len(seen[-1]) <= 2 * len(hashes):
                hashes = union([seen.pop(), hashes])
            seen.append(hashes)
        advance(shard.work)


def _encoded(files: PartFiles) -> Iterator[str]:
    """Yield a part's table in base64. It holds what the RDF leaves out, such as a run's rejected rows."""
    table = io.BytesIO()
    tables.write(table, files.columns())
    table.seek(0)
    while chunk := table.read(_BYTES_A_LITERAL):
        yield base64.b64encode(chunk).decode()
