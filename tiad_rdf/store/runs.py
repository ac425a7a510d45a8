"""Saving runs as parts of a store, and telling when their sources have changed."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from tiad_rdf.files.cache import content_digest, short_hash
from tiad_rdf.model.run import Input, unreviewed
from tiad_rdf.store import tables
from tiad_rdf.store.parts import Contents, Part, new_key
from tiad_rdf.store.tables import RunColumns
from tiad_rdf.writers.result import Result


def save(contents: Contents, result: Result, store: Path) -> None:
    """Put a run, with all its rows, in place of its namesake."""
    table, part = _tabled(contents, result)
    method = short_hash([part.key for part in contents.of_kind("dictionary")])
    files = {os.path.relpath(path, store.resolve()): digest for path, digest in result.files.items()}
    part = replace(part, method=method, evidence_files=files)
    old = contents.parts.get(part.name)
    # The same rows from the same dictionaries have the same evidence, so it need not be traced again.
    if not (old and replace(old, key=part.key) == part and contents.files(old).is_intact()):
        tables.write(contents.files(part).table, table.with_evidence())
        contents.parts[part.name] = part


def write(contents: Contents, result: Result, key: str = "") -> Part:
    """Write the file of a run that came from elsewhere, and return its part."""
    table, part = _tabled(contents, result, key)
    tables.write(contents.files(part).table, table.with_evidence())
    return part


def staleness(contents: Contents, run: Part, store: Path) -> str:
    """Say how a run's sources have changed since it was saved, or return "" if they have not."""
    changes = list(_changes(contents, run.languages, dict(run.sources)))
    for name, digest in run.evidence_files.items():
        # A file that is not there may only have been moved, or the store may have been.
        if (path := store.resolve() / name).exists() and content_digest([path]) != digest:
            changes.append(f"{path.name} has changed")
    return ", ".join(changes)


def _tabled(contents: Contents, result: Result, key: str = "") -> tuple[RunColumns, Part]:
    table = RunColumns(run := unreviewed(result))
    first, second = sorted((run.source, run.target))
    sizes, sources = {(first, second): len(run)}, _sources(contents, {first, second}, run.inputs)
    return table, Part(run.key, "run", key or new_key(), table.digest, sizes=sizes, sources=sources)


def _state(part: Part) -> str:
    """Return a dictionary's digest with a hash of how it was read, since options change what a file gives."""
    return f"{part.digest}/{short_hash([part.size, part.understood])}"


def _sources(contents: Contents, languages: set[str], inputs: Iterable[Input]) -> dict[str, str]:
    """Return the state of a run's inputs and of the other dictionaries of its languages.

    An input that the store does not hold has its digest alone.
    """
    dictionaries = contents.of_kind("dictionary")
    states = {part.digest: _state(part) for part in dictionaries}
    near = {part.name: _state(part) for part in dictionaries if part.languages & languages}
    for used in inputs:
        namesake = contents.parts.get(used.name)
        same = namesake and namesake.digest == used.digest
        near[used.name] = _state(namesake) if namesake and same else states.get(used.digest, used.digest)
    return dict(sorted(near.items()))


def _changes(contents: Contents, languages: set[str], sources: dict[str, str]) -> Iterator[str]:
    held = {part.name: {part.digest, _state(part)} for part in contents.of_kind("dictionary")}
    for name, state in sources.items():
        if not any(state in own for own in held.values()):
            if name in held:
                yield f"{name} has changed"
            elif "/" in state:
                yield f"{name} was removed"
    for name, own in held.items():
        if name not in sources and own.isdisjoint(sources.values()):
            yield from [f"{name} was added"] * bool(contents.parts[name].languages & languages)
