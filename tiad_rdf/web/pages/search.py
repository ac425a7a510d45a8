"""The search page and its suggestions: which words some text may mean, with a few translations of each."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from itertools import groupby
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response

from tiad_rdf.model import typed
from tiad_rdf.model.glosses import without_article
from tiad_rdf.model.languages import language_name
from tiad_rdf.model.normal import LONG_SIGNS, TooManyMarksError, find_language, normal_form
from tiad_rdf.model.pos import find_pos
from tiad_rdf.model.tokens import lemmatiser
from tiad_rdf.model.words import Word
from tiad_rdf.runtime.resources import table_beside
from tiad_rdf.runtime.wording import hundredths
from tiad_rdf.web.pages.word_index import Hit, WordIndex, fold
from tiad_rdf.web.rendering import page, word_path
from tiad_rdf.web.site import Site, site_of
from tiad_rdf.writers.markup import pos_name

_SUGGESTIONS = 8
_MATCHES = 60
_NEAR = 12
_GLOSS_LANGUAGES = 3
_GLOSS_WORDS = 3
_QUOTES = ' "“”„«»‹›'


class Matches(NamedTuple):
    """The words that some text may mean, by how they match it. None is in two of the lists."""

    whole: list[Word]
    lemma: list[Word]
    elsewhere: list[Word]
    """Whole matches and lemmas in other languages than the chosen one."""
    longer: list[Word]
    near: list[Word]


class Gloss(NamedTuple):
    word: Word
    standing: str
    """`in a dictionary`, a verdict, or a confidence with `no path` after it if it is a guess."""


def search_page(request: Request) -> Response:
    site, (text, language) = site_of(request), _asked(request)
    found = _matches(site, text, language, _MATCHES + 1, None)
    is_alone = len(found.whole) == 1 and not (found.lemma or found.elsewhere or found.longer)
    if is_alone and (not found.near or found.whole[0].form.casefold() == text.casefold()):
        return RedirectResponse(word_path(found.whole[0]), 303)
    return _listing(request, text, language, found)


def entries(request: Request, form: str, language: str) -> Response:
    """Answer for a word's address that lacks its part of speech, or is not quite a word's."""
    site = site_of(request)
    words = [word for word in site.spelt(form) if word.language == language]
    if len(words) == 1:
        return RedirectResponse(f"../../{word_path(words[0])}", 303)
    if words:
        return _listing(request, form, language, Matches(words, [], [], [], []))
    stem, _, pos = form.rpartition("-")
    text = (stem if stem and (pos == "word" or find_pos(pos[:100])) else form)[:200]
    return _listing(request, text, language, _matches(site, text, language, _NEAR, None), 404)


def suggest(request: Request) -> Response:
    site, (text, language) = site_of(request), _asked(request)
    found = _matches(site, text, language, _SUGGESTIONS, 1)
    # Every kind of match gets some places, since a few letters are a word, or start one, in many languages.
    shares = Matches._make(words[:share] for words, share in zip(found, (4, 2, 1, 2, 2), strict=True))
    ranked = [
        word for words in (*shares, found.whole, found.lemma, found.longer, found.near) for word in words
    ]
    chosen = list(dict.fromkeys(ranked))[: max(_SUGGESTIONS, sum(map(len, shares)))]
    hows = ("", "dictionary form", "another language", "", "similar spelling")
    kept = ((word, how) for words, how in zip(found, hows, strict=True) for word in words if word in chosen)
    return JSONResponse([_suggestion(site, word, how, language) for word, how in kept])


def _listing(request: Request, text: str, language: str, found: Matches, status: int = 200) -> Response:
    site, shown = site_of(request), found._replace(longer=found.longer[:_MATCHES])
    glosses = {word: _glosses(site, word, language) for words in shown for word in words}
    more = len(found.longer) > _MATCHES
    return page(
        request, "search", status, text=text, chosen=language, found=shown, glosses=glosses, more=more
    )


def _suggestion(site: Site, word: Word, how: str, language: str) -> dict[str, str]:
    glosses = (
        f"{language_name(code)}: {_in_a_line(own[:2])}"
        for code, own in _glosses(site, word, language).items()
    )
    return {
        "form": word.form,
        "language": word.language,
        "about": f"{language_name(word.language)} {pos_name(word.pos)}".strip(),
        "how": how,
        "gloss": " · ".join(glosses),
        "path": word_path(word),
    }


def _in_a_line(glosses: list[Gloss]) -> str:
    alike = groupby(glosses, lambda gloss: gloss.standing)
    return ", ".join(f"{', '.join(one.word.form for one in own)} ({standing})" for standing, own in alike)


def _asked(request: Request) -> tuple[str, str]:
    language = request.query_params.get("language", "")
    text = request.query_params.get("q", "")[:200].strip(_QUOTES).rstrip("/")
    with suppress(TooManyMarksError):
        text = normal_form(text)
    return text, language and (find_language(language[:35]) or language)


def _matches(site: Site, text: str, language: str, count: int, seconds: float | None) -> Matches:
    if not text or LONG_SIGNS.search(text):
        return Matches([], [], [], [], [])
    indexes, seen = site.indexes(), set[Word]()

    def unseen(words: Iterable[Word], *, anywhere: bool = False) -> list[Word]:
        wanted = (
            word for word in words if word not in seen and (anywhere or language in ("", word.language))
        )
        new = list(dict.fromkeys(wanted))
        seen.update(new)
        return new

    if len(text) > 2 and text[0] in "'‘" and text[-1] in "'’":
        text = text[1:-1]
    # The words of saved runs come first. Text with no accent may be typed for a word that has some.
    whole = site.spelt(text)
    whole.sort(key=lambda word: (not site.runs_of(word), not _is_as_typed(word.form, text)))
    lemma = _lemmas(site, indexes, text, language, seconds)
    is_word = any(language in ("", word.language) for word in (*whole, *lemma))
    near = [] if is_word else _best_first(hit for index in indexes for hit in index.resembling(text))
    longer = _best_first(
        hit for index in indexes for hit in index.starting(text, language, count + len(whole))
    )
    found = unseen(whole), unseen(lemma), unseen(whole + lemma, anywhere=True), unseen(longer)
    return Matches(*found, unseen(near)[:_NEAR])


def _lemmas(
    site: Site, indexes: Iterable[WordIndex], text: str, language: str, seconds: float | None
) -> list[Word]:
    main = [language] if language in site.graph.spans else []
    main += dict.fromkeys(
        code for run in site.runs.values() for code in (run.result.source, run.result.target)
    )
    accented = {code: site.accented.get(code, []) for code in (*main, *site.graph.languages)}
    ranked = []
    for reading in readings(text, accented, len(set(main)) or len(accented), seconds):
        for _, rarity, word in (hit for index in indexes for hit in index.equal(reading.form)):
            if word.language == reading.language and (not reading.needs_pos or word.pos == reading.pos):
                misfits = reading.needs_pos, reading.pos != word.pos, word.form != reading.form
                ranked.append((word.language not in main, misfits, rarity, word))
    return [word for *_, word in sorted(ranked)]


def _best_first(hits: Iterable[Hit]) -> list[Word]:
    return [hit.word for hit in sorted(hits)]


def _glosses(site: Site, word: Word, first: str) -> dict[str, list[Gloss]]:
    """Return a word's best translations in a few languages: `first`, those inferred, then those given."""
    verdicts = site.verdicts.now()
    found: dict[str, dict[str, Gloss]] = defaultdict(dict)
    for language, runs in site.runs_of(word).items():
        for row in runs[0].standing(word, verdicts):
            guess = "" if row.paths else ", no path"
            standing = verdicts.mark(word, row.target) or f"{hundredths(row.confidence)}{guess}"
            found[language].setdefault(row.target.form, Gloss(row.target, standing))
    for language, others in site.given(word).items():
        given = {other.form: Gloss(other, "in a dictionary") for other in others}
        found[language] = found[language] | given
    languages = sorted(found, key=lambda language: language != first)[:_GLOSS_LANGUAGES]
    return {language: list(found[language].values())[:_GLOSS_WORDS] for language in languages}


