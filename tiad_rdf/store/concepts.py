"""A dictionary's concepts as columns of its table, and the links between words that they imply.

The columns grow with the number of words. The links, which grow with the square of the number of languages,
are never stored.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, product
from typing import TYPE_CHECKING, Any

from tiad_rdf.model.concepts import ConceptWords, by_language
from tiad_rdf.model.words import Concept, Entry, Link, Sense
from tiad_rdf.store.tables import Columns, LinkTable, split, texts

if TYPE_CHECKING:
    from tiad_rdf.model.wordgraph import Ids

MAX_IMPLIED = 5_000_000
"""The links that one dictionary's concepts may imply. Past it, only those with one language are implied."""

_FIELDS = ("key", "definition", "ili")


def has_concepts(columns: Columns) -> bool:
    return "concept.key" in columns


def table_of(
    links: Iterable[Link], senses: Sequence[Sense], concepts: Sequence[ConceptWords], *, implies_links: bool
) -> LinkTable:
    """Return the table of all that a dictionary states."""
    members = [entry for concept in concepts for entry in concept.entries]
    table = LinkTable.of(links, senses, members)
    if not concepts:
        return table
    rows = ((concept.key, concept.definition, concept.ili) for concept, _ in concepts)
    columns: dict[str, Any] = {**table.columns, **split("concept", _FIELDS, rows)}
    columns["concept.size"] = [len(concept.entries) for concept in concepts]
    columns["linked_languages"] = _linked_languages(concepts) if implies_links else []
    return LinkTable(columns)


def _linked_languages(concepts: Sequence[ConceptWords]) -> list[str]:
    """Return the languages that are linked to all the others: every one, or else English or the largest."""
    words = Counter[str]()
    implied = 0
    for concept in concepts:
        sizes = Counter(entry.word.language for entry in concept.entries)
        words.update(sizes)
        implied += (len(concept.entries) ** 2 - sum(size**2 for size in sizes.values())) // 2
    if implied <= MAX_IMPLIED:
        return sorted(words)
    return ["en" if "en" in words else max(sorted(words), key=words.__getitem__)]


class ConceptTable:
    """The concepts in a dictionary's table, which may have none."""

    def __init__(self, table: LinkTable, source: str = "") -> None:
        """`source` is the dictionary's name."""
        self._table = table
        self._columns = table.columns
        self._source = source

    def __iter__(self) -> Iterator[ConceptWords]:
        if not has_concepts(self._columns):
            return
        entries = self._table.entries
        members = self._columns["member.entry"]
        end = 0
        fields = texts(self._columns, "concept", _FIELDS)
        for size, *values in zip(self._columns["concept.size"], *fields, strict=False):
            start, end = end, end + size
            its_entries = tuple(entries[place] for place in members[start:end])
            yield ConceptWords(Concept(self._source, *values), its_entries)

    def entries(self) -> Iterator[Entry]:
        """Yield each entry that evokes a concept."""
        places = dict.fromkeys(self._columns.get("member.entry", ()))
        return (self._table.entries[place] for place in places)

    @cached_property
    def implied_pairs(self) -> "Ids":
        """Each implied link, as a row of two places in the table's words, the smaller first."""
        import numpy as np
        from scipy import sparse

        linked = self._columns.get("linked_languages")
        if not linked:
            return np.empty((0, 2), np.int32)
        names, language = np.unique(self._columns["word.language"], return_inverse=True)
        sizes = self._columns["concept.size"]
        words = np.array(self._columns["entry.word"], np.int32)[self._columns["member.entry"]]
        concepts = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        shape = len(language), len(sizes)
        evokes = sparse.csr_array((np.ones(len(words), bool), (words, concepts)), shape=shape)

        is_linked = np.isin(names, linked)[language]
        linked_words = np.flatnonzero(is_linked)
        rows, others = (evokes[linked_words] @ evokes.T).nonzero()
        ones = linked_words[rows]
        # A pair of two linked languages comes up from both of its ends.
        is_kept = (language[ones] != language[others]) & ((ones < others) | ~is_linked[others])
        pairs = np.column_stack([ones[is_kept], others[is_kept]]).astype(np.int32)
        return np.sort(pairs, axis=1)

    def all_pairs(self) -> Iterator[tuple[int, int]]:
        """Yield the distinct pairs that the dictionary states or implies, as `LinkTable.pairs` has them."""
        stated = self._table.pairs()
        yield from stated
        if has_concepts(self._columns):
            seen = set(stated)
            ones, others = self.implied_pairs.T.tolist()
            yield from (pair for pair in zip(ones, others, strict=True) if pair not in seen)

    def all_links(self) -> Iterator[Link]:
        """Yield the links that the dictionary states, and then those that only its concepts imply."""
        yield from self._table.links()
        linked = set(self._columns.get("linked_languages", ()))
        if not linked:
            return
        stated = {frozenset((link.left.word, link.right.word)) for link in self._table.links()}
        for concept, entries in self:
            for lefts, rights in combinations(by_language(entries), 2):
                if lefts[0].word.language in linked or rights[0].word.language in linked:
                    for left, right in product(lefts, rights):
                        if frozenset((left.word, right.word)) not in stated:
                            yield Link(left, right, sense=concept.key)
