"""Resolving IRIs: ours, those of the source data, our vocabulary and the store's VoID description."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote, unquote

import pyoxigraph as ox
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from tiad_rdf.model.verdicts import pair
from tiad_rdf.model.words import Translation
from tiad_rdf.publishing import void
from tiad_rdf.rdf.iris import is_iri, segment, word_in_slug
from tiad_rdf.rdf.ontolex import verdict_turtle
from tiad_rdf.rdf.syntaxes import parsed
from tiad_rdf.rdf.vocab import TIAD, VARTRANS
from tiad_rdf.runtime.resources import ONTOLOGY
from tiad_rdf.web import pages
from tiad_rdf.web.negotiation import HTML, rdf_response, representation
from tiad_rdf.web.rendering import page, word_path
from tiad_rdf.web.shelf import ShelvedRun
from tiad_rdf.web.site import Site, site_of
from tiad_rdf.web.turns import need_turn

MAX_INCOMING = 1000
"""A class has millions of instances, so a description holds only so many statements that point to it."""
_QUICK_STATEMENTS = 2000
_VALUES_SHOWN = 25
_MEMBER, _VERDICT = ox.NamedNode(f"{VARTRANS}trans"), ox.NamedNode(f"{TIAD}verdict")


class Property(NamedTuple):
    predicate: str
    values: list[object]
    total: int


def root(request: Request) -> Response:
    return pages.home(request) if representation(request) == HTML else dataset(request)


def minted(request: Request) -> Response:
    """Answer for an IRI under the base."""
    site, media_type = site_of(request), representation(request)
    path = quote(request.scope["raw_path"][1:], safe="%/:@!$&'()*+,;=")
    # Clients and proxies differ in what they percent-encode; a minted IRI has one spelling.
    canonical = "/".join(segment(unquote(part)) for part in path.split("/"))
    if media_type == HTML and (special := _own_page(request, site, canonical)):
        return special
    for spelling in dict.fromkeys((canonical, path, unquote(path))):
        iri = site.iris.base + spelling
        if is_iri(iri) and (statements := _description(site, iri)):
            return _respond(request, media_type, iri, statements)
    raise HTTPException(404, "The store holds nothing with this IRI.")


def describe(request: Request) -> Response:
    """Answer for any IRI in the graph, such as that of an Apertium entry. Nothing is fetched."""
    site, iri, media_type = site_of(request), request.query_params.get("iri", ""), representation(request)
    if not is_iri(iri):
        raise HTTPException(400, "Give an absolute IRI, as describe?iri=...")
    if media_type == HTML and iri.startswith(TIAD):
        return RedirectResponse(f"vocab#{quote(iri.removeprefix(TIAD))}", 303)
    if media_type == HTML and site.iris.owns(iri) and "format" not in request.query_params:
        path = iri.removeprefix(site.iris.base)
        if not {"#", "?"} & set(path):
            return RedirectResponse(path, 303)
    return _respond(request, media_type, iri, _description(site, iri))


def vocabulary(request: Request) -> Response:
    statements = list(ox.parse(path=ONTOLOGY / "tiad.ttl"))
    return _document(request, "The tiad-rdf vocabulary", TIAD, statements)


def dataset(request: Request) -> Response:
    site = site_of(request)
    base, document = site.iris.base, f"{site.iris.base}.well-known/void"
    whole = void.store_dataset(
        site.snapshot.contents, document, sparql_endpoint=f"{base}sparql", base_iri=base
    )
    entries = {language: span.stop - span.start for language, span in site.graph.spans.items()}
    example = site.iris.word(site.starters[0]) if site.starters else ""
    statements = parsed(void.describe(document, replace(whole, entries=entries, example=example)))
    return _document(request, "About this dataset", f"{document}#", list(statements))


def _document(request: Request, title: str, namespace: str, statements: list[ox.Quad]) -> Response:
    media_type = representation(request, html_first=False)
    if media_type != HTML:
        return rdf_response(statements, media_type)
    subjects: dict[object, list[ox.Quad]] = {}
    for statement in statements:
        subjects.setdefault(statement.subject, []).append(statement)
    sections = [
        (subject.value, _properties(own, "object"))
        for subject, own in subjects.items()
        if isinstance(subject, ox.NamedNode)
    ]
    return page(request, "document", title=title, namespace=namespace, sections=sections)


def _own_page(request: Request, site: Site, path: str) -> Response | None:
    """Return the page of a word, a run or an inferred translation."""
    match path.split("/"):
        case ["word", language, text]:
            word = word_in_slug(text, language)
            if word in site.index.homographs(word) and word_path(word) == path:
                return pages.word_page(request, word)
        case ["run", _, _]:
            if run := next((run for run in site.runs.values() if run.path == path), None):
                return pages.run_page(request, run)
    if found := _translation_at(site, path):
        run, row = found
        iri = site.iris.base + path
        own = [statement for statement in _description(site, iri) if statement.subject == ox.NamedNode(iri)]
        return page(request, "translation", run=run, row=row, iri=iri, outgoing=_properties(own, "object"))
    return None


def _translation_at(site: Site, path: str) -> tuple[ShelvedRun, Translation] | None:
    for run in site.runs.values():
        if path.startswith(f"{run.path}/") and path.count("/") == 4:
            _, source, target = path.rsplit("/", 2)
            row = run.find(word_in_slug(source, run.result.source), word_in_slug(target, run.result.target))
            return (run, row) if row and run.path_of(row) == path else None
    return None


def _description(site: Site, iri: str) -> list[ox.Quad]:
    """Return what is said of an IRI and of its parts, and what points to it. Verdicts are the latest."""
    node, path, verdicts = ox.NamedNode(iri), iri.removeprefix(site.iris.base), site.verdicts.all()
    if path.startswith("review/") and len(parts := path.split("/")) >= 5:
        verdict = verdicts.get((word_in_slug(parts[2], parts[1]), word_in_slug(parts[4], parts[3])))
        current = list(parsed(verdict_turtle([verdict], site.iris))) if verdict else []
        if any(statement.subject == node for statement in current):
            return current
    statements = list(_stated(site.engine, node))
    if found := _translation_at(site, path):
        statements = [statement for statement in statements if statement.predicate != _VERDICT]
        if verdict := verdicts.get(pair(*found[1][:2])):
            statements.append(ox.Quad(node, _VERDICT, ox.NamedNode(site.iris.verdict(*verdict[:2]))))
            statements += parsed(verdict_turtle([verdict], site.iris))
    return statements


def _stated(engine: ox.Store, node: ox.NamedNode) -> Iterator[ox.Quad]:
    graph = ox.DefaultGraph()
    own = list(islice(engine.quads_for_pattern(node, None, None, graph), _QUICK_STATEMENTS))
    if len(own) == _QUICK_STATEMENTS:
        need_turn()
        own = list(engine.quads_for_pattern(node, None, None, graph))
    yield from own
    for statement in own:
        part = statement.object
        is_part = isinstance(part, ox.NamedNode) and part.value.startswith(f"{node.value}/")
        if is_part and statement.predicate != _MEMBER:
            yield from engine.quads_for_pattern(part, None, None, graph)  # type: ignore[arg-type]
    yield from islice(engine.quads_for_pattern(None, None, node, graph), MAX_INCOMING)


def _respond(request: Request, media_type: str, iri: str, statements: list[ox.Quad]) -> Response:
    if not statements and media_type != HTML:
        raise HTTPException(404, "The store holds nothing with this IRI.")
    statements = list(dict.fromkeys(statements))
    if media_type != HTML:
        return rdf_response(statements, media_type)
    node = ox.NamedNode(iri)
    incoming = [statement for statement in statements if statement.object == node]
    return page(
        request,
        "resource",
        iri=iri,
        outgoing=_properties((statement for statement in statements if statement.subject == node), "object"),
        incoming=_properties(incoming, "subject"),
        is_cut=len(incoming) >= MAX_INCOMING,
    )


def _properties(statements: Iterable[ox.Quad], end: str) -> list[Property]:
    """Group one end of some statements by their predicate."""
    shown: dict[str, list[object]] = {}
    counts = Counter[str]()
    for statement in statements:
        predicate = statement.predicate.value
        counts[predicate] += 1
        if counts[predicate] <= _VALUES_SHOWN:
            shown.setdefault(predicate, []).append(getattr(statement, end))
    order = sorted(
        shown, key=lambda predicate: (not predicate.endswith("#type"), counts[predicate] > 5, predicate)
    )
    return [Property(predicate, sorted(shown[predicate], key=str), counts[predicate]) for predicate in order]
