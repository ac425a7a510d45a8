"""manifest.json, which says what a store holds. Replacing it is what commits a change."""

import json
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from tiad_rdf.errors import TiadError
from tiad_rdf.model.verdicts import Verdict
from tiad_rdf.model.words import Word
from tiad_rdf.store.parts import Contents, Part, PartFiles

FILE_NAME = "manifest.json"
FORMAT = "tiad-rdf store"
FORMAT_VERSION = 2

_KEY = re.compile(r"[0-9a-f]{16}")
_RETRIES = 50 if os.name == "nt" else 0
_Value = TypeVar("_Value")


def is_store(folder: Path) -> bool:
    """Tell whether a folder is a store, even a damaged one or one whose first load was cut off."""
    manifest = folder / FILE_NAME
    return (folder / "data" / "write.lock").is_file() or (
        manifest.is_file() and f'"{FORMAT}"'.encode() in _patiently(manifest.read_bytes)
    )


def read(folder: Path) -> Contents:
    path = folder / FILE_NAME
    try:
        record = json.loads(_patiently(path.read_bytes))
        if record["version"] > FORMAT_VERSION:
            raise TiadError(
                f"{folder} has store format {record['version']}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade tiad-rdf."
            )
        # Format 1 listed the graph's copy of the verdicts as a part.
        parts = [Part.from_record(part) for part in record["parts"] if part["kind"] != "verdicts"]
        # These become paths, so they must not lead out of the store.
        if not all(map(_KEY.fullmatch, [record["generation"], *(part.key for part in parts)])):
            raise ValueError("a key is not 16 hexadecimal digits")
        files = folder / "data" / record["generation"] / "parts"
        if record["version"] == 1:
            parts = [replace(part, has_statements=_came_as_rdf(PartFiles(files, part))) for part in parts]
        verdicts = tuple(
            Verdict(Word(*first), Word(*second), accepted, when, reviewer, added, tuple(preferred))
            for first, second, accepted, when, reviewer, added, preferred in record.get("verdicts", ())
        )
        return Contents(record["base_iri"], {part.name: part for part in parts}, files, verdicts)
    except (FileNotFoundError, ValueError, KeyError, TypeError) as error:
        copies = sorted(folder.glob(f"data/*/{FILE_NAME}"), key=lambda copy: copy.stat().st_mtime)
        if not copies and not path.exists():
            raise TiadError(f"{folder} holds nothing yet: its first load has not finished.") from error
        remedy = f"Copy {copies[-1]} over it." if copies else "Restore it from a backup."
        raise TiadError(f"{path} is {'damaged' if path.exists() else 'missing'}. {remedy}") from error


def write(folder: Path, contents: Contents) -> None:
    """Replace the manifest in one step. The caller holds the store's write lock."""
    record = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "base_iri": contents.base_iri,
        "generation": contents.folder.parent.name,
        "parts": [part.record() for _, part in sorted(contents.parts.items())],
        "verdicts": contents.verdicts,
    }
    draft = contents.folder.with_name("manifest.draft")
    with draft.open("wb") as file:
        file.write(json.dumps(record, indent=1).encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())
    _patiently(lambda: draft.replace(folder / FILE_NAME))


def _came_as_rdf(files: PartFiles) -> bool:
    return files.part.kind == "dictionary" and (files.part.in_ontolex or files.given.exists())


def _patiently(action: Callable[[], _Value]) -> _Value:
    """Windows refuses to replace a file while it is read, and to read it while it is replaced."""
    for _ in range(_RETRIES):
        with suppress(PermissionError):
            return action()
        time.sleep(0.1)
    return action()
