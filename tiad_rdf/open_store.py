"""`Store`, through which programs load, query and change their dictionaries."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.loading.replacing import Merge
from tiad_rdf.model.normal import normal_form, normal_language
from tiad_rdf.model.run import reviewed
from tiad_rdf.model.words import Link
from tiad_rdf.rdf.iris import normal_base
from tiad_rdf.rdf.licenses import license_iri
from tiad_rdf.runtime.resources import DICTIONARIES
from tiad_rdf.sources.protocol import ReadOptions
from tiad_rdf.store import manifest, runs
from tiad_rdf.store.parts import Contents, DamagedError
from tiad_rdf.store.snapshot import Snapshot
from tiad_rdf.store.transactions import Folder
from tiad_rdf.store.verdicts import Verdicts
from tiad_rdf.writers.result import Result

if TYPE_CHECKING:
    import rdflib
    from SPARQLWrapper import SPARQLWrapper

    from tiad_rdf.loading.dictionaries import ParsedFile
    from tiad_rdf.loading.loader import Loader
    from tiad_rdf.sources.endpoint.reader import Endpoint


_log = logging.getLogger(__name__)


class Dictionary(NamedTuple):
    """What a store knows of a source dictionary."""

    name: str
    sizes: Mapping[tuple[str, str], int]
    """The number of distinct word pairs for each two languages, the two in alphabetical order."""
    skipped: Mapping[str, int]
    """The number of rows that were not read, by reason."""
    license: str
    credit: str


class Wishes(NamedTuple):
    """Whether the user asked always or never to use some bundled data. None leaves it to each run."""

    bundled: bool | None = None
    inventory: bool | None = None


class Store:
    """Source dictionaries and saved runs in one RDF graph. `from_sources`, `open` and `load` give one."""

    def __init__(self, folder: Folder, wishes: Wishes | None = None) -> None:
        self._open: Folder | None = folder
        self._wishes = wishes or Wishes()

    @classmethod
    def open(cls, path: StrPath) -> Self:
        """Open a store on disk. Any number of processes may have it open."""
        if not manifest.is_store(Path(path)):
            cause = "is not a tiad-rdf store" if Path(path).exists() else "does not exist"
            raise TiadError(f"{path} {cause}. Make one with: tiad-rdf load SOURCE... --store DIR")
        folder = Folder(Path(path))
        folder.snapshot()
        return cls(folder)

    @staticmethod
    def from_sources(
        *sources: "Place",
        languages: Sequence[str] | None = None,
        touching: Iterable[str] | None = None,
        columns: str | Sequence[str] | None = None,
        split: bool | None = None,
        bundled: bool | None = None,
        inventory: bool | None = None,
        headwords: str | None = None,
    ) -> "Store":
        """Read dictionaries into a temporary store, or open the store on disk that is the only source.

        A source is a file, folder, archive, URL, store, `Endpoint`, SPARQLWrapper or rdflib graph. With none,
        the bundled dictionaries are read. Where the sources do not connect two languages, a run also draws
        on the sense inventory or on those dictionaries; `inventory` and `bundled` use them always or never.
        `languages` names the two columns of tables that do not name theirs, and `headwords` the language of
        a file's headwords. `touching` keeps only the dictionaries that hold one of some languages.
        """
        wishes = Wishes(bundled, inventory)
        if inventory and not (sources or bundled):
            return empty_store(wishes)
        sources = _with_bundled(sources, bundled)
        only = sources[0] if len(sources) == 1 else None
        only = only.path if isinstance(only, Store) else only
        options = ReadOptions.given(languages, columns, split, headwords)
        if isinstance(only, str | PathLike) and manifest.is_store(Path(only)):
            options.warn_unused((), ())
            store = Store.open(only)
            store._wishes = wishes
            return store
        needed = None if touching is None else frozenset(map(normal_language, touching))
        folder = Folder()
        with folder.change() as contents:
            _read(folder, Merge(contents), sources, options=options, touching=needed, adopts_base=True)
        return Store(folder, wishes if sources else wishes._replace(bundled=True))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the store. Graphs and results that came from it stay usable."""
        self._open = None

    @property
    def path(self) -> Path | None:
        """Its folder, or None for a temporary store."""
        return None if self._folder.temporary else self._folder.path

    @property
    def base_iri(self) -> str:
        return snapshot_of(self).contents.base_iri

    @property
    def dictionaries(self) -> list[Dictionary]:
        parts = snapshot_of(self).contents.of_kind("dictionary")
        return [Dictionary(part.name, part.sizes, part.skipped, part.license, part.credit) for part in parts]

    @property
    def runs(self) -> list[str]:
        """The keys of the saved runs, such as `en-fr/oneta`."""
        return [part.name for part in snapshot_of(self).contents.of_kind("run")]

    @property
    def graph(self) -> "rdflib.Graph":
        """Sources, saved runs and verdicts as an rdflib graph to read and query.

        It always shows the latest verdicts. After any other change to a store on disk, ask for it again.
        """
        return self.graph_of()

    def graph_of(self, *runs: str) -> "rdflib.Graph":
        """Return only some saved runs, with their entries, pivots and verdicts. It is quick to index."""
        from tiad_rdf.sparql.graph import read_only_graph
        from tiad_rdf.sparql.index import index_of

        folder, snapshot = self._folder, snapshot_of(self)
        for name in runs:
            snapshot.contents.find(name, "run")
        return read_only_graph(
            lambda terms: index_of(
                folder.snapshot() if folder.temporary else snapshot, runs=runs, terms=terms
            )
        )

    def add(self, *results: Result) -> None:
        """Save inferred dictionaries, all or none. Each replaces the run with its languages and name."""
        with self._folder.change() as contents:
            for result in results:
                runs.save(contents, result, self._folder.path)

    def result(self, name: str) -> Result:
        """Return a saved run under the verdicts of this moment. `en-fr` will do if only one fits."""
        snapshot = snapshot_of(self)
        return reviewed(snapshot.run(snapshot.contents.find(name, "run")), snapshot.verdicts.all())

    def remove(self, name: str) -> str:
        """Take out one dictionary, saved run or file of links, and return its full name. Verdicts stay."""
        with self._folder.change() as contents:
            kinds = ["dictionary", "run", "links"] if contents.of_kind("links") else ["dictionary", "run"]
            return contents.parts.pop(contents.find(name, *kinds).name).name

    def export(self, path: StrPath) -> None:
        """Write it all as `.nq` or `.trig`, which `load` restores, or as a plain `.nt` or `.ttl` graph."""
        from tiad_rdf.loading.exports import export

        export(snapshot_of(self), path)

    @property
    def _folder(self) -> Folder:
        if self._open is None:
            raise TiadError("The store is closed. Open it again.")
        return self._open


