"""Reading the translations that a reviewer types: which words they are, and what to ask about them."""

import re

from starlette.exceptions import HTTPException

from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.typed import fold
from tiad_rdf.model.words import Sense, Word
from tiad_rdf.web.site import Site

LONGEST_WORD = 200
"""Characters in a word that a reviewer adds."""

_QUOTED = re.compile(r'["“«]\s*([^"“”«»]+?)\s*["”»]')
# A comma or semicolon of any script ends an item, unless it is in quotes or brackets, or between digits.
_ITEM = re.compile(rf"(?:{_QUOTED.pattern}|\([^()]*\)|(?<=\d),(?=\d)|[^,;،؛、，；])+")


def listed_words(site: Site, typed: Word) -> list[Word]:
    """Split what was typed into words. A phrase in quotes, or one that a dictionary has, stays whole."""
    whole = typed._replace(form=normal_form(typed.form))
    items = [normal_form(item[0]) for item in _ITEM.finditer(whole.form)]
    if site.homographs(whole) or not any(items):
        return [whole]
    forms = dict.fromkeys(_without_quotes(item) for item in items if item)
    return [typed._replace(form=form) for form in forms]


def _without_quotes(item: str) -> str:
    quoted = _QUOTED.fullmatch(item)
    return quoted[1] if quoted else item


def added_word(site: Site, word: Word, typed: Word, warnings: list[str]) -> Word:
    """Return the translation that a reviewer means: a known word where one fits, or else a new one."""
    if not 0 < len(typed.form) <= LONGEST_WORD:
        raise HTTPException(400, f"A translation must have from 1 to {LONGEST_WORD} characters.")
    if not any(run.other_language(word) == typed.language for run in site.runs.values()):
        raise HTTPException(404, f"No saved run is between {word.language} and {typed.language}.")
    if word not in site.homographs(word):
        raise HTTPException(
            404, f"The store has no word “{word.form}” with this part of speech and language."
        )
    known = site.homographs(typed)
    if typed in known:
        return typed
    fitting = [other for other in known if not other.pos or not typed.pos]
    if len(fitting) == 1:
        return fitting[0]
    if not known:
        warnings.append(f"No source dictionary has “{typed.form}”, so check its spelling.")
    elif not fitting:
        warnings.append(f"The source dictionaries have “{typed.form}” only as another part of speech.")
    return typed


def likelier_spelling(site: Site, word: Word, typed: Word) -> str:
    """Return the spelling that a reviewer may have meant, or "".

    It is one of the word's candidates with other accents or capitals or, for a word that no dictionary has,
    a known word with other capitals.
    """
    verdicts = site.verdicts.now()
    runs = [run for run in site.runs.values() if run.other_language(word) == typed.language]
    beside = [row.target.form for run in runs for row in run.candidates(word, verdicts)]
    if typed.form in beside:
        return ""
    alike = [form for form in beside if fold(form) == fold(typed.form)]
    if not site.homographs(typed):
        alike += [known.form for known in in_any_case(site, typed)]
    return next(iter(alike), "")


def in_any_case(site: Site, word: Word) -> list[Word]:
    """Return the known words that are spelt as this one, but for capitals."""
    alike = (other for other in site.spelt(word.form) if other.language == word.language)
    return [other for other in alike if other.form.casefold() == word.form.casefold()]


def senses_between(site: Site, word: Word, other: Word) -> list[Sense]:
    """Return the senses that a verdict on two words could be about: the first's, or else the second's."""
    for headword, translation in ((word, other), (other, word)):
        for run in site.runs.values():
            if run.result.target == translation.language and headword in run.senses_of:
                return run.senses_of[headword]
    return []
