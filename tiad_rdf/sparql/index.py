"""Oxigraph's index of a store, which is derived data: built on first use, and safe to delete.

Oxigraph cannot be read beside a writer, so an index never changes. The next one starts from hard links to
its files, and takes the difference. An index may hold only the shards that the queries so far could read.
"""

import json
import logging
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pyoxigraph as ox

from tiad_rdf.files.cache import short_hash
from tiad_rdf.files.folders import Lock, TemporaryFolder, hold_folder, remove_unless_held, sync, wait_for_lock
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.runtime import progress
from tiad_rdf.sparql import updates
from tiad_rdf.sparql.shards import Shard, Shards
from tiad_rdf.sparql.terms import Terms
from tiad_rdf.sparql.updates import ShardFiles
from tiad_rdf.store.parts import explaining, new_key
from tiad_rdf.store.snapshot import Snapshot
from tiad_rdf.version import __version__

_log = logging.getLogger(__name__)

_STATE = "state.json"
"""It is written last, so an index without it is unfinished."""
_BASES_KEPT = 2
"""The store's own base IRI, and one that it is served under."""
_MANY_STATEMENTS = 500_000


class Index:
    """The files of an index stay for as long as this object does."""

    def __init__(self, home: Path, lock: Lock, owner: TemporaryFolder | None) -> None:
        self.home, self._lock, self.owner = home, lock, owner
        self.folder = home / "graph"
        """What another process opens with `pyoxigraph.Store.read_only`."""
        self.state: dict[str, Any] = json.loads((home / _STATE).read_bytes())
        if any((home / name).stat().st_size != size for name, size in self.state["files"].items()):
            raise ValueError("A file of the index has changed.")
        self.engine = ox.Store.read_only(str(self.folder))

    def exists(self) -> bool:
        return (self.home / _STATE).exists()


class _Plan(NamedTuple):
    """All that an index of some contents may hold under some verdicts."""

    family: str
    """Indexes of one family are of the same base IRIs and release, so each can start from another."""
    shards: Mapping[str, Shard]
    """By name."""

    @classmethod
    def of(cls, shards: Iterable[Shard], iris: Iris, base: str) -> "_Plan":
        halves = (half for shard in shards for half in shard.halves())
        named = {short_hash(shard.key): _rebased(shard, iris, base) for shard in halves}
        return cls(short_hash([iris.base, base, __version__]), named)

    @property
    def name(self) -> str:
        """How the names of its indexes start."""
        return f"{self.family}-{short_hash(sorted(self.shards))}"

    def missing_from(self, index: Index) -> list[Shard]:
        return [shard for name, shard in self.shards.items() if name not in index.state["shards"]]


class _Opened(NamedTuple):
    stamp: object
    """That of the verdicts which it was built under."""
    latest: Index
    missing: Sequence[Shard]
    """The shards that it lacks, without their statements, which would keep the snapshot alive."""

    def serves(self, stamp: object, terms: Terms) -> bool:
        is_current = self.stamp == stamp and self.latest.exists()
        return is_current and not any(shard.may_have(terms) for shard in self.missing)


def index_of(
    snapshot: Snapshot, base_iri: str | None = None, runs: Sequence[str] = (), terms: Terms = None
) -> Index:
    """Return the index of a whole store, or of some runs, under the verdicts of this moment.

    With `terms`, it may lack the statements that have none of them. It lasts as long as the snapshot, or
    until a later call needs another.
    """
    contents = snapshot.contents
    base = base_iri or contents.base_iri
    parts = {part.name: part for part in (contents.find(name, "run") for name in runs)}
    key = base, *sorted(parts)
    with snapshot.indexing:
        stamp = snapshot.verdicts.stamp()
        last: _Opened | None = snapshot.indexes.get(key)
        if last and last.serves(stamp, terms):
            return last.latest
        shards = Shards(snapshot, snapshot.verdicts.all())
        plan = _Plan.of(shards.of_runs(parts.values()) if parts else shards, contents.iris, base)
        root = snapshot.store / "index"
        if parts:
            root /= f"runs/{short_hash(key)}"
        index = _found(plan, terms, root, snapshot.temporary)
        index = index or _built(plan, terms, root, snapshot.temporary, last.latest if last else None)
        missing = [replace(shard, blocks=_nothing) for shard in plan.missing_from(index)]
        snapshot.indexes[key] = _Opened(stamp, index, missing)
        return index


def _nothing() -> Iterator[bytes]:
    yield from ()


def _found(plan: _Plan, terms: Terms, root: Path, owner: TemporaryFolder | None) -> Index | None:
    """Return an index of a plan that holds every shard which may have some terms, if there is one."""
    for index in _opened(root, plan.name, owner):
        if not any(shard.may_have(terms) for shard in plan.missing_from(index)):
            return index
    return None


