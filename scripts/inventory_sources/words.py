"""Words as a dictionary would print them: in the language's script, with no debris, and in one spelling."""

import re
import unicodedata
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise

from tiad_rdf.inventory.lexicon import WordLink
from tiad_rdf.inventory.spelling import without_optional_marks

MAX_WORDS = 5
"""In a phrase. A longer one is an explanation or a proverb."""

_LATIN = "A-Za-zÀ-ÖØ-öø-ɏɓɗḀ-ỿ\u0300-\u0304\u0323ʼ"
_HAN = "\u3400-\u9fff々"
_ARABIC = "\u0621-\u064a\u0654\u066e-\u06d3\u06d5\u200c"
_LETTERS = {
    **dict.fromkeys(("ar", "fa", "ur"), _ARABIC),
    **dict.fromkeys(("bg", "ru", "uk"), "\u0400-\u04ffʼ"),
    **dict.fromkeys(("hi", "mr"), "\u0900-\u0963\u0971-\u097f\u200c\u200d"),
    "bn": "\u0980-\u09ff\u200c\u200d",
    "ca": _LATIN + "·",
    "el": "\u0386-\u03ce",
    "en": _LATIN + "0-9",
    "he": '\u05d0-\u05f4\u05be"',
    "ja": _HAN + "\u3041-\u30ff",
    "km": "\u1780-\u17dd",
    "ko": "\uac00-\ud7a3",
    "my": "\u1000-\u109f",
    "ta": "\u0b80-\u0bff",
    "te": "\u0c00-\u0c7f\u200c",
    "th": "\u0e01-\u0e3a\u0e40-\u0e4e",
    "zh": _HAN,
}
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\ufeff]")
_HYPHEN = re.compile(r"(?<=\w) -(?=\w)|(?<=\w)- (?=\w)")
_TONES = re.compile("(?<=[aeiourAEIOUR])[\u0300\u0301\u0304\u030f\u0311\u0302]+")
# What editors write in a table that has no translation to give.
_REMARK = re.compile(
    r"\b(?:[Uu]sed?|usually|equivalent|translat(?:ed|ion)|[Ss]ee also|the|with|followed|depending|something|"
    r"someone|genitive case|dative case|no exact|not|Please|or)\b.* |"
    r" .*\b(?:the|with|used|equivalent|form of|depends|doesn't|direct object|when|which|noun|adjective)\b|"
    r"^very "
)
_RESPELT = {
    "ro": str.maketrans("şţŞŢ", "șțȘȚ"),
    "fa": str.maketrans("يك", "یک"),
    "ur": str.maketrans("يك", "یک"),
}


@cache
def _word_pattern(language: str) -> re.Pattern[str]:
    letters = f"[{_LETTERS.get(language, _LATIN)}]+"
    joiner = "" if language == "zh" else "[-' ]|' "
    return re.compile(f"'?{letters}(?:(?:{joiner}){letters})*'?" if joiner else letters)


def printed(text: str, language: str) -> str:
    """Return a source's word as a dictionary would print it, or "" if it is no word of the language."""
    form = " ".join(text.split()).strip("!?¡¿.。！？؟ ")
    if not form.isascii():
        form = without_optional_marks(_INVISIBLE.sub("", form)).replace("’", "'")
        form = form.translate(_RESPELT.get(language, {}))
        if language == "sh":
            form = unicodedata.normalize("NFC", _TONES.sub("", unicodedata.normalize("NFD", form)))
    if " " in form:
        form = _HYPHEN.sub("-", form)
        if form.count(" ") >= MAX_WORDS or (language != "en" and _REMARK.search(form)):
            return ""
    is_word = len(form) < 50 and _word_pattern(language).fullmatch(form)
    return form if is_word and not unicodedata.category(form[0]).startswith("M") else ""


def in_one_spelling(links: list[WordLink], english: dict[int, set[str]]) -> list[WordLink]:
    """Respell `coeur` as `cœur`, and `еж` as `ёж`. `english` has the English words of each concept.

    Two such spellings are one word if they mostly translate the same English, which `небо` and `нёбо` do not.
    """
    concepts = defaultdict(list)
    for link in links:
        concepts[link.form].append(link.concept)
    careful = {}
    for form in concepts:
        plain = form.replace("œ", "oe").replace("Œ", "Oe").replace("ё", "е").replace("Ё", "Е")
        if plain != form and plain in concepts:
            rarer, commoner = sorted((concepts[form], concepts[plain]), key=len)
            meanings = {word for concept in commoner for word in english.get(concept, ())}
            shared = sum(not meanings.isdisjoint(english.get(concept, ())) for concept in rarer)
            if "œ" in form.lower() or 2 * shared > len(rarer) or len(concepts[plain]) == 1:
                careful[plain] = form
    return [link._replace(form=careful[link.form]) if link.form in careful else link for link in links]


def in_usual_case(links: list[WordLink], english: dict[int, set[str]], language: str) -> list[WordLink]:
    """Put a word in lower case if all the English for its concept is, since its capital is then a slip."""
    if language in ("de", "en"):
        return links
    respelt = []
    for link in links:
        has_capital = link.form[0].isupper() and link.form[1:].islower()
        is_slip = has_capital and all(word.islower() for word in english.get(link.concept, ["No English"]))
        if is_slip and not (language == "tr" and link.form[0] in "Iİ"):
            link = link._replace(form=link.form.lower())
        respelt.append(link)
    return respelt


class ChineseScripts:
    """Converts between the two scripts of Chinese, as learnt from tables that give a word in both."""

    def __init__(self, listed: list[list[str]]) -> None:
        adjacent = Counter(pair for forms in listed for pair in pairwise(forms) if _may_be_one_word(*pair))
        characters = Counter(pair for words in adjacent for pair in zip(*words, strict=True))
        to_simplified: dict[str, str] = {}
        to_traditional: dict[str, str] = {}
        for (old, new), count in characters.most_common():
            # Two synonyms may stand side by side too, so a character that both scripts have needs more proof.
            if not _is_simplified(old) or count >= 8:
                to_simplified.setdefault(old, new)
            if to_simplified.get(old, old) == new and _is_traditional(old):
                to_traditional.setdefault(new, old)
        self._to_simplified = str.maketrans(to_simplified)
        self._to_traditional = str.maketrans(to_traditional)
        # One simplified character may stand for several, so a whole word that the tables give counts first.
        self._traditional_words: dict[str, str] = {}
        for (old_word, new_word), _ in adjacent.most_common():
            if self.simplified(old_word) == new_word and all(map(_is_traditional, old_word)):
                self._traditional_words.setdefault(new_word, old_word)

    def simplified(self, form: str) -> str:
        return form.translate(self._to_simplified)

    def traditional(self, form: str) -> str:
        return self._traditional_words.get(form) or form.translate(self._to_traditional)


def _may_be_one_word(traditional: str, simplified: str) -> bool:
    is_converted = all(map(_is_simplified, simplified)) and not all(map(_is_simplified, traditional))
    return len(traditional) == len(simplified) and is_converted


@cache
def _is_simplified(character: str) -> bool:
    return bool(character.encode("gb2312", "ignore"))


def _is_traditional(character: str) -> bool:
    return bool(character.encode("big5", "ignore"))
