"""Labels that the user vouches for: dictionaries, and reviewers' verdicts."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.model.verdicts import Pair, pair
from tiad_rdf.model.wordgraph import Flags, Ids, WordGraph, keys
from tiad_rdf.model.words import Word
from tiad_rdf.scoring.ranker.matrices import Pairs
from tiad_rdf.sources.protocol import Findings, ReadOptions
from tiad_rdf.store.verdicts import holds_verdicts, read_verdicts


@dataclass(frozen=True, eq=False)
class Answers:
    """What is known of two languages' candidates, as numbers in a graph. -1 is a word that it lacks."""

    right: Pairs
    wrong: Pairs | None = None
    """None for a dictionary: as in TIAD, any other pair of its words counts as wrong."""

    def mark(self, first: Ids, second: Ids) -> tuple[Flags, Flags]:
        """Tell which candidates are judged, and which are right."""
        right = _among(first, second, self.right)
        if self.wrong is None:
            return np.isin(first, self.right[0]) & np.isin(second, self.right[1]), right
        return right | _among(first, second, self.wrong), right


def _among(first: Ids, second: Ids, pairs: Pairs) -> Flags:
    return np.isin(keys(first, second), keys(*pairs))


@dataclass(frozen=True, eq=False)
class Trusted:
    """What one file says of one pair of languages."""

    name: str
    languages: tuple[str, str]
    right: list[Pair]
    wrong: list[Pair] | None

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.right, self.wrong)).encode()).hexdigest()

    def answers(self, graph: WordGraph) -> Answers:
        return Answers(
            _numbers(graph, self.right), None if self.wrong is None else _numbers(graph, self.wrong)
        )


def _numbers(graph: WordGraph, pairs: list[Pair]) -> Pairs:
    """Look up pairs. Where either the file or the graph gives no part of speech, the form decides."""
    found = {}
    for word in {word for words in pairs for word in words}:
        namesakes = graph.homographs(word.form, word.language)
        found[word] = [
            n for n in namesakes if not word.pos or graph.pos_names[graph.pos[n]] in (word.pos, "")
        ]
    ends = [(a, b) for one, other in pairs for a in found[one] or [-1] for b in found[other] or [-1]]
    first, second = np.array(ends, np.int32).reshape(-1, 2).T
    return first, second


def read_trusted(path: StrPath) -> list[Trusted]:
    """Read a table, a `.dix` file, or the verdicts of a store."""
    name = Path(path).resolve().name
    if not holds_verdicts(path):
        right = _by_languages(_dictionary(path))
        if not right:
            raise TiadError(f"{path} holds no translations to train on. Give a table of word pairs.")
        return [Trusted(name, languages, pairs, None) for languages, pairs in right.items()]
    verdicts = read_verdicts(path)
    if not verdicts:
        raise TiadError(
            f"{path} holds no verdicts to train on. Review some translations with tiad-rdf serve."
        )
    right, wrong = (
        _by_languages((verdict.first, verdict.second) for verdict in verdicts if verdict.accepted == accepted)
        for accepted in (True, False)
    )
    return [Trusted(name, own, right.get(own, []), wrong.get(own, [])) for own in sorted(right | wrong)]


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
