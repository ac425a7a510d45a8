"""The review pages: one word or pair after another, and the list of all verdicts."""

import heapq
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response

from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.verdicts import Pair, Verdict
from tiad_rdf.model.words import Translation
from tiad_rdf.rdf.iris import slug, word_in_slug
from tiad_rdf.web.access import reviewing
from tiad_rdf.web.pages.word_index import fold
from tiad_rdf.web.parameters import confidence_in, number_in, paged, run_or_first
from tiad_rdf.web.rendering import page
from tiad_rdf.web.review.precision import GAP, random_order
from tiad_rdf.web.review.selection import ORDERS, Selection, commonness
from tiad_rdf.web.runs import ServedRun, place_of
from tiad_rdf.web.site import Site, site_of
from tiad_rdf.web.verdicts import VerdictState

_LATEST = 8


class Position(NamedTuple):
    """The addresses of a question and of its neighbours. At the end of a queue there is no next one."""

    url: str
    next: str = ""
    previous: str = ""


class EverydayProgress(NamedTuple):
    done: int
    total: int
    """The everyday words that have a candidate."""
    untranslated: int
    is_counted: bool


def review(request: Request) -> Response:
    site, selection = reviewing(request), Selection.of(request)
    run = selection.run
    parts_of_speech = site.kept(("pos", run), lambda: sorted({row.pos for row in run.queue} - {""}))
    shared = {"selection": selection, "orders": ORDERS, "parts_of_speech": parts_of_speech}
    queue = _pairs if selection.order == "weakest" else _words
    return queue(request, selection, listed=selection.listed(site), **shared)


def quality(request: Request) -> Response:
    """Ask about a random sample of a run's rows, and show the precision that the answers give."""
    site, run, lowest = reviewing(request), run_or_first(request), confidence_in(request, "threshold", 0)
    verdicts, order = site.verdicts.now(), random_order(site, run)
    start = number_in(request, "at", 0)
    at = _first_waiting(order.rows, start, verdicts, lambda row: row.confidence >= lowest)
    estimates = order.estimates(verdicts, sorted({lowest, *(step / 10 for step in range(10))}))
    own = next(estimate for estimate in estimates if estimate.threshold == lowest)
    passed = sum(row.confidence >= lowest for row in order.rows[:at])

    def query(**more: int) -> str:
        return "?" + urlencode({"run": run.result.key, "threshold": lowest, **more})

    # Thresholds below the run's least confidence all say the same.
    above = [*(one.rows for one in estimates[1:]), 0]
    shown = [one for one, rows in zip(estimates, above, strict=True) if one is own or one.rows > rows]
    values = _pair_at(order.rows, at, query) | {"is_held_up": passed - own.judged - own.skipped >= GAP}
    return _ask(request, "quality", run, lowest=lowest, estimates=shown, own=own, restart=query(), **values)


def _pairs(request: Request, chosen: Selection, **values: object) -> Response:
    site, run = site_of(request), chosen.run
    verdicts, listed = site.verdicts.now(), chosen.listed(site)

    def is_wanted(row: Translation) -> bool:
        is_listed = listed is None or row.source in listed.words
        return is_listed and chosen.pos in ("", row.pos) and chosen.in_range(row)

    first = place_of(run.queue, chosen.lowest)
    at = _first_waiting(run.queue, number_in(request, "at", first), verdicts, is_wanted)
    is_finished = at == len(run.queue) == _first_waiting(run.queue, first, verdicts, is_wanted)
    values |= _pair_at(run.queue, at, chosen.query)
    return _ask(request, "review-pair", run, is_finished=is_finished, **values)


