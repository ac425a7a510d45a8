"""Evidence from spelling: cognates, endings that go together, and word families."""

from collections.abc import Iterator

import numpy as np
from rapidfuzz import distance, process
from scipy import sparse

from tiad_rdf.model.wordgraph import Floats, Ids, keys
from tiad_rdf.scoring import matrices
from tiad_rdf.scoring.matrices import Matrix, Pairs, batches, membership, pruned_product, sample, strongest
from tiad_rdf.scoring.ranker.evidence.base import Candidates, EvidenceKind, Feature, among_others
from tiad_rdf.scoring.ranker.letters import KEY_LETTERS, first_letters, folded
from tiad_rdf.scoring.ranker.pairing import Pairing, Side

_PROPOSED = 3
_MIN_LIKENESS = 0.5
_JOINED = 0.02
"""The closeness in the graph from which a look-alike counts as confirmed."""
_UNEARNED = 5
"""Each level of likeness starts with this many look-alikes that are not confirmed."""
_WINDOW = range(-3, 3)
_MAX_FORM = 200
"""Characters of a form that an edit distance looks at."""


class Spelling(EvidenceKind):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__(pairing)
        first, second = pairing.sides
        self._alike = self._look_alikes(first, second), self._look_alikes(second, first).T.tocsr()

    def proposals(self) -> Iterator[Pairs]:
        yield self.best_pairs(self._alike[0] + self._alike[1], _PROPOSED)

    def features(self, candidates: Candidates) -> Iterator[Feature]:
        pairing, ends = self.pairing, candidates.words
        yield "likeness", pairing.letters.likeness(*ends)
        forms = [
            np.array([form[:_MAX_FORM] for form in folded(side.forms)], object)[places]
            for side, places in zip(pairing.sides, candidates.pairs, strict=True)
        ]
        edits = process.cpdist(*forms, scorer=distance.Indel.normalized_similarity)
        yield from candidates.against_rivals("edits", edits)
        yield "earned", self._earned(candidates, edits)
        yield "identical", pairing.graph.forms[ends[0]] == pairing.graph.forms[ends[1]]
        yield "common start", pairing.letters.common_start(*ends)
        first_words, second_words = ends
        first_greatest, first_mean = self._to_translations(first_words, second_words)
        second_greatest, second_mean = self._to_translations(second_words, first_words)
        yield "likest translation", first_greatest, second_greatest
        yield "mean likeness", first_mean, second_mean
        one, other = (sample(matrix, *candidates.pairs) for matrix in self._alike)
        yield "look-alikes", one, other
        yield from candidates.against_rivals("look-alike", one + other)

    def _earned(self, candidates: Candidates, edits: Floats) -> Floats:
        """Return how often the graph confirms look-alikes as close as each candidate."""
        is_joined = candidates.closeness > _JOINED
        is_testable = (candidates.best(0, is_joined) > 0) & (candidates.best(1, is_joined) > 0)
        is_trial = is_testable & (sample(self._alike[0] + self._alike[1], *candidates.pairs) > 0)
        levels = np.round(edits * 10).astype(int)
        tried = np.bincount(levels[is_trial], minlength=11)
        confirmed = np.bincount(levels[is_trial & is_joined], minlength=11)
        return np.asarray((confirmed / (tried + _UNEARNED))[levels])

    def _look_alikes(self, side: Side, other: Side) -> Matrix:
        """Return side's words × other's words: how closely the one, or its translations, spell the other.

        Only words that sort next to each other, forwards or backwards, are compared.
        """
        graph, letters = self.pairing.graph, self.pairing.letters
        shape = len(side.words), len(graph)
        names = side.links + sparse.eye_array(*shape, k=side.span.start, dtype=np.float32, format="csr")
        asked = np.flatnonzero(np.bincount(names.indices))
        found = []
        for packed in (letters.head, letters.tail):
            key = graph.pos.astype(np.int64) << 6 * KEY_LETTERS | packed
            order = other.words[np.argsort(key[other.span], kind="stable")]
            places = np.searchsorted(key[order], key[asked])
            for step in _WINDOW:
                near = order.take(places + step, mode="clip")
                kept = (letters.likeness(asked, near) >= _MIN_LIKENESS) & graph.agree(asked, near)
                found.append((asked[kept], near[kept]))
        rows, columns = matrices.union(*found)
        cells = letters.likeness(rows, columns) ** 4, (rows, columns - other.span.start)
        return names @ strongest(Matrix(cells, shape=(len(graph), len(other.words))), 2)

    def _to_translations(self, words: Ids, partners: Ids) -> Floats:
        """Return two rows: the greatest and the mean likeness of each partner to its word's translations."""
        pairing = self.pairing
        found = np.zeros((2, len(words)), np.float32)
        linked = np.flatnonzero(pairing.degree[words])
        # Each comparison holds several temporary numbers.
        for batch in batches(4 * pairing.degree[words[linked]]):
            places = linked[batch]
            links = pairing.links[words[places]]
            sizes, starts = np.diff(links.indptr), links.indptr[:-1]
            likeness = pairing.letters.likeness(links.indices, np.repeat(partners[places], sizes))
            found[0, places] = np.maximum.reduceat(likeness, starts)
            found[1, places] = np.add.reduceat(likeness, starts) / sizes
        return found


