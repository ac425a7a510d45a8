"""Who may review: anyone on this server's own pages, when reviewing is on."""

import ipaddress
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request

from tiad_rdf.web.protocol import content_type
from tiad_rdf.web.site import Site, site_of


def reviewing(request: Request) -> Site:
    site = site_of(request)
    if not site.settings.review:
        raise HTTPException(403, "Reviewing is off. Start the server with: tiad-rdf serve STORE --review")
    return site


def posting(request: Request, media_type: str = "application/json") -> Site:
    """Refuse what another site makes a reviewer's browser send."""
    site = reviewing(request)
    host, public = request.headers.get("host", "").lower(), urlsplit(site.iris.base.lower())
    origins = {f"http://{host}", f"https://{host}"}
    if site.settings.base_iri or public.hostname != "localhost":
        origins.add(f"{public.scheme}://{public.netloc}")  # A proxy may have replaced Host.
    if (
        # Another site can point its own name at this machine, and would then count as the same origin.
        not _is_named(host, {"localhost", site.settings.host.lower(), public.hostname or ""})
        or request.headers.get("origin", f"http://{host}") not in origins
        or request.headers.get("sec-fetch-site", "same-origin") != "same-origin"
        # No form can send our types, and a script elsewhere needs a permission that we never give.
        or content_type(request) != media_type
    ):
        raise HTTPException(403, "Verdicts are taken only from this server's own pages, at its own address.")
    return site


def _is_named(host: str, names: set[str]) -> bool:
    """Tell whether a Host header holds one of some names, or an IP address."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name in names or bool(ipaddress.ip_address(name))
    except ValueError:
        return False
