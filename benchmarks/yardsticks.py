"""Work that speed.py runs in a process of its own: bare Oxigraph, and writing Turtle beside its dump."""

import sys
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import pyoxigraph as ox


def members(archives: list[str]) -> Iterator[IO[bytes]]:
    for path in archives:
        with zipfile.ZipFile(path) as archive:
            yield from map(archive.open, archive.namelist())


def parse(*archives: str) -> None:
    for member in members(list(archives)):
        for _ in ox.parse(member, ox.RdfFormat.TURTLE):
            pass


def write(store: str, report: str) -> None:
    """Report the seconds to write en-fr as Turtle, with and without tracing its evidence, and to dump it."""
    import tiad_rdf
    from tiad_rdf.rdf.vocab import PREFIXES

    result = tiad_rdf.infer(tiad_rdf.Store.open(store), source="en", target="fr")
    path = Path(report).with_suffix(".ttl")
    times = []
    for _ in range(2):  # The second time, the evidence is at hand.
        start = time.perf_counter()
        result.write(path)
        times.append(time.perf_counter() - start)
    graph = ox.Store()
    graph.bulk_load(path=path)
    start = time.perf_counter()
    graph.dump(path, ox.RdfFormat.TURTLE, from_graph=ox.DefaultGraph(), prefixes=PREFIXES)
    times.append(time.perf_counter() - start)
    Path(report).write_text(" ".join(map(str, times)))


if __name__ == "__main__":
    job, *arguments = sys.argv[1:]
    {"parse": parse, "write": write}[job](*arguments)
