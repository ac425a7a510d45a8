"""Finding the columns that `gloss` added to a table.

Their owner may move, rename or delete any of them, so each is found by its heading or by what its cells say.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from tiad_rdf.errors import TiadError
from tiad_rdf.model.languages import language_of
from tiad_rdf.sources.tables.added import (
    CHECKED,
    CONFIDENCE,
    HEADING,
    RECORD,
    SIGNS,
    STATUS,
    UNCHECKED,
    WORDS,
    AddedColumns,
    Subject,
    is_tick,
    positions_of_all,
    written_words,
)
from tiad_rdf.sources.tables.contents import cell_number, column_kinds
from tiad_rdf.sources.tables.headings import heading
from tiad_rdf.sources.tables.records import SAMPLE_ROWS, cell_at

_OLD_HEADING = re.compile(r"inferred \S+: confidence")
_HEADING_ROWS = 30
_MAX_SETS = 64


def has_added_columns(rows: Sequence[list[str]]) -> bool:
    """Tell from a table's first rows whether `gloss` may have written into it."""
    return bool(_by_heading(rows) or _by_sign(rows))


def find_added_columns(label: str, rows: Sequence[list[str]]) -> list[AddedColumns]:
    """Return each set of added columns, given all the rows of a table that are not blank."""
    by_heading = _by_heading(rows)
    by_sign = _by_sign(rows)
    if len(by_heading | by_sign) > _MAX_SETS:
        raise TiadError(f"{label} has over {_MAX_SETS} sets of inferred columns, the limit. Remove some.")
    found = []
    for subject in by_heading | by_sign:
        positions = by_heading.get(subject, {}) | by_sign.get(subject, {})
        # An author may head a column of words `French (checked)` or `French (suggested)`.
        has_statuses = any(cell_at(cells, positions.get(STATUS)) in (CHECKED, UNCHECKED) for cells in rows)
        if subject in by_sign or WORDS in positions or CONFIDENCE in positions or has_statuses:
            found.append(AddedColumns(subject, positions))
    for added in found:
        recorded = sum(bool(added.suggested(cells).suggestions) for cells in rows)
        added.has_record = recorded > 0
        for find_unnamed in (_find_confidences, _find_status, _find_words):
            find_unnamed(added, rows, positions_of_all(found))
        added.is_emptied = recorded > 1 and not any(_has_words(added, cells) for cells in rows)
        added.displaced = _displaced(added, rows)
    return found


def _displaced(added: AddedColumns, rows: Sequence[list[str]]) -> set[tuple[str, ...]]:
    """Return the guesses that changed places, if nearly all that looks like a correction is such."""
    changed = [found for found in map(added.found, rows) if found and found.written != found.suggested]
    left_their_rows = {found.suggested for found in changed}
    arrived = [found.written for found in changed if found.written in left_their_rows]
    return set(arrived) if len(arrived) >= max(3, 0.8 * len(changed)) else set()


def _has_words(added: AddedColumns, cells: list[str]) -> bool:
    cell = added.cell(WORDS, cells)
    return bool(cell) and not HEADING.fullmatch(cell)


def _subject(sign: re.Match[str]) -> Subject | None:
    language = language_of(sign["name"])
    return Subject(language, int(sign["sense"] or 1)) if language else None


def _by_heading(rows: Sequence[list[str]]) -> dict[Subject, dict[str, int]]:
    found: dict[Subject, dict[str, int]] = {}
    for cells in rows[:_HEADING_ROWS]:
        for at, cell in enumerate(cells):
            heading = HEADING.fullmatch(cell.strip()) if ")" in cell else None
            subject = _subject(heading) if heading else None
            if heading and subject:
                found.setdefault(subject, {})[heading["role"].lower()] = at
        if found:
            break
    return found


def _by_sign(rows: Iterable[list[str]]) -> dict[Subject, dict[str, int]]:
    found: dict[Subject, dict[str, int]] = {}
    for cells in rows:
        for at, cell in enumerate(cells):
            if ":" not in cell:
                continue
            for role, pattern in SIGNS.items():
                sign = pattern.fullmatch(cell.strip())
                subject = _subject(sign) if sign else None
                if subject:
                    found.setdefault(subject, {})[role] = at
    return found


