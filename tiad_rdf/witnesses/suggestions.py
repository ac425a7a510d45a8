"""Tables of suggested translations, from machine translation, a language model or anyone else."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.model.glosses import is_placeholder
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.words import Sense, Word
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.tables.rows import Row, read_rows

MAX_LENGTH = 100
"""Characters in one suggestion. A longer one is an explanation, and is left out."""

_BETWEEN_WORDS = re.compile(r"[;；؛]|[,，、،](?![^()]*\))")
_QUOTES = str.maketrans(dict.fromkeys('"’“”', "'"))


class Suggestion(NamedTuple):
    form: str
    pos: str = ""
    """That of the gloss which it is for, or "" for any."""
    score: float = 1.0
    """On its table's own scale."""


@dataclass(frozen=True, eq=False)
class Witness:
    """The suggestions of one table or model, for glosses and words of one language."""

    name: str
    language: str
    """That of the glosses."""
    target: str
    suggestions: Mapping[str, Sequence[Suggestion]]
    """By the `text_key` of a gloss or word, in the order in which they were given."""

    @classmethod
    def of(cls, name: str, language: str, target: str, rows: Iterable[Row]) -> "Witness":
        suggestions: dict[str, list[Suggestion]] = defaultdict(list)
        for row in rows:
            for form in _forms(row.target):
                suggestions[text_key(row.source)].append(Suggestion(form, row.pos, row.confidence))
        return cls(name, language, target, dict(suggestions))

    def for_word(self, word: Word) -> list[Suggestion]:
        return self._for_text(word.form, word.pos) if word.language == self.language else []

    def for_sense(self, sense: Sense) -> list[Suggestion]:
        """Return the suggestions for a sense's whole gloss, or else those for each of its terms."""
        for gloss in sense.glosses:
            if gloss.language == self.language:
                for_gloss = self._for_text(gloss.text, sense.headword.pos)
                for_terms = (self._for_text(term.form, sense.headword.pos) for term in gloss.terms)
                return for_gloss or [suggestion for listed in for_terms for suggestion in listed]
        return []

    def _for_text(self, text: str, pos: str) -> list[Suggestion]:
        listed = self.suggestions.get(text_key(text), ())
        of_same_pos = [suggestion for suggestion in listed if suggestion.pos == pos]
        return of_same_pos or [suggestion for suggestion in listed if not (pos and suggestion.pos)]


@dataclass(frozen=True, eq=False)
class SuggestionTable:
    """A file of suggestions, which may be read from either of its columns."""

    name: str
    languages: tuple[str, str]
    """Those of its first and second column."""
    rows: Sequence[Row]

    @classmethod
    def read(cls, path: StrPath) -> "SuggestionTable":
        file = InputFile.at(path)
        rows = list(read_rows(path, scored=True, needs_scores=False))
        if not rows:
            raise TiadError(f"{file.label} holds no pairs. Give a table of gloss and translation.")
        languages = languages_in_name(file.plain_name)
        if not languages:
            raise TiadError(
                f"{file.label} does not name its languages. Put them in its name, in the order of its "
                "columns, as in mt.en-fr.tsv."
            )
        return cls(file.name, languages, rows)

    def witness_into(self, target: str, *, swapped: bool = False) -> Witness:
        """Return its suggestions in one of its languages, or with `swapped` those of the other column."""
        first, second = self.languages
        rows: Iterable[Row] = self.rows
        if (first == target) != swapped:
            rows = (row._replace(source=row.target, target=row.source) for row in rows)
        return Witness.of(self.name, second if first == target else first, target, rows)


def text_key(text: str) -> str:
    """Return the same key for two copies of a gloss that differ in case, blanks or quotation marks."""
    return " ".join(text.casefold().translate(_QUOTES).split())


def _forms(cell: str) -> list[str]:
    """Return the words in a cell, which may list several."""
    forms = (normal_form(part) for part in _BETWEEN_WORDS.split(cell))
    return [form for form in forms if len(form) <= MAX_LENGTH and not is_placeholder(form)]
