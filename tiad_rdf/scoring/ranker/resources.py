"""What the ranker draws on beside the graph: corpora, frequencies, an encoder and a user's scores."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.files.cache import short_hash
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.model.verdicts import Pair, pair
from tiad_rdf.model.wordgraph import WordGraph
from tiad_rdf.model.words import Word
from tiad_rdf.runtime.resources import CORPUS_LANGUAGES
from tiad_rdf.scoring.ranker.encoder import Encoder
from tiad_rdf.scoring.ranker.frequencies import Frequencies, read_word_counts
from tiad_rdf.scoring.ranker.letters import Letters
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.tables import rows
from tiad_rdf.topics.aligned import Aligned
from tiad_rdf.topics.corpora import BUNDLED, Corpus, align, digests, find_corpora, required


@dataclass(frozen=True, eq=False)
class PairScores:
    name: str
    languages: tuple[str, str]
    """In alphabetical order, as are the words of each pair."""
    scores: dict[Pair, float]


def read_pair_scores(path: StrPath) -> PairScores:
    """Read a table of scored pairs, whose name gives its languages. A repeated pair keeps its best score."""
    file = InputFile.at(path)
    found = sorted(rows.read_rows(path, scored=True), key=lambda row: row.confidence)
    if not found:
        raise TiadError(f"{file.label} holds no pairs. Give a table of source, target and score.")
    if not (languages := languages_in_name(file.plain_name)):
        raise TiadError(
            f"{file.label} does not name its languages. Put them in its name, in the order of its columns, "
            "as in mt.en-fr.tsv."
        )
    source, target = languages
    scores = {
        pair(Word(row.source, row.pos, source), Word(row.target, row.pos, target)): row.confidence
        for row in found
    }
    return PairScores(file.name, (min(languages), max(languages)), scores)


_log = logging.getLogger(__name__)


class Corpora:
    """A user's corpora, and the bundled ones unless they are left out."""

    def __init__(self, places: Iterable[StrPath] = (), *, bundled: bool = False) -> None:
        self._all = find_corpora([*places, *[BUNDLED] * bundled])
        self._own = [corpus for corpus in self._all if not corpus.is_bundled]

    @cached_property
    def files(self) -> dict[Path, str]:
        return digests(self._all)

    def names(self, languages: Collection[str]) -> list[str]:
        return list(dict.fromkeys(BUNDLED if own.is_bundled else own.name for own in self._with(languages)))

    def require(self, first: str, second: str) -> None:
        if self._own:
            required(self._own, first, second)

    def aligned(self, first: str, second: str) -> Aligned:
        return align(self._with((first, second)), first, second)

    def lemma_counts(self, language: str) -> Counter[str]:
        """Return how often each lemma of a language stands in the user's corpora."""
        total: Counter[str] = Counter()
        for corpus in self._own:
            if counts := corpus.counted([language]).counts.get(language):
                total.update(dict(zip(counts.lemmas, counts.matrix.sum(axis=0).tolist(), strict=True)))
        return total

    def _with(self, languages: Collection[str]) -> list[Corpus]:
        return self._all if CORPUS_LANGUAGES.issuperset(languages) else self._own


class Resources:
    def __init__(
        self,
        corpus: Iterable[StrPath] = (),
        frequencies: Iterable[StrPath] = (),
        encoder: StrPath | None = None,
        evidence: Iterable[StrPath] = (),
        bundled_corpus: bool = False,
    ) -> None:
        self.corpora = Corpora(corpus, bundled=bundled_corpus)
        self.frequencies = Frequencies(map(read_word_counts, frequencies), self.corpora.lemma_counts)
        self.encoder = Encoder(encoder) if encoder else None
        self.scores = [read_pair_scores(path) for path in evidence]
        self._digest = short_hash([self.frequencies.given, self.scores])
        self._letters: tuple[np.ndarray, Letters] | None = None

    def letters(self, graph: WordGraph) -> Letters:
        if self._letters is None or not np.array_equal(self._letters[0], graph.forms):
            self._letters = graph.forms, Letters.of(graph.forms.tolist())
        return self._letters[1]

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
            "topics": self.corpora.names(languages),
            "frequencies": [own.name for own in self.frequencies.given if own.language in languages],
            "encoder": [self.encoder.name] if self.encoder else [],
            "evidence": [scores.name for scores in self.scores_for(languages)],
        }

    def key(self) -> tuple[object, ...]:
        """Return a key for caches that changes with what any of these holds."""
        return list(self.corpora.files.values()), self._digest, self.encoder and self.encoder.digest
