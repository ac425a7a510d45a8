"""Releases in a series: their versions, what changed, and the IRIs that are gone.

A release records all that the next needs, so that only the one before is ever read.
"""

import json
import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple, Self

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.run import Run
from tiad_rdf.publishing.changes import Diff
from tiad_rdf.publishing.diff import Compared, compare, paired, read_release
from tiad_rdf.publishing.edition import Edition, Version, minted_in
from tiad_rdf.publishing.lasting import EarlierRun
from tiad_rdf.publishing.release.folder import (
    CHANGES,
    CHECKSUMS,
    DEPRECATIONS,
    DESCRIPTION,
    checksums,
    dump_stems,
    is_release,
)
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import segment
from tiad_rdf.rdf.vocab import DCAT, DCT, OWL, VOID
from tiad_rdf.runtime import progress
from tiad_rdf.sources.rdf.parsing import read_statements

_log = logging.getLogger(__name__)

_NOTES = "http://www.w3.org/ns/adms#versionNotes"

_Graph = dict[str, dict[str, str]]
"""Each subject's value for each property."""


class Deprecation(NamedTuple):
    last_version: str
    """The IRI of the last release that held it."""
    successor: str = ""
    """The IRI that now names the same thing."""


@dataclass(frozen=True)
class Previous:
    """The release that a new one follows."""

    folder: Path
    base: str
    history: tuple[Version, ...]
    """It and those before it, newest first."""
    has_pages: bool
    dictionaries: Sequence[Compared]
    runs: Mapping[str, EarlierRun]
    """How each of those was named, by its key."""
    described: Collection[str]
    """The nodes that its description made."""
    deprecations: Mapping[str, Deprecation]

    @classmethod
    def at(cls, given: StrPath | None, folder: Path | None) -> Self | None:
        """Return the release that the user gave, or else the one in the output folder. That is never lost."""
        in_folder = cls.read(folder) if folder and is_release(folder) else None
        if given is None or (in_folder and Path(given).resolve() == folder):
            return in_folder
        previous = cls.read(Path(given))
        known = {version._replace(notes="") for version in previous.history}
        if in_folder and any(version._replace(notes="") not in known for version in in_folder.history[1:]):
            raise TiadError(
                f"{folder} holds releases that {given} lacks. Leave out --previous, or give --replace."
            )
        return previous

    @classmethod
    def read(cls, folder: Path) -> Self:
        if not is_release(folder):
            raise TiadError(
                f"{folder} is not a release, which has a {DESCRIPTION} and a {CHECKSUMS}. "
                "Give --previous the folder that `publish -o` wrote, or a copy of it from your host."
            )
        listed = checksums(folder)
        dictionaries = read_release(folder)
        graph = _graph(folder / DESCRIPTION)
        base = _base_in(graph)
        if base is None:
            raise TiadError(
                f"{folder / DESCRIPTION} no longer describes the release. Give it as it was published."
            )
        with progress.step("Reading the previous release"):
            runs = {
                dictionary.name: EarlierRun.of_dump(ntriples.read_blocks([dump]), base)
                for dictionary, dump in zip(dictionaries, _dumps(folder), strict=True)
            }
        return cls(
            folder=folder.resolve(),
            base=base,
            history=tuple(_history(graph, base)),
            has_pages=any(name.startswith("word/") for name in listed),
            dictionaries=dictionaries,
            runs=runs,
            described=[node for node in graph if node.startswith(f"{base}{DESCRIPTION}#")],
            deprecations=_deprecations_in(folder / DEPRECATIONS) if DEPRECATIONS in listed else {},
        )

    @property
    def has_fragments(self) -> bool:
        return all(run.has_fragments for run in self.runs.values())

    def followed_by(self, runs: Sequence[Run]) -> dict[str, EarlierRun]:
        """Return, by the key of each new run that has one, the run of this release that it follows."""
        news = [Compared(run.key, (run.source, run.target), {}) for run in runs]
        return {new.name: self.runs[old.name] for old, new in paired(self.dictionaries, news) if old and new}

    def deprecate(self, edition: Edition, described: Collection[str]) -> dict[str, Deprecation]:
        """Return every IRI of the series that a new release lacks. One that is back is not among them."""
        with progress.step("Finding the IRIs that are gone"):
            blocks = ntriples.read_blocks(_dumps(self.folder))
            held = {iri for block in blocks for iri in minted_in(block.decode(), self.base)}
        live = edition.minted.union(described)
        gone = {iri: old for iri, old in self.deprecations.items() if iri not in live}
        for iri in held.union(self.described) - live:
            gone[iri] = Deprecation(self.history[0].iri, edition.find(iri.removeprefix(self.base)))
        if self.base != edition.base:
            _log.warning(
                "Translations get new IRIs, and their old ones are deprecated: the base was %s. "
                "To keep them, give that as --base-iri.",
                self.base,
            )
        return dict(sorted(gone.items()))


