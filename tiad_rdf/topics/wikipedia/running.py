"""Running jobs on this machine's cores or on a Dask cluster."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from tiad_rdf.errors import TiadError, needs_extra
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.workers import spread
from tiad_rdf.topics.wikipedia.extraction import Job
from tiad_rdf.topics.wikipedia.ticks import ticking

Runner = Callable[[Sequence[Job]], None]

_CONNECT_SECONDS = 10
_WORTH_A_PROCESS = 1 << 20


@contextmanager
def runner(workers: int | None, scheduler: str | None) -> Iterator[Runner]:
    """Give a function that returns once some jobs are done."""
    if scheduler is None:
        yield partial(_locally, workers)
        return
    with needs_extra("dask", "A Dask cluster"):
        import distributed

    try:
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, RuntimeError) as error:
        raise TiadError(
            f"No Dask scheduler answers at {scheduler} ({error}). Check the address, such as tcp://host:8786."
        ) from error

    def on_cluster(jobs: Sequence[Job]) -> None:
        futures = [client.submit(_mistake_in, job, pure=False) for job in jobs]
        try:
            for future in distributed.as_completed(futures, loop=client.loop):  # type: ignore[no-untyped-call]
                if mistake := future.result():
                    raise TiadError(mistake)
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise TiadError(f"The Dask cluster lost the work ({error}). Run the command again.") from error

    with client:
        yield on_cluster


def run_shown(run: Runner, jobs: Sequence[Job], description: str) -> None:
    """Run jobs, the largest first, and show how much of their dumps has been read."""
    sizes = {job: job.dump.path.stat().st_size for job in jobs}
    shown = 0
    with progress.step(description, sum(sizes.values())) as advance:

        def report() -> None:
            nonlocal shown
            new = max(sum(job.bytes_read() for job in jobs) - shown, 0)
            shown += new
            advance(new)

        with ticking(report):
            run(sorted(jobs, key=sizes.__getitem__, reverse=True))


def _locally(workers: int | None, jobs: Sequence[Job]) -> None:
    large = sum(job.dump.path.stat().st_size for job in jobs) > _WORTH_A_PROCESS
    worthwhile = large if workers is None else workers > 1
    list(spread(Job.run, jobs, worthwhile=worthwhile, limit=workers or sys.maxsize))


def _mistake_in(job: Job) -> str:
    """Run a job and return its error as text. Dask would pickle the error's cause, and lxml's cannot be."""
    try:
        job.run()
    except TiadError as error:
        return str(error)
    return ""
