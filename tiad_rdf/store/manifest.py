"""manifest.json, which says what a store holds. Replacing it is what commits a change."""

import json
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from tiad_rdf.errors import TiadError
from tiad_rdf.model.verdicts import Verdict
from tiad_rdf.model.words import Word
from tiad_rdf.store import format1
from tiad_rdf.store.parts import Contents, with_current_codes

FILE_NAME = "manifest.json"
FORMAT = "tiad-rdf store"
FORMAT_VERSION = 3

_KEY = re.compile(r"[0-9a-f]{16}")
_RETRIES = 50 if os.name == "nt" else 0
_Value = TypeVar("_Value")


def is_store(folder: Path) -> bool:
    """Tell whether a folder is a store, even a damaged one or one whose first load was cut off."""
    if (folder / "data" / "write.lock").is_file():
        return True
    manifest = folder / FILE_NAME
    return manifest.is_file() and f'"{FORMAT}"'.encode() in _patiently(manifest.read_bytes)


def read(folder: Path) -> Contents:
    """Return what the manifest in a store's folder lists."""
    path = folder / FILE_NAME
    try:
        record = json.loads(_patiently(path.read_bytes))
        if record["version"] > FORMAT_VERSION:
            raise TiadError(
                f"{folder} has store format {record['version']}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade tiad-rdf."
            )
        parts = with_current_codes(format1.parts_of(record["parts"]))
        # These become paths, so they must not lead out of the store.
        if not all(map(_KEY.fullmatch, [record["generation"], *(part.key for part in parts)])):
            raise ValueError("a key is not 16 hexadecimal digits")
        return Contents(
            base_iri=record["base_iri"],
            parts={part.name: part for part in parts},
            folder=folder / "data" / record["generation"] / "parts",
            verdicts=tuple(map(_verdict_in, record.get("verdicts", ()))),
            needs_converting=record["version"] == format1.VERSION,
            inventory=record.get("inventory"),
        )
    except (FileNotFoundError, ValueError, KeyError, TypeError) as error:
        if not any(folder.glob(f"data/*/{FILE_NAME}")) and not path.exists():
            raise TiadError(f"{folder} holds nothing yet: its first load has not finished.") from error
        state = "damaged" if path.exists() else "missing"
        raise TiadError(f"{path} is {state}. {remedy(folder)}") from error


def _verdict_in(record: list[Any]) -> Verdict:
    """Return a verdict from the list of its fields, in which JSON has made a list of each tuple."""
    verdict = Verdict(*record)
    return verdict._replace(
        first=Word(*verdict.first), second=Word(*verdict.second), preferred_for=tuple(verdict.preferred_for)
    )


def remedy(folder: Path) -> str:
    """Say how to mend a manifest. Each generation holds a spare copy of its own."""
    copies = sorted(folder.glob(f"data/*/{FILE_NAME}"), key=lambda copy: copy.stat().st_mtime)
    return f"Copy {copies[-1]} over {folder / FILE_NAME}." if copies else "Restore the store from a backup."


def write(folder: Path, contents: Contents) -> None:
    """Replace the manifest in one step. The caller holds the store's write lock."""
    record = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "base_iri": contents.base_iri,
        "inventory": contents.inventory,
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


def _patiently(action: Callable[[], _Value]) -> _Value:
    """Do something to the manifest, and try again while Windows refuses because another process has it."""
    for _ in range(_RETRIES):
        with suppress(PermissionError):
            return action()
        time.sleep(0.1)
    return action()
