"""A page and a Turtle file for each word and run, which make a release Linked Data with no server."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from html import escape
from itertools import chain, groupby
from urllib.parse import unquote

from tiad_rdf.errors import TiadError
from tiad_rdf.model.languages import language_name
from tiad_rdf.model.normal import plain_letters
from tiad_rdf.model.run import Run
from tiad_rdf.model.verdicts import pair
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.publishing.edition import Edition, Version, off_page, on_page, page_of, plain_name, run_iri
from tiad_rdf.publishing.linksets import Linkset
from tiad_rdf.publishing.release.documents import Documents
from tiad_rdf.publishing.release.folder import StagedRelease
from tiad_rdf.publishing.release.markup import (
    anchor,
    facts,
    license_link,
    resource,
    section,
    table,
    web_link,
    whole_page,
    word_lists,
    word_text,
)
from tiad_rdf.publishing.release.series import Deprecation, deprecation_turtle
from tiad_rdf.publishing.void import Dataset
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris, slug, word_in_slug
from tiad_rdf.rdf.runs import default_title
from tiad_rdf.rdf.turtle import parsed, pieces
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.sparql.links import lines

_name = cache(language_name)

_PATHS = Iris("")
"""Mints paths under the base."""

_Rows = dict[Word, list[tuple[Run, Translation]]]


class WordPages:
    """Gives the title and body of each page. Links are relative, so a release can be read before it is up."""

    def __init__(
        self,
        edition: Edition,
        linksets: Sequence[Linkset],
        deprecations: Mapping[str, Deprecation],
        history: Sequence[Version],
    ) -> None:
        self._base = edition.base
        self._runs = {run_iri(run).removeprefix(self._base): run for run in edition.runs}
        self._entries = {word: iri for run in edition.runs for word, iri in edition.entries(run).items()}
        self._words: dict[str, list[Word]] = defaultdict(list)
        self.entry_pages: dict[str, list[str]] = defaultdict(list)
        """The pages that describe each entry, whose IRI may be a source's own."""
        for word, iri in sorted(self._entries.items()):
            page = page_of(_PATHS.word(word))
            self._words[page].append(word)
            self.entry_pages[iri].append(page)
            if iri.startswith(f"{self._base}node/"):
                self.entry_pages[iri].append(page_of(iri.removeprefix(self._base)))
        self._from: _Rows = defaultdict(list)
        self._into: _Rows = defaultdict(list)
        self._through: _Rows = defaultdict(list)
        for run in edition.runs:
            for row in run.translations:
                self._from[row.source].append((run, row))
                self._into[row.target].append((run, row))
                for pivot in {word for path in row.paths for word in path}:
                    self._through[pivot].append((run, row))
        self._links: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for linkset in linksets:
            for link in linkset.links:
                other = link[0 if linkset.is_inward else 2]
                cells = escape(linkset.name), escape(linkset.property_name), web_link(other, unquote(other))
                self._links[linkset.our_end(link)].append(cells)
        self._versions = {version.iri: version for version in history}
        self._gone: dict[str, dict[str, Deprecation]] = defaultdict(dict)
        for iri, deprecation in deprecations.items():
            path = iri.removeprefix(self._base)
            self._gone[page_of(path)][path] = deprecation

    def page(self, page: str) -> tuple[str, str]:
        if words := self._words.get(page):
            title = ", ".join(word.form for word in words)
            body = "".join(part for word in words for part in self._word(word))
        elif run := self._runs.get(page):
            title = run.title or default_title(run)
            body = self._run(run, title)
        else:
            title = unquote(page)
            text = "This is no longer in the release." if page in self._gone else "The Turtle describes this."
            body = f"<h1>{escape(title)}</h1>\n<p>{text}</p>\n"
        return title, body + self._deprecated(page)

    def index(self, language: str) -> tuple[str, str]:
        """Return the list of a language's source and target words."""
        words = [word for word in {*self._from, *self._into} if word.language == language]
        keys = {word: plain_letters(word.form).casefold() for word in words}
        words.sort(key=lambda word: (_initial(keys[word]), keys[word], word))
        letters, sections = [], []
        for number, (letter, own) in enumerate(groupby(words, lambda word: _initial(keys[word]))):
            items = "\n".join(f"<li>{_link(word, '../../')} <small>{word.pos}</small>" for word in own)
            letters.append(f'<a href="#letter-{number}">{escape(letter)}</a>')
            heading = f'<span id="letter-{number}">{escape(letter)}</span>'
            sections.append(section(heading, f'<ul class="words">\n{items}\n</ul>'))
        title = f"Words in {_name(language)}"
        return title, f"<h1>{escape(title)}</h1>\n<p>{' '.join(letters)}</p>\n{''.join(sections)}"

    def _word(self, word: Word) -> Iterator[str]:
        iri, own = self._entries[word], on_page(_PATHS.word(word))
        grammar = " ".join(filter(None, (_name(word.language), word.pos)))
        yield f"<h1{anchor(own.partition('#')[2])}>{word_text(word)} <small>{escape(grammar)}</small></h1>\n"
        if not iri.startswith(self._base):
            yield f"<p>Its entry is {web_link(iri, unquote(iri))}.</p>\n"
        for run, rows in groupby(self._from.get(word, ()), lambda one: one[0]):
            yield _translations(run, [row for _, row in rows])
        for heading, index in (("A translation of", self._into), ("A pivot for", self._through)):
            if word in index:
                best = sorted(index[word], key=lambda one: -one[1].confidence)
                yield section(heading, table(("Word", "Translation", "Confidence"), map(_mention, best)))
        if links := self._links.get(iri):
            yield section("Elsewhere", table(("Source", "Link", "IRI"), links))

    def _run(self, run: Run, title: str) -> str:
        known = {"Translations": f"{len(run.translations):,}", "Scorer": escape(run.scorer)}
        settings = ((escape(name), escape(str(value))) for name, value in run.settings.items())
        browse = word_lists((run.source, run.target), "../../../")
        return (
            f"<h1>{escape(title)}</h1>\n{facts(known)}\n{browse}\n"
            + section("Inputs", f"<p>{escape(', '.join(one.name for one in run.inputs))}</p>")
            + section("Settings", table(("Name", "Value"), settings))
        )

    def _deprecated(self, page: str) -> str:
        """List the translations that are gone. Their senses and paths went with them."""
        rows, anchors = [], []
        for path, (last, successor) in self._gone.get(page, {}).items():
            steps = off_page(path).split("/")
            if len(steps) == 5 and steps[0] == "run" and "-" in steps[3] and "#" in path:
                words = (f"<bdi>{escape(word_in_slug(text, '').form)}</bdi>" for text in steps[3:])
                version = self._versions.get(last, Version(last)).name
                rows.append(
                    (*words, escape(version), web_link(successor, "Its new IRI" if successor else ""))
                )
                anchors.append(path.partition("#")[2])
        return (
            section("Deprecated", table(("Word", "Translation", "Last in", ""), rows, anchors))
            if rows
            else ""
        )


