"""A dictionary's links or a run's rows as columns: a zip of JSON files, each read only when needed."""

import hashlib
import json
import zipfile
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache, cached_property, partial
from itertools import compress, count, repeat
from pathlib import Path
from typing import IO, Any, TypeVar

from tiad_rdf.model.run import Evidence, Input
from tiad_rdf.model.words import Entry, Link, Translation, Word
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.writers.result import Result

Columns = Mapping[str, Any]
Row = TypeVar("Row", bound=tuple[Any, ...])


class ColumnFile(Mapping[str, Any]):
    """The columns in a file. Each look-up reads its column again, and a `guard` explains any fault."""

    def __init__(self, path: Path, guard: Callable[[], AbstractContextManager[None]]) -> None:
        self._path, self._guard = path, guard
        with self._opened() as archive:
            self._names = [name.removesuffix(".json") for name in archive.namelist()]

    def __getitem__(self, name: str) -> Any:
        if name not in self._names:
            raise KeyError(name)
        with self._opened() as archive:
            return json.loads(archive.read(f"{name}.json"))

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
    """Return rows as columns named `table.field`. A column of nothing but "" is left out."""
    columns = zip(fields, list(zip(*rows, strict=True)) or [()] * len(fields), strict=True)
    return {
        f"{table}.{field}": column
        for place, (field, column) in enumerate(columns)
        if not (place and column and column.count("") == len(column))
    }


def texts(columns: Columns, table: str, fields: Iterable[str]) -> list[Iterable[str]]:
    """Return some columns of text, with an endless run of "" for each that was left out."""
    return [columns.get(f"{table}.{field}", repeat("")) for field in fields]


def joined(kind: type[Row], *columns: Iterable[Any]) -> Iterator[Row]:
    """Yield named tuples from their columns, without their constructor, which would double the time."""
    return map(partial(tuple.__new__, kind), zip(*columns, strict=False))


class Numbering(dict[Row, int]):
    """Gives each new value the next number."""

    def __missing__(self, value: Row) -> int:
        number = self[value] = len(self)
        return number


def entry_columns(entries: Iterable[Entry], words: Numbering[Word]) -> dict[str, Any]:
    """Return the columns of some entries, and of their words with all that were numbered before."""
    columns = split("entry", Entry._fields, entries)
    columns["entry.word"] = list(map(words.__getitem__, columns["entry.word"]))
    return columns | split("word", Word._fields, words)


def words_in(columns: Columns) -> list[Word]:
    return list(joined(Word, *texts(columns, "word", Word._fields)))


def entries_in(columns: Columns, words: Sequence[Word]) -> list[Entry]:
    own = map(words.__getitem__, columns["entry.word"])
    return list(joined(Entry, own, *texts(columns, "entry", Entry._fields[1:])))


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
        return cls(split("link", Link._fields, rows) | entry_columns(entries, Numbering()))

    @cached_property
    def words(self) -> list[Word]:
        return words_in(self.columns)

    @cached_property
    def entries(self) -> list[Entry]:
        with without_collector():
            return entries_in(self.columns, self.words)

    @cached_property
    def ends(self) -> tuple[list[int], list[int]]:
        """The places in `words` of each link's left word, and of its right word."""
        word_of = self.columns["entry.word"].__getitem__
        return list(map(word_of, self.columns["link.left"])), list(map(word_of, self.columns["link.right"]))

    def link_column(self, field: str) -> Iterable[str]:
        """Return one text field of every link. It has no end if no link has the field."""
        return texts(self.columns, "link", [field])[0]

    def links(self, forms: Container[str] | None = None) -> Iterator[Link]:
        """Yield the links, or only those that have one of some written forms."""
        sides = [map(self.entries.__getitem__, self.columns[name]) for name in ("link.left", "link.right")]
        links = joined(Link, *sides, *map(self.link_column, Link._fields[2:]))
        if forms is None:
            return links
        wanted = [word.form in forms for word in self.words]
        return compress(
            links, (wanted[left] or wanted[right] for left, right in zip(*self.ends, strict=True))
        )

    def unglossed(self) -> list[Word]:
        """Return the headwords that have no link, since none of their glosses holds a word."""
        return [Word(*word) for word in self.columns.get("unglossed", ())]

    def pairs(self) -> list[tuple[int, int]]:
        """Return the distinct word pairs, as places in `words`, the smaller first."""
        return list(dict.fromkeys((a, b) if a < b else (b, a) for a, b in zip(*self.ends, strict=True)))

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
_OF_PAIRS = Evidence._fields[2:]
"""The fields of the evidence that give some texts for each source and target."""


class RunColumns:
    """The columns of a run with no verdicts. Its evidence, which may be slow to find, is asked for last."""

    @without_collector()
    def __init__(self, run: Result) -> None:
        self._run, self._words = run, Numbering[Word]()
        number = self._words.__getitem__
        rows = split("row", Translation._fields, run.translations)
        for name in ("row.source", "row.target"):
            rows[name] = list(map(number, rows[name]))
        rows["row.paths"] = [[[*map(number, path)] for path in paths] for paths in rows["row.paths"]]
        description = {name: getattr(run, name) for name in _DESCRIPTION + _METADATA}
        description["settings"] = dict(run.settings)
        self._columns = {"run": description, **rows}
        text = json.dumps([self._columns, list(self._words)], sort_keys=True)
        self.digest = hashlib.sha256(text.encode()).hexdigest()
        """Equal for runs with the same description and rows."""

    @without_collector()
    def with_evidence(self) -> dict[str, Any]:
        evidence = self._run.evidence()
        found = self._columns | entry_columns(evidence.entries.values(), self._words)
        pairs = [row[:2] for row in self._run.translations]
        numbers: dict[str, int] = defaultdict(count().__next__)
        for name in _OF_PAIRS:
            found[f"evidence.{name}"] = [
                None if own is None else [*map(numbers.__getitem__, own)]
                for own in map(getattr(evidence, name).get, pairs)
            ]
        return found | {"evidence.base_iri": evidence.base_iri, "evidence.texts": list(numbers)}


@without_collector()
def run_in(held: Columns, base_iri: str) -> Result:
    """Return the run in some columns. Its evidence is read on first use."""
    words = words_in(held)
    word = words.__getitem__
    defaults = Translation._field_defaults
    rows = {name: held.get(f"row.{name}", repeat(defaults.get(name))) for name in Translation._fields}
    rows["source"], rows["target"] = map(word, rows["source"]), map(word, rows["target"])
    rows["paths"] = (tuple(tuple(map(word, path)) for path in paths) for paths in rows["paths"])
    translations = tuple(joined(Translation, *rows.values()))
    description = held["run"]
    return Result(
        **description | {"inputs": tuple(Input(*one) for one in description["inputs"])},
        translations=translations,
        base_iri=base_iri,
        evidence=cache(partial(_evidence_in, held, words, translations)),
    )


@without_collector()
def _evidence_in(held: Columns, words: list[Word], rows: tuple[Translation, ...]) -> Evidence:
    text = held["evidence.texts"].__getitem__
    of_pairs: list[Any] = [
        {
            row[:2]: tuple(map(text, own))
            for row, own in zip(rows, held.get(f"evidence.{name}", ()), strict=False)
            if own is not None
        }
        for name in _OF_PAIRS
    ]
    entries = {entry.word: entry for entry in entries_in(held, words)}
    return Evidence(held["evidence.base_iri"], entries, *of_pairs)
