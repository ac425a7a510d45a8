"""A dictionary's links or a run's rows as columns: a zip of JSON files, each read only when needed."""

import hashlib
import json
import sys
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache, cached_property, partial
from itertools import count, repeat, starmap
from operator import attrgetter
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

from tiad_rdf.model.run import Evidence, Input
from tiad_rdf.model.words import Concept, Entry, Gloss, Link, Sense, Term, Translation, Word
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.writers.result import Result

Columns = Mapping[str, Any]
Row = TypeVar("Row", bound=tuple[Any, ...])


class ColumnFile(Mapping[str, Any]):
    """The columns in a file. Each look-up reads its column again, and a `guard` explains any fault."""

    def __init__(self, path: Path, guard: Callable[[], AbstractContextManager[None]]) -> None:
        self._path = path
        self._guard = guard
        with self._opened() as archive:
            self._names = [name.removesuffix(".json") for name in archive.namelist()]

    def __getitem__(self, name: str) -> Any:
        if name not in self._names:
            raise KeyError(name)
        with self._opened() as archive:
            return json.loads(archive.read(f"{name}.json"))

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    @contextmanager
    def _opened(self) -> Iterator[zipfile.ZipFile]:
        with self._guard(), zipfile.ZipFile(self._path) as archive:
            yield archive


def write(file: Path | IO[bytes], columns: Columns) -> None:
    """Write columns. Members carry no time, so equal columns give equal files."""
    with zipfile.ZipFile(file, "w") as archive:
        for name, column in columns.items():
            text = json.dumps(column, separators=(",", ":"))
            archive.writestr(zipfile.ZipInfo(f"{name}.json"), text, zipfile.ZIP_DEFLATED, compresslevel=1)


def split(table: str, fields: Sequence[str], rows: Iterable[tuple[Any, ...]]) -> dict[str, Any]:
    """Return rows as columns named `table.field`.

    A column of nothing but "" is left out, unless it is the first, which tells how many rows there are.
    """
    transposed = list(zip(*rows, strict=True))
    if not transposed:
        return {f"{table}.{field}": () for field in fields}
    columns = {}
    for field, column in zip(fields, transposed, strict=True):
        is_blank = column.count("") == len(column)
        if field == fields[0] or not is_blank:
            columns[f"{table}.{field}"] = column
    return columns


def texts(columns: Columns, table: str, fields: Iterable[str]) -> list[Iterable[str]]:
    """Return some columns of text, with an endless run of "" for each that was left out."""
    return [columns.get(f"{table}.{field}", repeat("")) for field in fields]


def joined(kind: type[Row], *columns: Iterable[Any]) -> Iterator[Row]:
    """Yield named tuples from their columns, without their constructor, which would double the time."""
    return map(partial(tuple.__new__, kind), zip(*columns, strict=False))


class Numbering(dict[Row, int]):
    """A dictionary that gives each new key the next number."""

    def __missing__(self, value: Row) -> int:
        number = len(self)
        self[value] = number
        return number


def entry_columns(entries: Iterable[Entry], words: Numbering[Word]) -> dict[str, Any]:
    """Return the columns of some entries, and of their words with all that were numbered before."""
    columns = split("entry", Entry._fields, entries)
    columns["entry.word"] = list(map(words.__getitem__, columns["entry.word"]))
    return columns | split("word", Word._fields, words)


def words_in(columns: Columns) -> list[Word]:
    forms, tags, languages = texts(columns, "word", Word._fields)
    # Words that share their few tags and languages take less memory, and are hashed in half the time.
    return list(joined(Word, forms, map(sys.intern, tags), map(sys.intern, languages)))


def entries_in(columns: Columns, words: Sequence[Word]) -> list[Entry]:
    entry_words = map(words.__getitem__, columns["entry.word"])
    text_fields = [name for name in Entry._fields if name != "word"]
    return list(joined(Entry, entry_words, *texts(columns, "entry", text_fields)))


def senses_in(columns: Columns) -> list[Sense]:
    senses = []
    for headword, key, number, glosses, identifier in columns.get("senses", ()):
        senses.append(Sense(Word(*headword), key, number, tuple(map(_gloss_in, glosses)), identifier))
    return senses


def _gloss_in(record: list[Any]) -> Gloss:
    language, text, terms, notes, labels, definition = record
    return Gloss(language, text, tuple(starmap(Term, terms)), tuple(notes), tuple(labels), definition)