def _built(plan: _Plan, terms: Terms, root: Path, owner: TemporaryFolder | None, last: Index | None) -> Index:
    """Build an index in `root`, from the newest there.

    If `root` cannot be written, it is built in a temporary folder, from the `last` that this process used.
    """
    try:
        lock = wait_for_lock(root / "write.lock", "Waiting for another process to finish the store's index.")
    except OSError:
        owner = TemporaryFolder()
        with explaining(f"build the index in {owner.path}"):
            start = last if last and last.exists() else next(_opened(root, plan.family, owner), None)
            return _build(plan, terms, owner.path, start, owner)
    try:
        with explaining(f"build the index in {root}"):
            found = _found(plan, terms, root, owner)
            return found or _build(plan, terms, root, next(_opened(root, plan.family, owner), None), owner)
    finally:
        _sweep(root)
        lock.release()


def _rebased(shard: Shard, iris: Iris, base: str) -> Shard:
    """Rewriting queries and results instead would give wrong answers wherever one treats an IRI as text."""
    if base == iris.base:
        return shard
    return replace(
        shard, file=None, blocks=lambda: (iris.rebase_lines(lines, base) for lines in shard.blocks())
    )


def _newest_first(root: Path, start: str) -> list[Path]:
    times = {}
    for state in root.glob(f"{start}*/{_STATE}"):
        with suppress(OSError):
            times[state.parent] = state.stat().st_mtime_ns
    return sorted(times, key=times.__getitem__, reverse=True)


def _opened(root: Path, start: str, owner: TemporaryFolder | None) -> Iterator[Index]:
    """Yield the indexes whose names start in some way, passing over any that are damaged."""
    for home in _newest_first(root, start):
        with suppress(OSError, RuntimeError, ValueError, KeyError):
            lock = hold_folder(home, _STATE)
            if lock:
                yield Index(home, lock, owner)


def _build(
    plan: _Plan, terms: Terms, place: Path, start: Index | None, owner: TemporaryFolder | None
) -> Index:
    """Build an index of the shards that may have some terms, and of those that it can keep from another."""
    home = place / f"{plan.name}-{new_key()}"
    held: dict[str, int] = start.state["shards"] if start else {}
    wanted = {name: shard for name, shard in plan.shards.items() if name in held or shard.may_have(terms)}
    kept = sum(size for name, size in held.items() if name in wanted)
    # Taking a statement out costs several times what putting one in does.
    if not start or 3 * (sum(held.values()) - kept) > kept + _MANY_STATEMENTS:
        start, held = None, {}
        wanted = {name: shard for name, shard in wanted.items() if shard.may_have(terms)}
    if sum(shard.work for name, shard in wanted.items() if name not in held) > _MANY_STATEMENTS:
        _log.info(
            "%s the store's index for SPARQL. Later queries reuse it.", "Updating" if held else "Building"
        )
    try:
        home.mkdir()
        (home / "lock").touch()
        state = _fill(home, wanted, start)
        files = [path for path in home.rglob("*") if path.is_file()]
        state["files"] = {path.relative_to(home).as_posix(): path.stat().st_size for path in files}
        sync(*files, home / "graph", home / "shards")
        (home / "draft").write_text(json.dumps(state), encoding="utf-8")
        (home / "draft").replace(home / _STATE)
    except BaseException:
        shutil.rmtree(home, ignore_errors=True)
        raise
    lock = hold_folder(home, _STATE)
    assert lock
    return Index(home, lock, owner)


def _fill(home: Path, wanted: Mapping[str, Shard], start: Index | None) -> dict[str, Any]:
    """Write the data and the shards, and return the size of each shard and the changes since compaction."""
    if start:
        start.engine.backup(str(home / "graph"))
    graph, files = ox.Store(str(home / "graph")), ShardFiles(home)
    earlier: dict[str, Any] = start.state if start else {"shards": {}, "changes": 0}
    old = ShardFiles(start.home if start else home)
    changes = earlier["changes"] + updates.update(graph, old, earlier["shards"], files, wanted)
    sizes = {name: earlier["shards"].get(name) or len(files.hashes(name)) for name in wanted}
    graph.flush()
    if changes > max(_MANY_STATEMENTS, sum(sizes.values()) / 4):
        with progress.step("Compacting the index"):
            # Queries then run about four times as fast, and removed statements free their room.
            graph.optimize()
        changes = 0
    return {"shards": sizes, "changes": changes}


def _sweep(root: Path) -> None:
    """Delete every index that nobody reads, but the newest under each of the latest bases."""
    newest: dict[str, Path] = {}
    for home in _newest_first(root, ""):
        newest.setdefault(home.name.partition("-")[0], home)
    kept = list(newest.values())[:_BASES_KEPT]
    for home in root.glob("*-*"):
        if home not in kept:
            remove_unless_held(home, _STATE)
