"""POST /verdicts: the changes that the pages send.

A change is `{"words": [[form, pos, language], [...]], "verdict": one of CHOICES}`, with the key of a `sense`
if it is about one. It may come alone, or in `{"changes": [...], "reviewer": name}`, which is answered with
what was done. There a change may also have:

- `seen`, the token of the verdict that the page showed, and `star`, the preferred translation that it showed.
  If the change displaces anything else, or another reviewer's work, the reply warns.
- `gently`, which leaves what the page did not show as it is.
- `restore`, in place of `verdict`: a token to put back, with its provenance.
- `ask`, for an added word: if its spelling or its sense is in doubt, the reply is a question and nothing is
  changed. Each answer holds the fields to send with the change again.
"""

import json
import re
from typing import Any, NamedTuple

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from tiad_rdf.model.normal import find_language, normal_form
from tiad_rdf.model.pos import find_pos
from tiad_rdf.model.verdicts import Pair, Verdict, VerdictKey, described, mark_of, verdict_key
from tiad_rdf.model.words import Word
from tiad_rdf.store.verdicts import Transaction
from tiad_rdf.web.access import posting
from tiad_rdf.web.endpoint.protocol import read_upload
from tiad_rdf.web.review.additions import (
    LONGEST_WORD,
    added_word,
    likelier_spelling,
    listed_words,
    senses_between,
)
from tiad_rdf.web.site import Site
from tiad_rdf.web.verdicts import Change, VerdictState, token_of, verdict_in

CHOICES = ("accepted", "rejected", "preferred", "added", "")
"""The last withdraws a verdict."""
_SKIPPED = "skipped"
"""What the quality page sends in place of a verdict, for a row that the reviewer passes over."""
_MALFORMED = (ValueError, TypeError, KeyError, AttributeError, RecursionError)


class _Posted(NamedTuple):
    word: Word
    other: Word
    sense: str
    choice: str | None
    """None if `restored` is to be put back."""
    restored: Verdict | None = None
    seen: str | None = None
    star: object = None
    gently: bool = False
    may_ask: bool = False
    spellings: dict[str, str] | None = None
    """The reviewer's answers so far: for a form that was typed, the one to add."""

    @property
    def key(self) -> VerdictKey:
        return verdict_key(self.word, self.other, self.sense)


class _DoubtError(Exception):
    """An addition cannot go on until the reviewer has answered a question."""

    def __init__(self, question: str, answers: list[tuple[str, dict[str, object]]]) -> None:
        self.reply = {"question": question, "answers": answers, "changes": [], "warnings": []}


async def post_verdicts(request: Request) -> Response:
    site = posting(request)
    try:
        body = json.loads(await read_upload(request))
        posted = [_parsed(change) for change in body.get("changes", [body])]
        name = normal_form(_text(body.get("reviewer", ""))[:LONGEST_WORD])
    except _MALFORMED:
        raise HTTPException(400, "This is not a verdict on two words.") from None
    try:
        reply = await run_in_threadpool(_apply, site, posted, name or site.settings.reviewer)
    except _DoubtError as doubt:
        return JSONResponse(doubt.reply)
    return JSONResponse(reply) if "changes" in body else Response(status_code=204)


async def post_watch(request: Request) -> Response:
    """POST /watch: tell a page which of the verdicts that it gave have been replaced since, and by what.

    It sends `{"given": [...]}`, with its verdicts as changes that would restore them. The reply's `stamp`
    differs after any verdict, so a page can first ask about none.
    """
    site = posting(request)
    try:
        given = [_parsed(change) for change in json.loads(await read_upload(request))["given"]]
    except _MALFORMED:
        raise HTTPException(400, "This is not a list of verdicts.") from None
    return JSONResponse(await run_in_threadpool(_replaced, site, given))


def _replaced(site: Site, given: list[_Posted]) -> dict[str, object]:
    stamp, verdicts = site.verdicts.stamp(), site.verdicts.now()
    replaced = []
    for place, change in enumerate(given):
        mine, held = change.restored, verdicts.all.get(change.key)
        if mine and (held is None or held.disagrees_with(mine)):
            text = _replacement(turned(site, mine), mine, held, verdicts)
            replaced.append({"place": place, "text": text, "held": token_of(held)})
    return {"stamp": stamp, "replaced": replaced}


