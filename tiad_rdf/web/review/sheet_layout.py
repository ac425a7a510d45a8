"""The columns of a review sheet, and what it holds for each candidate."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from tiad_rdf.files.cache import short_hash
from tiad_rdf.model.verdicts import Verdict, mark_of, pair
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.runtime.wording import hundredths
from tiad_rdf.web.verdicts import token_of

COLUMNS = (
    "source",
    "target",
    "pos",
    "verdict",
    "gloss",
    "confidence",
    "via",
    "reviewer",
    "time",
    "source language",
    "target language",
    "target pos",
    "as exported",
)
"""A sheet has `gloss` only if some row has a sense. The last column holds a `Stamp`."""

_MOST_PIVOTS = 6
_STAMP = re.compile(r"(?P<token>\[.*\])? ?(?:#(?P<check>\w+))?(?: @(?P<sense>[\w-]{1,64}))?")


class Stamp(NamedTuple):
    """What a row held when it was exported, which tells what has been changed since."""

    token: str = ""
    """Its verdict, as `token_of` writes it."""
    check: str = ""
    """A hash of its two words."""
    sense: str = ""

    @classmethod
    def parse(cls, cell: str) -> "Stamp":
        """Read the cell `as exported`, or raise ValueError."""
        found = _STAMP.fullmatch(cell)
        if found is None:
            raise ValueError(cell)
        return cls(**found.groupdict(""))

    @property
    def cell(self) -> str:
        sense = f"@{self.sense}" if self.sense else ""
        return f"{self.token} #{self.check} {sense}".strip()

    def is_of(self, one: Word, other: Word) -> bool:
        return self.check == _check(one, other)


class Line(NamedTuple):
    """One row of a sheet that is to be written."""

    row: Translation
    sense: str
    """The key of its sense, which is known even where no run has that sense any longer."""
    verdict: Verdict | None


def table(lines: Iterable[Line]) -> list[list[str]]:
    """Return a sheet's header and rows."""
    records = [_cells(line) for line in lines]
    has_glosses = any(record["gloss"] for record in records)
    columns = [name for name in COLUMNS if name != "gloss" or has_glosses]
    return [columns, *([record[name] for name in columns] for record in records)]


def _cells(line: Line) -> dict[str, str]:
    row, verdict = line.row, line.verdict
    return {
        "source": row.source.form,
        "target": row.target.form,
        "pos": row.source.pos,
        "verdict": mark_of(verdict, row.source),
        "gloss": row.source_sense.gloss if row.source_sense else "",
        "confidence": hundredths(row.confidence) if row.confidence else "",
        "via": _evidence(row),
        "reviewer": verdict.reviewer if verdict else "",
        "time": verdict.time if verdict else "",
        "source language": row.source.language,
        "target language": row.target.language,
        "target pos": row.target.pos,
        "as exported": Stamp(token_of(verdict), _check(row.source, row.target), line.sense).cell,
    }


def _evidence(row: Translation) -> str:
    pivots = dict.fromkeys(f"{word.form} ({word.language})" for path in row.paths for word in path)
    parts = [", ".join(islice(pivots, _MOST_PIVOTS))]
    if row.concept and row.concept.definition:
        parts.append(f"“{row.concept.definition}”")
    if row.proposed_by:
        support = "" if row.is_supported else ", with no support in the dictionaries"
        parts.append(f"proposed by {row.proposed_by}{support}")
    return "; ".join(filter(None, parts))


def _check(one: Word, other: Word) -> str:
    return short_hash(list(pair(one, other)))[:6]
