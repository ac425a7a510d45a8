"""What a store holds: its parts (dictionaries, runs and files of links), and the files of each."""

import secrets
import shlex
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from tiad_rdf.errors import TiadError
from tiad_rdf.files.folders import link_or_copy
from tiad_rdf.model.verdicts import Verdict
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.store import codes, format2
from tiad_rdf.store.tables import ColumnFile, Columns, LinkTable

DAMAGE = (OSError, EOFError, ValueError, LookupError, TypeError, zlib.error, zipfile.BadZipFile)
"""What reading a file raises when it is missing, cut short or overwritten."""


class DamagedError(TiadError):
    """A file of one part cannot be read. The other parts are not affected."""


@contextmanager
def explaining(action: str) -> Iterator[None]:
    """Turn a failure of the disk, as Python or Oxigraph reports it, into a message."""
    try:
        yield
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise TiadError(f"Cannot {action}: {cause}. Check the disk's free space and permissions.") from error


@dataclass(frozen=True)
class Part:
    """A dictionary, a saved run or a file of links. Its fields are its record in the manifest."""

    name: str
    kind: str
    """One of `dictionary`, `run` and `links`."""
    key: str
    """The stem of its files, which never change once they are written."""
    digest: str = ""
    """The SHA-256 of what was read, or of a run's description and rows."""
    origins: tuple[str, ...] = ()
    """Hashes of where it was read from, which tell an update from a namesake."""
    superseded: tuple[str, ...] = ()
    """The digests of the versions that it replaced."""
    method: str = ""
    """A hash of what else its files depend on: the options it was read with, or a run's dictionaries."""
    files: tuple[str, ...] = ()
    sizes: Mapping[tuple[str, str], int] = field(default_factory=dict)
    """The number of distinct word pairs for each two languages."""
    skipped: Mapping[str, int] = field(default_factory=dict)
    """The number of rows that were not read, by reason."""
    understood: str = ""
    """How it was read, with a sample."""
    license: str = ""
    credit: str = ""
    is_bundled: bool = False
    is_lexicon: bool = False
    """Whether its rows count as senses even if it looks like a list of pairs, as when it is being glossed."""
    has_statements: bool = False
    """Whether it came as RDF, which is kept as it was given."""
    in_ontolex: bool = False
    """Whether its given statements already say every link in OntoLex, as Apertium RDF v2 does."""
    sources: Mapping[str, str] = field(default_factory=dict)
    """If it is a run, this has a hash of each dictionary that bore on it when it was saved, by name."""
    evidence_files: Mapping[str, str] = field(default_factory=dict)
    """If it is a run, this has the digest of each file of evidence, by its path from the store."""

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Part":
        values = dict(record)
        for name in ("files", "origins", "superseded"):
            values[name] = tuple(values.get(name, ()))
        values["sizes"] = {(first, second): int(size) for first, second, size in record["sizes"]}
        values["sources"] = values.get("sources") or {}
        return cls(**values)

    def record(self) -> dict[str, Any]:
        """Return its fields as JSON can hold them."""
        sizes = [[first, second, size] for (first, second), size in self.sizes.items()]
        return {**asdict(self), "sizes": sizes}

    @property
    def size(self) -> int:
        return sum(self.sizes.values())

    @property
    def languages(self) -> set[str]:
        return {language for pair in self.sizes for language in pair}


