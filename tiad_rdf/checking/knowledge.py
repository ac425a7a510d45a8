"""What we know of two languages' words, from anything but the file that is being checked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from wordfreq import available_languages, zipf_frequency

from tiad_rdf import inventory
from tiad_rdf.inference.grounds import dictionaries_for
from tiad_rdf.inference.pipeline import rank_in_graph
from tiad_rdf.inference.request import Request
from tiad_rdf.inventory.bundled import bundled_inventory
from tiad_rdf.inventory.spelling import spelling_key
from tiad_rdf.model.wordgraph import WordGraph, connected
from tiad_rdf.model.words import Gloss, Sense, Term, Word, sense_key
from tiad_rdf.open_store import Store, snapshot_of, wishes_of
from tiad_rdf.scoring.concepts import translate_senses
from tiad_rdf.scoring.named import DEFAULT_SCORER

Candidates = dict[str, float]
"""The confidence of each of a word's translations, by its written form."""

_STATED = 0.85
"""The confidence of a pair that another of the user's dictionaries holds."""


class Knowledge:
    def __init__(self, store: Store, languages: tuple[str, str]) -> None:
        self._has_concepts = wishes_of(store).inventory is not False and all(
            map(inventory.listed_as, languages)
        )
        if not self._has_concepts:
            store = dictionaries_for(store, *languages)
        self._snapshot = snapshot_of(store)
        self._graph: WordGraph = self._snapshot.word_graph
        self._languages = languages
        self._has_paths = connected(self._graph.dictionaries, *languages)
        # A bundled dictionary of the two languages may be the very file, in another form.
        direct = [
            part
            for part in self._snapshot.contents.of_kind("dictionary")
            if tuple(sorted(languages)) in part.sizes
        ]
        self._has_direct = bool(direct) and not any(part.is_bundled for part in direct)
        self.concepts = cache(self._concepts)

    @property
    def can_translate(self) -> bool:
        return self._has_concepts or self._has_paths or self._has_direct

    def candidates(self, senses: Sequence[Sense], source: str, target: str) -> dict[str, Candidates]:
        """Return the translations of some senses, by their keys."""
        found: dict[str, Candidates] = defaultdict(dict)
        if self._has_concepts:
            for row in translate_senses(senses, target):
                found[row.sense_key][row.target.form] = row.confidence
        by_form = self._from_dictionaries(source, target, {term.form for term in _terms(senses)})
        for sense in senses:
            for term in _terms([sense]):
                for form, confidence in by_form.get(term.form, {}).items():
                    found[sense.key][form] = max(confidence, found[sense.key].get(form, 0.0))
        return found

    def has(self, word: Word) -> bool:
        """Tell whether a dictionary or the inventory lists a word."""
        if self._graph.homographs(word.form, word.language):
            return True
        return bool(
            inventory.listed_as(word.language) and bundled_inventory().lexicon(word.language).find(word.form)
        )

    def _concepts(self, form: str, language: str) -> frozenset[int]:
        return frozenset(bundled_inventory().concepts_of(form, language) if self._has_concepts else ())

    def _from_dictionaries(self, source: str, target: str, forms: set[str]) -> dict[str, Candidates]:
        found: dict[str, Candidates] = defaultdict(dict)
        if self._has_paths:
            ranking = rank_in_graph(self._snapshot, Request.given(DEFAULT_SCORER), source, target)
            for row in ranking.candidates({word for word in ranking.headwords() if word.form in forms}):
                listed = found[row.source.form]
                listed[row.target.form] = max(row.confidence, listed.get(row.target.form, 0.0))
        if self._has_direct:
            for word, other in zip(*map(self._graph.words, self._graph.links(source, target)), strict=True):
                found[word.form][other.form] = _STATED
        return found


def as_sense(word: Word) -> Sense:
    """Return a word as a sense that it glosses itself."""
    return Sense(
        word, sense_key(word, "", word.form), 1, (Gloss(word.language, word.form, (Term(word.form),)),)
    )


def lists(candidates: Candidates, form: str) -> float:
    """Return the confidence of a form among some candidates, however its case and hyphens are written."""
    key = spelling_key(form)
    return max((value for other, value in candidates.items() if spelling_key(other) == key), default=0.0)


def frequency(word: Word) -> float:
    """Return a word's Zipf frequency in running text, or 0 if that is not known."""
    # wordfreq needs further packages to divide these languages' text into words.
    if word.language not in available_languages() or word.language in ("ja", "ko", "zh"):
        return 0.0
    return float(zipf_frequency(word.form, word.language))


def _terms(senses: Iterable[Sense]) -> list[Term]:
    return [term for sense in senses for gloss in sense.glosses for term in gloss.terms]
