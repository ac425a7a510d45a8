"""A release's HTML: its landing page and, on request, a page and a Turtle file for each word and run.

Links are relative, so a release can be read before it is on its host.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from sys import intern
from typing import Any
from urllib.parse import unquote

import pyoxigraph as ox

from tiad_rdf.model.normal import plain_letters
from tiad_rdf.model.run import Run
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.publishing.edition import Edition, Version, on_page, page_of
from tiad_rdf.publishing.linksets import Linkset
from tiad_rdf.publishing.release.folder import StagedRelease
from tiad_rdf.publishing.release.series import Deprecation, Series, deprecation_turtle
from tiad_rdf.publishing.void import Dataset
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris, off_page, run_path, slug, word_in_slug
from tiad_rdf.rdf.runs import title_of
from tiad_rdf.rdf.turtle import parsed, pieces
from tiad_rdf.rdf.vocab import ONTOLEX, PREFIXES, VARTRANS
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.sparql.links import lines
from tiad_rdf.writers.markup import templates

_PATHS = Iris("")


def _href(word: Word, row: Translation | None = None, run: Run | None = None) -> str:
    """Return the address under the base of a word, or of one of its translations."""
    path = _PATHS.word(word)
    if row and run is not None:
        path = f"{run_path(run.key)}/{slug(word)}/{slug(row.target)}"
    page, mark, fragment = on_page(path).partition("#")
    return f"{page}/{mark}{fragment}"


_TEMPLATES = templates(__package__, href=_href, unquote=unquote, run_title=title_of)


class _Site:
    """What the template of a page looks up, by page, word or entry."""

    def __init__(self, edition: Edition, linksets: Sequence[Linkset]) -> None:
        self.base = edition.base
        self.runs = {run_path(run.key): run for run in edition.runs}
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
    iris, site = Iris(edition.base), _Site(edition, linksets)
    versions = {one.iri: one for one in series.history}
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


_MEMBER, _FORM = f"<{VARTRANS}trans>", f"<{ONTOLEX}lexicalForm>"

_Statement = tuple[str, ...]
"""Three terms, as N-Triples has them."""


class Documents:
    """Each page's statements: those from or to an IRI on it, and the forms of the entries that they name."""

    def __init__(self, iris: Iris, entry_pages: Mapping[str, Sequence[str]], blocks: Iterable[bytes]) -> None:
        self._iris = iris
        self._pages: dict[str, Sequence[str]] = {f"<{iri}>": pages for iri, pages in entry_pages.items()}
        self._statements: dict[str, list[_Statement]] = defaultdict(list)
        self._about: dict[str, list[_Statement]] = {entry: [] for entry in self._pages}
        """For each entry and each of its forms, the statements about them all."""
        for terms in chain.from_iterable(map(ntriples.statements, blocks)):
            subject, predicate, term = statement = tuple(map(intern, terms))
            if subject in self._about:
                self._about[subject].append(statement)
                if predicate == _FORM:
                    self._about.setdefault(term, self._about[subject])
            # A run's own page would otherwise list every translation.
            for page in {*(() if predicate == _MEMBER else self._homes(subject)), *self._homes(term)}:
                self._statements[page].append(statement)

    def __len__(self) -> int:
        return len(self._statements)

    def __iter__(self) -> Iterator[tuple[str, bytes, str]]:
        """Yield each page with its Turtle, and with JSON-LD in which no word can end a script element."""
        for page, own in self._statements.items():
            named = (self._about.get(term, ()) for term in set(chain.from_iterable(own)))
            text = "".join(f"{' '.join(statement)} .\n" for statement in sorted(set(own).union(*named)))
            quads = list(ox.parse(text, ox.RdfFormat.N_TRIPLES, lenient=True))
            used = {prefix: namespace for prefix, namespace in PREFIXES.items() if namespace in text}
            turtle = ox.serialize(quads, format=ox.RdfFormat.TURTLE, prefixes=used, base_iri=self._iris.base)
            json_ld = ox.serialize(quads, format=ox.RdfFormat.JSON_LD, base_iri=self._iris.base)
            yield page, turtle or b"", (json_ld or b"").decode().replace("<", "\\u003c")

    def _homes(self, term: str) -> Sequence[str]:
        pages = self._pages.get(term)
        if pages is None:
            iri = term[1:-1]
            is_ours = term[0] == "<" and self._iris.owns(iri)
            pages = self._pages[term] = (page_of(iri.removeprefix(self._iris.base)),) if is_ours else ()
        return pages
