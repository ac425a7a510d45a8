"""Fitted topics: a corpus's lemma counts in one file, so that later runs skip the text.

The file is a zip. `topics.json` holds the format's version, the labels and the languages. For each language,
`LANG/lemmas.json` lists the lemmas, and three arrays of little-endian integers hold topics × lemmas.
"""

import json
import logging
import re
import zipfile
from collections.abc import Collection
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.files.outputs import write_whole
from tiad_rdf.model.normal import filed_under
from tiad_rdf.model.tokens import lemmatiser
from tiad_rdf.runtime.resources import CORPUS
from tiad_rdf.topics.counts import MAX_COUNT, CountedCorpus, Counts, count_matrix

log = logging.getLogger(__name__)

SUFFIX = ".topics"
VERSION = 1
"""Raise it when the layout or the tokeniser changes."""

_FORMAT = "tiad-rdf topics"
_ARRAYS = {"sizes.int32": "<i4", "columns.int32": "<i4", "counts.uint16": "<u2"}
_ONCE_UNLEMMATISED = re.compile(r"(bs|hr|sr)-\w+|cnr(-\w+)?|sh")
"""A file whose header lacks `serbo_croatian` has no lemmas for these, and files `sh` under `sr-Latn`."""
_REFIT = "Make it again with tiad-rdf fit."


def write_fitted(corpus: CountedCorpus, path: StrPath, compression: int = zipfile.ZIP_STORED) -> None:
    """Write a counted corpus. The same counts give the same bytes."""
    header = {
        "format": _FORMAT,
        "version": VERSION,
        "simplemma": version("simplemma"),
        "languages": sorted(corpus.counts),
        "serbo_croatian": "lemmas",
        "labels": corpus.labels,
    }
    with write_whole(path) as file, zipfile.ZipFile(file, "w") as archive:

        def add(name: str, content: Any) -> None:
            info = zipfile.ZipInfo(name)
            info.compress_type = compression
            with archive.open(info, "w", force_zip64=True) as member:
                member.write(content)

        add("topics.json", json.dumps(header).encode())
        for language, counts in sorted(corpus.counts.items()):
            add(f"{language}/lemmas.json", json.dumps(counts.lemmas).encode())
            arrays = np.diff(counts.matrix.indptr), counts.matrix.indices, counts.matrix.data
            for (name, dtype), values in zip(_ARRAYS.items(), arrays, strict=True):
                add(f"{language}/{name}", np.ascontiguousarray(values, dtype).view(np.uint8).data)


def read_fitted(path: Path, languages: Collection[str] | None = None) -> CountedCorpus:
    """Read some languages of fitted topics, or all."""
    file = InputFile.at(path)
    file.zip_members()  # Refuses a file that is no zip, is encrypted or expands out of proportion.
    try:
        with file.reporting(), zipfile.ZipFile(path) as archive:
            header = json.loads(archive.read("topics.json"))
            _check_header(path, header)
            labels, found = _strings(header["labels"]), _strings(header["languages"])
            is_early = "serbo_croatian" not in header
            # Each language's name in the file, which may be an earlier code for it.
            members = {
                filed_under(name): name for name in sorted(found, key=lambda name: name == filed_under(name))
            }
            wanted = list(members) if languages is None else list(languages)
            if is_early and "sr-Latn" in members:
                members.setdefault("sh", "sr-Latn")
            offered = sorted(members)
            wanted = [language for language in offered if language in wanted]
            counts = {language: _read_counts(archive, members[language], len(labels)) for language in wanted}
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise TiadError(f"{path} is damaged, or is not a file of fitted topics. {_REFIT}") from error
    if is_early:
        for language in filter(_ONCE_UNLEMMATISED.fullmatch, wanted):
            counts[language] = _lemmatised(counts[language], language)
    return CountedCorpus(path.name, labels, tuple(offered), counts)


def _check_header(path: Path, header: dict[str, Any]) -> None:
    if header["format"] != _FORMAT:
        raise ValueError(header["format"])
    if header["version"] != VERSION:
        raise TiadError(
            f"{path} has format version {header['version']!r}, and this program reads {VERSION}. {_REFIT}"
        )
    if header["simplemma"] != version("simplemma") and path.parent != CORPUS:
        log.warning("%s was fitted with another version of simplemma, so a few lemmas may not match.", path)


def _read_counts(archive: zipfile.ZipFile, language: str, topics: int) -> Counts:
    lemmas = _strings(json.loads(archive.read(f"{language}/lemmas.json")))
    sizes, columns, counts = (
        np.frombuffer(archive.read(f"{language}/{name}"), dtype) for name, dtype in _ARRAYS.items()
    )
    # SciPy's kernels trust their indices, so a wrong one would crash the process.
    if not (
        len(sizes) == topics
        and len(set(lemmas)) == len(lemmas)
        and sizes.min(initial=0) >= 0
        and sizes.sum(dtype=np.int64) == len(columns) == len(counts)
        and counts.all()
    ):
        raise ValueError(language)
    matrix = count_matrix(sizes, columns, counts, len(lemmas))
    matrix.check_format()
    return Counts(lemmas, matrix)


def _lemmatised(counts: Counts, language: str) -> Counts:
    """Add up the columns of the words that share a lemma."""
    lemmatise, lemmas = lemmatiser(language), dict[str, int]()
    columns = np.array([lemmas.setdefault(lemmatise(word), len(lemmas)) for word in counts.lemmas], np.int32)
    old = counts.matrix
    shape = old.shape[0], len(lemmas)
    merged = sparse.csr_array((old.data.astype(np.int64), columns[old.indices], old.indptr), shape=shape)
    merged.sum_duplicates()
    capped = np.minimum(merged.data, MAX_COUNT).astype(np.uint16)
    return Counts(list(lemmas), count_matrix(np.diff(merged.indptr), merged.indices, capped, len(lemmas)))


def _strings(values: object) -> list[str]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise TypeError(values)
    return values
