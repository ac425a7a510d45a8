"""Reviewing offline: verdicts and candidates as a spreadsheet, which is taken back whole or not at all."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from tiad_rdf.errors import TiadError
from tiad_rdf.files.cache import short_hash
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.languages import language_of
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.pos import label_pos
from tiad_rdf.model.verdicts import Pair, Verdict, described, mark_of, pair, verdict_key
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.runtime.wording import hundredths
from tiad_rdf.sources.tables.cells import Sheet, read_sheets
from tiad_rdf.store.verdicts import Transaction
from tiad_rdf.web.access import posting, reviewing
from tiad_rdf.web.endpoint.protocol import read_upload
from tiad_rdf.web.parameters import number_in
from tiad_rdf.web.rendering import attachment
from tiad_rdf.web.review.posting import LONGEST_WORD, added_word
from tiad_rdf.web.review.queues import matching, turned
from tiad_rdf.web.review.selection import Selection
from tiad_rdf.web.site import Site, site_of
from tiad_rdf.web.verdicts import VerdictState, token_of, verdict_in
from tiad_rdf.writers import OUTPUTS
from tiad_rdf.writers.tables import write_rows

COLUMNS = (
    *("source", "target", "pos", "verdict", "confidence", "via", "reviewer", "time"),
    *("source language", "target language", "target pos", "as exported"),
)
"""The last holds the verdict's token and a hash of its words. They tell what has changed since the export."""
_PIVOTS = 6


def get_sheet(request: Request) -> Response:
    """Give the candidates of a selection's first `?words=` waiting words, or with no `?run=` the verdicts."""
    site, suffix = site_of(request), f".{request.query_params.get('format', 'xlsx')}"
    if suffix not in (".xlsx", ".csv"):
        raise HTTPException(400, "The format must be xlsx or csv.")
    verdicts = site.verdicts.now()
    rows: Iterable[Translation]
    if "run" in request.query_params:
        selection = Selection.of(request)
        name, rows = f"{selection.run.result.key}-review", _candidates(request, selection)
    else:
        name, rows = "verdicts", sorted(Translation(*turned(site, one), 0) for one in matching(request))
    table = [COLUMNS, *(_cells(row, verdicts.on(*row[:2])) for row in rows)]
    file = io.BytesIO()
    write_rows(table, file, suffix)
    return Response(file.getvalue(), headers=attachment(name, suffix), media_type=OUTPUTS[suffix].media_type)


def _candidates(request: Request, selection: Selection) -> Iterator[Translation]:
    site, run = reviewing(request), selection.run
    verdicts = site.verdicts.now()
    waiting = (word for word in selection.words(site) if selection.is_waiting(word, verdicts))
    for word in islice(waiting, number_in(request, "words", 0) or None):
        rows = run.candidates(word, verdicts)
        yield from (row for row in rows if selection.in_range(row) or verdicts.on(*row[:2]))
        if not run.has_translation(word, verdicts):
            yield Translation(word, word._replace(form="", language=run.result.target), 0)


def _cells(row: Translation, verdict: Verdict | None) -> tuple[str, ...]:
    source, target = row.source, row.target
    pivots = dict.fromkeys(f"{word.form} ({word.language})" for path in row.paths for word in path)
    return (
        *(source.form, target.form, source.pos, mark_of(verdict, source)),
        *(hundredths(row.confidence) if row.confidence else "", ", ".join(islice(pivots, _PIVOTS))),
        *((verdict.reviewer, verdict.time) if verdict else ("", "")),
        *(
            source.language,
            target.language,
            target.pos,
            f"{token_of(verdict)} {_check(source, target)}" if verdict else "",
        ),
    )


def _check(one: Word, other: Word) -> str:
    return f"#{short_hash(list(pair(one, other)))[:6]}"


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
    place: str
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
    warnings: list[str] = []
    changes: list[dict[str, object]] = []
    try:
        rows, exported = _rows(site, file, warnings)
    except TiadError as error:
        raise HTTPException(400, str(error)) from None
    with site.verdicts.edit(changes) as edit:
        outcomes = Counter(_apply(edit, row, exported, reviewer, overrule, warnings) for row in rows)
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items())
    summary = f"{file.label}: {counts or 'no row has a verdict'}"
    return {"changes": changes, "summary": summary, "warnings": warnings}


