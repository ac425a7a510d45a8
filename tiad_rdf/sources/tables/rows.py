"""Gold standards and predictions: tables of source, target, part of speech and confidence."""

import logging
import math
from collections.abc import Iterator
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.model.normal import normal_form
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.tables.cells import Record
from tiad_rdf.sources.tables.columns import Table, cell_number, open_table
from tiad_rdf.sources.tables.reader import pos_in_iri
from tiad_rdf.sources.terms import turtle_literal

_log = logging.getLogger(__name__)

_NO_TABLES = (".ttl", ".nt", ".nq", ".trig", ".rdf", ".jsonld", ".dix", ".xls", ".xlsx", ".ods")


class Row(NamedTuple):
    """One line of a TIAD file, with its words in normal form."""

    source: str
    target: str
    pos: str = ""
    """A LexInfo name, "" for none, or the file's own text if that names none."""
    confidence: float = 1.0


def read_rows(path: StrPath, *, scored: bool = False) -> Iterator[Row]:
    """Yield the rows of a table in any layout that a dictionary may have.

    Confidences are read only if `scored`, so that a gold file may have anything in its fourth column.
    """
    file = InputFile.at(path)
    if file.suffix in _NO_TABLES:
        raise TiadError(
            f"{file.label} is not a table of text. Give a .tsv or .csv file, as `infer -o FILE.tsv` writes."
        )
    table = open_table(file, languages_in_name(file.plain_name))
    sides = [(table.column(side), table.column(f"{side}_entry")) for side in ("source", "target")]
    pos_column = table.column("source_pos", "pos", "target_pos")
    has_confidence = scored and "confidence" in table.columns
    incomplete, first_incomplete, count = 0, 0, 0
    for record in table.rows():
        line, cells = record
        words = [normal_form(turtle_literal(cells[word], cells[entry])[0]) for word, entry in sides]
        if not all(words):
            if "".join(cells).strip() and not cells[0].startswith("#"):
                incomplete, first_incomplete = incomplete + 1, first_incomplete or line
            continue
        pos = table.pos(cells[pos_column], record)
        pos = normal_form(cells[pos_column]) if pos is None else pos or pos_in_iri(cells[sides[0][1]])
        count += 1
        yield Row(words[0], words[1], pos, _confidence(table, record) if has_confidence else 1.0)
    if incomplete:
        _log.warning(
            "%s, line %d: a row without two words was skipped (%d in all).",
            file.label,
            first_incomplete,
            incomplete,
        )
    if count and scored and not has_confidence:
        _log.warning("%s has no column of confidences, so every row counts as 1.", file.label)


def _confidence(table: Table, record: Record) -> float:
    cell = record[1][table.columns["confidence"]].strip()
    confidence = cell_number(cell)
    if confidence is None or not math.isfinite(confidence):
        fault = f"{cell[:40]!r} is not a number" if cell else "is missing"
        raise TiadError(
            f"{table.label}, line {record[0]}: the confidence {fault}. "
            "Each row needs a source, a target, a part of speech and a confidence such as 0.75."
        )
    return confidence
