"""What we know of two languages' words, from anything but the file that is being checked."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from wordfreq import available_languages, get_frequency_dict

from tiad_rdf import inventory
from tiad_rdf.inference.grounds import dictionaries_for
from tiad_rdf.inference.pipeline import rank_in_graph
from tiad_rdf.inference.request import Request
from tiad_rdf.inventory.bundled import bundled_inventory
from tiad_rdf.inventory.queries import Relation, relation
from tiad_rdf.inventory.spelling import spelling_key
from tiad_rdf.model.pos import pos_agree
from tiad_rdf.model.wordgraph import WordGraph, connected
from tiad_rdf.model.words import Gloss, Sense, Term, Word, sense_key
from tiad_rdf.open_store import Store, snapshot_of, wishes_of
from tiad_rdf.scoring.concepts import translate_senses
from tiad_rdf.scoring.named import DEFAULT_SCORER


class Candidates:
    """The translations of one sense, each with its confidence."""

    def __init__(self) -> None:
        self.confidences: dict[str, float] = {}
        self._by_key: dict[str, float] = {}

    def add(self, form: str, confidence: float) -> None:
        key = spelling_key(form)
        self.confidences[form] = max(confidence, self.confidences.get(form, 0.0))
        self._by_key[key] = max(confidence, self._by_key.get(key, 0.0))

    def __iter__(self) -> Iterator[str]:
        return iter(self.confidences)

    def confidence_of(self, form: str) -> float:
        """Return the confidence of a form, however its case and hyphens are written, or else 0."""
        return self._by_key.get(spelling_key(form), 0.0)

    @property
    def highest(self) -> float:
        return max(self.confidences.values(), default=0.0)

    def best(self, least: float = 0.0) -> str:
        """Return the most confident form, or "" if none reaches the `least` confidence."""
        if self.highest < least:
            return ""
        return max(self, key=self.confidences.__getitem__, default="")


_OTHER_POS = 0.2
"""A candidate of another part of speech says little of what the word means in its own."""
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
        found: dict[str, Candidates] = defaultdict(Candidates)
        if self._has_concepts:
            for row in translate_senses(senses, target):
                is_same_pos = pos_agree(row.source.pos, row.target.pos)
                found[row.sense_key].add(row.target.form, row.confidence * (1 if is_same_pos else _OTHER_POS))
        by_form = self._from_dictionaries(source, target, {term.form for term in _terms(senses)})
        for sense in senses:
            for term in _terms([sense]):
                for form, confidence in by_form[term.form].confidences.items():
                    found[sense.key].add(form, confidence)
        return found

    def has(self, word: Word) -> bool:
        """Tell whether a dictionary or the inventory lists a word."""
        if self._graph.homographs(word.form, word.language):
            return True
        return bool(
            inventory.listed_as(word.language) and bundled_inventory().lexicon(word.language).find(word.form)
        )

    def are_neighbours(self, one: Word, other: Word) -> bool:
        """Tell whether two words share a concept of the inventory, or have two that lie close."""
        return self._has_concepts and relation(one, other) >= Relation.NEIGHBOURS

    def _concepts(self, form: str, language: str) -> frozenset[int]:
        return frozenset(bundled_inventory().concepts_of(form, language) if self._has_concepts else ())

    def _from_dictionaries(self, source: str, target: str, forms: set[str]) -> dict[str, Candidates]:
        found: dict[str, Candidates] = defaultdict(Candidates)
        if self._has_paths:
            ranking = rank_in_graph(self._snapshot, Request.given(DEFAULT_SCORER), source, target)
            for row in ranking.candidates({word for word in ranking.headwords() if word.form in forms}):
                found[row.source.form].add(row.target.form, row.confidence)
        if self._has_direct:
            for word, other in zip(*map(self._graph.words, self._graph.links(source, target)), strict=True):
                found[word.form].add(other.form, _STATED)
        return found


def as_sense(word: Word) -> Sense:
    """Return a word as a sense that it glosses itself."""
    return Sense(
        word, sense_key(word, "", word.form), 1, (Gloss(word.language, word.form, (Term(word.form),)),)
    )


def frequency(word: Word) -> float:
    """Return a word's Zipf frequency in running text, or 0 if that is not known."""
    share = _shares_in_text(word.language).get(word.form.casefold())
    return math.log10(share) + 9 if share else 0.0


@cache
def _shares_in_text(language: str) -> dict[str, float]:
    return get_frequency_dict(language) if language in available_languages() else {}


def _terms(senses: Iterable[Sense]) -> list[Term]:
    return [term for sense in senses for gloss in sense.glosses for term in gloss.terms]
