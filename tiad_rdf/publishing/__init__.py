"""Publishing inferred dictionaries: as a release folder, or in a triple store."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from datetime import date
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.files.outputs import check_folder
from tiad_rdf.files.remote import TIMEOUT
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.run import Run
from tiad_rdf.open_store import Store
from tiad_rdf.publishing.edition import Edition, minted_in
from tiad_rdf.publishing.lasting import EarlierRun, lasting_iris
from tiad_rdf.publishing.linksets import Linkset, find_linksets
from tiad_rdf.publishing.release.folder import workspace
from tiad_rdf.publishing.release.series import (
    Deprecation,
    Previous,
    Series,
    continued,
    deprecation_turtle,
    issue_date,
)
from tiad_rdf.publishing.release.writing import write_release
from tiad_rdf.publishing.selection import Publishable, check_page_names, gather, made_public, opened
from tiad_rdf.publishing.upload import TripleStore
from tiad_rdf.rdf.iris import normal_base, off_page
from tiad_rdf.rdf.licenses import license_iri
from tiad_rdf.rdf.turtle import pieces
from tiad_rdf.sparql.links import lines
from tiad_rdf.store.manifest import is_store

_log = logging.getLogger(__name__)

_STEPS_OF_A_RUN = 3
"""The segments of a path such as `run/en-fr/main`."""


def publish(
    *sources: Publishable,
    folder: StrPath | None = None,
    graph_store: str | None = None,
    update: str | None = None,
    endpoint: str | None = None,
    graph: str | None = None,
    replace: bool = False,
    timeout: float = TIMEOUT,
    runs: Iterable[str] = (),
    base_iri: str | None = None,
    license: str | None = None,
    title: str | None = None,
    publisher: str | None = None,
    release: str | None = None,
    issued: str | date | None = None,
    previous: StrPath | None = None,
    pages: bool | None = None,
) -> dict[str, int]:
    """Write inferred dictionaries to a release `folder`, upload them to a triple store, or both.

    A source is a result, a store or its folder, or an RDF file that `infer` wrote. `runs` chooses among their
    runs. Each needs a licence and a public base IRI, which `license` and `base_iri` give or override.
    Where every source has a licence and some ask to share alike, the default is the one that they all allow.
    A store's links to other lexicons are published with its runs.

    `release` names this version, and `issued` dates it, by default today. The release in `folder` is the one
    before it, unless `previous` names another or `replace` starts afresh. That gives the IRIs, the list of
    changes, and the defaults of `base_iri` and `pages`.
    With `pages`, the release has a page and Turtle for each word, and all its IRIs lead to those.

    `graph_store` is the URL of a Graph Store Protocol service, and `update` that of a SPARQL Update service.
    `endpoint` is the query service that checks the upload, if it is not in the usual place beside them.
    Each run replaces the graph named by its own IRI, unless `graph` names one for all. A graph that holds
    other data is refused unless `replace` is set. `timeout` is the seconds that one request may take.

    Return the number of statements in each graph and release, by its IRI or folder.
    """
    if folder is None and not (graph_store or update):
        raise TiadError("Say where to publish: a folder (-o), or a triple store (--graph-store or --update).")
    if folder == "":
        raise TiadError("The folder's name is empty. Give one, or . for the current folder.")
    if not (graph_store or update) and (endpoint or graph):
        raise TiadError("--endpoint and --graph apply to an upload. Give --graph-store or --update.")
    if folder is None and (previous is not None or pages):
        raise TiadError("--previous and --pages apply to a release. Give its folder with -o.")
    base_iri = base_iri and normal_base(base_iri)
    license = license and license_iri(license)
    issued = issue_date(issued)
    server = TripleStore(graph_store, update, endpoint, graph, timeout) if graph_store or update else None
    place = None if folder is None else _release_folder(folder)

    sources = tuple(map(opened, sources))
    found = gather(sources, [runs] if isinstance(runs, str) else list(runs))
    run_title = title if len(found) == 1 else None
    found = [result.described(title=run_title, publisher=publisher) for result in found]
    counts: dict[str, int] = {}
    gone: Mapping[str, Deprecation] = {}
    with workspace(place) if place else nullcontext():
        before = Previous.at(previous, None if replace else place)
        results = made_public(found, base_iri or (before.base if before else None), license)
        series = continued(before, results, release, issued, place)
        uploaded = server.held_runs(results[0].base_iri, replace=replace) if server else {}
        edition = _edition(results, series, pages, {} if place else uploaded)
        graphs = server.plan(edition, replace=replace) if server else {}
        linksets = find_linksets((source for source in sources if isinstance(source, Store)), edition)
        if place:
            release_title = normal_form(title or "")
            counts[str(folder)], gone = write_release(edition, linksets, series, place, release_title)
    for iri, graph_runs in graphs.items():
        assert server
        turtle = [piece for run in graph_runs for piece in _uploaded(run, edition, linksets, gone)]
        counts[iri] = server.upload(iri, turtle)
    return counts


def _release_folder(folder: StrPath) -> Path:
    check_folder(folder)
    if is_store(Path(folder)):
        raise TiadError(f"{folder} is a store. Give the release a folder of its own.")
    return Path(folder).resolve()


def _edition(
    runs: Sequence[Run], series: Series, pages: bool | None, uploaded: Mapping[str, EarlierRun]
) -> Edition:
    """Settle the runs' IRIs. They follow those of the previous release, or else of earlier uploads."""
    before = series.previous
    if before:
        earlier = before.followed_by(runs)
        has_fragments = before.has_fragments
    else:
        earlier = {run.key: uploaded[run.key] for run in runs if run.key in uploaded}
        has_fragments = all(run.has_fragments for run in earlier.values())
    names = lasting_iris(runs, earlier, taken=[run.path for run in uploaded.values()])
    has_pages = bool(before and before.has_pages) if pages is None else pages
    edition = Edition(runs, names, series.history[0], has_pages, has_fragments)
    if has_pages:
        check_page_names(edition)
    if pages and not has_fragments:
        _log.info("The series keeps its IRIs, so only those of words and runs lead to the pages.")
    return edition


def _uploaded(
    run: Run, edition: Edition, linksets: Sequence[Linkset], gone: Mapping[str, Deprecation]
) -> Iterator[str]:
    """Yield a run with its links and its deprecated IRIs. Those of no published run go with the first."""
    dump = list(edition.turtle(run))
    yield from dump
    if linksets:
        mentioned = {iri for piece in dump for iri in minted_in(piece, edition.base)}
        mentioned.update(edition.entries(run).values())
        for linkset in linksets:
            yield lines(link for link in linkset.links if linkset.our_end(link) in mentioned)
    runs_by_path = {edition.path_of(published): published for published in edition.runs}

    def owner(iri: str) -> Run:
        steps = off_page(iri.removeprefix(edition.base)).split("/")
        return runs_by_path.get("/".join(steps[:_STEPS_OF_A_RUN]), edition.runs[0])

    yield from pieces(deprecation_turtle({iri: old for iri, old in gone.items() if owner(iri) is run}))
