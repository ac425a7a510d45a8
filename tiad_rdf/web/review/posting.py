"""POST /verdicts: the changes that the pages send.

A change is `{"words": [[form, pos, language], [...]], "verdict": one of CHOICES}`. It may come alone, or in
`{"changes": [...]}`, which is answered with what was done. There a change may also have:

- `seen`, the token of the verdict that the page showed, and `star`, the preferred translation that it showed.
  If the change displaces anything else, or another reviewer's work, the reply warns.
- `gently`, which leaves what the page did not show as it is.
- `restore`, in place of `verdict`: a token to put back, with its provenance.
"""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from tiad_rdf.model.normal import find_language, normal_form
from tiad_rdf.model.pos import find_pos
from tiad_rdf.model.verdicts import Verdict, VerdictKey, described, verdict_key
from tiad_rdf.model.words import Word
from tiad_rdf.store.verdicts import Transaction
from tiad_rdf.web.access import posting
from tiad_rdf.web.endpoint.protocol import read_upload
from tiad_rdf.web.site import Site
from tiad_rdf.web.verdicts import token_of, verdict_in

CHOICES = ("accepted", "rejected", "preferred", "added", "")
"""The last withdraws a verdict."""
LONGEST_WORD = 200
"""Characters in a word that a reviewer adds."""


class _Posted(NamedTuple):
    word: Word
    other: Word
    choice: str | None
    """None if `restored` is to be put back."""
    restored: Verdict | None
    seen: str | None
    star: object
    gently: bool


async def post_verdicts(request: Request) -> Response:
    site = posting(request)
    try:
        body = json.loads(await read_upload(request))
        posted = [_parsed(change) for change in body.get("changes", [body])]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise HTTPException(400, "This is not a verdict on two words.") from None
    reply = await run_in_threadpool(_apply, site, posted)
    return JSONResponse(reply) if "changes" in body else Response(status_code=204)


def _parsed(change: dict[str, Any]) -> _Posted:
    word, other = (Word(*map(str, one)) for one in change["words"])
    "".join(word + other).encode()  # JSON can hold half of a surrogate pair, and no file can.
    if "restore" not in change:
        choice = CHOICES[CHOICES.index(change["verdict"])]
        return _Posted(
            word, other, choice, None, change.get("seen"), change.get("star"), bool(change.get("gently"))
        )
    if word.language == other.language or not all(map(_is_normal, (word, other))):
        raise ValueError(change)
    return _Posted(word, other, None, verdict_in(change["restore"], word, other), change["seen"], None, True)


def _is_normal(word: Word) -> bool:
    is_tagged = find_pos(word.pos) == word.pos and find_language(word.language) is not None
    return (
        is_tagged and word.language.replace("-", "").isalnum() and "" != word.form == normal_form(word.form)
    )


def _apply(site: Site, posted: list[_Posted]) -> dict[str, object]:
    warnings: list[str] = []
    changes: list[dict[str, object]] = []
    for place, (word, typed, choice, *_) in enumerate(posted):
        if choice == "added":
            other = added_word(site, word, typed._replace(pos=find_pos(typed.pos) or ""), warnings)
            posted[place] = posted[place]._replace(other=other, seen=None)
    seen, reviewer = {verdict_key(one.word, one.other): one.seen for one in posted}, site.settings.reviewer
    with site.verdicts.edit(changes) as edit:
        for change in posted:
            word, other, choice = change[:3]
            is_known = edit.get(verdict_key(word, other)) or site.is_inferred(word, other)
            if not (is_known or choice in (None, "added") or (not choice and change.seen is not None)):
                raise HTTPException(404, "No saved run holds this pair of words.")
            new = change.restored if choice is None else edit.chosen(word, other, choice, reviewer)
            unseen, overruled = _displaced(edit, change, new, seen, reviewer)
            outcome = "That stays." if change.gently else "You have replaced that, and Undo brings it back."
            warnings += [f"Since this page was drawn, {text}. {outcome}" for text in unseen]
            if not (unseen and change.gently):
                warnings += [f"{text}. {outcome}" for text in overruled]
                edit.put(verdict_key(word, other), new, overruling=bool(unseen or overruled))
    return {"changes": changes, "warnings": warnings}


def _displaced(
    edit: Transaction,
    change: _Posted,
    new: Verdict | None,
    seen: Mapping[VerdictKey, str | None],
    reviewer: str,
) -> tuple[list[str], list[str]]:
    """Describe what a change displaces: what its page did not show, and other reviewers' work that it did."""
    unseen, overruled = [], []
    for words, held in edit.displaced(verdict_key(*change[:2]), new).items():
        is_undone = held is not None and (new is None or new.contradicts(held))
        if seen.get(words) is not None:
            is_seen = seen[words] == token_of(edit.before.get(words, held))
        else:
            is_seen = not is_undone or (
                change.star in [*map(list, words.pair)] and words != verdict_key(*change[:2])
            )
        text = described(words.ends(change.word.language), held)
        if not is_seen:
            unseen.append(text)
        elif held and is_undone and held.reviewer != reviewer and not change.gently:
            overruled.append(text)
    return unseen, overruled


def added_word(site: Site, word: Word, typed: Word, warnings: list[str]) -> Word:
    """Return the translation that a reviewer means: a known word where one fits, or else a new one."""
    typed = typed._replace(form=normal_form(typed.form))
    if not 0 < len(typed.form) <= LONGEST_WORD:
        raise HTTPException(400, f"A translation must have from 1 to {LONGEST_WORD} characters.")
    if not any(run.other_language(word) == typed.language for run in site.runs.values()):
        raise HTTPException(404, f"No saved run is between {word.language} and {typed.language}.")
    if word not in site.homographs(word):
        raise HTTPException(
            404, f"The store has no word “{word.form}” with this part of speech and language."
        )
    known = site.homographs(typed)
    if not known:
        warnings.append(f"No source dictionary has “{typed.form}”, so check its spelling.")
    fitting = [other for other in known if not other.pos or not typed.pos]
    return fitting[0] if typed not in known and len(fitting) == 1 else typed
