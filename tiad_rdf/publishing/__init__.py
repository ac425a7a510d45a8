"""Publishing inferred dictionaries: as a release folder, or in a triple store."""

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
from tiad_rdf.publishing.linksets import Linkset, find_linksets
from tiad_rdf.publishing.release.folder import workspace
from tiad_rdf.publishing.release.series import (
    Deprecation,
    Previous,
    continued,
    deprecation_turtle,
    issue_date,
)
from tiad_rdf.publishing.release.writing import write_release
from tiad_rdf.publishing.selection import Publishable, check_public, gather, opened
from tiad_rdf.publishing.upload import TripleStore
from tiad_rdf.rdf.iris import normal_base, off_page, run_path
from tiad_rdf.rdf.licenses import license_iri
from tiad_rdf.rdf.turtle import pieces
from tiad_rdf.sparql.links import lines
from tiad_rdf.store.manifest import is_store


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
    A store's links to other lexicons are published with its runs.

    `release` names this version and `issued` dates it. The release in `folder` is the one before it,
    unless `previous` names another or `replace` starts afresh. That gives the list of changes, the
    deprecated IRIs, and the defaults of `base_iri` and `pages`.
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
    base_iri, license = base_iri and normal_base(base_iri), license and license_iri(license)
    server = TripleStore(graph_store, update, endpoint, graph, timeout) if graph_store or update else None
    issued = issue_date(issued)
    if folder is not None:
        check_folder(folder)
        if is_store(Path(folder)):
            raise TiadError(f"{folder} is a store. Give the release a folder of its own.")
    elif previous is not None or pages:
        raise TiadError("--previous and --pages apply to a release. Give its folder with -o.")
    sources, place = tuple(map(opened, sources)), None if folder is None else Path(folder).resolve()
    found = gather(sources, [runs] if isinstance(runs, str) else list(runs))
    counts: dict[str, int] = {}
    gone: Mapping[str, Deprecation] = {}
    with workspace(place) if place else nullcontext():
        before = Previous.at(previous, None if replace else place)
        base_iri = base_iri or (before.base if before else None)
        own_title = title if len(found) == 1 else None
        results = [
            one.described(title=own_title, publisher=publisher, license=license, base_iri=base_iri)
            for one in found
        ]
        edition = Edition(results, None, bool(before and before.has_pages) if pages is None else pages)
        check_public(edition, is_base_chosen=bool(base_iri))
        series = continued(before, edition, release, issued, place)
        edition = Edition(results, next(iter(series.history), None), edition.has_pages)
        graphs = server.plan(results, replace=replace) if server else {}
        linksets = find_linksets((source for source in sources if isinstance(source, Store)), edition)
        if place:
            counts[str(folder)], gone = write_release(
                edition, linksets, series, place, normal_form(title or "")
            )
    for iri, held in graphs.items():
        assert server
        counts[iri] = server.upload(
            iri, [piece for run in held for piece in _uploaded(run, edition, linksets, gone)]
        )
    return counts


def _uploaded(
    run: Run, edition: Edition, linksets: Sequence[Linkset], gone: Mapping[str, Deprecation]
) -> Iterator[str]:
    """Yield a run with its links and its deprecated IRIs. Those of no published run go with the first."""
    own = set(edition.entries(run).values()) if linksets else set()
    for piece in edition.turtle(run):
        own.update(minted_in(piece, edition.base) if linksets else ())
        yield piece
    yield from (lines(link for link in one.links if one.our_end(link) in own) for one in linksets)
    runs = {run_path(one.key): one for one in edition.runs}

    def owner(iri: str) -> Run:
        path = off_page(iri.removeprefix(edition.base))
        return runs.get("/".join(path.split("/")[:3]), edition.runs[0])

    yield from pieces(deprecation_turtle({iri: one for iri, one in gone.items() if owner(iri) is run}))
