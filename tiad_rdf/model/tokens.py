"""From text to lemmas, in the same way for a corpus's documents and a dictionary's words."""

import logging
import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import cache

from tiad_rdf.model.normal import LONG_SIGNS

log = logging.getLogger(__name__)

MAX_TOKEN = 64
"""Characters in a token that is lemmatised. Longer ones are not words."""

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
    from simplemma.strategies import DefaultStrategy, dictionaries

    code = _simplemma_code(language)
    factory = dictionaries.StreamDictionaryFactory() if compact else dictionaries.DefaultDictionaryFactory()
    strategy = DefaultStrategy(dictionary_factory=factory)
    lemmatise = simplemma.Lemmatizer(cache_max_size=0, lemmatization_strategy=strategy).lemmatize
    try:
        lemmatise("a", code)
    except ValueError:
        log.debug("There is no lemmatiser for %s, so its words are counted as they are written.", language)
        return str
    return lambda token: lemmatise(token, code).lower() if len(token) <= MAX_TOKEN else token


def inflected_forms(language: str) -> Mapping[str, str]:
    """Return the lemma of each form that the lemmatiser lists for a language, which may be none."""
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    try:
        return DefaultDictionaryFactory().get_dictionary(_simplemma_code(language))
    except ValueError:
        return {}


def _simplemma_code(language: str) -> str:
    return _SIMPLEMMA_CODES.get(language.partition("-")[0], language)
