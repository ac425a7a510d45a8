"""What a command costs as a whole process, with its workers."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    wall: float
    """Seconds."""
    cpu: float
    """Seconds, user and system."""
    memory: float
    """The peak in GB of the process and its workers together."""


def measure(*command: str | Path) -> Cost:
    start, over, peaks = time.perf_counter(), Event(), [0]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)

    def watch() -> None:
        while not over.is_set():
            with suppress(psutil.Error):
                # Finding the workers reads every process, which is too costly to do at each sample.
                parent = psutil.Process(process.pid)
                family = parent, *parent.children(recursive=True)
                for _ in range(10):
                    peaks.append(sum(one.memory_info().rss for one in family))
                    over.wait(0.1)
            over.wait(0.1)

    Thread(target=watch, daemon=True).start()
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    over.set()
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(wall, usage.ru_utime + usage.ru_stime, max(*peaks, usage.ru_maxrss * 1024) / 1e9)


def tiad(*arguments: str | Path) -> Cost:
    return measure(Path(sys.executable).with_name("tiad-rdf"), "--quiet", *arguments)


def real_data() -> Path:
    if "TIAD_RDF_DATA" not in os.environ:
        sys.exit("Set TIAD_RDF_DATA to the folder of real data. docs/architecture.md describes it.")
    return Path(os.environ["TIAD_RDF_DATA"])


def table_row(*cells: object) -> None:
    text = " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {text} |", flush=True)
