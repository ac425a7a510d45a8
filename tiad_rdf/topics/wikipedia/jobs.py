"""Running the jobs that read dumps, and showing how far they are."""

from collections.abc import Sequence

from tiad_rdf.runtime import progress
from tiad_rdf.runtime.progress import ticking
from tiad_rdf.runtime.workers import Workers
from tiad_rdf.topics.wikipedia.extraction import DumpJob

_WORTH_A_PROCESS = 1 << 20


def run_shown(workers: Workers, jobs: Sequence[DumpJob], description: str) -> None:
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
            ordered = sorted(jobs, key=sizes.__getitem__, reverse=True)
            list(workers.results(DumpJob.run, ordered, worthwhile=sum(sizes.values()) > _WORTH_A_PROCESS))
