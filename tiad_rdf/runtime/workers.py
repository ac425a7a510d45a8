"""Running work that splits into items, on this machine's cores or on a Dask cluster.

Either way the work is sent to each worker once, outcomes come as they are ready, and an item that fails,
even by killing its worker, costs no other.
"""

import logging
import os
import pickle
import signal
import threading
import time
import traceback
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import as_completed
from contextlib import closing, contextmanager
from dataclasses import dataclass
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from tiad_rdf.errors import TiadError, needs_extra

_log = logging.getLogger(__name__)


Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


KILLED = "A worker process was killed, most likely for lack of memory."


class _Notice(NamedTuple):
    """One thing that a worker logged."""

    logger: str
    level: int
    message: str


Notices = list[_Notice]


def _start(parent: int, parcel: "_Parcel", threads: int) -> None:
    """Prepare a worker process, which leaves Ctrl-C to its parent and ends with it."""

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    # Read when the numerical libraries load. With their own default, the processes would fight for the cores.
    os.environ.setdefault("OMP_NUM_THREADS", str(threads))
    _received.append(parcel)


def _relay(outcome: Outcome, notices: Notices) -> Outcome:
    """Log a worker's notices here, and return its outcome."""
    for notice in notices:
        logging.getLogger(notice.logger).log(notice.level, "%s", notice.message)
    return outcome


_CONNECT_SECONDS = 10
_SENT_WITH_EACH_ITEM = 1 << 10
"""Pickled work of up to this many bytes is a bare function with no data, and is sent with each item."""


@dataclass(frozen=True)
class Workers:
    """Where work runs: on a Dask client's cluster, or else on some processes, by default one a core."""

    count: int | None = None
    client: Any = None
    limit: int | None = None
    """The most processes to start by default, for work that needs much memory."""

    def are_elsewhere(self, items: int, *, worthwhile: bool) -> bool:
        """Tell whether some items would leave this process. Unless told to, light work does not."""
        if self.client is not None:
            return True
        return self._processes(items) > 1 and (worthwhile or bool(self.count))

    def outcomes(
        self, work: Callable[[Item], Outcome], items: Sequence[Item], *, worthwhile: bool
    ) -> Generator[tuple[Item, Outcome | TiadError], None, None]:
        """Start the items in order, and yield each with its outcome as it ends. Closing this stops them."""
        if not items or not self.are_elsewhere(len(items), worthwhile=worthwhile):
            yield from ((item, _attempt(work, item)) for item in items)
        elif self.client is not None:
            yield from _on_cluster(self.client, _Parcel.of(work), items)
        else:
            yield from _on_processes(self._processes(len(items)), _Parcel.of(work), items)

    def results(
        self, work: Callable[[Item], Outcome], items: Sequence[Item], *, worthwhile: bool
    ) -> Iterator[tuple[Item, Outcome]]:
        """Yield what `outcomes` does, but stop the work at the first failure, and raise it."""
        with closing(self.outcomes(work, items, worthwhile=worthwhile)) as outcomes:
            for item, outcome in outcomes:
                if isinstance(outcome, TiadError):
                    raise outcome
                yield item, outcome

    def _processes(self, items: int) -> int:
        import loky

        return min(self.count or int(loky.cpu_count()), self.limit or items, items)


@contextmanager
def workers_at(count: int | None, scheduler: str | None) -> Iterator[Workers]:
    """Check a user's choice of workers, and connect to the scheduler if there is one."""
    if count is not None and count < 1:
        raise TiadError(f"workers must be at least 1, not {count}.")
    if scheduler is None:
        yield Workers(count)
        return
    if count is not None:
        raise TiadError("A Dask cluster has its own workers. Give --workers or --scheduler, not both.")
    with needs_extra("dask", "A Dask cluster"):
        import distributed

    try:
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, RuntimeError) as error:
        raise TiadError(
            f"No Dask scheduler answers at {scheduler} ({error}). Check the address, such as tcp://host:8786."
        ) from error
    with client:
        if not client.nthreads():  # type: ignore[no-untyped-call]
            _log.warning("The Dask cluster has no workers yet. Waiting for one.")
        yield Workers(client=client)


