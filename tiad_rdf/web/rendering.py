"""Filling the page templates. Jinja escapes every value. Links are relative, to suit any proxy."""

import hashlib
import re
from functools import partial
from urllib.parse import quote, unquote, urlencode

import pyoxigraph as ox
from starlette.requests import Request
from starlette.responses import HTMLResponse

from tiad_rdf.rdf.iris import Iris
from tiad_rdf.rdf.vocab import prefixed
from tiad_rdf.version import __version__
from tiad_rdf.web.access import may_review
from tiad_rdf.web.pages import drawing
from tiad_rdf.web.site import site_of
from tiad_rdf.web.verdicts import token_of
from tiad_rdf.writers.markup import templates

word_path = Iris("").word


def attachment(name: str, suffix: str) -> dict[str, str]:
    """Return the header that makes a reply a download."""
    stem = quote(re.sub(r"[^\w-]+", "-", name), safe="")
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{stem}{suffix}"}


def _element_id(value: object) -> str:
    return f"e{hashlib.sha256(repr(value).encode()).hexdigest()[:12]}"


def _link(iri: str, root: str, iris: Iris, engine: ox.Store | None) -> str:
    """Return the address for an IRI: itself if it is on the web and the store is silent on it, else our page.

    No other scheme is ever linked, so that no IRI in the data can run a script.
    """
    is_route = iri.partition("#")[0] in (iris.base + path for path in ("", "sparql", ".well-known/void"))
    if is_route or (iris.owns(iri) and not {"#", "?"} & set(iri)):
        return root + iri.removeprefix(iris.base)
    is_outside = iri.startswith(("http://", "https://")) and not iris.owns(iri)
    if is_outside and (
        engine is None or not next(engine.quads_for_pattern(ox.NamedNode(iri), None, None), None)
    ):
        return iri
    return f"{root}describe?iri={quote(iri, '')}"


_TEMPLATES = templates("tiad_rdf.web", path=word_path, token=token_of, id=_element_id)
_TEMPLATES.filters |= {"percent": "{:.0%}".format}
_TEMPLATES.globals |= {"draw": drawing.draw, "box_height": drawing.HEIGHT, "version": __version__}


def page(request: Request, template: str, status: int = 200, **values: object) -> HTMLResponse:
    """Fill a template. Every one is also given the site, the way back to its root, and what was asked."""
    site = site_of(request)
    depth = request.scope["raw_path"].count(b"/") - 1
    root = "../" * depth or "./"
    index = getattr(request.state, "index", None)
    html = _TEMPLATES.get_template(f"{template}.html").render(
        site=site,
        root=root,
        may_review=may_review(request),
        verdicts=site.verdicts.now(),
        asked=request.query_params,
        asking=lambda **changed: f"?{urlencode({**request.query_params, **changed})}",
        short=lambda iri: prefixed(iri) or unquote(iri.removeprefix(site.iris.base)) or iri,
        link=partial(_link, root=root, iris=site.iris, engine=index and index.engine),
        **values,
    )
    return HTMLResponse(html, status)
