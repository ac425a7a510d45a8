"""POST /verdicts: the changes that the pages send.

A change is `{"words": [[form, pos, language], [...]], "verdict": one of CHOICES}`. It may come alone, or in
`{"changes": [...]}`, which is answered with what was done. There a change may also have:

- `seen`, the token of the verdict that the page showed. If the store has another, the reply warns.
- `gently`, which leaves that other verdict as it is.
- `restore`, in place of `verdict`: a token to put back, with its provenance.
"""

import json
from typing import Any, NamedTuple

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from tiad_rdf.model.normal import find_language, normal_form
from tiad_rdf.model.pos import find_pos
from tiad_rdf.model.verdicts import Verdict
from tiad_rdf.model.words import Word
from tiad_rdf.web.protocol import read_upload
from tiad_rdf.web.review.changes import CHOICES, added_word, editing, history
from tiad_rdf.web.review.guard import posting
from tiad_rdf.web.site import Site
from tiad_rdf.web.verdicts import token_of, verdict_in


class _Posted(NamedTuple):
    word: Word
    other: Word
    choice: str | None
    """None if `restored` is to be put back."""
    restored: Verdict | None
    seen: str | None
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
        return _Posted(word, other, choice, None, change.get("seen"), bool(change.get("gently")))
    if word.language == other.language or not all(map(_is_normal, (word, other))):
        raise ValueError(change)
    return _Posted(word, other, None, verdict_in(change["restore"], word, other), change["seen"], True)


def _is_normal(word: Word) -> bool:
    is_tagged = find_pos(word.pos) == word.pos and find_language(word.language) is not None
    return (
        is_tagged and word.language.replace("-", "").isalnum() and "" != word.form == normal_form(word.form)
    )


def _apply(site: Site, posted: list[_Posted]) -> dict[str, object]:
    warnings = []
    for place, (word, typed, choice, *_) in enumerate(posted):
        if choice == "added":
            other = added_word(site, word, typed._replace(pos=find_pos(typed.pos) or ""))
            posted[place] = posted[place]._replace(other=other)
            if not site.homographs(other):
                warnings.append(f"No source dictionary has “{other.form}”, so check its spelling.")
    with editing(site) as edit:
        for word, other, choice, restored, seen, gently in posted:
            held = edit.held(word, other)
            if seen is not None and seen != token_of(held):
                outcome = "That stays." if gently else "You have replaced that, and Undo brings it back."
                warnings.append(f"Since this page was drawn, {history(word, other, held)}. {outcome}")
                if gently:
                    continue
            if choice is None:
                edit.put(word, other, restored)
            elif held or choice == "added" or site.is_inferred(word, other):
                edit.choose(word, other, choice, site.settings.reviewer)
            elif choice or seen is None:
                raise HTTPException(404, "No saved run holds this pair of words.")
    return {"changes": [change._asdict() for change in edit.changes], "warnings": warnings}
