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
from tiad_rdf.publishing.diff import Compared, Diff, compare, paired, read_release
from tiad_rdf.publishing.edition import Edition, Version, minted_in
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
from tiad_rdf.rdf.iris import off_page, run_path, segment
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
    described: Collection[str]
    """The nodes that its description made."""
    deprecations: Mapping[str, Deprecation]

    @classmethod
    def at(cls, given: StrPath | None, folder: Path | None) -> Self | None:
        """Return the release that the user gave, or else the one in the output folder. That is never lost."""
        held = cls.read(folder) if folder and is_release(folder) else None
        if given is None or Path(given).resolve() == folder:
            return held or (None if given is None else cls.read(Path(given)))
        previous = cls.read(Path(given))
        if held and not {one[:3] for one in held.history[1:]} <= {one[:3] for one in previous.history}:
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
        listed, dictionaries = checksums(folder), read_release(folder)
        graph = _graph(folder / DESCRIPTION)
        base = next((own[f"{VOID}uriSpace"] for node, own in graph.items() if _is_series(node, own)), None)
        if base is None:
            raise TiadError(
                f"{folder / DESCRIPTION} no longer describes the release. Give it as it was published."
            )
        gone = _graph(folder / DEPRECATIONS) if DEPRECATIONS in listed else {}
        return cls(
            folder.resolve(),
            base,
            tuple(_history(graph, base)),
            any(name.startswith("word/") for name in listed),
            dictionaries,
            [node for node in graph if node.startswith(f"{base}{DESCRIPTION}#")],
            {
                node: Deprecation(own.get(f"{DCT}isPartOf", ""), own.get(f"{DCT}isReplacedBy", ""))
                for node, own in gone.items()
                if f"{OWL}deprecated" in own
            },
        )

    def deprecate(
        self, edition: Edition, described: Collection[str], changes: Diff
    ) -> dict[str, Deprecation]:
        """Return every IRI of the series that a new release lacks. One that is back is not among them."""
        with progress.step("Finding the IRIs that are gone"):
            dumps = ntriples.read_blocks(self.folder / f"{stem}.nt.gz" for stem in dump_stems(self.folder))
            held = {iri for block in dumps for iri in minted_in(block.decode(), self.base)}
        live = edition.minted.union(described)
        renamed = {
            run_path(one.old): run_path(one.new) for one in changes.dictionaries if one.old and one.new
        }
        gone = {iri: old for iri, old in self.deprecations.items() if iri not in live}
        for iri in held.union(self.described) - live:
            steps = off_page(iri.removeprefix(self.base)).split("/")
            run = "/".join(steps[:3])
            successor = edition.address(edition.base + "/".join([renamed.get(run, run), *steps[3:]]))
            gone[iri] = Deprecation(self.history[0].iri, successor if successor in edition.minted else "")
        if len(gone) > len(self.deprecations):
            self._warn_of_moves(edition, changes)
        return dict(sorted(gone.items()))

    def _warn_of_moves(self, edition: Edition, changes: Diff) -> None:
        causes = [
            f"{one.old} is now {one.new}. To keep its IRIs, infer it with --name {one.old.partition('/')[2]}"
            for one in changes.dictionaries
            if one.old and one.new and one.old != one.new
        ]
        if self.base != edition.base:
            causes.append(f"the base was {self.base}. To keep them, give that as --base-iri")
        if self.has_pages != edition.has_pages:
            causes.append(f"the previous release {'had' if self.has_pages else 'had no'} pages")
        for cause in causes:
            _log.warning("Translations get new IRIs, and their old ones are deprecated: %s.", cause)


def issue_date(issued: str | date | None) -> str:
    """Return a user's date as an xsd:date."""
    try:
        day = date.fromisoformat(issued.strip()) if isinstance(issued, str) else issued
    except ValueError:
        raise TiadError(
            f"--issued {issued!r} is not a date. Give year, month and day, as in 2026-03-31."
        ) from None
    return day.isoformat()[:10] if day else ""


class Series(NamedTuple):
    """A new release's place among those before it."""

    history: Sequence[Version]
    """Newest first. It is empty for a release that is in no series."""
    changes: Diff | None = None
    previous: Previous | None = None


def continued(
    previous: Previous | None, edition: Edition, label: str | None, issued: str, folder: Path | None
) -> Series:
    """Return the series with a new release. One that only repeats the release in its folder replaces it."""
    name, history = normal_form(label or ""), list(previous.history if previous else ())
    if label is not None and not name:
        raise TiadError("The release's name is empty. Give one such as --release 2.0.")
    news = list(map(Compared.of, edition.runs if previous else ()))
    changes = compare(list(paired(previous.dictionaries, news))) if previous else None
    held = previous and (previous.folder, previous.base, previous.has_pages)
    is_same = changes is not None and all(one.old == one.new for one in changes.dictionaries) and not changes
    if (
        previous
        and held == (folder, edition.base, edition.has_pages)
        and is_same
        and name in ("", history[0].label)
    ):
        current = history.pop(0)
        name, issued = current.label, issued or current.issued
        changes = Diff.from_dict(json.loads((previous.folder / CHANGES).read_bytes())) if history else None
    if name and any(one.label == name for one in history):
        raise TiadError(f"The series already has a release {name}. Give this one another --release.")
    if issued and (latest := max((one.issued[:10] for one in history), default="")) > issued:
        raise TiadError(
            f"--issued {issued} is before {latest}, the date of an earlier release. Give a later one."
        )
    fragment = f"version-{segment(name)}" if name else f"release-{len(history) + 1}"
    notes = "" if changes is None else " ".join(f"{one.title}: {one.summary}" for one in changes.dictionaries)
    version = Version(f"{edition.base}{DESCRIPTION}#{fragment}", name, issued, notes)
    return Series([version, *history] if name or issued or history else [], changes, previous)


def series_iri(base: str) -> str:
    """Name the dataset as such, whose description is always that of its current release."""
    return f"{base}{DESCRIPTION}#release"


def deprecation_turtle(deprecations: Mapping[str, Deprecation]) -> Iterator[str]:
    for iri, (last_version, successor) in deprecations.items():
        replaced = f" ; dct:isReplacedBy <{successor}>" if successor else ""
        yield f"\n<{iri}> owl:deprecated true ; dct:isPartOf <{last_version}>{replaced} .\n"


def _graph(path: Path) -> _Graph:
    graph: _Graph = {}
    # Not `InputFile.at`, which would keep the next release from replacing this file.
    for block in read_statements(InputFile.on_disk(path), "file:///"):
        for subject, predicate, term in ntriples.statements(block):
            graph.setdefault(subject[1:-1], {})[predicate[1:-1]] = ntriples.value(term)
    return graph


def _is_series(node: str, properties: Mapping[str, str]) -> bool:
    return node == series_iri(properties.get(f"{VOID}uriSpace", "?"))


def _history(graph: _Graph, base: str) -> Iterator[Version]:
    """Follow a description's releases back. One that was in no series counts as the first."""
    series = graph[series_iri(base)]
    node, seen = series.get(f"{DCAT}hasCurrentVersion", f"{base}{DESCRIPTION}#release-1"), set()
    while node and node not in seen:
        seen.add(node)
        own = graph.get(node, {})
        yield Version(node, own.get(f"{DCAT}version", ""), own.get(f"{DCT}issued", ""), own.get(_NOTES, ""))
        node = own.get(f"{DCAT}previousVersion", "")
