"""Publishing inferred dictionaries: as a release folder, or in a triple store."""

from collections.abc import Iterable
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.files.remote import TIMEOUT
from tiad_rdf.model.normal import normal_form
from tiad_rdf.publishing.release import check_folder, write_release
from tiad_rdf.publishing.rights import check_rights
from tiad_rdf.publishing.selection import Source, check_public, gather
from tiad_rdf.publishing.upload import TripleStore
from tiad_rdf.rdf.iris import normal_base
from tiad_rdf.rdf.licenses import license_iri


def publish(
    *sources: Source,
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
) -> dict[str, int]:
    """Write inferred dictionaries to a release `folder`, upload them to a triple store, or both.

    A source is a result, a store or its folder, or an RDF file that `infer` wrote. `runs` chooses among their
    runs. Each needs a licence and a public base IRI, which `license` and `base_iri` give or override.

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
    if not (graph_store or update) and (endpoint or graph or replace):
        raise TiadError(
            "--endpoint, --graph and --replace apply to an upload. Give --graph-store or --update."
        )
    base_iri, license = base_iri and normal_base(base_iri), license and license_iri(license)
    server = TripleStore(graph_store, update, endpoint, graph, timeout) if graph_store or update else None
    if folder is not None:
        check_folder(Path(folder))

    found = gather(sources, [runs] if isinstance(runs, str) else list(runs))
    own_title = title if len(found) == 1 else None
    results = [
        one.described(title=own_title, publisher=publisher, license=license, base_iri=base_iri)
        for one in found
    ]
    check_public(results, is_base_chosen=bool(base_iri))
    check_rights(results)
    graphs = server.plan(results, replace=replace) if server else {}
    counts = {}
    if folder is not None:
        counts[str(folder)] = write_release(results, Path(folder), normal_form(title or ""))
    if server:
        counts |= {iri: server.upload(iri, held) for iri, held in graphs.items()}
    return counts