def _places_of(senses: Iterable[Sense | None], listed: Sequence[Sense]) -> list[int | None]:
    """Return each sense's place in a list."""
    places = {sense.key: place for place, sense in enumerate(listed)}
    return [places[sense.key] if sense else None for sense in senses]


def _at_places(places: Iterable[int | None], listed: Sequence[Row]) -> Iterator[Row | None]:
    """Yield the item at each place in a list, and None for None."""
    return (None if place is None else listed[place] for place in places)


_IRI_COLUMNS = ("entry.iri", "entry.form_iri", "link.iri", "link.left_sense", "link.right_sense")
_LINK_TEXTS = ("iri", "left_sense", "right_sense", "direction", "sense", "gloss", "identifier")
"""The fields of a link that are kept as text, in their order."""


class LinkEnds(NamedTuple):
    """The places in a table's `words` of each link's left word, and of its right word."""

    left: list[int]
    right: list[int]


class LinkTable:
    """A dictionary's links. No column is read before it is needed, and inference never needs the IRIs."""

    def __init__(self, held: Columns) -> None:
        self.columns = held

    @classmethod
    def of(
        cls, links: Iterable[Link], senses: Sequence[Sense] = (), members: Sequence[Entry] = ()
    ) -> "LinkTable":
        """Return the table of some links, in their order and without repeats, and of their senses.

        `members` are the entries of any concepts, which `store.concepts` describes.
        """
        entries = Numbering[Entry]()
        distinct = list(dict.fromkeys(links))
        texts_of = attrgetter(*_LINK_TEXTS)
        rows = ((entries[link.left], entries[link.right], *texts_of(link)) for link in distinct)
        columns = split("link", ("left", "right", *_LINK_TEXTS), rows)
        if senses:
            columns["senses"] = list(senses)
            columns["link.source_sense"] = _places_of((link.source_sense for link in distinct), senses)
            columns["link.term_place"] = [link.place for link in distinct]
        if members:
            columns["member.entry"] = [entries[member] for member in members]
        return cls(columns | entry_columns(entries, Numbering()))

    @cached_property
    def senses(self) -> list[Sense]:
        """All the senses that the dictionary states, also those that have no link."""
        with without_collector():
            return senses_in(self.columns)

    @cached_property
    def words(self) -> list[Word]:
        return words_in(self.columns)

    @cached_property
    def entries(self) -> list[Entry]:
        with without_collector():
            return entries_in(self.columns, self.words)

    def entries_at(self, places: Sequence[int]) -> list[Entry]:
        """Return some of the entries, without making the others."""
        names = [name for name in self.columns if name.startswith("entry.")]
        columns = {name: list(map(self.columns[name].__getitem__, places)) for name in names}
        return entries_in(columns, self.words)

    @cached_property
    def ends(self) -> LinkEnds:
        word_of_entry = self.columns["entry.word"].__getitem__
        return LinkEnds(
            left=list(map(word_of_entry, self.columns["link.left"])),
            right=list(map(word_of_entry, self.columns["link.right"])),
        )

    def link_column(self, field: str) -> Iterable[str]:
        """Return one text field of every link. It has no end if no link has the field."""
        (column,) = texts(self.columns, "link", [field])
        return column

    def links(self) -> Iterator[Link]:
        left_entries = map(self.entries.__getitem__, self.columns["link.left"])
        right_entries = map(self.entries.__getitem__, self.columns["link.right"])
        text_columns = map(self.link_column, _LINK_TEXTS)
        slots = repeat("")
        source_senses, places = self.sense_columns()
        return joined(Link, left_entries, right_entries, *text_columns, slots, source_senses, places)

    def sense_columns(self) -> tuple[Iterable[Sense | None], Iterable[int]]:
        """Return each link's `source_sense` and its `place`. They have no end if no link has a sense."""
        if "senses" not in self.columns:
            return repeat(None), repeat(0)
        return _at_places(self.columns["link.source_sense"], self.senses), self.columns["link.term_place"]

    def pairs(self) -> list[tuple[int, int]]:
        """Return the distinct word pairs, as places in `words`, the smaller first."""
        ends = zip(self.ends.left, self.ends.right, strict=True)
        ordered = ((left, right) if left < right else (right, left) for left, right in ends)
        return list(dict.fromkeys(ordered))

    def rebased(self, iris: Iris, base: str) -> dict[str, Any]:
        """Return the columns with the IRIs that we minted moved under another base."""
        return {
            name: [iris.rebase(iri, base) for iri in column] if name in _IRI_COLUMNS else column
            for name, column in self.columns.items()
        }

    def of_words(self, field: str) -> Iterable[tuple[int, str]]:
        """Return each word's place in `words` with each value that its entries have in a field."""
        (column,) = texts(self.columns, "entry", [field])
        return dict.fromkeys(zip(self.columns["entry.word"], column, strict=False))


