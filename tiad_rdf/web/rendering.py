"""Filling the page templates. Jinja escapes every value. Links are relative, to suit any proxy."""

import re
from functools import cache, partial
from urllib.parse import quote, unquote

import jinja2
from langcodes.registry_parser import parse_registry
from starlette.requests import Request
from starlette.responses import HTMLResponse

from tiad_rdf.model.verdicts import pair
from tiad_rdf.model.words import Word
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.rdf.vocab import PREFIXES
from tiad_rdf.version import __version__
from tiad_rdf.web import drawing
from tiad_rdf.web.site import site_of

_PREFIXES = {**PREFIXES, "owl": "http://www.w3.org/2002/07/owl#"}

word_path = Iris("").word


@cache
def _language_names() -> dict[str, str]:
    records = (record for record in parse_registry() if record["Type"] == "language")  # type: ignore[no-untyped-call]
    return {record["Subtag"]: record["Description"][0].partition(" (")[0] for record in records}


def language_name(language: str) -> str:
    """Return a language's English name, from IANA's registry of language subtags."""
    code, _, script = language.partition("-")
    name = _language_names().get(code, code)
    return f"{name} ({script})" if script else name


def pos_name(pos: str) -> str:
    return re.sub("(?=[A-Z])", " ", pos).lower()


def _short(iri: str, base: str) -> str:
    for prefix, namespace in _PREFIXES.items():
        if iri.startswith(namespace):
            return f"{prefix}:{iri.removeprefix(namespace)}"
    return unquote(iri.removeprefix(base)) or iri


def _link(iri: str, iris: Iris) -> str:
    """Return the page for an IRI. It is always one of ours, so that no IRI in the data can run a script."""
    is_route = iri.partition("#")[0] in (iris.base + path for path in ("", "sparql", ".well-known/void"))
    if is_route or (iris.owns(iri) and not {"#", "?"} & set(iri)):
        return iri.removeprefix(iris.base)
    return f"describe?iri={quote(iri, '')}"


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("tiad_rdf.web"),
    autoescape=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"language": language_name, "pos": pos_name, "path": word_path, "number": "{:,}".format}
_TEMPLATES.globals |= {"draw": drawing.draw, "box_height": drawing.HEIGHT, "version": __version__}


def page(request: Request, template: str, status: int = 200, **values: object) -> HTMLResponse:
    site = site_of(request)
    verdicts = site.verdicts.all()

    def verdict_on(one: Word, other: Word) -> str:
        verdict = verdicts.get(pair(one, other))
        return "" if verdict is None else "accepted" if verdict.accepted else "rejected"

    html = _TEMPLATES.get_template(f"{template}.html").render(
        site=site,
        root="../" * (request.scope["raw_path"].count(b"/") - 1) or "./",
        verdict_on=verdict_on,
        short=partial(_short, base=site.iris.base),
        link=partial(_link, iris=site.iris),
        **values,
    )
    return HTMLResponse(html, status)
