"""Long jobs: the build of the SPARQL index, and downloads. Requests that wait for them hold no thread."""

import asyncio
import logging
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from tiad_rdf.errors import TiadError
from tiad_rdf.sparql.index import Index, index_of
from tiad_rdf.store.snapshot import Snapshot
from tiad_rdf.web.limits import MAX_WAITING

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

    async def awaited(self) -> Index:
        """Return the index under the verdicts of this moment. Waiting holds no thread."""
        deadline = time.monotonic() + self._patience
        while not self._built.is_set():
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


class Turns:
    """Lets some jobs run at once. One is refused if too many are waiting, or after `patience` seconds."""

    def __init__(self, jobs: str, at_once: int, patience: float | None = None) -> None:
        self._busy, self._patience = f"Too many {jobs} are waiting. Try again shortly.", patience
        self._slots, self._waiting = asyncio.Semaphore(at_once), 0

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        if self._waiting >= MAX_WAITING:
            raise HTTPException(503, self._busy)
        self._waiting += 1
        try:
            async with asyncio.timeout(self._patience):
                await self._slots.acquire()
        except TimeoutError:
            raise HTTPException(503, self._busy) from None
        finally:
            self._waiting -= 1
        try:
            yield
        finally:
            self._slots.release()


def in_turn(handler: Callable[[Request], Response]) -> Callable[[Request], Awaitable[Response]]:
    """Return the endpoint for a handler whose job is long."""

    async def endpoint(request: Request) -> Response:
        async with request.app.state.turns.take():
            is_gone = await request.is_disconnected()
            return Response(status_code=400) if is_gone else await run_in_threadpool(handler, request)

    return endpoint
