"""Oxigraph's index, built in the background. Only SPARQL and descriptions in RDF wait for it."""

import asyncio
import logging
import threading
import time

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from tiad_rdf.errors import TiadError
from tiad_rdf.sparql.index import Index, index_of
from tiad_rdf.store.snapshot import Snapshot

_log = logging.getLogger(__name__)

_BUILDING = (
    "The store's index is still being built, which takes up to a few minutes, once. Try again shortly. "
    "Search, words, review and downloads do not need it."
)


class BackgroundIndex:
    def __init__(self, snapshot: Snapshot, base: str, patience: float) -> None:
        """`patience` is how many seconds a request waits for the first build."""
        self._snapshot, self._base, self._patience = snapshot, base, patience
        self._built = threading.Event()
        self._turn = asyncio.Lock()

    def start(self) -> None:
        threading.Thread(target=self._build, name="index", daemon=True).start()

    @property
    def is_built(self) -> bool:
        return self._built.is_set()

    async def awaited(self) -> Index:
        """Return the index under the verdicts of this moment. Waiting holds no thread."""
        deadline = time.monotonic() + self._patience
        while not self.is_built:
            if time.monotonic() > deadline:
                raise HTTPException(503, _BUILDING, {"Retry-After": "10"})
            await asyncio.sleep(0.05)
        async with self._turn:
            return await run_in_threadpool(index_of, self._snapshot, self._base)

    def _build(self) -> None:
        try:
            index_of(self._snapshot, self._base)
        except (TiadError, OSError) as error:
            _log.warning("SPARQL cannot be served, and the next query will try again: %s", error)
        finally:
            self._built.set()
