"""A release's HTML: its landing page and, on request, a page and a Turtle file for each word and run.

Links are relative, so a release can be read before it is on its host.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple
from urllib.parse import unquote

from tiad_rdf.model.normal import plain_letters
from tiad_rdf.model.run import Run
from tiad_rdf.model.words import Sense, Translation, Word
from tiad_rdf.publishing.edition import Edition, Version, on_page, page_of
from tiad_rdf.publishing.linksets import Linkset
from tiad_rdf.publishing.release.documents import Documents
from tiad_rdf.publishing.release.folder import StagedRelease
from tiad_rdf.publishing.release.series import Deprecation, Series, deprecation_turtle
from tiad_rdf.publishing.void import Dataset
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.credit import resources_of
from tiad_rdf.rdf.iris import Iris, off_page, word_in_slug
from tiad_rdf.rdf.runs import title_of
from tiad_rdf.rdf.turtle import parsed, pieces
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.sparql.links import lines
from tiad_rdf.writers.markup import templates

_PATHS = Iris("")
_TEMPLATES = templates(__package__, unquote=unquote, run_title=title_of, resources=resources_of)

_Mention = tuple[Run, Translation]


class _Gone(NamedTuple):
    """A deprecated IRI, as its page shows it."""

    words: Sequence[Word]
    """The two words of a translation. Anything else has none, and is not listed."""
    anchor: str
    last: Version
    successor: str


class _Site:
    """What the template of a page looks up, by page, word or entry."""

    def __init__(self, edition: Edition, linksets: Sequence[Linkset]) -> None:
        self._edition = edition
        self.base = edition.base
        self.runs = {edition.path_of(run): run for run in edition.runs}
        self.entries = {word: iri for run in edition.runs for word, iri in edition.entries(run).items()}
        self.words: dict[str, list[Word]] = defaultdict(list)
        """The words on each page."""
        self.entry_pages: dict[str, list[str]] = defaultdict(list)
        self.senses: dict[Word, dict[str, Sense]] = defaultdict(dict)
        self.translations: dict[Word, dict[Run, list[Translation]]] = defaultdict(dict)
        self.into: dict[Word, list[_Mention]] = defaultdict(list)
        self.through: dict[Word, list[_Mention]] = defaultdict(list)
        self.links: dict[str, list[tuple[Linkset, str]]] = defaultdict(list)
        self.gone: dict[str, list[_Gone]] = defaultdict(list)
        for word, iri in sorted(self.entries.items()):
            self._add_entry(word, iri)
        for run in edition.runs:
            self._add_run(run)
        for linkset in linksets:
            for link in linkset.links:
                self.links[linkset.our_end(link)].append((linkset, linkset.their_end(link)))

    def href(self, word: Word) -> str:
        """Return the address of a word under the base."""
        return _href(_PATHS.word(word))

    def row_href(self, row: Translation, run: Run) -> str:
        return _href(self._edition.names[run.key].translation(row).removeprefix(self.base))

    def sense_href(self, sense: Sense) -> str:
        return _href(_PATHS.sense(sense))

    def deprecate(self, path: str, last: Version, successor: str) -> None:
        """Note an IRI that is gone."""
        anchor = path.partition("#")[2]
        words = _translated_words(off_page(path)) if anchor else []
        self.gone[page_of(path)].append(_Gone(words, anchor, last, successor))

    def letters(self, language: str) -> dict[str, list[Word]]:
        """Return a language's words in order, by their initials."""
        words = (word for word in self.entries if word.language == language)
        found = defaultdict(list)
        for key, word in sorted((plain_letters(word.form).casefold(), word) for word in words):
            initial = key[:1]
            found[initial.upper() if initial.isalpha() else "#"].append(word)
        return dict(sorted(found.items()))

    def _add_entry(self, word: Word, iri: str) -> None:
        page = page_of(_PATHS.word(word))
        self.words[page].append(word)
        self.entry_pages[iri].append(page)
        if iri.startswith(f"{self.base}node/"):
            self.entry_pages[iri].append(page_of(iri.removeprefix(self.base)))

    def _add_run(self, run: Run) -> None:
        for sense in run.senses:
            self.senses[sense.headword][sense.key] = sense
        for row in run.translations:
            self.translations[row.source].setdefault(run, []).append(row)
            self.into[row.target].append((run, row))
            for pivot in set(chain(*row.paths)):
                self.through[pivot].append((run, row))


def _href(path: str) -> str:
    page, mark, fragment = on_page(path).partition("#")
    return f"{page}/{mark}{fragment}"


def _translated_words(path: str) -> list[Word]:
    """Return the two words in the path of an inferred translation, and none for any other path."""
    match path.split("/"):
        case [*_, "source" | "target"]:
            return []
        case ["run", _, _, source, target] | ["run", _, _, source, target, _] if "-" in source:
            return [word_in_slug(source, ""), word_in_slug(target, "")]
    return []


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
        root = "../" * name.count("/")
        html = _TEMPLATES.get_template(template).render(release=release, root=root, **values)
        draft.add(unquote(name), html.encode())

    write("index.html", "landing.html", edition=edition, series=series, deprecated=len(gone))
    if not edition.has_pages:
        return
    write("style.css", "style.css")
    iris = Iris(edition.base)
    site = _Site(edition, linksets)
    versions = {version.iri: version for version in series.history}
    gone = {iri: deprecation for iri, deprecation in gone.items() if iris.owns(iri)}
    for iri, (last, successor) in gone.items():
        site.deprecate(iri.removeprefix(iris.base), versions.get(last, Version(last)), successor)
    links = (lines(linkset.links) for linkset in linksets)
    turtle = chain(*map(edition.turtle, edition.runs), links, pieces(deprecation_turtle(gone)))
    with progress.step("Sorting the statements by word"):
        documents = Documents(iris, site.entry_pages, ntriples.blocks_of(parsed(turtle)))
    with progress.step("Writing the pages", len(documents)) as advance:
        for page, page_turtle, json_ld in documents:
            folder, _, name = page.rpartition("/")
            template = "words.html" if folder == "word" else "page.html"
            link = f"../{name}.ttl"
            write(f"{page}/index.html", template, site=site, page=page, turtle=link, json_ld=json_ld)
            draft.add(f"{unquote(page)}.ttl", page_turtle)
            advance(1)
