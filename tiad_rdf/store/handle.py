"""`Store`, through which programs load, query and change their dictionaries."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.model.normal import normal_form, normal_language
from tiad_rdf.model.verdicts import Pair, Verdict
from tiad_rdf.rdf.iris import normal_base
from tiad_rdf.rdf.licenses import license_iri
from tiad_rdf.rdf.vocab import PREFIXES
from tiad_rdf.runtime.resources import DICTIONARIES
from tiad_rdf.sources.protocol import ReadOptions
from tiad_rdf.store import engine, manifest, runs
from tiad_rdf.store.contents import Contents
from tiad_rdf.store.description import Description
from tiad_rdf.store.disk import Folder
from tiad_rdf.store.scratch import Scratch
from tiad_rdf.store.snapshot import Snapshot
from tiad_rdf.store.verdicts import Verdicts
from tiad_rdf.writers.result import Result, reviewed

if TYPE_CHECKING:
    import rdflib

    from tiad_rdf.store.loading import Place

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


class Store:
    """Source dictionaries and saved runs in one RDF graph. `from_sources`, `open` and `load` give one."""

    def __init__(self, backend: Folder | Scratch) -> None:
        self._open: Folder | Scratch | None = backend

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
        split: bool = False,
    ) -> "Store":
        """Read dictionaries into a temporary store, or open the store on disk that is the only source.

        A source is a file, folder, archive, URL, store or `Endpoint`. With none, the bundled dictionaries are
        read. `languages` names the two columns of tables that do not name theirs. `touching` keeps only the
        dictionaries that hold one of some languages.
        """
        only = sources[0] if len(sources) == 1 else None
        if isinstance(only, str | Path) and manifest.is_store(Path(only)):
            return Store.open(only)
        needed = None if touching is None else frozenset(map(normal_language, touching))
        return _read_into(
            Store(Scratch()),
            sources,
            None,
            options=ReadOptions.given(languages, columns, split),
            touching=needed,
        )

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
        return self._backend.path

    @property
    def base_iri(self) -> str:
        return self._snapshot.contents.base_iri

    @property
    def dictionaries(self) -> list[Dictionary]:
        parts = self._snapshot.contents.of_kind("dictionary")
        return [Dictionary(part.name, part.sizes, part.skipped, part.license, part.credit) for part in parts]

    @property
    def runs(self) -> list[str]:
        """The keys of the saved runs, such as `en-fr/oneta`."""
        return [part.name for part in self._snapshot.contents.of_kind("run")]

    @property
    def graph(self) -> "rdflib.Graph":
        """Sources and saved runs as an rdflib graph to read and query. After a change, ask for it again."""
        import rdflib
        from oxrdflib import OxigraphStore

        snapshot = self._snapshot
        graph = rdflib.Graph(OxigraphStore(store=snapshot.engine()), rdflib.graph.DATASET_DEFAULT_GRAPH_ID)
        vars(graph.store)["snapshot"] = snapshot  # Its files must outlive it.
        for prefix, namespace in PREFIXES.items():
            graph.bind(prefix, namespace)
        return graph

    def add(self, *results: Result) -> None:
        """Save inferred dictionaries, all or none. Each replaces the run with its languages and name."""
        with self._change() as contents:
            for result in results:
                runs.save_run(contents, result, self._verdicts.all())

    def result(self, name: str) -> Result:
        """Return a saved run, without the pairs that reviewers rejected. `en-fr` will do if only one fits."""
        snapshot = self._snapshot
        statements = engine.statements(snapshot.contents, [snapshot.contents.find(name, "run")])
        return reviewed(Description(statements).run(), self._verdicts.all())

    def remove(self, name: str) -> str:
        """Take out one dictionary or saved run, and return its full name. Verdicts stay."""
        with self._change() as contents:
            return contents.parts.pop(contents.find(name, "dictionary", "run").name).name

    def export(self, path: StrPath) -> None:
        """Write it all as `.nq` or `.trig`, which `load` restores, or as a plain `.nt` or `.ttl` graph."""
        from tiad_rdf.store.exchange import export

        export(self._snapshot, self._verdicts.all(), path)

    @property
    def _backend(self) -> Folder | Scratch:
        if self._open is None:
            raise TiadError("The store is closed. Open it again.")
        return self._open

    @property
    def _snapshot(self) -> Snapshot:
        return self._backend.snapshot()

    @property
    def _verdicts(self) -> Verdicts:
        return self._backend.verdicts

    @contextmanager
    def _change(self) -> Iterator[Contents]:
        with self._backend.change() as contents:
            yield contents
            runs.publish_verdicts(contents, self._verdicts.all())


def snapshot_of(store: Store) -> Snapshot:
    """Return a store as it is now. This and `verdicts_of` are for the package, not for its users."""
    return store._snapshot


def verdicts_of(store: Store) -> Verdicts:
    return store._verdicts


def load(
    *sources: "Place",
    store: StrPath,
    languages: Sequence[str] | None = None,
    base_iri: str | None = None,
    license: str | None = None,
    credit: str | None = None,
    replace: bool = False,
    columns: str | Sequence[str] | None = None,
    split: bool = False,
) -> Store:
    """Read dictionaries, all or none, into the store in a folder, which is created if need be.

    `sources` and `languages` are as for `Store.from_sources`. `license` and `credit` apply to every source.
    With `replace`, a dictionary replaces its namesake even if that came from another place.
    """
    handle = _read_into(
        Store(Folder(Path(store))),
        sources,
        normal_base(base_iri) if base_iri else None,
        options=ReadOptions.given(languages, columns, split),
        license=license_iri(license) if license else "",
        credit=normal_form(credit or ""),
        replacing=replace,
    )
    _ = handle._snapshot.word_graph  # So that the first run is as quick as later ones.
    return handle


def _read_into(store: Store, sources: Sequence["Place"], base_iri: str | None, **settings: Any) -> Store:
    from tiad_rdf.store.deriving import derive_all
    from tiad_rdf.store.loading import Loader

    if not sources:
        _log.info("No source was given, so the bundled Apertium dictionaries are used.")
    with store._backend.change() as contents:
        if base_iri:
            _set_base(contents, base_iri)
        loader = Loader(contents, adopts_base=not base_iri, **settings)
        loader.load(sources or [DICTIONARIES])
        check_languages(loader.touching or (), loader.seen_languages)
        runs.publish_verdicts(contents, _newest([*store._verdicts.all().values(), *loader.verdicts]))
        derive_all(contents, whole=store.path is not None)
    if loader.verdicts:
        store._verdicts.merge(loader.verdicts)
    return store


def check_languages(wanted: Iterable[str], held: Iterable[str]) -> None:
    if missing := sorted(set(wanted).difference(held)):
        raise TiadError(
            f"No dictionary holds the language {' or '.join(map(repr, missing))}. "
            f"Load one that does, or choose among: {', '.join(sorted(held)) or 'none'}."
        )


def _newest(verdicts: Iterable[Verdict]) -> dict[Pair, Verdict]:
    in_order = sorted(verdicts, key=lambda verdict: verdict.time)
    return dict(sorted({(verdict.first, verdict.second): verdict for verdict in in_order}.items()))


def _set_base(contents: Contents, base: str) -> None:
    if contents.parts and base != contents.base_iri:
        raise TiadError(
            f"The store's base IRI is {contents.base_iri}. To move it to another, load it into a new store."
        )
    contents.base_iri = base
