"""A release's SHA256SUMS, in the format of `sha256sum`."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path

FILE_NAME = "SHA256SUMS"

# No part of a path may be empty or start with a dot, so no line can lead out of the folder.
_NAME = r"[^./\\:\x00-\x1f][^/\\:\x00-\x1f]{0,254}"
_LINE = re.compile(rf"^([0-9a-f]{{64}}) [ *]({_NAME}(?:/{_NAME}){{0,3}})$", re.MULTILINE)


def sha256(path: Path) -> str:
    # Not `hashlib.file_digest`, whose buffer costs more than a small page does.
    digest = hashlib.sha256()
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 16):
            digest.update(block)
    return digest.hexdigest()


def read(folder: Path) -> dict[str, str]:
    """Return the digest of each file that a folder's list names, or nothing if it has no list."""
    path = folder / FILE_NAME
    text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    return {name: digest for digest, name in _LINE.findall(text)}


def listing(digests: Mapping[str, str]) -> bytes:
    return "".join(f"{digest}  {name}\n" for name, digest in sorted(digests.items())).encode()
