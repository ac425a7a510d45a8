"""Keys for caches that follow what files hold, since a file can change and keep its size and time."""

import hashlib
from collections.abc import Iterable
from pathlib import Path


def content_digest(paths: Iterable[Path]) -> str:
    """Return a hash of the files' names and bytes."""
    digest = hashlib.sha256()
    for path in sorted(paths):
        with path.open("rb") as file:
            digest.update(repr((path.name, hashlib.file_digest(file, "sha256").digest())).encode())
    return digest.hexdigest()[:24]
