"""The review pages: one word, sense or pair after another, and the list of all verdicts."""

import heapq
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response

from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.typed import fold
from tiad_rdf.model.verdicts import Verdict, key_of
from tiad_rdf.model.words import Translation
from tiad_rdf.rdf.iris import slug, word_in_slug
from tiad_rdf.web.access import reviewing
from tiad_rdf.web.parameters import confidence_in, number_in, paged, run_or_first
from tiad_rdf.web.rendering import page
from tiad_rdf.web.review.posting import turned
from tiad_rdf.web.review.precision import random_order
from tiad_rdf.web.review.selection import ORDERS, Question, Selection, commonness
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
    # A row that was skipped is asked about again only by an address that names a place.
    passed = frozenset() if "at" in request.query_params else verdicts.skipped

    def is_wanted(row: Translation) -> bool:
        return row.confidence >= lowest and key_of(row) not in passed

    def query(**more: int) -> str:
        return "?" + urlencode({"run": run.result.key, "threshold": lowest, **more})

    at = _first_waiting(order.rows, number_in(request, "at", 0), verdicts, is_wanted)
    estimates = order.estimates(verdicts, sorted({lowest, *(step / 10 for step in range(10))}))
    drawn = next(estimate for estimate in estimates if estimate.threshold == lowest)
    # Thresholds below the run's least confidence all say the same.
    rows_above = [*(estimate.rows for estimate in estimates[1:]), 0]
    shown = [one for one, rows in zip(estimates, rows_above, strict=True) if one is drawn or one.rows > rows]
    values = _pair_at(order.rows, at, query)
    return _ask(request, "quality", run, estimates=shown, drawn=drawn, restart=query(at=0), **values)


def _pairs(request: Request, chosen: Selection, **values: object) -> Response:
    site, run = site_of(request), chosen.run
    verdicts, is_wanted = site.verdicts.now(), chosen.row_test(site)
    first, end = place_of(run.queue, chosen.lowest), len(run.queue)
    at = _first_waiting(run.queue, number_in(request, "at", first), verdicts, is_wanted)
    is_finished = at == end and _first_waiting(run.queue, first, verdicts, is_wanted) == end
    values |= _pair_at(run.queue, at, chosen.query)
    return _ask(request, "review-pair", run, is_finished=is_finished, **values)


def _words(request: Request, chosen: Selection, **values: object) -> Response:
    site, run = site_of(request), chosen.run
    verdicts, questions = site.verdicts.now(), chosen.questions(site)
    question, position = _question(request, chosen)
    # Only a word with a verdict can have stopped waiting.
    judged_words = run.judged_words(verdicts)
    touched = (one for one in questions if one.word in judged_words)
    return _ask(
        request,
        "review-word",
        run,
        position=position,
        row=None,
        question=question,
        is_finished=not any(chosen.is_waiting(one, verdicts) for one in questions),
        everyday=None if run.senses_of else _everyday(site, run, verdicts),
        selected=len(questions),
        done=sum(not chosen.is_waiting(one, verdicts) for one in touched),
        **values,
    )


def _question(request: Request, chosen: Selection) -> tuple[Question | None, Position]:
    """Return `?word=`, or else the first question that waits after `?after=`. `?sense=` narrows either."""
    site, asked = site_of(request), request.query_params
    verdicts, places = site.verdicts.now(), chosen.questions(site)
    questions = list(places)

    def named_in(parameter: str) -> Question:
        word = word_in_slug(asked.get(parameter, ""), chosen.run.result.source)
        sense = asked.get("sense", "")
        return Question(word, sense if sense in chosen.run.sense_by_key else "")

    def address(parameter: str, question: Question) -> str:
        sense = {"sense": question.sense} if question.sense else {}
        return chosen.query(**{parameter: slug(question.word)}, **sense)

    question = named_in("word")
    if question.word not in site.homographs(question.word):
        later = islice(questions, places.get(named_in("after"), -1) + 1, None)
        waiting = next((one for one in later if chosen.is_waiting(one, verdicts)), None)
        if waiting is None:
            last = address("word", questions[-1]) if questions else ""
            return None, Position(address("after", named_in("after")), "", last)
        question = waiting
    place = places.get(question, 0)
    previous = address("word", questions[place - 1]) if place else ""
    return question, Position(address("word", question), address("after", question), previous)


def _ask(request: Request, template: str, run: ServedRun, **values: Any) -> Response:
    verdicts = site_of(request).verdicts
    latest = heapq.nlargest(_LATEST, run.relevant(verdicts.now()).values(), key=verdicts.age)
    return page(request, template, run=run, latest=latest, progress=run.progress(verdicts.now()), **values)


def _first_waiting(
    rows: Sequence[Translation], start: int, verdicts: VerdictState, is_wanted: Callable[[Translation], bool]
) -> int:
    rest = enumerate(islice(rows, start, None), start)
    return next((at for at, row in rest if is_wanted(row) and not verdicts.on_row(row)), len(rows))


def _pair_at(rows: Sequence[Translation], at: int, query: Callable[..., str]) -> dict[str, object]:
    if at == len(rows):
        return {"position": Position(query(at=at)), "row": None}
    return {"position": Position(query(at=at), query(at=at + 1)), "row": rows[at]}


def _everyday(site: Site, run: ServedRun, verdicts: VerdictState) -> EverydayProgress:
    common = commonness(site, run.result.source)
    done = total = untranslated = 0
    for word in common.everyday:
        rows = run.by_word.get(word, ())
        is_translated = run.has_translation(word, verdicts)
        if not is_translated:
            untranslated += 1
        if rows or is_translated:
            total += 1
            if verdicts.of(word) and all(map(verdicts.on_row, rows)):
                done += 1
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
    text = fold(normal_form(asked.get("q", "")[:200]))
    is_of_kind = KINDS.get(asked.get("kind", ""), bool)
    found = (
        verdict
        for verdict in site.verdicts.now().all.values()
        if is_of_kind(verdict)
        and (not text or text in fold(f"{verdict.first.form}\n{verdict.second.form}\n{verdict.reviewer}"))
    )
    return sorted(found, key=site.verdicts.age, reverse=True)
