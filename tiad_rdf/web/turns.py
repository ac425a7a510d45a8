"""Long jobs, such as writing a whole dictionary, run one at a time. Those that wait hold no thread."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from tiad_rdf.web.limits import MAX_WAITING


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
