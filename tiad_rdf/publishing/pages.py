"""A page and a Turtle file for each word and run, which make a release Linked Data with no server."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import chain
from urllib.parse import unquote

from tiad_rdf.errors import TiadError
from tiad_rdf.model.run import Run
from tiad_rdf.publishing.addresses import plain_name
from tiad_rdf.publishing.documents import Documents
from tiad_rdf.publishing.edition import Edition, Version
from tiad_rdf.publishing.folder import StagedRelease
from tiad_rdf.publishing.linksets import Linkset
from tiad_rdf.publishing.markup import license_link, resource, whole_page
from tiad_rdf.publishing.series import Deprecation, deprecation_turtle
from tiad_rdf.publishing.void import Dataset
from tiad_rdf.publishing.wordpages import WordPages
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.rdf.turtle import parsed, pieces
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.sparql.links import lines


def check_run_names(runs: Iterable[Run]) -> None:
    """A run's IRI stays as it is, so its name must do as that of a folder."""
    seen = set()
    for run in runs:
        name = run.name
        is_plain = name[:1].isalnum() and name[-1].isalnum() and not name.endswith(".ttl")
        if not is_plain or plain_name(name) != name.replace(".", "-").replace("_", "-"):
            raise TiadError(
                f"The name of the run {run.key} cannot be that of a page. "
                "Infer it with a --name of letters, digits and hyphens."
            )
        if run.key.casefold() in seen:
            raise TiadError(f"{run.key} differs from another run only in case. Infer it with another --name.")
        seen.add(run.key.casefold())


@without_collector()
def write_pages(
    draft: StagedRelease,
    release: Dataset,
    edition: Edition,
    linksets: Sequence[Linkset],
    deprecations: Mapping[str, Deprecation],
    history: Sequence[Version],
) -> None:
    """Write `PAGE/index.html` and `PAGE.ttl` for every page that an IRI of the series leads to."""
    iris = Iris(edition.base)
    deprecations = {iri: one for iri, one in deprecations.items() if iris.owns(iri)}
    content = WordPages(edition, linksets, deprecations, history)
    turtle = chain(
        *map(edition.turtle, edition.runs),
        (lines(linkset.links) for linkset in linksets),
        pieces(deprecation_turtle(deprecations)),
    )
    with progress.step("Sorting the statements by word"):
        documents = Documents(iris, content.entry_pages, ntriples.blocks_of(parsed(turtle)))
    terms = f"Licence: {license_link(release.license)}. " if release.license else ""

    def write(page: str, title: str, body: str, data: str = "", footer: str = "") -> None:
        root = "../" * (page.count("/") + 1)
        html = whole_page(
            title,
            f'<link rel="stylesheet" href="{root}style.css">\n{data}',
            f'<nav><a href="{root}index.html">{escape(release.title)}</a></nav>\n<main>\n{body}</main>\n'
            f"<footer>{footer}{terms}A program inferred these translations. "
            f'<a href="{root}index.html">Sources and credit</a>.</footer>\n',
        )
        draft.add(f"{unquote(page)}/index.html", html.encode())

    (draft.path / "style.css").write_bytes(resource("style.css").encode())
    with progress.step("Writing the pages", len(documents)) as advance:
        for page, own_turtle, json_ld in documents:
            link = f"../{page.rpartition('/')[2]}.ttl"
            data = (
                f'<link rel="alternate" type="text/turtle" href="{link}">\n'
                f'<script type="application/ld+json">{json_ld}</script>\n'
            )
            write(page, *content.page(page), data, f'This page as <a href="{link}">Turtle</a>. ')
            draft.add(f"{unquote(page)}.ttl", own_turtle.encode())
            advance(1)
    for language in release.languages:
        write(f"word/{language}", *content.index(language))
