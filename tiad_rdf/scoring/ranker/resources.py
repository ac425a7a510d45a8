"""What a ranker knows beside the graph, and the work that its tasks share."""

import logging
from collections.abc import Iterable

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.model.wordgraph import WordGraph
from tiad_rdf.scoring.ranker.corpora import Corpora
from tiad_rdf.scoring.ranker.encoder import Encoder
from tiad_rdf.scoring.ranker.frequencies import Frequencies
from tiad_rdf.scoring.ranker.letters import Letters
from tiad_rdf.scoring.ranker.user_files import PairScores, read_pair_scores, read_word_counts

_log = logging.getLogger(__name__)


class Resources:
    def __init__(
        self,
        corpus: Iterable[StrPath] = (),
        frequencies: Iterable[StrPath] = (),
        encoder: StrPath | None = None,
        evidence: Iterable[StrPath] = (),
    ) -> None:
        self.corpora = Corpora(corpus)
        self.frequencies = Frequencies(map(read_word_counts, frequencies), self.corpora)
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
