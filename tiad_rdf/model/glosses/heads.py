"""The head of a phrase, which stands for it where the whole has no translation."""

import re
from collections.abc import Iterator

from tiad_rdf.model.glosses.conventions import Conventions, conventions
from tiad_rdf.model.glosses.terms import without_article, without_kind, without_objects

_MAX_WORDS = 6
_CLAUSE_END = re.compile("[,;:] ")


def head_words(phrase: str, language: str, pos: str) -> Iterator[str]:
    """Yield ever shorter parts of a term or a definition: `large china jar`, `china jar` and `jar`."""
    rules = conventions(language)
    phrase = phrase.removesuffix(".") if " " in phrase else phrase
    for _, rest, marked_pos in without_article(phrase, language):
        if marked_pos == (pos or "noun"):
            phrase = rest
            break
    phrase = _without_generic_words(phrase, rules)
    yield phrase
    words = before_modifiers(phrase, rules).replace("-", " ").split()[-_MAX_WORDS:]
    if len(words) > 1 and words[0] in rules.copulas:
        words, pos = words[1:], "adjective"
    keeps_last = pos in ("adjective", "adverb") or (rules.head_last and pos != "verb")
    for size in range(len(words), 0, -1):
        yield " ".join(words[-size:] if keeps_last else words[:size])


def before_modifiers(phrase: str, rules: Conventions) -> str:
    """Return a phrase up to its first preposition, conjunction or clause."""
    head = rules.modifiers.split(phrase, maxsplit=1)[0].rstrip(",;:")
    # Where adjectives come first, commas before the noun divide them, as in `small, red ant`.
    clauses = _CLAUSE_END.split(head)
    return clauses[-1] if rules.head_last and not rules.capital_nouns else clauses[0]


def _without_generic_words(phrase: str, rules: Conventions) -> str:
    phrase = without_objects(without_kind(phrase, rules), rules, "")
    prefix = rules.generic_prefixes.match(phrase)
    if prefix:
        phrase = phrase[prefix.end() :]
    return rules.generic_suffixes.sub("", phrase)