def _apply(
    edit: Transaction,
    row: _SheetRow,
    exported: Mapping[Pair, Verdict | None],
    reviewer: str,
    overrule: bool,
    warnings: list[str],
) -> str:
    """Take a row's verdict, unless it would displace what has changed since the export. Name the outcome."""
    word, other = row.word, row.other
    words = verdict_key(word, other)
    mark = mark_of(edit.before.get(words, edit.get(words)), word)
    if mark == row.choice or (mark, row.choice) == ("added", "accepted"):
        return "already so"
    new = row.exported
    if row.is_edited:
        # The reviewer's cell of an edited row may still name whoever gave the earlier verdict.
        is_signed = row.reviewer and not (row.exported and row.exported.reviewer == row.reviewer)
        new = edit.chosen(word, other, row.choice, row.reviewer if is_signed else reviewer)
        new = new._replace(added=True) if new and row.is_new else new
    newer, overruled = [], []
    for ends, held in edit.displaced(words, new).items():
        text = described(ends.ends(word.language), held)
        if row.is_edited:
            is_newer = row.is_tracked and edit.before.get(ends, held) != exported.get(ends.pair)
        else:  # The verdict comes as another store, or this one, once held it.
            is_newer = new is not None and edit.last_time(ends) >= new.time
        is_undone = held is not None and (new is None or new.contradicts(held))
        if is_newer:
            newer.append(text)
        elif held and is_undone and held.reviewer != (new.reviewer if new else reviewer):
            overruled.append(text)
    if newer and not overrule:
        warnings.append(f"{row.place} is left out: since the export, {newer[0]}.")
        return "left out"
    warnings += [f"{row.place} overrules that {text}. Undo brings it back." for text in newer + overruled]
    edit.put(words, new, overruling=bool(newer or overruled))
    return "added" if row.is_edited and row.is_new and row.choice == "accepted" else row.choice or "withdrawn"


def _rows(
    site: Site, file: InputFile, warnings: list[str]
) -> tuple[list[_SheetRow], dict[Pair, Verdict | None]]:
    """Return the rows that have a verdict, and the verdict that each pair had when it was exported."""
    rows: dict[Pair, _SheetRow] = {}
    preferred: dict[tuple[Word, str], _SheetRow] = {}
    faults, verdicts = [], site.verdicts.now()
    for place, cells in _records(site, file, warnings):
        try:
            if not cells["verdict"]:
                if warning := _unmarked(site, verdicts, cells):
                    warnings.append(f"{place} changes nothing: {warning}.")
                continue
            row = _row(site, verdicts, place, cells, warnings)
            earlier = rows.setdefault(pair(row.word, row.other), row)
            if earlier.choice != row.choice:
                raise _RowError(f"r{earlier.place[1:]} gives the same pair another verdict")
            if row.choice == "preferred" and row.is_edited:
                rival = preferred.setdefault((row.word, row.other.language), row)
                if rival.other != row.other:
                    raise _RowError(f"r{rival.place[1:]} prefers another translation of {row.word.form}")
        except (_RowError, HTTPException) as error:
            faults.append(f"{place}: {str(getattr(error, 'detail', error)).rstrip('.')}.")
    if faults:
        more = f" {len(faults) - _MOST_NAMED:,} more rows have faults." if len(faults) > _MOST_NAMED else ""
        raise TiadError(f"Nothing was taken from {file.label}. {' '.join(faults[:_MOST_NAMED])}{more}")
    # A new preference must come after the one that it replaces.
    ordered = sorted(rows.values(), key=lambda row: row.is_edited)
    return ordered, {words: row.exported for words, row in rows.items()}