Place: TypeAlias = "StrPath | Endpoint | SPARQLWrapper | Store | rdflib.Graph"


def snapshot_of(store: Store) -> Snapshot:
    """Return a store as it is now. This and the functions up to `load` are for the package, not its users."""
    return store._folder.snapshot()


def verdicts_of(store: Store) -> Verdicts:
    return store._folder.verdicts


def wishes_of(store: Store) -> Wishes:
    """Return what was asked when a store was opened or, of the inventory, when it was loaded."""
    if store._wishes.inventory is None:
        return store._wishes._replace(inventory=snapshot_of(store).contents.inventory)
    return store._wishes


def empty_store(wishes: Wishes) -> Store:
    """Return a temporary store with no dictionary, for a run that may need only the inventory."""
    folder = Folder()
    with folder.change():
        return Store(folder, wishes)


def with_bundled(store: Store) -> Store:
    """Return a temporary store with the bundled dictionaries beside a store's own."""
    return Store.from_sources(store, bundled=True, inventory=wishes_of(store).inventory)


def with_parsed(others: Store | None, parsed: "ParsedFile", wishes: Wishes) -> Store:
    """Return a temporary store with a file that has been read already, beside any other sources."""
    return _copy_of(others, wishes, lambda loader: loader.load_parsed(parsed))


