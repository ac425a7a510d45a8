"""A release's HTML: its landing page and, on request, a page and a Turtle file for each word and run.

Links are relative, so a release can be read before it is on its host.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any
from urllib.parse import unquote

from tiad_rdf.model.normal import plain_letters
from tiad_rdf.model.run import Run
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.publishing.edition import Edition, Version, off_page, on_page, page_of, run_iri
from tiad_rdf.publishing.linksets import Linkset
from tiad_rdf.publishing.release.documents import Documents
from tiad_rdf.publishing.release.folder import StagedRelease
from tiad_rdf.publishing.release.series import Deprecation, Series, deprecation_turtle
from tiad_rdf.publishing.void import Dataset
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris, slug, word_in_slug
from tiad_rdf.rdf.runs import default_title
from tiad_rdf.rdf.turtle import parsed, pieces
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.sparql.links import lines
from tiad_rdf.writers.markup import templates

_PATHS = Iris("")


def _href(word: Word, row: Translation | None = None, run: Run | None = None) -> str:
    """Return the address under the base of a word, or of one of its translations."""
    path = _PATHS.word(word)
    if row and run is not None:
        path = f"{_PATHS.run(run.source, run.target, run.name)}/{slug(word)}/{slug(row.target)}"
    page, mark, fragment = on_page(path).partition("#")
    return f"{page}/{mark}{fragment}"


_TEMPLATES = templates(
    __package__, href=_href, unquote=unquote, run_title=lambda run: run.title or default_title(run)
)


class _Site:
    """What the template of a page looks up, by page, word or entry."""

    def __init__(self, edition: Edition, linksets: Sequence[Linkset]) -> None:
        self.base = edition.base
        self.runs = {run_iri(run).removeprefix(self.base): run for run in edition.runs}
        self.entries = {word: iri for run in edition.runs for word, iri in edition.entries(run).items()}
        self.translations: dict[Word, dict[Run, list[Translation]]] = defaultdict(dict)
        self.words, self.entry_pages, self.into, self.through, self.links, self.gone = (
            defaultdict[Any, list[Any]](list) for _ in range(6)
        )
        for word, iri in sorted(self.entries.items()):
            self.words[page := page_of(_PATHS.word(word))].append(word)
            self.entry_pages[iri].append(page)
            if iri.startswith(f"{self.base}node/"):
                self.entry_pages[iri].append(page_of(iri.removeprefix(self.base)))
        for run, row in ((one, row) for one in edition.runs for row in one.translations):
            self.translations[row.source].setdefault(run, []).append(row)
            self.into[row.target].append((run, row))
            for pivot in {word for path in row.paths for word in path}:
                self.through[pivot].append((run, row))
        for linkset in linksets:
            for link in linkset.links:
                self.links[linkset.our_end(link)].append((linkset, link[0 if linkset.is_inward else 2]))

    def deprecate(self, path: str, last: Version, successor: str) -> None:
        """Note an IRI that is gone. Only a translation has `words`, and is listed."""
        steps, anchor = off_page(path).split("/"), path.partition("#")[2]
        is_translation = len(steps) == 5 and steps[0] == "run" and "-" in steps[3] and anchor
        words = [word_in_slug(text, "") for text in steps[3:] if is_translation]
        self.gone[page_of(path)].append(
            {"words": words, "anchor": anchor, "last": last, "successor": successor}
        )

    def letters(self, language: str) -> dict[str, list[Word]]:
        """Return a language's source and target words in order, by their initials."""
        listed = (word for word in self.entries if self.translations[word] or self.into[word])
        found = defaultdict(list)
        for key, word in sorted(
            (plain_letters(w.form).casefold(), w) for w in listed if w.language == language
        ):
            found[key[0].upper() if key[:1].isalpha() else "#"].append(word)
        return dict(sorted(found.items()))


@without_collector()
def write_pages(
    draft: StagedRelease,
    release: Dataset,
    edition: Edition,
    linksets: Sequence[Linkset],
    gone: Mapping[str, Deprecation],
    series: Series,
) -> None:
    """Write the landing page and, with pages, `PAGE/index.html` and `PAGE.ttl` for each IRI of the series."""

    def write(name: str, template: str, **values: object) -> None:
        html = _TEMPLATES.get_template(template).render(
            release=release, root="../" * name.count("/"), **values
        )
        draft.add(unquote(name), html.encode())

    write("index.html", "landing.html", edition=edition, series=series, deprecated=len(gone))
    if not edition.has_pages:
        return
    write("style.css", "style.css")
    iris, site, versions = (
        Iris(edition.base),
        _Site(edition, linksets),
        {one.iri: one for one in series.history},
    )
    gone = {iri: one for iri, one in gone.items() if iris.owns(iri)}
    for iri, (last, successor) in gone.items():
        site.deprecate(iri.removeprefix(iris.base), versions.get(last, Version(last)), successor)
    links = (lines(linkset.links) for linkset in linksets)
    turtle = chain(*map(edition.turtle, edition.runs), links, pieces(deprecation_turtle(gone)))
    with progress.step("Sorting the statements by word"):
        documents = Documents(iris, site.entry_pages, ntriples.blocks_of(parsed(turtle)))
    with progress.step("Writing the pages", len(documents)) as advance:
        for page, own_turtle, json_ld in documents:
            link = f"../{page.rpartition('/')[2]}.ttl"
            write(f"{page}/index.html", "page.html", site=site, page=page, turtle=link, json_ld=json_ld)
            draft.add(f"{unquote(page)}.ttl", own_turtle)
            advance(1)
    for code in release.languages:
        write(f"word/{code}/index.html", "words.html", language=code, letters=site.letters(code), json_ld="")
