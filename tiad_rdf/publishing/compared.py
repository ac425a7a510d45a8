"""Reading what `diff` compares: results, stores, releases, RDF files and tables."""

import gzip
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.run import Run
from tiad_rdf.open_store import Store
from tiad_rdf.publishing.folder import DESCRIPTION, dump_stems, is_release
from tiad_rdf.publishing.selection import Publishable, chosen, offered_runs
from tiad_rdf.rdf.vocab import VARTRANS
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.rdf.parsing import SYNTAXES
from tiad_rdf.sources.tables.rows import Row, read_rows
from tiad_rdf.store.inferred import Description
from tiad_rdf.store.manifest import is_store

Key = tuple[str, str, str]
"""A source, a target and a part of speech."""


@dataclass(frozen=True)
class Compared:
    """One dictionary on one side of a comparison."""

    name: str
    languages: tuple[str, str] | None
    confidences: Mapping[Key, float]
    """Of two translations with equal confidence, the first choice comes first."""
    run: Run | None = None
    """For its inputs and settings, which a table lacks."""

    @classmethod
    def of(cls, run: Run, rows: Iterable[Row] | None = None) -> "Compared":
        own = (Row(row.source.form, row.target.form, row.pos, row.confidence) for row in run.translations)
        return cls(run.key, (run.source, run.target), _best(own if rows is None else rows), run)


def read_side(source: Publishable, name: str | None) -> list[Compared]:
    """Return a source's dictionaries, or the runs among them that a name chooses."""
    names = [name] if name else []
    if not isinstance(source, Run | Store) and not is_store(path := Path(source)):
        if is_release(path):
            return chosen([(one.name, one) for one in read_release(path)], names)
        if path.is_dir():
            raise TiadError(
                f"{path} is neither a store nor a release, which has a {DESCRIPTION} and a SHA256SUMS. "
                "Give one of those, or a file that `infer` wrote."
            )
        if not path.exists():
            raise TiadError(f"{path}: no such file or folder. Check the path.")
        if (file := InputFile.at(path)).suffix not in SYNTAXES:
            rows = sorted(read_rows(path, scored=True))
            return [Compared(file.label, languages_in_name(file.plain_name), _best(rows))]
    return [Compared.of(read()) for read in chosen(list(offered_runs(source)), names)]


def read_release(folder: Path) -> list[Compared]:
    """Take each run's rows from its table, and its description from the first lines of its dump."""
    found = []
    for stem in dump_stems(folder):
        with gzip.open(folder / f"{stem}.nt.gz") as dump:
            head = list(takewhile(_is_metadata, dump))
        lines = (folder / f"{stem}.tsv").read_bytes().decode().split("\n")[:-1]
        cells = (line.split("\t") for line in lines)
        rows = (Row(source, target, pos, float(confidence)) for source, target, pos, confidence in cells)
        found.append(Compared.of(Description([b"".join(head)]).run(), rows))
    return found


def _is_metadata(line: bytes) -> bool:
    return f"> <{VARTRANS}trans> <".encode() not in line


def _best(rows: Iterable[Row]) -> dict[Key, float]:
    """A pair that is given twice counts once, with its higher confidence."""
    best: dict[Key, float] = {}
    for source, target, pos, confidence in rows:
        best[source, target, pos] = max(confidence, best.get((source, target, pos), confidence))
    return best
