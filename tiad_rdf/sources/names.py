"""Languages as people give them in file names and column headings."""

import logging
import re
import unicodedata

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.normal import find_language

_log = logging.getLogger(__name__)

# In English, the language itself, and the pivots' and TIAD's other languages; without accents.
_NAMES = {
    "an": "aragonese aragones aragonais",
    "ar": "arabic arabe",
    "ast": "asturian asturianu asturiano asturien",
    "br": "breton brezhoneg",
    "ca": "catalan catala catalao katalanisch",
    "cs": "czech cestina",
    "cy": "welsh cymraeg",
    "da": "danish dansk",
    "de": "german deutsch aleman allemand alemao alemany",
    "el": "greek",
    "en": "english ingles anglais angles englisch inglese",
    "eo": "esperanto",
    "es": "spanish espanol castellano espagnol espanhol espanyol castella spanisch spagnolo",
    "eu": "basque euskara euskera vasco",
    "fi": "finnish suomi",
    "fr": "french francais frances franzosisch francese",
    "ga": "irish gaeilge",
    "gl": "galician galego gallego galicien gallec",
    "hi": "hindi",
    "hu": "hungarian magyar",
    "it": "italian italiano italien italia italienisch",
    "ja": "japanese",
    "ko": "korean",
    "la": "latin",
    "nl": "dutch nederlands",
    "oc": "occitan occitano occita",
    "pl": "polish polski",
    "pt": "portuguese portugues portugais portugiesisch portoghese",
    "ro": "romanian romana rumano roumain",
    "ru": "russian",
    "sc": "sardinian sardu sardo",
    "sv": "swedish svenska",
    "tr": "turkish turkce",
    "uk": "ukrainian",
    "zh": "chinese",
}
_BY_NAME = {name: language for language, names in _NAMES.items() for name in names.split()}
# Most three-letter words are some language's code, so a bare one counts only if it stands for a two-letter
# code or is one of these, which have Apertium dictionaries.
_WITHOUT_SHORT_CODE = frozenset({"ast", "crh", "hsb", "lld", "scn", "sma", "smj", "smn", "szl"})

_ANNOUNCED = re.compile(r"^(?:apertium|tran(?:slation|s)?set|trans(?![a-z]))", re.IGNORECASE)
_REGION = re.compile(r"(?<![A-Za-z])([a-z]{2,3})[-_](?:[A-Z]{2}|[0-9]{3})(?![A-Za-z0-9])")


def plain_letters(text: str) -> str:
    """Return text without its accents, and with full-width letters as ordinary ones."""
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def named_language(text: str) -> str | None:
    """Return the language that a name such as `Spanish` or a familiar code such as `es` or `spa` gives."""
    language = _BY_NAME.get(plain_letters(text).lower()) or find_language(text)
    primary = (language or "").partition("-")[0]
    return language if len(primary) == 2 or primary in _WITHOUT_SHORT_CODE else None


def languages_in_name(name: str) -> tuple[str, str] | None:
    """Return the two languages that a file's name gives, or None if it gives no clear pair.

    The last pair counts, since Apertium names a file after its package and then after its own two sides:
    `apertium-eng-spa.spa-eng.dix` has Spanish on the left.
    """
    segments = _REGION.sub(r"\1", plain_letters(name)).split(".")
    announced = bool(_ANNOUNCED.match(name)) or "dix" in segments[1:]
    pairs = [pair for segment in segments for pair in _pairs(segment, announced)]
    return pairs[-1] if pairs else None


def settle_languages(file: InputFile, languages: tuple[str, str] | None) -> tuple[str, str] | None:
    """Return the languages in a file's name or else the user's, which are for the files that name none."""
    named = languages_in_name(file.plain_name)
    if named and languages == named[::-1]:
        _log.warning(
            "%s is read as %s-%s, as its name says. If that is wrong, rename it.", file.label, *named
        )
    return named or languages


def _pairs(segment: str, announced: bool) -> list[tuple[str, str]]:
    # Blanks go between the words of TransSetEN-ES and EnglishSpanish.
    words = re.findall("[A-Za-z]+", re.sub("(?<=[a-z]{2})(?=[A-Z])", " ", _ANNOUNCED.sub("", segment, 1)))
    # `es-ast` after "apertium-" can only be two codes, however rare their languages.
    if announced and len(words) == 2 and all(len(word) <= 3 for word in words):
        runs = [[find_language(word) or "" for word in words]]
    else:
        runs = _runs(words)
    return [(run[0], run[1]) for run in runs if len(run) == 2 and all(run) and run[0] != run[1]]


def _runs(words: list[str]) -> list[list[str]]:
    """Group the languages that follow one another."""
    runs: list[list[str]] = [[]]
    for position, word in enumerate(word.lower() for word in words):
        # Burmese and Tongan have codes that are also English words: my-en-es, my-cat, en-to-fr.
        if word == "my" and position == 0 and (len(words) != 2 or len(words[1]) != 2):
            continue
        if word == "to" and 0 < position < len(words) - 1:
            continue
        if language := named_language(word):
            runs[-1].append(language)
        else:
            runs.append([])
    return runs