def _translations(run: Run, rows: Sequence[Translation]) -> str:
    def cells(row: Translation) -> tuple[str, ...]:
        paths = ", ".join(
            " → ".join(f"{_link(word)} <small>{word.language}</small>" for word in path) for path in row.paths
        )
        is_accepted = pair(row.source, row.target) in run.verdicts
        return _link(row.target), f"{row.confidence:.2f}{' <small>accepted</small>' * is_accepted}", paths

    heading = f"In {escape(_name(run.target))} <small>{escape(run.name)}</small>"
    anchors = (_path(run, row) for row in rows)
    return section(heading, table(("Translation", "Confidence", "Through"), map(cells, rows), anchors))


def _mention(one: tuple[Run, Translation]) -> tuple[str, ...]:
    run, row = one
    target = f"{_link(row.target)} <small>{escape(run.key)}</small>"
    return _link(row.source, path=_path(run, row)), target, f"{row.confidence:.2f}"


def _path(run: Run, row: Translation) -> str:
    return f"{_PATHS.run(run.source, run.target, run.name)}/{slug(row.source)}/{slug(row.target)}"


def _link(word: Word, root: str = "../../../", path: str = "") -> str:
    page, _, fragment = on_page(path or _PATHS.word(word)).partition("#")
    return f'<a href="{root}{page}/{fragment and "#"}{fragment}">{word_text(word)}</a>'


def _initial(key: str) -> str:
    return key[0].upper() if key[:1].isalpha() else "#"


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
