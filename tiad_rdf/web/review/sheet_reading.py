"""POST /sheet: taking back a spreadsheet of verdicts, whole or not at all."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.languages import language_of
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.pos import label_pos
from tiad_rdf.model.verdicts import Pair, Verdict, pair
from tiad_rdf.model.words import Word
from tiad_rdf.sources.tables.cells import read_cells
from tiad_rdf.web.protocol import read_upload
from tiad_rdf.web.review.changes import LONGEST_WORD, Edit, added_word, editing, history
from tiad_rdf.web.review.guard import posting
from tiad_rdf.web.review.sheets import COLUMNS
from tiad_rdf.web.site import Site
from tiad_rdf.web.verdicts import VerdictState, mark_of, verdict_in

# An x is missing on purpose: some tick with it, and others cross out.
_SPELLINGS = {
    "accepted": "accepted accept a yes y ok true 1 ✓ ✔",
    "rejected": "rejected reject r no n false 0 ✕ ✗ ✘",
    "preferred": "preferred prefer p ★",
    "added": "added add",
    "": "withdrawn withdraw",
}
_CHOICES = {spelling: choice for choice, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_USUAL = "accepted, rejected, preferred, added and withdrawn"
_NEEDED = ("source", "target", "verdict")
_MOST_NAMED = 5


class _RowError(Exception):
    pass


class _SheetRow(NamedTuple):
    line: int
    word: Word
    other: Word
    choice: str
    exported: Verdict | None
    reviewer: str
    is_tracked: bool
    """Whether the sheet says what the pair's verdict was when it was exported."""
    is_new: bool
    """Whether neither a run nor a verdict holds the pair."""

    @property
    def is_edited(self) -> bool:
        return self.exported is None or mark_of(self.exported, self.word) != self.choice


async def post_sheet(request: Request) -> Response:
    """Take a file's bytes. `?name=` names it, `?reviewer=` signs it, and `?overrule` lets it win."""
    site, asked = posting(request, "application/octet-stream"), request.query_params
    body, name = await read_upload(request), normal_form(asked.get("name", "verdicts.csv"))[-200:]
    file = InputFile(name, name, lambda: io.BytesIO(body))
    reviewer = normal_form(asked.get("reviewer", "")[:LONGEST_WORD]) or site.settings.reviewer
    return JSONResponse(await run_in_threadpool(_take, site, file, reviewer, "overrule" in asked))


def _take(site: Site, file: InputFile, reviewer: str, overrule: bool) -> dict[str, object]:
    try:
        rows, warnings = _rows(site, file)
    except TiadError as error:
        raise HTTPException(400, str(error)) from None
    outcomes = Counter[str]()
    with editing(site) as edit:
        for row in rows:
            outcome = _apply(edit, row, reviewer, overrule)
            outcomes[outcome] += 1
            if outcome == "left out":
                since = history(row.word, row.other, edit.held(row.word, row.other))
                warnings.append(f"Row {row.line} is left out: since the export, {since}.")
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items())
    return {
        "changes": [change._asdict() for change in edit.changes],
        "summary": f"{file.label}: {counts or 'no row has a verdict'}",
        "warnings": warnings,
    }


def _apply(edit: Edit, row: _SheetRow, reviewer: str, overrule: bool) -> str:
    word, other, held = row.word, row.other, edit.held(row.word, row.other)
    mark = mark_of(held, word)
    if mark == row.choice or (mark, row.choice) == ("added", "accepted"):
        return "already so"
    if row.exported and not row.is_edited:
        if overrule:
            edit.put(word, other, row.exported)
        elif not edit.offer(word, other, row.exported):
            return "left out"
    elif row.is_tracked and held and held != row.exported and not overrule:
        return "left out"
    else:
        # The reviewer's cell of an edited row may still name whoever gave the earlier verdict.
        is_signed = row.reviewer and not (row.exported and row.exported.reviewer == row.reviewer)
        edit.choose(word, other, row.choice, row.reviewer if is_signed else reviewer, added=row.is_new)
        if row.is_new and row.choice == "accepted":
            return "added"
    return row.choice or "withdrawn"


def _rows(site: Site, file: InputFile) -> tuple[list[_SheetRow], list[str]]:
    """Return the rows that have a verdict, and warnings about those that seem to lack one by mistake."""
    rows: dict[Pair, _SheetRow] = {}
    preferred: dict[tuple[Word, str], _SheetRow] = {}
    faults, warnings, verdicts = [], [], site.verdicts.now()
    for line, cells in _records(site, file):
        try:
            if not cells["verdict"]:
                if warning := _unmarked(site, verdicts, cells):
                    warnings.append(f"Row {line} changes nothing: {warning}.")
                continue
            row = _row(site, verdicts, line, cells)
            earlier = rows.setdefault(pair(row.word, row.other), row)
            if earlier.choice != row.choice:
                raise _RowError(f"row {earlier.line} gives the same pair another verdict")
            if row.choice == "preferred" and row.is_edited:
                rival = preferred.setdefault((row.word, row.other.language), row)
                if rival.other != row.other:
                    raise _RowError(f"row {rival.line} prefers another translation of {row.word.form}")
        except (_RowError, HTTPException) as error:
            faults.append(f"Row {line}: {str(getattr(error, 'detail', error)).rstrip('.')}.")
    if faults:
        more = f" {len(faults) - _MOST_NAMED:,} more rows have faults." if len(faults) > _MOST_NAMED else ""
        raise TiadError(f"Nothing was taken from {file.label}. {' '.join(faults[:_MOST_NAMED])}{more}")
    # A new preference must come after the one that it replaces.
    return sorted(rows.values(), key=lambda row: row.is_edited), warnings


