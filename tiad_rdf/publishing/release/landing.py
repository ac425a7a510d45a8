"""A release's landing page. It has no script to run and loads nothing."""

import json
from collections.abc import Iterator, Sequence
from html import escape
from string import Template
from typing import NamedTuple

from tiad_rdf.model.run import Run
from tiad_rdf.model.words import Translation
from tiad_rdf.publishing.diff import Diff
from tiad_rdf.publishing.edition import Edition, Version
from tiad_rdf.publishing.release.folder import CHANGES, DEPRECATIONS, DESCRIPTION
from tiad_rdf.publishing.release.markup import (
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
from tiad_rdf.publishing.void import Dataset
from tiad_rdf.runtime.wording import counted

_SAMPLE_ROWS = 8
_CHANGE_ROWS = 5
_FORMATS = {
    "text/turtle": "OntoLex, as Turtle",
    "application/n-triples": "OntoLex, as N-Triples",
    "text/tab-separated-values": "Source, target, part of speech and confidence",
}


class Series(NamedTuple):
    """What the page says of a release's place in its series."""

    history: Sequence[Version]
    """Newest first. It is empty for a release that is in no series."""
    changes: Diff | None
    deprecated: int


def landing_page(release: Dataset, edition: Edition, series: Series) -> str:
    version = edition.version or Version("")
    known = {
        "Release": escape(version.label),
        "Issued": version.issued,
        "Translations": f"{release.translations:,}",
        "RDF statements": f"{release.triples:,}",
        "Licence": license_link(release.license) if release.license else "",
        "Publisher": web_link(release.publisher, release.publisher),
    }
    dictionaries, linksets = release.subsets[: len(edition.runs)], release.subsets[len(edition.runs) :]
    sources = sorted({(one.title, one.credit, one.license) for part in dictionaries for one in part.sources})
    head = (
        f'<meta name="description" content="{escape(release.description)}">\n'
        f'<link rel="describedby" type="text/turtle" href="{DESCRIPTION}">\n'
        f'<script type="application/ld+json">{_structured_data(release, version)}</script>\n'
        f"<style>\n{resource('style.css')}</style>\n"
    )
    body = Template(resource("landing.html")).substitute(
        title=escape(release.title),
        description=escape(release.description),
        facts=facts(known),
        browse=word_lists(release.languages) if edition.has_pages else "",
        changes="".join(_changes(series)),
        dictionaries="\n".join(map(_dictionary, dictionaries, edition.runs)),
        links=_links(linksets) if linksets else "",
        sources=table(
            ("Dictionary", "Credit", "Licence"),
            ((escape(title), escape(credit), license_link(license)) for title, credit, license in sources),
        ),
    )
    return whole_page(release.title, head, body)


def _changes(series: Series) -> Iterator[str]:
    if series.changes is None:
        return
    parts = []
    for one in series.changes.dictionaries:
        causes = f" Inputs and settings: {'; '.join(one.causes)}." if one.causes else ""
        parts += [f"<h3>{escape(one.title)}</h3>", f"<p>{escape(one.summary + causes)}</p>"]
        rows = [
            (heading if number == 0 else "", *(f"<bdi>{escape(cell)}</bdi>" for cell in row))
            for heading, own in one.tables(series.changes.min_move).items()
            for number, row in enumerate(own[:_CHANGE_ROWS])
        ]
        if rows and one.old and one.new:
            parts.append(table(("Change", "Word", "Part of speech", "Translation", "Confidence"), rows))
    parts.append(f'<p>Every change is in <a href="{CHANGES}">{CHANGES}</a>.</p>')
    if series.deprecated:
        gone = f"{counted(series.deprecated, 'IRI')} of earlier releases as no longer in use"
        parts.append(f'<p><a href="{DEPRECATIONS}">{DEPRECATIONS}</a> marks {gone}.</p>')
    earlier = (
        (escape(one.label) or "Unnamed", escape(one.issued), escape(one.notes) or "The first release.")
        for one in series.history[1:]
    )
    parts += ["<h3>Earlier releases</h3>", table(("Release", "Issued", "Changes"), earlier)]
    before = series.history[1]
    yield section(f"Changes since {escape(before.name) if before.label else 'the previous release'}", *parts)


def _links(linksets: Sequence[Dataset]) -> str:
    rows = (
        (
            escape(linkset.title),
            f"{linkset.triples:,}",
            escape(linkset.sources[0].credit),
            license_link(linkset.sources[0].license),
            _download_link(linkset.downloads[0].url),
        )
        for linkset in linksets
    )
    return section("Links to other data", table(("Linkset", "Links", "Credit", "Licence", "File"), rows))


def _download_link(url: str) -> str:
    name = url.rpartition("/")[2]
    return f'<a href="{name}" download>{name}</a>'


def _dictionary(dataset: Dataset, run: Run) -> str:
    accepted = sum(verdict.accepted for verdict in run.verdicts.values())
    review = f"{accepted:,} accepted, {len(run.verdicts) - accepted:,} rejected"
    known = {
        "Translations": f"{dataset.translations:,}",
        **{f"Words in {escape(language)}": f"{count:,}" for language, count in dataset.entries.items()},
        "Lowest confidence": f"{min(row.confidence for row in run.translations):.2f}",
        "Pairs reviewed": review if run.verdicts else "",
        "Licence": license_link(dataset.license),
    }
    downloads = (
        (_download_link(file.url), _FORMATS[file.media_type], _size(file.size)) for file in dataset.downloads
    )
    step = -(-len(run.translations) // _SAMPLE_ROWS)
    sample = map(_sample_row, run.translations[step // 2 :: step])
    return section(
        f"{escape(run.source)} → {escape(run.target)} <small>{escape(run.name)}</small>",
        f"<p>{escape(dataset.description)}</p>",
        facts(known),
        "<h3>Download</h3>",
        table(("File", "Holds", "Size"), downloads),
        "<h3>An evenly spaced sample</h3>",
        table((escape(run.source), escape(run.target), "Part of speech", "Through", "Confidence"), sample),
    )


def _sample_row(row: Translation) -> tuple[str, ...]:
    distinct = {tuple(word.form for word in path): path for path in row.paths[:3]}
    paths = ", ".join(" → ".join(map(word_text, path)) for path in distinct.values())
    return word_text(row.source), word_text(row.target), escape(row.pos), paths, f"{row.confidence:.2f}"


def _size(size: int) -> str:
    return f"{size / 1e6:,.1f}&nbsp;MB" if size >= 1e6 else f"{max(size / 1e3, 1):.0f}&nbsp;kB"


def _structured_data(release: Dataset, version: Version) -> str:
    """Describe the release in schema.org's terms, which dataset search engines read."""
    downloads = [file for dataset in release.subsets for file in dataset.downloads]
    record = {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "@id": release.iri,
        "name": release.title,
        "description": release.description,
        "url": release.landing_page,
        "version": version.label,
        "datePublished": version.issued,
        "inLanguage": release.languages,
        "license": release.license,
        "publisher": release.publisher and {"@type": "Organization", "name": release.publisher},
        "distribution": [
            {"@type": "DataDownload", "contentUrl": file.url, "encodingFormat": file.media_type}
            for file in downloads
        ],
    }
    # With no "<", a title cannot end the script element.
    return json.dumps({key: value for key, value in record.items() if value}).replace("<", "\\u003c")