class Endings(EvidenceKind):
    def features(self, candidates: Candidates) -> Iterator[Feature]:
        letters, ends = self.pairing.letters, candidates.words
        trust = np.minimum(sample(self.pairing.pivoted, *candidates.pairs), 1)
        last = [letters.tail[words] >> 6 * (KEY_LETTERS - 3) for words in ends]
        together = among_others(keys(*last), trust)
        yield (
            "together",
            together / (among_others(last[0], trust) + 1),
            together / (among_others(last[1], trust) + 1),
        )

        start = letters.common_start(*ends)
        akin = np.flatnonzero(start >= 3)
        rests = (
            first_letters(letters.tail[words[akin]], letters.length[words[akin]] - start[akin])
            for words in ends
        )
        change = keys(*(np.unique(rest, return_inverse=True)[1] for rest in rests))
        seen, tried = np.zeros((2, len(start)))
        seen[akin] = among_others(change, trust[akin])
        tried[akin] = among_others(change, np.ones(len(akin)))
        yield "same change", seen
        yield "change's record", seen / (tried + 2)


_STEM = 5
"""The letters that the words of a family share."""
_RELATIVES_PROPOSED = 2
_MEMBERS = 8
"""Of a family, those with the most translations may be proposed."""


class Families(EvidenceKind):
    """A family is the words of one language that start alike, whatever their parts of speech."""

    def __init__(self, pairing: Pairing) -> None:
        super().__init__(pairing)
        stems = pairing.letters.stems(_STEM)
        self._family = [np.unique(stems[side.span], return_inverse=True)[1] for side in pairing.sides]
        self._members = [membership(family) for family in self._family]
        first, second = self._members
        self._joined = (first.T @ pairing.pivoted @ second).tocsr()

    def proposals(self) -> Iterator[Pairs]:
        first, second = (
            strongest(
                matrices.valued(members, np.log(2 + self.pairing.degree[side.span])).T.tocsr(), _MEMBERS
            )
            for members, side in zip(self._members, self.pairing.sides, strict=True)
        )
        mutual = strongest(self._joined, _RELATIVES_PROPOSED).minimum(
            strongest(self._joined.T.tocsr(), _RELATIVES_PROPOSED).T
        )
        yield self.best_pairs(
            pruned_product((first.T @ mutual).tocsr(), second, 2 * _MEMBERS), _RELATIVES_PROPOSED
        )

    def features(self, candidates: Candidates) -> Iterator[Feature]:
        pivoted, (first, second) = self.pairing.pivoted, candidates.pairs
        families = self._family[0][first], self._family[1][second]
        itself, whole = sample(pivoted, first, second), sample(self._joined, *families)
        one = sample(pivoted @ self._members[1], first, families[1]) - itself
        other = sample((self._members[0].T @ pivoted).tocsr(), families[0], second) - itself
        yield "partner's relatives", np.maximum(one, 0), np.maximum(other, 0)
        yield from candidates.against_rivals(
            "relatives", np.maximum(whole - one - other - itself, 0).round(4)
        )
        totals = self._joined.sum(axis=1)[families[0]], self._joined.sum(axis=0)[families[1]]
        yield "share", whole / (totals[0] + 0.1), whole / (totals[1] + 0.1)
