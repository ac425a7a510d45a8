"""Reviewers' verdicts in SQLite, and the one rule by which pages, spreadsheets and loads change them.

A change displaces the verdict on its own pair and, if it is a preference, the word's earlier one.
`Transaction.displaced` lists those, so that whoever has not seen them is told. `Transaction.put` keeps what
it contradicts, and withdrawing the new verdict puts that back.
"""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tiad_rdf.errors import TiadError
from tiad_rdf.model.verdicts import Pair, Verdict, pair
from tiad_rdf.model.words import Word
from tiad_rdf.store import manifest

FILE_NAME = "verdicts.sqlite"

_FIRST, _SECOND = "first_form, first_pos, first_language", "second_form, second_pos, second_language"
_KEY = f"{_FIRST}, {_SECOND}"
_IS_PAIR = f"({_KEY}) = (?, ?, ?, ?, ?, ?)"
# The first statement is all that format 1 has. Its user_version is 0, and later that counts the transactions.
_SCHEMA = (
    f"CREATE TABLE IF NOT EXISTS verdicts ({_KEY}, accepted, time, reviewer, PRIMARY KEY ({_KEY}))",
    "ALTER TABLE verdicts ADD added DEFAULT 0",
    "ALTER TABLE verdicts ADD preferred_for DEFAULT ''",
    f"CREATE INDEX by_second ON verdicts ({_SECOND})",
    f"CREATE TABLE edits ({_KEY}, time, PRIMARY KEY ({_KEY}))",
)


