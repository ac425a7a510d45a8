"""Which words some typed text may mean: as it is spelt, as an inflected form, as a start, or with a slip."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from enum import Enum
from functools import cache
from typing import NamedTuple

from tiad_rdf.model.tokens import inflected_forms, lemmatiser
from tiad_rdf.model.typed import fold, readings, with_accents
from tiad_rdf.model.words import Word
from tiad_rdf.web.pages.word_index import Hit
from tiad_rdf.web.site import Site

# Like those of slips, these costs say in powers of ten how unlikely a reading is.
_GUESSED_LEMMA = 3.5
_LISTED_LEMMA = 1.5
_UNFINISHED = 2.0
_LETTER_TO_COME = 0.2
_SIDE_LANGUAGE = 1.0
"""For a word in a language that no saved run translates from or into."""
_OTHER_ACCENTS = 1.0
_SAME_SPELLING = 0.5
"""For each better match that is spelt alike."""
_HOMOGRAPH = 1.5
"""For each of those that is in the same language."""
_MOST_NEAR = 12

_LOADER = ThreadPoolExecutor(1, "lemmas")


class Way(Enum):
    """How a word matches the text."""

    WHOLE = "whole"
    LEMMA = "lemma"
    ELSEWHERE = "elsewhere"
    """Whole or as a lemma, in another language than the chosen one."""
    NEAR = "near"
    LONGER = "longer"


class Match(NamedTuple):
    word: Word
    way: Way


class Matches(NamedTuple):
    """The words that some text may mean, the likeliest first. None comes twice."""

    sure: list[Match]
    """The words that are spelt so, and the lemmas that a main language lists the text under."""
    guesses: list[Match]
    """Near spellings, longer words, and the other lemmas and words of side languages, ranked together."""


class _Inflections(NamedTuple):
    lemma_of: Callable[[str], str]
    listed: Container[str]
    """The forms that are known to exist. The lemmatiser also guesses at others."""


class _Lemmas(NamedTuple):
    """The headwords of one language that some text may be a form of."""

    hits: list[Hit]
    is_listed: bool


def matches(site: Site, text: str, chosen: str, most_longer: int, patience: float | None) -> Matches:
    """Return the words that some text may mean. `chosen` is the language to search, or "" for all.

    The main languages are the chosen one and those of the saved runs, or else all. Their inflections take
    up to a second each to load, once, and are waited for up to `patience` seconds. Others join in when ready.
    """
    main = _main_languages(site, chosen)
    languages = list(dict.fromkeys([*main, *site.graph.languages]))
    loading = {language: _loaded(language) for language in languages}
    wait([loading[language] for language in main], patience)
    lemmas = {language: _lemmas(site, text, language, is_main=language in main) for language in languages}

    sure = _sure(site, text, chosen, main, lemmas)
    knowing = {match.word.language for match in sure}
    costs: dict[Match, float] = {}
    for hit, way in _guesses(site, text, chosen, lemmas, main, knowing, most_longer):
        side_cost = 0 if hit.word.language in main else _SIDE_LANGUAGE
        costs.setdefault(Match(hit.word, way), hit.cost + side_cost)
    ranked = sorted(costs, key=lambda match: (costs[match], match.word))
    guesses = _with_variety(sure, _distinct(ranked, seen=sure), costs)
    near = [match for match in guesses if match.way is Way.NEAR]
    left_out = set(near[_MOST_NEAR:])
    return Matches(sure, [match for match in guesses if match not in left_out])


def stop_loading() -> None:
    """Drop the languages that are still to load, which Python would wait for before it exits."""
    _LOADER.shutdown(wait=False, cancel_futures=True)


def _main_languages(site: Site, chosen: str) -> list[str]:
    main = [chosen] if chosen in site.graph.spans else []
    return list(dict.fromkeys([*main, *site.run_languages])) or list(site.graph.languages)


def _sure(site: Site, text: str, chosen: str, main: list[str], lemmas: dict[str, _Lemmas]) -> list[Match]:
    found = [Match(word, Way.WHOLE) for word in _spelt_so(site, text, main)]
    for language in main:
        if lemmas[language].is_listed:
            found += [Match(hit.word, Way.LEMMA) for hit in lemmas[language].hits]
    if chosen:
        elsewhere = [Match(match.word, Way.ELSEWHERE) for match in found if match.word.language != chosen]
        return _distinct([*(match for match in found if match.word.language == chosen), *elsewhere])
    as_typed = [match for match in found if match.word.form.casefold() == text.casefold()]
    if any(match.word.language in main for match in as_typed):
        return _distinct(found)
    # A slip often spells a word of some side language, and several of those would bury the word meant.
    likeliest = as_typed[0] if as_typed else None
    return _distinct(match for match in found if match.word.language in main or match == likeliest)


def _with_variety(sure: list[Match], guesses: list[Match], costs: dict[Match, float]) -> list[Match]:
    """Rank guesses again, so that one spelling's many entries leave the first places to other spellings."""
    earlier = Counter((fold(match.word.form), match.word.language) for match in sure)
    spellings = Counter(fold(match.word.form) for match in sure)
    varied = {}
    for match in guesses:
        spelling = fold(match.word.form)
        homographs = earlier[spelling, match.word.language]
        varied[match] = costs[match] + _HOMOGRAPH * homographs + _SAME_SPELLING * spellings[spelling]
        earlier[spelling, match.word.language] += 1
        spellings[spelling] += 1
    return sorted(guesses, key=lambda match: varied[match])


