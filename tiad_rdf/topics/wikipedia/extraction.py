"""The work done on one dump file, which is kept on disk so that an interrupted build can resume."""

import sqlite3
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import IO

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.outputs import write_whole
from tiad_rdf.model.wordgraph import Ids
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.progress import ticking
from tiad_rdf.runtime.workers import Workers
from tiad_rdf.topics.wikipedia.dumps import Dump, cirrus_articles, xml_articles
from tiad_rdf.topics.wikipedia.links import item_key, page_key, read_items, read_langlinks, title_key

_CHECKPOINT_SECONDS = 5
# A key of 0 stands for none. `user_version` becomes 1 when the dump has been read to its end.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS articles (
    place INTEGER PRIMARY KEY, title_key INTEGER, page_key INTEGER, item_key INTEGER, words INTEGER,
    title TEXT, text BLOB
)"""


@dataclass(frozen=True)
class DumpJob:
    """One dump to read. It is sent to a worker, which may be on another machine."""

    dump: Dump
    result: Path
    """An array of links, or a SQLite file of articles."""
    wikis: tuple[str, ...]
    leads_only: bool = False
    linked: Path | None = None
    """The sorted keys of all the names that links join."""

    def run(self) -> None:
        """Do whatever an earlier run left undone."""
        for path in (self.dump.path, self.result.parent):
            if not path.exists():
                raise TiadError(f"A worker cannot see {path}. All machines need it at that same path.")
        if self.dump.has_articles:
            with database(self.result) as articles:
                self._extract(articles)
        elif not self.result.exists():
            file = self._file()
            if self.dump.kind == "items":
                save_keys(self.result, read_items(file, self.wikis))
            else:
                save_keys(self.result, read_langlinks(file, self.dump.wiki, self.wikis))
        self._note(self.dump.path.stat().st_size)

    def bytes_read(self) -> int:
        """Return how far into the dump its worker has come."""
        with suppress(OSError, ValueError):
            return int(self.result.with_suffix(".progress").read_text())
        return 0

    def _note(self, position: int) -> None:
        self.result.with_suffix(".progress").write_text(str(position))

    def _file(self) -> InputFile:
        """Return the dump as a file that notes its position while it is read."""
        file = InputFile.at(self.dump.path)

        @contextmanager
        def raw() -> Iterator[IO[bytes]]:
            with file.raw() as stream, ticking(lambda: self._note(stream.tell())):
                yield stream

        return replace(file, raw=raw)

    def _extract(self, articles: sqlite3.Connection) -> None:
        (is_finished,) = articles.execute("PRAGMA user_version").fetchone()
        if is_finished:
            return
        articles.execute(_SCHEMA)
        (start,) = articles.execute("SELECT coalesce(max(place) + 1, 0) FROM articles").fetchone()
        linked = np.asarray(np.load(self.linked, mmap_mode="r")) if self.linked else np.empty(0, np.int64)
        read = xml_articles if self.dump.kind == "xml" else cirrus_articles
        saved = time.monotonic()
        for place, article in islice(enumerate(read(self._file(), self.leads_only)), start, None):
            title = title_key(self.dump.wiki, article.title)
            page = page_key(self.dump.wiki, article.page_id)
            if not _holds(linked, page):
                page = 0
            item = item_key(article.item) if article.item else 0
            if page or item or _holds(linked, title):
                text = article.text()
                packed = zlib.compress(text.encode(), 1)
                row = place, title, page, item, len(text.split()), article.title, packed
                articles.execute("INSERT OR REPLACE INTO articles VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                articles.commit()
                saved = time.monotonic()
        articles.commit()
        articles.execute("PRAGMA user_version = 1")


def _holds(keys: Ids, key: int) -> bool:
    place = keys.searchsorted(key)
    return bool(place < len(keys) and keys[place] == key)


def save_keys(path: Path, keys: Ids) -> None:
    """Write an array whole or not at all."""
    with write_whole(path) as file:
        np.save(file, keys)


@contextmanager
def database(path: Path) -> Iterator[sqlite3.Connection]:
    """Open one dump's articles."""
    try:
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            yield connection
    except sqlite3.Error as error:
        raise TiadError(
            f"Cannot keep the work in {path.parent}: {error}. Make room there, or delete it to start again."
        ) from error


_WORTH_A_PROCESS = 1 << 20


def run_shown(workers: Workers, jobs: Sequence[DumpJob], description: str) -> None:
    """Run jobs, the largest first, and show how much of their dumps has been read."""
    sizes = {job: job.dump.path.stat().st_size for job in jobs}
    shown = 0
    with progress.step(description, sum(sizes.values())) as advance:

        def report() -> None:
            nonlocal shown
            new = max(sum(job.bytes_read() for job in jobs) - shown, 0)
            shown += new
            advance(new)

        with ticking(report):
            ordered = sorted(jobs, key=sizes.__getitem__, reverse=True)
            list(workers.results(DumpJob.run, ordered, worthwhile=sum(sizes.values()) > _WORTH_A_PROCESS))
