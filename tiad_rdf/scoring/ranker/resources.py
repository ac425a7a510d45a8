"""What the ranker draws on beside the graph: corpora, frequencies, an encoder and a user's scores."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.files.cache import content_digest
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.model.wordgraph import WordGraph
from tiad_rdf.scoring.ranker.encoder import Encoder
from tiad_rdf.scoring.ranker.frequencies import Frequencies
from tiad_rdf.scoring.ranker.letters import Letters
from tiad_rdf.scoring.ranker.user_files import PairScores, read_pair_scores, read_word_counts
from tiad_rdf.topics.aligned import Aligned
from tiad_rdf.topics.corpora import align, find_corpora, required

_log = logging.getLogger(__name__)


class Corpora:
    def __init__(self, places: Iterable[StrPath] = ()) -> None:
        self._places = [Path(place).resolve() for place in places]
        self._corpora = find_corpora(self._places)
        self.names = [corpus.name for corpus in self._corpora]

    @cached_property
    def digest(self) -> str:
        """A key for caches. It is taken once, as the corpora are counted once."""
        return content_digest(file for file in self._files() if file.is_file())

    def _files(self) -> Iterator[Path]:
        for place in self._places:
            # One file of a line-aligned corpus stands for those beside it with the same stem.
            stem = place.name.split(".")[0]
            beside = (file for file in place.parent.iterdir() if file.name.split(".")[0] == stem)
            yield from place.rglob("*") if place.is_dir() else beside

    def require(self, first: str, second: str) -> None:
        if self._corpora:
            required(self._corpora, first, second)

    def aligned(self, first: str, second: str) -> Aligned:
        return align(self._corpora, first, second)

    def lemma_counts(self, language: str) -> Counter[str]:
        """Return how often each lemma of a language stands in the corpora."""
        total: Counter[str] = Counter()
        for corpus in self._corpora:
            if counts := corpus.counted([language]).counts.get(language):
                total.update(dict(zip(counts.lemmas, counts.matrix.sum(axis=0).tolist(), strict=True)))
        return total


class Resources:
    def __init__(
        self,
        corpus: Iterable[StrPath] = (),
        frequencies: Iterable[StrPath] = (),
        encoder: StrPath | None = None,
        evidence: Iterable[StrPath] = (),
    ) -> None:
        self.corpora = Corpora(corpus)
        self.frequencies = Frequencies(map(read_word_counts, frequencies), self.corpora.lemma_counts)
        self.encoder = Encoder(encoder) if encoder else None
        self.scores = [read_pair_scores(path) for path in evidence]
        self._letters: dict[str, Letters] = {}

    def letters(self, graph: WordGraph) -> Letters:
        if graph.digest not in self._letters:
            self._letters = {graph.digest: Letters.of(graph.forms.tolist())}
        return self._letters[graph.digest]

    def scores_for(self, languages: tuple[str, str]) -> list[PairScores]:
        return [scores for scores in self.scores if scores.languages == languages]

    def check(self, graph: WordGraph, languages: tuple[str, str]) -> None:
        """Refuse a file that is for none of a graph's languages, and warn of scores that fit no word."""
        files = [(own.name, (own.language,)) for own in self.frequencies.given]
        for name, needed in (*files, *((own.name, own.languages) for own in self.scores)):
            if lacking := [language for language in needed if language not in graph.spans]:
                raise TiadError(
                    f"{name} is of no use: by its name it is for {' and '.join(lacking)}, which no "
                    f"dictionary here holds. Name it after some of: {', '.join(graph.languages)}."
                )
        for scores in self.scores_for(languages):
            tried = list(scores.scores)[:: len(scores.scores) // 1000 + 1]
            held = sum(all(graph.homographs(w.form, w.language) for w in words) for words in tried)
            swapped = sum(
                bool(graph.homographs(a.form, b.language) and graph.homographs(b.form, a.language))
                for a, b in tried
            )
            if swapped > 2 * held:
                raise TiadError(
                    f"The columns of {scores.name} are in the opposite order to the languages in its name. "
                    "Rename it."
                )
            if not held:
                _log.warning("%s scores no pair of the dictionaries' words. Give lemmas.", scores.name)

    def names(self, languages: tuple[str, str]) -> dict[str, list[str]]:
        """Return what two languages' task draws on, by the name of its setting in the provenance."""
        return {
            "topics": self.corpora.names,
            "frequencies": [own.name for own in self.frequencies.given if own.language in languages],
            "encoder": [self.encoder.name] if self.encoder else [],
            "evidence": [scores.name for scores in self.scores_for(languages)],
        }

    def key(self) -> tuple[object, ...]:
        """Return a key for caches that changes with what any of these holds."""
        files = [own.digest for own in self.frequencies.given], [own.digest for own in self.scores]
        return self.corpora.digest, files, self.encoder and self.encoder.digest
