"""A release's landing page. It has no script to run and loads nothing."""

import json
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from string import Template

from tiad_rdf.model.run import Run
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.publishing.rights import license_name
from tiad_rdf.publishing.void import Dataset
from tiad_rdf.rdf.metadata import is_address

_SAMPLE_ROWS = 8
_FORMATS = {
    "text/turtle": "OntoLex, as Turtle",
    "application/n-triples": "OntoLex, as N-Triples",
    "text/tab-separated-values": "Source, target, part of speech and confidence",
}


def landing_page(release: Dataset, runs: Sequence[Run]) -> str:
    facts = {
        "Translations": f"{release.translations:,}",
        "RDF statements": f"{release.triples:,}",
        "Licence": _license(release.license) if release.license else "",
        "Publisher": _link(release.publisher, release.publisher),
    }
    sources = sorted(
        {(one.title, one.credit, one.license) for part in release.subsets for one in part.sources}
    )
    template = Template(files(__package__).joinpath("landing.html").read_text(encoding="utf-8"))
    return template.substitute(
        title=escape(release.title),
        description=escape(release.description),
        structured_data=_structured_data(release),
        facts=_facts(facts),
        dictionaries="\n".join(map(_dictionary, release.subsets, runs)),
        sources=_table(
            ("Dictionary", "Credit", "Licence"),
            ((escape(title), escape(credit), _license(license)) for title, credit, license in sources),
        ),
    )


def _dictionary(dataset: Dataset, run: Run) -> str:
    accepted = sum(verdict.accepted for verdict in run.verdicts.values())
    review = f"{accepted:,} accepted, {len(run.verdicts) - accepted:,} rejected"
    facts = {
        "Translations": f"{dataset.translations:,}",
        **{f"Words in {escape(language)}": f"{count:,}" for language, count in dataset.entries.items()},
        "Lowest confidence": f"{min(row.confidence for row in run.translations):.2f}",
        "Pairs reviewed": review if run.verdicts else "",
        "Licence": _license(dataset.license),
    }
    names = [file.url.rpartition("/")[2] for file in dataset.downloads]
    downloads = (
        (f'<a href="{name}" download>{name}</a>', _FORMATS[file.media_type], _size(file.size))
        for name, file in zip(names, dataset.downloads, strict=True)
    )
    step = -(-len(run.translations) // _SAMPLE_ROWS)
    sample = map(_sample_row, run.translations[step // 2 :: step])
    return "\n".join(
        [
            "<section>",
            f"<h2>{escape(run.source)} → {escape(run.target)} <small>{escape(run.name)}</small></h2>",
            f"<p>{escape(dataset.description)}</p>",
            _facts(facts),
            "<h3>Download</h3>",
            _table(("File", "Holds", "Size"), downloads),
            "<h3>An evenly spaced sample</h3>",
            _table(
                (escape(run.source), escape(run.target), "Part of speech", "Through", "Confidence"), sample
            ),
            "</section>",
        ]
    )


def _sample_row(row: Translation) -> tuple[str, ...]:
    distinct = {tuple(word.form for word in path): path for path in row.paths[:3]}
    paths = ", ".join(" → ".join(map(_word, path)) for path in distinct.values())
    return _word(row.source), _word(row.target), escape(row.pos), paths, f"{row.confidence:.2f}"


def _word(word: Word) -> str:
    return f'<bdi lang="{escape(word.language)}">{escape(word.form)}</bdi>'


def _facts(facts: dict[str, str]) -> str:
    items = (f"<div><dt>{name}</dt><dd>{html}</dd></div>" for name, html in facts.items() if html)
    return f"<dl>{''.join(items)}</dl>"


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Return a table of cells that are HTML already."""
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "\n".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return (
        f'<div class="table"><table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{body}\n</tbody></table></div>'
    )


def _license(iri: str) -> str:
    return _link(iri, license_name(iri)) or "Not recorded"


def _link(target: str, text: str) -> str:
    """Link only to the web, since an IRI may also be `javascript:`."""
    return f'<a href="{escape(target)}">{escape(text)}</a>' if is_address(target) else escape(text)


def _size(size: int) -> str:
    return f"{size / 1e6:,.1f}&nbsp;MB" if size >= 1e6 else f"{max(size / 1e3, 1):.0f}&nbsp;kB"


def _structured_data(release: Dataset) -> str:
    """Describe the release in schema.org's terms, which dataset search engines read."""
    downloads = [file for dataset in release.subsets for file in dataset.downloads]
    record = {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "@id": release.iri,
        "name": release.title,
        "description": release.description,
        "url": release.landing_page,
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
