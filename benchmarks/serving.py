"""Measure the figures of docs/serving.md: a word's page alone, and 16 clients beside runaway queries.

Usage: TIAD_RDF_DATA=FOLDER python benchmarks/serving.py [STORE]

Without a store, it loads the 27 dictionaries and saves en-fr, en-pt and fr-pt. A missed target fails.
"""

import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from itertools import combinations
from pathlib import Path
from urllib.parse import urlencode

import psutil
from measure import real_data, tiad

import tiad_rdf
from tiad_rdf.rdf.iris import Iris

CLIENTS = 16
SECONDS = 60
QUERY_SECONDS = 10
TARGET_MS = 50
RUNAWAY = "sparql?" + urlencode({"query": "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f }"})


def get(connection: HTTPConnection, path: str) -> tuple[int, float]:
    """Return a reply's status, or 0 if none came, and the milliseconds until its last byte."""
    start = time.perf_counter()
    try:
        connection.request("GET", f"/{path}", headers={"Accept": "text/html, */*"})
        reply = connection.getresponse()
        reply.read()
    except (OSError, HTTPException):
        connection.close()
        return 0, 0
    return reply.status, 1000 * (time.perf_counter() - start)


def requests_about(word: tiad_rdf.Word, base: str) -> dict[str, str]:
    query = f"SELECT * {{ <{Iris(base).word(word)}> ?link ?other . ?other tiad:form ?form }}"
    return {
        "A word's page": Iris("").word(word),
        "A word as Turtle": f"{Iris('').word(word)}?format=ttl",
        "Suggestions": "suggest?" + urlencode({"q": word.form[:3]}),
        "A SPARQL look-up": "sparql?" + urlencode({"query": query}),
    }


def report(title: str, replies: list[tuple[str, int, float]], unit: float) -> dict[str, float]:
    times = defaultdict(list)
    for kind, _, milliseconds in replies:
        times[kind].append(milliseconds)
    print(f"\n{title}: statuses {dict(Counter(status for _, status, _ in replies))}")
    medians = {kind: statistics.median(samples) for kind, samples in times.items()}
    for kind, median in medians.items():
        slow = statistics.quantiles(times[kind], n=20)[-1]
        print(f"| {kind} | {median:.1f} ms | {slow:.1f} ms | {median / unit:.1f} × a static file |")
    return medians


def exercise(port: int, visits: list[dict[str, str]]) -> bool:
    def connect() -> HTTPConnection:
        return HTTPConnection("127.0.0.1", port, timeout=SECONDS)

    def browse(seed: int) -> list[tuple[str, int, float]]:
        connection, chance, replies = connect(), random.Random(seed), []
        while time.monotonic() < deadline:
            replies += [(kind, *get(connection, path)) for kind, path in chance.choice(visits).items()]
        return replies

    connection = connect()
    while get(connection, visits[0]["A SPARQL look-up"])[0] == 503:
        pass  # The index is still being built.
    unit = statistics.median(get(connection, "static/icon.svg")[1] for _ in range(200))
    alone = [(kind, *get(connection, path)) for visit in visits[:500] for kind, path in visit.items()]
    medians = report("One client", alone, unit)
    deadline, runaways = time.monotonic() + SECONDS, []
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = pool.map(browse, range(CLIENTS))
        while time.monotonic() < deadline:
            runaways.append(get(connect(), RUNAWAY))
        together = [reply for replies in clients for reply in replies]
    report(f"{CLIENTS} clients for {SECONDS} s", together, unit)
    print("Runaways:", ", ".join(f"{status} after {ms / 1000:.1f} s" for status, ms in runaways))
    return (
        medians["A word's page"] <= TARGET_MS
        and all(status == 200 for _, status, _ in alone + together)
        and all(status in (422, 503) for status, _ in runaways)
    )


def main(path: Path) -> bool:
    store = tiad_rdf.Store.open(path)
    words = sorted({row.source for row in store.result(store.runs[0])})
    visits = [
        requests_about(word, store.base_iri) for word in random.Random(0).sample(words, min(len(words), 5000))
    ]
    command = [
        sys.executable,
        "-m",
        "tiad_rdf",
        "serve",
        path,
        "--port",
        "0",
        "--timeout",
        str(QUERY_SECONDS),
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = re.search(r"127\.0\.0\.1:(\d+)/", server.stderr.readline())[1]
            process = psutil.Process(server.pid)
            print(f"{len(store.dictionaries)} dictionaries and {len(store.runs)} runs")
            used = process.cpu_times()
            cpu = used.user + used.system
            memory = process.memory_info().rss / 1e9
            print(f"Ready after {cpu:.1f} CPU s, in {memory:.2f} GB")
            return exercise(int(port), visits)
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1]) if sys.argv[1:] else Path(scratch, "store")
        if not sys.argv[1:]:
            tiad("load", real_data() / "apertium-rdf", "--store", folder)
            for source, target in combinations(("en", "fr", "pt"), 2):
                tiad("infer", folder, "--from", source, "--to", target, "--save")
        sys.exit(0 if main(folder) else "A target was missed.")
