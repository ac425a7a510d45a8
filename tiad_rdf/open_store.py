"""`Store`, through which programs load, query and change their dictionaries."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.loading.replacing import Admission
from tiad_rdf.model.languages import held_as
from tiad_rdf.model.normal import normal_form, normal_language
from tiad_rdf.model.verdicts import Verdict
from tiad_rdf.rdf.iris import normal_base
from tiad_rdf.rdf.licenses import license_iri
from tiad_rdf.runtime.resources import DICTIONARIES
from tiad_rdf.runtime.wording import counted
from tiad_rdf.sources.protocol import ReadOptions
from tiad_rdf.store import manifest, runs
from tiad_rdf.store.parts import Contents, DamagedError, Part
from tiad_rdf.store.snapshot import Snapshot
from tiad_rdf.store.transactions import Folder
from tiad_rdf.store.verdicts import Verdicts
from tiad_rdf.writers.result import Result, reviewed

if TYPE_CHECKING:
    import rdflib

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


class Store:
    """Source dictionaries and saved runs in one RDF graph. `from_sources`, `open` and `load` give one."""

    def __init__(self, folder: Folder) -> None:
        self._open: Folder | None = folder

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

        A source is a file, folder, archive, URL, store, `Endpoint` or rdflib graph. With none, the bundled
        dictionaries are read. `languages` names the two columns of tables that do not name theirs. `touching`
        keeps only the dictionaries that hold one of some languages.
        """
        only = sources[0] if len(sources) == 1 else None
        only = only.path if isinstance(only, Store) else only
        options = ReadOptions.given(languages, columns, split)
        if isinstance(only, str | PathLike) and manifest.is_store(Path(only)):
            options.warn_unused((), ())
            return Store.open(only)
        needed = None if touching is None else frozenset(map(normal_language, touching))
        folder = Folder()
        with folder.change() as contents:
            _read(folder, Admission(contents), sources, options=options, touching=needed, adopts_base=True)
        return Store(folder)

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
        """Sources, saved runs and verdicts as an rdflib graph to read and query.

        It always shows the latest verdicts. After any other change to a store on disk, ask for it again.
        """
        from tiad_rdf.sparql.graph import read_only_graph

        folder = self._folder
        return read_only_graph(
            (lambda: folder.snapshot().index()) if folder.temporary else self._snapshot.index
        )

    def add(self, *results: Result) -> None:
        """Save inferred dictionaries, all or none. Each replaces the run with its languages and name."""
        with self._folder.change() as contents:
            for result in results:
                runs.save(contents, result)

    def result(self, name: str) -> Result:
        """Return a saved run under the verdicts of this moment. `en-fr` will do if only one fits."""
        snapshot = self._snapshot
        return reviewed(snapshot.run(snapshot.contents.find(name, "run")), snapshot.verdicts.all())

    def remove(self, name: str) -> str:
        """Take out one dictionary, saved run or file of links, and return its full name. Verdicts stay."""
        with self._folder.change() as contents:
            kinds = ["dictionary", "run", *["links"] * bool(contents.of_kind("links"))]
            return contents.parts.pop(contents.find(name, *kinds).name).name

    def export(self, path: StrPath) -> None:
        """Write it all as `.nq` or `.trig`, which `load` restores, or as a plain `.nt` or `.ttl` graph."""
        from tiad_rdf.loading.exports import export

        export(self._snapshot, path)

    @property
    def _folder(self) -> Folder:
        if self._open is None:
            raise TiadError("The store is closed. Open it again.")
        return self._open

    @property
    def _snapshot(self) -> Snapshot:
        return self._folder.snapshot()


Place: TypeAlias = "StrPath | Endpoint | Store | rdflib.Graph"


def snapshot_of(store: Store) -> Snapshot:
    """Return a store as it is now. This and the next two are for the package, not for its users."""
    return store._snapshot


def verdicts_of(store: Store) -> Verdicts:
    return store._folder.verdicts


def links_of(store: Store) -> list[tuple[Part, Callable[[], Iterator[bytes]]]]:
    """Return each file of links, with a way to read its statements."""
    contents = store._snapshot.contents
    return [(part, contents.files(part).read_given) for part in contents.of_kind("links")]


def load(
    *sources: Place,
    store: StrPath,
    languages: Sequence[str] | None = None,
    base_iri: str | None = None,
    license: str | None = None,
    credit: str | None = None,
    replace: bool = False,
    columns: str | Sequence[str] | None = None,
    split: bool = False,
    links: bool = False,
) -> Store:
    """Read dictionaries, all or none, into the store in a folder, which is created if need be.

    `sources` and `languages` are as for `Store.from_sources`. `license` and `credit` apply to every source.
    With `replace`, a dictionary or run replaces its namesake even if that came from another place.
    With `links`, the sources hold no translations: they are lexicons to link to, or links of your own.
    """
    if links and not sources:
        raise TiadError("--links needs a source: a lexicon to link to, or a file of your own links.")
    folder, options = Folder(Path(store)), ReadOptions.given(languages, columns, split)
    base, license = normal_base(base_iri) if base_iri else "", license_iri(license) if license else ""
    with folder.change() as contents:
        if base:
            _set_base(contents, base)
        admission = Admission(contents, replace, license, normal_form(credit or ""))
        _read(folder, admission, sources, links=links, options=options, adopts_base=not base)
    with suppress(DamagedError):
        _ = folder.snapshot().word_graph  # So that the first run is as quick as later ones.
    return Store(folder)


def _read(
    folder: Folder, admission: Admission, sources: Sequence[Place], *, links: bool = False, **settings: Any
) -> None:
    from tiad_rdf.loading.loader import Loader

    if not sources:
        _log.info("No source was given, so the bundled Apertium dictionaries are used.")
    loader, contents = Loader(admission, folder.path, **settings), admission.contents
    places = [source._folder if isinstance(source, Store) else source for source in sources]
    (loader.load_links if links else loader.load)(places or [DICTIONARIES])
    seen = loader.seen_languages
    check_languages((held_as(language, seen) for language in loader.touching or ()), seen)
    contents.verdicts += _newer(folder.verdicts, loader.verdicts)
    if {"sh", "sr-Latn"} <= {
        language for part in contents.of_kind("dictionary") for language in part.languages
    }:
        _log.warning(
            "This store holds Serbo-Croatian as both sh and sr-Latn, which do not meet. "
            "If the sr-Latn dictionaries were hbs, load them again with --replace."
        )


def check_languages(wanted: Iterable[str], held: Iterable[str]) -> None:
    if missing := sorted(set(wanted).difference(held)):
        raise TiadError(
            f"No dictionary holds the language {' or '.join(map(repr, missing))}. "
            f"Load one that does, or choose among: {', '.join(sorted(held)) or 'none'}."
        )


def _newer(verdicts: Verdicts, offered: Sequence[Verdict]) -> tuple[Verdict, ...]:
    """Return the verdicts that would change the store's, and tell of those that it has since overruled."""
    if not offered:
        return ()
    before, after = verdicts.all(), verdicts.all(offered)
    older = {(one.first, one.second) for one in offered if after.get((one.first, one.second)) != one}
    if older:
        count = counted(len(older), "pair")
        _log.info("On %s, a later verdict or withdrawal stays in place of the one that was loaded.", count)
    return tuple(verdict for words, verdict in after.items() if before.get(words) != verdict)


def _set_base(contents: Contents, base: str) -> None:
    if contents.parts and base != contents.base_iri:
        raise TiadError(
            f"The store's base IRI is {contents.base_iri}. To move it to another, load it into a new store."
        )
    contents.base_iri = base
