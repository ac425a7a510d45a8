"""The one converter from store format 1, which kept links as JSON Lines and runs as N-Triples."""

import gzip
import json
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from tiad_rdf.errors import TiadError
from tiad_rdf.model.words import Entry, Link, Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.store import runs, tables
from tiad_rdf.store.inferred import Description
from tiad_rdf.store.parts import DAMAGE, Contents, Part

VERSION = 1


def parts_of(records: Iterable[Mapping[str, Any]]) -> list[Part]:
    """Return the parts that a manifest of any format lists. Format 1 listed the verdicts among them."""
    return [part_of(record) for record in records if record["kind"] != "verdicts"]


def part_of(record: Mapping[str, Any]) -> Part:
    """Return the part that a record of any format describes. Format 1 had one origin, or none."""
    values = dict(record)
    origin = values.pop("origin", "")
    if origin:
        values["origins"] = [origin]
    return Part.from_record(values)


def convert(old: Contents, new: Contents) -> None:
    """Write the parts of a store of format 1 into new contents. A damaged part is left without a table."""
    for part in old.of_kind("dictionary"):
        has_statements = part.in_ontolex or old.files(part).given.exists()
        part = replace(part, has_statements=has_statements)
        new.parts[part.name] = part
        old.files(part).copy_to(new.files(part))
        with suppress(*DAMAGE):
            table = tables.LinkTable.of(_links(old.folder / f"{part.key}.links.jsonl.gz"))
            tables.write(new.files(part).table, table.columns)
    for part in old.of_kind("run"):
        with suppress(TiadError, *DAMAGE):
            run = Description(ntriples.read_blocks([old.files(part).given])).run()
            new.parts[part.name] = replace(runs.write(new, run, part.key), name=part.name)


def stored_code(language: str, held: Container[str]) -> str:
    """Return a store's code for a language. Format 1 filed Serbo-Croatian (`sh`) under `sr-Latn`."""
    other = {"sh": "sr-Latn", "sr-Latn": "sh"}.get(language, "")
    return other if language not in held and other in held else language


def _links(path: Path) -> Iterator[Link]:
    with gzip.open(path) as file:
        for line in file:
            for left, right, *other_fields in json.loads(line):
                yield Link(_entry(left), _entry(right), *other_fields)


def _entry(record: list[Any]) -> Entry:
    word, *other_fields = record
    return Entry(Word(*word), *other_fields)