def now() -> str:
    """Return the time of a verdict that is given at this moment."""
    return datetime.now(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


class Transaction:
    """The verdicts while other writers wait. Each look-up and each change touches only its own rows."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute
        self.number = _count(connection)
        """How many transactions have changed the file before this one."""
        self.before: dict[Pair, Verdict | None] = {}
        """The earlier verdict of each pair that it has touched."""
        for statement in () if self.number else _SCHEMA:
            self._run(statement)
        if not self._run("SELECT 1 FROM sqlite_master WHERE name = 'overruled'").fetchone():
            self._run(f"CREATE TABLE overruled ({_KEY}, verdict, PRIMARY KEY ({_KEY}))")
            # In a file without that table, a word may have several preferences. The latest stays.
            for verdict in self.select("WHERE preferred_for != '' ORDER BY time"):
                self._write(verdict)

    def get(self, one: Word, other: Word) -> Verdict | None:
        return next(iter(self.select(f"WHERE {_IS_PAIR}", *_key(one, other))), None)

    def select(self, clauses: str, *values: str) -> list[Verdict]:
        return [_verdict(*row) for row in self._run(f"SELECT * FROM verdicts {clauses}", values)]

    def displaced(self, words: Pair, new: Verdict | None) -> dict[Pair, Verdict | None]:
        """Return what a new verdict, or a withdrawal, would replace: its pair's verdict, and rivals'."""
        rivals = [] if new is None else [rival for rival, _ in self._rivals(new)]
        return {pair(*words): self.get(*words), **{rival[:2]: rival for rival in rivals}}

    def chosen(self, word: Word, other: Word, choice: str, reviewer: str) -> Verdict | None:
        """Return the verdict that a choice would leave: a name from `mark_of`, or "" to withdraw.

        A preference is that of `word`, and leaves the other direction as it is.
        """
        held = self.get(word, other)
        added = choice == "added" or bool(held and held.added)
        if not choice:
            return self._beneath(held) if held else None
        languages = set(held.preferred_for if held and choice != "rejected" else ())
        if choice != "added":
            (languages.add if choice == "preferred" else languages.discard)(word.language)
        return Verdict(
            *pair(word, other), choice != "rejected", now(), reviewer, added, tuple(sorted(languages))
        )

    def put(self, words: Pair, new: Verdict | None, *, overruling: bool = False) -> None:
        """Set or remove a pair's verdict.

        A rejection, or any verdict that is `overruling` another reviewer's, keeps what it contradicts.
        """
        held, key = self.get(*words), _key(*words)
        if held == new:
            return
        is_return = held is not None and new == self._beneath(held)
        if held and new and not is_return and (overruling or not new.accepted) and new.contradicts(held):
            self._run(
                "REPLACE INTO overruled VALUES (?, ?, ?, ?, ?, ?, ?)", (*key, json.dumps(_row(held)[6:]))
            )
        elif is_return or not (held and new and held.accepted == new.accepted):
            self._run(f"DELETE FROM overruled WHERE {_IS_PAIR}", key)
        self._touch(words, new.time if new else now())
        self.before.setdefault(pair(*words), held)
        self._run(f"DELETE FROM verdicts WHERE {_IS_PAIR}", key)
        if new:
            self._write(new)

    def last_time(self, words: Pair) -> str:
        """Return when a pair was last judged, or its verdict withdrawn, or "" if never."""
        times = " UNION ".join(f"SELECT time FROM {name} WHERE {_IS_PAIR}" for name in ("verdicts", "edits"))
        return self._run(f"SELECT max(time) FROM ({times})", _key(*words) * 2).fetchone()[0] or ""

    def take_in(self, loaded: Sequence[Verdict]) -> None:
        """Put the verdicts that a load has committed, except on pairs that have changed since."""
        for verdict in loaded:
            if verdict.time > self.last_time(verdict[:2]):
                self.put(verdict[:2], verdict, overruling=True)

    def _touch(self, words: Pair, time: str) -> None:
        latest = max(time, self.last_time(words))
        self._run("REPLACE INTO edits VALUES (?, ?, ?, ?, ?, ?, ?)", (*_key(*words), latest))

    def _write(self, verdict: Verdict) -> None:
        for rival, language in self._rivals(verdict):
            self.before.setdefault(rival[:2], rival)
            rest = " ".join(code for code in rival.preferred_for if code != language)
            self._run(f"UPDATE verdicts SET preferred_for = ? WHERE {_IS_PAIR}", (rest, *_key(*rival[:2])))
            self._touch(rival[:2], verdict.time)
        self._run(f"REPLACE INTO verdicts VALUES ({', '.join('?' * 11)})", _row(verdict))

    def _rivals(self, verdict: Verdict) -> list[tuple[Verdict, str]]:
        """Return the other preferences of the words that a verdict is the preference of."""
        found = []
        for language in verdict.preferred_for:
            word, other = verdict.ends(language)
            side = _FIRST if word == verdict.first else _SECOND
            for rival in self.select(f"WHERE ({side}) = (?, ?, ?)", *word):
                choice = rival.ends(language)[1]
                if language in rival.preferred_for and choice.language == other.language and choice != other:
                    found.append((rival, language))
        return found

    def _beneath(self, held: Verdict) -> Verdict | None:
        """Return what withdrawing a verdict restores. A preference that has gone to a rival stays there."""
        row = self._run(f"SELECT verdict FROM overruled WHERE {_IS_PAIR}", _key(*held[:2])).fetchone()
        if not row:
            return held._replace(accepted=True) if held.added and not held.accepted else None
        earlier = _verdict(*_key(*held[:2]), *json.loads(row[0]))
        taken = {language for _, language in self._rivals(earlier)}
        return earlier._replace(preferred_for=tuple(sorted(set(earlier.preferred_for) - taken)))


@dataclass(frozen=True)
class Verdicts:
    """The verdicts in one file, which is created by the first of them.

    Those that a load has committed to the manifest count too, even if it was cut off before moving them.
    """

    path: Path

    def all(self) -> dict[Pair, Verdict]:
        with self.copy() as transaction:
            return {verdict[:2]: verdict for verdict in transaction.select(f"ORDER BY {_KEY}")}

    def between(self, *languages: str) -> dict[Pair, Verdict]:
        return {
            words: own for words, own in self.all().items() if {w.language for w in words} == {*languages}
        }

    @contextmanager
    def copy(self) -> Iterator[Transaction]:
        """Give a copy in memory, to read or to try changes on."""
        with closing(sqlite3.connect(":memory:")) as copy:
            if self.path.exists() or self._mark.exists():
                with self._connection() as connection:
                    # The read waits for a writer, within the timeout. A backup alone would wait for ever.
                    connection.execute("BEGIN")
                    _count(connection)
                    connection.backup(copy)
            transaction = Transaction(copy)
            transaction.take_in(self._loaded())
            yield transaction

    def stamp(self) -> tuple[int, int]:
        """Return a value that differs after any process has changed a verdict. Take it before `all`."""
        loaded = self.path.with_name(manifest.FILE_NAME)
        time = loaded.stat().st_mtime_ns if loaded.exists() else 0
        if not self.path.exists() and not self._mark.exists():
            return 0, time
        with self._connection() as connection:
            return _count(connection), time

    @contextmanager
    def edit(self) -> Iterator[Transaction]:
        """Give a transaction on the file. An exception undoes all of it."""
        with self._connection() as connection:
            connection.execute("BEGIN IMMEDIATE")
            transaction = Transaction(connection)
            transaction.take_in(self._loaded())
            yield transaction
            if connection.total_changes or not transaction.number:
                connection.execute(f"PRAGMA user_version = {transaction.number + 1}")
        self._set_mark()

    @property
    def _mark(self) -> Path:
        """An empty file that says that the store has had verdicts, so that their loss is noticed."""
        return self.path.parent / "data" / "reviewed"

    def _set_mark(self) -> None:
        if not self._mark.exists() and manifest.is_store(self.path.parent):
            with suppress(OSError):
                self._mark.touch()

    def _loaded(self) -> Sequence[Verdict]:
        try:
            return manifest.read(self.path.parent).verdicts if self.path.name == FILE_NAME else ()
        except TiadError:
            return ()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        is_empty = not self.path.exists() or not self.path.stat().st_size
        if is_empty and self._mark.exists() and self.path.name == FILE_NAME:
            raise TiadError(
                f"{self.path} is {'empty' if self.path.exists() else 'missing'}, and with it the store's "
                f"verdicts. Restore it from a backup or, to go on without them, delete {self._mark}."
            )
        try:
            with closing(sqlite3.connect(self.path, timeout=30)) as connection, connection:
                if _count(connection):
                    self._set_mark()
                yield connection
        except sqlite3.Error as error:
            raise TiadError(f"The verdicts in {self.path} cannot be read or written: {error}.") from error


def _key(one: Word, other: Word) -> tuple[str, ...]:
    first, second = pair(one, other)
    return *first, *second


def _row(verdict: Verdict) -> tuple[object, ...]:
    return *_key(*verdict[:2]), *verdict[2:6], " ".join(verdict.preferred_for)


def _verdict(*row: Any) -> Verdict:
    accepted, time, reviewer, added, preferred_for = row[6:]
    words = Word(*row[:3]), Word(*row[3:6])
    return Verdict(*words, bool(accepted), time, reviewer, bool(added), tuple(preferred_for.split()))


def _count(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])
