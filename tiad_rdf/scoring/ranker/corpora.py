"""The corpora that a ranker was given, which may be none."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from tiad_rdf.files.inputs import StrPath
from tiad_rdf.scoring.ranker.digests import content_digest
from tiad_rdf.topics.aligned import Aligned
from tiad_rdf.topics.corpora import align, find_corpora, required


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
