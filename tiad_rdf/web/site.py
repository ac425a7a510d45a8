"""What the server shows: one state of a store, made ready to be read quickly."""

import hashlib
import heapq
import logging
import tempfile
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyoxigraph as ox
from starlette.requests import Request

from tiad_rdf.model.verdicts import Pair, Verdict, pair
from tiad_rdf.model.words import Word
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.store import engine
from tiad_rdf.store.snapshot import Snapshot
from tiad_rdf.store.verdicts import Verdicts
from tiad_rdf.web.limits import Limits
from tiad_rdf.web.saved import saved_run
from tiad_rdf.web.search import WordIndex
from tiad_rdf.web.shelf import ShelvedRun

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    host: str
    base_iri: str | None
    """The public base, if it is not the store's own."""
    review: bool
    reviewer: str
    limits: Limits


class LiveVerdicts:
    """A store's verdicts, read again only when their file has changed."""

    def __init__(self, verdicts: Verdicts) -> None:
        self._file = verdicts
        self._latest: tuple[object, Mapping[Pair, Verdict]] = None, {}
        self._changes = 0
        self._order: dict[Pair, int] = {}

    def all(self) -> Mapping[Pair, Verdict]:
        stamp, latest = self._stamp(), self._latest
        if stamp != latest[0]:
            latest = self._latest = stamp, self._file.all()
        return latest[1]

    def give(self, one: Word, other: Word, accepted: bool | None, reviewer: str) -> None:
        """Record a verdict, or with None withdraw it."""
        if accepted is None:
            self._file.withdraw(one, other)
        else:
            self._file.record(one, other, accepted=accepted, reviewer=reviewer)
        self._changes += 1  # A file's time may be too coarse to show it.
        self._order[pair(one, other)] = self._changes

    def latest(self, languages: set[str], count: int) -> list[Verdict]:
        """Return the newest verdicts on a language pair. Their times alone are only to the second."""
        own = (
            found for (one, other), found in self.all().items() if {one.language, other.language} == languages
        )
        return heapq.nlargest(count, own, key=lambda verdict: (verdict.time, self._order.get(verdict[:2], 0)))

    def _stamp(self) -> tuple[int, int]:
        path = self._file.path
        return self._changes, path.stat().st_mtime_ns if path.exists() else 0


class Site:
    def __init__(self, snapshot: Snapshot, verdicts: LiveVerdicts, settings: Settings) -> None:
        self.snapshot, self.verdicts, self.settings = snapshot, verdicts, settings
        contents = snapshot.contents
        self.iris = Iris(settings.base_iri or contents.base_iri)
        if self.iris == contents.iris:
            self.graph_folder, self.engine = contents.folder.with_name("graph"), snapshot.engine()
        else:
            self.graph_folder = _rebased_graph(snapshot, self.iris.base)
            self.engine = ox.Store.read_only(str(self.graph_folder))
        self.runs: dict[str, ShelvedRun] = {}
        parts = contents.of_kind("run")
        with without_collector(), progress.step("Reading the saved runs", len(parts)) as advance:
            for part in parts:
                self.runs[part.name] = ShelvedRun(
                    saved_run(snapshot, part).described(base_iri=self.iris.base)
                )
                advance(1)
        with without_collector(), progress.step("Indexing words"):
            self.graph = snapshot.word_graph
            self.index = WordIndex(self.graph, {word for run in self.runs.values() for word in run.by_word})

    @cached_property
    def starters(self) -> list[Word]:
        """A few words to try first: common ones, with several senses."""
        run = next(iter(self.runs.values()), None)
        if run is None:
            return []
        common = self.index.commonest(run.result.source, 300)
        words = (word for word in common if 0 < len(run.by_word.get(word, ())) <= 8)
        return sorted(words, key=lambda word: len(run.senses(word)) < 2)[:6]

    def given(self, word: Word) -> dict[str, list[Word]]:
        """Return a word's translations in the source dictionaries, by language."""
        found = defaultdict(list)
        if (number := self.graph.find(word)) >= 0:
            links = self.graph.adjacency
            for other in self.graph.words(np.sort(links.indices[slice(*links.indptr[number : number + 2])])):
                found[other.language].append(other)
        return dict(found)


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


def _rebased_graph(snapshot: Snapshot, base: str) -> Path:
    """Return a copy of the graph under another base. It lies beside the graph, and is deleted with it.

    Rewriting queries and results instead would give wrong answers wherever a query treats an IRI as text.
    """
    contents = snapshot.contents
    folder = contents.folder.with_name(f"graph-{hashlib.sha256(base.encode()).hexdigest()[:16]}")
    if folder.is_dir():
        return folder
    _log.info("The store's base IRI is %s, so its graph is copied once, under %s.", contents.base_iri, base)
    parts = list(contents.parts.values())
    with (
        engine.explaining(f"copy the graph to {folder}"),
        progress.step("Copying the graph", sum(map(engine.size, parts))) as advance,
        tempfile.TemporaryDirectory(dir=folder.parent) as scratch,
    ):
        draft = Path(scratch, "graph")
        graph = ox.Store(str(draft))
        for batch in engine.batches(contents, parts, advance):
            graph.bulk_load(contents.iris.rebase_lines(batch, base), ox.RdfFormat.N_TRIPLES, lenient=True)
        graph.flush()
        del graph
        if not folder.is_dir():  # Another server may have been quicker.
            draft.rename(folder)
    return folder
