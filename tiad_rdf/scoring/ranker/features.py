"""A language pair's candidates with their features, as a table and as a CSV file."""

from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from tiad_rdf.files.outputs import write_whole
from tiad_rdf.model.wordgraph import Flags, Floats, Ids, keys
from tiad_rdf.scoring.matrices import Pairs, union
from tiad_rdf.scoring.oneta.scorer import ALPHA
from tiad_rdf.scoring.ranker.evidence import KINDS
from tiad_rdf.scoring.ranker.evidence.base import Candidates, EvidenceKind
from tiad_rdf.scoring.ranker.pairing import Pairing
from tiad_rdf.writers.tables import as_text, csv_lines

_T = TypeVar("_T")


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """Candidates, as numbers in the pairing's graph, with the evidence on them."""

    first: Ids
    second: Ids
    columns: dict[str, Floats]
    """Named `kind.feature`. A feature that each word has takes two, which end in `.1` and `.2`."""
    proposed: dict[str, Flags]
    """For each kind of evidence that is present, the candidates that it proposed."""
    oneta: Floats
    """ONETA's score over dictionary topics or else over the corpus, or NaN if no topic holds a word."""

    def __len__(self) -> int:
        return len(self.first)

    @property
    def is_joined(self) -> Flags:
        """Whether a pivot or a short walk joins each candidate's words."""
        none = np.zeros(len(self))
        return np.asarray(
            self.columns.get("walks.closeness", none) + self.columns.get("pivots.count", none) > 0
        )

    def rows(self, kept: Ids | Flags) -> "FeatureTable":
        kept = np.arange(len(self))[kept]  # Places are picked many times as fast as flags.
        columns = {name: values[kept] for name, values in self.columns.items()}
        proposed = {kind: flags[kept] for kind, flags in self.proposed.items()}
        return FeatureTable(self.first[kept], self.second[kept], columns, proposed, self.oneta[kept])

    def without(self, kinds: Collection[str]) -> "FeatureTable":
        """Return the same candidates, with some kinds of evidence absent."""
        columns = {name: values for name, values in self.columns.items() if kind_of(name) not in kinds}
        proposed = {kind: flags for kind, flags in self.proposed.items() if kind not in kinds}
        return replace(self, columns=columns, proposed=proposed)


def kind_of(column: str) -> str:
    return column.partition(".")[0]


def mirrored(column: str) -> str:
    """Return the column that holds this one's values once the two words have changed places."""
    stem, _, side = column.rpartition(".")
    return f"{stem}.{3 - int(side)}" if side in ("1", "2") else column


def tabulate(pairing: Pairing, also: Pairs | None = None) -> FeatureTable:
    """Find and describe the candidates. Those in `also`, as numbers in the graph, are always among them."""
    first, second = pairing.sides
    none = np.empty(0, np.int32), np.empty(0, np.int32)
    kinds: dict[str, EvidenceKind] = {}

    def propose(name: str) -> Pairs:
        kinds[name] = KINDS[name](pairing)
        return union(none, *kinds[name].proposals())

    present = [name for name, kind in KINDS.items() if kind.present(pairing)]
    proposals = _in_two_threads(propose, present, here=("corpus", "encoder"))
    given = none
    if also is not None:
        first_words, second_words = also
        given = first_words - first.span.start, second_words - second.span.start
    candidates = Candidates(pairing, union(given, *proposals.values()))
    found = _in_two_threads(
        lambda name: _columns(name, kinds.pop(name), candidates), present, here=["corpus"]
    )
    columns = {name: values for of_kind in found.values() for name, values in of_kind.items()}
    order = keys(*candidates.pairs)
    proposed = {kind: np.zeros(len(candidates), bool) for kind in present}
    for kind, pairs in proposals.items():
        proposed[kind][np.searchsorted(order, keys(*pairs))] = True
    unscored = np.full(len(candidates), np.nan)
    topics, corpus = (candidates.cosines.get(kind, unscored) for kind in ("oneta", "corpus"))
    cosines = np.where(np.isnan(topics), corpus, topics)
    return FeatureTable(*candidates.words, columns, proposed, cosines**ALPHA)


def _in_two_threads(work: Callable[[str], _T], kinds: list[str], here: Collection[str]) -> dict[str, _T]:
    """Do the slow kinds here, where Ctrl-C reaches them. The rest take turns, as they share matrices."""
    # Only an encoder's matrices are so large that the BLAS's own threads save more than they cost.
    blas_threads = None if "encoder" in kinds else 1
    with threadpool_limits(blas_threads, "blas"), ThreadPoolExecutor(1) as helper:
        beside = {kind: helper.submit(work, kind) for kind in kinds if kind not in here}
        done = {kind: work(kind) for kind in kinds if kind in here}
    return {kind: done[kind] if kind in done else beside[kind].result() for kind in kinds}


def _columns(kind: str, evidence: EvidenceKind, candidates: Candidates) -> dict[str, Floats]:
    columns = {}
    for name, *sides in evidence.features(candidates) if len(candidates) else ():
        suffixes = (".1", ".2") if len(sides) == 2 else ("",)
        for suffix, values in zip(suffixes, sides, strict=True):
            column = np.asarray(values, np.float32)
            if evidence.long_tailed:
                column = np.copysign(np.log1p(np.sqrt(np.abs(column))), column)
            columns[f"{kind}.{name}{suffix}"] = column.astype(np.float16)
    return columns


_BATCH_ROWS = 10_000


def write_features(folder: Path, pairing: Pairing, table: FeatureTable, confidence: Floats) -> None:
    """Write `en-fr.features.csv.gz`, with a header, and a row for each candidate."""
    folder.mkdir(parents=True, exist_ok=True)
    # A feature has 16 bits, so all its possible values can be spelt beforehand.
    texts = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(str).astype(object)
    with write_whole(folder / f"{'-'.join(pairing.languages)}.features.csv.gz") as file:
        file.write(csv_lines([[*pairing.languages, "pos", "confidence", *table.columns]], end="\n").encode())
        for start in range(0, len(table), _BATCH_ROWS):
            rows = slice(start, start + _BATCH_ROWS)
            words = pairing.graph.words(table.first[rows]), pairing.graph.words(table.second[rows])
            values = texts[np.array([column[rows] for column in table.columns.values()]).view(np.uint16).T]
            cells = zip(*words, confidence[rows].tolist(), values.tolist(), strict=True)
            lines = (
                [
                    as_text(first.form),
                    as_text(second.form),
                    first.pos or second.pos,
                    f"{chance:.6f}",
                    *features,
                ]
                for first, second, chance, features in cells
            )
            file.write(csv_lines(lines, end="\n").encode())
