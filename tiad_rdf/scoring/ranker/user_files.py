"""The user's own word counts, and own scores for pairs."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.model.languages import is_familiar, language_of
from tiad_rdf.model.verdicts import Pair, pair
from tiad_rdf.model.words import Word
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.tables import rows


@dataclass(frozen=True, eq=False)
class WordCounts:
    name: str
    language: str
    counts: dict[str, float]
    """Positive, by lower-case form."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.language, self.counts)).encode()).hexdigest()


@dataclass(frozen=True, eq=False)
class PairScores:
    name: str
    languages: tuple[str, str]
    """In alphabetical order, as are the words of each pair."""
    scores: dict[Pair, float]

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr(self.scores).encode()).hexdigest()


def read_word_counts(path: StrPath) -> WordCounts:
    """Read a table of words and counts, whose name gives its language."""
    file = InputFile.at(path)
    counts: dict[str, float] = defaultdict(float)
    for form, count in rows.read_counts(path):
        if count < 0:
            raise TiadError(
                f"{file.label} gives {form!r} a count below 0. Give counts, not their logarithms."
            )
        if count:
            counts[form.lower()] += count
    if not counts:
        raise TiadError(f"{file.label} holds no counts. Give a table with a word and its count in each row.")
    return WordCounts(file.name, _language_in_name(file), dict(counts))


def _language_in_name(file: InputFile) -> str:
    """Find the language of `eu.tsv`, `eu_50k.txt` or `Basque counts.csv`."""
    stem = file.plain_name[: -len(file.suffix) or None]
    named = filter(None, map(language_of, re.findall(r"[^\W\d_]+", stem)))
    languages = [whole] if (whole := language_of(stem)) else sorted(set(filter(is_familiar, named)))
    if len(languages) != 1:
        found = f"names {' and '.join(languages)}" if languages else "does not name its language"
        raise TiadError(f"{file.label} {found}. Give word counts a name with one language, such as eu.tsv.")
    return languages[0]


def read_pair_scores(path: StrPath) -> PairScores:
    """Read a table of scored pairs, whose name gives its languages. A repeated pair keeps its best score."""
    file = InputFile.at(path)
    found = sorted(rows.read_rows(path, scored=True), key=lambda row: row.confidence)
    if not found:
        raise TiadError(f"{file.label} holds no pairs. Give a table of source, target and score.")
    if not (languages := languages_in_name(file.plain_name)):
        raise TiadError(
            f"{file.label} does not name its languages. Put them in its name, in the order of its columns, "
            "as in mt.en-fr.tsv."
        )
    source, target = languages
    scores = {
        pair(Word(row.source, row.pos, source), Word(row.target, row.pos, target)): row.confidence
        for row in found
    }
    return PairScores(file.name, (min(languages), max(languages)), scores)
