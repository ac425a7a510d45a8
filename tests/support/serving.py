"""`tiad-rdf serve` as a real process, a small store for it, and mock servers on loopback."""

import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import lxml.html

import tiad_rdf
from tiad_rdf.model.verdicts import mark_of
from tiad_rdf.open_store import verdicts_of

MARKUP = "<script>\"'"
PAIRS = {
    (
        "en",
        "es",
    ): "bench banco|bench banquillo|bank banco|bank orilla|summer verano|spring primavera|spring muelle|"
    f"heart corazón|{MARKUP} marca|=1+1 suma|and/or y/o|100%25 total|.. puntos|service servicio",
    ("fr", "es"): "banc banco|banque banco|banquette banquillo|rive orilla|été verano|printemps primavera|"
    "ressort muelle|quai muelle|cœur corazón|<b>&amp;#?</b> marca|@somme suma|et/ou y/o|total total|"
    "points puntos|service servicio",
    ("en", "ca"): "bench banc|summer estiu|spring primavera|college col·legi",
    ("fr", "ca"): "banc banc|été estiu|printemps primavera|collège col·legi",
}
RUN = "en-fr/oneta"
TOKEN = "the-token-of-every-test"
"""A browser may review once it has opened any page with `?token=` and this."""
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"


def make_store(folder, base_iri=None):
    """Return a store with the run en-fr/oneta, some of whose words are awkward in pages and IRIs."""
    sources = folder / "sources"
    sources.mkdir()
    for (left, right), pairs in PAIRS.items():
        words = (pair.split(" ") for pair in pairs.split("|"))
        rows = (f"{one}\tnoun\t{left}\t{other}\tnoun\t{right}\n" for one, other in words)
        (sources / f"{left}-{right}.tsv").write_text("".join(rows), encoding="utf-8")
    store = tiad_rdf.load(sources, store=folder / "store", base_iri=base_iri)
    store.add(tiad_rdf.infer(store, source="en", target="fr", scorer="oneta", threshold=0))
    return store


def marks(store):
    """Return the verdicts on disk, as the English words see them."""
    verdicts = verdicts_of(store).all().values()
    return {(one.first.form, one.second.form): mark_of(one, one.first) for one in verdicts}


def forget_verdicts(store):
    with verdicts_of(store).edit() as edit:
        for verdict in edit.select(""):
            edit.put(verdict.key, None)


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def media_type(self):
        return self.headers.get_content_type()


class Client:
    """Sends paths exactly as they are given, with the token if it has one, and follows no redirect."""

    def __init__(self, port, process=None, log=None, token=""):
        self.log, self.token = log, token
        self.port, self.process, self.url = port, process, f"http://127.0.0.1:{port}/"

    @property
    def link(self):
        """The address that lets a browser review."""
        return f"{self.url}?token={self.token}"

    def stranger(self):
        """Return a client of the same server that does not send the token."""
        return Client(self.port, self.process, self.log)

    def send(self, path, body=None, method=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=90)
        try:
            named = {name.replace("_", "-").title(): value for name, value in headers.items()}
            if self.token:
                named.setdefault("Authorization", f"token {self.token}")
            connection.request(method or ("GET" if body is None else "POST"), f"/{path}", body, named)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def query(self, text, accept="*/*", **fields):
        return self.send(f"sparql?{urlencode({'query': text, **fields})}", accept=accept)

    def values(self, text):
        reply = self.query(text)
        assert reply.status == 200, reply.text
        rows = json.loads(reply.body)["results"]["bindings"]
        return [cell["value"] for row in rows for cell in row.values()]

    def html(self, path, status=200):
        reply = self.send(path, accept="text/html")
        assert (reply.status, reply.media_type) == (status, "text/html"), path
        return lxml.html.fromstring(reply.text)

    def downloaded(self, **fields):
        reply = self.send(f"download?{urlencode({'run': RUN, **fields})}")
        return [tuple(line.split("\t")[:2]) for line in reply.text.splitlines()]

    def judge(self, source, target, verdict, **headers):
        body = json.dumps({"words": [[source, "noun", "en"], [target, "noun", "fr"]], "verdict": verdict})
        return self.send("verdicts", body, **{"content_type": "application/json", **headers})


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.05)
    return outcome


@contextmanager
def served(store, *flags, first="", token=TOKEN):
    """Yield a client of a new server, which runs some code first. A traceback in its log fails the test."""
    program = f"{first}\nfrom tiad_rdf.cli import main\nmain()"
    command = [sys.executable, "-c", program, "serve", store.path, "--port", "0", *map(str, flags)]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("wb") as output:
        environment = {**os.environ, "TIAD_RDF_REVIEW_TOKEN": token}
        log, process = Path(output.name), subprocess.Popen(command, stderr=output, env=environment)

        def port():
            assert process.poll() is None, log.read_text()
            return re.search(r"Serving on http://127.0.0.1:(\d+)/", log.read_text())

        try:
            yield Client(int(eventually(port)[1]), process, log, token)
        finally:
            process.terminate()
            process.wait(30)
        assert "Traceback" not in log.read_text(), log.read_text()


@contextmanager
def mock(respond):
    """Yield a client of a server that answers each request with `respond(request, body)`, a Reply."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            reply = respond(self, self.rfile.read(int(self.headers.get("Content-Length", 0))) or None)
            self.send_response_only(reply.status)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body)

        do_POST = do_OPTIONS = do_GET  # noqa: N815

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield Client(server.server_port)
        finally:
            server.shutdown()


@contextmanager
def running(*command):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.terminate()


@contextmanager
def proxied(nginx, folder, port, server, path="/"):
    """Yield a client of an nginx that passes a path on to a server, with none of its settings changed."""
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
    location = f"location {path} {{ proxy_pass http://127.0.0.1:{server.port}; }}"
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}\n"
        f"http {{ access_log off; {temporary} server {{ listen 127.0.0.1:{port}; {location} }} }}"
    )
    client = Client(port)

    def is_up():
        with suppress(OSError):
            return client.send(path[1:])

    with running(nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"):
        eventually(is_up)
        yield client