class _Parcel:
    """Pickled work. Each thread of a worker unpacks it once, so that what it learns serves its next item."""

    def __init__(self, pickled: bytes) -> None:
        self.pickled = pickled
        self._unpacked = threading.local()

    @classmethod
    def of(cls, work: Callable[[Any], Any]) -> "_Parcel":
        import cloudpickle

        try:
            return cls(cloudpickle.dumps(work))
        except (TypeError, AttributeError, pickle.PicklingError) as error:
            raise TiadError(
                f"The work cannot be sent to other processes ({error}). Give --workers 1."
            ) from error

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return _Parcel, (self.pickled,)

    def run(self, item: Any) -> tuple[Any, Notices]:
        """Do the work in a worker, and return what it logged with its outcome."""
        logger = logging.getLogger("tiad_rdf")
        handler = BufferingHandler(capacity=10_000)
        thread = threading.get_ident()  # A Dask worker runs several items at once.
        handler.addFilter(lambda record: record.thread == thread)
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        outcome = _attempt(self._work, item)
        logger.removeHandler(handler)
        notices = [_Notice(record.name, record.levelno, record.getMessage()) for record in handler.buffer]
        return outcome, notices

    def _work(self, item: Any) -> Any:
        if not hasattr(self._unpacked, "work"):
            self._unpacked.work = pickle.loads(self.pickled)
        return self._unpacked.work(item)


def _attempt(work: Callable[[Item], Outcome], item: Item) -> Outcome | TiadError:
    """Return any failure as a new error, since an exception's cause may not survive pickling."""
    try:
        return work(item)
    except TiadError as error:
        return TiadError(str(error))
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return TiadError(f"{place}{error.strerror or error}. Check the disk's free space and permissions.")
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return TiadError(
            f"{type(error).__name__} at {Path(frame.filename).name}, line {frame.lineno}: {error}"
        )


_received: list[_Parcel] = []
"""In a worker process, the work that it was started for."""


def _run_received(item: Any) -> tuple[Any, Notices]:
    return _received[0].run(item)


def _on_processes(count: int, parcel: _Parcel, items: Sequence[Item]) -> Iterator[tuple[Item, Any]]:
    import loky

    unfinished = dict(enumerate(items))
    while unfinished:
        threads = max(loky.cpu_count() // count, 1)
        # Unlike multiprocessing, loky needs no `if __name__ == "__main__"` in the user's script.
        pool = loky.ProcessPoolExecutor(count, initializer=_start, initargs=(os.getpid(), parcel, threads))
        try:
            places = {pool.submit(_run_received, item): place for place, item in unfinished.items()}
            for future in as_completed(places):
                place = places.pop(future)
                if not isinstance(future.exception(), loky.BrokenProcessPool):
                    yield unfinished.pop(place), _relay(*future.result())
        finally:
            pool.shutdown(kill_workers=bool(unfinished))
        if unfinished and count > 1:
            _log.warning("%s The rest goes on in one process.", KILLED)
            count = 1
        elif unfinished:  # A lone process takes the items in order, so it died of the first.
            yield unfinished.pop(min(unfinished)), TiadError(KILLED)


def _on_cluster(client: Any, parcel: _Parcel, items: Sequence[Item]) -> Iterator[tuple[Item, Any]]:
    import distributed

    # Large work is a task of its own. Unlike scattered data, that outlives the workers that hold it.
    is_large = len(parcel.pickled) > _SENT_WITH_EACH_ITEM
    shared: Any = client.submit(_Parcel, parcel.pickled, pure=False) if is_large else parcel
    futures = {
        client.submit(_Parcel.run, shared, item, pure=False, priority=-place): item
        for place, item in enumerate(items)
    }
    try:
        for future in distributed.as_completed(list(futures), loop=client.loop):  # type: ignore[no-untyped-call]
            try:
                outcome = _relay(*future.result())
            except (distributed.KilledWorker, distributed.CancelledError) as error:
                outcome = TiadError(f"The Dask cluster lost the work ({error}). Run the command again.")
            future.release()
            yield futures.pop(future), outcome
    finally:
        for future in futures:
            future.release()
        if is_large:
            shared.release()