def _replacement(words: Pair, mine: Verdict, held: Verdict | None, verdicts: VerdictState) -> str:
    """Say what has taken a verdict's place: another on its words, or the preference of another word."""
    word, other = words
    star = verdicts.star(word, other.language, mine.sense)
    if star and star != other and held and held.accepted and word.language in mine.preferred_for:
        preference = verdicts.on(word, star, mine.sense)
        return f"Your preference has been replaced: {described((word, star), preference)}."
    return f"Your verdict has been replaced: {described(words, held)}."


def turned(site: Site, verdict: Verdict) -> Pair:
    """Return a verdict's words in the direction of its sense, of its preference, or else of a run."""
    sense = site.sense(verdict.sense)
    if sense:
        return verdict.ends(sense.headword.language)
    if len(verdict.preferred_for) == 1:
        return verdict.ends(verdict.preferred_for[0])
    runs = (run for run in site.runs.values() if run.other_language(verdict.first) == verdict.second.language)
    return verdict.ends(next((run.result.source for run in runs), verdict.first.language))


def _parsed(change: dict[str, Any]) -> _Posted:
    word, other = (Word(*(_text(str(field)) for field in one)) for one in change["words"])
    sense = change.get("sense", "")
    if not re.fullmatch(r"[\w-]{0,64}", sense, re.ASCII):
        raise ValueError(sense)
    if "restore" in change:
        if word.language == other.language or not (_is_normal(word) and _is_normal(other)):
            raise ValueError(change)
        restored = verdict_in(change["restore"], word, other, sense)
        return _Posted(word, other, sense, None, restored, change["seen"], gently=True)
    if change["verdict"] not in (*CHOICES, _SKIPPED):
        raise ValueError(change)
    return _Posted(
        word,
        other,
        sense,
        change["verdict"],
        seen=change.get("seen"),
        star=change.get("star"),
        gently=bool(change.get("gently")),
        may_ask=bool(change.get("ask")),
        spellings={typed: normal_form(_text(meant)) for typed, meant in change.get("spellings", {}).items()},
    )


def _text(value: str) -> str:
    """Refuse half of a surrogate pair, which JSON can hold and no file can, with a ValueError."""
    return value.encode().decode()


def _is_normal(word: Word) -> bool:
    is_tagged = find_pos(word.pos) == word.pos and find_language(word.language) is not None
    is_spelt = word.form != "" and word.form == normal_form(word.form)
    return is_tagged and is_spelt and word.language.replace("-", "").isalnum()


def _apply(site: Site, posted: list[_Posted], reviewer: str) -> dict[str, object]:
    warnings: list[str] = []
    wanted = []
    for change in posted:
        wanted += _additions(site, change, warnings) if change.choice == "added" else [change]
    changes: list[Change] = []
    with site.verdicts.edit(changes) as edit:
        step = _Step(site, edit, wanted, reviewer)
        outcomes = [step.take(change) for change in wanted]
    judged = {change.key for change in wanted if change.choice}
    return {
        "changes": changes,
        "given": [change for change in changes if verdict_key(*change["words"], change["sense"]) in judged],
        "summary": "; ".join(filter(None, outcomes)),
        "warnings": step.clashes + step.overruled + warnings,
        "clashes": step.clashes,
    }


def _additions(site: Site, change: _Posted, warnings: list[str]) -> list[_Posted]:
    """Return a change for each word that a reviewer has typed, or raise a question about one."""
    typed = change.other._replace(pos=find_pos(change.other.pos) or "")
    additions = []
    for listed in listed_words(site, typed):
        other = added_word(site, change.word, _spelling(site, change, listed), warnings)
        seen = change.seen if other.form == typed.form else None
        additions.append(change._replace(other=other, sense=_sense(site, change, other), seen=seen))
    return additions


def _spelling(site: Site, change: _Posted, typed: Word) -> Word:
    answers = change.spellings or {}
    if typed.form in answers:
        return typed._replace(form=answers[typed.form])
    likelier = likelier_spelling(site, change.word, typed) if change.may_ask else ""
    if not likelier:
        return typed
    raise _DoubtError(
        f"Did you mean “{likelier}”?",
        [
            (f"Yes, {likelier}", {"spellings": answers | {typed.form: likelier}}),
            (f"No, add {typed.form}", {"spellings": answers | {typed.form: typed.form}}),
        ],
    )


