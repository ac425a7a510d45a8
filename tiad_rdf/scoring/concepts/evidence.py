"""The target words that a batch of senses leads to, each with the features that the network scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz import fuzz
from scipy import sparse

from tiad_rdf.inventory.arrays import Array, group_maxima, members, ranks_in_groups
from tiad_rdf.inventory.bundled import Inventory
from tiad_rdf.inventory.concepts import PARTS_OF_SPEECH, Kind
from tiad_rdf.model.normal import plain_letters
from tiad_rdf.model.words import Sense, Word
from tiad_rdf.scoring.concepts.context import Descriptions
from tiad_rdf.scoring.concepts.lookups import PART, Finder, Lookup
from tiad_rdf.scoring.concepts.phrases import with_copula
from tiad_rdf.scoring.concepts.readings import (
    Readings,
    link_odds,
    pos_fit,
    shares_in_kinds,
    values_at,
    weigh_readings,
)
from tiad_rdf.scoring.concepts.targets import TargetWords

MAX_CANDIDATES = 16
"""Of one sense. The others have too little evidence to be worth scoring."""
_NEAR, _BY_ENGLISH = 0.3, 0.1
"""What the two indirect routes count for when the candidates are picked.

The network then weighs them anew.
"""
_LEAST_AMOUNT = 0.003
"""Added to an amount of evidence, which may be 0, before its logarithm is taken."""
_ENGLISH_WORDS = 4
"""How many English names of a term's concepts are followed to their other concepts."""


@dataclass(frozen=True)
class Candidates:
    """Each array has one value for each pair of a sense and a target word."""

    sense: Array
    targets: list[Word]
    features: dict[str, Array]
    lookup: Array
    """The term that supports it most."""
    concept: Array
    """The word's concept that the gloss supports most."""
    is_ruled_out: Array
    lookups: Sequence[Lookup]


class Evidence:
    """Finds and describes the candidates in one target language."""

    def __init__(self, inventory: Inventory, target: str) -> None:
        self._inventory = inventory
        self._descriptions = Descriptions(inventory)
        self.targets = TargetWords(inventory, target)
        self._finder = Finder(inventory, self._descriptions, target, self.targets.is_named)

    def candidates(self, senses: Sequence[Sense]) -> Candidates | None:
        """Return the candidates of some senses, or None if they have none."""
        lookups = [one for number, sense in enumerate(senses) for one in self._finder.lookups(sense, number)]
        if not lookups:
            return None
        readings = weigh_readings(lookups, self._inventory, self._descriptions, self.targets.language)
        batch = _Batch(self._inventory, self.targets, lookups, readings, len(senses))
        return batch.candidates() if len(batch.sense) else None


