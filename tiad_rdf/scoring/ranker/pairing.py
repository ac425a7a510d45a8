"""Two languages that have no dictionary between them, with the matrices that their features share."""

from functools import cached_property

import numpy as np

from tiad_rdf.model.wordgraph import Flags, Floats, Ids, WordGraph
from tiad_rdf.scoring.matrices import Matrix, pruned_product, rows_of, strongest, unit_rows, valued
from tiad_rdf.scoring.ranker.frequencies import Zipf
from tiad_rdf.scoring.ranker.glosses import GlossRoutes
from tiad_rdf.scoring.ranker.letters import Letters
from tiad_rdf.scoring.ranker.resources import Resources

_NEIGHBOURHOOD = 40
"""How many words a walk keeps at each step."""


def has_pos(graph: WordGraph, name: str) -> Flags:
    """Tell which of a graph's words have a part of speech."""
    return np.asarray((np.array(graph.pos_names) == name)[graph.pos])


class Pairing:
    """The two languages are in alphabetical order, so that the direction of a task changes nothing."""

    def __init__(
        self,
        graph: WordGraph,
        first: str,
        second: str,
        resources: Resources,
        glosses: GlossRoutes | None = None,
    ) -> None:
        self.graph = graph.without_hubs(first, second)
        self.glosses = glosses
        self.languages = min(first, second), max(first, second)
        self.resources = resources
        self.letters: Letters = resources.letters(graph)
        self.links: Matrix = self.graph.adjacency
        self.degree: Ids = np.diff(self.links.indptr)
        rows, columns = rows_of(self.links), self.links.indices
        self.steps = valued(self.links, (self.degree[rows] * self.degree[columns].astype(np.float32)) ** -0.5)
        # Words are numbered by language, so a word's links into one language are one run.
        runs = np.cumsum(
            np.diff(rows * np.int64(len(graph.languages)) + graph.language[columns], prepend=-1) != 0
        )
        self.choice = valued(self.links, 1 / np.bincount(runs)[runs])
        """For each link, the chance of taking it on the way from its word to the other's language."""
        self.sides = Side(self, self.languages[0]), Side(self, self.languages[1])

    @cached_property
    def pivoted(self) -> Matrix:
        """First words × second words: each pivot word's unit of weight, shared among its pairs."""
        first, second = self.sides
        return first.chosen @ second.chosen.T

    def commonness(self, first: Ids, second: Ids) -> Floats:
        """Weigh pairs by how likely a general dictionary is to hold both their words."""
        one, other = self.sides
        listed = one.listed[first - one.span.start] * other.listed[second - other.span.start]
        return np.asarray((listed + 0.01) * np.where(has_pos(self.graph, "properNoun")[first], 0.05, 1))


class Side:
    """One language's words. Its matrices have a row for each of them, and a column for each in the graph."""

    def __init__(self, pairing: Pairing, language: str) -> None:
        self.language = language
        self.span = pairing.graph.span(language)
        self.words: Ids = np.arange(self.span.start, self.span.stop, dtype=np.int32)
        self.links: Matrix = pairing.links[self.span]
        self.chosen: Matrix = pairing.choice[:, self.span].T.tocsr()
        """The chance of being the translation that is taken from each neighbour."""
        self.one_step: Matrix = pairing.steps[self.span]
        self.forms: list[str] = pairing.graph.forms[self.span].tolist()
        self.zipf: Zipf | None = pairing.resources.frequencies.of(self.forms, language)
        self.share_of_form = pairing.graph.share_of_form(language)
        self._steps, self._language_of = pairing.steps, pairing.graph.language

    @cached_property
    def two_steps(self) -> Matrix:
        return pruned_product(self.one_step, self._steps, 2 * _NEIGHBOURHOOD)

    @cached_property
    def neighbourhood(self) -> Matrix:
        """Where walks of up to three steps end, as unit vectors."""
        three_steps = pruned_product(self.two_steps, self._steps, _NEIGHBOURHOOD)
        return unit_rows(strongest(self.one_step + self.two_steps + three_steps / 2, _NEIGHBOURHOOD))

    @cached_property
    def by_language(self) -> Matrix:
        """Words × languages: the number of translations."""
        cells = rows_of(self.links), self._language_of[self.links.indices]
        return Matrix((self.links.data, cells), shape=(len(self.words), int(self._language_of[-1]) + 1))

    @cached_property
    def listed(self) -> Floats:
        """The share of the language's dictionaries that hold each word."""
        dictionaries = max(np.count_nonzero(self.by_language.sum(axis=0)), 1)
        return np.asarray(np.diff(self.by_language.indptr) / dictionaries)
