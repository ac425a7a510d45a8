"""Reviewing: the queue of translations, and the verdicts that its page posts."""

import ipaddress
import json
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from tiad_rdf.model.verdicts import pair
from tiad_rdf.model.words import Word
from tiad_rdf.web.pages import run_of, threshold_of
from tiad_rdf.web.protocol import content_type, read_body
from tiad_rdf.web.rendering import page
from tiad_rdf.web.site import Site, site_of

_LATEST = 8
_CHOICES = {"accepted": True, "rejected": False, "": None}


def queue(request: Request) -> Response:
    """Show the least certain translation that has no verdict, from a threshold or a place in the queue on."""
    site = _reviewing(request)
    if not site.runs:
        raise HTTPException(
            404, "There is nothing to review. Save a run with: tiad-rdf infer STORE ... --save"
        )
    run = run_of(request) if "run" in request.query_params else next(iter(site.runs.values()))
    asked, verdicts = request.query_params.get("at", ""), site.verdicts.all()
    start = int(asked) if asked.isdecimal() and len(asked) < 10 else run.place(threshold_of(request, run))
    waiting = (at for at in range(start, len(run.queue)) if pair(*run.queue[at][:2]) not in verdicts)
    at, judged = next(waiting, None), run.judged(verdicts)
    return page(
        request,
        "review",
        run=run,
        at=at,
        row=None if at is None else run.queue[at],
        accepted=sum(verdict.accepted for verdict in judged),
        judged=len(judged),
        latest=site.verdicts.latest({run.result.source, run.result.target}, _LATEST),
    )


async def post_verdict(request: Request) -> Response:
    """Take `{"words": [[form, pos, language], [...]], "verdict": "accepted", "rejected" or ""}`."""
    site = _reviewing(request)
    _check_own_page(request, site)
    try:
        posted = json.loads(await read_body(request))
        one, other = (Word(*map(str, word)) for word in posted["words"])
        accepted = _CHOICES[posted["verdict"]]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise HTTPException(400, "This is not a verdict on two words.") from None
    is_inferred = any(run.find(one, other) or run.find(other, one) for run in site.runs.values())
    if not is_inferred and pair(one, other) not in site.verdicts.all():
        raise HTTPException(404, "No saved run holds this pair of words.")
    await run_in_threadpool(site.verdicts.give, one, other, accepted, site.settings.reviewer)
    return Response(status_code=204)


def _reviewing(request: Request) -> Site:
    site = site_of(request)
    if not site.settings.review:
        raise HTTPException(403, "Reviewing is off. Start the server with: tiad-rdf serve STORE --review")
    return site


def _check_own_page(request: Request, site: Site) -> None:
    """Refuse what another site makes a reviewer's browser send."""
    host, public = request.headers.get("host", "").lower(), urlsplit(site.iris.base.lower())
    origins = {f"http://{host}", f"https://{host}"}
    if site.settings.base_iri or public.hostname != "localhost":
        origins.add(f"{public.scheme}://{public.netloc}")  # A proxy may have replaced Host.
    if (
        # Another site can point its own name at this machine, and would then count as the same origin.
        not _is_named(host, {"localhost", site.settings.host.lower(), public.hostname or ""})
        or request.headers.get("origin", f"http://{host}") not in origins
        or request.headers.get("sec-fetch-site", "same-origin") != "same-origin"
        # No form can send this type, and a script elsewhere needs a permission that we never give.
        or content_type(request) != "application/json"
    ):
        raise HTTPException(403, "Verdicts are taken only from this server's own pages, at its own address.")


def _is_named(host: str, names: set[str]) -> bool:
    """Tell whether a Host header holds one of some names, or an IP address."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name in names or bool(ipaddress.ip_address(name))
    except ValueError:
        return False
