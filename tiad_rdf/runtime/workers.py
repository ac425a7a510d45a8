"""Spreading work over the machine's cores."""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from typing import Any, TypeVar

from tiad_rdf.errors import TiadError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

Notices = list[tuple[str, int, str]]
"""What a worker logged: each record's logger, level and message."""

KILLED = "A worker process was killed, most likely for lack of memory."

MAX_WORKERS = 4
"""Each holds a dictionary in memory, and beyond a few the graph's own loader is the bottleneck."""


def spread(
    work: Callable[[Item], Outcome], items: Sequence[Item], *, worthwhile: bool, limit: int = MAX_WORKERS
) -> Iterator[Outcome]:
    """Yield the outcome for each item in order, from worker processes if starting them is worthwhile."""
    if not worthwhile or len(items) < 2:
        yield from map(work, items)
        return
    import loky

    try:
        with process_pool(min(loky.cpu_count(), limit, len(items))) as pool:
            for future in [pool.submit(with_notices, work, item) for item in items]:
                yield relay(*future.result())
    except loky.BrokenProcessPool as error:
        raise TiadError(KILLED) from error


@contextmanager
def process_pool(count: int, prepare: Callable[[], None] | None = None) -> Iterator[Any]:
    """Give an executor whose processes leave Ctrl-C to this one, and end when it fails or ends."""
    # Unlike multiprocessing, loky needs no `if __name__ == "__main__"` in the user's script.
    import loky

    pool = loky.ProcessPoolExecutor(count, initializer=_start, initargs=(os.getpid(), prepare))
    try:
        yield pool
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise
    pool.shutdown()


def _start(parent: int, prepare: Callable[[], None] | None) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    if prepare:
        prepare()


def with_notices(work: Callable[[Item], Outcome], item: Item) -> tuple[Outcome, Notices]:
    """Do some work in a worker, and return what it logged with its outcome."""
    logger, handler = logging.getLogger("tiad_rdf"), BufferingHandler(capacity=10_000)
    thread = threading.get_ident()  # A Dask worker runs several items at once.
    handler.addFilter(lambda record: record.thread == thread)
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        outcome = work(item)
    finally:
        logger.removeHandler(handler)
    return outcome, [(record.name, record.levelno, record.getMessage()) for record in handler.buffer]


def relay(outcome: Outcome, notices: Notices) -> Outcome:
    """Log a worker's notices here, and return its outcome."""
    for name, level, message in notices:
        logging.getLogger(name).log(level, "%s", message)
    return outcome
