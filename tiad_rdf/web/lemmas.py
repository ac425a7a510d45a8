"""From what people type, such as `to run`, `l'eau` or `chevaux`, to the headwords that they may mean."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from typing import NamedTuple

import simplemma
from simplemma.strategies import DefaultStrategy
from simplemma.strategies.dictionaries import StreamDictionaryFactory

# The words that a headword is cited with: those before a noun, and those before a verb.
_CITED_WITH = {
    "an": ("o a os as lo la l' un una", ""),
    "ca": ("el la l' els les un una", "es s'"),
    "da": ("en et", "at"),
    "de": ("der die das ein eine", "zu sich"),
    "en": ("the a an", "to"),
    "eo": ("la", ""),
    "es": ("el la los las un una", "se"),
    "fr": ("le la l' les un une du des d'", "se s'"),
    "gl": ("o a os as un unha", "se"),
    "it": ("il lo la l' i gli le un uno una un'", "si"),
    "nb": ("en ei et", "å"),
    "nl": ("de het een", "te zich"),
    "oc": ("lo la l' los las un una", "se s'"),
    "pt": ("o a os as um uma", "se"),
    "ro": ("un o", "a se"),
    "sv": ("en ett", "att"),
}
_LOADER = ThreadPoolExecutor(1, "lemmas")


class Lemmatised(NamedTuple):
    form: str
    language: str
    pos: str
    """The likelier part of speech, or ""."""


def readings(
    text: str, languages: Sequence[str], awaited: int, seconds: float | None
) -> Iterator[Lemmatised]:
    """Yield the headwords that some text may stand for.

    A language's inflections take up to a second to load, once. Only the first `awaited` languages are waited
    for, and for no more than `seconds`. The others join in when they are ready.
    """
    loading = [_lemmatiser(language) for language in languages]
    wait(loading[:awaited], seconds)
    text = text.replace("’", "'")
    for language, lemmatiser in zip(languages, loading, strict=True):
        lemma = lemmatiser.result() if lemmatiser.done() else str
        for form, pos in [*_without_article(text, language), (text, "")]:
            words = form.split()
            # The inflected word of a phrase may be any: `took off`, `pommes de terre`, `post offices`.
            phrases = (
                " ".join([*words[:at], lemma(word), *words[at + 1 :]]) for at, word in enumerate(words)
            )
            yield from (Lemmatised(one, language, pos) for one in (form, *phrases) if one != text)


def stop_loading() -> None:
    """Drop the languages that are still to load, which Python would wait for before it exits."""
    _LOADER.shutdown(wait=False, cancel_futures=True)


def _without_article(text: str, language: str) -> Iterator[tuple[str, str]]:
    for pos, articles in zip(("noun", "verb"), _CITED_WITH.get(language, ()), strict=False):
        for article in articles.split():
            start = article if article.endswith("'") else f"{article} "
            if text.lower().startswith(start) and (rest := text[len(start) :].strip()):
                yield rest, pos


@cache
def _lemmatiser(language: str) -> Future[Callable[[str], str]]:
    return _LOADER.submit(_load, language)


def _load(language: str) -> Callable[[str], str]:
    strategy = DefaultStrategy(dictionary_factory=StreamDictionaryFactory())
    lemmatise = simplemma.Lemmatizer(cache_max_size=0, lemmatization_strategy=strategy).lemmatize
    try:
        lemmatise("a", language)
    except ValueError:
        return str
    return lambda word: lemmatise(word, language)
