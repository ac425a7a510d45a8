"""Spreading work over the machine's cores."""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from logging.handlers import BufferingHandler
from typing import TypeVar

from tiad_rdf.errors import TiadError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

MAX_WORKERS = 4
"""Each holds a dictionary in memory, and beyond a few the graph's own loader is the bottleneck."""


def spread(
    work: Callable[[Item], Outcome], items: Sequence[Item], *, worthwhile: bool, limit: int = MAX_WORKERS
) -> Iterator[Outcome]:
    """Yield the outcome for each item in order, from worker processes if starting them is worthwhile."""
    if not worthwhile or len(items) < 2:
        yield from map(work, items)
        return
    # Unlike multiprocessing, loky needs no `if __name__ == "__main__"` in the user's script.
    import loky

    count = min(loky.cpu_count(), limit, len(items))
    pool = loky.ProcessPoolExecutor(count, initializer=_start, initargs=(os.getpid(),))
    try:
        for future in [pool.submit(_with_notices, work, item) for item in items]:
            outcome, notices = future.result()
            for name, level, message in notices:
                logging.getLogger(name).log(level, "%s", message)
            yield outcome
    except loky.BrokenProcessPool as error:
        raise TiadError("A worker process was killed, most likely for lack of memory.") from error
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise
    pool.shutdown()


def _start(parent: int) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _with_notices(work: Callable[[Item], Outcome], item: Item) -> tuple[Outcome, list[tuple[str, int, str]]]:
    logger, handler = logging.getLogger("tiad_rdf"), BufferingHandler(capacity=10_000)
    logger.setLevel(logging.INFO)
    logger.handlers = [handler]
    return work(item), [(record.name, record.levelno, record.getMessage()) for record in handler.buffer]
