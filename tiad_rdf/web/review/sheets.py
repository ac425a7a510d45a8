"""Reviewing offline: verdicts and candidates as a spreadsheet, which is taken back whole or not at all."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.verdicts import Verdict, VerdictKey, described, mark_of
from tiad_rdf.model.words import Translation
from tiad_rdf.store.verdicts import Transaction
from tiad_rdf.web.access import posting, reviewing
from tiad_rdf.web.endpoint.protocol import read_upload
from tiad_rdf.web.parameters import number_in
from tiad_rdf.web.rendering import attachment
from tiad_rdf.web.review.additions import LONGEST_WORD
from tiad_rdf.web.review.glossed_files import read_corrections
from tiad_rdf.web.review.posting import turned
from tiad_rdf.web.review.queues import matching
from tiad_rdf.web.review.selection import Question, Selection
from tiad_rdf.web.review.sheet_layout import Line, table
from tiad_rdf.web.review.sheet_rows import NoHeaderError, SheetRow, read_rows
from tiad_rdf.web.site import Site, site_of
from tiad_rdf.web.verdicts import Change, VerdictState, token_of
from tiad_rdf.writers import OUTPUTS
from tiad_rdf.writers.tables import write_rows


def get_sheet(request: Request) -> Response:
    """Give the candidates of a selection's first `?words=` that wait, or with no `?run=` the verdicts."""
    suffix = f".{request.query_params.get('format', 'xlsx')}"
    if suffix not in (".xlsx", ".csv"):
        raise HTTPException(400, "The format must be xlsx or csv.")
    if "run" in request.query_params:
        selection = Selection.of(request)
        name, lines = f"{selection.run.result.key}-review", _waiting(request, selection)
    else:
        name, lines = "verdicts", _given(request)
    file = io.BytesIO()
    write_rows(table(lines), file, suffix)
    return Response(file.getvalue(), headers=attachment(name, suffix), media_type=OUTPUTS[suffix].media_type)


def _given(request: Request) -> list[Line]:
    site = site_of(request)
    lines = [
        Line(Translation(*turned(site, one), 0, source_sense=site.sense(one.sense)), one.sense, one)
        for one in matching(request)
    ]
    return sorted(lines, key=lambda line: (line.row.source, line.sense, line.row.target))


def _waiting(request: Request, selection: Selection) -> list[Line]:
    site = reviewing(request)
    verdicts, most = site.verdicts.now(), number_in(request, "words", 0) or None
    rows: Iterable[Translation]
    if selection.order == "weakest":
        selected = filter(selection.row_test(site), selection.run.queue)
        rows = islice((row for row in selected if not verdicts.on_row(row)), most)
    else:
        waiting = (one for one in selection.questions(site) if selection.is_waiting(one, verdicts))
        rows = (row for one in islice(waiting, most) for row in _rows_of(one, selection, verdicts))
    return [Line(row, row.sense_key, verdicts.on_row(row)) for row in rows]


def _rows_of(question: Question, selection: Selection, verdicts: VerdictState) -> Iterator[Translation]:
    """Yield a question's candidates by sense, and a row with no target wherever a translation is lacking."""
    run, word = selection.run, question.word
    blank = Translation(word, word._replace(form="", language=run.result.target), 0)
    candidates = [
        row
        for row in run.candidates(word, verdicts)
        if question.holds(row) and (selection.in_range(row) or verdicts.on_row(row))
    ]
    if word not in run.senses_of:
        yield from candidates
        if not run.has_translation(word, verdicts):
            yield blank
        return
    untranslated = run.untranslated_senses(word, verdicts)
    for group in run.groups(word, candidates):
        yield from group.rows
        vacancy = blank._replace(source_sense=group.sense)
        if group.sense in untranslated and question.holds(vacancy):
            yield vacancy


async def post_sheet(request: Request) -> Response:
    """Take a file's bytes. `?name=` names it, `?reviewer=` signs it, and `?overrule` lets it win."""
    site, asked = posting(request, "application/octet-stream"), request.query_params
    body, name = await read_upload(request), normal_form(asked.get("name", "verdicts.csv"))[-200:]
    file = InputFile(name, name, lambda: io.BytesIO(body))
    reviewer = normal_form(asked.get("reviewer", "")[:LONGEST_WORD]) or site.settings.reviewer
    return JSONResponse(await run_in_threadpool(_take, site, file, reviewer, "overrule" in asked))


def _take(site: Site, file: InputFile, reviewer: str, may_overrule: bool) -> dict[str, object]:
    warnings: list[str] = []
    changes: list[Change] = []
    try:
        rows = _rows_in(site, file, warnings)
    except TiadError as error:
        raise HTTPException(400, str(error)) from None
    with site.verdicts.edit(changes) as edit:
        intake = _Intake(edit, rows, reviewer, may_overrule, warnings)
        outcomes = Counter(map(intake.take, rows))
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items())
    summary = f"{file.label}: {counts or 'no row has a verdict'}"
    return {"changes": changes, "summary": summary, "warnings": warnings}


