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
    method = short_hash([dictionary.key for dictionary in contents.of_kind("dictionary")])
    files = {os.path.relpath(path, store.resolve()): digest for path, digest in result.files.items()}
    part = replace(part, method=method, evidence_files=files)
    old = contents.parts.get(part.name)
    # The same rows from the same dictionaries have the same evidence, so it need not be traced again.
    is_saved = old and replace(old, key=part.key) == part and contents.files(old).is_intact()
    if not is_saved:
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
        path = store.resolve() / name
        # A file that is not there may only have been moved, or the store may have been.
        if path.exists() and content_digest([path]) != digest:
            changes.append(f"{path.name} has changed")
    return ", ".join(changes)


def _tabled(contents: Contents, result: Result, key: str = "") -> tuple[RunColumns, Part]:
    """Return the columns of a run as its scorer gave it, and the part that would hold them."""
    run = unreviewed(result)
    table = RunColumns(run)
    first, second = sorted((run.source, run.target))
    part = Part(
        name=run.key,
        kind="run",
        key=key or new_key(),
        digest=table.digest,
        sizes={(first, second): len(run)},
        sources=_sources(contents, {first, second}, run.inputs),
    )
    return table, part


def _state(part: Part) -> str:
    """Return a dictionary's digest with a hash of how it was read, since options change what a file gives."""
    return f"{part.digest}/{short_hash([part.size, part.understood])}"


def _sources(contents: Contents, languages: set[str], inputs: Iterable[Input]) -> dict[str, str]:
    """Return the state of a run's inputs and of the other dictionaries of its languages.

    An input that the store does not hold has its digest alone.
    """
    dictionaries = contents.of_kind("dictionary")
    state_of_digest = {part.digest: _state(part) for part in dictionaries}
    sources = {part.name: _state(part) for part in dictionaries if part.languages & languages}
    for used in inputs:
        namesake = contents.parts.get(used.name)
        if namesake and namesake.digest == used.digest:
            sources[used.name] = _state(namesake)
        else:
            sources[used.name] = state_of_digest.get(used.digest, used.digest)
    return dict(sorted(sources.items()))


def _changes(contents: Contents, languages: set[str], sources: dict[str, str]) -> Iterator[str]:
    """Yield a phrase for each way in which the dictionaries differ from what `_sources` recorded."""
    dictionaries = contents.of_kind("dictionary")
    current_states = {part.name: {part.digest, _state(part)} for part in dictionaries}
    for name, state in sources.items():
        if any(state in states for states in current_states.values()):
            continue
        was_in_store = "/" in state
        if name in current_states:
            yield f"{name} has changed"
        elif was_in_store:
            yield f"{name} was removed"
    for part in dictionaries:
        is_new = part.name not in sources and current_states[part.name].isdisjoint(sources.values())
        if is_new and part.languages & languages:
            yield f"{part.name} was added"
