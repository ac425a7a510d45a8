"""Real SPARQL servers on loopback ports, for the length of a `with` block."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

import pyoxigraph as ox

# ResultSetMaxRows is as in the virtuoso.ini that Virtuoso ships.
VIRTUOSO_INI = """
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
TransactionFile = virtuoso.trx
xa_persistent_file = virtuoso.pxa
TempStorage = TempDatabase
[TempDatabase]
DatabaseFile = temp.db
TransactionFile = temp.trx
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
DirsAllowed = ., {folder}
NumberOfBuffers = 60000
MaxDirtyBuffers = 45000
MaxQueryMem = 1G
ThreadsPerQuery = 1
TransactionAfterImageLimit = {transaction_bytes}
[HTTPServer]
ServerPort = 127.0.0.1:{http_port}
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = 10000
"""
# So are these. Its estimates are erratic on tiny data, so most tests do without them.
VIRTUOSO_TIME_LIMITS = "MaxQueryCostEstimationTime = 400\nMaxQueryExecutionTime = 60\n"


@dataclass(frozen=True)
class Server:
    query_url: str
    update_url: str
    graph_store_url: str
    """For the Graph Store Protocol: add `?graph=IRI`."""
    load: Callable
    """load(path, graph=None) adds a Turtle or N-Triples file."""
    login: tuple[str, str] | None = None
    """The user and password of the same three URLs with `-auth` appended, which ask for Digest."""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command, folder, url):
    log = Path(folder, "output.log")
    with log.open("wb") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=subprocess.STDOUT)
    try:
        deadline = time.monotonic() + 180
        while True:
            try:
                urllib.request.urlopen(f"{url}?query=ASK%7B%7D", timeout=10).close()
                break
            except OSError:
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
        yield
    finally:
        process.kill()
        process.wait()


@contextmanager
def oxigraph():
    """Serve an empty store in memory. A file loaded with no graph goes to the default graph."""
    program = shutil.which("oxigraph", path=Path(sys.executable).parent) or "oxigraph"
    address = f"127.0.0.1:{free_port()}"
    root = f"http://{address}"

    def load(path, graph=None):
        # In parts, since the server limits the size of a request.
        triples = ox.parse(path=path, rename_blank_nodes=True)
        while part := [triple for _, triple in zip(range(100_000), triples, strict=False)]:
            request = urllib.request.Request(
                f"{root}/store?{urlencode({'graph': graph}) if graph else 'default'}",
                ox.serialize(part, format=ox.RdfFormat.N_TRIPLES),
                {"Content-Type": "application/n-triples"},
            )
            urllib.request.urlopen(request, timeout=300).close()

    with (
        tempfile.TemporaryDirectory() as folder,
        running([program, "serve", "--bind", address], folder, f"{root}/query"),
    ):
        yield Server(f"{root}/query", f"{root}/update", f"{root}/store", load)


@contextmanager
def virtuoso(limits="", transaction_bytes=50_000_000):
    """Serve a new database that anyone may update. Call `program("virtuoso-t")` first, to skip without it."""
    sql_port, http_port = free_port(), free_port()
    root = f"http://127.0.0.1:{http_port}"

    def sql(statement):
        command = ["isql-vt", f"127.0.0.1:{sql_port}", "dba", "dba", f"exec={statement}"]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        assert "*** Error" not in done.stdout + done.stderr, done.stdout + done.stderr

    def load(path, graph=None):
        copy = Path(folder, "load.nt")
        ox.serialize(ox.parse(path=path), copy, ox.RdfFormat.N_TRIPLES)
        graph = graph or "urn:test:default"
        sql(f"log_enable(2); DB.DBA.TTLP(file_to_string_output('{copy}'), '', '{graph}');")

    with tempfile.TemporaryDirectory() as folder:
        settings = VIRTUOSO_INI.format(
            folder=folder, sql_port=sql_port, http_port=http_port, transaction_bytes=transaction_bytes
        )
        Path(folder, "virtuoso.ini").write_text(settings + limits)
        with running(["virtuoso-t", "+foreground", "+configfile", "virtuoso.ini"], folder, f"{root}/sparql"):
            sql("GRANT SPARQL_UPDATE TO \"SPARQL\"; DB.DBA.RDF_DEFAULT_USER_PERMS_SET('nobody', 7);")
            yield Server(
                f"{root}/sparql", f"{root}/sparql", f"{root}/sparql-graph-crud", load, ("dba", "dba")
            )
