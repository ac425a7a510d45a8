"""Languages as people give them in the names of files and sheets."""

import logging
import re
from collections import deque
from collections.abc import Callable

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.languages import is_familiar, is_script, language_of
from tiad_rdf.model.normal import find_language, parse_tag

_log = logging.getLogger(__name__)

_ANNOUNCED = re.compile(r"^(?:apertium|tran(?:slation|s)?set|trans(?![a-z]))", re.IGNORECASE)
_REGION = re.compile(
    r"(?<![A-Za-z])([a-z]{2,3}(?:[-_][A-Z][a-z]{3})?)[-_](?:[A-Z]{2}|[0-9]{3})(?![A-Za-z0-9])"
)
_EVERYDAY_ZIPF, _COMMONEST_ZIPF = 3.5, 5.5
_MANY_SPEAKERS = 500_000


def languages_in_name(name: str) -> tuple[str, str] | None:
    """Return the two languages that a file's name gives, or None if it gives no clear pair.

    The last pair counts, since Apertium names a file after its package and then after its own two sides:
    `apertium-eng-spa.spa-eng.dix` has Spanish on the left.
    """
    stem, *endings = _REGION.sub(r"\1", name).split(".")
    is_announced = bool(_ANNOUNCED.match(name)) or "dix" in endings
    pairs = (_pair(segment, is_announced) for segment in reversed([stem, *endings]))
    return next(filter(None, pairs), None)


def settle_languages(file: InputFile, languages: tuple[str, str] | None) -> tuple[str, str] | None:
    """Return the languages in a file's name or else the user's, which are for the files that name none."""
    named = languages_in_name(file.plain_name)
    if named and languages == tuple(reversed(named)):
        _log.warning(
            "%s is read as %s-%s, as its name says. If that is wrong, rename it.", file.label, *named
        )
    # `dic-es.tsv` could be Lakota Dida, so a rare language gives way to the user's word.
    doubtful = named and not _ANNOUNCED.match(file.name) and not all(map(is_familiar, named))
    return (languages or named) if doubtful else (named or languages)


def _pair(segment: str, is_announced: bool) -> tuple[str, str] | None:
    """Return the last two languages that stand side by side. A major language goes before a rare one."""
    words = _words(segment)
    if len(words) < 2:
        return None
    # `es-ast` after "apertium-" can only be two codes, however rare their languages.
    are_codes = is_announced and len(words) == 2 and all(len(word) <= 3 for word in words)
    for counts in (_is_major, lambda word, language: are_codes or _is_likely(word, language)):
        pairs = [run for run in _runs(words, counts) if len(run) == len(set(run)) == 2]
        if pairs:
            first, second = pairs[-1]
            if are_codes or is_familiar(first) or is_familiar(second):
                return first, second
    return None


def _words(segment: str) -> list[str]:
    """Return the words of a name that may be languages, in lower case."""
    # Blanks go between the words of TransSetEN-ES and EnglishSpanish.
    spaced = re.sub("(?<=[a-z]{2})(?=[A-Z])", " ", _ANNOUNCED.sub("", segment, 1))
    words = re.findall(r"(?:[^\W\d_]|[\u0300-\u036f])+", spaced.lower())
    # Burmese and Tongan have codes that are also English words: my-en-es, my-cat, en-to-fr.
    match words:
        case ["my", code] if len(code) == 2:
            return words
        case ["my", *rest]:
            words = rest
    ends = (0, len(words) - 1)
    return [word for place, word in enumerate(words) if word != "to" or place in ends]


def _is_major(word: str, language: str) -> bool:
    return len(language.partition("-")[0]) == 2


def _is_likely(word: str, language: str) -> bool:
    """Most short words are a rare language's code or name, so everyday English ones need many speakers."""
    if is_familiar(language):
        return True
    from wordfreq import zipf_frequency

    zipf = float(zipf_frequency(word, "en"))
    return zipf < _EVERYDAY_ZIPF or (
        zipf < _COMMONEST_ZIPF and parse_tag(language).speaking_population() > _MANY_SPEAKERS
    )


def _runs(words: list[str], counts: Callable[[str, str], bool]) -> list[list[str]]:
    """Group the languages that follow one another. Two words may give one: sr-Latn, Scottish Gaelic."""
    runs: list[list[str]] = [[]]
    remaining = deque(words)
    while remaining:
        word = remaining.popleft()
        language = language_of(word)
        joined = _joined(word, language, remaining[0]) if remaining else None
        if joined:
            word = f"{word} {remaining.popleft()}"
            language = joined
        if language and counts(word, language):
            runs[-1].append(language)
        else:
            runs.append([])
    return runs


def _joined(word: str, language: str | None, following: str) -> str | None:
    if language and len(following) == 4 and is_script(following):
        return find_language(f"{language}-{following}")
    return language_of(f"{word} {following}") if min(len(word), len(following)) > 2 else None
