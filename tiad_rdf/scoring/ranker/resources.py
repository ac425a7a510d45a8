"""What the ranker draws on beside the graph: corpora, word frequencies and an encoder."""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.files.cache import short_hash
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.model.wordgraph import WordGraph
from tiad_rdf.runtime.resources import CORPUS_LANGUAGES
from tiad_rdf.scoring.ranker.encoder import Encoder
from tiad_rdf.scoring.ranker.frequencies import Frequencies, read_word_counts
from tiad_rdf.scoring.ranker.letters import Letters
from tiad_rdf.topics.aligned import Aligned
from tiad_rdf.topics.corpora import BUNDLED, Corpus, align, digests, find_corpora, required


class Corpora:
    """A user's corpora, and the bundled ones unless they are left out."""

    def __init__(self, places: Iterable[StrPath] = (), *, bundled: bool = False) -> None:
        self._all = find_corpora([*places, BUNDLED] if bundled else list(places))
        self._users = [corpus for corpus in self._all if not corpus.is_bundled]

    @cached_property
    def files(self) -> dict[Path, str]:
        return digests(self._all)

    def names(self, languages: Collection[str]) -> list[str]:
        names = (BUNDLED if corpus.is_bundled else corpus.name for corpus in self._with(languages))
        return list(dict.fromkeys(names))

    def require(self, first: str, second: str) -> None:
        if self._users:
            required(self._users, first, second)

    def aligned(self, first: str, second: str) -> Aligned:
        return align(self._with((first, second)), first, second)

    def lemma_counts(self, language: str) -> Counter[str]:
        """Return how often each lemma of a language stands in the user's corpora."""
        total: Counter[str] = Counter()
        for corpus in self._users:
            counts = corpus.counted([language]).counts.get(language)
            if counts:
                total.update(dict(zip(counts.lemmas, counts.matrix.sum(axis=0).tolist(), strict=True)))
        return total

    def _with(self, languages: Collection[str]) -> list[Corpus]:
        return self._all if CORPUS_LANGUAGES.issuperset(languages) else self._users


class Resources:
    def __init__(
        self,
        corpus: Iterable[StrPath] = (),
        frequencies: Iterable[StrPath] = (),
        encoder: StrPath | None = None,
        bundled_corpus: bool = False,
    ) -> None:
        self.corpora = Corpora(corpus, bundled=bundled_corpus)
        self.frequencies = Frequencies(map(read_word_counts, frequencies), self.corpora.lemma_counts)
        self.encoder = Encoder(encoder) if encoder else None
        self._digest = short_hash(self.frequencies.given)
        self._letters: tuple[np.ndarray, Letters] | None = None

    def letters(self, graph: WordGraph) -> Letters:
        if self._letters is None or not np.array_equal(self._letters[0], graph.forms):
            self._letters = graph.forms, Letters.of(graph.forms.tolist())
        return self._letters[1]

    def check(self, graph: WordGraph) -> None:
        """Refuse word counts that are for none of a graph's languages."""
        for counts in self.frequencies.given:
            if counts.language not in graph.spans:
                raise TiadError(
                    f"{counts.name} is of no use: by its name it is for {counts.language}, which no "
                    f"dictionary here holds. Name it after some of: {', '.join(graph.languages)}."
                )

    def names(self, languages: tuple[str, str]) -> dict[str, list[str]]:
        """Return what two languages' task draws on, by the name of its setting in the provenance."""
        return {
            "topics": self.corpora.names(languages),
            "frequencies": [counts.name for counts in self.frequencies.given if counts.language in languages],
            "encoder": [self.encoder.name] if self.encoder else [],
        }

    def key(self) -> tuple[object, ...]:
        """Return a key for caches that changes with what any of these holds."""
        return list(self.corpora.files.values()), self._digest, self.encoder and self.encoder.digest
