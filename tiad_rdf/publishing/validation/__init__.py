"""Checking RDF against the SHACL shapes, TIAD files against their format, and a release's checksums."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.files.archives import is_archive, unpack
from tiad_rdf.files.inputs import InputFile, StrPath, visible_files
from tiad_rdf.publishing.release.folder import CHECKSUMS, DEPRECATIONS, LINKS, checksums, sha256
from tiad_rdf.publishing.validation.report import Findings, Problem, Report
from tiad_rdf.publishing.validation.shacl import check_graph
from tiad_rdf.publishing.validation.submission import check_submission
from tiad_rdf.runtime.wording import counted
from tiad_rdf.sources.rdf.parsing import SYNTAXES
from tiad_rdf.store.manifest import is_store

_TABLES = (".tsv", ".txt", ".csv", ".tab", "")
_SOUGHT = (".tsv", *(suffix for suffix in SYNTAXES if suffix not in (".json", ".xml")))
"""In a folder or archive, a file with another suffix may be anything."""
_VOCABULARIES = ("shapes.ttl", "tiad.ttl")
"""A release holds these, and no shape applies to them."""
_FORMATS = "RDF (.ttl, .nt, .nq, .trig, .rdf, .jsonld) and TIAD's tables (.tsv)"


def validate(*paths: StrPath) -> Report:
    """Check files, or those in folders and archives, each on its own.

    What is wrong inside a file is in the report. A path with nothing to check raises TiadError.
    """
    if not paths:
        raise TiadError("Give a file or folder to validate.")
    found: dict[str, Findings] = {}
    with tempfile.TemporaryDirectory() as scratch:
        places = {path: list(_files(path, Path(scratch))) for path in map(Path, paths)}
        for path, files in places.items():
            listed = checksums(path)
            if listed:
                found[str(path / CHECKSUMS)] = _check_sums(path, listed)
            elif not files:
                raise TiadError(f"{path} holds no file to validate. We check {_FORMATS}.")
            found |= {file.label: _check(file) for file in files}
    problems = tuple(problem for _, in_file in found.values() for problem in in_file)
    return Report({label: checked for label, (checked, _) in found.items()}, problems)


def _files(path: Path, scratch: Path) -> Iterator[InputFile]:
    if not path.exists():
        raise TiadError(f"{path}: no such file or folder. Check the path.")
    if path.is_dir():
        if is_store(path):
            raise TiadError(f"{path} is a store. Validate its export: tiad-rdf export {path} -o all.nt.gz")
        files = list(map(InputFile.on_disk, visible_files(path)))
    elif not path.is_file():
        raise TiadError(f"{path} is not a regular file. Save its content to one first.")
    elif is_archive(path.name):
        files = [file for _, members in unpack(InputFile.on_disk(path), scratch) for file in members]
    elif InputFile.on_disk(path).suffix in (*SYNTAXES, *_TABLES):
        yield InputFile.on_disk(path)
        return
    else:
        raise TiadError(f"Cannot tell the format of {path} from its name. We check {_FORMATS}.")
    yield from (file for file in files if file.suffix in _SOUGHT and file.name not in _VOCABULARIES)


def _check(file: InputFile) -> Findings:
    try:
        if file.suffix in SYNTAXES and (file.name == DEPRECATIONS or file.name.startswith(LINKS)):
            return check_graph(file, needs_shapes=False)
        return check_graph(file) if file.suffix in SYNTAXES else check_submission(file)
    except TiadError as error:
        return "not read", [Problem.from_error(file.label, error)]


def _check_sums(folder: Path, listed: dict[str, str]) -> Findings:
    problems = []
    for name, digest in listed.items():
        if not (folder / name).is_file():
            problems.append(Problem(str(folder / name), f"It is in {CHECKSUMS}, but is missing."))
        elif sha256(folder / name) != digest:
            problems.append(Problem(str(folder / name), f"It differs from its checksum in {CHECKSUMS}."))
    return counted(len(listed), "checksum"), problems