def issue_date(issued: str | date | None) -> str:
    """Return a user's date as an xsd:date, or "" if there is none."""
    try:
        day = date.fromisoformat(issued.strip()) if isinstance(issued, str) else issued
    except ValueError:
        raise TiadError(
            f"--issued {issued!r} is not a date. Give year, month and day, as in 2026-03-31."
        ) from None
    return day.strftime("%Y-%m-%d") if day else ""


class Series(NamedTuple):
    """A new release's place among those before it."""

    history: Sequence[Version]
    """It and those before it, newest first."""
    changes: Diff | None = None
    previous: Previous | None = None


def continued(
    previous: Previous | None, runs: Sequence[Run], label: str | None, issued: str, folder: Path | None
) -> Series:
    """Return the series with a new release. One that only repeats the release in its folder replaces it."""
    name = normal_form(label or "")
    if label is not None and not name:
        raise TiadError("The release's name is empty. Give one such as --release 2.0.")
    base = runs[0].base_iri
    history: list[Version] = []
    changes = repeated = None
    if previous:
        history = list(previous.history)
        changes = compare(list(paired(previous.dictionaries, [Compared.of(run) for run in runs])))
        is_in_place = previous.folder == folder and previous.base == base
        has_same_runs = all(dictionary.old == dictionary.new for dictionary in changes.dictionaries)
        if is_in_place and has_same_runs and not changes and name in ("", history[0].label):
            repeated = history.pop(0)
            name = repeated.label
            changes = _changes_in(previous.folder) if history else None
    if name and any(version.label == name for version in history):
        raise TiadError(f"The series already has a release {name}. Give this one another --release.")
    fragment = f"version-{segment(name)}" if name else f"release-{len(history) + 1}"
    dictionaries = changes.dictionaries if changes is not None else ()
    notes = " ".join(f"{dictionary.title}: {dictionary.summary}" for dictionary in dictionaries)
    version = Version(f"{base}{DESCRIPTION}#{fragment}", name, issued, notes)
    return Series([_dated(version, repeated, history), *history], changes, previous)


def _dated(version: Version, repeated: Version | None, history: Sequence[Version]) -> Version:
    """Check the date of a release. Without one it takes that of the release that it repeats, or today's."""
    if version.issued:
        latest = max((earlier.issued for earlier in history if not earlier.is_dated_by_clock), default="")
        if version.issued < latest:
            raise TiadError(
                f"--issued {version.issued} is before {latest}, the date of an earlier release. "
                "Give a later one."
            )
        return version
    if repeated and repeated.issued:
        return version._replace(issued=repeated.issued, is_dated_by_clock=repeated.is_dated_by_clock)
    dates = [date.today().isoformat(), *(earlier.issued for earlier in history)]
    return version._replace(issued=max(dates), is_dated_by_clock=True)


def series_iri(base: str) -> str:
    """Name the dataset as such, whose description is always that of its current release."""
    return f"{base}{DESCRIPTION}#release"


def deprecation_turtle(deprecations: Mapping[str, Deprecation]) -> Iterator[str]:
    for iri, (last_version, successor) in deprecations.items():
        replaced = f" ; dct:isReplacedBy <{successor}>" if successor else ""
        yield f"\n<{iri}> owl:deprecated true ; dct:isPartOf <{last_version}>{replaced} .\n"


def _dumps(folder: Path) -> list[Path]:
    return [folder / f"{stem}.nt.gz" for stem in dump_stems(folder)]


def _changes_in(folder: Path) -> Diff:
    return Diff.from_dict(json.loads((folder / CHANGES).read_bytes()))


def _deprecations_in(path: Path) -> dict[str, Deprecation]:
    return {
        node: Deprecation(properties.get(f"{DCT}isPartOf", ""), properties.get(f"{DCT}isReplacedBy", ""))
        for node, properties in _graph(path).items()
        if f"{OWL}deprecated" in properties
    }


def _graph(path: Path) -> _Graph:
    graph: _Graph = {}
    # Not `InputFile.at`, which would keep the next release from replacing this file.
    for block in read_statements(InputFile.on_disk(path), "file:///"):
        for subject, predicate, value in (map(ntriples.value, terms) for terms in ntriples.statements(block)):
            graph.setdefault(subject, {})[predicate] = value
    return graph


def _base_in(description: _Graph) -> str | None:
    """Return the base IRI that a description gives its series, if it describes one."""
    for node, properties in description.items():
        base = properties.get(f"{VOID}uriSpace")
        if base and node == series_iri(base):
            return base
    return None


def _history(description: _Graph, base: str) -> Iterator[Version]:
    """Follow a description's releases back. One that was in no series counts as the first."""
    node = description[series_iri(base)].get(f"{DCAT}hasCurrentVersion", f"{base}{DESCRIPTION}#release-1")
    seen = set()
    while node and node not in seen:
        seen.add(node)
        properties = description.get(node, {})
        yield Version(
            node,
            label=properties.get(f"{DCAT}version", ""),
            issued=properties.get(f"{DCT}issued", ""),
            notes=properties.get(_NOTES, ""),
            is_dated_by_clock=f"{DCT}created" in properties,
        )
        node = properties.get(f"{DCAT}previousVersion", "")