@dataclass(frozen=True)
class PartFiles:
    """Where a part's files are, and what they hold. A fault in reading them names the file and the part."""

    folder: Path
    part: Part
    hold: object = None
    """Whatever keeps the files from being deleted while they are in use."""

    @property
    def given(self) -> Path:
        """The statements of a source that came as RDF."""
        return self.folder / f"{self.part.key}.given.nt.gz"

    @property
    def table(self) -> Path:
        """The columns of a dictionary's links, or of a run."""
        return self.folder / f"{self.part.key}.table.zip"

    @property
    def paths(self) -> list[Path]:
        paths = [] if self.part.kind == "links" else [self.table]
        if self.part.has_statements:
            paths.append(self.given)
        return paths

    def columns(self) -> Columns:
        return codes.RecodedColumns(ColumnFile(self.table, lambda: self.reading(self.table)), self.part.name)

    def link_table(self) -> LinkTable:
        return format2.link_table(self.columns(), self.part.files)

    def read_given(self) -> Iterator[bytes]:
        """Yield the given statements, if there are any, as blocks of lines."""
        if self.part.has_statements:
            with self.reading(self.given):
                yield from ntriples.read_blocks([self.given])

    def write_given(self, blocks: Iterable[bytes]) -> None:
        with ntriples.create(self.given) as file:
            file.writelines(blocks)

    def copy_to(self, other: "PartFiles") -> None:
        """Hard-link its files as those of a part in another folder. One that is missing stays missing."""
        for path, copy in zip(self.paths, other.paths, strict=True):
            if path.exists() and not copy.exists():
                link_or_copy(path, copy)

    def check(self) -> None:
        """Read every byte of the part, which compares it with its checksums."""
        for _ in self.read_given():
            pass
        if self.part.kind != "links":
            with self.reading(self.table), zipfile.ZipFile(self.table) as archive:
                if archive.testzip():
                    raise zipfile.BadZipFile

    def is_intact(self) -> bool:
        try:
            self.check()
        except DamagedError:
            return False
        return True

    @contextmanager
    def reading(self, path: Path) -> Iterator[None]:
        """Turn a fault in reading one of its files into a `DamagedError` that names the remedy."""
        try:
            yield
        except PermissionError:
            raise
        except DAMAGE as error:
            part = self.part
            # The folder is STORE/data/GENERATION/parts, unless a reader has converted the files elsewhere.
            store = getattr(self.hold, "store", self.folder.parent.parent.parent)
            state = "damaged" if path.exists() else "missing"
            remedy = "Infer and save it again" if part.kind == "run" else "Load its source again"
            removal = shlex.join(["tiad-rdf", "remove", str(store), part.name])
            raise DamagedError(
                f"{path} is {state}, and with it the {part.kind} {part.name}. {remedy}, or take it out with "
                f"`{removal}`. The rest of the store, verdicts included, can then be used and exported."
            ) from error


def with_current_codes(parts: Iterable[Part]) -> list[Part]:
    """Return parts with today's language codes. Two runs that would share a name are told apart."""
    parts = list(parts)
    names = {part.name for part in parts}
    recoded = []
    for part in parts:
        sizes = codes.recoded_sizes(part.sizes)
        name = part.name
        if part.kind == "run" and sizes != part.sizes:
            name = codes.recoded_name(part.name)
            if name in names:
                old_languages, _, _ = part.name.partition("/")
                name += f"-{old_languages}"
            names.add(name)
        recoded.append(replace(part, name=name, sizes=sizes))
    return recoded


def new_key() -> str:
    return secrets.token_hex(8)


@dataclass
class Contents:
    """The parts of a store. A change edits a copy, so the contents that a reader was given never change."""

    base_iri: str
    parts: dict[str, Part]
    """The dictionaries, runs and files of links, by name."""
    folder: Path
    verdicts: tuple[Verdict, ...] = ()
    """Those that came with a load. They are committed here, and then moved to the file of verdicts."""
    needs_converting: bool = False
    """Whether its files are so old that they must be written anew before they are read."""
    inventory: bool | None = None
    """Whether its runs always or never use the sense inventory, if `load` was told."""
    hold: object = field(default=None, compare=False)
    """Whatever keeps the files from being deleted while they are in use."""

    @property
    def iris(self) -> Iris:
        return Iris(self.base_iri)

    def copy(self, folder: Path) -> "Contents":
        return replace(self, parts=dict(self.parts), folder=folder, needs_converting=False)

    def files(self, part: Part) -> PartFiles:
        return PartFiles(self.folder, part, self.hold)

    def of_kind(self, *kinds: str) -> list[Part]:
        """Return the parts of some kinds, in the order of their names."""
        return [part for _, part in sorted(self.parts.items()) if part.kind in kinds]

    def free_name(self, name: str) -> str:
        """Return a name, with a number after it if it is taken."""
        candidate = name
        number = 1
        while candidate in self.parts:
            number += 1
            candidate = f"{name}-{number}"
        return candidate

    def find(self, name: str, *kinds: str) -> Part:
        """Return the part with a name, or else the only one with that language pair or run name."""
        parts = self.of_kind(*kinds)
        found = [part for part in parts if part.name == name]
        for spelling in (name, codes.recoded_name(name)):
            if not found:
                found = [part for part in parts if spelling.casefold() in _other_names(part)]
        if len(found) == 1:
            return found[0]
        if found:
            choices = " or ".join(part.name for part in found)
            raise TiadError(f"{name!r} could mean {choices}. Give one of those.")
        held = ", ".join(part.name for part in parts) or "none"
        raise TiadError(f"The store has no {' or '.join(kinds)} named {name!r}. It has: {held}.")


def _other_names(part: Part) -> set[str]:
    """Return all that a user may call a part, in lower case."""
    names = {part.name, *part.name.split("/", 1)}
    if part.kind != "run":
        names.update(part.files)
        if len(part.sizes) == 1:
            [(first, second)] = part.sizes
            names.update([f"{first}-{second}", f"{second}-{first}"])
    return {name.casefold() for name in names}
