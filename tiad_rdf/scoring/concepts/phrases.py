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
_KIN = "father|mother|parent|brother|sister|sibling|son|daughter|child|husband|wife|spouse"
_KINSHIP = re.compile(
    rf"(?:\w+ )?(?P<first>{_KIN})['’]s (?:\w+ )?(?P<second>{_KIN})|(?:\w+['’]s ){{2,}}(?:{_KIN})",
    re.IGNORECASE,
)
_RELATIVES = {
    ("father", "mother", "parent"): {
        "brother": "uncle",
        "sister": "aunt",
        "father": "grandfather",
        "mother": "grandmother",
    },
    ("brother", "sister", "sibling"): {
        "son": "nephew",
        "daughter": "niece",
        "husband": "brother-in-law",
        "wife": "sister-in-law",
    },
    ("son", "daughter", "child"): {
        "son": "grandson",
        "daughter": "granddaughter",
        "child": "grandchild",
        "husband": "son-in-law",
        "wife": "daughter-in-law",
    },
    ("husband", "wife", "spouse"): {
        "father": "father-in-law",
        "mother": "mother-in-law",
        "brother": "brother-in-law",
        "sister": "sister-in-law",
    },
}
_ENGLISH_COPULA = re.compile(r"(be|become) \w+$", re.IGNORECASE)
_COPULAS = {
    "da": ("være {}", "blive {}"),
    "de": ("{} sein", "{} werden"),
    "es": ("estar {}", ""),
    "fr": ("être {}", "devenir {}"),
    "it": ("essere {}", "diventare {}"),
    "nb": ("være {}", "bli {}"),
    "nl": ("{} zijn", "{} worden"),
    "pt": ("estar {}", "ficar {}"),
    "sv": ("vara {}", "bli {}"),
    "tr": ("{} olmak", "{} olmak"),
}
"""How to say `be` and `become` with an adjective in its dictionary form."""


def with_copula(adjective: str, language: str, term: str) -> str:
    """Return `être lourd` for the term `be heavy`, or "" if the term is not such or the verb is not sure."""
    verb = _ENGLISH_COPULA.match(term)
    if not verb or language not in _COPULAS:
        return ""
    be, become = _COPULAS[language]
    if term.endswith(("ed", "en")):
        become = ""  # To become broken is to break, in most languages.
    # Spanish and Portuguese choose between two verbs by meaning, but a participle takes estar.
    if language in ("es", "pt") and not adjective.endswith(("ado", "ido")):
        be = ""
    return (be if verb[1].lower() == "be" else become).format(adjective)


def plain_forms(phrase: str, language: str, pos: str) -> Iterator[tuple[str, str]]:
    """Yield what a phrase means without its empty words, with a part of speech: `sick` for `be sick`."""
    bare = _PLACEHOLDERS.sub("", phrase)
    if bare != phrase:
        yield bare, pos
    stative = _COPULA.fullmatch(bare)
    if stative:
        yield next(filter(None, stative.groups())), "adjective"
    relative = _relative(phrase) if language == "en" else ""
    if relative:
        yield relative, "noun"
    if language == "ar" and phrase.startswith("ال"):
        yield phrase.removeprefix("ال"), pos
    if language == "es" and re.search("[aeií]rse$", phrase):
        yield phrase.removesuffix("se"), "verb"


def verb_form(phrase: str) -> str:
    """Return the inflected verb that an English term stands for, as `running` and `get broken` do, or ""."""
    found = re.fullmatch(r"(\w{3,}ing)|(?:get|become) (\w+e[dn])", phrase)
    return found[1] or found[2] if found else ""


def _relative(phrase: str) -> str:
    """Return the word for a relative who is named by two steps: `uncle` for `mother's brother`."""
    steps = _KINSHIP.fullmatch(phrase)
    if not steps or not steps["first"]:
        return ""
    first, second = steps["first"].lower(), steps["second"].lower()
    return next((names.get(second, "") for firsts, names in _RELATIVES.items() if first in firsts), "")


def heads(phrase: str, language: str, pos: str) -> Iterator[tuple[str, str]]:
    """Yield ever shorter parts that may stand for a phrase, as `china jar` does for `large china jar`."""
    # No part of a name stands for it, and a mother's brother is no brother.
    if pos == "properNoun" or _KINSHIP.fullmatch(phrase):
        return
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
