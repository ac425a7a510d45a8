"""Who gets in.

A private server answers only programs and its own pages, under its own name. A public one may be read from
any site. Every change needs the server's token, since a request from this machine may be a proxy's, and so
anyone's.
"""

import hashlib
import ipaddress
import secrets
from urllib.parse import urlencode, urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from tiad_rdf.web.endpoint.protocol import content_type
from tiad_rdf.web.site import Site, is_loopback, site_of


def is_public(request: Request) -> bool:
    """Tell whether the server is public, or the request has come to the store's public address."""
    site = site_of(request)
    name = _host_name(request)
    is_at_public_address = name == urlsplit(site.iris.base).hostname and not is_loopback(name)
    return site.settings.is_public or is_at_public_address


def gate(request: Request) -> Response | None:
    """Return the reply to a request that must go no further: a refusal, or the cookie for a token's link."""
    token = site_of(request).settings.token
    if request.method == "GET" and _is_token(request.query_params.get("token", ""), token):
        return _admission(request, token)
    if is_public(request):
        return None
    is_followed_link = request.method == "GET" and request.headers.get("sec-fetch-mode") == "navigate"
    if _is_named(request) and (is_followed_link or _is_same_origin(request)):
        return None
    advice = "To serve it under another name or to other sites, give its public address as --base-iri."
    return PlainTextResponse(f"This server answers only its own pages, at its own address. {advice}\n", 403)


def may_review(request: Request) -> bool:
    """Tell whether reviewing is on, and the request has the token in its cookie, a header or its address."""
    settings = site_of(request).settings
    scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
    offers = (
        request.cookies.get(_cookie_name(settings.token), ""),
        credentials if scheme.lower() in ("token", "bearer") else "",
        request.query_params.get("token", ""),
    )
    return settings.review and any(_is_token(offer, settings.token) for offer in offers)


def reviewing(request: Request) -> Site:
    """Return the site, or refuse a request that may not review."""
    site = site_of(request)
    if not site.settings.review:
        raise HTTPException(403, "Reviewing is off. Start the server with: tiad-rdf serve STORE --review")
    if not may_review(request):
        raise HTTPException(
            403, "To review, open the link with a token that the server printed when it last started."
        )
    return site


def posting(request: Request, media_type: str = "application/json") -> Site:
    """Return the site, or refuse a change that lacks the token or that another site made a browser send."""
    site = reviewing(request)
    # No form can send our types, and a script elsewhere needs a permission that we never give.
    if not (_is_same_origin(request) and content_type(request) == media_type):
        raise HTTPException(403, "Verdicts are taken only from this server's own pages, at its own address.")
    return site


def _admission(request: Request, token: str) -> Response:
    """Move the token into a cookie, and send the browser to the same page without it in the address."""
    page = request.scope["raw_path"].rpartition(b"/")[-1].decode("latin-1")
    others = [(name, value) for name, value in request.query_params.multi_items() if name != "token"]
    reply = RedirectResponse(f"./{page}?{urlencode(others)}" if others else f"./{page}", 303)
    reply.set_cookie(_cookie_name(token), token, httponly=True)
    return reply


def _is_same_origin(request: Request) -> bool:
    """Tell whether a request comes from one of our own pages, or from a program that is no browser."""
    fetch_site = request.headers.get("sec-fetch-site", "none")
    if fetch_site != "none":
        return fetch_site == "same-origin"  # The browser knows the address that a proxy hides from us.
    if "origin" not in request.headers:
        return True
    site = site_of(request)
    host = request.headers.get("host", "").lower()
    origins = {f"http://{host}", f"https://{host}"}
    base = urlsplit(site.iris.base.lower())
    if site.settings.base_iri or base.hostname != "localhost":
        origins.add(f"{base.scheme}://{base.netloc}")  # A proxy may have replaced Host.
    return request.headers["origin"] in origins


def _is_named(request: Request) -> bool:
    """Check Host, since another site can point its own name at this machine and pass as the same origin."""
    site = site_of(request)
    name = _host_name(request)
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return name in ("localhost", site.settings.host.lower(), urlsplit(site.iris.base).hostname)
    return True


def _host_name(request: Request) -> str:
    try:
        return urlsplit(f"//{request.headers.get('host', 'localhost')}").hostname or ""
    except ValueError:
        return ""


def _cookie_name(token: str) -> str:
    """Name the cookie after the token, since servers on all ports of a host share their cookies."""
    return f"review-{hashlib.sha256(token.encode()).hexdigest()[:8]}"


def _is_token(offer: str, token: str) -> bool:
    return secrets.compare_digest(offer.encode(errors="replace"), token.encode())
