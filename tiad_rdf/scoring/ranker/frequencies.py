"""How common words are: from the user's counts, or else from wordfreq, or else from the corpus."""

import gzip
import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import islice

import numpy as np
from langcodes import Language

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.model.languages import is_familiar, language_of
from tiad_rdf.model.tokens import lemmatiser, tokenise
from tiad_rdf.model.wordgraph import Floats
from tiad_rdf.sources.tables import rows

_log = logging.getLogger(__name__)

_LEMMATISED = 30_000
"""The commonest forms, whose counts go to their lemmas. Each rarer form keeps its own."""
_MIN_COVERAGE = 0.05
"""A list that holds a smaller share of a dictionary's words is for another script or spelling."""
_MIN_FLOOR = 1.0
_PHRASE_PENALTY = 2.0
"""How far a multiword is taken to lie below the rarest of its parts."""
_WORDFREQ_CODES = {"bs": "sh", "hr": "sh", "sr": "sh", "cnr": "sh", "tl": "fil"}


@dataclass(frozen=True, eq=False)
class WordCounts:
    name: str
    language: str
    counts: dict[str, float]
    """Positive, by lower-case form."""


@dataclass(frozen=True, eq=False)
class Zipf:
    """Some words' frequencies, each as the logarithm of its occurrences in 10⁹ words of text."""

    form: Floats
    lemma: Floats
    """With the word's inflected forms, which for a verb may be a hundred times as common as itself."""
    floor: float
    """That of the rarest words in the list. A word that it lacks is set just below."""


class FrequencyList:
    def __init__(self, counts: Mapping[str, float], language: str, spell: Callable[[str], str] = str.lower):
        self._forms, self._language, self._spell = counts, language, cache(spell)
        self._scale = 1e9 / sum(counts.values())
        self._floor = max(float(np.log10(min(counts.values()) * self._scale)), _MIN_FLOOR)

    @cached_property
    def _inflected(self) -> dict[str, float]:
        """The counts of each lemma's other forms."""
        found: dict[str, float] = defaultdict(float)
        counts, spell, lemmatise = self._forms, self._spell, lemmatiser(self._language)
        for form in sorted(counts, key=counts.__getitem__, reverse=True)[:_LEMMATISED]:
            lemma = lemmatise(form)
            if lemma != form and spell(lemma) != form:
                found[spell(lemma)] += counts[form]
        return found

    def fits(self, forms: Sequence[str]) -> bool:
        """Tell whether it holds more than a few of a dictionary's words."""
        too_few = int(_MIN_COVERAGE * min(len(forms), len(self._forms)))
        held = (form for form in forms if self._spell(form) in self._forms)
        return next(islice(held, too_few, None), None) is not None

    def zipf(self, forms: Sequence[str]) -> Zipf:
        spelt = list(map(self._spell, forms))
        alone = np.array([self._forms.get(form, 0.0) for form in spelt])
        whole = alone + np.array([self._inflected.get(form, 0.0) for form in spelt])
        for place in np.flatnonzero(whole == 0).tolist():
            parts = [] if spelt[place].isalpha() else tokenise(spelt[place], self._language)
            if len(parts) > 1:
                rarest = min(self._forms.get(part, 0.0) + self._inflected.get(part, 0.0) for part in parts)
                alone[place] = whole[place] = rarest / 10**_PHRASE_PENALTY
        least = 10 ** (self._floor - 0.5)
        form, lemma = np.log10(np.maximum(np.array([alone, whole]) * self._scale, least)).astype(np.float32)
        return Zipf(form, lemma, self._floor)


class Frequencies:
    """Each language's list is made when it is first needed, and then kept."""

    def __init__(
        self, given: Iterable[WordCounts] = (), in_corpora: Callable[[str], Mapping[str, float]] | None = None
    ) -> None:
        self.given, self._in_corpora = list(given), in_corpora or (lambda language: {})
        self._lists: dict[str, FrequencyList | None] = {}
        self._latest: dict[str, tuple[Sequence[str], Zipf | None]] = {}

    def of(self, forms: Sequence[str], language: str) -> Zipf | None:
        """Return the frequencies of some forms. A language's next pairing often asks for the same ones."""
        latest_forms, zipf = self._latest.get(language, (None, None))
        if latest_forms != forms:
            zipf = self._looked_up(forms, language)
            self._latest[language] = forms, zipf
        return zipf

    def _looked_up(self, forms: Sequence[str], language: str) -> Zipf | None:
        if language not in self._lists:
            self._lists[language] = self.list_for(language)
        found = self._lists[language]
        if found and found.fits(forms):
            return found.zipf(forms)
        for table in self._given_for(language):
            _log.warning("%s holds hardly any of the %s words, so it is not used.", table.name, language)
        return None

    def list_for(self, language: str) -> FrequencyList | None:
        counts: dict[str, float] = defaultdict(float)
        for table in self._given_for(language):
            for form, count in table.counts.items():
                counts[form] += count
        if counts:
            return FrequencyList(counts, language)
        published = _from_wordfreq(language)
        if published:
            return published
        in_corpora = self._in_corpora(language)
        return FrequencyList(in_corpora, language) if in_corpora else None

    def _given_for(self, language: str) -> list[WordCounts]:
        return [table for table in self.given if table.language == language]


@cache
def _from_wordfreq(language: str) -> FrequencyList | None:
    import wordfreq

    # Asked for a language that it lacks, wordfreq answers for a related one: Spanish for Galician.
    primary = language.partition("-")[0]
    code = _WORDFREQ_CODES.get(primary, primary)
    if code not in wordfreq.available_languages():
        return None
    spell = _simplified if code == "zh" else partial(_as_listed, language=Language.get(code))
    return FrequencyList(wordfreq.get_frequency_dict(code), language, spell)


def _as_listed(form: str, language: Language) -> str:
    """Return a word as wordfreq's list spells it."""
    if form.isascii() and form.islower():
        return form
    from wordfreq.preprocess import preprocess_text

    return str(preprocess_text(form, language))


def _simplified(form: str) -> str:
    """Return a Chinese word in simplified characters, which are the only ones in wordfreq's list."""
    return form.translate(_simplified_characters()).casefold()


@cache
def _simplified_characters() -> dict[int, str]:
    # wordfreq.chinese has this table, but cannot be imported without a tokeniser that we do not need.
    import msgpack  # type: ignore[import-untyped]
    from wordfreq.util import data_path

    with gzip.open(data_path("_chinese_mapping.msgpack.gz")) as file:
        return dict(msgpack.load(file, strict_map_key=False))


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
    whole = language_of(stem)
    languages = [whole] if whole else sorted(set(filter(is_familiar, named)))
    if len(languages) != 1:
        found = f"names {' and '.join(languages)}" if languages else "does not name its language"
        raise TiadError(f"{file.label} {found}. Give word counts a name with one language, such as eu.tsv.")
    return languages[0]
