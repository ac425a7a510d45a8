"""The server: its routes, what every reply has in common, and listening on a port."""

import asyncio
import gc
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tiad_rdf.errors import TiadError
from tiad_rdf.model.normal import TooManyMarksError
from tiad_rdf.open_store import Store, snapshot_of
from tiad_rdf.rdf.iris import SECTIONS
from tiad_rdf.web.access import gate, is_public
from tiad_rdf.web.background import Turns, in_turn
from tiad_rdf.web.endpoint import linked, protocol
from tiad_rdf.web.endpoint.pool import Pool
from tiad_rdf.web.limits import MAX_REQUEST_BYTES
from tiad_rdf.web.pages import matching, search, views
from tiad_rdf.web.parameters import HTML
from tiad_rdf.web.rendering import page
from tiad_rdf.web.review import posting, queues, selection, sheets
from tiad_rdf.web.site import Settings, Site, is_loopback

_log = logging.getLogger(__name__)

_FOLLOW_SECONDS = 1
_HEADERS = {
    # YASGUI sets styles on its elements. No script runs but our files, and nothing is fetched from elsewhere.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}
_OWN_PAGES_ONLY = {"/verdicts", "/watch", "/sheet", "/lists"}
_ROUTES: list[Route | Mount] = [
    Route("/", linked.root),
    Route("/sparql", protocol.sparql, methods=["GET", "POST"]),
    Route("/.well-known/void", linked.dataset),
    Route("/vocab", linked.vocabulary),
    Route("/describe", linked.describe),
    Route("/search", search.search_page),
    Route("/suggest", search.suggest),
    Route("/download", in_turn(views.download)),
    Route("/query", views.query_editor),
    Route("/review", queues.review),
    Route("/quality", queues.quality),
    Route("/verdicts", queues.verdicts_page),
    Route("/verdicts", posting.post_verdicts, methods=["POST"]),
    Route("/watch", posting.post_watch, methods=["POST"]),
    Route("/sheet", in_turn(sheets.get_sheet)),
    Route("/sheet", sheets.post_sheet, methods=["POST"]),
    Route("/lists", selection.post_list, methods=["POST"]),
    *(Route(f"/{section}{{rest:path}}", linked.minted) for section in SECTIONS),
    Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
]


def _first_segment(path: str) -> str:
    return path.removeprefix("/").partition("/")[0]


_FIRST_SEGMENTS = {_first_segment(route.path) for route in _ROUTES}


def create_app(store: Store, settings: Settings) -> Starlette:
    """Return the application for a store on disk. It follows the changes that other processes make."""
    site = Site(snapshot_of(store), settings)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        app.state.pool = Pool(settings.limits)
        app.state.turns = Turns("downloads", 1)
        app.state.site.index.start()
        following = asyncio.create_task(_follow(app, store))
        yield
        following.cancel()
        await app.state.pool.close()

    app = Starlette(
        routes=_ROUTES,
        middleware=[
            Middleware(_Front, prefix=unquote(urlsplit(site.iris.base).path).rstrip("/")),
            Middleware(GZipMiddleware, minimum_size=4096, compresslevel=1),
        ],
        exception_handlers={HTTPException: _failure, TiadError: _failure, ClientDisconnect: _failure},
        lifespan=lifespan,
    )
    app.router.redirect_slashes = False  # Its redirects name the inner address, which a proxy hides.
    app.state.site = site
    return app


async def _follow(app: Starlette, store: Store) -> None:
    """Replace the site when the store has changed. Until the new one is ready, the old one answers."""
    complaint = ""
    while True:
        await asyncio.sleep(_FOLLOW_SECONDS)
        try:
            snapshot = await run_in_threadpool(snapshot_of, store)
            if snapshot is not app.state.site.snapshot:
                app.state.site = await run_in_threadpool(Site, snapshot, app.state.site.settings)
                app.state.site.index.start()
                _log.info("The store has changed, and is now served as it is.")
        except (TiadError, OSError) as error:
            if str(error) != complaint:
                complaint = str(error)
                _log.warning("The store is served as it was before: %s", error)


def _failure(request: Request, error: Exception) -> Response:
    if isinstance(error, TooManyMarksError):
        error = HTTPException(400, str(error))  # A store holds no such word, so it came with the request.
    if not isinstance(error, HTTPException):
        # The message may name the store's place on disk, which is for the operator alone.
        if isinstance(error, TiadError):
            _log.error("%s", error)
        return PlainTextResponse("The store cannot be read or written. The server's log says why.\n", 500)
    if HTML in request.headers.get("accept", "") and request.url.path != "/sparql":
        response: Response = page(request, "error", error.status_code, error=error)
    else:
        response = PlainTextResponse(f"{error.detail}\n", error.status_code)
    response.headers.update(error.headers or {})
    return response


class _Front:
    """Takes the base IRI's path off a request, checks who may come in, and adds every reply's headers."""

    def __init__(self, app: ASGIApp, prefix: str) -> None:
        self._app, self._prefix = app, prefix
        self._readable = CORSMiddleware(
            app, allow_origins=["*"], allow_methods=["GET", "HEAD", "POST"], allow_headers=["*"]
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                # Back shows a page from the cache without asking, unless it was never stored.
                headers["Cache-Control"] = "no-cache" if "etag" in headers else "no-store"
                headers.add_vary_header("Accept")
            await send(message)

        if self._is_base_without_its_slash(scope["path"]):
            _, _, last_segment = self._prefix.rpartition("/")
            return await RedirectResponse(f"./{quote(last_segment)}/")(scope, receive, send)
        scope = self._without_prefix(scope)
        request = Request(scope)
        reply = gate(request)
        if reply:
            return await reply(scope, receive, send_with_headers)
        app = self._readable if is_public(request) and scope["path"] not in _OWN_PAGES_ONLY else self._app
        return await app(scope, receive, send_with_headers)

    def _is_base_without_its_slash(self, path: str) -> bool:
        """Tell whether a path is the prefix alone. One of our pages, such as `/search`, is that page."""
        pages = _FIRST_SEGMENTS - {section.removesuffix("/") for section in SECTIONS}
        return path == self._prefix and path.removeprefix("/") not in pages

    def _without_prefix(self, scope: Scope) -> Scope:
        """Take the prefix off. It may be spelt like one of our own sections, so what follows it decides."""
        rest = scope["path"].removeprefix(self._prefix)
        is_prefixed = self._prefix and scope["path"].startswith(f"{self._prefix}/")
        if not is_prefixed or _first_segment(rest) not in _FIRST_SEGMENTS:
            return scope
        *_, raw_rest = scope["raw_path"].split(b"/", self._prefix.count("/") + 1)
        return {**scope, "path": rest, "raw_path": b"/" + raw_rest}


def run(store: Store, port: int, settings: Settings) -> None:
    # Before the store is read, so that a busy port is reported at once.
    with _listener(settings.host, port) as listener:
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
        matching.stop_loading()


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
    host, port, *_ = listener.getsockname()
    address = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
    _log.info("Serving on %s with SPARQL at %ssparql. Press Ctrl+C to stop.", address, address)
    if (
        not settings.base_iri
        and urlsplit(base).hostname == "localhost"
        and base != f"http://localhost:{port}/"
    ):
        _log.info("The store's IRIs start with %s. For IRIs that lead here, add --base-iri %s", base, address)
    if settings.review:
        has_own_address = bool(settings.base_iri) or not is_loopback(urlsplit(base).hostname)
        # These are warnings so that a quiet server prints them too: nobody can review without them.
        _log.warning(
            "To review, open this link, and give it only to reviewers: %s?token=%s", address, settings.token
        )
        if has_own_address and base != address:
            _log.warning("At the public address, the link is: %s?token=%s", base, settings.token)
