"""Another system's scores, taken as the rows of a run."""

import hashlib
import io
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.files.cache import content_digest
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.pos import LEXINFO_POS, label_pos
from tiad_rdf.model.run import in_order
from tiad_rdf.model.wordgraph import WordGraph
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.scoring import senses
from tiad_rdf.scoring.protocol import PivotPaths
from tiad_rdf.sources.tables.rows import Row, read_rows

SCORER = "imported"
"""What a run's provenance says in place of a scorer's name."""


Scored = StrPath | Iterable[Sequence[Any] | Mapping[str, Any]]
"""A table's file, a DataFrame, or records of source, target, part of speech and confidence."""


class ScoredTable(NamedTuple):
    label: str
    name: str
    """The default name of its run."""
    rows: list[Row]
    settings: dict[str, str]
    files: dict[Path, str]

    @classmethod
    def of(cls, scores: Scored) -> "ScoredTable":
        if not isinstance(scores, str | PathLike):
            records = scores.itertuples(index=False) if hasattr(scores, "itertuples") else scores
            return cls("The list of scores", SCORER, list(map(_row, records)), {}, {})
        file, path = InputFile.at(scores), Path(scores).resolve()
        with file.open() as stream:
            digest = hashlib.file_digest(cast(io.BufferedReader, stream), "sha256").hexdigest()
        rows, settings = list(read_rows(scores, scored=True)), {"scores": file.name, "scores_sha256": digest}
        return cls(file.label, Path(file.plain_name).stem, rows, settings, {path: content_digest([path])})

    def translations(self, source: str, target: str, graph: WordGraph) -> list[Translation]:
        """Return its rows in order, each pair once with its highest confidence.

        The words need not be in the graph. Where they are, the row has a sense, and its pivots for reviewers.
        """
        best: dict[tuple[Word, Word], float] = {}
        for row in self.rows:
            if not 0 <= row.confidence <= 1:
                raise TiadError(
                    f"{self.label} gives {row.source!r} and {row.target!r} the score {row.confidence:g}. "
                    "Scale its scores to lie from 0 to 1."
                )
            if row.pos and row.pos not in LEXINFO_POS:
                raise TiadError(
                    f"{self.label} gives {row.source!r} the part of speech {row.pos!r}, which is unknown. "
                    "Use a name such as noun or verb, or leave the cell empty."
                )
            ends = Word(row.source, row.pos, source), Word(row.target, row.pos, target)
            best[ends] = max(round(row.confidence, 6), best.get(ends, 0.0))
        if not best:
            raise TiadError(
                f"{self.label} holds no translations. Give source, target, part of speech and confidence."
            )
        if graph.are_reversed(list(best)):
            raise TiadError(
                f"{self.label} seems to lead from {target} to {source}, to judge by the dictionaries' words. "
                f"Give --from {target} --to {source}."
            )
        rows = sorted((Translation(*ends, best[ends], _paths(graph, *ends)) for ends in best), key=in_order)
        numbers = np.array([[graph.find(row.source), graph.find(row.target)] for row in rows])
        held = np.flatnonzero(numbers.min(axis=1) >= 0)
        groups = senses.group(graph, *numbers[held].T)
        for at, sense in zip(held.tolist(), groups.tolist(), strict=True):
            rows[at] = rows[at]._replace(sense=None if sense < 0 else sense)
        return rows


def _row(record: Any) -> Row:
    """Read a record by its names, if it has those of `Result.to_records`, or else by position."""
    named = record._asdict() if hasattr(record, "_asdict") else record
    try:
        if isinstance(named, Mapping) and {"source", "target"} <= named.keys():
            record = *map(named.get, ("source", "target", "pos")), named.get("confidence", named.get("score"))
        source, target, pos, confidence = record if len(record) != 3 else (*record[:2], "", record[2])
        pos = pos if isinstance(pos, str) else ""  # pandas has NaN for an empty cell.
        forms = [normal_form(word.form if isinstance(word, Word) else word) for word in (source, target)]
        if all(forms):
            return Row(forms[0], forms[1], label_pos(pos) or pos, float(confidence))
    except (TypeError, ValueError, AttributeError):
        pass
    raise TiadError(f"{str(record)[:200]} is not a source, a target, a part of speech and a confidence.")


def _paths(graph: WordGraph, source: Word, target: Word) -> PivotPaths:
    ends = graph.find(source), graph.find(target)
    if min(ends) < 0:
        return ()
    return tuple(
        (word,) for word in graph.words(np.intersect1d(graph.neighbours(ends[0]), graph.neighbours(ends[1])))
    )
