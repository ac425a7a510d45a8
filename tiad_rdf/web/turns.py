"""Handlers that may have to wait, for their turn at a long job or for the index, do so without a thread.

A handler says what it needs when it finds out. If that is not at hand, it is started again once it is.
"""

import asyncio
from collections.abc import Awaitable, Callable

import pyoxigraph as ox
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from tiad_rdf.web.limits import MAX_WAITING
from tiad_rdf.web.site import site_of

Handler = Callable[[Request], Response]


class _NoTurnError(Exception):
    pass


class _NoIndexError(Exception):
    pass


def need_turn(request: Request) -> None:
    """Declare a job long, such as writing a whole dictionary. Long jobs run one at a time."""
    if not hasattr(request.state, "has_turn"):
        raise _NoTurnError


def need_index(request: Request) -> ox.Store:
    """Return Oxigraph with every statement, under the verdicts of this moment."""
    if not hasattr(request.state, "index"):
        raise _NoIndexError
    engine: ox.Store = request.state.index.engine
    return engine


class Turns:
    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._waiting = 0

    async def take(self, handler: Handler, request: Request) -> Response:
        if self._waiting >= MAX_WAITING:
            raise HTTPException(503, "Too many downloads are waiting. Try again shortly.")
        self._waiting += 1
        request.state.has_turn = True
        try:
            async with self._lock:
                if await request.is_disconnected():
                    return Response(status_code=400)
                return await run_in_threadpool(handler, request)
        finally:
            del request.state.has_turn
            self._waiting -= 1


def patient(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    """Return the endpoint for a handler that may call `need_turn` or `need_index`."""

    async def in_turn(request: Request) -> Response:
        try:
            return await run_in_threadpool(handler, request)
        except _NoTurnError:
            turns: Turns = request.app.state.turns
            return await turns.take(handler, request)

    async def endpoint(request: Request) -> Response:
        try:
            return await in_turn(request)
        except _NoIndexError:
            request.state.index = await site_of(request).index.awaited()
            return await in_turn(request)

    return endpoint
