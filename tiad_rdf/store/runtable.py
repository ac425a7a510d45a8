"""A run as columns: its description, all its rows, and the evidence that its RDF cites."""

import hashlib
import json
from collections import defaultdict
from dataclasses import fields
from functools import cache, partial
from itertools import count
from typing import Any

from tiad_rdf.model.run import Evidence, Input
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.store import columns
from tiad_rdf.store.columns import Columns, Numbering
from tiad_rdf.writers.result import Result

_NOT_DESCRIPTION = ("translations", "evidence", "verdicts", "overruled", "base_iri")
_OF_PAIRS = Evidence._fields[2:]
"""The fields of the evidence that give some texts for each source and target."""


class RunColumns:
    """The columns of a run with no verdicts. Its evidence, which may be slow to find, is asked for last."""

    @without_collector()
    def __init__(self, run: Result) -> None:
        self._run, self._words = run, Numbering[Word]()
        number = self._words.__getitem__
        rows = columns.split("row", Translation._fields, run.translations)
        for name in ("row.source", "row.target"):
            rows[name] = list(map(number, rows[name]))
        rows["row.paths"] = [[[*map(number, path)] for path in paths] for paths in rows["row.paths"]]
        names = (field.name for field in fields(run) if field.name not in _NOT_DESCRIPTION)
        description = {name: getattr(run, name) for name in names} | {"settings": dict(run.settings)}
        self._columns = {"run": description, **rows}
        text = json.dumps([self._columns, list(self._words)], sort_keys=True)
        self.digest = hashlib.sha256(text.encode()).hexdigest()
        """Equal for runs with the same description and rows."""

    @without_collector()
    def with_evidence(self) -> dict[str, Any]:
        evidence = self._run.evidence()
        found = self._columns | columns.entry_columns(evidence.entries.values(), self._words)
        pairs = [row[:2] for row in self._run.translations]
        numbers: dict[str, int] = defaultdict(count().__next__)
        for name in _OF_PAIRS:
            found[f"evidence.{name}"] = [
                None if own is None else [*map(numbers.__getitem__, own)]
                for own in map(getattr(evidence, name).get, pairs)
            ]
        return found | {"evidence.base_iri": evidence.base_iri, "evidence.texts": list(numbers)}


@without_collector()
def run_in(held: Columns, base_iri: str) -> Result:
    """Return the run in some columns. Its evidence is read on first use."""
    words = columns.words_in(held)
    word = words.__getitem__
    rows = {name: held[f"row.{name}"] for name in Translation._fields}
    rows["source"], rows["target"] = map(word, rows["source"]), map(word, rows["target"])
    rows["paths"] = (tuple(tuple(map(word, path)) for path in paths) for paths in rows["paths"])
    translations = tuple(columns.joined(Translation, *rows.values()))
    description = held["run"]
    return Result(
        **description | {"inputs": tuple(Input(*one) for one in description["inputs"])},
        translations=translations,
        base_iri=base_iri,
        evidence=cache(partial(_evidence_in, held, words, translations)),
    )


@without_collector()
def _evidence_in(held: Columns, words: list[Word], rows: tuple[Translation, ...]) -> Evidence:
    text = held["evidence.texts"].__getitem__
    of_pairs: list[Any] = [
        {
            row[:2]: tuple(map(text, own))
            for row, own in zip(rows, held.get(f"evidence.{name}", ()), strict=False)
            if own is not None
        }
        for name in _OF_PAIRS
    ]
    entries = {entry.word: entry for entry in columns.entries_in(held, words)}
    return Evidence(held["evidence.base_iri"], entries, *of_pairs)
