"""Reading the files of store format 1, which kept links as JSON lines and runs as N-Triples."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.model.run import Input
from tiad_rdf.model.words import Entry, Link, Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.vocab import VARTRANS
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.store.columns import Columns
from tiad_rdf.store.description import Description
from tiad_rdf.store.linktable import LinkTable
from tiad_rdf.store.runtable import RunColumns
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
