"""The corpora that a ranker was given, which may be none."""

from collections.abc import Iterable
from pathlib import Path

from tiad_rdf.files.inputs import StrPath
from tiad_rdf.scoring.ranker.cooccurrence import Cooccurrence
from tiad_rdf.scoring.ranker.pairing import Pairing
from tiad_rdf.topics.corpora import align, find_corpora, required


class Corpora:
    def __init__(self, places: Iterable[StrPath] = ()) -> None:
        self._places = [Path(place).resolve() for place in places]
        self._corpora = find_corpora(self._places)
        self.names = [corpus.name for corpus in self._corpora]

    def stamp(self) -> list[tuple[str, int, int]]:
        """Return a key for caches that changes with the files, without reading them."""
        files: list[Path] = []
        for place in self._places:
            # One file of a line-aligned corpus stands for those beside it with the same stem.
            beside = (p for p in place.parent.iterdir() if p.name.split(".")[0] == place.name.split(".")[0])
            files += place.rglob("*") if place.is_dir() else beside
        found = [
            (str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()
        ]
        return [*((name, 0, 0) for name in self.names), *sorted(found)]

    def cover(self, languages: tuple[str, str]) -> bool:
        """Tell whether two languages have all the evidence that there is to have."""
        return not self._corpora or bool(align(self._corpora, *languages))

    def require(self, first: str, second: str) -> None:
        if self._corpora:
            required(self._corpora, first, second)

    def cooccurrence(self, pairing: Pairing) -> Cooccurrence | None:
        aligned = align(self._corpora, *(side.language for side in pairing.sides))
        return Cooccurrence(pairing, aligned) if aligned else None
