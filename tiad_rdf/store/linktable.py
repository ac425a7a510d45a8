"""A dictionary's links as columns: its distinct words, its distinct entries, and the links between those."""

from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from itertools import compress
from typing import Any

from tiad_rdf.model.words import Entry, Link, Word
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.store import columns
from tiad_rdf.store.columns import Columns, Numbering

_IRI_COLUMNS = ("entry.iri", "entry.form_iri", "link.iri", "link.left_sense", "link.right_sense")


class LinkTable:
    """Reads no column before it is needed. The IRIs, which inference does not need, are most of the bytes."""

    def __init__(self, held: Columns) -> None:
        self.columns = held

    @classmethod
    def of(cls, links: Iterable[Link]) -> "LinkTable":
        """Return the table of some links, in their order and without repeats."""
        entries = Numbering[Entry]()
        rows = dict.fromkeys((entries[link[0]], entries[link[1]], *link[2:]) for link in links)
        return cls(columns.split("link", Link._fields, rows) | columns.entry_columns(entries, Numbering()))

    @cached_property
    def words(self) -> list[Word]:
        return columns.words_in(self.columns)

    @cached_property
    def entries(self) -> list[Entry]:
        with without_collector():
            return columns.entries_in(self.columns, self.words)

    @cached_property
    def ends(self) -> tuple[list[int], list[int]]:
        """The places in `words` of each link's left word, and of its right word."""
        word_of = self.columns["entry.word"].__getitem__
        return list(map(word_of, self.columns["link.left"])), list(map(word_of, self.columns["link.right"]))

    def link_column(self, field: str) -> Iterable[str]:
        """Return one text field of every link. It has no end if no link has the field."""
        return columns.texts(self.columns, "link", [field])[0]

    def links(self, forms: Container[str] | None = None) -> Iterator[Link]:
        """Yield the links, or only those that have one of some written forms."""
        sides = [map(self.entries.__getitem__, self.columns[name]) for name in ("link.left", "link.right")]
        links = columns.joined(Link, *sides, *map(self.link_column, Link._fields[2:]))
        if forms is None:
            return links
        wanted = [word.form in forms for word in self.words]
        return compress(
            links, (wanted[left] or wanted[right] for left, right in zip(*self.ends, strict=True))
        )

    def entry_iris(self) -> Iterable[tuple[int, str]]:
        """Return each word's place in `words` with each `Entry.iri` that it has."""
        return self._of_words("iri")

    def genders(self) -> list[tuple[Word, str]]:
        """Return each word with each `Entry.gender` that it has."""
        return [(self.words[number], gender) for number, gender in self._of_words("gender") if gender]

    def pairs(self) -> list[tuple[int, int]]:
        """Return the distinct word pairs, as places in `words`, the smaller first."""
        return list(dict.fromkeys((a, b) if a < b else (b, a) for a, b in zip(*self.ends, strict=True)))

    def rebased(self, iris: Iris, base: str) -> dict[str, Any]:
        """Return the columns with the IRIs that we minted moved under another base."""
        return {
            name: [iris.rebase(iri, base) for iri in column] if name in _IRI_COLUMNS else column
            for name, column in self.columns.items()
        }

    def _of_words(self, field: str) -> Iterable[tuple[int, str]]:
        (column,) = columns.texts(self.columns, "entry", [field])
        return dict.fromkeys(zip(self.columns["entry.word"], column, strict=False))
