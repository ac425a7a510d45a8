"""What a language model is told of a dictionary: its glosses and parts of speech, and never its headwords."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wordfreq import available_languages, zipf_frequency

from tiad_rdf.model.glosses import gloss_words, reference
from tiad_rdf.model.words import Gloss, Sense

MAX_LENGTH = 300
"""Characters of a gloss that are sent."""
_ORDINARY_WORD = 3.0
"""A headword gives nothing away if the gloss's language has such a word with this Zipf frequency."""

_TOKEN = re.compile(r"[^\s,;:.!?()\[\]{}\"“”/]+")


class Prompted(NamedTuple):
    """One gloss, and what a model is told of it."""

    gloss: str
    pos: str
    line: str
    """Such as `spring (of water) [noun]`."""


def prompts_for(senses: Sequence[Sense], language: str) -> Iterator[Prompted]:
    """Yield a prompt for each sense's gloss in one language, unless it holds nothing to translate."""
    headwords = {token.casefold() for sense in senses for token in _TOKEN.findall(sense.headword.form)}
    for sense in senses:
        for gloss in sense.glosses:
            if gloss.language == language and gloss_words(gloss):
                text = _without(headwords, _meaning(gloss), language)
                pos = sense.headword.pos
                if any(map(str.isalpha, text)):
                    yield Prompted(gloss.text, pos, f"{text} [{pos}]" if pos else text)


def _meaning(gloss: Gloss) -> str:
    """Return a gloss as it is written or, for a cross-reference, the terms that it leads to."""
    text = ", ".join(term.form for term in gloss.terms) if reference(gloss.text) else gloss.text
    return text[:MAX_LENGTH]


def _without(headwords: set[str], text: str, language: str) -> str:
    """Blank out the headwords that a gloss quotes, as `stool (lower than a mainc)` does."""
    has_frequencies = language in available_languages()

    def shown(token: re.Match[str]) -> str:
        word = token[0].strip("'‘’").casefold()
        if headwords.isdisjoint((word, token[0].casefold())):
            return token[0]
        is_ordinary = has_frequencies and word.isalpha() and zipf_frequency(word, language) >= _ORDINARY_WORD
        return token[0] if is_ordinary else "…"

    return _TOKEN.sub(shown, text)
