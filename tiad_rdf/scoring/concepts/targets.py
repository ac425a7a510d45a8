"""The target language's words: matrices that lead to them from concepts, and what each is like on its own."""

from functools import cached_property

import numpy as np
import wordfreq
from scipy import sparse

from tiad_rdf.inventory.arrays import Array
from tiad_rdf.inventory.bundled import Inventory
from tiad_rdf.inventory.catalogue import listed_as
from tiad_rdf.inventory.concepts import PARTS_OF_SPEECH, Kind
from tiad_rdf.inventory.lexicon import Mark
from tiad_rdf.inventory.usage import partly_offensive_forms
from tiad_rdf.scoring.concepts.corpus import Cooccurrence
from tiad_rdf.scoring.concepts.readings import link_odds, shares_in_kinds, values_at

COARSE = 0.3
"""What is left of a link's weight where its word is a coarse one for the thing, unless it is listed first."""
_WORDFREQ_CODES = {"tl": "fil", "zh-Hant": "zh"}


class TargetWords:
    """Each matrix here is of concepts by words."""

    def __init__(self, inventory: Inventory, language: str) -> None:
        self.language = language
        self.lexicon = lexicon = inventory.lexicon(language)
        self.cooccurrence = Cooccurrence(language)
        self._concepts = concepts = inventory.concepts
        self._kind = concepts.kind[lexicon.concept]
        self._odds = link_odds(lexicon, np.arange(len(lexicon.concept)), concepts, language)

        # A word counts for less in a late sense of its entry, and in a synset that lists many words.
        weight = lexicon.weight * np.where(self._kind == Kind.GLOSS, 0.6, 0.9) ** lexicon.rank
        in_concept = np.bincount(lexicon.concept, weight, len(concepts))[lexicon.concept]
        weight /= np.where(self._kind == Kind.SYNSET, np.sqrt(np.maximum(in_concept, 1)), 1)
        is_first = (self._kind == Kind.TABLE) & (lexicon.place == 0)
        weight[self._is_coarse() & ~is_first] *= COARSE
        weight[(lexicon.marks & Mark.DEFINING) > 0] = 0
        self.names = self._matrix(weight)
        """How usual a name each word is for each concept."""
        self.names_by_kind = {kind: self._matrix(np.where(self._kind == kind, weight, 0)) for kind in Kind}
        self.shares = self._matrix(
            weight / np.maximum(np.bincount(lexicon.concept, weight)[lexicon.concept], 1e-9)
        )
        """Each word's share among the names of a concept."""
        self._sense_shares = shares_in_kinds(lexicon.word, self._kind, self._odds, np.ones(len(weight)))
        self.senses = self._matrix(self._sense_shares)
        """Each concept's share among the senses of a word."""
        self.is_named: Array = np.diff(self.names.indptr) > 0
        """Whether the language has a word for each concept."""

    def _is_coarse(self) -> Array:
        """Tell which links give a plain concept a word that is partly offensive in a sense close to it."""
        lexicon, concepts = self.lexicon, self._concepts
        partly = partly_offensive_forms(self.language)
        is_partly = np.array([form in partly for form in lexicon.forms])[lexicon.word]
        is_offensive = ((concepts.marks[lexicon.concept] | lexicon.marks) & Mark.OFFENSIVE) > 0
        near = concepts.neighbours.T @ self._matrix(is_partly & is_offensive)
        return np.asarray(
            is_partly & ~is_offensive & (values_at(near.tocsr(), lexicon.concept, lexicon.word) > 0)
        )

    def _matrix(self, values: Array) -> sparse.csr_array:
        kept = values > 0
        entries = values[kept].astype(np.float32), (self.lexicon.concept[kept], self.lexicon.word[kept])
        return sparse.csr_array(entries, shape=(len(self._concepts), len(self.lexicon.forms)))

    def cosines(self, meant: sparse.csr_array, senses: Array, words: Array) -> Array:
        """Return the cosine of each sense and word as vectors over the concepts."""
        dots = values_at(meant @ self.shares, senses, words)
        lengths = (
            np.sqrt(meant.power(2).sum(axis=1))[senses] * np.sqrt(self.shares.power(2).sum(axis=0))[words]
        )
        return np.asarray(dots / np.maximum(lengths, 1e-9))

    def pos_share(self, words: Array, wanted: Array) -> Array:
        """Return how much of each word's use is in a part of speech, given as a place in PARTS_OF_SPEECH."""
        return np.asarray(self._by_pos[words, wanted] / self._by_pos[words].sum(axis=1))

    @cached_property
    def _by_pos(self) -> Array:
        cell = self.lexicon.word * len(PARTS_OF_SPEECH) + self._concepts.pos[self.lexicon.concept]
        size = len(self.lexicon.forms) * len(PARTS_OF_SPEECH)
        return np.bincount(cell, self._sense_shares, size).reshape(-1, len(PARTS_OF_SPEECH))

    def features(self, words: Array) -> dict[str, Array]:
        distinct, places = np.unique(words, return_inverse=True)
        forms = [self.lexicon.forms[word] for word in distinct.tolist()]
        of_forms = {
            "frequency": np.array([self._zipf(form) for form in forms]),
            "has frequencies": np.full(len(forms), bool(self._frequencies)),
            "words": np.log([form.count(" ") + 1 for form in forms]),
            "capital": np.array([form[0].isupper() and self.language != "de" for form in forms]),
        }
        features = {name: values[places] for name, values in of_forms.items()}
        return features | {name: values[words] for name, values in self._link_features.items()}

    @cached_property
    def _link_features(self) -> dict[str, Array]:
        lexicon = self.lexicon
        links = np.diff(lexicon.starts)
        is_marked = (lexicon.marks & (Mark.UNUSUAL | Mark.OFFENSIVE)) > 0
        is_offensive = (self._concepts.marks[lexicon.concept] & Mark.OFFENSIVE) > 0
        salience = self._concepts.languages[lexicon.concept] * lexicon.weight
        return {
            "concepts": np.log(links),
            "salience": np.log1p(np.bincount(lexicon.word, salience)),
            "labelled": np.bincount(lexicon.word, is_marked) / links,
            "offensive senses": np.bincount(lexicon.word, is_offensive) / links,
            "listed first": np.bincount(lexicon.word, lexicon.place == 0) / links,
            "size of the language": np.full(len(links), np.log(len(links))),
            **{
                f"in a {kind.name.lower()}": np.bincount(lexicon.word, self._kind == kind) > 0
                for kind in Kind
            },
        }

    @cached_property
    def _frequencies(self) -> dict[str, float]:
        """The Zipf frequency of each word in wordfreq's list: 3 for one in a million."""
        code = listed_as(self.language) or self.language
        path = wordfreq.available_languages("best").get(_WORDFREQ_CODES.get(code, code))
        bands = wordfreq.read_cBpack(path) if path else []
        return {word: 9 - centibels / 100 for centibels, band in enumerate(bands) for word in band}

    def _zipf(self, form: str) -> float:
        """Return a word's frequency. A phrase is taken to be rarer than its rarest word."""
        tokens = form.casefold().replace("-", " ").replace("'", " ").split()
        rarest = min((self._frequencies.get(token, 0) for token in tokens), default=0)
        return max(rarest - (len(tokens) - 1), 0)
