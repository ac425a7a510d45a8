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
    """Another system's rows, with what a run records of where they came from."""

    label: str
    """What messages call it."""
    name: str
    """The default name of its run."""
    rows: list[Row]
    settings: dict[str, str]
    files: dict[Path, str]
    """The digest of its file, if it has one."""

    @classmethod
    def of(cls, scores: Scored) -> "ScoredTable":
        if not isinstance(scores, str | PathLike):
            records = scores.itertuples(index=False) if hasattr(scores, "itertuples") else scores
            rows = list(map(_row, records))
            return cls(label="The list of scores", name=SCORER, rows=rows, settings={}, files={})
        file = InputFile.at(scores)
        path = Path(scores).resolve()
        with file.open() as stream:
            digest = hashlib.file_digest(cast(io.BufferedReader, stream), "sha256").hexdigest()
        return cls(
            label=file.label,
            name=Path(file.plain_name).stem,
            rows=list(read_rows(scores, scored=True)),
            settings={"scores": file.name, "scores_sha256": digest},
            files={path: content_digest([path])},
        )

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
        rows = [Translation(*ends, confidence, _paths(graph, *ends)) for ends, confidence in best.items()]
        rows.sort(key=in_order)
        sources = np.array([graph.find(row.source) for row in rows])
        targets = np.array([graph.find(row.target) for row in rows])
        held = np.flatnonzero((sources >= 0) & (targets >= 0))
        groups = senses.group(graph, sources[held], targets[held])
        for place, sense in zip(held.tolist(), groups.tolist(), strict=True):
            rows[place] = rows[place]._replace(sense=None if sense < 0 else sense)
        return rows


def _row(record: Any) -> Row:
    """Read a record by its names, if it has those of `Result.to_records`, or else by position."""
    named = record._asdict() if hasattr(record, "_asdict") else record
    try:
        if isinstance(named, Mapping) and "source" in named and "target" in named:
            confidence = named.get("confidence", named.get("score"))
            record = named["source"], named["target"], named.get("pos"), confidence
        if len(record) == 3:
            source, target, confidence = record
            pos = ""
        else:
            source, target, pos, confidence = record
        if not isinstance(pos, str):  # pandas has NaN for an empty cell.
            pos = ""
        row = Row(_form(source), _form(target), label_pos(pos) or pos, float(confidence))
        if row.source and row.target:
            return row
    except (TypeError, ValueError, AttributeError):
        pass
    raise TiadError(f"{str(record)[:200]} is not a source, a target, a part of speech and a confidence.")


def _form(word: Word | str) -> str:
    return normal_form(word.form if isinstance(word, Word) else word)


def _paths(graph: WordGraph, source: Word, target: Word) -> PivotPaths:
    """Return a path through each word that translates both a source and a target."""
    source_number = graph.find(source)
    target_number = graph.find(target)
    if source_number < 0 or target_number < 0:
        return ()
    shared = np.intersect1d(graph.neighbours(source_number), graph.neighbours(target_number))
    return tuple((pivot,) for pivot in graph.words(shared))
