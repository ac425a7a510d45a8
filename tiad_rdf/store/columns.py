"""Named columns in a zip file, one JSON value to a member, so that a reader parses only those it needs."""

import json
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import IO, Any, TypeVar

from tiad_rdf.model.words import Entry, Word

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
