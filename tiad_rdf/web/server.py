"""Listening on a port until interrupted."""

import gc
import logging
import secrets
import socket
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

import uvicorn

from tiad_rdf.errors import TiadError
from tiad_rdf.open_store import Store
from tiad_rdf.web import lemmas
from tiad_rdf.web.app import create_app
from tiad_rdf.web.limits import MAX_REQUEST_BYTES
from tiad_rdf.web.site import Settings, is_loopback

_log = logging.getLogger(__name__)


def run(store: Store, port: int, settings: Settings) -> None:
    # Before the store is read, so that a busy port is reported at once.
    with _listener(settings.host, port) as listener:
        if settings.review and not is_loopback(listener.getsockname()[0]):
            settings = replace(settings, secret=secrets.token_urlsafe(24))
        app = create_app(store, settings)
        gc.freeze()  # Otherwise each full collection walks a million words, in the middle of a request.
        _announce(listener, app.state.site.iris.base, settings)
        if not store.runs:
            _log.info(
                "The store has no saved run yet. Add one with: tiad-rdf infer STORE --from en --to fr --save"
            )
        config = uvicorn.Config(
            app,
            http="h11",
            ws="none",
            log_level="warning",
            server_header=False,
            h11_max_incomplete_event_size=MAX_REQUEST_BYTES,
            timeout_graceful_shutdown=2,
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
        lemmas.stop_loading()


def _listener(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, UnicodeError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise TiadError(
            f"Cannot listen on {host}, port {port}: {cause}. Try another --port or --host."
        ) from error
    # asyncio does not set this on our socket, and without it a reply may wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _announce(listener: socket.socket, base: str, settings: Settings) -> None:
    host, port = listener.getsockname()[:2]
    address = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
    _log.info("Serving on %s with SPARQL at %ssparql. Press Ctrl+C to stop.", address, address)
    if (
        not settings.base_iri
        and urlsplit(base).hostname == "localhost"
        and base != f"http://localhost:{port}/"
    ):
        _log.info("The store's IRIs start with %s. For IRIs that lead here, add --base-iri %s", base, address)
    if settings.secret:
        link = f"{settings.base_iri or address}?token={settings.secret}"
        _log.warning("Only those who open this link can give verdicts: %s", link)
