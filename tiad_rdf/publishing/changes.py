"""The changes between two sets of dictionaries, as `diff` returns them and a release lists them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tiad_rdf.runtime.wording import counted
from tiad_rdf.sources.tables.rows import Row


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


class SenseChange(NamedTuple):
    """A source's sense whose gloss or translations differ. None stands where a side lacks the sense."""

    source: str
    pos: str
    gloss: str
    old: str | None
    """Its translations, the best first, joined by semicolons."""
    new: str | None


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
    senses: tuple[SenseChange, ...] = field(default=(), repr=False)
    """The senses that differ, unless a side is a table."""

    @property
    def has_changed_rows(self) -> bool:
        return any((self.added, self.removed, self.first_choices, self.moved, self.small_moves, self.senses))

    @property
    def title(self) -> str:
        return " → ".join(dict.fromkeys(name for name in (self.old, self.new) if name))

    @property
    def summary(self) -> str:
        """The counts, as a sentence."""
        if not (self.old and self.new):
            return f"{'New' if self.new else 'Gone'}, with {counted(self.old_size + self.new_size, 'pair')}."
        if not self.has_changed_rows:
            return f"The same {counted(self.new_size, 'pair')}, with the same confidences."
        senses = f" {counted(len(self.senses), 'sense')} changed." if self.senses else ""
        return (
            f"{counted(len(self.added), 'pair')} added and {len(self.removed):,} removed, "
            f"which makes {self.new_size:,}. {counted(len(self.first_choices), 'first choice')} changed. "
            f"{counted(len(self.moved), 'large move')} in confidence, and {self.small_moves:,} small.{senses}"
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
            "Senses": [
                (f"{row.source} ({row.gloss})", row.pos, f"{row.old or '–'} → {row.new or '–'}", "")
                for row in self.senses
            ],
        }


_ROW_CLASSES = {
    "added": Row,
    "removed": Row,
    "first_choices": FirstChoice,
    "moved": Move,
    "settings": Setting,
    "senses": SenseChange,
}
"""The fields of a `DictionaryDiff` that hold rows."""


@dataclass(frozen=True)
class Diff:
    """What `diff` returns. It is true if any pair, sense, confidence, input or setting differs."""

    dictionaries: tuple[DictionaryDiff, ...]
    min_move: float

    def __bool__(self) -> bool:
        return any(dictionary.has_changed_rows or dictionary.causes for dictionary in self.dictionaries)

    def to_dict(self) -> dict[str, Any]:
        """Return it as `diff --json` prints it."""
        records = []
        for dictionary in self.dictionaries:
            lists = {name: [row._asdict() for row in getattr(dictionary, name)] for name in _ROW_CLASSES}
            records.append(vars(dictionary) | lists)
        return {"min_move": self.min_move, "dictionaries": records}

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> "Diff":
        """Return the diff that `to_dict` gave a record for."""
        dictionaries = []
        for fields in record["dictionaries"]:
            lists = {
                name: tuple(row_class(**row) for row in fields.get(name, ()))
                for name, row_class in _ROW_CLASSES.items()
            }
            dictionaries.append(DictionaryDiff(**(fields | lists)))
        return cls(tuple(dictionaries), record["min_move"])
