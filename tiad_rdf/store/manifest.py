"""manifest.json, which says what a store holds. Replacing it is what commits a change."""

import json
import re
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.files.outputs import write_whole
from tiad_rdf.store.contents import Contents
from tiad_rdf.store.parts import Part

FILE_NAME = "manifest.json"
FORMAT = "tiad-rdf store"
FORMAT_VERSION = 1

_KEY = re.compile(r"[0-9a-f]{16}")


def is_store(folder: Path) -> bool:
    """Tell whether a folder is a store, even a damaged one or one whose first load was cut off."""
    manifest = folder / FILE_NAME
    return (folder / "data" / "write.lock").is_file() or (
        manifest.is_file() and f'"{FORMAT}"'.encode() in manifest.read_bytes()
    )


def read(folder: Path) -> Contents:
    path = folder / FILE_NAME
    try:
        record = json.loads(path.read_bytes())
        if record["version"] > FORMAT_VERSION:
            raise TiadError(
                f"{folder} has store format {record['version']}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade tiad-rdf."
            )
        parts = [Part.from_record(part) for part in record["parts"]]
        # These become paths, so they must not lead out of the store.
        if not all(map(_KEY.fullmatch, [record["generation"], *(part.key for part in parts)])):
            raise ValueError("a key is not 16 hexadecimal digits")
        files = folder / "data" / record["generation"] / "parts"
        return Contents(record["base_iri"], {part.name: part for part in parts}, files)
    except (FileNotFoundError, ValueError, KeyError, TypeError) as error:
        copies = sorted(folder.glob(f"data/*/{FILE_NAME}"), key=lambda copy: copy.stat().st_mtime)
        if not copies and not path.exists():
            raise TiadError(f"{folder} holds nothing yet: its first load has not finished.") from error
        remedy = f"Copy {copies[-1]} over it." if copies else "Restore it from a backup."
        raise TiadError(f"{path} is {'damaged' if path.exists() else 'missing'}. {remedy}") from error


def write(folder: Path, contents: Contents) -> None:
    record = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "base_iri": contents.base_iri,
        "generation": contents.folder.parent.name,
        "parts": [part.record() for _, part in sorted(contents.parts.items())],
    }
    with write_whole(folder / FILE_NAME) as file:
        file.write(json.dumps(record, indent=1).encode() + b"\n")
