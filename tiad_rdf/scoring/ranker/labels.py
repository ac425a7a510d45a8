"""Labels to train on: trusted dictionaries, and reviewers' verdicts."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.model.verdicts import Pair, Verdict, pair
from tiad_rdf.model.wordgraph import Flags, Ids, WordGraph, keys
from tiad_rdf.model.words import Word
from tiad_rdf.scoring.matrices import Pairs
from tiad_rdf.sources.protocol import Findings, ReadOptions
from tiad_rdf.store.verdicts import holds_verdicts, read_verdicts


@dataclass(frozen=True, eq=False)
class Marks:
    """What some labels say of each candidate."""

    right: Flags
    lenient: Flags
    """Whether it is judged as TIAD judges: by a verdict, or by a dictionary that holds both its words."""
    strict: Flags
    """Whether it is judged by a verdict, or by a dictionary that holds either word."""


@dataclass(frozen=True, eq=False)
class Labels:
    """What one file says of one pair of languages."""

    name: str
    languages: tuple[str, str]
    right: list[Pair]
    wrong: list[Pair] | None = None
    """None for a dictionary, where any other pair of its words counts as wrong."""
    preferred: list[tuple[Word, Word]] = field(default_factory=list)
    """Words, each with the translation that a reviewer put first."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.right, self.wrong, self.preferred)).encode()).hexdigest()

    def reviewed(self, graph: WordGraph) -> Pairs:
        """Return the pairs with a verdict, which are examples even if nothing proposes them."""
        first, second, _ = numbered(graph, [] if self.wrong is None else self.right + self.wrong)
        held = (first >= 0) & (second >= 0)
        return first[held], second[held]

    def mark(self, graph: WordGraph, first: Ids, second: Ids) -> Marks:
        listed = numbered(graph, self.right)[:2]
        right = np.isin(keys(first, second), keys(*listed))
        if self.wrong is None:
            held = np.isin(first, listed[0]), np.isin(second, listed[1])
            return Marks(right, held[0] & held[1], held[0] | held[1])
        judged = right | np.isin(keys(first, second), keys(*numbered(graph, self.wrong)[:2]))
        return Marks(right, judged, judged)

    def preferences(self, graph: WordGraph, first: Ids, second: Ids) -> Pairs:
        """Return the places of preferred candidates, once for each rival, and those of the rivals."""
        found = [np.empty((2, 0), np.intp)]
        for word, choice in zip(*numbered(graph, self.preferred)[:2], strict=True):
            own = np.flatnonzero((first == word) | (second == word))
            chosen = (first[own] == choice) | (second[own] == choice)
            if chosen.any():
                found.append(np.array(np.broadcast_arrays(own[chosen][0], own[~chosen])))
        better, worse = np.hstack(found)
        return better, worse


def numbered(graph: WordGraph, pairs: Sequence[Pair]) -> tuple[Ids, Ids, Ids]:
    """Return pairs' words as numbers in a graph, or -1, and the place in the list that each came from.

    Where either the list or the graph gives no part of speech, the form decides, so a pair may give several.
    """
    found = {}
    for word in {word for words in pairs for word in words}:
        namesakes = graph.homographs(word.form, word.language)
        fitting = [n for n in namesakes if not word.pos or graph.pos_names[graph.pos[n]] in (word.pos, "")]
        found[word] = fitting or [-1]
    ends = [(a, b, row) for row, (one, other) in enumerate(pairs) for a in found[one] for b in found[other]]
    first, second, rows = np.array(ends, np.int32).reshape(-1, 3).T
    return first, second, rows


def read_labels(path: StrPath) -> list[Labels]:
    """Read a table, a `.dix` file, or the verdicts of a store."""
    name = Path(path).resolve().name
    if not holds_verdicts(path):
        right = _by_languages(_dictionary(path))
        if not right:
            raise TiadError(f"{path} holds no translations to train on. Give a table of word pairs.")
        return [Labels(name, languages, pairs) for languages, pairs in right.items()]
    groups = defaultdict(list)
    for verdict in sorted(read_verdicts(path)):
        groups[verdict.first.language, verdict.second.language].append(verdict)
    if not groups:
        raise TiadError(
            f"{path} holds no verdicts to train on. Review some translations with tiad-rdf serve."
        )
    return [_of_verdicts(name, languages, verdicts) for languages, verdicts in sorted(groups.items())]


def _of_verdicts(name: str, languages: tuple[str, str], verdicts: list[Verdict]) -> Labels:
    right, wrong = ([(v.first, v.second) for v in verdicts if v.accepted == kept] for kept in (True, False))
    preferred = [
        (word, choice)
        for verdict in verdicts
        for word, choice in ((verdict.first, verdict.second), (verdict.second, verdict.first))
        if word.language in verdict.preferred_for
    ]
    return Labels(name, languages, right, wrong, preferred)


def _dictionary(path: StrPath) -> Iterable[Pair]:
    from tiad_rdf.sources.apertium.dix import read_dix
    from tiad_rdf.sources.tables.reader import read_table

    file = InputFile.at(path)
    reader = read_dix if file.suffix in (".dix", ".metadix") else read_table
    return (pair(link.left.word, link.right.word) for link in reader([file], ReadOptions(), Findings()))


def _by_languages(pairs: Iterable[tuple[Word, Word]]) -> dict[tuple[str, str], list[Pair]]:
    groups = defaultdict(list)
    for first, second in sorted(set(pairs)):
        if first.language != second.language:
            groups[first.language, second.language].append((first, second))
    return dict(sorted(groups.items()))
