"""What the server shows: one state of a store, made ready to be read quickly."""

import ipaddress
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urlsplit

import numpy as np
from starlette.requests import Request

from tiad_rdf.model.words import Sense, Word
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.store.snapshot import Snapshot
from tiad_rdf.web.background import BackgroundIndex
from tiad_rdf.web.limits import Limits
from tiad_rdf.web.pages.word_index import Hit, WordIndex
from tiad_rdf.web.runs import ServedRun, senses
from tiad_rdf.web.verdicts import LiveVerdicts

T = TypeVar("T")

_INFERRED_WEIGHT = 0.5
_LINKS_WEIGHT = 2
"""A word with ten times the translations is taken to be a hundred times as common."""
_MOST_KEPT = 24
_STARTERS = 6


@dataclass(frozen=True)
class Settings:
    host: str
    base_iri: str | None
    """The public base, if it is not the store's own."""
    review: bool
    reviewer: str
    limits: Limits
    token: str = field(repr=False)
    """Only those who have it may review."""

    @property
    def is_public(self) -> bool:
        """Whether the server is meant for other machines, directly or through a proxy."""
        return not (is_loopback(self.host) and is_loopback(urlsplit(self.base_iri or "//localhost").hostname))


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


class Site:
    def __init__(self, snapshot: Snapshot, settings: Settings) -> None:
        self.snapshot, self.settings = snapshot, settings
        self.iris = Iris(settings.base_iri or snapshot.contents.base_iri)
        self.index = BackgroundIndex(snapshot, self.iris.base, settings.limits.seconds)
        self.runs: dict[str, ServedRun] = {}
        self._kept: dict[Hashable, Any] = {}
        self._keeping = threading.Lock()
        parts = snapshot.contents.of_kind("run")
        with without_collector(), progress.step("Reading the saved runs", len(parts)) as advance:
            for part in parts:
                result = snapshot.run(part).described(base_iri=self.iris.base)
                self.runs[part.name] = ServedRun(result, snapshot.stale(part))
                advance(1)
        with without_collector(), progress.step("Indexing words"):
            self.graph, self.genders = snapshot.word_graph, snapshot.genders
            self._words = self._word_index()
        self.verdicts = LiveVerdicts(snapshot.verdicts, lambda word: word in self._words)

    def kept(self, key: Hashable, make: Callable[[], T]) -> T:
        """Return something that is slow to make from this state of the store. The latest few are kept."""
        value: T = self._kept.get(key) or make()
        with self._keeping:
            self._kept.pop(key, None)
            self._kept[key] = value
            if len(self._kept) > _MOST_KEPT:
                del self._kept[next(iter(self._kept))]
        return value

    @cached_property
    def starters(self) -> list[Word]:
        """A few words to try first: common ones, with several senses."""
        run = next(iter(self.runs.values()), None)
        if run is None:
            return []
        common = (hit.word for hit in self._words.starting("", run.result.source, 300))
        with_few_rows = [word for word in common if 0 < len(run.by_word.get(word, ())) <= 8]
        with_few_rows.sort(key=lambda word: len(senses(run.by_word[word])) < 2)
        return with_few_rows[:_STARTERS]

    @cached_property
    def run_languages(self) -> list[str]:
        """The languages that the saved runs translate from and into."""
        ends = (end for run in self.runs.values() for end in (run.result.source, run.result.target))
        return list(dict.fromkeys(ends))

    def indexes(self) -> tuple[WordIndex, ...]:
        """Return the words of the dictionaries and the runs, and those that reviewers have supplied."""
        return self._words, self.verdicts.supplied()

    @cached_property
    def accented(self) -> dict[str, list[str]]:
        """Each language's usual letters with accents."""
        found = {}
        for language, span in self.graph.spans.items():
            counts = Counter(re.findall("[à-ž]", "".join(self.graph.forms[span])))
            found[language] = [letter for letter, count in counts.items() if count > counts.total() / 500]
        return found

    def spelt(self, text: str) -> list[Word]:
        """Return the words that are spelt so, but for accents, case and hyphens. The commonest come first."""
        return list(dict.fromkeys(hit.word for hit in self.equal(text)))

    def equal(self, text: str) -> list[Hit]:
        return sorted(hit for index in self.indexes() for hit in index.equal(text))

    def homographs(self, word: Word) -> list[Word]:
        """Return the words with this word's form and language, itself included if it is known."""
        same = self.spelt(word.form)
        return [other for other in same if (other.form, other.language) == (word.form, word.language)]

    def is_inferred(self, one: Word, other: Word, sense: str = "") -> bool:
        return any(run.find(one, other, sense) for run in self.runs.values())

    def sense(self, key: str) -> Sense | None:
        """Return the sense with this key, if a run has it."""
        return next((run.sense_by_key[key] for run in self.runs.values() if key in run.sense_by_key), None)

    def runs_of(self, word: Word) -> dict[str, list[ServedRun]]:
        """Return the runs that hold a word, by the other language. Those from its language come first."""
        verdicts = self.verdicts.now()
        found: dict[str, dict[str, ServedRun]] = defaultdict(dict)
        for run in sorted(self.runs.values(), key=lambda run: run.result.source != word.language):
            language = run.other_language(word)
            if language and (word in run.senses_of or run.candidates(word, verdicts)):
                # A run is read backwards only where it was not also made in this direction.
                found[language].setdefault(run.result.name, run)
        return {language: list(runs.values()) for language, runs in found.items()}

    def given(self, word: Word) -> dict[str, list[Word]]:
        """Return a word's translations in the source dictionaries, by language."""
        found = defaultdict(list)
        number = self.graph.find(word)
        if number >= 0:
            for other in self.graph.words(self.graph.neighbours(number)):
                found[other.language].append(other)
        return dict(found)

    def _word_index(self) -> WordIndex:
        inferred = {word for run in self.runs.values() for word in (*run.by_word, *run.senses_of)}
        words = self.graph.words(np.arange(len(self.graph)))
        words += sorted(inferred.difference(words))
        # A word in many dictionaries is a common one, and one with inferred translations has more to show.
        weights = np.array([_INFERRED_WEIGHT if word in inferred else 0 for word in words], float)
        link_counts = np.diff(self.graph.adjacency.indptr)
        weights[: len(self.graph)] += _LINKS_WEIGHT * np.log10(1 + link_counts)
        return WordIndex(words, weights)


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site