def _records(site: Site, file: InputFile) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row below the header, by column. Languages left blank are those of the row above."""
    records, names = read_cells(file), []
    for _, cells in records:
        # A run's own workbook names its languages so: `source (en)`.
        headings = [normal_form(cell).lower().removesuffix(")").partition("(") for cell in cells]
        names = [" ".join(re.findall(r"[^\W_]+", name)) for name, _, _ in headings]
        if set(_NEEDED) <= set(names):
            break
    else:
        raise TiadError(
            f"{file.label} has no header with the columns {', '.join(_NEEDED)}. Start from an exported sheet."
        )
    if twice := [name for name in COLUMNS if names.count(name) > 1]:
        raise TiadError(f"{file.label} has two columns named {twice[0]}. Rename or remove one.")
    directions = {(run.result.source, run.result.target) for run in site.runs.values()}
    ends = ("source language", "target language")
    above = dict(zip(ends, directions.pop() if len(directions) == 1 else ("", ""), strict=True))
    above |= {f"{name} language": code for name, (*_, code) in zip(names, headings, strict=True) if code}
    for line, cells in records:
        row = dict.fromkeys(names + list(_NEEDED), "") | dict(
            zip(names, map(normal_form, cells), strict=False)
        )
        above = {name: row.get(name) or above[name] for name in ends}
        if any(row[name] for name in _NEEDED) and any(row[name].lower() != name for name in _NEEDED):
            yield line, row | above


def _row(site: Site, verdicts: VerdictState, line: int, cells: dict[str, str]) -> _SheetRow:
    choice = _CHOICES.get(cells["verdict"].lower().rstrip(".\ufe0f"))
    if choice is None:
        raise _RowError(f"“{cells['verdict'][:40]}” is no verdict. Write one of {_USUAL}")
    word, other = _typed(cells)
    try:
        exported = verdict_in(cells.get("as exported", ""), word, other)
    except (ValueError, RecursionError):
        raise _RowError("its “as exported” cell was changed. Empty it") from None
    known = _known(site, verdicts, word, other)
    is_carried = exported is not None and mark_of(exported, word) == choice
    if known:
        word, other = known
    elif choice == "rejected" and not is_carried:
        raise _RowError(
            f"no saved run holds {word.form} → {other.form}, so it cannot be rejected. Check its spelling"
        )
    elif choice and not is_carried:
        homographs = site.homographs(word)
        word = homographs[0] if not word.pos and len(homographs) == 1 else word
        other = added_word(site, word, other._replace(pos=other.pos or word.pos))
    if exported:
        exported = verdict_in(cells["as exported"], word, other)
    reviewer = cells.get("reviewer", "")[:LONGEST_WORD]
    return _SheetRow(line, word, other, choice, exported, reviewer, "as exported" in cells, known is None)


def _typed(cells: dict[str, str]) -> Pair:
    def word(side: str, pos_column: str) -> Word:
        label, named = cells.get(pos_column, ""), cells[f"{side} language"]
        pos, language = label_pos(label[:100]), language_of(named[:100])
        if not 0 < len(cells[side]) <= LONGEST_WORD:
            raise _RowError(f"its {side} must have from 1 to {LONGEST_WORD} characters")
        if pos is None:
            raise _RowError(f"“{label[:40]}” is not a part of speech")
        if not language:
            raise _RowError(f"give a code such as en in a column named “{side} language”")
        return Word(cells[side], pos, language)

    source, target = word("source", "pos"), word("target", "target pos")
    if source.language == target.language:
        raise _RowError("its two words are in one language")
    return source, target


def _known(site: Site, verdicts: VerdictState, word: Word, other: Word) -> Pair | None:
    """Return the inferred or judged pair that two words stand for, whose parts of speech may be left out."""
    if verdicts.on(word, other) or site.is_inferred(word, other):
        return word, other
    fitting = [
        (one, two)
        for one in site.homographs(word)
        for two in site.homographs(other)
        if all(not typed.pos or held.pos in ("", typed.pos) for typed, held in ((word, one), (other, two)))
        and (verdicts.on(one, two) or site.is_inferred(one, two))
    ]
    if len(fitting) > 1:
        raise _RowError(f"{word.form} → {other.form} may be more than one part of speech. Fill in its pos")
    return fitting[0] if fitting else None


def _unmarked(site: Site, verdicts: VerdictState, cells: dict[str, str]) -> str:
    if cells.get("as exported"):
        return "its verdict is blank. To take a verdict back, write withdrawn"
    # A row with a confidence is a candidate as it was exported, and there may be many thousands.
    if cells["target"] and not cells.get("confidence") and not _known(site, verdicts, *_typed(cells)):
        return f"to add {cells['source']} → {cells['target']}, write added as its verdict"
    return ""
