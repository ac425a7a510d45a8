"""Evidence from the translation graph: shared pivots, ONETA, short walks, and each word's own links."""

from collections.abc import Iterator

import numpy as np

from tiad_rdf.scoring.matrices import Pairs, dots, pruned_product, rows_of, shares, valued
from tiad_rdf.scoring.oneta.scorer import DICTIONARY_SOLVER
from tiad_rdf.scoring.oneta.spaces import DictionarySpace
from tiad_rdf.scoring.ranker.evidence.base import Candidates, EvidenceKind, Feature, among_others
from tiad_rdf.scoring.ranker.pairing import Side, has_pos


class Pivots(EvidenceKind):
    def proposals(self) -> Iterator[Pairs]:
        yield self.best_pairs(self.pairing.pivoted)

    def features(self, candidates: Candidates) -> Iterator[Feature]:
        first, second = self.pairing.sides
        yield "count", dots(first.links, second.links, candidates.pairs)


_PROPOSED = 8


class Walks(EvidenceKind):
    def proposals(self) -> Iterator[Pairs]:
        first, second = (side.neighbourhood for side in self.pairing.sides)
        forward = pruned_product(first, second.T.tocsr(), 2 * _PROPOSED)
        backward = pruned_product(second, first.T.tocsr(), 2 * _PROPOSED)
        yield self.best_pairs(forward.maximum(backward.T), _PROPOSED)

    def features(self, candidates: Candidates) -> Iterator[Feature]:
        (first, second), pairs = self.pairing.sides, candidates.pairs
        yield from candidates.against_rivals("closeness", candidates.closeness)
        yield "three steps", dots(first.two_steps, second.one_step, pairs)
        near_first, near_second = ((side.one_step + side.two_steps).sign() for side in (first, second))
        yield (
            "reached",
            dots(shares(first.links), near_second, pairs),
            dots(near_first, shares(second.links), pairs),
        )
        shared = dots(near_first, near_second, pairs)
        sizes = np.diff(near_first.indptr)[pairs[0]], np.diff(near_second.indptr)[pairs[1]]
        yield "overlap", shared / np.maximum(sizes[0], 1), shared / np.maximum(sizes[1], 1)


_PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb", "properNoun", "")


class Words(EvidenceKind):
    def features(self, candidates: Candidates) -> Iterator[Feature]:
        first_side, second_side = self.pairing.sides
        first_places, second_places = candidates.pairs
        first_words, second_words = candidates.words
        first, second = self._facts(first_side, second_side), self._facts(second_side, first_side)
        for name in first:
            yield name, first[name][first_places], second[name][second_places]
        for name in _PARTS_OF_SPEECH:
            tagged = has_pos(self.pairing.graph, name)
            yield name or "untagged", tagged[first_words] | tagged[second_words]
        first_popular = (candidates.closeness * self.pairing.degree[first_words]) ** 2
        second_popular = (candidates.closeness * self.pairing.degree[second_words]) ** 2
        yield (
            "popular against rivals",
            candidates.share(0, second_popular),
            candidates.share(1, first_popular),
        )

    def _facts(self, side: Side, other: Side) -> dict[str, np.ndarray]:
        degrees, letters = self.pairing.degree, self.pairing.letters
        degree, languages = degrees[side.span], np.diff(side.by_language.indptr)
        onward = np.bincount(other.links.indices, minlength=len(degrees))
        kinship = letters.likeness(side.words[rows_of(side.links)], side.links.indices) ** 2
        stems = letters.stems(np.clip(letters.length - 2, 4, 6))[side.span]
        return {
            "degree": degree,
            "languages": languages,
            "listed": side.listed,
            "ambiguity": degree / np.maximum(languages, 1),
            "chosen": side.chosen.sum(axis=1) / np.maximum(languages, 1),
            "neighbours' degree": side.links @ degrees / np.maximum(degree, 1),
            "onward paths": side.links @ onward,
            "cognates": valued(side.links, kinship).sum(axis=1) / np.maximum(degree, 1),
            "length": np.minimum(letters.length[side.span], 40),
            "blanks": np.minimum(letters.blanks[side.span], 4),
            "capital": letters.capital[side.span],
            "share of its form": side.share_of_form,
            "relatives": 1 + among_others(stems, np.ones(len(stems))),
        }


class DictionaryTopics(EvidenceKind):
    def features(self, candidates: Candidates) -> Iterator[Feature]:
        space = DictionarySpace(self.pairing.graph, *self.pairing.languages, DICTIONARY_SOLVER)
        cosines = np.abs(space.cosines(*self.pairing.languages, *candidates.words))
        candidates.cosines["oneta"] = cosines
        yield "scored", ~np.isnan(cosines)
        yield from candidates.against_rivals("cosine", np.nan_to_num(cosines))
