"""Another system's scored table, taken as the rows of a run."""

import hashlib
from pathlib import Path

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.model.pos import LEXINFO_POS
from tiad_rdf.model.run import in_order
from tiad_rdf.model.wordgraph import WordGraph
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.scoring.protocol import PivotPaths
from tiad_rdf.sources.tables.rows import read_rows

SCORER = "imported"
"""What a run's provenance says in place of a scorer's name."""


def table_name(path: StrPath) -> str:
    return Path(InputFile.at(path).plain_name).stem


def table_settings(path: StrPath) -> dict[str, str | int | float]:
    """Say which file the scores came from."""
    file = InputFile.at(path)
    with file.open() as stream:
        digest = hashlib.sha256()
        while block := stream.read(1 << 20):
            digest.update(block)
    return {"scores": file.name, "scores_sha256": digest.hexdigest()}


def read_scored(path: StrPath, source: str, target: str, graph: WordGraph) -> list[Translation]:
    """Return a table's rows in order, each pair once with its highest confidence.

    The words need not be in the graph. Where a pivot word joins two, the row has that path, for reviewers.
    """
    best: dict[tuple[Word, Word], float] = {}
    for row in read_rows(path, scored=True):
        if not 0 <= row.confidence <= 1:
            raise TiadError(
                f"{path} gives {row.source!r} and {row.target!r} a confidence of {row.confidence:g}. "
                "Scale its scores to lie from 0 to 1."
            )
        if row.pos and row.pos not in LEXINFO_POS:
            raise TiadError(
                f"{path} gives {row.source!r} the part of speech {row.pos!r}, which is unknown. "
                "Use a name such as noun or verb, or leave the cell empty."
            )
        ends = Word(row.source, row.pos, source), Word(row.target, row.pos, target)
        best[ends] = max(round(row.confidence, 6), best.get(ends, 0.0))
    if not best:
        raise TiadError(f"{path} holds no translations. Give source, target, part of speech and confidence.")
    _check_direction(path, list(best), graph)
    return sorted((Translation(*ends, best[ends], _paths(graph, *ends)) for ends in best), key=in_order)


def _check_direction(path: StrPath, pairs: list[tuple[Word, Word]], graph: WordGraph) -> None:
    """Refuse a table whose first column is plainly in the target language."""

    def held(form: str, language: str) -> bool:
        return bool(graph.homographs(form, language))

    sample = pairs[:: len(pairs) // 1000 + 1]
    forth = sum(held(a.form, a.language) + held(b.form, b.language) for a, b in sample)
    back = sum(held(a.form, b.language) + held(b.form, a.language) for a, b in sample)
    if back > 2 * forth and back >= len(sample) / 2:
        source, target = (word.language for word in pairs[0])
        raise TiadError(
            f"{path} seems to lead from {target} to {source}, to judge by the dictionaries' words. "
            f"Give --from {target} --to {source}."
        )


def _paths(graph: WordGraph, source: Word, target: Word) -> PivotPaths:
    ends = graph.find(source), graph.find(target)
    if min(ends) < 0:
        return ()
    starts, linked = graph.adjacency.indptr, graph.adjacency.indices
    one, other = (set(linked[starts[end] : starts[end + 1]].tolist()) for end in ends)
    return tuple((word,) for word in graph.words(np.array(sorted(one & other))))
