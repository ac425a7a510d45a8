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
    suffix = format_suffix(path)
    if suffix not in DATASETS + _GRAPHS:
        raise TiadError(
            f"Cannot tell which format to write {path} in. End its name in .nq or .trig for a file that "
            "`load` restores the store from, or in .nt or .ttl for the plain graph."
        )
    contents, verdicts = snapshot.contents, snapshot.verdicts.all()
    shards = Shards(snapshot, verdicts)
    work = sum(shard.work for shard in shards) * (2 if suffix in DATASETS else 1)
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
        self._file, self._trig = file, trig
        self.record: dict[str, dict[str, Any]] = {"parts": {}, "counts": {}, "given": {}, "checksums": {}}

    def write(self, graph: str, blocks: Iterable[bytes]) -> None:
        count, checksum, wrapped = 0, xxh3_64(), bool(graph) and self._trig
        self._file.write(f"<{graph}> {{\n".encode() * wrapped)
        for block in blocks:
            count += block.count(b"\n")
            checksum.update(block)
            named = graph and not wrapped
            self._file.write(block.replace(b" .\n", f" <{graph}> .\n".encode()) if named else block)
        self._file.write(b"}\n" * wrapped)
        if graph != RECORDS:
            self.record["counts"][graph], self.record["checksums"][graph] = count, checksum.hexdigest()

    def write_part(self, part: Part, shards: Iterable[Shard], advance: progress.Advance) -> str:
        graph = f"{RECORDS}:{segment(part.name)}"
        self.record["parts"][graph] = replace(part, key="", origins=(), method="", evidence_files={}).record()
        self.record["given"][graph] = 0

        def blocks() -> Iterator[bytes]:
            for shard in shards:
                for block in shard.blocks():
                    self.record["given"][graph] += block.count(b"\n") if shard.file else 0
                    yield block
                advance(shard.work)

        self.write(graph, blocks())
        return graph

    def note(self, subject: str, name: str, texts: Iterable[str]) -> None:
        self.write(RECORDS, (f"<{subject}> <{TIAD}{name}> {literal(text)} .\n".encode() for text in texts))


def _distinct(shards: Iterable[Shard], advance: progress.Advance) -> Iterator[bytes]:
    """Yield each statement once. The sets of those seen are merged like the digits of a binary counter."""
    seen: list[Hashes] = []
    for shard in shards:
        for block in map(HashedBlock, shard.blocks()):
            hashes, first = np.unique(block.hashes, return_index=True)
            for earlier in seen:
                new = ~among(hashes, earlier)
                hashes, first = hashes[new], first[new]
            wanted = np.zeros(len(block.hashes), bool)
            wanted[first] = True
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
