"""The keys under which spellings of one word meet."""

import re
import unicodedata

# Arabic vowels and tatweel, Hebrew points, and stress marks that no letter has absorbed.
_OPTIONAL_MARKS = re.compile("[\u064b-\u0652\u0670\u0640\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7]")
_STRESS = re.compile("(?<=[\u0400-\u04ff])[\u0300\u0301]")
_JOINERS = re.compile("[-\u2010\u2011 \u200c\u200d]")
_VARIANTS = str.maketrans(
    {"œ": "oe", "ё": "е", "’": "'", "ʼ": "'", "أ": "ا", "إ": "ا", "آ": "ا", "ی": "ي", "ک": "ك"}
    | {"ş": "ș", "ţ": "ț", "ı": "i", "\u0307": ""}
)


def without_optional_marks(text: str) -> str:
    """Return text without the stress marks and vowel points that only teaching texts print."""
    return _STRESS.sub("", _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFC", text)))


def letters_key(form: str) -> str:
    """Return the same text for `cœur` and `Coeur`, or `ёж` and `еж`. Accents and hyphens still count."""
    return form.lower() if form.isascii() else without_optional_marks(form).casefold().translate(_VARIANTS)


def spelling_key(form: str) -> str:
    """Return `letters_key` without hyphens and blanks. A lexicon is sorted and searched by it."""
    key = letters_key(form)
    return key if key.isalpha() else _JOINERS.sub("", key)
