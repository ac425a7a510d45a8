"""Writing a release's files: dumps, descriptions and pages."""

import json
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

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
from tiad_rdf.rdf.iris import segment, slug
from tiad_rdf.rdf.run_iris import run_iri
from tiad_rdf.rdf.runs import title_of
from tiad_rdf.rdf.turtle import SYNTAXES, filled, write_rdf
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.resources import ONTOLOGY
from tiad_rdf.sparql.links import lines
from tiad_rdf.writers.tables import write_tsv

_MEDIA_TYPES = {
    ".ttl.gz": "text/turtle",
    ".nt.gz": "application/n-triples",
    ".tsv": "text/tab-separated-values",
}


def write_release(
    edition: Edition, linksets: Sequence[Linkset], series: Series, folder: Path, title: str
) -> tuple[int, Mapping[str, Deprecation]]:
    """Write a release inside a `workspace`. Return its number of statements, and the deprecated IRIs."""
    draft, (history, changes, previous) = StagedRelease(folder), series
    release = _write_data(edition, linksets, draft.path, title)
    description = [edition.placed(filled("void.ttl", document=edition.base + DESCRIPTION, dataset=release))]
    description.append(filled("series.ttl", series=release, history=history))
    gone = {}
    if previous and changes is not None:
        (draft.path / CHANGES).write_bytes(json.dumps(changes.to_dict(), ensure_ascii=False).encode())
        gone = previous.deprecate(edition, re.findall(r"(?m)^<([^>]+)>", "".join(description)), changes)
    if gone:
        _write_turtle(deprecation_turtle(gone), draft.path / DEPRECATIONS)
        description.append(f"\n<{release.iri}> rdfs:seeAlso <{edition.base}{DEPRECATIONS}> .\n")
    _write_turtle(description, draft.path / DESCRIPTION)
    for name in ("tiad.ttl", "shapes.ttl"):
        shutil.copyfile(ONTOLOGY / name, draft.path / name)
    write_pages(draft, release, edition, linksets, gone, series)
    with progress.step("Putting the release in place"):
        draft.commit()
    return release.triples or 0, gone


def _write_data(edition: Edition, linksets: Sequence[Linkset], draft: Path, title: str) -> void.Dataset:
    base, total, datasets = edition.base, StatementCount(), []
    with progress.step("Writing the release", len(edition.runs)) as advance:
        for run, stem in zip(edition.runs, file_stems(run.key for run in edition.runs), strict=True):
            pieces, own = list(edition.turtle(run)), StatementCount()
            _write_turtle(pieces, draft / f"{stem}.ttl.gz")
            with write_whole(draft / f"{stem}.nt.gz") as file:
                file.writelines(own.blocks(pieces))
            with write_whole(draft / f"{stem}.tsv") as file:
                write_tsv(run, file)
            files = [_download(base, draft / f"{stem}{end}", kind) for end, kind in _MEDIA_TYPES.items()]
            datasets.append(
                replace(_dataset(run), triples=len(own), downloads=files, name=stem, version=edition.version)
            )
            total.add(own)
            advance(1)
    names = (f"{LINKS}{one.name[:40]} {one.property_name}{' in' * one.is_inward}" for one in linksets)
    described = []
    for linkset, stem in zip(linksets, file_stems(names), strict=True):
        with write_whole(draft / f"{stem}.nt.gz") as file:
            file.writelines(total.blocks([lines(linkset.links)]))
        described.append(_linkset(linkset, base, draft / f"{stem}.nt.gz", stem))
    return replace(_collection(datasets, base, title, len(total)), subsets=[*datasets, *described])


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


def _dataset(run: Run) -> void.Dataset:
    iri = run_iri(run)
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
            run.source: len({row.source for row in run.translations}),
            run.target: len({row.target for row in run.translations}),
        },
        example=f"{iri}/{slug(best.source)}/{slug(best.target)}",
        landing_page=run.base_iri,
        sources=[
            void.Dataset(
                iri=f"{iri}/input/{segment(one.name)}", title=one.name, license=one.license, credit=one.credit
            )
            for one in run.inputs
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
