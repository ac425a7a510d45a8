"""Resolving IRIs: ours, those of the source data, our vocabulary and the store's VoID description."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote, unquote

import pyoxigraph as ox
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from tiad_rdf.model.normal import TooManyMarksError, find_language, normal_form
from tiad_rdf.model.words import Translation
from tiad_rdf.publishing import void
from tiad_rdf.rdf.iris import is_iri, segment, word_in_slug
from tiad_rdf.rdf.turtle import filled, parsed
from tiad_rdf.rdf.vocab import TIAD, VARTRANS
from tiad_rdf.runtime.resources import ONTOLOGY
from tiad_rdf.web.background import in_turn
from tiad_rdf.web.endpoint.protocol import service_statements
from tiad_rdf.web.pages import search, views
from tiad_rdf.web.parameters import HTML, rdf_response, representation
from tiad_rdf.web.rendering import page, word_path
from tiad_rdf.web.runs import ServedRun
from tiad_rdf.web.site import Site, site_of

MAX_INCOMING = 1000
"""A class has millions of instances, so a description holds only so many statements that point to it."""
_QUICK_STATEMENTS = 2000
_VALUES_SHOWN = 25
_MEMBER = ox.NamedNode(f"{VARTRANS}trans")
_IN_URI = "%/:@!$&'()*+,;=?#[]"
_VOID = ".well-known/void"
_UNKNOWN = "The store holds nothing with this IRI."


class Property(NamedTuple):
    predicate: str
    values: list[object]
    total: int


class _RunRow(NamedTuple):
    run: ServedRun
    row: Translation


def root(request: Request) -> Response:
    return views.home(request) if representation(request) == HTML else dataset(request)


async def minted(request: Request) -> Response:
    """Answer for an IRI under the base. Our own pages need no index."""
    site, media_type = site_of(request), representation(request)
    path = quote(request.scope["raw_path"].removeprefix(b"/"), safe=_IN_URI)
    if media_type == HTML:
        for part in site.snapshot.contents.of_kind("dictionary"):
            if _canonical(path) == f"dictionary/{segment(normal_form(part.name))}":
                return await in_turn(partial(views.dictionary_page, part=part))(request)
        response = await run_in_threadpool(_page_at, request, site, _canonical(path))
        if response:
            return response
    return await _from_index(request, site.iris.base + path, must_exist=True)


async def describe(request: Request) -> Response:
    """Answer for any IRI that the server knows, such as an Apertium entry's. Nothing is fetched."""
    site, iri, media_type = site_of(request), request.query_params.get("iri", ""), representation(request)
    if not is_iri(iri):
        raise HTTPException(400, "Give an absolute IRI, as describe?iri=...")
    path = iri.removeprefix(site.iris.base)
    if iri.startswith(TIAD):
        if media_type == HTML:
            return RedirectResponse(f"vocab#{quote(iri.removeprefix(TIAD))}", 303)
        return _respond(request, media_type, iri, _about(iri, _vocabulary()))
    if path.partition("#")[0] in ("", _VOID, "sparql", "vocab"):
        if media_type == HTML:
            return RedirectResponse(f"./{path}", 303)
        documents = {"sparql": service_statements(site.iris.base), "vocab": _vocabulary()}
        whole = documents.get(path) or _void(site)
        return _respond(request, media_type, iri, _about(iri, whole) if "#" in path else whole)
    is_page = site.iris.owns(iri) and not {"#", "?"} & set(path)
    if media_type == HTML and is_page and "format" not in request.query_params:
        return RedirectResponse(path, 303)
    return await _from_index(request, iri, must_exist=False)


def vocabulary(request: Request) -> Response:
    return _document(request, "The tiad-rdf vocabulary", TIAD, _vocabulary())


def dataset(request: Request) -> Response:
    site = site_of(request)
    return _document(request, "About this dataset", f"{site.iris.base}{_VOID}#", _void(site))


def _vocabulary() -> list[ox.Quad]:
    return list(ox.parse(path=ONTOLOGY / "tiad.ttl"))


def _void(site: Site) -> list[ox.Quad]:
    base, document = site.iris.base, site.iris.base + _VOID
    whole = void.store_dataset(
        site.snapshot.contents, document, sparql_endpoint=f"{base}sparql", base_iri=base
    )
    entries = {language: span.stop - span.start for language, span in site.graph.spans.items()}
    example = site.iris.word(site.starters[0]) if site.starters else ""
    whole = replace(whole, entries=entries, example=example)
    return list(parsed([filled("void.ttl", document=document, dataset=whole)]))


def _about(iri: str, statements: list[ox.Quad]) -> list[ox.Quad]:
    """Return the part of a document that names an IRI. A namespace stands for the whole of it."""
    node = ox.NamedNode(iri)
    if iri.endswith((":", "#")):
        return statements
    return [statement for statement in statements if node in (statement.subject, statement.object)]


