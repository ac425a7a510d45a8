"""From what people type, such as `to run`, `l'eau` or `chevaux`, to the headwords that they may mean."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tiad_rdf.model.glosses import without_article
from tiad_rdf.topics.tokens import lemmatiser
from tiad_rdf.web.search import fold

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
    for line in Path(__file__).with_name("endings.tsv").read_text("utf-8").splitlines()[1:]:
        languages, pos, ending, replacement = line.split("\t")
        for language in languages.split():
            rules[language].append((pos, re.compile(f"(?:{ending})$"), replacement.strip("-")))
    return rules


def stop_loading() -> None:
    """Drop the languages that are still to load, which Python would wait for before it exits."""
    _LOADER.shutdown(wait=False, cancel_futures=True)


@cache
def _loaded(language: str) -> Future[Callable[[str], str]]:
    return _LOADER.submit(lemmatiser, language, compact=True)
