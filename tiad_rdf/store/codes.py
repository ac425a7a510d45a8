"""The one converter from the language codes of earlier stores, which kept `swh` apart from `sw`.

A part's files never change, so its codes are replaced whenever it is read.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from tiad_rdf.model.normal import filed_under
from tiad_rdf.model.verdicts import Verdict, verdict_key
from tiad_rdf.model.words import Word

Sizes = Mapping[tuple[str, str], int]

_CODE = re.compile(r"\b[a-z]{2,3}\b(?:-Hans\b)?")


def recoded_word(word: Word) -> Word:
    return word._replace(language=filed_under(word.language))


def recoded_verdict(verdict: Verdict) -> Verdict:
    """Return a verdict with today's codes, which may put its two words in the other order."""
    key = verdict_key(recoded_word(verdict.first), recoded_word(verdict.second))
    preferred_for = tuple(sorted(map(filed_under, verdict.preferred_for)))
    return verdict._replace(first=key.first, second=key.second, preferred_for=preferred_for)


def recoded_sizes(sizes: Sizes) -> Sizes:
    recoded: dict[tuple[str, str], int] = {}
    for pair, size in sizes.items():
        first, second = sorted(map(filed_under, pair))
        recoded[first, second] = recoded.get((first, second), 0) + size
    return recoded


def recoded_name(name: str) -> str:
    """Return `sw-en/ranker` for the name of the run `swh-en/ranker`, and `sw-en` for `swh-en`."""
    languages, slash, rest = name.partition("/")
    return _CODE.sub(lambda code: filed_under(code[0]), languages) + slash + rest


class RecodedColumns(Mapping[str, Any]):
    """The columns of a part, with today's codes in those that name languages."""

    def __init__(self, columns: Mapping[str, Any], part_name: str) -> None:
        self._columns = columns
        self._part_name = part_name

    def __getitem__(self, name: str) -> Any:
        column = self._columns[name]
        if name == "word.language" and any(filed_under(code) != code for code in set(column)):
            return list(map(filed_under, column))
        if name == "unglossed":
            return [recoded_word(Word(*word)) for word in column]
        if name == "run":
            ends = {end: filed_under(column[end]) for end in ("source", "target")}
            if any(column[end] != code for end, code in ends.items()):
                _languages, _, run_name = self._part_name.partition("/")
                return column | ends | {"name": run_name}
        return column

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)
