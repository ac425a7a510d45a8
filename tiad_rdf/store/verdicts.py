"""Reviewers' verdicts in SQLite, and the one rule by which pages, spreadsheets and loads change them.

A change displaces the verdict with its own key and, if it is a preference, the earlier one in its sense.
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
from tiad_rdf.model.verdicts import Verdict, VerdictIndex, VerdictKey, pair, verdict_key
from tiad_rdf.model.words import Word
from tiad_rdf.store import codes, manifest

FILE_NAME = "verdicts.sqlite"

_FIRST = "first_form, first_pos, first_language"
_SECOND = "second_form, second_pos, second_language"
_KEY = f"{_FIRST}, {_SECOND}, sense"
# A verdict on a sense keeps its words' parts of speech, which its key lacks.
_HAS_KEY = (
    "(first_form, first_language, second_form, second_language, sense) = (?1, ?3, ?4, ?6, ?7) "
    "AND (sense != '' OR (first_pos, second_pos) = (?2, ?5))"
)
_TABLES = {
    "verdicts": "accepted, time, reviewer, added DEFAULT 0, preferred_for DEFAULT ''",
    "edits": "time",  # When each key was last changed, even if it has no verdict now.
    "overruled": "verdict",  # What withdrawing the present verdict puts back, as a JSON list.
}
"""The columns of each table, after those of the key."""
_JUDGEMENT = "accepted, time, reviewer, added, preferred_for"


def now() -> str:
    """Return the time of a verdict that is given at this moment."""
    return datetime.now(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


class Transaction:
    """The verdicts while other writers wait. Each look-up and each change touches only its own rows."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute
        self.number = _count(connection)
        """How many transactions have changed the file before this one."""
        self.before: dict[VerdictKey, Verdict | None] = {}
        """The earlier verdict under each key that it has touched."""
        if "sense" not in self._columns("verdicts"):
            self._upgrade()
        self._run(f"CREATE TABLE IF NOT EXISTS skipped ({_KEY}, PRIMARY KEY ({_KEY}))")

    def all(self) -> dict[VerdictKey, Verdict]:
        return {verdict.key: verdict for verdict in self.select(f"ORDER BY {_KEY}")}

    def get(self, key: VerdictKey) -> Verdict | None:
        """Return the verdict with exactly this key."""
        return next(iter(self.select(f"WHERE {_HAS_KEY}", *_key_cells(key))), None)

    def holding(self, one: Word, other: Word, sense: str = "") -> Verdict | None:
        """Return the verdict that holds for two words in a sense, which may be one on their pair."""
        first, second = pair(one, other)
        alike = self.select("WHERE (first_form, second_form) = (?, ?)", first.form, second.form)
        return VerdictIndex({verdict.key: verdict for verdict in alike}).on_words(one, other, sense)

    def select(self, clauses: str, *values: str) -> list[Verdict]:
        rows = self._run(f"SELECT {_KEY}, {_JUDGEMENT} FROM verdicts {clauses}", values)
        return [_verdict(*row) for row in rows]

    def displaced(self, key: VerdictKey, new: Verdict | None) -> dict[VerdictKey, Verdict | None]:
        """Return what a new verdict, or a withdrawal, would replace: its key's verdict, and rivals'."""
        return {key: self.get(key), **{rival.key: rival for rival in self.rivals(new)}}

    def rivals(self, new: Verdict | None) -> list[Verdict]:
        """Return the verdicts that would lose their preference to a new one."""
        return [rival for rival, _ in self._rivals(new)] if new else []

    def chosen(self, word: Word, other: Word, choice: str, reviewer: str, sense: str = "") -> Verdict | None:
        """Return the verdict that a choice would leave: a name from `mark_of`, or "" to withdraw.

        A preference is that of `word`, and leaves the other direction as it is.
        """
        held = self.get(verdict_key(word, other, sense))
        if not choice:
            return self._beneath(held) if held else None
        accepted = choice != "rejected"
        added = choice == "added" or bool(held and held.added)
        languages = set(held.preferred_for) if held and accepted else set()
        if choice == "preferred":
            languages.add(word.language)
        elif choice == "accepted":
            languages.discard(word.language)
        return Verdict(*pair(word, other), accepted, now(), reviewer, added, tuple(sorted(languages)), sense)

    def put(self, key: VerdictKey, new: Verdict | None, *, overruling: bool = False) -> None:
        """Set or remove the verdict under a key.

        What it contradicts is kept, for a withdrawal to put back, if it is `overruling` another reviewer's
        verdict, or is a rejection of more than its own reviewer's plain acceptance.
        """
        held, cells = self.get(key), _key_cells(key)
        if held == new:
            return
        if held is None or new is None or new == self._beneath(held):
            self._run(f"DELETE FROM overruled WHERE {_HAS_KEY}", cells)
        elif new.contradicts(held) and (overruling or _would_lose_work(new, held)):
            self._replace("overruled", *cells, json.dumps(_judgement_cells(held)))
        elif held.accepted != new.accepted:
            self._run(f"DELETE FROM overruled WHERE {_HAS_KEY}", cells)
        self._touch(key, new.time if new else now())
        self.before.setdefault(key, held)
        self._run(f"DELETE FROM verdicts WHERE {_HAS_KEY}", cells)
        if new:
            self._write(new)

    def skip(self, key: VerdictKey) -> None:
        """Record that a random sample drew a row, and the reviewer could not judge it."""
        self._replace("skipped", *_key_cells(key))

    def skipped(self) -> frozenset[VerdictKey]:
        return frozenset(_key(*row) for row in self._run(f"SELECT {_KEY} FROM skipped"))

    def last_time(self, key: VerdictKey) -> str:
        """Return when a key was last judged, or its verdict withdrawn, or "" if never."""
        times = " UNION ".join(f"SELECT time FROM {name} WHERE {_HAS_KEY}" for name in ("verdicts", "edits"))
        (latest,) = self._run(f"SELECT max(time) FROM ({times})", _key_cells(key)).fetchone()
        return latest or ""

    def take_in(self, loaded: Sequence[Verdict]) -> None:
        """Put the verdicts that a load has committed, except under keys that have changed since."""
        for verdict in map(codes.recoded_verdict, loaded):
            if verdict.time > self.last_time(verdict.key):
                self.put(verdict.key, verdict, overruling=True)

    def _columns(self, table: str) -> list[str]:
        return [name for (name,) in self._run("SELECT name FROM pragma_table_info(?)", (table,))]

    def _upgrade(self) -> None:
        """Create the tables, with the rows of any from before senses. Those rows cover every sense."""
        had_rule_of_one_preference = bool(self._columns("overruled"))
        for table, columns in _TABLES.items():
            old_columns = ", ".join(self._columns(table))
            self._run(f"CREATE TABLE new ({_KEY} DEFAULT '', {columns}, PRIMARY KEY ({_KEY}))")
            if old_columns:
                self._run(f"INSERT INTO new ({old_columns}) SELECT {old_columns} FROM {table}")
                self._run(f"DROP TABLE {table}")
            self._run(f"ALTER TABLE new RENAME TO {table}")
        self._run(f"CREATE INDEX by_second ON verdicts ({_SECOND})")
        self._recode()
        if not had_rule_of_one_preference:
            for verdict in self.select("WHERE preferred_for != '' ORDER BY time"):
                self._write(verdict)  # Of a word's several preferences, the latest stays.

    def _recode(self) -> None:
        """Move each row that has an earlier code for a language, such as `swh`, under today's key."""
        keys = " UNION ".join(f"SELECT {_FIRST}, {_SECOND} FROM {table}" for table in _TABLES)
        for form, pos, language, *second in self._run(keys).fetchall():
            old = VerdictKey(Word(form, pos, language), Word(*second), "")
            new = verdict_key(codes.recoded_word(old.first), codes.recoded_word(old.second))
            if new == old:
                continue
            held, time = self.get(old), self.last_time(old)
            cells = _key_cells(old)
            overruled = self._run(f"SELECT verdict FROM overruled WHERE {_HAS_KEY}", cells).fetchone()
            for table in _TABLES:
                self._run(f"DELETE FROM {table} WHERE {_HAS_KEY}", cells)
            if time < self.last_time(new):
                continue  # The pair was judged again under the other code.
            self._touch(new, time)
            if held:
                self._write(codes.recoded_verdict(held))
            if overruled:
                earlier = codes.recoded_verdict(_verdict(*cells, *json.loads(overruled[0])))
                self._replace("overruled", *_key_cells(new), json.dumps(_judgement_cells(earlier)))

    def _replace(self, table: str, *cells: object) -> None:
        self._run(f"REPLACE INTO {table} VALUES ({', '.join('?' for _ in cells)})", cells)

    def _touch(self, key: VerdictKey, time: str) -> None:
        self._replace("edits", *_key_cells(key), max(time, self.last_time(key)))

    def _write(self, verdict: Verdict) -> None:
        for rival, language in self._rivals(verdict):
            self.before.setdefault(rival.key, rival)
            rest = " ".join(code for code in rival.preferred_for if code != language)
            update = f"UPDATE verdicts SET preferred_for = ?8 WHERE {_HAS_KEY}"
            self._run(update, (*_key_cells(rival.key), rest))
            self._touch(rival.key, verdict.time)
        self._replace("verdicts", *verdict.first, *verdict.second, verdict.sense, *_judgement_cells(verdict))

    def _rivals(self, verdict: Verdict) -> list[tuple[Verdict, str]]:
        """Return the preferences that a preference displaces in its sense, each with its word's language."""
        found = []
        for language in verdict.preferred_for:
            word, other = verdict.ends(language)
            side = _FIRST if word == verdict.first else _SECOND
            for rival in self.select(f"WHERE ({side}, sense) = (?, ?, ?, ?)", *word, verdict.sense):
                _, choice = rival.ends(language)
                is_rival = choice.language == other.language and rival.key != verdict.key
                if is_rival and language in rival.preferred_for:
                    found.append((rival, language))
        return found

    def _beneath(self, held: Verdict) -> Verdict | None:
        """Return what withdrawing a verdict restores. A preference that has gone to a rival stays there."""
        row = self._run(f"SELECT verdict FROM overruled WHERE {_HAS_KEY}", _key_cells(held.key)).fetchone()
        if not row:
            return held._replace(accepted=True) if held.added and not held.accepted else None
        (judgement,) = row
        earlier = _verdict(*held.first, *held.second, held.sense, *json.loads(judgement))
        taken = {language for _, language in self._rivals(earlier)}
        return earlier._replace(preferred_for=tuple(sorted(set(earlier.preferred_for) - taken)))


