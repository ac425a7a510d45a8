"""Writing a release's files: dumps, descriptions and pages."""

import json
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from tiad_rdf.files.outputs import write_whole
from tiad_rdf.model.run import Run
from tiad_rdf.publishing import void
from tiad_rdf.publishing.edition import Edition, StatementCount, file_stems
from tiad_rdf.publishing.linksets import Linkset
from tiad_rdf.publishing.release.folder import (
    CHANGES,
    DEPRECATIONS,
    DESCRIPTION,
    LINKS,
    StagedRelease,
    sha256,
)
from tiad_rdf.publishing.release.pages import write_pages
from tiad_rdf.publishing.release.series import Deprecation, Series, deprecation_turtle, series_iri
from tiad_rdf.rdf.credit import resources_of
from tiad_rdf.rdf.iris import segment
from tiad_rdf.rdf.runs import title_of
from tiad_rdf.rdf.turtle import SYNTAXES, filled, write_rdf
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.resources import ONTOLOGY, QUERIES
from tiad_rdf.sparql.links import lines
from tiad_rdf.writers.tables import write_tsv

_MEDIA_TYPES = {
    ".ttl.gz": "text/turtle",
    ".nt.gz": "application/n-triples",
    ".tsv": "text/tab-separated-values",
}
_EXAMPLES = (
    "entry-of-a-word.rq",
    "whole-dictionary.rq",
    "concepts.rq",
    "where-translations-came-from.rq",
    "date-and-credit.rq",
)
"""The queries that a release ships. The landing page links to them."""


def write_release(
    edition: Edition, linksets: Sequence[Linkset], series: Series, folder: Path, title: str
) -> tuple[int, Mapping[str, Deprecation]]:
    """Write a release inside a `workspace`. Return its number of statements, and the deprecated IRIs."""
    draft = StagedRelease(folder)
    release = _write_data(edition, linksets, draft.path, title)
    description = [
        edition.placed(filled("void.ttl", document=edition.base + DESCRIPTION, dataset=release)),
        edition.placed(filled("series.ttl", series=release, history=series.history)),
    ]
    gone = {}
    if series.previous and series.changes is not None:
        (draft.path / CHANGES).write_bytes(json.dumps(series.changes.to_dict(), ensure_ascii=False).encode())
        described = re.findall(r"(?m)^<([^>]+)>", "".join(description))
        gone = series.previous.deprecate(edition, described)
    if gone:
        _write_turtle(deprecation_turtle(gone), draft.path / DEPRECATIONS)
        description.append(f"\n<{release.iri}> rdfs:seeAlso <{edition.base}{DEPRECATIONS}> .\n")
    _write_turtle(description, draft.path / DESCRIPTION)
    for name in ("tiad.ttl", "shapes.ttl"):
        shutil.copyfile(ONTOLOGY / name, draft.path / name)
    for name in _EXAMPLES:
        shutil.copyfile(QUERIES / "examples" / name, draft.path / name)
    write_pages(draft, release, edition, linksets, gone, series)
    with progress.step("Putting the release in place"):
        draft.commit()
    return release.triples or 0, gone


def _write_data(edition: Edition, linksets: Sequence[Linkset], draft: Path, title: str) -> void.Dataset:
    """Write the runs and the links, and return the description of them all."""
    total = StatementCount()
    stems = file_stems(run.key for run in edition.runs)
    # The nodes of a run's description are named as its IRI is, so that they last as long.
    names = file_stems(unquote(edition.path_of(run)).removeprefix("run/") for run in edition.runs)
    datasets = []
    with progress.step("Writing the release", len(edition.runs)) as advance:
        for run, stem, name in zip(edition.runs, stems, names, strict=True):
            statements = _write_run(run, edition, draft, stem)
            files = [
                _download(edition.base, draft / f"{stem}{suffix}", media_type)
                for suffix, media_type in _MEDIA_TYPES.items()
            ]
            dataset = _dataset(run, edition)
            datasets.append(replace(dataset, triples=len(statements), downloads=files, name=name))
            total.add(statements)
            advance(1)
    described = []
    for linkset, stem in zip(linksets, file_stems(map(_linkset_name, linksets)), strict=True):
        with write_whole(draft / f"{stem}.nt.gz") as file:
            file.writelines(total.blocks([lines(linkset.links)]))
        described.append(_linkset(linkset, edition.base, draft / f"{stem}.nt.gz", stem))
    return replace(_collection(datasets, edition.base, title, len(total)), subsets=[*datasets, *described])


