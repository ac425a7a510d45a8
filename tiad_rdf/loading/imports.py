"""Taking in the parts of another store, or of an export."""

import base64
import json
import logging
from collections import Counter, defaultdict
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
    """Tell whether a file is an exported store, whose first statement gives the store's format."""
    if file.suffix not in DATASETS:
        return False
    first = next(read_quads(file, RECORDS), None)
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
    """An export that is being read. Graphs are known by their IRIs, and the default graph by ""."""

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
                for _ in self._counted(graph, quads):
                    pass
        if Counter(self._record["counts"]) != self._counts:
            raise ValueError("The counts differ.")
        stated = self._record.get("checksums", {})
        edited = {graph for graph in stated if stated[graph] != self._checksums[graph].hexdigest()}
        if edited == {""}:
            raise TiadError(
                f"The default graph of {self.file.label} was edited, but a store is restored from the named "
                "graphs. Make the edit there too, or delete the first statement to load it as plain RDF."
            )

    def make_parts(self) -> None:
        """Fill the contents with the parts and verdicts in the files that `split` wrote."""
        contents = self.contents
        parts: dict[str, Part] = {}
        verdicts: list[bytes] = []
        for graph, record in self._record["parts"].items():
            part = replace(format1.part_of(record), key=self._keys[graph], origins=())
            if part.kind == VERDICTS.kind:
                verdicts += self._blocks(graph)
            else:
                parts[graph] = part
        contents.verdicts = tuple(Description(verdicts).verdicts())
        # A run's record of its sources is made from the dictionaries, so those come first.
        for graph in sorted(parts, key=lambda graph: parts[graph].kind):
            part = parts[graph]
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
        """Take in one statement of the records: the format, a piece of a table, or the list of graphs."""
        subject = getattr(quad.subject, "value", "")
        text = getattr(quad.object, "value", "")
        if quad.predicate.value == f"{TIAD}storeFormat":
            self.contents.base_iri = normal_base(subject)
            if int(text) > FORMAT_VERSION:
                raise TiadError(f"{self.file.label} was exported by a later release. Upgrade tiad-rdf.")
        elif subject in self._keys:
            files = self.contents.files(Part(name="", kind="", key=self._keys[subject]))
            with files.table.open("ab") as table:
                table.write(base64.b64decode(text, validate=True))
        else:
            self._record = json.loads(text)

    def _counted(self, graph: str, quads: Iterable[ox.Quad]) -> Iterator[bytes]:
        """Yield a graph's statements as blocks of lines, which are counted and hashed on the way."""
        checksum = self._checksums[graph]
        for block in ntriples.blocks_of(quad.triple for quad in quads):
            self._counts[graph] += block.count(b"\n")
            checksum.update(block)
            yield block

    def _is_unchanged(self, graph: str, part: Part) -> bool:
        """Tell whether a part has a table that still says what its statements do.

        A graph that has no checksum has no table either.
        """
        expected = self._record.get("checksums", {}).get(graph)
        found = self._checksums[graph].hexdigest()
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
    """Yield blocks of lines, up to some number of lines in all."""
    for block in blocks:
        lines = block.count(b"\n")
        if lines >= count:
            *_, surplus = block.split(b"\n", count)
            yield block.removesuffix(surplus)
            return
        count -= lines
        yield block


@without_collector()
def adopted(old: Part, other: Contents, contents: Contents) -> Part:
    """Copy a part of another store into a store's folder, under that store's base IRI, and return it."""
    source = other.files(old)
    base = contents.base_iri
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
    files = contents.files(replace(record, key=new_key(), has_statements=True))
    findings = Findings()
    facts = dictionaries.keep_statements(files, blocks)
    findings.concepts += facts.concepts(None, findings.skipped)
    links = restored_senses(facts.links(None, findings.skipped), findings)
    return replace(dictionaries.keep_links(files, links, findings), skipped=record.skipped, in_ontolex=True)
