"""GET /verdicts: every verdict, the newest first, with a search."""

from collections.abc import Callable

from starlette.requests import Request
from starlette.responses import Response

from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.verdicts import Pair, Verdict
from tiad_rdf.web.parameters import paged
from tiad_rdf.web.rendering import page
from tiad_rdf.web.search import fold
from tiad_rdf.web.site import Site, site_of

KINDS: dict[str, Callable[[Verdict], bool]] = {
    "accepted": lambda verdict: verdict.accepted,
    "rejected": lambda verdict: not verdict.accepted,
    "added": lambda verdict: verdict.added,
    "preferred": lambda verdict: bool(verdict.preferred_for),
}


def verdicts_page(request: Request) -> Response:
    site = site_of(request)
    shown = paged(request, matching(request))
    return page(
        request, "verdicts", shown=shown, ends=[turned(site, one) for one in shown.items], kinds=KINDS
    )


def matching(request: Request) -> list[Verdict]:
    """Return the verdicts of `?kind=` that have `?q=` in a word or in the reviewer's name."""
    site, asked = site_of(request), request.query_params
    text, is_of_kind = fold(normal_form(asked.get("q", "")[:200])), KINDS.get(asked.get("kind", ""), bool)
    found = (
        verdict
        for verdict in site.verdicts.now().all.values()
        if is_of_kind(verdict)
        and (not text or text in fold(f"{verdict.first.form}\n{verdict.second.form}\n{verdict.reviewer}"))
    )
    return sorted(found, key=site.verdicts.age, reverse=True)


def turned(site: Site, verdict: Verdict) -> Pair:
    """Return a verdict's words in the direction of its preference, or else in that of a run."""
    first, second = verdict.first, verdict.second
    if len(verdict.preferred_for) == 1:
        return (first, second) if first.language in verdict.preferred_for else (second, first)
    run = next((run for run in site.runs.values() if run.other_language(first) == second.language), None)
    return run.ends(first, second) if run else (first, second)
