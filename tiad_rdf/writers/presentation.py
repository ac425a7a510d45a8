"""How a dictionary speaks to its readers: the words of its interface, and the marks beside translations."""

import tomllib
from functools import cache
from pathlib import Path

import langcodes

from tiad_rdf.model.languages import language_name
from tiad_rdf.model.run import Run
from tiad_rdf.model.words import Translation
from tiad_rdf.writers.credits import proposers
from tiad_rdf.writers.entries import genders_in
from tiad_rdf.writers.markup import gender_marks, pos_name

_SURE = 0.5
"""A guess with less confidence gets a question mark."""
_RIGHT_TO_LEFT = {"Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"}
_PARTS_OF_SPEECH = (
    *("noun", "verb", "adjective", "adverb", "pronoun"),
    *("preposition", "conjunction", "numeral", "interjection", "properNoun"),
)
"""In the order of each `parts_of_speech` in interface.toml."""
_GENDERS = ("masculine", "feminine", "neuter")
"""In the order of each `genders`."""


class Presentation:
    """The wording of one run's dictionary, in one of the languages of interface.toml."""

    def __init__(self, run: Run, language: str) -> None:
        self.language = language
        self.says: dict[str, str] = _interfaces()[language]
        self.genders = genders_in(run)
        self._run = run
        self._proposers = proposers(run)
        self._pos_names = dict(zip(_PARTS_OF_SPEECH, self.says["parts_of_speech"].split("|"), strict=True))
        self._gender_names = dict(zip(_GENDERS, self.says["genders"].split("|"), strict=True))

    @property
    def title(self) -> str:
        source, target = self.name_of(self._run.source), self.name_of(self._run.target)
        return self._run.title or self.says["title"].format(source=source, target=target)

    @property
    def caution(self) -> str:
        is_any_checked = any(row.checked for row in self._run.translations)
        return f"{self.says['inferred']} {self.says['some_checked' if is_any_checked else 'none_checked']}"

    @property
    def legend(self) -> dict[str, str]:
        """What each mark in the dictionary means. The caution explains the tick."""
        rows, meanings = self._run.translations, {}
        if any(not row.checked and row.confidence < _SURE for row in rows):
            meanings["?"] = self.says["unsure"]
        for row in rows:
            if row.proposed_by:
                phrase = self.says["supported" if row.is_supported else "unsupported"]
                meanings[self._proposal_mark(row)] = phrase.format(model=row.proposed_by)
        return dict(sorted(meanings.items()))

    def marks(self, row: Translation) -> str:
        """Return the marks that stand after a translation, or ""."""
        if row.checked:
            return "✓" + self._proposal_mark(row)
        return ("?" if row.confidence < _SURE else "") + self._proposal_mark(row)

    def name_of(self, language: str) -> str:
        """Return a language's name in that of the interface, or else its English name or its code."""
        english = language_name(language)
        if self.language == "en" or english == language:
            return english
        return langcodes.Language.get(language, normalize=False).display_name(self.language)

    def grammar(self, pos: str, gender: str) -> str:
        """Return a part of speech and a gender as a reader sees them, such as `noun f.`."""
        genders = (self._gender_names.get(name) or gender_marks(name) for name in reversed(gender.split()))
        return f"{self._pos_names.get(pos) or pos_name(pos)} {'/'.join(genders)}".strip()

    def _proposal_mark(self, row: Translation) -> str:
        if not row.proposed_by:
            return ""
        diamond = "◆" if row.is_supported else "◇"
        if len(self._proposers) == 1:
            return diamond
        return f"{diamond}{self._proposers.index(row.proposed_by) + 1}"


def interface_for(languages: list[str]) -> str:
    """Return the first of some languages that the interface is written in, or else English."""
    for language in languages:
        for code in (language, language.partition("-")[0]):
            if code in _interfaces():
                return code
    return "en"


def direction_of(language: str) -> str:
    """Return `rtl` for a language that is usually written from right to left, or else `ltr`."""
    script = langcodes.Language.get(language).maximize().script
    return "rtl" if script in _RIGHT_TO_LEFT else "ltr"


@cache
def _interfaces() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("interface.toml").read_text("utf-8"))
