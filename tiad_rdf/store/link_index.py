"""Looking up the entries and links of words in some dictionaries, without making an object of every link."""

from collections.abc import Callable, Container, Iterable
from functools import cached_property
from itertools import compress

import numpy as np

from tiad_rdf.model.wordgraph import Ids, keys
from tiad_rdf.model.words import Entry, Link, Word
from tiad_rdf.store.tables import LinkTable, Numbering


class _Groups:
    """The places of the items that have each key, in order."""

    def __init__(self, item_keys: Ids) -> None:
        order = np.argsort(item_keys, kind="stable")
        starts = np.flatnonzero(np.diff(item_keys[order], prepend=-1))
        self._group_of_key = dict(zip(item_keys[order[starts]].tolist(), range(len(starts)), strict=True))
        self._bounds: list[int] = [*starts.tolist(), len(order)]
        self._places: list[int] = order.tolist()

    def __getitem__(self, key: int) -> list[int]:
        group = self._group_of_key.get(key)
        if group is None:
            return []
        return self._places[self._bounds[group] : self._bounds[group + 1]]


class LinkIndex:
    """The links that it gives have their entries, IRI, direction and gloss, and none of their senses."""

    def __init__(
        self, tables: Iterable[LinkTable], around: Callable[[Word], bool], among: Container[str] = ()
    ) -> None:
        """Hold the links of each word that `around` accepts, and those between two forms that are `among`."""
        self._numbers = Numbering[Word]()
        self._entries: list[Entry] = []
        self._iris: list[str] = []
        self._directions: list[str] = []
        self._glosses: list[str] = []
        link_entries = [np.empty((0, 2), np.intp)]
        for table in tables:
            sides = np.array([table.columns["link.left"], table.columns["link.right"]], np.int32).T
            ends = np.array(table.columns["entry.word"], np.int32)[sides]
            is_around = np.array([around(word) for word in table.words], bool)
            is_among = np.array([word.form in among for word in table.words], bool)
            is_kept = np.logical_or(is_around[ends].any(axis=1), is_among[ends].all(axis=1))
            if not is_kept.any():
                continue
            kept_entries, kept_sides = np.unique(sides[is_kept].ravel(), return_inverse=True)
            link_entries.append(kept_sides.reshape(-1, 2) + len(self._entries))
            self._entries += table.entries_at(kept_entries.tolist())
            self._iris += compress(table.link_column("iri"), is_kept.tolist())
            self._directions += compress(table.link_column("direction"), is_kept.tolist())
            self._glosses += compress(table.link_column("gloss"), is_kept.tolist())
        word_of_entry = np.array([self._numbers[entry.word] for entry in self._entries], np.int32)
        self._sides = np.concatenate(link_entries)
        """A row for each link, with the places of its left and its right entry."""
        self._ends = word_of_entry[self._sides]
        """The same, with the numbers of the two words."""
        self._lefts, self._rights = self._sides.T.tolist()
        self._entries_by_word = _Groups(word_of_entry)
        self._links_by_words = _Groups(keys(self._ends.min(axis=1), self._ends.max(axis=1)))
        self.has_glosses = any(self._glosses)

    def entries_of(self, word: Word) -> list[Entry]:
        """Return a word's entries, once for each dictionary that has them."""
        return [self._entries[place] for place in self._entries_by_word[self._numbers.get(word, -1)]]

    def links_of(self, word: Word) -> list[Link]:
        return [self._link(side // 2) for side in self._sides_by_word[self._numbers.get(word, -1)]]

    def between(self, one: Word, other: Word) -> list[Link]:
        """Return the links of two words, whichever of them is on the left."""
        first, second = sorted((self._numbers.get(one, -1), self._numbers.get(other, -1)))
        return [self._link(place) for place in self._links_by_words[first << 32 | second]]

    def gendered_languages(self) -> set[str]:
        """Return those whose side has a gender in most of the Apertium entries that name any."""
        is_analysed = np.array([bool(entry.analysis) for entry in self._entries], bool)[self._sides]
        if not is_analysed.any():
            return set()
        has_gender = np.array([bool(entry.gender) for entry in self._entries], bool)[self._sides]
        is_telling = is_analysed.all(axis=1) & has_gender.any(axis=1)
        languages, language_of_word = np.unique(
            [word.language for word in self._numbers], return_inverse=True
        )
        voters = language_of_word[self._ends[is_telling]].ravel()
        votes = np.where(has_gender[is_telling], 1, -1).ravel()
        return set(languages[np.bincount(voters, votes, len(languages)) > 0].tolist())

    @cached_property
    def _sides_by_word(self) -> _Groups:
        """Two sides to a link, so that half a side's place is its link's."""
        return _Groups(self._ends.ravel())

    def _link(self, place: int) -> Link:
        left, right = self._entries[self._lefts[place]], self._entries[self._rights[place]]
        iri, direction, gloss = self._iris[place], self._directions[place], self._glosses[place]
        return Link(left, right, iri, direction=direction, gloss=gloss)
