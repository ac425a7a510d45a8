"""The search page and its suggestions: the words that match some text, with a few translations of each."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response

from tiad_rdf.model.languages import language_name
from tiad_rdf.model.normal import TooManyMarksError, find_language, normal_form
from tiad_rdf.model.pos import find_pos
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.runtime.wording import hundredths
from tiad_rdf.web.pages.matching import Match, Matches, Way, matches
from tiad_rdf.web.rendering import page, word_path
from tiad_rdf.web.site import Site, site_of
from tiad_rdf.writers.markup import pos_name

_SUGGESTIONS = 8
_SURE_SUGGESTIONS = 5
"""A few letters are a word in many languages, and guesses keep the other places."""
_LONGER_WORDS = 60
_LEADING_GUESSES = 5
_GLOSS_LANGUAGES = 3
_GLOSS_WORDS = 3
_WORDS_IN_A_SUGGESTION = 2
_LONGEST_TEXT = 200
_LONGEST_TAG = 35
_QUOTES = ' "“”„«»‹›'
_BADGES = {Way.LEMMA: "dictionary form", Way.ELSEWHERE: "another language", Way.NEAR: "similar spelling"}


class Search(NamedTuple):
    text: str
    language: str
    """The chosen language, or "" for all."""
    can_match: bool = True

    def results(self, site: Site, most_longer: int, patience: float | None = None) -> Matches:
        if not (self.text and self.can_match):
            return Matches([], [])
        return matches(site, self.text, self.language, most_longer, patience)


class Section(NamedTuple):
    title: str
    matches: list[Match]


class Rendering(NamedTuple):
    """A translation that is shown beside a match."""

    word: Word
    standing: str
    """`in a dictionary`, a verdict, or a confidence with `no path` after it if nothing supports it."""


def search_page(request: Request) -> Response:
    site, search = site_of(request), _search_in(request)
    found = search.results(site, _LONGER_WORDS + 1)
    if _is_plainly_meant(site, search, found):
        return RedirectResponse(word_path(found.sure[0].word), 303)
    return _listing(request, search, found)


def entries(request: Request, form: str, language: str) -> Response:
    """Answer for a word's address that lacks its part of speech, or is not quite a word's."""
    site = site_of(request)
    stem, _, ending = form.rpartition("-")
    whole = _search_for(form, language)
    words = [word for word in site.spelt(form) if word.language == language] if whole.can_match else []
    if len(words) == 1:
        return RedirectResponse(f"../../{word_path(words[0])}", 303)
    if words:
        return _listing(request, whole, Matches([Match(word, Way.WHOLE) for word in words], []))
    has_pos = stem and (ending == "word" or find_pos(ending[:_LONGEST_TEXT]))
    search = _search_for(stem, language) if has_pos else whole
    return _listing(request, search, search.results(site, _SUGGESTIONS), 404)


def suggest(request: Request) -> Response:
    site, search = site_of(request), _search_in(request)
    found = search.results(site, _SUGGESTIONS, patience=1)
    most_sure = max(_SURE_SUGGESTIONS, _SUGGESTIONS - len(found.guesses))
    sure = _with_each_way(found.sure, most_sure)
    chosen = [*sure, *found.guesses][: max(_SUGGESTIONS, len(sure) + 2)]
    return JSONResponse([_suggestion(site, match, search.language) for match in chosen])


def _search_in(request: Request) -> Search:
    language = request.query_params.get("language", "")
    text = request.query_params.get("q", "")[:_LONGEST_TEXT].strip(_QUOTES).rstrip("/")
    if len(text) > 2 and text.startswith(("'", "‘")) and text.endswith(("'", "’")):
        text = text[1:-1]
    return _search_for(text, language and (find_language(language[:_LONGEST_TAG]) or language))


def _search_for(text: str, language: str) -> Search:
    try:
        return Search(normal_form(text[:_LONGEST_TEXT]), language)
    except TooManyMarksError:
        return Search(text[:_LONGEST_TEXT], language, can_match=False)


def _is_plainly_meant(site: Site, search: Search, found: Matches) -> bool:
    """Tell whether the text is one word's spelling, and nothing else is worth a choice."""
    if [match.way for match in found.sure] != [Way.WHOLE]:
        return False
    word = found.sure[0].word
    is_exact = _is_main_word(site, search, found) and word.form.casefold() == search.text.casefold()
    return not found.guesses or (is_exact and all(match.way is not Way.LONGER for match in found.guesses))