_DESCRIPTION = ("source", "target", "name", "scorer", "settings", "inputs", "version")
_METADATA = ("title", "publisher", "license")
_OF_PAIRS = ("origins", "analyses", "glosses")
"""The fields of the evidence that give some texts for each source and target."""


class RunColumns:
    """The columns of a run with no verdicts. Its evidence, which may be slow to find, is asked for last."""

    @without_collector()
    def __init__(self, run: Result) -> None:
        self._run = run
        self._words = Numbering[Word]()
        number = self._words.__getitem__
        rows = split("row", Translation._fields, run.translations)
        for name in ("row.source", "row.target"):
            rows[name] = list(map(number, rows[name]))
        rows["row.paths"] = [[list(map(number, path)) for path in paths] for paths in rows["row.paths"]]
        rows["row.source_sense"] = _places_of(rows["row.source_sense"], run.senses)
        concepts = Numbering[Concept]()
        rows["row.concept"] = [concepts[concept] if concept else None for concept in rows["row.concept"]]
        description = {name: getattr(run, name) for name in _DESCRIPTION + _METADATA}
        description["settings"] = dict(run.settings)
        self._columns = {"run": description, "senses": run.senses, "concepts": list(concepts), **rows}
        text = json.dumps([self._columns, list(self._words)], sort_keys=True)
        self.digest = hashlib.sha256(text.encode()).hexdigest()
        """A hash that is equal for runs with the same description and rows."""

    @without_collector()
    def with_evidence(self) -> dict[str, Any]:
        """Return all its columns. Each text of the evidence is kept once, and given by its number."""
        evidence = self._run.evidence()
        columns = self._columns | entry_columns(evidence.entries.values(), self._words)
        pairs = [row.pair for row in self._run.translations]
        text_numbers: dict[str, int] = defaultdict(count().__next__)
        number = text_numbers.__getitem__
        for name in _OF_PAIRS:
            texts_by_row = map(getattr(evidence, name).get, pairs)
            columns[f"evidence.{name}"] = [
                None if row_texts is None else list(map(number, row_texts)) for row_texts in texts_by_row
            ]
        columns["evidence.base_iri"] = evidence.base_iri
        columns["evidence.texts"] = list(text_numbers)
        return columns


@without_collector()
def run_in(held: Columns, base_iri: str) -> Result:
    """Return the run in some columns. Its evidence is read on first use."""
    words = words_in(held)
    word = words.__getitem__
    defaults = Translation._field_defaults
    rows = {name: held.get(f"row.{name}", repeat(defaults.get(name))) for name in Translation._fields}
    rows["source"] = map(word, rows["source"])
    rows["target"] = map(word, rows["target"])
    rows["paths"] = (tuple(tuple(map(word, path)) for path in paths) for paths in rows["paths"])
    senses = senses_in(held)
    rows["source_sense"] = _at_places(rows["source_sense"], senses)
    rows["concept"] = _at_places(rows["concept"], list(starmap(Concept, held.get("concepts", ()))))
    translations = tuple(joined(Translation, *rows.values()))
    description = dict(held["run"])
    description["inputs"] = tuple(starmap(Input, description["inputs"]))
    return Result(
        **description,
        translations=translations,
        senses=tuple(senses),
        base_iri=base_iri,
        evidence=cache(partial(_evidence_in, held, words, translations)),
    )


@without_collector()
def _evidence_in(held: Columns, words: list[Word], rows: tuple[Translation, ...]) -> Evidence:
    text = held["evidence.texts"].__getitem__

    def by_pair(name: str) -> dict[tuple[Word, Word], Any]:
        column = held.get(f"evidence.{name}", ())
        return {
            row.pair: tuple(map(text, numbers))
            for row, numbers in zip(rows, column, strict=False)
            if numbers is not None
        }

    return Evidence(
        base_iri=held["evidence.base_iri"],
        entries={entry.word: entry for entry in entries_in(held, words)},
        origins=by_pair("origins"),
        analyses=by_pair("analyses"),
        glosses=by_pair("glosses"),
    )