def _spelt_so(site: Site, text: str, main: Container[str]) -> list[Word]:
    """Return the words that are spelt so, but for accents and case. Those of saved runs come first."""

    def order(word: Word) -> tuple[bool, bool, bool]:
        return not site.runs_of(word), word.language not in main, not _is_as_typed(word.form, text)

    return sorted(site.spelt(text), key=order)


def _is_as_typed(form: str, text: str) -> bool:
    """Tell whether a form is the text, or is one with accents where the text may have been typed without."""
    may_lack_accents = text.isascii() and not form.isascii()
    return form == text or (may_lack_accents and form[0].isupper() == text[0].isupper())


def _lemmas(site: Site, text: str, language: str, *, is_main: bool) -> _Lemmas:
    loading = _loaded(language)
    inflections = loading.result() if loading.done() else _Inflections(str, ())
    accented, most_accents = site.accented.get(language, []), 2 if is_main else 1
    ranked = []
    for reading in readings(text, language, inflections.lemma_of, accented, most_accents):
        for hit in site.equal(reading.form):
            word = hit.word
            if word.language == language and (word.pos == reading.pos or not reading.needs_pos):
                misfits = reading.needs_pos, word.pos != reading.pos, word.form != reading.form
                ranked.append((misfits, hit))
    hits = [hit for _, hit in sorted(ranked)]
    if not hits:
        return _Lemmas([], is_listed=False)
    # Several words seldom spell a headword by chance, so `took off` and `l'eau` count as listed.
    is_phrase = any(sign in text for sign in " '’")
    spellings = {text, *with_accents(text.lower(), accented, most_accents)}
    return _Lemmas(hits, is_phrase or any(form in inflections.listed for form in spellings))


def _guesses(
    site: Site,
    text: str,
    chosen: str,
    lemmas: dict[str, _Lemmas],
    main: Container[str],
    knowing: set[str],
    most_longer: int,
) -> Iterator[tuple[Hit, Way]]:
    """Yield the less sure readings with their costs. `knowing` holds the languages that have such a word."""
    is_known = any(language in main for language in knowing)
    for hit in site.equal(text):
        yield Hit(hit.cost + (0 if hit.word.form == text else _OTHER_ACCENTS), hit.word), Way.WHOLE
    for language, found in lemmas.items():
        is_wanted = chosen in ("", language)
        cost = _LISTED_LEMMA if found.is_listed else _GUESSED_LEMMA
        for hit in found.hits:
            yield Hit(hit.cost + cost, hit.word), Way.LEMMA if is_wanted else Way.ELSEWHERE
        if is_wanted and language not in knowing and (language in main or not is_known):
            most_slips = 2 if language == chosen or (language in main and not is_known) else 1
            for index in site.indexes():
                yield from ((hit, Way.NEAR) for hit in index.resembling(text, language, most_slips))
    for index in site.indexes():
        for hit in index.starting(text, chosen, most_longer + len(index.equal(text))):
            cost = _UNFINISHED + _LETTER_TO_COME * (len(hit.word.form) - len(text) - 1)
            yield Hit(hit.cost + cost, hit.word), Way.LONGER


def _distinct(found: Iterable[Match], seen: Iterable[Match] = ()) -> list[Match]:
    """Keep each word's first match, unless the word has been seen."""
    seen_words = {match.word for match in seen}
    first: dict[Word, Match] = {}
    for match in found:
        first.setdefault(match.word, match)
    return [match for word, match in first.items() if word not in seen_words]


@cache
def _loaded(language: str) -> Future[_Inflections]:
    def load() -> _Inflections:
        return _Inflections(lemmatiser(language, compact=True), inflected_forms(language, compact=True))

    return _LOADER.submit(load)
