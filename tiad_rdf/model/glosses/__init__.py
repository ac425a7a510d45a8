"""The gloss parser, which finds the words in free text such as `(transitive) to turn, to twist (a rope)`.

`items` divides a gloss by its punctuation, `reading` decides what each item is, and `terms` brings a word to
its dictionary form. What differs between languages is data, in conventions.toml.
"""

from tiad_rdf.model.glosses.heads import head_words
from tiad_rdf.model.glosses.reading import (
    MAX_LENGTH,
    MAX_WORDS,
    gloss_words,
    read_gloss,
    reference,
    stated_pos,
)
from tiad_rdf.model.glosses.terms import is_placeholder, without_article, without_marks

__all__ = [
    "MAX_LENGTH",
    "MAX_WORDS",
    "gloss_words",
    "head_words",
    "is_placeholder",
    "read_gloss",
    "reference",
    "stated_pos",
    "without_article",
    "without_marks",
]
