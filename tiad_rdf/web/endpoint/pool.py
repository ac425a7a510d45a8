"""Running queries in worker processes, and killing those that pass a limit."""

import asyncio
import json
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

import psutil

from tiad_rdf.sparql.index import Index
from tiad_rdf.web.background import Turns
from tiad_rdf.web.endpoint.worker import QueryReply, QueryRequest, refusal
from tiad_rdf.web.limits import MAX_RUNNING, MB, Limits

_WATCH_SECONDS = 0.05
_ABANDONED = refusal(400, "The query was stopped because its client has gone.")


@dataclass
class _Worker:
    process: asyncio.subprocess.Process
    index: Index
    """Holding it keeps its folder on disk."""

    async def ask(self, job: QueryRequest) -> QueryReply:
        requests, replies = self.process.stdin, self.process.stdout
        assert requests and replies
        requests.write(json.dumps(job).encode() + b"\n")
        await requests.drain()
        status, media_type, length = json.loads(await replies.readuntil())
        return QueryReply(status, media_type, await replies.readexactly(length))

    def memory_mb(self) -> float:
        try:
            return float(psutil.Process(self.process.pid).memory_info().rss / MB)
        except psutil.NoSuchProcess:
            return 0

    async def kill(self) -> None:
        if self.process.returncode is None:
            with suppress(psutil.NoSuchProcess):
                psutil.Process(self.process.pid).kill()
        await self.process.communicate()


class Pool:
    """Workers are started when they are needed, and kept for the next query."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._idle: list[_Worker] = []
        # A query waits longer than one may run, so that those ahead have ended.
        self._turns = Turns("queries", MAX_RUNNING, 2 * limits.seconds)

    async def run(
        self, index: Index, job: QueryRequest, is_abandoned: Callable[[], Awaitable[bool]]
    ) -> QueryReply:
        """Answer a query from an index, in a worker that is killed if it passes a limit."""
        async with self._turns.take():
            if await is_abandoned():
                return _ABANDONED
            worker = await self._worker(index)
            reply = asyncio.ensure_future(worker.ask(job))
            try:
                return await self._watch(worker, reply, is_abandoned)
            finally:
                # A process seldom gives memory back, and the next query should not pay for that.
                if reply.done() and not reply.exception() and worker.memory_mb() < self._limits.memory_mb / 2:
                    self._idle.append(worker)
                else:
                    reply.cancel()
                    await asyncio.gather(reply, return_exceptions=True)
                    await worker.kill()

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().kill()

    async def _worker(self, index: Index) -> _Worker:
        while self._idle:
            worker = self._idle.pop()
            if worker.index.folder == index.folder and worker.process.returncode is None:
                return worker
            await worker.kill()
        settings = map(str, (index.folder, self._limits.seconds, self._limits.result_mb))
        command = [sys.executable, "-P", "-m", "tiad_rdf.web.endpoint.worker", *settings]
        pipe = asyncio.subprocess.PIPE
        return _Worker(
            await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, limit=MB), index
        )

    async def _watch(
        self,
        worker: _Worker,
        reply: "asyncio.Future[QueryReply]",
        is_abandoned: Callable[[], Awaitable[bool]],
    ) -> QueryReply:
        limits = self._limits
        deadline = time.monotonic() + limits.seconds
        while True:
            await asyncio.wait([reply], timeout=_WATCH_SECONDS)
            if reply.done():
                break
            if time.monotonic() > deadline:
                return refusal(503, f"The query was stopped at the time limit of {limits.seconds:g} s.")
            if worker.memory_mb() > limits.memory_mb:
                return refusal(422, f"The query was stopped at the memory limit of {limits.memory_mb:,} MB.")
            if await is_abandoned():
                return _ABANDONED
        try:
            return reply.result()
        except (asyncio.IncompleteReadError, ConnectionError):
            return refusal(422, "The query engine could not finish this query. It may be nested too deeply.")