def _words(request: Request, chosen: Selection, **values: object) -> Response:
    """Show `?word=`, or the first word that is waiting after `?after=`."""
    site, run, asked = site_of(request), chosen.run, request.query_params
    verdicts, places = site.verdicts.now(), chosen.words(site)
    words = list(places)
    word = word_in_slug(asked.get("word", ""), run.result.source)
    if word in site.homographs(word):
        at = places.get(word, -1)
    else:
        start = places.get(word_in_slug(asked.get("after", ""), run.result.source), -1) + 1
        waiting = (at for at in range(start, len(words)) if chosen.is_waiting(words[at], verdicts))
        at = next(waiting, len(words))
    previous = chosen.query(word=slug(words[at - 1])) if at > 0 else ""
    if at == len(words):
        position = Position(chosen.query(after=asked.get("after", "")), "", previous)
    else:
        word = words[at] if at >= 0 else word
        position = Position(chosen.query(word=slug(word)), chosen.query(after=slug(word)), previous)
    # Only a word with a verdict can have stopped waiting.
    touched = {word for ends in run.own(verdicts) for word in ends.pair if word in places}
    return _ask(
        request,
        "review-word",
        run,
        position=position,
        row=None,
        word=word if position.next else None,
        is_finished=not any(chosen.is_waiting(one, verdicts) for one in words),
        everyday=_everyday(site, run, verdicts),
        selected=len(words),
        done=sum(not chosen.is_waiting(one, verdicts) for one in touched),
        **values,
    )


def _ask(request: Request, template: str, run: ServedRun, **values: Any) -> Response:
    verdicts = site_of(request).verdicts
    latest = heapq.nlargest(_LATEST, run.own(verdicts.now()).values(), key=verdicts.age)
    return page(request, template, run=run, latest=latest, **values)


def _first_waiting(
    rows: Sequence[Translation], start: int, verdicts: VerdictState, is_wanted: Callable[[Translation], bool]
) -> int:
    rest = enumerate(islice(rows, start, None), start)
    return next((at for at, row in rest if is_wanted(row) and not verdicts.on(*row[:2])), len(rows))


def _pair_at(rows: Sequence[Translation], at: int, query: Callable[..., str]) -> dict[str, object]:
    if at == len(rows):
        return {"position": Position(query(at=at)), "row": None}
    return {"position": Position(query(at=at), query(at=at + 1)), "row": rows[at]}


def _everyday(site: Site, run: ServedRun, verdicts: VerdictState) -> EverydayProgress:
    common = commonness(site, run.result.source)
    done = total = untranslated = 0
    for word in common.everyday:
        rows, judged = run.by_word.get(word, ()), verdicts.of(word)
        is_translated = run.has_translation(word, verdicts)
        untranslated += not is_translated
        if rows or is_translated:
            total += 1
            done += bool(judged) and all(verdicts.on(*row.pair) for row in rows)
    return EverydayProgress(done, total, untranslated, common.is_counted)


KINDS: dict[str, Callable[[Verdict], bool]] = {
    "accepted": lambda verdict: verdict.accepted,
    "rejected": lambda verdict: not verdict.accepted,
    "added": lambda verdict: verdict.added,
    "preferred": lambda verdict: bool(verdict.preferred_for),
}


def verdicts_page(request: Request) -> Response:
    site = site_of(request)
    shown = paged(request, matching(request))
    return page(
        request, "verdicts", shown=shown, ends=[turned(site, one) for one in shown.items], kinds=KINDS
    )


def matching(request: Request) -> list[Verdict]:
    """Return the verdicts of `?kind=` that have `?q=` in a word or in the reviewer's name."""
    site, asked = site_of(request), request.query_params
    text, is_of_kind = fold(normal_form(asked.get("q", "")[:200])), KINDS.get(asked.get("kind", ""), bool)
    found = (
        verdict
        for verdict in site.verdicts.now().all.values()
        if is_of_kind(verdict)
        and (not text or text in fold(f"{verdict.first.form}\n{verdict.second.form}\n{verdict.reviewer}"))
    )
    return sorted(found, key=site.verdicts.age, reverse=True)


def turned(site: Site, verdict: Verdict) -> Pair:
    """Return a verdict's words in the direction of its preference, or else in that of a run."""
    if len(verdict.preferred_for) == 1:
        return verdict.ends(verdict.preferred_for[0])
    runs = (run for run in site.runs.values() if run.other_language(verdict.first) == verdict.second.language)
    return verdict.ends(next((run.result.source for run in runs), verdict.first.language))