def _with_each_way(found: list[Match], most: int) -> list[Match]:
    """Return the first few matches, and the first of each way of matching that those would leave out."""
    firsts = {match.way: match for match in reversed(found)}
    return [match for place, match in enumerate(found) if place < most or match == firsts[match.way]]


def _listing(request: Request, search: Search, found: Matches, status: int = 200) -> Response:
    site = site_of(request)
    sections = _sections(site, search, found)
    words = [match.word for section in sections for match in section.matches]
    return page(
        request,
        "search",
        status,
        text=search.text,
        chosen=search.language,
        sections=sections,
        is_spelt_so=any(match.way is Way.WHOLE for match in (*found.sure, *found.guesses)),
        renderings={word: _renderings(site, word, search.language) for word in words},
        more=len(words) < len(found.sure) + len(found.guesses),
    )


def _sections(site: Site, search: Search, found: Matches) -> list[Section]:
    """Divide the matches under headings. Where no word is spelt so, the best guesses of any kind lead."""
    among = f"{language_name(search.language)} words" if search.language else "words"
    titles = {
        Way.WHOLE: f"{among} spelt so",
        Way.LEMMA: "Its dictionary form",
        Way.ELSEWHERE: "In other languages",
        Way.NEAR: f"{among} spelt nearly so",
        Way.LONGER: f"{among} that start so",
    }
    sections = [Section(titles[way], _matching(found.sure, way)) for way in Way]
    leading = [] if _is_main_word(site, search, found) else found.guesses[:_LEADING_GUESSES]
    if len({match.way for match in leading}) < 2:
        leading = []
    sections.append(Section("Perhaps you meant", leading))
    rest = [match for match in found.guesses if match not in leading]
    titles[Way.WHOLE] = "Other words spelt so"
    titles[Way.LEMMA] = "It may be a form of"
    titles[Way.ELSEWHERE] = "Perhaps in other languages"
    for way in dict.fromkeys(match.way for match in rest):
        sections.append(Section(titles[way], _matching(rest, way)[:_LONGER_WORDS]))
    return [section for section in sections if section.matches]


def _is_main_word(site: Site, search: Search, found: Matches) -> bool:
    """Tell whether the text is surely a word in the chosen language, or else in that of a saved run."""
    languages = [search.language] if search.language else site.run_languages or site.graph.languages
    return any(match.word.language in languages for match in found.sure)


def _matching(found: Iterable[Match], way: Way) -> list[Match]:
    return [match for match in found if match.way is way]


def _suggestion(site: Site, match: Match, first_language: str) -> dict[str, str]:
    word = match.word
    lines = (
        f"{language_name(language)}: {_in_a_line(renderings[:_WORDS_IN_A_SUGGESTION])}"
        for language, renderings in _renderings(site, word, first_language).items()
    )
    return {
        "form": word.form,
        "language": word.language,
        "about": f"{language_name(word.language)} {pos_name(word.pos)}".strip(),
        "how": _BADGES.get(match.way, ""),
        "gloss": " · ".join(lines),
        "path": word_path(word),
    }


def _in_a_line(renderings: list[Rendering]) -> str:
    """List some translations, and name each standing once: `banc, banque (0.90)`."""
    phrases = []
    for standing, alike in groupby(renderings, lambda rendering: rendering.standing):
        forms = ", ".join(rendering.word.form for rendering in alike)
        phrases.append(f"{forms} ({standing})")
    return ", ".join(phrases)


def _renderings(site: Site, word: Word, first_language: str) -> dict[str, list[Rendering]]:
    """Return a word's best translations in a few languages: the one named, those inferred, those given."""
    verdicts = site.verdicts.now()
    found: dict[str, dict[str, Rendering]] = defaultdict(dict)
    for language, runs in site.runs_of(word).items():
        for row in runs[0].standing(word, verdicts):
            standing = verdicts.mark_on(row) or _as_a_guess(row)
            found[language].setdefault(row.target.form, Rendering(row.target, standing))
    for language, others in site.given(word).items():
        found[language] |= {other.form: Rendering(other, "in a dictionary") for other in others}
    languages = sorted(found, key=lambda language: language != first_language)[:_GLOSS_LANGUAGES]
    return {language: list(found[language].values())[:_GLOSS_WORDS] for language in languages}


def _as_a_guess(row: Translation) -> str:
    proposal = f", proposed by {row.proposed_by}" if row.proposed_by else ""
    return hundredths(row.confidence) + proposal + ("" if row.is_supported else ", no path")
