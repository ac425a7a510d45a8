"""Shorter forms of a phrase that the inventory may have, when it lacks the phrase itself."""

import re
from collections.abc import Iterator

_COPULA = re.compile(
    r"(?:be|become|get|being|feel|être|devenir|ser|estar|ficar|ponerse|быть|стать|menjadi|yang) "
    r"(?:an? )?(.+)|(.+) (?:sein|werden|olmak)|(.+)[的地]",
    re.IGNORECASE,
)
_PLACEHOLDERS = re.compile(
    r" (?:someone|something|somebody|oneself|one's|each other|it|algo|alguien|alguém|"
    r"quelque chose|quelqu'un)\b|^(?:to|an?|the|se|sich) |^s'",
    re.IGNORECASE,
)
_MODIFIER = re.compile(
    r" (?:of|for|that|which|who|whose|where|when|used|made|with|without|in|on|at|from|by|to|as|and|or|"
    r"de|del|da|do|du|des|à|a|com|con|avec|para|pour|en|em|que|qui|mit|von|für|aus|zum|yang|untuk|dengan|"
    r"для|из|с|на|в) | d'"
)
_HEAD_LAST = {"bg", "cs", "da", "de", "el", "en", "fi", "hu", "nb", "nl", "ru", "sh", "sv", "uk"}
"""The languages that put an adjective before its noun, and a verb before its object."""
_ALWAYS_HEAD_LAST = {"bn", "hi", "ja", "ko", "mr", "ta", "te", "tr", "ur"}
_UNSPACED = {"ja", "km", "my", "th", "zh", "zh-Hant"}
_MAX_HEAD = 6


def plain_forms(phrase: str, language: str, pos: str) -> Iterator[tuple[str, str]]:
    """Yield what a phrase means without its empty words, with a part of speech: `sick` for `be sick`."""
    bare = _PLACEHOLDERS.sub("", phrase)
    if bare != phrase:
        yield bare, pos
    stative = _COPULA.fullmatch(bare)
    if stative:
        yield next(filter(None, stative.groups())), "adjective"
    if language == "ar" and phrase.startswith("ال"):
        yield phrase.removeprefix("ال"), pos
    if language == "es" and re.search("[aeií]rse$", phrase):
        yield phrase.removesuffix("se"), "verb"


def heads(phrase: str, language: str, pos: str) -> Iterator[tuple[str, str]]:
    """Yield ever shorter parts of a phrase that may stand for it: `china jar` and `jar` for `large china
    jar`.
    """
    phrase = _PLACEHOLDERS.sub("", phrase)
    stative = _COPULA.fullmatch(phrase)
    if stative:
        phrase, pos = next(filter(None, stative.groups())), "adjective"
    if language in _UNSPACED:
        for size in range(min(len(phrase) - 1, 2 * _MAX_HEAD), 1, -1):
            yield phrase[-size:], pos
            yield phrase[:size], pos
        return
    if pos == "verb" and language == "en":
        # A particle may follow at once, or after the object: `tie up hands`, `put a hat on`.
        words = phrase.split()
        yield from ((" ".join(part), pos) for part in (words[:3], words[:2], words[:1] + words[-1:]))
    words = _MODIFIER.split(phrase, maxsplit=1)[0].replace("-", " ").split()
    keeps_last = language in _ALWAYS_HEAD_LAST or pos in ("adjective", "adverb")
    keeps_last |= language in _HEAD_LAST and (pos != "verb" or language == "de")
    for size in range(min(len(words), _MAX_HEAD), 0, -1):
        yield " ".join(words[-size:] if keeps_last else words[:size]), pos
