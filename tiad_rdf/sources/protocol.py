"""What every reader of a source format is given, and what it reports beside its links."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.normal import normal_language
from tiad_rdf.model.words import Link


@dataclass(frozen=True)
class ReadOptions:
    """What the user says about the sources."""

    languages: tuple[str, str] | None = None
    """For files that do not name theirs."""
    columns: tuple[str, ...] = ()
    """What each column of a table holds."""
    split: bool = False
    """Whether a cell that lists several translations is divided."""

    @classmethod
    def given(cls, languages: Sequence[str] | None, columns: str | Sequence[str] | None, split: bool) -> Self:
        """Check and normalise a user's arguments."""
        roles = columns.split(",") if isinstance(columns, str) else columns or ()
        return cls(_two(languages), tuple(roles), split)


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


Reader = Callable[[Sequence[InputFile], ReadOptions, Findings], Iterator[Link]]
"""Yields the links in the files of one dictionary."""


def _two(languages: Sequence[str] | None) -> tuple[str, str] | None:
    if languages is None:
        return None
    if isinstance(languages, str) or len(languages) != 2:
        raise TiadError('Give two languages, those of the first and second column, such as ("en", "es").')
    return normal_language(languages[0]), normal_language(languages[1])
