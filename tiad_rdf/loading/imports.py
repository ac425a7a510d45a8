"""Taking in the parts of another store, or of an export."""

import base64
import json
import logging
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

import pyoxigraph as ox
from xxhash import xxh3_64

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.loading import dictionaries
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import normal_base
from tiad_rdf.rdf.vocab import TIAD
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.sources.glosses import restored_senses
from tiad_rdf.sources.protocol import Findings
from tiad_rdf.sources.rdf.parsing import read_quads
from tiad_rdf.store import codes, format1, runs, tables
from tiad_rdf.store.inferred import Description
from tiad_rdf.store.manifest import FORMAT_VERSION
from tiad_rdf.store.parts import Contents, DamagedError, Part, new_key, with_current_codes

_log = logging.getLogger(__name__)


DATASETS = (".nq", ".trig")
RECORDS = "urn:tiad-rdf:export"
VERDICTS = Part("/verdicts", "verdicts", "")
"""The record of the graph that holds the verdicts. No dictionary or run can have this name."""


def is_export(file: InputFile) -> bool:
    first = next(read_quads(file, RECORDS), None) if file.suffix in DATASETS else None
    return first is not None and first.predicate.value == f"{TIAD}storeFormat"


def restore(file: InputFile, folder: Path) -> Contents:
    """Return the parts and verdicts of an export, with their files in a folder."""
    export = _Export(file, Contents("", {}, folder))
    with progress.step(f"Reading {file.name}"):
        try:
            export.split()
            export.make_parts()
        except (LookupError, ValueError, TypeError, AttributeError, DamagedError) as error:
            raise TiadError(
                f"{file.label} is an exported store that is cut short or was edited. Export it again, "
                "or delete its first statement to load it as plain RDF."
            ) from error
    return export.contents


@dataclass
class _Export:
    file: InputFile
    contents: Contents
    _record: dict[str, Any] = field(default_factory=dict)
    _keys: dict[str, str] = field(default_factory=dict)
    _checksums: dict[str, xxh3_64] = field(default_factory=lambda: defaultdict(xxh3_64))
    _counts: Counter[str] = field(default_factory=Counter)

    def split(self) -> None:
        """Write each named graph and each table to a file of its own."""
        for name, quads in groupby(read_quads(self.file, RECORDS), attrgetter("graph_name")):
            graph = getattr(name, "value", "")
            if graph == RECORDS:
                for quad in quads:
                    self._note(quad)
            elif graph:
                self._keys[graph] = new_key()
                with ntriples.create(self._path(graph)) as file:
                    file.writelines(self._counted(graph, quads))
            else:
                deque(self._counted(graph, quads), maxlen=0)
        if Counter(self._record["counts"]) != self._counts:
            raise ValueError("The counts differ.")
        stated = self._record.get("checksums", {})
        if {graph for graph, own in stated.items() if own != self._checksums[graph].hexdigest()} == {""}:
            raise TiadError(
                f"The default graph of {self.file.label} was edited, but a store is restored from the named "
                "graphs. Make the edit there too, or delete the first statement to load it as plain RDF."
            )

    def make_parts(self) -> None:
        contents, records = self.contents, self._record["parts"]
        parts = {
            graph: replace(format1.part_of(records[graph]), key=self._keys[graph], origins=())
            for graph in records
        }
        verdicts = [
            block for graph, part in parts.items() if part.kind == "verdicts" for block in self._blocks(graph)
        ]
        contents.verdicts = tuple(Description(verdicts).verdicts())
        # A run's record of its sources is made from the dictionaries, so those come first.
        for graph, part in sorted(parts.items(), key=lambda item: item[1].kind):
            if part.kind == "verdicts":
                continue
            if part.kind == "links" or self._is_unchanged(graph, part):
                part = self._with_table(graph, part)
            elif part.kind == "run":
                part = runs.write(contents, Description(chain(self._blocks(graph), verdicts)).run())
            else:
                part = extracted(part, self._blocks(graph), contents)
            contents.parts[part.name] = part
        contents.parts = {part.name: part for part in with_current_codes(contents.parts.values())}
        contents.verdicts = tuple(map(codes.recoded_verdict, contents.verdicts))

    def _note(self, quad: ox.Quad) -> None:
        subject, text = getattr(quad.subject, "value", ""), getattr(quad.object, "value", "")
        if quad.predicate.value == f"{TIAD}storeFormat":
            self.contents.base_iri = normal_base(subject)
            if int(text) > FORMAT_VERSION:
                raise TiadError(f"{self.file.label} was exported by a later release. Upgrade tiad-rdf.")
        elif subject in self._keys:
            with self.contents.files(Part("", "", self._keys[subject])).table.open("ab") as table:
                table.write(base64.b64decode(text, validate=True))
        else:
            self._record = json.loads(text)

    def _counted(self, graph: str, quads: Iterable[ox.Quad]) -> Iterator[bytes]:
        checksum = self._checksums[graph]
        for block in ntriples.blocks_of(quad.triple for quad in quads):
            self._counts[graph] += block.count(b"\n")
            checksum.update(block)
            yield block

    def _is_unchanged(self, graph: str, part: Part) -> bool:
        """Tell whether a part has a table that still says what its statements do. Format 1 had no tables."""
        expected, found = self._record.get("checksums", {}).get(graph), self._checksums[graph].hexdigest()
        if expected and expected != found:
            _log.warning("%s was edited in %s, so it is read from its RDF alone.", part.name, self.file.label)
        return bool(expected == found)

    def _with_table(self, graph: str, part: Part) -> Part:
        files = self.contents.files(part)
        if files.table.exists():  # This holds it to the limit on any compressed file.
            InputFile(files.table.name, self.file.label, lambda: files.table.open("rb")).zip_members()
        if part.has_statements:
            files.write_given(_first_lines(self._blocks(graph), self._record["given"][graph]))
        files.check()
        return part

    def _path(self, graph: str) -> Path:
        return self.contents.folder / f"{self._keys[graph]}.graph"

    def _blocks(self, graph: str) -> Iterator[bytes]:
        return ntriples.read_blocks([self._path(graph)])


def _first_lines(blocks: Iterable[bytes], count: int) -> Iterator[bytes]:
    for block in blocks:
        lines = block.count(b"\n")
        if lines >= count:
            yield block.removesuffix(block.split(b"\n", count)[-1])
            return
        count -= lines
        yield block


@without_collector()
def adopted(old: Part, other: Contents, contents: Contents) -> Part:
    """Copy a part of another store into a store's folder, under that store's base IRI, and return it."""
    source, base = other.files(old), contents.base_iri
    source.check()
    files = contents.files(replace(old, key=new_key(), evidence_files={}))
    if base != other.base_iri and old.has_statements:
        files.write_given(other.iris.rebase_lines(block, base) for block in source.read_given())
    if base != other.base_iri and old.kind == "dictionary":
        tables.write(files.table, source.link_table().rebased(other.iris, base))
    source.copy_to(files)
    return files.part


@without_collector()
def extracted(record: Part, blocks: Iterable[bytes], contents: Contents) -> Part:
    """Read a dictionary's links back from its OntoLex, where an export has no table of them."""
    files, findings = contents.files(replace(record, key=new_key(), has_statements=True)), Findings()
    facts = dictionaries.keep_statements(files, blocks)
    findings.concepts += facts.concepts(None, findings.skipped)
    links = restored_senses(facts.links(None, findings.skipped), findings)
    return replace(dictionaries.keep_links(files, links, findings), skipped=record.skipped, in_ontolex=True)
