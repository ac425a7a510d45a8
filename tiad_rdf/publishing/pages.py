"""A page and a Turtle file for each word and run, which make a release Linked Data with no server."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import chain
from pathlib import Path
from string import Template
from urllib.parse import unquote

import pyoxigraph as ox

from tiad_rdf.errors import TiadError
from tiad_rdf.model.run import Run
from tiad_rdf.publishing.addresses import page_of, plain_name
from tiad_rdf.publishing.edition import Edition, Version
from tiad_rdf.publishing.linksets import Linkset
from tiad_rdf.publishing.markup import license_link, resource
from tiad_rdf.publishing.series import Deprecation, deprecation_turtle
from tiad_rdf.publishing.void import Dataset
from tiad_rdf.publishing.wordpages import WordPages
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.rdf.syntaxes import parsed, pieces
from tiad_rdf.rdf.vocab import ONTOLEX, PREFIXES, VARTRANS
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.store.links import lines

_MEMBER, _FORM = f"<{VARTRANS}trans>", f"<{ONTOLEX}lexicalForm>"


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
    draft: Path,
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
        documents = _Documents(iris, content.entry_pages, ntriples.blocks_of(parsed(turtle)))
    template = Template(resource("page.html"))
    terms = f"Licence: {license_link(release.license)}. " if release.license else ""

    def write(page: str, title: str, body: str, data: str = "", footer: str = "") -> None:
        root, folder = "../" * (page.count("/") + 1), draft / unquote(page)
        credit = f'<a href="{root}index.html">Sources and credit</a>'
        footer += f"{terms}A program inferred these translations. {credit}."
        html = template.substitute(
            title=escape(title), root=root, release=escape(release.title), data=data, body=body, footer=footer
        )
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "index.html").write_bytes(html.encode())

    (draft / "style.css").write_bytes(resource("style.css").encode())
    with progress.step("Writing the pages", len(documents)) as advance:
        for page, statements in documents:
            triples = list(ox.parse(statements, ox.RdfFormat.N_TRIPLES, lenient=True))
            used = {prefix: name for prefix, name in PREFIXES.items() if name in statements}
            link = f"../{page.rpartition('/')[2]}.ttl"
            # With no "<", a word cannot end the script element.
            json_ld = _serialized(triples, ox.RdfFormat.JSON_LD, {}, None).decode().replace("<", "\\u003c")
            data = (
                f'<link rel="alternate" type="text/turtle" href="{link}">\n'
                f'<script type="application/ld+json">{json_ld}</script>\n'
            )
            write(page, *content.page(page), data, f'This page as <a href="{link}">Turtle</a>. ')
            (draft / f"{unquote(page)}.ttl").write_bytes(
                _serialized(triples, ox.RdfFormat.TURTLE, used, edition.base)
            )
            advance(1)
    for language in release.languages:
        write(f"word/{language}", *content.index(language))


def _serialized(
    triples: list[ox.Quad], syntax: ox.RdfFormat, prefixes: dict[str, str], base: str | None
) -> bytes:
    return ox.serialize(triples, format=syntax, prefixes=prefixes, base_iri=base) or b""


class _Documents:
    """Each page's statements: those from or to an IRI on it, and the forms of the entries that they name."""

    def __init__(self, iris: Iris, entry_pages: Mapping[str, Sequence[str]], blocks: Iterable[bytes]) -> None:
        self._iris = iris
        self._pages: dict[str, Sequence[str]] = {f"<{iri}>": pages for iri, pages in entry_pages.items()}
        entries = set(self._pages)
        self._statements: dict[str, list[str]] = defaultdict(list)
        self._entries: dict[str, set[str]] = defaultdict(set)
        """The entries that each page names."""
        self._about: dict[str, list[str]] = defaultdict(list)
        """The statements about each entry and its forms."""
        entry_of: dict[str, str] = {}
        for subject, predicate, term in chain.from_iterable(map(ntriples.statements, blocks)):
            line = f"{subject} {predicate} {term} .\n"
            if subject in entries or subject in entry_of:
                self._about[entry_of.get(subject, subject)].append(line)
            if predicate == _FORM:
                entry_of[term] = subject
            # A run's own page would otherwise list every translation.
            pages = {*(() if predicate == _MEMBER else self._homes(subject)), *self._homes(term)}
            for page in pages:
                self._statements[page].append(line)
                self._entries[page].update(entries.intersection((subject, term)))

    def __len__(self) -> int:
        return len(self._statements)

    def __iter__(self) -> Iterator[tuple[str, str]]:
        for page, own in self._statements.items():
            named = chain.from_iterable(self._about[entry] for entry in self._entries[page])
            yield page, "".join(sorted({*own, *named}))

    def _homes(self, term: str) -> Sequence[str]:
        pages = self._pages.get(term)
        if pages is None:
            iri = term[1:-1]
            is_ours = term[0] == "<" and self._iris.owns(iri)
            pages = self._pages[term] = (page_of(iri.removeprefix(self._iris.base)),) if is_ours else ()
        return pages
