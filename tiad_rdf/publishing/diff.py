"""What changed between two results, stores, releases, RDF files or tables."""

import gzip
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.run import Run
from tiad_rdf.open_store import Store
from tiad_rdf.publishing.release.folder import DESCRIPTION, dump_stems, is_release
from tiad_rdf.publishing.selection import Publishable, chosen, offered_runs
from tiad_rdf.rdf.vocab import VARTRANS
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.wording import counted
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


_log = logging.getLogger(__name__)

MIN_MOVE = 0.1


class FirstChoice(NamedTuple):
    """A word that both sides translate, with its most confident translation in each."""

    source: str
    pos: str
    old: str
    new: str


class Move(NamedTuple):
    """A pair that both sides hold, with its confidence in each."""

    source: str
    target: str
    pos: str
    old: float
    new: float


class Setting(NamedTuple):
    """A setting's two values. None stands where a run lacks it."""

    name: str
    old: str | int | float | None
    new: str | int | float | None


@dataclass(frozen=True)
class DictionaryDiff:
    """The changes in one dictionary. Pairs come most confident first, and moves largest first."""

    old: str | None
    """The run's or table's name, or None if only the new side has this dictionary."""
    new: str | None
    old_size: int
    new_size: int
    added: tuple[Row, ...] = field(repr=False)
    removed: tuple[Row, ...] = field(repr=False)
    first_choices: tuple[FirstChoice, ...] = field(repr=False)
    moved: tuple[Move, ...] = field(repr=False)
    small_moves: int
    """The number of pairs whose confidence changed by too little to be among `moved`."""
    inputs: Mapping[str, str] | None
    """`added`, `removed` or `changed` for each source that differs. None if a side records no inputs."""
    settings: tuple[Setting, ...]
    """Those that differ, with the scorer and the version of tiad-rdf."""

    @property
    def title(self) -> str:
        return " → ".join(dict.fromkeys(name for name in (self.old, self.new) if name))

    @property
    def summary(self) -> str:
        """The counts, as a sentence."""
        if not (self.old and self.new):
            return f"{'New' if self.new else 'Gone'}, with {counted(self.old_size + self.new_size, 'pair')}."
        if not (self.added or self.removed or self.moved or self.small_moves or self.first_choices):
            return f"The same {counted(self.new_size, 'pair')}, with the same confidences."
        return (
            f"{counted(len(self.added), 'pair')} added and {len(self.removed):,} removed, "
            f"which makes {self.new_size:,}. {counted(len(self.first_choices), 'first choice')} changed. "
            f"{counted(len(self.moved), 'large move')} in confidence, and {self.small_moves:,} small."
        )

    @property
    def causes(self) -> list[str]:
        """A phrase for each input and setting that differs."""
        phrases = [f"{name} was {change}" for name, change in (self.inputs or {}).items()]
        for name, *values in self.settings:
            old, new = ("not set" if value is None else value for value in values)
            phrases.append(f"{name} was {old} and is {new}")
        return phrases

    def tables(self, min_move: float) -> dict[str, list[tuple[str, str, str, str]]]:
        """Return each kind of change as text: a word, its part of speech, a translation and a confidence."""
        return {
            "Added": [(row.source, row.pos, row.target, f"{row.confidence:.2f}") for row in self.added],
            "Removed": [(row.source, row.pos, row.target, f"{row.confidence:.2f}") for row in self.removed],
            "First choices": [
                (row.source, row.pos, f"{row.old} → {row.new}", "") for row in self.first_choices
            ],
            f"Moved by {min_move:g} or more": [
                (row.source, row.pos, row.target, f"{row.old:.2f} → {row.new:.2f}") for row in self.moved
            ],
        }


@dataclass(frozen=True)
class Diff:
    """What `diff` returns. It is true if any pair, confidence, input or setting differs."""

    dictionaries: tuple[DictionaryDiff, ...]
    min_move: float

    def __bool__(self) -> bool:
        return any(
            one.added or one.removed or one.first_choices or one.moved or one.small_moves or one.causes
            for one in self.dictionaries
        )

    def to_dict(self) -> dict[str, Any]:
        """Return it as `diff --json` prints it."""

        def plain(value: Any) -> Any:
            return [item._asdict() for item in value] if isinstance(value, tuple) else value

        records = [{name: plain(value) for name, value in vars(one).items()} for one in self.dictionaries]
        return {"min_move": self.min_move, "dictionaries": records}

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> "Diff":
        """Return the diff that `to_dict` gave a record for."""
        kinds = {
            "added": Row,
            "removed": Row,
            "first_choices": FirstChoice,
            "moved": Move,
            "settings": Setting,
        }
        fields = (
            one | {name: tuple(kind(**item) for item in one[name]) for name, kind in kinds.items()}
            for one in record["dictionaries"]
        )
        return cls(tuple(DictionaryDiff(**own) for own in fields), record["min_move"])


