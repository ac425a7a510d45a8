"""The parts of a store, each with the files that record what it owns."""

import gzip
import json
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from tiad_rdf.model.words import Entry, Link, Word
from tiad_rdf.rdf import ntriples

_LINKS_A_LINE = 1000


@dataclass(frozen=True)
class Part:
    """A dictionary, a saved run or the review verdicts. Its fields are its record in the manifest."""

    name: str
    kind: str
    """`dictionary`, `run` or `verdicts`."""
    key: str
    """The stem of its files, which never change once they are written."""
    digest: str = ""
    """The SHA-256 of what was read."""
    origin: str = ""
    """A hash of where it was read from, which tells an update from a namesake."""
    files: tuple[str, ...] = ()
    sizes: Mapping[tuple[str, str], int] = field(default_factory=dict)
    """The number of distinct word pairs for each two languages."""
    skipped: Mapping[str, int] = field(default_factory=dict)
    """The number of rows that were not read, by reason."""
    license: str = ""
    credit: str = ""
    in_ontolex: bool = False
    """Whether its given statements already say every link in OntoLex, as Apertium RDF v2 does."""

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Part":
        sizes = {(first, second): int(size) for first, second, size in record["sizes"]}
        return cls(**{**record, "files": tuple(record["files"]), "sizes": sizes})

    def record(self) -> dict[str, Any]:
        return {**asdict(self), "sizes": [[*pair, size] for pair, size in self.sizes.items()]}


@dataclass(frozen=True)
class PartFiles:
    """Where a part's files are. It has only those that it needs."""

    folder: Path
    key: str

    @property
    def given(self) -> Path:
        """Statements as they came: those of RDF files, of a run, or of the verdicts."""
        return self.folder / f"{self.key}.given.nt.gz"

    @property
    def layer(self) -> Path:
        """A dictionary's words and links in the normalised layer: all that inference reads."""
        return self.folder / f"{self.key}.layer.nt.gz"

    @property
    def derived(self) -> Path:
        """A dictionary's description, its words' entries, and OntoLex where it had none."""
        return self.folder / f"{self.key}.derived.nt.gz"

    @property
    def links(self) -> Path:
        """A dictionary's links, as lines that each hold a JSON array of them."""
        return self.folder / f"{self.key}.links.jsonl.gz"

    def existing(self) -> list[Path]:
        return [path for path in (self.given, self.layer, self.derived, self.links) if path.exists()]

    def statement_files(self) -> list[Path]:
        return [path for path in (self.given, self.layer, self.derived) if path.exists()]

    def write_links(self, links: Iterable[Link]) -> None:
        rest = iter(links)
        with ntriples.create(self.links) as file:
            while batch := list(islice(rest, _LINKS_A_LINE)):
                file.write(json.dumps(batch, ensure_ascii=False, separators=(",", ":")).encode() + b"\n")

    def read_links(self, forms: Container[str] | None = None) -> Iterator[Link]:
        """Yield the links, or only those that have one of some written forms."""
        # The tuples are built without their constructors' checks, which would double the time.
        new = tuple.__new__
        with gzip.open(self.links) as file:
            for line in file:
                for link in json.loads(line):
                    left, right = link[0], link[1]
                    if forms is not None and left[0][0] not in forms and right[0][0] not in forms:
                        continue
                    left[0], right[0] = new(Word, left[0]), new(Word, right[0])
                    link[0], link[1] = new(Entry, left), new(Entry, right)
                    yield new(Link, link)