def _find_confidences(added: AddedColumns, rows: Sequence[list[str]], taken: set[int]) -> None:
    """Look for the column whose numbers are those of the record."""
    if CONFIDENCE in added.positions:
        return
    agreeing = Counter[int]()
    recorded = 0
    for cells in rows:
        suggestions = added.suggested(cells).suggestions
        confidences = {suggestion.confidence for suggestion in suggestions} - {None}
        if confidences:
            recorded += 1
            agreeing.update(at for at, cell in enumerate(cells) if cell_number(cell) in confidences)
    for at, count in agreeing.most_common():
        if at not in taken and 4 * count >= recorded:
            added.positions[CONFIDENCE] = at
            return


def _find_status(added: AddedColumns, rows: Sequence[list[str]], taken: set[int]) -> None:
    """Look beside the record for a column in which every row has been ticked."""
    if STATUS in added.positions or RECORD not in added.positions:
        return
    at = added.positions[RECORD] - 1
    filled = [cell_at(cells, at) for cells in rows if cell_at(cells, at)]
    if at >= 0 and at not in taken and filled and all(map(is_tick, filled)):
        added.positions[STATUS] = at


def _find_words(added: AddedColumns, rows: Sequence[list[str]], taken: set[int]) -> None:
    """Look for the column whose words are ours. The author keeps two columns of words in any case."""
    if WORDS in added.positions:
        return
    fits = _fits_to_record(added, rows) if added.has_record else _fits_to_signs(added, rows)
    kinds = column_kinds([[cell.strip() for cell in cells] for cells in rows[:SAMPLE_ROWS]])
    of_words = {at for at, kind in enumerate(kinds) if kind in ("text", "markup", "key")} - taken
    candidates = [
        at
        for at in fits
        if at not in taken and len(of_words - {at}) >= 2 and _may_head(added, _heading_above(at, rows))
    ]
    first_added = min(added.positions.values())

    def likelihood(at: int) -> tuple[int, bool, int]:
        """Of equal fits, the likeliest is where we put it: just before our other columns."""
        return fits[at], at < first_added, -abs(first_added - at)

    if candidates:
        added.positions[WORDS] = max(candidates, key=likelihood)


def _heading_above(position: int, rows: Sequence[list[str]]) -> str:
    """Return a column's cell in the row that holds one of our headings, or "" if there is no such row."""
    for cells in rows[:_HEADING_ROWS]:
        if any(HEADING.fullmatch(cell) or _OLD_HEADING.fullmatch(cell) for cell in cells):
            return cell_at(cells, position)
    return ""


def _may_head(added: AddedColumns, cell: str) -> bool:
    """Tell whether a heading could be the one that the owner has given to our words."""
    language = heading(cell, ()).language
    if not cell or language == added.subject.language:
        return True
    return added.has_record and not language


def _fits_to_record(added: AddedColumns, rows: Sequence[list[str]]) -> dict[int, int]:
    """Count for each column the rows that hold suggested words alone, if those are a third or more."""
    fits = Counter[int]()
    recorded = 0
    for cells in rows:
        suggested = added.suggested(cells).words
        if suggested:
            recorded += 1
            for at in range(len(cells)):
                written = written_words(cells, at, suggested)
                if written and set(written) <= set(suggested):
                    fits[at] += 1
    return {at: count for at, count in fits.items() if 3 * count >= recorded}


def _fits_to_signs(added: AddedColumns, rows: Sequence[list[str]]) -> dict[int, int]:
    """Score the columns of text by being filled in just the rows that got words, and with as many."""
    fits = Counter[int]()
    signed = 0
    for cells in rows:
        filled = [at for at, cell in enumerate(cells) if cell.strip() and cell_number(cell) is None]
        confidences = SIGNS[CONFIDENCE].fullmatch(added.cell(CONFIDENCE, cells))
        if confidences:
            signed += 1
            fits.update(filled)
            fits.update(at for at in filled if cells[at].count(";") == confidences["rest"].count(";"))
        elif added.cell(STATUS, cells):
            signed += 1
            fits.update(filled)
        else:
            fits.subtract(filled)
    return {at: count for at, count in fits.items() if 3 * count >= signed and count > 0}