@dataclass(frozen=True)
class Verdicts:
    """The verdicts in one file, which is created by the first of them.

    Those that a load has committed to the manifest count too, even if it was cut off before moving them.
    """

    path: Path

    def all(self) -> dict[VerdictKey, Verdict]:
        with self.copy() as transaction:
            return transaction.all()

    def between(self, one: str, other: str) -> dict[VerdictKey, Verdict]:
        """Return the verdicts on two languages."""
        return {
            key: verdict
            for key, verdict in self.all().items()
            if {key.first.language, key.second.language} == {one, other}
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


def _would_lose_work(new: Verdict, held: Verdict) -> bool:
    """Tell whether a verdict rejects a word that was added or preferred, or that someone else accepted."""
    return not new.accepted and (held.added or bool(held.preferred_for) or held.reviewer != new.reviewer)


def _key_cells(key: VerdictKey) -> tuple[str, ...]:
    return *key.first, *key.second, key.sense


def _judgement_cells(verdict: Verdict) -> tuple[object, ...]:
    return verdict.accepted, verdict.time, verdict.reviewer, verdict.added, " ".join(verdict.preferred_for)


def _key(first_form: str, first_pos: str, first_language: str, *rest: str) -> VerdictKey:
    *second, sense = rest
    return VerdictKey(Word(first_form, first_pos, first_language), Word(*second), sense)


def _verdict(*cells: Any) -> Verdict:
    """Return the verdict in a row that has the columns of the key, and then those of the judgement."""
    *key_cells, accepted, time, reviewer, added, preferred_for = cells
    first, second, sense = _key(*key_cells)
    languages = tuple(preferred_for.split())
    return Verdict(first, second, bool(accepted), time, reviewer, bool(added), languages, sense)


def _count(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])