class _Batch:
    """Works out the features of one batch of senses.

    Three routes lead from a term to a target word: through the term's concepts, through their neighbours, and
    through the other concepts of their English names. Each route is a matrix of lookups by concepts.
    """

    def __init__(
        self, inventory: Inventory, targets: TargetWords, lookups: list[Lookup], readings: Readings, size: int
    ) -> None:
        self._inventory, self._targets, self._lookups, self._readings = inventory, targets, lookups, readings
        self._size = size
        self._sense_of = np.array([lookup.sense for lookup in lookups])
        self._weights = np.array([lookup.weight for lookup in lookups], np.float32)
        entries = self._weights, (self._sense_of, np.arange(len(lookups)))
        self._by_sense = sparse.csr_array(entries, shape=(size, len(lookups)))
        self._direct = readings.matrix(readings.share)
        self._near = readings.matrix(readings.share, readings.share > 0.01) @ inventory.concepts.neighbours
        self._by_english = self._through_english()
        reached = self._direct + _NEAR * self._near + _BY_ENGLISH * self._by_english
        self._support = reached @ targets.names
        total = (self._by_sense @ self._support).tocoo()
        kept = ranks_in_groups(total.row, total.data) < MAX_CANDIDATES
        self.sense, self.word, self._total = total.row[kept], total.col[kept], total.data[kept]

    def candidates(self) -> Candidates:
        amounts = self._route_features() | self._reading_features() | self._term_features()
        features = {name: np.log(amount + _LEAST_AMOUNT) for name, amount in amounts.items()}
        features |= {f"{name}, of the best": self._of_the_best(amount) for name, amount in amounts.items()}
        features |= self._corpus_features() | self._word_features() | self._sense_features()
        return Candidates(
            self.sense,
            self._target_words(),
            features,
            self._best_lookup,
            self._best_concept,
            self._ruled_out(),
            self._lookups,
        )

    def _target_words(self) -> list[Word]:
        forms, pos_numbers = self._targets.lexicon.forms, self._inventory.concepts.pos[self._best_concept]
        language = self._targets.language
        words = []
        for word, pos, lookup in zip(
            self.word.tolist(), pos_numbers.tolist(), self._best_lookup.tolist(), strict=True
        ):
            target, term = Word(forms[word], PARTS_OF_SPEECH[pos], language), self._lookups[lookup].pivot
            if target.pos == "adjective" and term.pos == "verb":
                phrase = with_copula(target.form, language, term.form)
                target = Word(phrase, "verb", language) if phrase else target
            words.append(target)
        return words

    def _through_english(self) -> sparse.csr_array:
        """Return lookups by concepts: the senses of the English words that best name each term's concepts."""
        readings, concepts = self._readings, self._inventory.concepts
        english, names = self._inventory.lexicon("en"), self._inventory.names("en")
        likely = np.flatnonzero((readings.share > 0.02) & (concepts.kind[readings.concept] != Kind.GLOSS))
        owner, links = members(names.indptr, readings.concept[likely])
        reading = likely[owner]
        # An English word counts in the part of speech of the concept that it names.
        concept_pos = concepts.pos[readings.concept[reading]]
        entry = names.indices[links].astype(np.int64) * len(PARTS_OF_SPEECH) + concept_pos
        entries, column = np.unique(entry, return_inverse=True)
        weights = readings.share[reading] * names.data[links], (readings.lookup[reading], column)
        named = sparse.csr_array(weights, shape=(len(self._lookups), len(entries))).tocoo()
        named.data[ranks_in_groups(named.row, named.data) >= _ENGLISH_WORDS] = 0
        named.eliminate_zeros()

        words, pos = np.divmod(entries, len(PARTS_OF_SPEECH))
        owner, links = members(english.starts, words)
        concept = english.concept[links]
        fit = pos_fit(pos[owner], concepts.pos[concept])
        odds = fit * link_odds(english, links, concepts, "en")
        shares = shares_in_kinds(owner, concepts.kind[concept], odds, fit)
        kept = (shares > 0.02) & self._targets.is_named[concept]
        senses = sparse.csr_array(
            (shares[kept], (owner[kept], concept[kept])), shape=(len(entries), len(concepts))
        )
        return (named.tocsr() @ senses).astype(np.float32)

    def _amount(self, by_concept: sparse.csr_array, names: sparse.csr_array) -> Array:
        """Carry a matrix of lookups by concepts to the candidates, through a matrix of concepts by words."""
        return values_at(self._by_sense @ by_concept @ names, self.sense, self.word)

    def _route_features(self) -> dict[str, Array]:
        amounts = {"all routes": self._total}
        routes = {"direct": self._direct, "near": self._near, "by English": self._by_english}
        for route, reached in routes.items():
            for kind, names in self._targets.names_by_kind.items():
                if route != "near" or kind != Kind.GLOSS:
                    amounts[f"{route} {kind.name.lower()}"] = self._amount(reached, names)
            amounts[f"{route}, among the word's senses"] = self._amount(reached, self._targets.senses)
            amounts[f"{route}, among the concept's words"] = self._amount(reached, self._targets.shares)
        return amounts

    def _reading_features(self) -> dict[str, Array]:
        readings, targets = self._readings, self._targets
        is_whole = readings.closeness > PART
        values = {
            "without context": readings.prior,
            "in any sense": readings.closeness,
            "whole term": np.where(is_whole, readings.share, 0),
            "fitting the note": readings.note_fit * np.sqrt(readings.share),
            "fitting the context": readings.context_fit * np.sqrt(readings.share),
        }
        amounts = {
            name: self._amount(readings.matrix(value), targets.names) for name, value in values.items()
        }
        amounts["translated back"] = self._amount(readings.matrix(readings.closeness), targets.senses)
        amounts["cosine"] = targets.cosines(self._by_sense @ self._direct, self.sense, self.word)
        return amounts

    @cached_property
    def _term_support(self) -> tuple[Array, Array, Array]:
        """For each candidate and each term of its sense: the candidate, the lookup, and how much it gives."""
        candidate, places = members(self._by_sense.indptr, self.sense)
        lookup = self._by_sense.indices[places]
        return candidate, lookup, values_at(self._support, lookup, self.word[candidate])

    def _term_features(self) -> dict[str, Array]:
        candidate, lookup, support = self._term_support
        relative = support / np.maximum(group_maxima(lookup, support, len(self._lookups))[lookup], 1e-9)
        size = len(self.sense)
        return {
            "first terms": np.bincount(candidate, np.where(self._weights[lookup] == 1, support, 0), size),
            "best for a term": group_maxima(candidate, relative, size),
            "terms": np.bincount(candidate, np.sqrt(relative), size),
        }

    @cached_property
    def _best_lookup(self) -> Array:
        candidate, lookup, support = self._term_support
        return np.asarray(lookup[ranks_in_groups(candidate, support * self._weights[lookup]) == 0])

    @cached_property
    def _best_concept(self) -> Array:
        lexicon = self._targets.lexicon
        candidate, links = members(lexicon.starts, self.word)
        concept = lexicon.concept[links]
        reached = self._by_sense @ (self._direct + 0.05 * self._near + 0.01 * self._by_english)
        support = values_at(reached, self.sense[candidate], concept) * np.sqrt(lexicon.weight[links])
        return np.asarray(concept[ranks_in_groups(candidate, support) == 0])

    def _ruled_out(self) -> Array:
        """Tell which candidates name only the senses that a note rules out."""
        readings, names = self._readings, self._targets.names
        allowed = readings.matrix(readings.share, ~readings.is_ruled_out)
        near_allowed = allowed @ self._inventory.concepts.neighbours
        for_it = self._amount(allowed, names) + 0.02 * self._amount(near_allowed, names)
        against = self._amount(readings.matrix(readings.prior, readings.is_ruled_out), names)
        surely_against = self._amount(readings.matrix(readings.prior, readings.is_surely_ruled_out), names)
        # A note may be misread, so unless it is beyond doubt, another word must name the sense that is left.
        has_better_rival = (self._of_the_best(for_it) < 0.15) & (self._best(for_it) > 0.1)
        loses_to_rival = (against > 2 * for_it) & has_better_rival
        is_surely_wrong = surely_against > 20 * for_it
        return np.asarray(loses_to_rival | is_surely_wrong)

    def _best(self, amount: Array) -> Array:
        return np.asarray(group_maxima(self.sense, amount, self._size)[self.sense])

    def _of_the_best(self, amount: Array) -> Array:
        return np.asarray(amount / np.maximum(self._best(amount), 1e-9))

    def _corpus_features(self) -> dict[str, Array]:
        candidate, lookup, _ = self._term_support
        terms = [self._lookups[number].headword for number in lookup.tolist()]
        forms = [self._targets.lexicon.forms[word] for word in self.word[candidate].tolist()]
        with_term, with_word, with_both = self._targets.cooccurrence.counts(terms, forms)
        cosine = with_both / np.sqrt((with_term + 2) * (with_word + 2))
        for_each_term = {
            "sentences with the term": np.log1p(with_term),
            "sentences with the word": np.log1p(with_word),
            "sentences with both": np.log1p(with_both),
            "of the term's sentences": np.sqrt(with_both / (with_term + 2)),
            "of the word's sentences": np.sqrt(with_both / (with_word + 2)),
            "corpus cosine": cosine * self._weights[lookup],
        }
        size = len(self.sense)
        features = {name: group_maxima(candidate, values, size) for name, values in for_each_term.items()}
        return features | {
            "corpus cosine, of the best": self._of_the_best(
                np.bincount(candidate, cosine * self._weights[lookup], size)
            ),
            "sentences with both, of the best": self._of_the_best(group_maxima(candidate, with_both, size)),
        }

    def _word_features(self) -> dict[str, Array]:
        features = self._targets.features(self.word)
        for name in ("frequency", "salience"):
            features[f"{name}, below the best"] = self._best(features[name]) - features[name]
        forms = [self._targets.lexicon.forms[word] for word in self.word.tolist()]
        pivots = [lookup.pivot for lookup in self._lookups]
        plain_terms = [plain_letters(pivot.form.lower()) for pivot in pivots]
        pairs = zip(forms, self._best_lookup.tolist(), strict=True)
        spelling = (
            np.array([fuzz.ratio(plain_letters(form.lower()), plain_terms[term]) for form, term in pairs])
            / 100
        )
        wanted = np.array([PARTS_OF_SPEECH.index(pivot.pos) for pivot in pivots])[self._best_lookup]
        concept_pos = self._inventory.concepts.pos[self._best_concept]
        return (
            features
            | {
                "like the term": np.maximum(spelling - 0.4, 0),
                "same as the term": spelling == 1,
                "words of the term": np.log([pivot.form.count(" ") + 1 for pivot in pivots])[
                    self._best_lookup
                ],
                "term's weight": self._weights[self._best_lookup],
                "no part of speech": wanted == 0,
                "part of speech": self._targets.pos_share(self.word, wanted),
                "concept's part of speech": wanted == concept_pos,
                "concept's languages": np.log(
                    self._inventory.concepts.languages[self._best_concept].astype(float)
                ),
            }
            | {
                name: concept_pos == PARTS_OF_SPEECH.index(name)
                for name in ("noun", "verb", "adjective", "properNoun")
            }
        )

    def _sense_features(self) -> dict[str, Array]:
        readings, size = self._readings, self._size
        reading_sense = self._sense_of[readings.lookup]
        is_english = np.array([lookup.pivot.language == "en" for lookup in self._lookups], float)
        has_notes = np.array([bool(lookup.notes) for lookup in self._lookups], float)
        by_sense = {
            "terms of the sense": np.log1p(np.bincount(self._sense_of, self._weights, size)),
            "closeness": group_maxima(reading_sense, readings.closeness, size),
            "readings": np.log1p(np.bincount(reading_sense, minlength=size)),
            "best fit of a note": np.minimum(group_maxima(reading_sense, readings.note_fit, size), 2),
            "has notes": group_maxima(self._sense_of, has_notes, size),
            "from English": group_maxima(self._sense_of, is_english, size),
            "evidence for the sense": np.log(np.bincount(self.sense, self._total, size) + _LEAST_AMOUNT),
        }
        features = {name: values[self.sense] for name, values in by_sense.items()}
        features["into English"] = np.full(len(self.sense), self._targets.language == "en")
        features["share of the evidence"] = self._total / np.bincount(self.sense, self._total)[self.sense]
        features["rank"] = np.log1p(ranks_in_groups(self.sense, self._total))
        return features
