"""Running the jobs that read dumps, and showing how far they are."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial

from tiad_rdf.errors import TiadError
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.progress import ticking
from tiad_rdf.runtime.workers import Failure, Workers, workers_at
from tiad_rdf.topics.wikipedia.extraction import DumpJob

Runner = Callable[[Sequence[DumpJob]], None]

_WORTH_A_PROCESS = 1 << 20


@contextmanager
def runner(workers: int | None, scheduler: str | None) -> Iterator[Runner]:
    """Give a function that returns once some jobs are done, or fails with the first that does."""
    with workers_at(workers, scheduler) as pool:
        yield partial(_run, pool)


def run_shown(run: Runner, jobs: Sequence[DumpJob], description: str) -> None:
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


def _run(pool: Workers, jobs: Sequence[DumpJob]) -> None:
    large = sum(job.dump.path.stat().st_size for job in jobs) > _WORTH_A_PROCESS
    with closing(pool.outcomes(DumpJob.run, jobs, worthwhile=large)) as outcomes:
        for _, outcome in outcomes:
            if isinstance(outcome, Failure):
                raise TiadError(outcome.message)
