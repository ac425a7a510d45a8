"""A store as one reader sees it, which no later change disturbs. Only the verdicts are always the latest."""

import json
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tiad_rdf.files.cache import cached, user_cache
from tiad_rdf.files.folders import TemporaryFolder
from tiad_rdf.model.concepts import ConceptWords
from tiad_rdf.model.run import reviewed
from tiad_rdf.model.verdicts import VerdictsByKey
from tiad_rdf.model.words import Entry, Link, Sense, Word
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.store import runs
from tiad_rdf.store.concepts import ConceptTable, has_concepts
from tiad_rdf.store.parts import Contents, Part
from tiad_rdf.store.senses import StatedSenses
from tiad_rdf.store.tables import LinkTable, Numbering, run_in
from tiad_rdf.store.verdicts import Verdicts
from tiad_rdf.writers.result import Result

if TYPE_CHECKING:
    from tiad_rdf.model.wordgraph import WordGraph


class Snapshot:
    """The dictionaries and runs of one generation, with what is derived from them on first use."""

    def __init__(
        self, contents: Contents, store: Path, verdicts: Verdicts, temporary: TemporaryFolder | None
    ) -> None:
        self.contents = contents
        self.store = store
        self.verdicts = verdicts
        self.temporary = temporary
        self.cache = user_cache() / "arrays" if temporary else store / "cache"
        """The folder for paths and scores. No word of the user's is kept there for a temporary store."""
        self.indexes: dict[object, Any] = {}
        """The snapshot's open indexes, which `sparql.index` keeps here."""
        self.indexing = threading.Lock()
        """The lock that `sparql.index` holds while it opens one."""
        self._last_run: dict[str, Result] = {}

    @cached_property
    def word_graph(self) -> "WordGraph":
        from tiad_rdf.model.wordgraph import WordGraph

        parts = self.contents.of_kind("dictionary")
        if self.temporary and not all(part.is_bundled for part in parts):
            return self._word_graph()
        key = "words", [part.digest if self.temporary else part.key for part in parts]
        return WordGraph.from_arrays(cached(self.cache, key, lambda: self._word_graph().to_arrays()))

    @cached_property
    def genders(self) -> dict[Word, str]:
        """Each word's genders, as `Entry.gender` has them. One that few dictionaries give is left out."""
        import numpy as np

        def as_arrays() -> dict[str, Any]:
            text = json.dumps([[*word, names] for word, names in self._genders().items()])
            return {"json": np.frombuffer(text.encode(), np.uint8)}

        with without_collector():
            if self.temporary:
                return self._genders()
            key = "genders as JSON", [part.key for part in self.contents.of_kind("dictionary")]
            rows = json.loads(cached(self.cache, key, as_arrays)["json"].tobytes())
            return {Word(form, pos, language): names for form, pos, language, names in rows}

    def _genders(self) -> dict[Word, str]:
        votes: dict[Word, list[str]] = defaultdict(list)
        for table in self.tables():
            given = ((place, names) for place, names in table.of_words("gender") if names)
            stated = {(place, name) for place, names in given for name in names.split()}
            for place, name in sorted(stated):
                votes[table.words[place]].append(name)
        return {word: _usual_genders(tuple(names)) for word, names in votes.items()}

    @cached_property
    def senses(self) -> StatedSenses:
        parts = self.contents.of_kind("dictionary")
        return StatedSenses(
            (self.contents.files(part).link_table().senses, part.is_lexicon) for part in parts
        )

    def concepts(self, languages: Set[str] = frozenset()) -> Iterator[ConceptWords]:
        """Yield the concepts of the dictionaries: of all, or of those that hold all of some languages."""
        for part, table in self._concept_tables:
            if languages <= part.languages:
                yield from table

    def concept_entries(self) -> Iterator[Entry]:
        """Yield the entries that evoke any of those concepts."""
        for _, table in self._concept_tables:
            yield from table.entries()

    @cached_property
    def _concept_tables(self) -> list[tuple[Part, ConceptTable]]:
        found = []
        for part in self.contents.of_kind("dictionary"):
            files = self.contents.files(part)
            if has_concepts(files.columns()):
                found.append((part, ConceptTable(files.link_table(), part.name)))
        return found

    def tables(self, languages: set[tuple[str, str]] | None = None) -> Iterator[LinkTable]:
        """Yield the dictionaries' tables: all, or those with one of some sorted pairs of languages."""
        for part in self.contents.of_kind("dictionary"):
            if languages is None or languages.intersection(part.sizes):
                yield self.contents.files(part).link_table()

    def run(self, part: Part) -> Result:
        """Return a saved run as its scorer gave it."""
        run = self._last_run.get(part.key)
        if run is None:
            run = run_in(self.contents.files(part).columns(), self.contents.base_iri)
            self._last_run = {part.key: run}  # A review asks for the same run after each verdict.
        return run

    def reviewed_size(self, part: Part, verdicts: VerdictsByKey) -> int:
        """Return how many translations a run has under some verdicts. It is read only if any bears on it."""
        judged = any((key.first.language, key.second.language) in part.sizes for key in verdicts)
        return len(reviewed(self.run(part), verdicts)) if judged else part.size

    def stale(self, part: Part) -> str:
        """Say how a run's sources have changed since it was saved, or return "" if they have not."""
        return runs.staleness(self.contents, part, self.store)

    @without_collector()
    def _word_graph(self) -> "WordGraph":
        import numpy as np

        from tiad_rdf.model.wordgraph import GlossLinks, WordGraph

        numbers, links = Numbering[Word](), [np.empty((0, 2), np.int32)]
        glosses = []
        with progress.step("Indexing words"):
            for table in self.tables():
                number_of = np.fromiter(map(numbers.__getitem__, table.words), np.int32)
                links.append(number_of[np.array(table.ends, np.int32).T])
                links.append(number_of[ConceptTable(table).implied_pairs])
                if not table.senses:
                    continue
                for link in table.links():
                    if link.source_sense:
                        ends = numbers[link.left.word], numbers[link.right.word]
                        glosses.append((*ends, *self._place_in_entry(link, link.source_sense)))
            return WordGraph.from_numbered(
                list(numbers), np.concatenate(links), GlossLinks.from_rows(glosses)
            )

    def _place_in_entry(self, link: Link, sense: Sense) -> tuple[int, int, bool]:
        """Return the number of a link's sense, its term's place there, and whether that term is a verb."""
        terms = (term for gloss in sense.glosses for term in gloss.terms)
        is_verb = any(term.is_verb for term in terms if term.form == link.right.word.form)
        return self.senses.number_of(link), link.place, is_verb


@lru_cache(maxsize=4096)
def _usual_genders(votes: tuple[str, ...]) -> str:
    """Return the genders that have over half as many votes as the commonest."""
    counts = Counter(votes)
    return " ".join(sorted(name for name, count in counts.items() if 2 * count > max(counts.values())))
