"""Long jobs: the build of the SPARQL index, and downloads. Requests that wait for them hold no thread."""

import asyncio
import logging
import threading
import time
from collections.abc import Awaitable, Callable
from functools import partial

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


class Turns:
    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._waiting = 0

    async def take(self, request: Request, job: Callable[[], Response]) -> Response:
        if self._waiting >= MAX_WAITING:
            raise HTTPException(503, "Too many downloads are waiting. Try again shortly.")
        self._waiting += 1
        try:
            async with self._lock:
                is_gone = await request.is_disconnected()
                return Response(status_code=400) if is_gone else await run_in_threadpool(job)
        finally:
            self._waiting -= 1


def in_turn(handler: Callable[[Request], Response]) -> Callable[[Request], Awaitable[Response]]:
    """Return the endpoint for a handler whose job is long."""

    async def endpoint(request: Request) -> Response:
        turns: Turns = request.app.state.turns
        return await turns.take(request, partial(handler, request))

    return endpoint
