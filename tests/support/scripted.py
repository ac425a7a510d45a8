"""A web server on a loopback port that misbehaves as a test tells it to."""

import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


@dataclass
class Answer:
    status: int = 200
    body: bytes = b""
    headers: dict = field(default_factory=dict)


class Request(NamedTuple):
    path: str
    headers: dict
    body: bytes


class Script(NamedTuple):
    url: str
    requests: list


@contextmanager
def scripted(*answers, name="scripted"):
    """Give each answer in turn, and then the last again. An answer may be a function of the request."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        server_version = name

        def do_POST(self):
            answer = answers[min(len(requests), len(answers) - 1)]
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            requests.append(Request(self.path, dict(self.headers), body))
            answer = answer(requests[-1]) if callable(answer) else answer
            with suppress(ConnectionError):
                self.send_response(answer.status)
                for name, value in ({"Content-Length": len(answer.body)} | answer.headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(answer.body)

        def do_GET(self):
            self.do_POST()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield Script(f"http://127.0.0.1:{server.server_port}", requests)
        finally:
            server.shutdown()
