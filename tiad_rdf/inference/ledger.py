"""What `complete` has finished, so that the same request can take up where it stopped."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.outputs import write_whole

FILE_NAME = ".tiad-rdf-complete.json"


class Finished(NamedTuple):
    """One pair of languages that was inferred."""

    request: str
    """The digest of all that its rows depend on."""
    outputs: str
    """The digests of its file and its saved run, as they were written."""
    size: int
    words: int
    mean_confidence: float | None
    expected_precision: float | None


class Ledger:
    """Finished pairs by name. A ledger that is lost or damaged only costs the work again."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self.entries: dict[str, Finished] = {}
        with suppress(OSError, ValueError, TypeError, AttributeError):
            noted = json.loads(self._path.read_bytes())
            self.entries = {name: Finished(**entry) for name, entry in noted.items()}

    def note(self, name: str, entry: Finished) -> None:
        self.entries[name] = entry
        with suppress(OSError, TiadError):
            self._path.parent.mkdir(exist_ok=True)
            with write_whole(self._path) as file:
                file.write(json.dumps({key: own._asdict() for key, own in self.entries.items()}).encode())

    def discard(self) -> None:
        self.entries = {}
        with suppress(OSError):
            self._path.unlink()
