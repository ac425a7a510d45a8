"""What `complete` has made, kept on record so that the same request can take up where it stopped."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.outputs import write_whole
from tiad_rdf.inference import working_copy
from tiad_rdf.inference.request import Languages, Request
from tiad_rdf.model.verdicts import Pair, Verdict
from tiad_rdf.store.handle import Store, snapshot_of
from tiad_rdf.version import __version__
from tiad_rdf.writers.result import Result

FILE_NAME = ".tiad-rdf-complete.json"


class Completion(NamedTuple):
    """How one missing dictionary came out."""

    source: str
    target: str
    size: int = 0
    """Its translations."""
    words: int = 0
    """The source words that have one."""
    mean_confidence: float | None = None
    expected_precision: float | None = None
    """The share of its rows that should be right. For ONETA it is rough, and some scorers give none."""
    resumed: bool = False
    """Whether an earlier call had already made it."""
    error: str = ""
    """Why it could not be made, or "" if it was."""


class Ledger:
    """Writes and saves one request's dictionaries. A record that is lost or damaged only costs work."""

    def __init__(
        self,
        store: Store,
        folder: Path | None,
        save: bool,
        request: Request,
        verdicts: Mapping[Pair, Verdict],
    ) -> None:
        self._store, self._folder, self._save, self._name = store, folder, save, request.name
        self._verdicts = verdicts
        snapshot = snapshot_of(store)
        self._fingerprint = getattr(request.scorer, "fingerprint", None)
        sources = [(p.name, p.digest, p.license, p.credit) for p in snapshot.contents.of_kind("dictionary")]
        self._inputs = (
            (__version__, snapshot.word_graph.digest, sources if save else ()),
            [working_copy.query_digest(name) for name in working_copy.SHIPPED],
            (request.scorer.name, self._fingerprint, request.pivots, request.threshold, request.filters),
        )
        self._path = (folder or snapshot.cache) / FILE_NAME
        self._done: dict[Languages, tuple[str, Completion]] = {}
        with suppress(OSError, ValueError, TypeError):
            noted = ((state, Completion(*report)) for state, report in json.loads(self._path.read_bytes()))
            self._done = {report[:2]: (state, report) for state, report in noted}

    def earlier(self, pair: Languages) -> Completion | None:
        """Return the report on a pair, if this request has made it and its outputs are as they were."""
        if pair not in self._done or self._done[pair][0] != self._state(pair):
            return None
        return self._done[pair][1]._replace(resumed=True)

    def keep(self, result: Result, report: Completion) -> None:
        pair = result.source, result.target
        if file := self._file(pair):
            file.parent.mkdir(parents=True, exist_ok=True)
            result.write(file)
        if self._save:
            self._store.add(result)
        self._done[pair] = self._state(pair), report
        with suppress(OSError, TiadError):
            self._path.parent.mkdir(exist_ok=True)
            with write_whole(self._path) as record:
                record.write(json.dumps(list(self._done.values())).encode())

    def close(self) -> None:
        """Mark the end. A scorer with no fingerprint may be changed unseen, so only a broken run resumes."""
        if self._fingerprint is None:
            with suppress(OSError):
                self._path.unlink()

    def _file(self, pair: Languages) -> Path | None:
        return self._folder and self._folder / f"{'-'.join(pair)}.tsv"

    def _state(self, pair: Languages) -> str:
        """Return a digest of all that a pair's rows depend on, and of its file and run as they are now."""
        verdicts = sorted(v for v in self._verdicts.values() if (v.first.language, v.second.language) == pair)
        run = snapshot_of(self._store).contents.parts.get(f"{'-'.join(pair)}/{self._name}")
        digest = hashlib.sha256(repr((self._inputs, verdicts, self._save and run and run.key)).encode())
        if (file := self._file(pair)) and file.is_file():
            digest.update(b"file" + file.read_bytes())
        return digest.hexdigest()