def _rows_in(site: Site, file: InputFile, warnings: list[str]) -> list[SheetRow]:
    """Read a review sheet, or else a glossed file."""
    try:
        return read_rows(site, file, warnings)
    except NoHeaderError as error:
        lack = str(error)
    advice = "Start from an exported sheet, saved as .xlsx, .ods or .csv, or from a file that gloss wrote."
    try:
        rows = read_corrections(site, file, warnings)
    except TiadError as error:
        raise TiadError(f"{lack}, and cannot be read as a glossed file either: {error} {advice}") from None
    if not rows:
        raise TiadError(f"{lack}, and has no word from gloss that was corrected or checked. {advice}")
    return rows


class _Intake:
    """Takes the rows of one sheet, but for those that would displace what has changed since the export."""

    def __init__(
        self, edit: Transaction, rows: list[SheetRow], reviewer: str, may_overrule: bool, warnings: list[str]
    ) -> None:
        self._edit, self._reviewer = edit, reviewer
        self._may_overrule, self._warnings = may_overrule, warnings
        self._exported = {row.key: token_of(row.exported) for row in rows}
        self._at_start = {row.key: self._holding(row) for row in rows}

    def take(self, row: SheetRow) -> str:
        """Take a row's verdict if it may be taken, and name the outcome."""
        mark = mark_of(self._at_start[row.key], row.word)
        if mark == row.choice or (mark, row.choice) == ("added", "accepted"):
            return "already so"
        held = self._holding(row)
        if held and not row.choice:
            # A withdrawal takes away the verdict that holds, which may be one on every sense.
            key, new = held.key, self._edit.chosen(row.word, row.other, "", "", held.sense)
        else:
            key, new = row.key, self._new(row)
        newer, overruled = self._displaced(row, held, new)
        if newer and not self._may_overrule:
            when = "in this store" if row.is_correction else "since the export"
            self._warnings.append(f"{row.place} is left out: {when}, {newer[0]}.")
            return "left out"
        self._warnings += [
            f"{row.place} overrules that {text}. Undo brings it back." for text in newer + overruled
        ]
        self._edit.put(key, new, overruling=bool(newer or overruled))
        if row.choice:
            return "added" if row.is_edited and row.is_new and row.choice == "accepted" else row.choice
        left = self._holding(row)
        if left:
            self._warnings.append(
                f"{row.place} brings an earlier verdict back: {described(left.pair, left)}."
            )
        return "withdrawn"

    def _holding(self, row: SheetRow) -> Verdict | None:
        return self._edit.holding(row.word, row.other, row.sense)

    def _new(self, row: SheetRow) -> Verdict | None:
        if not row.is_edited:
            return row.exported
        # The reviewer's cell of an edited row may still name whoever gave the earlier verdict.
        is_signed = row.reviewer and not (row.exported and row.exported.reviewer == row.reviewer)
        reviewer = row.reviewer if is_signed else self._reviewer
        new = self._edit.chosen(row.word, row.other, row.choice, reviewer, row.sense)
        return new._replace(added=True) if new and row.is_new else new

    def _displaced(
        self, row: SheetRow, held: Verdict | None, new: Verdict | None
    ) -> tuple[list[str], list[str]]:
        """Describe what a row displaces: what is newer than the export, and other reviewers' older work."""
        newer, overruled = [], []
        reviewer = new.reviewer if new and row.choice else self._reviewer
        displaced = {row.key: held} | {rival.key: rival for rival in self._edit.rivals(new)}
        for key, old in displaced.items():
            words = old.ends(row.word.language) if old else (row.word, row.other)
            is_undone = old is not None and (new is None or key != row.key or new.disagrees_with(old))
            undoes_another = old is not None and is_undone and old.reviewer != reviewer
            # A glossed file does not say when a word was corrected, so anyone else's verdict may be newer.
            is_newer = undoes_another if row.is_correction else self._is_newer(row, key, old, new)
            if is_newer:
                newer.append(described(words, old))
            elif undoes_another:
                overruled.append(described(words, old))
        return newer, overruled

    def _is_newer(self, row: SheetRow, key: VerdictKey, old: Verdict | None, new: Verdict | None) -> bool:
        if row.is_edited:
            return row.is_tracked and token_of(self._at_start.get(key, old)) != self._exported.get(key, "")
        # The verdict comes as another store, or this one, once held it.
        return new is not None and self._edit.last_time(key) >= new.time
