"""The parts of a store, each with the files that hold it."""

import shlex
import zipfile
from collections import deque
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from tiad_rdf.model.words import Link
from tiad_rdf.rdf import ntriples
from tiad_rdf.store import format1
from tiad_rdf.store.columns import ColumnFile, Columns
from tiad_rdf.store.faults import DAMAGE, DamagedError
from tiad_rdf.store.linktable import LinkTable

_REMEDIES = {"run": "Infer and save it again"}


@dataclass(frozen=True)
class Part:
    """A dictionary, a saved run or a file of links. Its fields are its record in the manifest."""

    name: str
    kind: str
    """`dictionary`, `run` or `links`."""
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
    has_statements: bool = False
    """Whether it came as RDF, which is kept as it was given."""
    in_ontolex: bool = False
    """Whether its given statements already say every link in OntoLex, as Apertium RDF v2 does."""
    sources: Mapping[str, str] | None = None
    """The state of each dictionary that bore on a run when it was saved. Format 1 did not note it."""

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Part":
        values = dict(record)
        if origin := values.pop("origin", ""):  # Format 1 had one.
            values["origins"] = [origin]
        for name in ("files", "origins", "superseded"):
            values[name] = tuple(values.get(name, ()))
        values["sizes"] = {(first, second): int(size) for first, second, size in record["sizes"]}
        return cls(**values)

    def record(self) -> dict[str, Any]:
        return {**asdict(self), "sizes": [[*pair, size] for pair, size in self.sizes.items()]}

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
    def format1_table(self) -> Path | None:
        """What format 1 has in place of the table, if the part is still in that format."""
        path = self.given if self.part.kind == "run" else self.folder / f"{self.part.key}.links.jsonl.gz"
        return path if self.part.kind != "links" and not self.table.exists() and path.exists() else None

    def existing(self) -> list[Path]:
        paths = [self.format1_table or self.table, *[self.given] * self.part.has_statements]
        return [path for path in paths if path.exists()]

    def columns(self) -> Columns:
        if path := self.format1_table:
            with self.reading(path):
                return format1.run_columns(path) if self.part.kind == "run" else format1.link_columns(path)
        return ColumnFile(self.table, lambda: self.reading(self.table))

    def link_table(self) -> LinkTable:
        return LinkTable(self.columns())

    def read_links(self, forms: Container[str] | None = None) -> Iterator[Link]:
        """Yield the links, or only those that have one of some written forms."""
        return self.link_table().links(forms)

    def read_given(self) -> Iterator[bytes]:
        """Yield the given statements, if there are any, as blocks of lines."""
        with self.reading(self.given):
            yield from ntriples.read_blocks([self.given] * self.part.has_statements)

    def write_given(self, blocks: Iterable[bytes]) -> None:
        with ntriples.create(self.given) as file:
            file.writelines(blocks)

    def check(self) -> None:
        """Read every byte of the part, which compares it with its checksums."""
        deque(self.read_given(), maxlen=0)
        if path := self.format1_table:
            with self.reading(path):
                deque(ntriples.read_blocks([path]), maxlen=0)
        elif self.part.kind != "links":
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
        try:
            yield
        except PermissionError:
            raise
        except DAMAGE as error:
            part, store = self.part, self.folder.parent.parent.parent
            removal = shlex.join(["tiad-rdf", "remove", str(store), part.name])
            raise DamagedError(
                f"{path} is {'damaged' if path.exists() else 'missing'}, and with it the {part.kind} "
                f"{part.name}. {_REMEDIES.get(part.kind, 'Load its source again')}, or take it out with "
                f"`{removal}`. The rest of the store, verdicts included, can then be used and exported."
            ) from error
