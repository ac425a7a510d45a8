"""What every reader of a source format is given, and what it reports beside its links."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.concepts import ConceptWords
from tiad_rdf.model.languages import language_name, language_of
from tiad_rdf.model.normal import normal_language
from tiad_rdf.model.words import Link, Marked, Sense, Word

_log = logging.getLogger(__name__)

INFERRED = "inferred translations, which are never evidence"
MAX_PAIRS = 10_000
"""That one translation, sense or concept may give."""


@dataclass(frozen=True)
class ReadOptions:
    """What the user says about the sources."""

    languages: tuple[str, str] | None = None
    """For files that do not name theirs."""
    columns: tuple[str, ...] = ()
    """What each column of a table holds."""
    split: bool | None = None
    """Whether glosses are parsed. By default they are, except in published tables and in our own output."""
    headwords: str = ""
    """The headwords' language, from `--from`, for files that do not say which it is."""
    skip_inferred: bool = False
    """Whether to leave out inferred translations, as in a file that was only found in a folder."""

    @classmethod
    def given(
        cls,
        languages: Sequence[str] | None,
        columns: str | Sequence[str] | None,
        split: bool | None,
        headwords: str | None = None,
    ) -> Self:
        """Check and normalise a user's arguments."""
        roles = columns.split(",") if isinstance(columns, str) else columns or ()
        return cls(
            languages=_two(languages),
            columns=tuple(role.strip() for role in roles),
            split=split,
            headwords=normal_language(headwords) if headwords else "",
        )

    def warn_unused(self, used: Collection[str], pairs: Iterable[Collection[tuple[str, str]]]) -> None:
        """Warn of each option that no source of a load had a use for.

        `used` joins the sources' `Findings.used`, and `pairs` are the language pairs of each source.
        """
        if self.columns and "columns" not in used:
            _log.warning("--columns was not used: no source is a table that it could describe.")
        if self.split and "split" not in used:
            _log.warning("--split was not used: these sources give each translation by itself.")
        wanted = set(self.languages or ())
        if wanted and not any(all(set(pair) == wanted for pair in source) for source in pairs if source):
            _log.warning(
                "--languages %s was not used: the sources name their own languages.",
                " ".join(self.languages or ()),
            )


@dataclass
class Findings:
    """What a reader learns about a dictionary. It is complete once the last link has been read."""

    skipped: Counter[str] = field(default_factory=Counter)
    """The number of rows that were not read, by reason."""
    license: str = ""
    """An IRI."""
    credit: str = ""
    understood: str = ""
    """How the file was read, with a sample pair: `Swahili dirisha = English window`."""
    senses: list[Sense] = field(default_factory=list)
    """Those that the dictionary states, once its glosses are parsed."""
    slots: dict[str, list[Sense]] = field(default_factory=dict)
    """The senses at each `Link.slot`. There are several where an entry has several headwords."""
    concepts: list[ConceptWords] = field(default_factory=list)
    """The meanings that it gives words of several languages for."""
    concepts_imply_links: bool = True
    """Whether any two words of one concept count as a pair of the dictionary."""
    marked: list[Marked] = field(default_factory=list)
    """The senses that `gloss` wrote into. Their words give no link: a guess is never evidence."""
    used: set[str] = field(default_factory=set)
    """Which of the options `columns` and `split` applied."""


Reader = Callable[[Sequence[InputFile], ReadOptions, Findings], Iterator[Link]]
"""Yields the links in the files of one dictionary."""


def sample_pair(link: Link) -> str:
    """Return the wording of `Findings.understood`: `Swahili dirisha = English window (noun)`."""

    def side(word: Word) -> str:
        return f"{language_name(word.language)} {word.form[:40]}{'…' if word.form[40:] else ''}"

    pos = link.left.word.pos or link.right.word.pos
    return f"{side(link.left.word)} = {side(link.right.word)}" + (f" ({pos})" if pos else "")


def _two(languages: Sequence[str] | None) -> tuple[str, str] | None:
    if languages is None:
        return None
    if isinstance(languages, str) or len(languages) != 2:
        raise TiadError('Give two languages, those of the first and second column, such as ("en", "es").')
    first, second = (language_of(given) or normal_language(given) for given in languages)
    return first, second
