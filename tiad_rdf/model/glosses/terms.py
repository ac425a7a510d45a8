"""The last step of reading a gloss: from one item to the form that a dictionary would list."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tiad_rdf.model.glosses.conventions import Conventions, conventions
from tiad_rdf.model.normal import normal_form

_STRESS = re.compile("(?<=[аеёиіїоуыэюяєъАЕЁИІЇОУЫЭЮЯЄЪ])[\u0300\u0301]")
_EDITING = re.compile(r"^[*†‡!¡¿?~]++(?=\w)|(?<=[^\x00-\u02ff])\+(?=[^\x00-\u02ff])")
_HYPHENS = re.compile("[\u2010\u2011]")
_LOOSE_ENDS = re.compile(r"^(?:\.\.\.|…|\?++) ?|(?<=\w) ?(?:\.\.\.|…|[*†?!:？！؟]++)$| \.$")
_PLACEHOLDER = re.compile(r"[-–—?_*.…/ ]*|#?n/a|n\.a\.?|\?*x{3,}\?*|todo:|tbd|e\.g\.?|i\.e\.?", re.IGNORECASE)
_HOMOGRAPH = re.compile(r"([^\W\d_]{3,}?)(?:[¹²³⁴-⁹₁-₉]| [1-9])")
_DOTTED = re.compile(r"(?=.*[^\W\d_]{2})(?>[^\W\d_]++[._])++[^\W\d_]++")
_SLASHED = re.compile(r"(?!and/or$)[^\s\d/]{2,}+(?:/[^\s\d/]{2,}+)+")
_VERBAL_POS = ("", "verb", "noun", "adjective")
"""Under these, `to steal` is a verb. Many languages have verbs where their glosses have adjectives."""


class Cited(NamedTuple):
    """A word without the article or particle that it was cited with."""

    form: str
    pos: str
    """What that marked: `noun`, `verb`, or "" if there was none."""


def without_marks(text: str) -> str:
    """Return a word with plain hyphens, and without Cyrillic stress marks or editors' marks such as `*`."""
    if text.isalpha():
        return text
    return _EDITING.sub("", _STRESS.sub("", _HYPHENS.sub("-", text)))


def without_article(text: str, language: str) -> Iterator[tuple[str, str, str]]:
    """Yield each way to read text as an article or particle, a word, and the part of speech that it marks."""
    rules = conventions(language)
    for markers, pos in (
        (rules.articles, "noun"),
        (rules.joined_articles, "noun"),
        (rules.verb_markers, "verb"),
    ):
        found = markers.match(text)
        if found:
            yield found[1].lower(), text[found.end() :].strip(), pos


def is_placeholder(text: str) -> bool:
    """Tell whether a text stands for a missing word, as `?` and `N/A` do."""
    return bool(_PLACEHOLDER.fullmatch(text))


def without_punctuation(text: str, rules: Conventions) -> str:
    """Return an item without `etc.`, editors' marks, and the punctuation at its ends."""
    text = rules.list_endings.sub("", without_marks(text))
    text = _LOOSE_ENDS.sub("", text)
    last_word = text.rpartition(" ")[2].removesuffix(".")
    is_abbreviation = "." in last_word or (len(text) <= 3 and text.istitle())  # U.S.A. or Mr.
    return text if is_abbreviation else text.removesuffix(".")


def with_blanks(text: str) -> str:
    """Return `go down` for `go.down` and `go_down`, which is how interlinear glosses write a phrase."""
    if _DOTTED.fullmatch(text) and not text.isupper():
        return text.replace(".", " ").replace("_", " ")
    return text


def uncited(text: str, rules: Conventions, pos: str) -> Cited:
    """Return a word without the article or the verb's particle before it."""
    for markers, marked_pos in (rules.verb_markers, "verb"), (rules.articles, "noun"):
        found = markers.match(text)
        if not found or rules.fixed_phrases.match(text):
            continue
        rest = text[found.end() :]
        if found[1].lower() in rules.doubtful_markers:
            fits = pos == marked_pos
        else:
            fits = pos in (_VERBAL_POS if marked_pos == "verb" else ("", "noun"))
        is_name = text[0].isupper() and rest[0].isupper() and not rules.capital_nouns  # La Paz
        if fits and not is_name:
            # A verb may have two particles, as Romanian `a se spăla` has.
            return Cited(uncited(rest, rules, "verb").form if marked_pos == "verb" else rest, marked_pos)
    return Cited(text, "")


def without_objects(text: str, rules: Conventions, pos: str) -> str:
    """Return a verb without the words that stand for its objects, as in `give sb. something`."""
    bare = rules.object_abbreviations.sub("", text)
    if pos == "verb":
        bare = rules.objects.sub("", bare)
    elif not pos:
        found = rules.objects.search(bare)
        if found and found.end() == len(bare):
            bare = bare[: found.start()]
    return normal_form(rules.verb_endings.sub("", bare)) or text


def without_kind(text: str, rules: Conventions) -> str:
    """Return `tree` for `kind of tree` and `tree sp.`, and any other text as it is."""
    prefix = rules.kind_prefixes.match(text)
    if prefix and not rules.fixed_phrases.match(text):
        return uncited(text[prefix.end() :], rules, "noun").form
    return rules.kind_suffixes.sub("", text)


def alternatives(text: str, rules: Conventions) -> list[str]:
    """Return the words of `come/go`, and the one word of `novio/a`, `water¹` or `bank 2`."""
    if "/" in text:
        text = rules.gender_endings.sub("", text)
        if _SLASHED.fullmatch(text):
            return text.split("/")
    # In many languages that are not listed, raised digits are tones.
    numbered = _HOMOGRAPH.fullmatch(text) if rules.is_listed else None
    if numbered and (rules.capital_nouns or " " not in text or text.islower()):
        return [numbered[1]]
    return [text]
