"""From text to lemmas, in the same way for a corpus's documents and a dictionary's words."""

import logging
import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING

from tiad_rdf.model.normal import LONG_SIGNS

if TYPE_CHECKING:
    from simplemma.strategies.dictionaries import DictionaryFactory

log = logging.getLogger(__name__)

MAX_TOKEN = 64
"""Characters in a token that is lemmatised. Longer ones are not words."""
_MOST_LISTS = 128
"""More than simplemma has languages. By default it keeps eight, and a server reads more in turn."""

# simplemma files Croatian, Bosnian, Montenegrin and Serbian together.
_SIMPLEMMA_CODES = dict.fromkeys(("bs", "cnr", "hr", "sh", "sr"), "hbs")

# Catalan's l·l is also typed with ŀ, a bullet or a full stop.
_GEMINATE = re.compile("l[.•‧∙⋅]l(?=[aeiouàèéíïòóúü])|ŀl")
# Soft hyphens and word joiners stand inside words.
_INVISIBLE = re.compile("[\u00ad\u2060\ufeff]")


@cache
def _token_pattern() -> re.Pattern[str]:
    # Python's \w leaves out combining marks, which are the vowels of Indic scripts.
    marks = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")
    return re.compile(rf"[\w{marks}]+(?:(?<=l)·l[\w{marks}]*)*")


def tokenise(text: str, language: str) -> list[str]:
    """Split text into lower-case words. Apostrophes and hyphens divide words; the dot of `l·l` does not."""
    if text.isascii() and text.isalpha():
        return [text.lower()]
    text = unicodedata.normalize("NFC", LONG_SIGNS.sub(" ", _INVISIBLE.sub("", text))).lower()
    if language == "ca":
        text = _GEMINATE.sub("l·l", text)
    # U+02BC is an apostrophe that Unicode classes as a letter.
    return _token_pattern().findall(text.replace("_", " ").replace("\u02bc", " "))


@cache
def lemmatiser(language: str, *, compact: bool = False) -> Callable[[str], str]:
    """Return the function from a token to its lower-case lemma: the token itself, if none is known.

    A `compact` one loads faster and takes far less memory, and is slower on each token.
    """
    import simplemma
    from simplemma.strategies import DefaultStrategy

    code = _simplemma_code(language)
    strategy = DefaultStrategy(dictionary_factory=_lists(compact=compact))
    lemmatise = simplemma.Lemmatizer(cache_max_size=0, lemmatization_strategy=strategy).lemmatize
    try:
        lemmatise("a", code)
    except ValueError:
        log.debug("There is no lemmatiser for %s, so its words are counted as they are written.", language)
        return str
    return lambda token: lemmatise(token, code).lower() if len(token) <= MAX_TOKEN else token


def inflected_forms(language: str, *, compact: bool = False) -> Mapping[str, str]:
    """Return the lemma of each form that the lemmatiser lists for a language, which may be none."""
    try:
        return _lists(compact=compact).get_dictionary(_simplemma_code(language))
    except ValueError:
        return {}


def _lists(*, compact: bool) -> "DictionaryFactory":
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    return _compact_lists() if compact else DefaultDictionaryFactory()


@cache
def _compact_lists() -> "DictionaryFactory":
    """Return the one holder of the compact lists, so that each is loaded once."""
    from simplemma.strategies.dictionaries import StreamDictionaryFactory

    return StreamDictionaryFactory(cache_max_size=_MOST_LISTS)


def _simplemma_code(language: str) -> str:
    return _SIMPLEMMA_CODES.get(language.partition("-")[0], language)