def _sense(site: Site, change: _Posted, other: Word) -> str:
    """Return the key of the sense that an added word is for, or "" if it is for the pair."""
    if change.sense:
        sense = site.sense(change.sense)
        if sense is None or sense.headword not in (change.word, other):
            raise HTTPException(404, f"No saved run has this sense of “{change.word.form}”. Reload the page.")
        return change.sense
    senses = senses_between(site, change.word, other) if change.may_ask else []
    if len(senses) > 1:
        question = f"For which sense of “{senses[0].headword.form}”?"
        raise _DoubtError(question, [(f"{one.number}. {one.gloss}", {"sense": one.key}) for one in senses])
    return senses[0].key if senses else ""


class _Step:
    """The changes of one request, and what they displace."""

    def __init__(self, site: Site, edit: Transaction, posted: list[_Posted], reviewer: str) -> None:
        self._site, self._edit, self._reviewer = site, edit, reviewer
        self._was_shown = {
            change.key: change.seen == token_of(self._held(change))
            for change in posted
            if change.seen is not None
        }
        """For each key that the page spoke of, whether it showed the verdict that was there."""
        self.clashes: list[str] = []
        """Warnings of verdicts that the page did not show."""
        self.overruled: list[str] = []
        """Warnings of other reviewers' verdicts that it did show."""

    def take(self, change: _Posted) -> str:
        """Make a change. Return what it has done, if that is more than the page can know."""
        held = self._held(change)
        self._check_is_known(change, held)
        if change.choice == _SKIPPED:
            self._edit.skip(change.key)
            return ""
        # A withdrawal takes away the verdict that holds, which may be one on every sense.
        sense = held.sense if held and change.choice == "" else change.sense
        key, new = verdict_key(change.word, change.other, sense), change.restored
        if change.choice is not None:
            new = self._edit.chosen(change.word, change.other, change.choice, self._reviewer, sense)
        if change.gently and change.choice and new and held and not new.disagrees_with(held):
            return ""
        unseen, overruled = self._displaced(change, held, new)
        outcome = "That stays." if change.gently else "You have replaced that."
        self.clashes += [f"Since this page was drawn, {text}. {outcome}" for text in unseen]
        if unseen and change.gently:
            return ""
        self.overruled += [f"{text}. {outcome}" for text in overruled]
        self._edit.put(key, new, overruling=bool(unseen or overruled))
        if change.choice == "":
            return self._after_withdrawal(change, sense)
        return f"{change.word.form} → {change.other.form}: added" if change.choice == "added" else ""

    def _held(self, change: _Posted) -> Verdict | None:
        if change.choice is None:
            return self._edit.get(change.key)
        return self._edit.holding(change.word, change.other, change.sense)

    def _check_is_known(self, change: _Posted, held: Verdict | None) -> None:
        if held or change.choice in (None, "added") or (change.choice == "" and change.seen is not None):
            return
        if not self._site.is_inferred(change.word, change.other, change.sense):
            raise HTTPException(404, "No saved run holds this pair of words.")

    def _displaced(
        self, change: _Posted, held: Verdict | None, new: Verdict | None
    ) -> tuple[list[str], list[str]]:
        """Describe what a change displaces: what its page did not show, and others' work that it did."""
        unseen, undone = [], []
        is_undone = held is not None and (new is None or new.disagrees_with(held))
        agrees = held is not None and not is_undone and change.choice is not None
        is_harmless = held is None or not is_undone or held.reviewer == self._reviewer
        if not (agrees or self._was_shown.get(change.key, is_harmless)):
            unseen.append(described((change.word, change.other), held))
        elif held and is_undone:
            undone.append(held)
        for rival in self._edit.rivals(new):
            is_star = change.star in [list(word) for word in rival.pair]
            if self._was_shown.get(rival.key, is_star):
                undone.append(rival)
            else:
                unseen.append(described(rival.ends(change.word.language), rival))
        of_others = [one for one in undone if one.reviewer != self._reviewer and not change.gently]
        return unseen, [described(one.ends(change.word.language), one) for one in of_others]

    def _after_withdrawal(self, change: _Posted, withdrawn_sense: str) -> str:
        words = f"{change.word.form} → {change.other.form}"
        left = self._held(change)
        if left:
            by = f" of {left.reviewer}" if left.reviewer else ""
            return f"{words} is {mark_of(left, change.word)} again, by an earlier verdict{by}"
        is_wider = change.sense and not withdrawn_sense
        return f"{words}: verdict withdrawn for every sense" if is_wider else f"{words}: verdict withdrawn"
