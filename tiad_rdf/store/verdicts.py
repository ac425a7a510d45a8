"""Reviewers' verdicts on word pairs, kept in SQLite so that each is durable at once."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.model.verdicts import Pair, Verdict, pair
from tiad_rdf.model.words import Word

FILE_NAME = "verdicts.sqlite"

_KEY = "first_form, first_pos, first_language, second_form, second_pos, second_language"
_TABLE = f"CREATE TABLE IF NOT EXISTS verdicts ({_KEY}, accepted, time, reviewer, PRIMARY KEY ({_KEY}))"


@dataclass(frozen=True)
class Verdicts:
    """The verdicts in one file, which is created by the first of them."""

    path: Path

    def all(self) -> dict[Pair, Verdict]:
        if not self.path.exists():
            return {}
        with self._connection() as connection:
            # A process killed before its first verdict leaves a file with no table.
            if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                return {}
            rows = connection.execute(
                f"SELECT {_KEY}, accepted, time, reviewer FROM verdicts ORDER BY {_KEY}"
            )
            found = (Verdict(Word(*row[:3]), Word(*row[3:6]), bool(row[6]), *row[7:]) for row in rows)
            return {(verdict.first, verdict.second): verdict for verdict in found}

    def record(self, one: Word, other: Word, *, accepted: bool, reviewer: str = "") -> None:
        now = datetime.now(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
        self.merge([Verdict(*pair(one, other), accepted, now, reviewer)], newest_wins=False)

    def withdraw(self, one: Word, other: Word) -> None:
        first, second = pair(one, other)
        with self._connection() as connection:
            connection.execute(_TABLE)
            connection.execute(f"DELETE FROM verdicts WHERE ({_KEY}) = (?, ?, ?, ?, ?, ?)", (*first, *second))

    def merge(self, verdicts: Iterable[Verdict], *, newest_wins: bool = True) -> None:
        """Add verdicts, all or none. With `newest_wins`, none replaces a later one on its pair."""
        with self._connection() as connection:
            connection.execute(_TABLE)
            connection.executemany(
                f"INSERT INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT ({_KEY}) DO UPDATE SET "
                "(accepted, time, reviewer) = (excluded.accepted, excluded.time, excluded.reviewer) "
                "WHERE excluded.time > time OR ?",
                ((*first, *second, *rest[:3], not newest_wins) for first, second, *rest in verdicts),
            )

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=30)) as connection, connection:
                yield connection
        except sqlite3.Error as error:
            raise TiadError(f"The verdicts in {self.path} cannot be read or written: {error}.") from error


def holds_verdicts(path: StrPath) -> bool:
    """Tell whether a path is a store or its verdicts file, as opposed to a dictionary."""
    return Path(path).suffix == ".sqlite" or (Path(path) / "manifest.json").is_file()


def read_verdicts(path: StrPath) -> list[Verdict]:
    """Return the verdicts of a store, given its folder or its verdicts file."""
    path = Path(path)
    if not path.exists():
        raise TiadError(f"{path}: no such file. Check the path.")
    return list(Verdicts(path / FILE_NAME if path.is_dir() else path).all().values())
