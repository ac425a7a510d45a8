"""Who gets in.

A private server answers only programs and its own pages, under its own name. A public one may be read from
any site. Verdicts come only from the server's own pages and, beyond loopback, from those who have its secret.
"""

import hashlib
import ipaddress
import secrets
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from tiad_rdf.web.endpoint.protocol import content_type
from tiad_rdf.web.site import Site, is_loopback, site_of


def is_public(request: Request) -> bool:
    """Tell whether the server is public, or the request has come to the store's public address."""
    site, name = site_of(request), _host_name(request)
    return site.settings.is_public or (name == urlsplit(site.iris.base).hostname and not is_loopback(name))


def gate(request: Request) -> Response | None:
    """Return the reply to a request that must go no further: a refusal, or the cookie for a secret link."""
    secret, headers = site_of(request).settings.secret, request.headers
    if _is_secret(request.query_params.get("token"), secret):
        reply = RedirectResponse("./", 303)
        reply.set_cookie(_cookie(secret), secret, httponly=True)
        return reply
    is_followed_link = request.method == "GET" and headers.get("sec-fetch-mode") == "navigate"
    if is_public(request) or (_is_named(request) and (is_followed_link or _is_same_origin(request))):
        return None
    advice = "To serve it under another name or to other sites, give its public address as --base-iri."
    return PlainTextResponse(f"This server answers only its own pages, at its own address. {advice}\n", 403)


def may_review(request: Request) -> bool:
    settings = site_of(request).settings
    given = request.cookies.get(_cookie(settings.secret))
    return settings.review and (_is_local(request) or _is_secret(given, settings.secret))


def reviewing(request: Request) -> Site:
    site = site_of(request)
    if not site.settings.review:
        raise HTTPException(403, "Reviewing is off. Start the server with: tiad-rdf serve STORE --review")
    if not may_review(request):
        raise HTTPException(
            403, "To review, open the link with a token that the server printed at its start."
        )
    return site


def posting(request: Request, media_type: str = "application/json") -> Site:
    """Refuse what another site makes a reviewer's browser send."""
    site = reviewing(request)
    # No form can send our types, and a script elsewhere needs a permission that we never give.
    if not (_is_same_origin(request) and content_type(request) == media_type):
        raise HTTPException(403, "Verdicts are taken only from this server's own pages, at its own address.")
    return site


def _is_local(request: Request) -> bool:
    """Tell whether a request has come from this machine, and not through a proxy."""
    origin = request.headers.get("origin", "//localhost")
    return not is_public(request) and is_loopback(_host_in(origin))


def _is_same_origin(request: Request) -> bool:
    site, host = site_of(request), request.headers.get("host", "").lower()
    origins, public = {f"http://{host}", f"https://{host}"}, urlsplit(site.iris.base.lower())
    if site.settings.base_iri or public.hostname != "localhost":
        origins.add(f"{public.scheme}://{public.netloc}")  # A proxy may have replaced Host.
    is_listed = request.headers.get("origin", f"http://{host}") in origins
    return is_listed and request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")


def _is_named(request: Request) -> bool:
    """Check Host, since another site can point its own name at this machine and pass as the same origin."""
    site, name = site_of(request), _host_name(request)
    with suppress(ValueError):
        return bool(ipaddress.ip_address(name))
    return name in ("localhost", site.settings.host.lower(), urlsplit(site.iris.base).hostname)


def _host_name(request: Request) -> str:
    return _host_in(f"//{request.headers.get('host', 'localhost')}")


def _host_in(address: str) -> str:
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""


def _cookie(secret: str) -> str:
    """Name the cookie after the secret, since servers on all ports of a host share their cookies."""
    return f"review-{hashlib.sha256(secret.encode()).hexdigest()[:8]}"


def _is_secret(given: str | None, secret: str) -> bool:
    return secrets.compare_digest((given or "").encode(errors="replace"), secret.encode())
