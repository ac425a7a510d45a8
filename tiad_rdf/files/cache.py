"""Arrays that are worth keeping between runs, and that can always be made again."""

import hashlib
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tiad_rdf.errors import TiadError
from tiad_rdf.files.outputs import write_whole
from tiad_rdf.version import __version__

Arrays = Mapping[str, NDArray[Any]]


def cached(folder: Path | None, key: object, build: Callable[[], Arrays]) -> Arrays:
    """Return the arrays kept under the repr of a key, or build and keep them if they are not there whole."""
    if folder is None:
        return build()
    path = folder / f"{hashlib.sha256(repr((key, __version__)).encode()).hexdigest()[:24]}.npz"
    with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), path.open("rb") as file:
        return dict(np.load(file))
    arrays = build()
    # A store on a read-only disk works without its cache.
    with suppress(OSError, TiadError):
        folder.mkdir(exist_ok=True)
        with write_whole(path) as file:
            np.savez(file, allow_pickle=False, **arrays)
    return arrays
