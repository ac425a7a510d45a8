"""A release folder, which any static host can serve."""

import os
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.files.outputs import write_whole
from tiad_rdf.model.run import Run
from tiad_rdf.publishing import checksums, void
from tiad_rdf.publishing.landing import landing_page
from tiad_rdf.publishing.statements import Tally
from tiad_rdf.rdf.iris import Iris, segment, slug
from tiad_rdf.rdf.metadata import default_title
from tiad_rdf.rdf.ontolex import turtle
from tiad_rdf.rdf.syntaxes import SYNTAXES, write_rdf
from tiad_rdf.rdf.vocab import TIAD
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.resources import ONTOLOGY
from tiad_rdf.store.manifest import is_store
from tiad_rdf.writers.tables import write_tsv

DESCRIPTION = "void.ttl"

_MEDIA_TYPES = {
    ".ttl.gz": "text/turtle",
    ".nt.gz": "application/n-triples",
    ".tsv": "text/tab-separated-values",
}


def check_folder(folder: Path) -> None:
    """Raise now what writing the release would raise after long work."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise TiadError(f"Cannot write a release in {folder}: {nearest} is a file. Give a folder.")
    if not os.access(nearest, os.W_OK):
        raise TiadError(f"Cannot write a release in {folder}: permission denied. Choose another folder.")
    if is_store(folder):
        raise TiadError(f"{folder} is a store. Give the release a folder of its own.")


def write_release(runs: Sequence[Run], folder: Path, title: str) -> int:
    """Write a release, in place of the folder's earlier one, and return its number of statements."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", suffix=".part", dir=folder) as draft:
            statements = _write(runs, Path(draft), title)
            _move_in(Path(draft), folder)
    except OSError as error:
        raise TiadError(
            f"Cannot write a release in {folder}: {error.strerror}. Choose another place."
        ) from error
    return statements


def _write(runs: Sequence[Run], draft: Path, title: str) -> int:
    base, total, datasets = runs[0].base_iri, Tally(), []
    with progress.step("Writing the release", len(runs)) as advance:
        for run, stem in zip(runs, _stems(runs), strict=True):
            tally = _write_dumps(run, draft, stem)
            files = [
                _download(base, draft / f"{stem}{suffix}", kind) for suffix, kind in _MEDIA_TYPES.items()
            ]
            datasets.append(replace(_dataset(run), triples=len(tally), downloads=files))
            total.add(tally)
            advance(1)
    release = _collection(datasets, base, title, len(total))
    with write_whole(draft / DESCRIPTION) as file:
        write_rdf(void.describe(base + DESCRIPTION, release), file, SYNTAXES[".ttl"])
    with write_whole(draft / "index.html") as file:
        file.write(landing_page(release, runs).encode())
    for name in ("tiad.ttl", "shapes.ttl"):
        shutil.copyfile(ONTOLOGY / name, draft / name)
    return len(total)


def _stems(runs: Sequence[Run]) -> Iterator[str]:
    """Yield a name for each run's files, which needs no escaping in a URL and is distinct on any disk."""
    taken = set()
    for run in runs:
        plain = unicodedata.normalize("NFKD", run.key).encode("ascii", "ignore").decode().lower()
        stem = "-".join(re.findall("[a-z0-9]+", plain))[:80]
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        taken.add(name := next(name for name in names if name not in taken))
        yield name


def _write_dumps(run: Run, draft: Path, stem: str) -> Tally:
    pieces, tally = list(turtle(run)), Tally()
    with write_whole(draft / f"{stem}.ttl.gz") as file:
        write_rdf(pieces, file, SYNTAXES[".ttl"])
    with write_whole(draft / f"{stem}.nt.gz") as file:
        file.writelines(tally.blocks(pieces))
    with write_whole(draft / f"{stem}.tsv") as file:
        write_tsv(run, file)
    return tally


def _download(base: str, path: Path, media_type: str) -> void.Download:
    return void.Download(base + path.name, media_type, path.stat().st_size, checksums.sha256(path))


def _dataset(run: Run) -> void.Dataset:
    iri = Iris(run.base_iri).run(run.source, run.target, run.name)
    best = max(run.translations, key=lambda row: row.confidence)
    return void.Dataset(
        iri=iri,
        title=run.title or default_title(run),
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
        iri=f"{base}{DESCRIPTION}#release",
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


def _move_in(draft: Path, folder: Path) -> None:
    """Put a finished release in its folder. Only files that are as an earlier release left them may go."""
    new = {path.name: checksums.sha256(path) for path in draft.iterdir()}
    with write_whole(draft / checksums.FILE_NAME) as file:
        file.write(checksums.listing(new))
    earlier = checksums.read(folder) if _is_release(folder) else {}
    held = {name: checksums.sha256(folder / name) for name in {*new, *earlier} if (folder / name).exists()}
    foreign = [name for name in new if name in held and held[name] not in (new[name], earlier.get(name))]
    if not earlier and (folder / checksums.FILE_NAME).exists():
        foreign.append(checksums.FILE_NAME)
    if foreign:
        raise TiadError(
            f"{folder} holds {', '.join(sorted(foreign))}, which tiad-rdf did not write or which was edited. "
            "Move that away, or choose another folder."
        )
    for name in new:
        (draft / name).replace(folder / name)
    for name in held.keys() - new.keys():
        if held[name] == earlier[name]:
            (folder / name).unlink()
    # Last, so that publishing again can finish a move that was cut off.
    (draft / checksums.FILE_NAME).replace(folder / checksums.FILE_NAME)


def _is_release(folder: Path) -> bool:
    description = folder / DESCRIPTION
    is_ours = description.is_file() and TIAD.encode() in description.read_bytes()
    return is_ours and DESCRIPTION in checksums.read(folder)