def _records(site: Site, file: InputFile, warnings: list[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield the place and the cells, by column, of each row of every sheet that has the header."""
    sheets, passed = read_sheets(file), []
    for sheet in sheets:
        for _, cells in sheet.records:
            # A run's own workbook names its languages so: `source (en)`.
            headings = [normal_form(cell).lower().removesuffix(")").partition("(") for cell in cells]
            names = [" ".join(re.findall(r"[^\W_]+", name)) for name, _, _ in headings]
            if set(_NEEDED) <= set(names):
                codes = {
                    f"{name} language": own[2] for name, own in zip(names, headings, strict=True) if own[2]
                }
                for line, row in _below_header(site, sheet, names, codes):
                    yield f"Row {line}{f' of {sheet.name}' * (len(sheets) > 1)}", row
                break
        else:
            passed.append(sheet.name)
    lack = f"has no header with the columns {', '.join(_NEEDED)}"
    if len(passed) == len(sheets):
        raise TiadError(f"{file.label} {lack}. Start from an exported sheet.")
    warnings += [f"The sheet {name} {lack}, so it was not read." for name in passed]


def _below_header(
    site: Site, sheet: Sheet, names: list[str], codes: dict[str, str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Languages left blank are those of the row above, of the header, or of the store's only runs."""
    if twice := [name for name in COLUMNS if names.count(name) > 1]:
        raise TiadError(f"{sheet.label} has two columns named {twice[0]}. Rename or remove one.")
    directions = {(run.result.source, run.result.target) for run in site.runs.values()}
    ends = ("source language", "target language")
    above = dict(zip(ends, directions.pop() if len(directions) == 1 else ("", ""), strict=True)) | codes
    for line, cells in sheet.records:
        row = dict.fromkeys(names, "") | dict(zip(names, map(normal_form, cells), strict=False))
        above = {name: row.get(name) or above[name] for name in ends}
        if any(row[name] for name in _NEEDED) and any(row[name].lower() != name for name in _NEEDED):
            yield line, row | above


def _row(
    site: Site, verdicts: VerdictState, place: str, cells: dict[str, str], warnings: list[str]
) -> _SheetRow:
    choice = _CHOICES.get(cells["verdict"].lower().rstrip(".\ufe0f"))
    if choice is None:
        raise _RowError(f"“{cells['verdict'][:40]}” is no verdict. Write one of {_USUAL}")
    typed = _typed(cells)
    word, other = (known := _known(site, verdicts, *typed)) or typed
    if (word.form, other.form) != (typed[0].form, typed[1].form):
        warnings.append(f"{place} is read as {word.form} → {other.form}, in the dictionaries' letter case.")
    token, check = re.split(r"(?<=\]) (?=#\w+$)|$", cells.get("as exported", ""), maxsplit=1)
    try:
        # A row that was copied for other words does not bring its verdict's history along.
        exported = verdict_in(token, word, other) if check in ("", _check(word, other)) else None
    except (ValueError, RecursionError):
        raise _RowError("its “as exported” cell was changed. Empty it") from None
    if not known and choice and not (exported and mark_of(exported, word) == choice):
        if choice == "rejected":
            raise _RowError(
                f"no saved run holds {word.form} → {other.form}, so it cannot be rejected. Check its spelling"
            )
        homographs = site.homographs(word)
        word = homographs[0] if not word.pos and len(homographs) == 1 else word
        other, exported = added_word(site, word, other._replace(pos=other.pos or word.pos), warnings), None
    reviewer = cells.get("reviewer", "")[:LONGEST_WORD]
    return _SheetRow(place, word, other, choice, exported, reviewer, "as exported" in cells, known is None)


def _typed(cells: dict[str, str]) -> Pair:
    def word(side: str, pos_column: str) -> Word:
        label, named = cells.get(pos_column, ""), cells[f"{side} language"]
        pos, language = label_pos(label[:100]), language_of(named[:100])
        if not cells[side]:
            raise _RowError(f"its {side} is empty")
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
    """Return the inferred or judged pair that two words stand for, whose grammar and case may be loose."""
    if verdicts.on(word, other) or site.is_inferred(word, other):
        return word, other
    fitting = [
        (one, two)
        for one in site.homographs(word) or _in_any_case(site, word)
        for two in site.homographs(other) or _in_any_case(site, other)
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


def _in_any_case(site: Site, word: Word) -> list[Word]:
    alike = (other for other in site.spelt(word.form) if other.language == word.language)
    return [other for other in alike if other.form.casefold() == word.form.casefold()]