def _is_as_typed(form: str, text: str) -> bool:
    return form == text or (text.isascii() and not form.isascii() and form[0].isupper() == text[0].isupper())


_LOADER = ThreadPoolExecutor(1, "lemmas")


class Lemmatised(NamedTuple):
    form: str
    language: str
    pos: str
    """The likelier part of speech, or ""."""
    needs_pos: bool = False
    """Whether it can have no other."""


def readings(
    text: str, accented: Mapping[str, Sequence[str]], awaited: int, seconds: float | None
) -> Iterator[Lemmatised]:
    """Yield the headwords that some text may stand for, given each language's letters with accents.

    A language's inflections take up to a second to load, once. Only the first `awaited` languages are waited
    for, and for no more than `seconds`. The others join in when they are ready.
    """
    loading = [_loaded(language) for language in accented]
    wait(loading[:awaited], seconds)
    text = text.replace("’", "'")
    for rank, (language, loaded) in enumerate(zip(accented, loading, strict=True)):
        lemma = loaded.result() if loaded.done() else str
        for form, pos in [*(own[1:] for own in without_article(text, language)), (text, "")]:
            words, spellings = form.lower().split(), {form.lower()}
            for _ in range(1 + (rank < awaited) if len(words) == 1 and len(form) < 16 else 0):
                spellings |= {new for old in spellings for new in _with_accent(old, accented[language])}
            found = [form, *(own for one in spellings if (own := lemma(one)) != one)]
            # The inflected word of a phrase may be any: `took off`, `pommes de terre`, `post offices`.
            found += (" ".join([*words[:at], lemma(word), *words[at + 1 :]]) for at, word in enumerate(words))
            yield from (Lemmatised(one, language, pos) for one in found if one != text)
            for kind, ending, replacement in _endings().get(language, ()):
                if (changed := ending.subn(replacement, fold(form), 1))[1]:
                    yield Lemmatised(changed[0], language, kind, needs_pos=True)


def _with_accent(word: str, letters: Sequence[str]) -> Iterator[str]:
    for letter in letters:
        places = re.finditer(re.escape(fold(letter)), word)
        yield from (word[: at.start()] + letter + word[at.end() :] for at in places)


@cache
def _endings() -> dict[str, list[tuple[str, re.Pattern[str], str]]]:
    """Read the rules for what the lemmatiser misses, since it gives each form only one lemma."""
    rules = defaultdict(list)
    for languages, pos, ending, replacement in table_beside(typed.__file__, "endings.tsv"):
        for language in languages.split():
            rules[language].append((pos, re.compile(f"(?:{ending})$"), replacement.strip("-")))
    return rules


def stop_loading() -> None:
    """Drop the languages that are still to load, which Python would wait for before it exits."""
    _LOADER.shutdown(wait=False, cancel_futures=True)


@cache
def _loaded(language: str) -> Future[Callable[[str], str]]:
    return _LOADER.submit(lemmatiser, language, compact=True)