def diff(
    old: Publishable,
    new: Publishable,
    *,
    old_run: str | None = None,
    new_run: str | None = None,
    min_move: float = MIN_MOVE,
) -> Diff:
    """Compare two results, stores, release folders, RDF files that `infer` wrote, or scored tables.

    `old_run` and `new_run` choose among a side's runs, as `en-fr/oneta`, `en-fr` or `oneta`. A change in
    confidence of at least `min_move` is a large move.
    """
    if not 0 <= min_move <= 1:
        raise TiadError(f"A large move is a change in confidence, from 0 to 1, not {min_move}.")
    with progress.step("Reading both sides"):
        olds, news = read_side(old, old_run), read_side(new, new_run)
    pairs = list(paired(olds, news))
    if not any(before and after for before, after in pairs):
        names = (", ".join(one.name for one in side) for side in (olds, news))
        raise TiadError(
            "Cannot tell what to compare, with {} on one side and {} on the other. Give dictionaries of the "
            "same languages in the same direction, and choose among several runs with --run.".format(*names)
        )
    return compare(pairs, min_move)


def paired(
    olds: Sequence[Compared], news: Sequence[Compared]
) -> Iterator[tuple[Compared | None, Compared | None]]:
    """Pair dictionaries by name, and the rest by their languages wherever that leaves no choice."""
    olds, news = list(olds), list(news)
    tests: tuple[Callable[[Compared, Compared], bool], ...] = (
        lambda a, b: a.name == b.name,
        lambda a, b: a.languages == b.languages,
        lambda a, b: not (a.languages and b.languages),
    )
    found: list[tuple[Compared | None, Compared | None]] = []
    for fits in tests:
        for old in list(olds):
            others = [new for new in news if fits(old, new)]
            if len(others) == 1 and sum(fits(rival, others[0]) for rival in olds) == 1:
                found.append((old, others[0]))
                olds.remove(old)
                news.remove(others[0])
    yield from found
    yield from ((old, None) for old in olds)
    yield from ((None, new) for new in news)


def compare(pairs: Sequence[tuple[Compared | None, Compared | None]], min_move: float = MIN_MOVE) -> Diff:
    return Diff(tuple(_dictionary(old, new, min_move) for old, new in pairs), min_move)


def _dictionary(old: Compared | None, new: Compared | None, min_move: float) -> DictionaryDiff:
    before, after = old.confidences if old else {}, new.confidences if new else {}
    if _is_reversed(before, after):
        _log.warning("One side seems to have source and target the other way round.")
    # Confidences have six decimals, and 0.3 - 0.2 must count as 0.1.
    steps = {key: round(abs(after[key] - before[key]), 6) for key in before.keys() & after.keys()}
    large = sorted(
        (key for key, step in steps.items() if step and step >= min_move), key=lambda k: (-steps[k], k)
    )
    was, now = _first_choices(before), _first_choices(after)
    changed = [word for word in was.keys() & now.keys() if was[word] != now[word]]
    changed.sort(key=lambda word: (-after[word[0], now[word], word[1]], word))
    runs = [side.run for side in (old, new) if side and side.run is not None]
    return DictionaryDiff(
        old=old.name if old else None,
        new=new.name if new else None,
        old_size=len(before),
        new_size=len(after),
        added=_only(after, before),
        removed=_only(before, after),
        first_choices=tuple(FirstChoice(*word, was[word], now[word]) for word in changed),
        moved=tuple(Move(*key, before[key], after[key]) for key in large),
        small_moves=sum(map(bool, steps.values())) - len(large),
        inputs=_inputs(*runs) if len(runs) == 2 else None,
        settings=_settings(*runs) if len(runs) == 2 else (),
    )


def _is_reversed(before: Mapping[Key, float], after: Mapping[Key, float]) -> bool:
    turned = sum((target, source, pos) in after for source, target, pos in before)
    return turned > 2 * len(before.keys() & after.keys())


def _only(these: Mapping[Key, float], others: Mapping[Key, float]) -> tuple[Row, ...]:
    rows = (Row(*key, confidence) for key, confidence in these.items() if key not in others)
    return tuple(sorted(rows, key=lambda row: (-row.confidence, row)))


def _first_choices(confidences: Mapping[Key, float]) -> dict[tuple[str, str], str]:
    first: dict[tuple[str, str], str] = {}
    for source, target, pos in sorted(confidences, key=confidences.__getitem__, reverse=True):
        first.setdefault((source, pos), target)
    return first


def _inputs(old: Run, new: Run) -> dict[str, str]:
    before, after = ({one.name: one.digest for one in run.inputs} for run in (old, new))
    return {
        name: "added" if name not in before else "removed" if name not in after else "changed"
        for name in sorted({*before, *after})
        if before.get(name) != after.get(name)
    }


def _settings(old: Run, new: Run) -> tuple[Setting, ...]:
    before, after = ({"scorer": run.scorer, "tiad-rdf": run.version, **run.settings} for run in (old, new))
    names = (name for name in before | after if before.get(name) != after.get(name))
    return tuple(Setting(name, before.get(name), after.get(name)) for name in names)
