"""Converting a store of format 1, which kept links as JSON Lines and runs as N-Triples."""

import gzip
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.files.folders import link_or_copy
from tiad_rdf.model.run import Input
from tiad_rdf.model.words import Entry, Link, Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.vocab import VARTRANS
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.store import runs, tables
from tiad_rdf.store.inferred import Description
from tiad_rdf.store.parts import Contents, DamagedError, Part
from tiad_rdf.store.tables import Columns, LinkTable, RunColumns, run_in
from tiad_rdf.writers.result import Result


@without_collector()
def link_columns(path: Path) -> Columns:
    return LinkTable.of(_links(path)).columns


def run_columns(path: Path) -> Columns:
    return RunColumns(_run(*ntriples.read_blocks([path]))).with_evidence()


def run_inputs(path: Path) -> tuple[Input, ...]:
    """Return a run's inputs from its description, which stands before its first translation."""
    start = next(ntriples.read_blocks([path]), b"").partition(f" <{VARTRANS}trans> ".encode())[0]
    return _run(start[: start.rfind(b"\n") + 1]).inputs


def _links(path: Path) -> Iterator[Link]:
    with gzip.open(path) as file:
        for line in file:
            for left, right, *rest in json.loads(line):
                yield Link(Entry(Word(*left[0]), *left[1:]), Entry(Word(*right[0]), *right[1:]), *rest)


def _run(*blocks: bytes) -> Result:
    try:
        return Description(blocks).run()
    except TiadError as error:
        raise ValueError("The statements are not those of one run.") from error


def carry(part: Part, old: Contents, new: Contents) -> Part:
    """Give a part of some contents its files among others, and return its record there.

    A damaged part stays as it is, so that it never stands in the way of the change that mends or removes it.
    """
    files = old.files(part)
    paths = files.existing()
    if files.format1_table:
        with suppress(DamagedError):
            held = files.columns()
            if part.kind == "run":
                return replace(runs.write(old.copy(new.folder), run_in(held, old.base_iri)), name=part.name)
            tables.write(new.files(part).table, held)
            paths.remove(files.format1_table)
    for path in paths:
        if not (new.folder / path.name).exists():
            link_or_copy(path, new.folder / path.name)
    return part