def _document(request: Request, title: str, namespace: str, statements: list[ox.Quad]) -> Response:
    media_type = representation(request, html_first=False)
    if media_type != HTML:
        return rdf_response(statements, media_type)
    subjects: dict[object, list[ox.Quad]] = {}
    for statement in statements:
        subjects.setdefault(statement.subject, []).append(statement)
    sections = [
        (subject.value, _properties(described, "object"))
        for subject, described in subjects.items()
        if isinstance(subject, ox.NamedNode)
    ]
    return page(request, "document", title=title, namespace=namespace, sections=sections)


def _canonical(path: str) -> str:
    """Clients and proxies differ in what they percent-encode, but a minted IRI has one spelling."""
    try:
        return "/".join(segment(normal_form(unquote(part))) for part in path.split("/"))
    except TooManyMarksError:
        return path  # No word is spelt so, and nothing will be found there.


def _page_at(request: Request, site: Site, path: str) -> Response | None:
    """Return the page of a word, a run or an inferred translation."""
    match path.split("/"):
        case ["word", language, text]:
            word = word_in_slug(text, language)
            if word in site.homographs(word) and word_path(word) == path:
                return views.word_page(request, word)
            return search.entries(request, unquote(text), find_language(language[:35]) or language)
        case ["run", _, _]:
            for run in site.runs.values():
                if run.path == path:
                    return views.run_page(request, run)
    found = _translation_at(site, path)
    if found:
        return page(request, "translation", run=found.run, row=found.row, iri=site.iris.base + path)
    return None


def _translation_at(site: Site, path: str) -> _RunRow | None:
    for run in site.runs.values():
        if path.startswith(f"{run.path}/") and path.count("/") in (4, 5):
            source_slug, _, _ = path.removeprefix(f"{run.path}/").partition("/")
            source = word_in_slug(source_slug, run.result.source)
            rows = run.candidates(source, site.verdicts.now())
            return next((_RunRow(run, row) for row in rows if run.path_of(row) == path), None)
    return None


async def _from_index(request: Request, iri: str, *, must_exist: bool) -> Response:
    """Describe an IRI once the index is ready. That of a whole run or dictionary is a long job."""
    site = site_of(request)
    index = request.state.index = await site.index.awaited()

    def respond(request: Request) -> Response:
        spelling, statements = _description(site, index.engine, iri)
        if must_exist and not statements:
            raise HTTPException(404, _UNKNOWN)
        return _respond(request, representation(request), spelling, statements)

    if _has_many_statements(index.engine, iri):
        return await in_turn(respond)(request)
    return await run_in_threadpool(respond, request)


def _has_many_statements(engine: ox.Store, iri: str) -> bool:
    # Oxigraph's iterators must not be dropped on another thread, so this one does not outlive the call.
    statements = engine.quads_for_pattern(ox.NamedNode(iri), None, None) if is_iri(iri) else ()
    return any(islice(statements, _QUICK_STATEMENTS, None))


def _description(site: Site, engine: ox.Store, iri: str) -> tuple[str, list[ox.Quad]]:
    """Return an IRI as the store spells it, what is said of it and its parts, and what points to it."""
    path = _canonical(iri.removeprefix(site.iris.base))
    as_minted = site.iris.base + path
    found = _translation_at(site, path)
    verdict = site.verdicts.now().on_row(found.row) if found else None
    if verdict:
        # A rejected pair is no translation, so all that its IRI can tell is the verdict.
        iris = as_minted, site.iris.verdict(verdict.first, verdict.second, verdict.sense)
        return as_minted, [statement for one in iris for statement in _stated(engine, ox.NamedNode(one))]
    spellings = [iri, as_minted if site.iris.owns(iri) else iri, quote(iri, safe=_IN_URI), unquote(iri)]
    for spelling in filter(is_iri, dict.fromkeys(spellings)):
        statements = list(_stated(engine, ox.NamedNode(spelling)))
        if statements:
            return spelling, statements
    return iri, []


def _stated(engine: ox.Store, node: ox.NamedNode) -> Iterator[ox.Quad]:
    graph = ox.DefaultGraph()
    outgoing = list(engine.quads_for_pattern(node, None, None, graph))
    yield from outgoing
    for statement in outgoing:
        part = statement.object
        is_part = isinstance(part, ox.NamedNode) and part.value.startswith(f"{node.value}/")
        if is_part and statement.predicate != _MEMBER:
            yield from engine.quads_for_pattern(part, None, None, graph)  # type: ignore[arg-type]
    yield from islice(engine.quads_for_pattern(None, None, node, graph), MAX_INCOMING)


def _respond(request: Request, media_type: str, iri: str, statements: list[ox.Quad]) -> Response:
    if not statements and media_type != HTML:
        raise HTTPException(404, _UNKNOWN)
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
