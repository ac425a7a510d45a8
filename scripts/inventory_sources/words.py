"""Words as a dictionary would print them: in the language's script, with no debris, and in one spelling."""

import re
import unicodedata
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise

from tiad_rdf.inventory.lexicon import WordLink
from tiad_rdf.inventory.spelling import letters_key, without_optional_marks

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
    "th": "\u0e01-\u0e4e",
    "zh": _HAN,
}
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\ufeff]")
_HYPHEN = re.compile(r"(?<=\w) -(?=\w)|(?<=\w)- (?=\w)")
_TONES = re.compile("(?<=[aeiourAEIOUR])[\u0300\u0301\u0304\u030f\u0311\u0302]+")
# What editors write in a table that has no translation to give.
_REMARK = re.compile(
    r"\b(?:[Uu]sed?|usually|equivalent|translat(?:ed|ion)|[Ss]ee also|the|with|followed|depending|something|"
    r"someone|genitive case|dative case|no exact|not|Please|or)\b.* |"
    r" .*\b(?:the|with|used|equivalent|form of)\b"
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
    return form if len(form) < 50 and _word_pattern(language).fullmatch(form) else ""


def in_one_spelling(links: list[WordLink], language: str) -> list[WordLink]:
    """Respell `coeur` as `cœur` and `еж` as `ёж`, and otherwise take the commonest of two such spellings."""
    if language in ("ar", "tr"):
        return links  # Their letters_key also joins letters that tell words apart.
    counts = Counter(link.form for link in links)
    spellings = defaultdict(list)
    for form in counts:
        spellings[letters_key(form), form.islower(), form.isupper()].append(form)
    best = {}
    for forms in spellings.values():
        if len(forms) > 1 and language not in ("fa", "ur"):
            most = max(counts[form] for form in forms)
            # A spelling with œ or ё is the careful one, unless it is so rare that it is another word.
            careful = [form for form in forms if re.search("[œё]", form) and counts[form] * 6 >= most]
            best |= dict.fromkeys(forms, max(careful or forms, key=counts.__getitem__))
    return [link._replace(form=best[link.form]) if link.form in best else link for link in links]


class ChineseScripts:
    """Converts between the two scripts of Chinese, as learnt from tables that give a word in both."""

    def __init__(self, listed: list[list[str]]) -> None:
        self._traditional_words: dict[str, str] = {}
        pairs: Counter[tuple[str, str]] = Counter()
        for forms in listed:
            for traditional, simplified in pairwise(forms):
                if self._are_one_word(traditional, simplified):
                    self._traditional_words.setdefault(simplified, traditional)
                    pairs.update(zip(traditional, simplified, strict=True))
        to_simplified: dict[str, str] = {}
        to_traditional: dict[str, str] = {}
        for (traditional, simplified), _ in pairs.most_common():
            to_traditional.setdefault(simplified, traditional)
            if not _is_simplified(traditional):
                to_simplified.setdefault(traditional, simplified)
        self._simplified_words = {old: new for new, old in self._traditional_words.items()}
        self._to_simplified = str.maketrans(to_simplified)
        # A character that Big5 has as well, such as 里, may be meant as itself.
        self._to_traditional = str.maketrans(
            {
                new: old
                for new, old in to_traditional.items()
                if not _is_traditional(new) or pairs[old, new] > 20
            }
        )

    @staticmethod
    def _are_one_word(traditional: str, simplified: str) -> bool:
        if len(traditional) != len(simplified) or traditional == simplified:
            return False
        changes = [(old, new) for old, new in zip(traditional, simplified, strict=True) if old != new]
        return all(not _is_simplified(old) and _is_simplified(new) for old, new in changes)

    def simplified(self, form: str) -> str:
        return self._simplified_words.get(form) or form.translate(self._to_simplified)

    def traditional(self, form: str) -> str:
        return self._traditional_words.get(form) or form.translate(self._to_traditional)


@cache
def _is_simplified(character: str) -> bool:
    return bool(character.encode("gb2312", "ignore"))


def _is_traditional(character: str) -> bool:
    return bool(character.encode("big5", "ignore"))