def _write_run(run: Run, edition: Edition, draft: Path, stem: str) -> StatementCount:
    pieces = list(edition.turtle(run))
    statements = StatementCount()
    _write_turtle(pieces, draft / f"{stem}.ttl.gz")
    with write_whole(draft / f"{stem}.nt.gz") as file:
        file.writelines(statements.blocks(pieces))
    with write_whole(draft / f"{stem}.tsv") as file:
        write_tsv(run, file)
    return statements


def _linkset_name(linkset: Linkset) -> str:
    name = f"{LINKS}{linkset.name[:40]} {linkset.property_name}"
    return f"{name} in" if linkset.is_inward else name


def _write_turtle(pieces: Iterable[str], path: Path) -> None:
    with write_whole(path) as file:
        write_rdf(pieces, file, SYNTAXES[".ttl"])


def _linkset(linkset: Linkset, base: str, dump: Path, stem: str) -> void.Dataset:
    iri = f"{base}{DESCRIPTION}#{stem}"
    target = void.Dataset(
        iri=f"{iri}-target",
        title=linkset.name,
        license=linkset.license,
        credit=linkset.credit,
        uri_space=linkset.uri_space,
    )
    links = series_iri(base), linkset.predicate, target.iri
    return void.Dataset(
        iri=iri,
        name=stem,
        title=f"{linkset.property_name} {'from' if linkset.is_inward else 'to'} {linkset.name}",
        triples=len(linkset.links),
        downloads=[_download(base, dump, _MEDIA_TYPES[".nt.gz"])],
        sources=[target],
        links=links[::-1] if linkset.is_inward else links,
    )


def _download(base: str, path: Path, media_type: str) -> void.Download:
    return void.Download(base + path.name, media_type, path.stat().st_size, sha256(path))


def _dataset(run: Run, edition: Edition) -> void.Dataset:
    iri = edition.iri_of(run)
    headwords = {row.source for row in run.translations}.union(sense.headword for sense in run.senses)
    sources = {f"{iri}/input/{segment(source.name)}": source for source in run.inputs}
    sources |= {f"{iri}/resource/{segment(source.name)}": source for source in resources_of(run)}
    best = max(run.translations, key=lambda row: row.confidence)
    return void.Dataset(
        iri=iri,
        title=title_of(run),
        description=f"Translations from {run.source} to {run.target}, inferred from other dictionaries by "
        f"the {run.scorer} scorer of tiad-rdf {run.version}. Each has a confidence and its evidence.",
        languages=(run.source, run.target),
        license=run.license,
        publisher=run.publisher,
        translations=len(run.translations),
        entries={
            run.source: len(headwords),
            run.target: len({row.target for row in run.translations}),
        },
        example=edition.names[run.key].translation(best),
        version=edition.version,
        landing_page=run.base_iri,
        sources=[
            void.Dataset(iri=node, title=source.name, license=source.license, credit=source.credit)
            for node, source in sources.items()
        ],
    )


def _collection(datasets: Sequence[void.Dataset], base: str, title: str, statements: int) -> void.Dataset:
    def shared(values: set[str]) -> str:
        return values.pop() if len(values) == 1 else ""

    pairs = ", ".join(dict.fromkeys("-".join(dataset.languages) for dataset in datasets))
    return void.Dataset(
        iri=series_iri(base),
        title=title or shared({dataset.title for dataset in datasets}) or f"Inferred dictionaries: {pairs}",
        description=f"Bilingual dictionaries ({pairs}) inferred through pivot languages, in OntoLex RDF.",
        languages=sorted({language for dataset in datasets for language in dataset.languages}),
        license=shared({dataset.license for dataset in datasets}),
        publisher=shared({dataset.publisher for dataset in datasets}),
        translations=sum(dataset.translations or 0 for dataset in datasets),
        triples=statements,
        uri_space=base,
        landing_page=base,
        subsets=datasets,
    )
