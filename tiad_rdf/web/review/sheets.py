"""Verdicts and candidates as a spreadsheet, for reviewing offline. `sheet_reading` takes it back."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from tiad_rdf.model.verdicts import Verdict
from tiad_rdf.model.words import Translation
from tiad_rdf.web.parameters import number_in
from tiad_rdf.web.rendering import attachment, hundredths
from tiad_rdf.web.review.guard import reviewing
from tiad_rdf.web.review.listing import matching, turned
from tiad_rdf.web.review.selection import Selection
from tiad_rdf.web.site import site_of
from tiad_rdf.web.turns import need_turn
from tiad_rdf.web.verdicts import mark_of, token_of
from tiad_rdf.writers import OUTPUTS
from tiad_rdf.writers.tables import as_text, write_sheet

COLUMNS = (
    *("source", "target", "pos", "verdict", "confidence", "via", "reviewer", "time"),
    *("source language", "target language", "target pos", "as exported"),
)
"""The last holds the verdict's token, which tells on its return what was edited, here or there."""
_PIVOTS = 6


def get_sheet(request: Request) -> Response:
    """Give the candidates of a selection's first `?words=` waiting words, or with no `?run=` the verdicts."""
    site, suffix = site_of(request), f".{request.query_params.get('format', 'xlsx')}"
    if suffix not in (".xlsx", ".csv"):
        raise HTTPException(400, "The format must be xlsx or csv.")
    need_turn(request)
    verdicts = site.verdicts.now()
    rows: Iterable[Translation]
    if "run" in request.query_params:
        selection = Selection.of(request)
        name, rows = f"{selection.run.result.key}-review", _candidates(request, selection)
    else:
        name, rows = "verdicts", sorted(Translation(*turned(site, one), 0) for one in matching(request))
    table = [COLUMNS, *(_cells(row, verdicts.on(*row[:2])) for row in rows)]
    file = io.BytesIO()
    if suffix == ".xlsx":
        write_sheet(table, file)
    else:
        text = io.StringIO(newline="")
        csv.writer(text).writerows(map(as_text, cells) for cells in table)
        file.write(text.getvalue().encode("utf-8-sig"))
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
        *(source.language, target.language, target.pos, token_of(verdict)),
    )
