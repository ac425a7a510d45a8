"""Reviewers' verdicts on word pairs, kept in SQLite so that each is durable at once."""

import sqlite3
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.model.verdicts import Pair, Verdict, pair
from tiad_rdf.model.words import Word
from tiad_rdf.store import manifest

FILE_NAME = "verdicts.sqlite"

_FIRST, _SECOND = "first_form, first_pos, first_language", "second_form, second_pos, second_language"
_KEY = f"{_FIRST}, {_SECOND}"
_IS_PAIR = f"({_KEY}) = (?, ?, ?, ?, ?, ?)"
_SCHEMA = (
    f"CREATE TABLE IF NOT EXISTS verdicts ({_KEY}, accepted, time, reviewer, PRIMARY KEY ({_KEY}))",
    # Format 1 ends here. Its user_version is 0, and from format 2 on that counts the edits.
    "ALTER TABLE verdicts ADD added DEFAULT 0",
    "ALTER TABLE verdicts ADD preferred_for DEFAULT ''",
    f"CREATE INDEX by_second ON verdicts ({_SECOND})",
    f"CREATE TABLE edits ({_KEY}, time, PRIMARY KEY ({_KEY}))",
)


def now() -> str:
    """Return the time of a verdict that is given at this moment."""
    return datetime.now(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


class VerdictTable(MutableMapping[Pair, Verdict]):
    """The verdicts inside one transaction. Each look-up and each change touches only its own row."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute

    def __getitem__(self, words: Pair) -> Verdict:
        row = self._run(f"SELECT * FROM verdicts WHERE {_IS_PAIR}", _key(words)).fetchone()
        if row is None:
            raise KeyError(words)
        return _verdict(*row)

    def __setitem__(self, words: Pair, verdict: Verdict) -> None:
        self._note_edit(words)
        self._put(words, verdict)

    def __delitem__(self, words: Pair) -> None:
        if words not in self:
            raise KeyError(words)
        self._note_edit(words)
        self._run(f"DELETE FROM verdicts WHERE {_IS_PAIR}", _key(words))

    def __iter__(self) -> Iterator[Pair]:
        rows = self._run(f"SELECT {_KEY} FROM verdicts ORDER BY {_KEY}").fetchall()
        return ((Word(*row[:3]), Word(*row[3:])) for row in rows)

    def __len__(self) -> int:
        return int(self._run("SELECT count(*) FROM verdicts").fetchone()[0])

    def of_word(self, word: Word) -> list[Verdict]:
        """Return the verdicts on every pair that holds a word."""
        query = f"SELECT * FROM verdicts WHERE ({_FIRST}) = (?, ?, ?) OR ({_SECOND}) = (?, ?, ?)"
        return sorted(_verdict(*row) for row in self._run(query, word * 2))

    def offer(self, verdict: Verdict) -> None:
        """Take a verdict from elsewhere, unless its pair has been judged or withdrawn since."""
        words = verdict.first, verdict.second
        if verdict.time > self._last_time(words):
            self._put(words, verdict)

    def _last_time(self, words: Pair) -> str:
        times = " UNION ".join(f"SELECT time FROM {name} WHERE {_IS_PAIR}" for name in ("verdicts", "edits"))
        return self._run(f"SELECT max(time) FROM ({times})", _key(words) * 2).fetchone()[0] or ""

    def _note_edit(self, words: Pair) -> None:
        time = max(now(), self._last_time(words))
        self._run("REPLACE INTO edits VALUES (?, ?, ?, ?, ?, ?, ?)", (*_key(words), time))

    def _put(self, words: Pair, verdict: Verdict) -> None:
        rest = verdict.accepted, verdict.time, verdict.reviewer, verdict.added
        row = *_key(words), *rest, " ".join(verdict.preferred_for)
        self._run(f"REPLACE INTO verdicts VALUES ({', '.join('?' * len(row))})", row)


@dataclass(frozen=True)
class Verdicts:
    """The verdicts in one file, which is created by the first of them.

    Those that a load has committed count too, even if it was cut off before it had moved them here.
    """

    path: Path

    def all(self, offered: Sequence[Verdict] = ()) -> dict[Pair, Verdict]:
        """Return the verdicts, or what they would be if some from elsewhere were offered."""
        offered = [*self._loaded(), *offered]
        if not offered and not self.path.exists():
            return {}
        with closing(sqlite3.connect(":memory:")) as copy:
            if self.path.exists():
                with self._connection() as connection:
                    # The read waits for a writer, within the timeout. A backup alone would wait for ever.
                    connection.execute("BEGIN")
                    _edit_count(connection)
                    connection.backup(copy)
            _prepared(copy, offered)
            found = (_verdict(*row) for row in copy.execute(f"SELECT * FROM verdicts ORDER BY {_KEY}"))
            return {(verdict.first, verdict.second): verdict for verdict in found}

    def stamp(self) -> tuple[int, ...]:
        """Return a value that differs after any process has changed a verdict. Take it before `all`."""
        paths = self.path, self.path.with_name(manifest.FILE_NAME)
        times = [path.stat().st_mtime_ns for path in paths if path.exists()]
        if not self.path.exists():
            return tuple(times)
        with self._connection() as connection:  # A file's time may be too coarse to show an edit.
            return _edit_count(connection), *times

    @contextmanager
    def edit(self) -> Iterator[VerdictTable]:
        """Give the verdicts to read and change, while other writers wait. An exception undoes it all."""
        with self._connection() as connection:
            connection.execute("BEGIN IMMEDIATE")
            count = _edit_count(connection)
            yield _prepared(connection, self._loaded())
            if connection.total_changes or not count:
                connection.execute(f"PRAGMA user_version = {count + 1}")

    def record(self, one: Word, other: Word, *, accepted: bool, reviewer: str = "") -> None:
        with self.edit() as table:
            table[one, other] = Verdict(*pair(one, other), accepted, now(), reviewer)

    def withdraw(self, one: Word, other: Word) -> None:
        with self.edit() as table:
            table.pop((one, other), None)

    def take_in(self) -> None:
        """Move the verdicts that a load has committed into the file."""
        with self.edit():
            pass

    def _loaded(self) -> Sequence[Verdict]:
        try:
            return manifest.read(self.path.parent).verdicts if self.path.name == FILE_NAME else ()
        except TiadError:
            return ()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=30)) as connection, connection:
                yield connection
        except sqlite3.Error as error:
            raise TiadError(f"The verdicts in {self.path} cannot be read or written: {error}.") from error


def _prepared(connection: sqlite3.Connection, offered: Iterable[Verdict]) -> VerdictTable:
    for statement in () if _edit_count(connection) else _SCHEMA:
        connection.execute(statement)
    table = VerdictTable(connection)
    for verdict in offered:
        table.offer(verdict)
    return table


def _key(words: Pair) -> tuple[str, ...]:
    first, second = pair(*words)
    return *first, *second


def _verdict(*row: Any) -> Verdict:
    accepted, time, reviewer, added, preferred_for = row[6:]
    words = Word(*row[:3]), Word(*row[3:6])
    return Verdict(*words, bool(accepted), time, reviewer, bool(added), tuple(preferred_for.split()))


def _edit_count(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def holds_verdicts(path: StrPath) -> bool:
    """Tell whether a path is a store or its verdicts file, as opposed to a dictionary."""
    return Path(path).suffix == ".sqlite" or (Path(path) / "manifest.json").is_file()


def read_verdicts(path: StrPath) -> list[Verdict]:
    """Return the verdicts of a store, given its folder or its verdicts file."""
    path = Path(path)
    if not path.exists():
        raise TiadError(f"{path}: no such file. Check the path.")
    return list(Verdicts(path / FILE_NAME if path.is_dir() else path).all().values())
