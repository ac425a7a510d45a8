"""Cutting an inferred dictionary down to the rows that were asked for."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from numbers import Integral
from os import PathLike
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.pos import POS_KINDS, label_pos
from tiad_rdf.model.run import group_of
from tiad_rdf.model.verdicts import VerdictIndex, VerdictsByKey
from tiad_rdf.model.words import Sense, Translation
from tiad_rdf.runtime.wording import some
from tiad_rdf.sources.tables.rows import read_words

_log = logging.getLogger(__name__)

WordList = StrPath | Iterable[str]
"""The path of a file with one word a line, or the words themselves."""


@dataclass(frozen=True)
class NamedWords:
    """A list of words that has been read, with what a run's provenance calls it."""

    name: str
    words: tuple[str, ...]

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    @classmethod
    def given(cls, words: WordList) -> "NamedWords":
        if isinstance(words, NamedWords):
            return words
        if isinstance(words, str | PathLike):
            label, lines = str(words), read_words(words)
        else:
            label, lines = "a list", list(words)
        listed = tuple(dict.fromkeys(filter(None, map(normal_form, lines))))
        if not listed:
            raise TiadError(f"{label} holds no words. Give one word a line.")
        return cls(Path(label).name, listed)


@dataclass(frozen=True)
class Filters:
    """Which rows to keep. `top` counts within a sense or, where there are none, a form and part of speech."""

    top: int | None = None
    pos: tuple[str, ...] = ()
    words: NamedWords | None = None
    require_path: bool = False
    only_new: bool = False

    @classmethod
    def given(
        cls,
        top: int | None = None,
        pos: str | Iterable[str] = (),
        words: WordList | None = None,
        require_path: bool = False,
        only_new: bool = False,
    ) -> "Filters":
        """Check the arguments of `infer`, and read the list of words."""
        if top is not None and not (isinstance(top, Integral) and top >= 1):
            raise TiadError(f"The number of translations to keep must be 1 or more, not {top!r}.")
        texts = [pos] if isinstance(pos, str) else pos or ()
        tags = {_tag(name) for text in texts for name in text.split(",")}
        listed = None if words is None else NamedWords.given(words)
        return cls(None if top is None else int(top), tuple(sorted(tags)), listed, require_path, only_new)

    @property
    def settings(self) -> dict[str, str | int | float]:
        """The filters that are on, for a run's provenance."""
        settings: dict[str, str | int | float] = {
            "top": self.top or 0,
            "pos": " ".join(self.pos),
            "words": self.words.name if self.words else "",
            "require_path": self.require_path,
            "only_new": self.only_new,
        }
        return {name: value for name, value in settings.items() if value}

    @property
    def tags(self) -> frozenset[str]:
        """The parts of speech to keep, with their kinds."""
        return frozenset({*self.pos, *(kind for general, kind in POS_KINDS if general in self.pos)})

    def forms(self, held: Iterable[str]) -> frozenset[str] | None:
        """Return which of a language's forms are listed, in another letter case if not in their own."""
        if self.words is None:
            return None
        spellings = defaultdict(set)
        for form in held:
            spellings[form.casefold()].add(form)
        listed: set[str] = set()
        for word in self.words:
            alike = spellings[word.casefold()]
            listed |= {word} if word in alike else alike
        return frozenset(listed)

    def apply(
        self, rows: Sequence[Translation], forms: frozenset[str] | None, verdicts: VerdictsByKey
    ) -> tuple[Translation, ...]:
        """Keep the wanted rows of a run, in order. A rejected row stays, for a verdict can be withdrawn."""
        kept: Iterable[Translation] = rows
        index = VerdictIndex(verdicts)
        if self.only_new:
            kept = (row for row in kept if not row.known or _is_accepted(row, index))
        if forms is not None:
            kept = (row for row in kept if row.source.form in forms)
        if self.pos:
            tags = self.tags
            kept = (row for row in kept if row.pos in tags)
        if self.require_path:
            kept = (row for row in kept if row.is_supported or _is_accepted(row, index))
        if self.top is not None:
            kept = (
                row for _, rivals in groupby(kept, group_of) for row in _best(list(rivals), self.top, index)
            )
        return tuple(kept)

    def wanted_senses(self, senses: Iterable[Sense], forms: frozenset[str] | None) -> tuple[Sense, ...]:
        """Keep the senses of the wanted headwords. A run's outputs hold its senses, translated or not."""
        if forms is not None:
            senses = (sense for sense in senses if sense.headword.form in forms)
        if self.pos:
            tags = self.tags | {""}
            senses = (sense for sense in senses if sense.headword.pos in tags)
        return tuple(senses)

    def report_missing(self, rows: Iterable[Translation], target: str) -> None:
        """Say which of the listed words got no translation."""
        if self.words is None:
            return
        found = {row.source.form.casefold() for row in rows}
        missing = [word for word in self.words if word.casefold() not in found]
        if missing:
            share = f"{len(missing):,} of the {len(self.words.words):,} listed words"
            _log.warning("%s got no translation into %s: %s.", share, target, some(list(map(repr, missing))))


def _tag(name: str) -> str:
    tag = label_pos(name)
    if not tag:
        raise TiadError(f"{name!r} is not a part of speech. Use a name such as noun or verb.")
    return tag


def _is_accepted(row: Translation, index: VerdictIndex) -> bool:
    verdict = index.on(row)
    return verdict is not None and verdict.accepted


def _best(rivals: list[Translation], top: int, index: VerdictIndex) -> list[Translation]:
    """Return every accepted row, and the best others while places are left. A rejected one uses no place."""
    free_places = top - sum(_is_accepted(row, index) for row in rivals)
    chosen = []
    for row in rivals:
        verdict = index.on(row)
        if verdict is not None:
            if verdict.accepted or free_places > 0:
                chosen.append(row)
        elif free_places > 0:
            chosen.append(row)
            free_places -= 1
    return chosen