def without_copies(others: Store | None, links: Sequence[Link], wishes: Wishes) -> Store:
    """Return a temporary store with any other sources, but for the dictionaries that repeat some links."""
    return _copy_of(others, wishes, lambda loader: loader.drop_copies(links))


def _copy_of(others: Store | None, wishes: Wishes, edit: Callable[["Loader"], None]) -> Store:
    from tiad_rdf.loading.loader import Loader

    places: list[object] = [others._folder] if others else []
    if wishes.bundled:
        places.append(DICTIONARIES)
    folder = Folder()
    with folder.change() as contents:
        loader = Loader(Merge(contents), folder.path, adopts_base=True)
        if places:
            loader.load(places)
        edit(loader)
        if loader.verdicts:
            loader.merge.add_verdicts(folder.verdicts, loader.verdicts)
    inherited = wishes_of(others) if others else Wishes()
    bundled = inherited.bundled if wishes.bundled is None else wishes.bundled
    inventory = inherited.inventory if wishes.inventory is None else wishes.inventory
    return Store(folder, Wishes(bundled, inventory))


def load(
    *sources: Place,
    store: StrPath,
    languages: Sequence[str] | None = None,
    base_iri: str | None = None,
    license: str | None = None,
    credit: str | None = None,
    replace: bool = False,
    columns: str | Sequence[str] | None = None,
    split: bool | None = None,
    links: bool = False,
    bundled: bool | None = None,
    inventory: bool | None = None,
    headwords: str | None = None,
) -> Store:
    """Read dictionaries, all or none, into the store in a folder, which is created if need be.

    `sources` and `languages` are as for `Store.from_sources`. `license` and `credit` apply to every source.
    With `replace`, a dictionary or run replaces that of the same name, wherever it came from.
    With `links`, the sources hold no translations: they are lexicons to link to, or links of your own.
    The store remembers `inventory` for its runs.
    """
    if links and not sources:
        raise TiadError("--links needs a source: a lexicon to link to, or a file of your own links.")
    sources = _with_bundled(sources, bundled)
    folder, options = Folder(Path(store)), ReadOptions.given(languages, columns, split, headwords)
    base, license = normal_base(base_iri) if base_iri else "", license_iri(license) if license else ""
    with folder.change() as contents:
        if base:
            _set_base(contents, base)
        if inventory is not None:
            contents.inventory = inventory
        merge = Merge(contents, replace, license, normal_form(credit or ""))
        _read(folder, merge, sources, links=links, options=options, adopts_base=not base)
    with suppress(DamagedError):
        _ = folder.snapshot().word_graph  # So that the first run is as quick as later ones.
    return Store(folder)


def _read(
    folder: Folder, merge: Merge, sources: Sequence[Place], *, links: bool = False, **settings: Any
) -> None:
    from tiad_rdf.loading.loader import Loader

    if not sources:
        _log.info(
            "Using the bundled Apertium dictionaries. They are under the GPL, so a result is under GPL-3."
        )
    loader = Loader(merge, folder.path, **settings)
    places = [source._folder if isinstance(source, Store) else source for source in sources]
    (loader.load_links if links else loader.load)(places or [DICTIONARIES])
    if loader.verdicts:
        merge.add_verdicts(folder.verdicts, loader.verdicts)


def check_languages(wanted: Iterable[str], held: Iterable[str], remedy: str = "") -> None:
    if missing := sorted(set(wanted).difference(held)):
        raise TiadError(
            f"No dictionary holds the language {' or '.join(map(repr, missing))}. "
            f"They hold: {', '.join(sorted(held)) or 'none'}. {remedy or 'Load one that does.'}"
        )


def _set_base(contents: Contents, base: str) -> None:
    if contents.parts and base != contents.base_iri:
        raise TiadError(
            f"The store's base IRI is {contents.base_iri}. To move it to another, load it into a new store."
        )
    contents.base_iri = base


def _with_bundled(sources: tuple[Place, ...], bundled: bool | None) -> tuple[Place, ...]:
    if bundled is False and not sources:
        raise TiadError("Without the bundled dictionaries there is nothing to read. Give a source.")
    return (*sources, DICTIONARIES) if bundled and sources else sources
